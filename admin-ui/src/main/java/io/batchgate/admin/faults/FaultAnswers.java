package io.batchgate.admin.faults;

import io.batchgate.admin.security.Caller;
import io.batchgate.admin.view.Page;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.boot.webmvc.error.ErrorController;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.RequestMapping;

/** Writes every refusal and failure: as a page for a browser, and as JSON for the API and for an open page. */
@Controller
class FaultAnswers implements ErrorController {
    @RequestMapping("/error")
    ResponseEntity<?> answer(HttpServletRequest request, Page page) {
        Fault fault = faultOf(request);
        ResponseEntity.BodyBuilder answer = ResponseEntity.status(fault.status());
        return Caller.of(request) == Caller.BROWSER
                ? answer.contentType(Page.HTML).body(page.render("fault", fault).getBody())
                : answer.contentType(MediaType.APPLICATION_JSON).body(fault);
    }

    private static Fault faultOf(HttpServletRequest request) {
        if (!(request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer status)) {
            return Fault.NOWHERE;
        }
        if (status == Fault.INTERNAL.status()) {
            return Fault.INTERNAL;
        }
        return request.getAttribute(RequestDispatcher.ERROR_EXCEPTION) == null
                        && request.getAttribute(RequestDispatcher.ERROR_MESSAGE) instanceof String message
                        && !message.isEmpty()
                ? new Fault(status, message)
                : new Fault(status, Fault.MALFORMED);
    }
}
