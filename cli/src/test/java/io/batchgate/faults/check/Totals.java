package io.batchgate.faults.check;

import java.math.BigDecimal;
import java.util.Collection;

record Totals(long rows, BigDecimal amount) {
    static Totals of(Collection<Row> rows) {
        return new Totals(rows.size(), rows.stream().map(Row::amount).reduce(BigDecimal.ZERO, BigDecimal::add));
    }
}
