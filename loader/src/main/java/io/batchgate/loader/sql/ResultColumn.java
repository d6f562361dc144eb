package io.batchgate.loader.sql;

import io.batchgate.loader.spi.QuerySink;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column of a query's result, which arrives as the database's own text so that no driver or zone alters it. */
public record ResultColumn(String name, String typeName, String sizedType) {
    public static List<ResultColumn> of(ResultSetMetaData metadata) throws SQLException {
        List<ResultColumn> columns = new ArrayList<>();
        for (int index = 1; index <= metadata.getColumnCount(); index++) {
            String typeName = metadata.getColumnTypeName(index).replaceFirst("\\(\\d+,\\d+\\)$", "");
            String lower = typeName.toLowerCase(Locale.ROOT);
            columns.add(new ResultColumn(metadata.getColumnLabel(index), lower, sized(lower, metadata, index)));
        }
        return columns;
    }

    public static List<String> names(List<ResultColumn> columns) {
        return columns.stream().map(ResultColumn::name).toList();
    }

    public static void announce(List<ResultColumn> columns, QuerySink sink) throws IOException {
        sink.columns(names(columns));
        sink.types(columns.stream().map(ResultColumn::sizedType).toList());
    }

    /** Returns how many rows there were. */
    public static long send(ResultSet rows, List<ResultColumn> columns, QuerySink sink)
            throws SQLException, IOException {
        long count = 0;
        for (; rows.next(); count++) {
            List<@Nullable Object> values = new ArrayList<>(columns.size());
            for (int index = 0; index < columns.size(); index++) {
                String text = rows.getString(index + 1);
                values.add(text == null ? null : columns.get(index).value(text));
            }
            sink.row(values);
        }
        return count;
    }

    /** Ledgers hold these to compare them, so another spelling would look like a change of the source. */
    private static String sized(String type, ResultSetMetaData metadata, int index) throws SQLException {
        int size = metadata.getPrecision(index);
        int scale = metadata.getScale(index);
        boolean limited = size > 0 && size < Integer.MAX_VALUE;
        return switch (type.replace(" unsigned", "")) {
            case "numeric", "decimal" -> limited ? type + "(" + size + "," + scale + ")" : type;
            case "varchar", "char", "bpchar" -> limited ? type + "(" + size + ")" : type;
            case "datetime", "timestamp", "timestamptz", "time" -> scale > 0 ? type + "(" + scale + ")" : type;
            // PostgreSQL's driver names these after their default, which is no part of the type.
            case "smallserial" -> "int2";
            case "serial" -> "int4";
            case "bigserial" -> "int8";
            default -> type;
        };
    }

    private Object value(String text) {
        return switch (typeName) {
            case "bool", "boolean" -> text.startsWith("t");
            case "int2", "int4", "int8", "smallserial", "serial", "bigserial" -> Long.valueOf(text);
            case "tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger" -> Long.valueOf(text);
            case "numeric", "decimal", "ubigint", "hugeint", "uhugeint" -> isFinite(text) ? new BigDecimal(text) : text;
            case "float4", "float8", "float", "double" -> isFinite(text) ? Double.valueOf(text) : text;
            default -> text;
        };
    }

    private static boolean isFinite(String number) {
        return Character.isDigit(number.charAt(number.length() - 1));
    }
}
