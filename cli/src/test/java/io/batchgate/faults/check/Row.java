package io.batchgate.faults.check;

import java.math.BigDecimal;
import java.time.LocalDate;

/** A row of a table. It carries the serial number of the content that it came in. */
record Row(long id, int serial, BigDecimal amount, String note, LocalDate date) {
    String asRecord() {
        return id + "|" + serial + "|" + amount.toPlainString() + "|" + note + "\n";
    }
}
