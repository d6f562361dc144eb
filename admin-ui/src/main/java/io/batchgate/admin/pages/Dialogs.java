package io.batchgate.admin.pages;

import io.batchgate.admin.view.Page;
import io.batchgate.admin.view.Question;
import org.springframework.http.ResponseEntity;

/** The answers to a dialog's form. */
final class Dialogs {
    private Dialogs() {}

    static ResponseEntity<String> ask(Page page, Question question) {
        return page.render("dialog/question", question);
    }

    /** Closes the dialog, and says what follows. */
    static ResponseEntity<String> done(Page page, String outcome) {
        return ResponseEntity.ok()
                .contentType(Page.HTML)
                .header("HX-Retarget", "#toast")
                .body(page.render("dialog/outcome", outcome).getBody());
    }
}
