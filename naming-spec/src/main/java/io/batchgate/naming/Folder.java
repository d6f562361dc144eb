package io.batchgate.naming;

import io.batchgate.message.Message;
import java.time.LocalDate;

/** {@code SRC/DATE/TGT}: where one source puts one business date's files for one target. */
public record Folder(String source, LocalDate date, String target) {
    /** Reads a folder, written with no slash at either end. */
    public static Folder parse(String text) throws NameException {
        String[] parts = text.split("/", -1);
        if (parts.length != 3) {
            throw NameException.malformed(Message.of("naming.bad-folder", Parts.quote("/" + text)));
        }
        return new Folder(Parts.systemCode(parts[0]), Parts.date(parts[1]), Parts.systemCode(parts[2]));
    }

    @Override
    public String toString() {
        return source + "/" + Parts.format(date) + "/" + target;
    }
}
