package io.batchgate.faults;

import io.batchgate.faults.check.Content;

/** One sending of a content and its control file. */
record Drop(Content content, boolean gzipped, Manner manner) {
    enum Manner {
        PLAIN,
        TEMPORARY_NAME,
        CONTROL_FIRST,
        /** The sender hangs up halfway, and resumes. */
        CUT,
        /** The sender closes the file halfway, as Ctrl-C in sftp does, and resumes. */
        CLOSED_EARLY
    }

    static Drop plain(Content content) {
        return new Drop(content, false, Manner.PLAIN);
    }

    String name() {
        return content.path() + (gzipped ? ".gz" : "");
    }
}
