package io.batchgate.transfer;

import java.io.IOException;

/** The bytes of an archive are wrong, as opposed to the disk or line that they came from. */
public final class DamagedArchiveException extends IOException {
    DamagedArchiveException(String message, IOException cause) {
        super(message, cause);
    }
}
