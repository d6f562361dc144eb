package io.batchgate.gateway.config;

import io.batchgate.loader.spi.AuditColumns;
import java.util.Map;

/**
 * The table's columns by which a load finds its earlier rows again.
 *
 * @param mappedKeys the part of {@code map} that names key columns, in a mode that goes by them
 */
public record IdentifyingColumns(AuditColumns audit, Map<String, String> mappedKeys) {
    public static final IdentifyingColumns DEFAULT = new IdentifyingColumns(AuditColumns.DEFAULT, Map.of());
}
