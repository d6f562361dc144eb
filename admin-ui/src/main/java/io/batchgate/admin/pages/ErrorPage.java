package io.batchgate.admin.pages;

import io.batchgate.admin.errors.RequestException;
import io.batchgate.admin.security.ClientType;
import io.batchgate.admin.view.Page;
import io.batchgate.message.Message;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.boot.webmvc.error.ErrorController;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.RequestMapping;

/** The answer to every refusal and failure: a page for a browser, and JSON for the API and for an open page. */
@Controller
class ErrorPage implements ErrorController {
    record Body(int status, Message message) {}

    @RequestMapping("/error")
    ResponseEntity<?> answer(HttpServletRequest request, Page page) {
        RequestException error = RequestException.of(request);
        ResponseEntity.BodyBuilder answer = ResponseEntity.status(error.status());
        return ClientType.of(request) == ClientType.BROWSER
                ? answer.contentType(Page.HTML).body(page.render("error", error).getBody())
                : answer.contentType(MediaType.APPLICATION_JSON).body(new Body(error.status(), error.message()));
    }
}
