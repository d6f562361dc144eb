package io.batchgate.admin.pages;

import io.batchgate.admin.requests.Orders;
import io.batchgate.admin.requests.Rejections;
import io.batchgate.admin.requests.Spelling;
import io.batchgate.admin.requests.Verb;
import io.batchgate.admin.security.Visitor;
import io.batchgate.admin.view.Page;
import io.batchgate.admin.view.Question;
import io.batchgate.gateway.service.commands.Actor;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Asks for an operator's reason, and then acts. */
@Controller
class OrderDialogs {
    private final Orders orders;

    OrderDialogs(Orders orders) {
        this.orders = orders;
    }

    @GetMapping("/actions/{verb}")
    ResponseEntity<String> ask(
            @PathVariable Verb verb,
            @RequestParam @Nullable FilePath path,
            @RequestParam @Nullable String id,
            @RequestParam @Nullable LocalDate date,
            Page page) {
        List<Question.Field> fields = new ArrayList<>();
        if (path == null && verb.takesDate()) {
            fields.add(new Question.Field(Question.Kind.DATE, "date", Objects.toString(date, "")));
        }
        if (verb == Verb.RERUN) {
            fields.add(new Question.Field(Question.Kind.OPTIONAL_DATE, "to"));
        }
        fields.add(new Question.Field(Question.Kind.REASON, "reason"));
        String subject = path != null ? path.toString() : Rejections.required("id", id);
        boolean grave = verb == Verb.WITHDRAW || verb == Verb.SKIP;
        return Dialogs.ask(
                page, new Question("verb." + Spelling.of(verb), subject, page.without("date"), fields, grave));
    }

    @PostMapping("/actions/{verb}")
    ResponseEntity<String> act(
            @PathVariable Verb verb,
            @RequestParam @Nullable FilePath path,
            @RequestParam @Nullable String id,
            @RequestParam @Nullable LocalDate date,
            @RequestParam @Nullable LocalDate to,
            @RequestParam String reason,
            Visitor visitor,
            Page page) {
        if (reason.isBlank()) {
            throw Rejections.wrong(page.say("fault.no-reason"));
        }
        Actor actor = visitor.actor(reason.strip());
        return Dialogs.done(
                page,
                path != null
                        ? orders.onFile(verb, path, actor)
                        : orders.onFeedOrJob(verb, Rejections.required("id", id), date, to, actor));
    }
}
