package io.batchgate.admin.requests;

import io.batchgate.naming.Parts;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The answers to a request that names nothing, or is put wrongly. */
public final class Rejections {
    private Rejections() {}

    public static ResponseStatusException noSuch(String kind, String name) {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, "there is no " + kind + " " + Parts.quote(name));
    }

    public static ResponseStatusException wrong(String message) {
        return new ResponseStatusException(HttpStatus.BAD_REQUEST, message);
    }

    public static int within(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw wrong("'" + name + "' takes a number from " + least + " to " + most);
        }
        return value;
    }

    public static <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw wrong("'" + name + "' is missing");
        }
        return value;
    }
}
