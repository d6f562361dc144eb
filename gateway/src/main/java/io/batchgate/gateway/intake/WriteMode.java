package io.batchgate.gateway.intake;

/** What opening a name for writing does with the bytes that are already there. */
public enum WriteMode {
    /** There must be none. */
    NEW,
    REPLACE,
    /** They stay wherever they are not written over. */
    KEEP,
    /** They stay, and writing goes on after them. */
    APPEND
}
