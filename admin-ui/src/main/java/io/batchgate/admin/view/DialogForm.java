package io.batchgate.admin.view;

import java.util.List;

/**
 * A dialog that asks before a change.
 *
 * @param key names its words: the title, and under {@code .effect} what follows
 * @param action where the answer is posted
 */
public record DialogForm(String key, String subject, String action, List<Field> fields, boolean destructive) {
    public enum Kind {
        DATE,
        OPTIONAL_DATE,
        REASON,
        NAME,
        ROLE,
        CURRENT_PASSWORD,
        NEW_PASSWORD
    }

    public record Field(Kind kind, String name, String value) {
        public Field(Kind kind, String name) {
            this(kind, name, "");
        }
    }
}
