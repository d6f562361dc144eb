package io.batchgate.message;

/** Something that users read, such as an exception or a state. As an argument of a message, it is translated too. */
public interface Translatable {
    Message message();
}
