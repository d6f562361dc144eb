package io.batchgate.admin.faults;

import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.service.commands.NothingToDoException;
import io.batchgate.naming.Parts;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.TypeMismatchException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.validation.BindException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.NoHandlerFoundException;
import org.springframework.web.servlet.resource.NoResourceFoundException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Gives each exception its status, and a message that says what to do. {@link FaultAnswers} writes the answer. */
@ControllerAdvice
class Explanations {
    private static final Logger LOG = LoggerFactory.getLogger(Explanations.class);

    @ExceptionHandler
    void explain(Exception exception, HttpServletRequest request, HttpServletResponse response) throws Exception {
        if (response.isCommitted()) {
            // Tomcat then cuts the connection, so that half a download does not pass for a whole one.
            throw exception;
        }
        Fault fault = of(exception);
        if (fault.status() >= HttpStatus.INTERNAL_SERVER_ERROR.value()) {
            LOG.error("console: {} {} failed", request.getMethod(), request.getRequestURI(), exception);
        }
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, null);
        response.sendError(fault.status(), fault.message());
    }

    private static Fault of(Exception exception) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(
                exception instanceof BindException binding ? firstMistake(binding) : exception);
        if (cause instanceof ResponseStatusException rejection) {
            return new Fault(rejection.getStatusCode().value(), String.valueOf(rejection.getReason()));
        }
        if (exception instanceof InvalidParameterException) {
            return new Fault(400, Fault.MALFORMED);
        }
        if (cause instanceof NumberFormatException) {
            return new Fault(400, "a parameter that takes a number has something else");
        }
        if (exception instanceof HttpMessageNotReadableException) {
            return new Fault(400, aboutBody(cause));
        }
        if (exception instanceof NoHandlerFoundException || exception instanceof NoResourceFoundException) {
            return Fault.NOWHERE;
        }
        if (exception instanceof ErrorResponse known) {
            return new Fault(
                    known.getStatusCode().value(),
                    String.valueOf(known.getBody().getDetail()));
        }
        if (exception instanceof NothingToDoException || exception instanceof SettingsException) {
            return new Fault(409, String.valueOf(exception.getMessage()));
        }
        if (exception instanceof IllegalArgumentException) {
            return new Fault(400, String.valueOf(exception.getMessage()));
        }
        return Fault.INTERNAL;
    }

    private static Exception firstMistake(BindException binding) {
        return binding.getAllErrors().stream()
                .filter(error -> error.contains(TypeMismatchException.class))
                .<Exception>map(error -> error.unwrap(TypeMismatchException.class))
                .findFirst()
                .orElse(binding);
    }

    /** Jackson's own message may quote a password. */
    private static String aboutBody(Throwable cause) {
        if (cause instanceof DatabindException wrong && !wrong.getPath().isEmpty()) {
            String property = Parts.quote(String.valueOf(wrong.getPath().get(0).getPropertyName()));
            return cause instanceof UnrecognizedPropertyException
                    ? "this request takes no " + property
                    : property + " has a value that it does not take";
        }
        return "the body must be a JSON object of up to 16 KiB";
    }
}
