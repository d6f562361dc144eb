package io.batchgate.loader.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.SqlDialect;
import io.batchgate.loader.sql.TableColumn;
import io.batchgate.loader.sql.TableLocation;
import io.batchgate.message.Message;
import io.batchgate.validator.layout.ColumnType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL of one load or check, with the spellings of its table's columns. */
final class JdbcDialect extends JdbcJobDialect implements SqlDialect {
    private static final ColumnType INSTANT = new ColumnType(ColumnType.Kind.TIMESTAMPTZ, 0, 0);
    private static final ColumnType LOCAL_TIME = new ColumnType(ColumnType.Kind.TIMESTAMP, 0, 0);

    private final JdbcSchema schema;
    private final Syntax syntax;

    JdbcDialect(JdbcSchema schema) {
        super(schema.database, new Product(schema.syntax, schema.server));
        this.schema = schema;
        this.syntax = schema.syntax;
    }

    @Override
    public String column(String name) {
        return schema.column(name);
    }

    @Override
    public String midnight(LocalDate date) {
        return syntax.convertsTimes() ? date(date) : timestamp(date.atStartOfDay());
    }

    @Override
    public String truth(boolean value) {
        return syntax.truth(value);
    }

    @Override
    public String isTrue(String column) {
        return syntax.lacksBoolean() ? column + " = 1" : SqlDialect.super.isTrue(column);
    }

    @Override
    public String firstFolder(String path) {
        return syntax.firstFolder(path);
    }

    @Override
    public Optional<Message> refusalOf(ColumnType type) {
        return syntax.refusalOf(type);
    }

    @Override
    public String typeName(Connection connection, ColumnType type) throws SQLException {
        Optional<Message> refusal = refusalOf(type);
        if (refusal.isPresent()) {
            throw new RefusalException(Message.of("loader.type-refused", schema.database.name(), refusal.get()));
        }
        return syntax.typeName(type);
    }

    /** Two paths that differ in letter case are two files. */
    @Override
    public String nameType(Connection connection) {
        return syntax.nameType() + schema.server.binaryCollation();
    }

    /** A value is staged in its column's own type where the two would not compare otherwise: text, for one, then has one padding and collation. */
    @Override
    public String stagingType(Connection connection, ColumnType type, @Nullable TableColumn target)
            throws SQLException {
        boolean asTarget = target != null
                && (target.isText()
                        || target.storage() == TableColumn.Storage.BOOLEAN
                        || (target.storage() == TableColumn.Storage.TIMESTAMP && !syntax.convertsTimes()));
        return target != null && asTarget ? schema.detailsOf(target).declared() : typeName(connection, type);
    }

    @Override
    public String declaration(Connection connection, ColumnType type, @Nullable String comment) throws SQLException {
        return typeName(connection, type);
    }

    @Override
    public List<String> commentOnColumn(TableLocation table, String column, String comment) {
        return comment(table, column(column), cut(comment, schema.server.longestComment()));
    }

    /** In UTC, where the database has no type with a zone. */
    @Override
    public String instantType() {
        return syntax.typeName(instant());
    }

    @Override
    public String instantParameter() {
        return syntax.fromText(instant().kind(), syntax.textParameter());
    }

    @Override
    public String dateParameter() {
        return syntax.fromText(ColumnType.Kind.DATE, syntax.textParameter());
    }

    @Override
    public Object instant(Instant time) {
        return instant().equals(INSTANT) ? text(time) : TIME_TEXT.format(time.atOffset(ZoneOffset.UTC));
    }

    /** Where DDL does not commit, it locks the catalog against every other load. */
    @Override
    public boolean hasTransactionalDdl() {
        return false;
    }

    /** A comment that is too long keeps its last line, which has the mark. */
    @Override
    public List<String> createTable(TableLocation table, String columns, List<String> keys, @Nullable String comment) {
        List<String> statements = new ArrayList<>(List.of("create table " + table.sqlName() + " (" + columns + ")"));
        if (comment != null) {
            int last = Math.max(0, comment.lastIndexOf('\n'));
            String end = comment.substring(last);
            statements.addAll(comment(
                    table, null, cut(comment.substring(0, last), schema.server.longestComment() - end.length()) + end));
        }
        return statements;
    }

    /** The source of ids is made along with the locks. */
    @Override
    public List<String> createLog(TableLocation log, String ids, String columns) {
        return List.of(
                createTable(log, columns, List.of(), null).get(0),
                "create index etl_load_log_path on " + log.sqlName() + " (path)");
    }

    /** Sequences differ too much, so the last id is a table's only row. */
    @Override
    public long nextId(Connection connection, String ids) throws SQLException {
        Sql.execute(connection, "update " + ids + " set last_id = last_id + 1");
        return Sql.number(connection, "select last_id from " + ids);
    }

    @Override
    public String skipIds(String ids, long last, long past) {
        return "update %1$s set last_id = %2$s where last_id < %2$s".formatted(ids, past);
    }

    @Override
    public List<String> sameText(TableColumn column) throws SQLException {
        JdbcColumn details = requireExact(column);
        return sameTerms(details.sqlName(), syntax.parameterFor(details));
    }

    @Override
    public List<String> grouping(TableColumn column) throws SQLException {
        return column.isText()
                ? forms(requireExact(column).sqlName())
                : List.of(schema.detailsOf(column).sqlName());
    }

    @Override
    public String sameKey(Connection connection, TableLocation table, List<TableColumn> keys) throws SQLException {
        StringJoiner condition = new StringJoiner(" and ");
        for (TableColumn key : keys) {
            condition.add(equal(key));
        }
        return condition.toString();
    }

    /** It is never unknown, so that it can be negated. */
    @Override
    public String sameValue(TableColumn column) throws SQLException {
        return "((t.%1$s is null and s.%1$s is null) or (t.%1$s is not null and s.%1$s is not null and %2$s))"
                .formatted(column(column.name()), equal(column));
    }

    @Override
    public String dropNotNull(Connection connection, TableLocation table, String column) {
        return syntax.dropNotNull(schema.targetColumn(column)) + schema.server.afterDroppingNotNull(table);
    }

    @Override
    public String addColumn(TableLocation table, String column, String type) {
        return "ALTER TABLE %s ADD %s %s;".formatted(table.sqlName(), column(column), type);
    }

    /** Only the gateway's own indexes are made again. */
    @Override
    public String changeType(Connection connection, TableLocation table, String name, String type) throws SQLException {
        JdbcColumn column = schema.targetColumn(name);
        String change = syntax.changeType(column, type) + schema.server.afterChangingType(connection, column, type);
        Map<String, List<String>> indexes = syntax.needsIndexDropped() ? schema.names.indexes(table) : Map.of();
        for (Map.Entry<String, List<String>> index : indexes.entrySet()) {
            if (JdbcNames.lower(index.getKey()).startsWith("etl$")
                    && index.getValue().contains(column.storedName())) {
                String quoted = schema.names.quoted(index.getKey());
                String again = type.matches("clob.*|.*\\(max\\)")
                        ? ""
                        : " CREATE INDEX %s ON %s (%s);"
                                .formatted(
                                        quoted,
                                        table.sqlName(),
                                        String.join(", ", Lists.transform(index.getValue(), schema.names::quoted)));
                change = syntax.dropIndex(table, quoted) + " " + change + again;
            }
        }
        return change;
    }

    /** The standard has no hash, so a full file always goes in full. */
    @Override
    public Optional<String> checksum(Connection connection, TableLocation table, List<String> columns) {
        return Optional.empty();
    }

    @Override
    public String update(TableLocation table, TableLocation staging, Map<String, String> values, String condition) {
        return values.values().stream().anyMatch(value -> value.startsWith("s."))
                ? syntax.updateFrom(table.sqlName(), staging.sqlName(), spelled(values), condition)
                : update(table, values, Syntax.matches(staging.sqlName(), condition));
    }

    @Override
    public String update(TableLocation table, Map<String, String> values, String condition) {
        return syntax.update(table.sqlName(), spelled(values), condition);
    }

    @Override
    public String delete(TableLocation table, TableLocation staging, String condition) {
        return syntax.delete(table.sqlName(), staging.sqlName(), condition);
    }

    private String equal(TableColumn column) throws SQLException {
        JdbcColumn details = schema.detailsOf(column);
        String one = "t." + details.sqlName();
        String other = "s." + details.sqlName();
        if (!column.isText()) {
            return one + " = " + other;
        }
        requireExact(column);
        return details.type().isLargeObject()
                ? syntax.sameLargeObject(details, one, other)
                : String.join(" and ", sameTerms(one, other));
    }

    /** The first is under the column's collation, so that its index serves. */
    private List<String> sameTerms(String one, String other) {
        return Streams.zip(forms(one).stream(), forms(other).stream(), (left, right) -> left + " = " + right)
                .toList();
    }

    private List<String> forms(String text) {
        return Stream.concat(Stream.of(text), syntax.exactForms(text).stream()).toList();
    }

    /** An aggregate of no rows has the column's collation, and gives it to the letter that stands in for it. */
    private JdbcColumn requireExact(TableColumn column) throws SQLException {
        JdbcColumn details = schema.detailsOf(column);
        if (!details.type().isLargeObject()) {
            String none = "max(" + details.sqlName() + ")";
            schema.requireExact(
                    details, String.join(" and ", sameTerms(syntax.orElse(none, "'a'"), syntax.orElse(none, "'A'"))));
        }
        return details;
    }

    private Map<String, String> spelled(Map<String, String> values) {
        Map<String, String> spelled = new LinkedHashMap<>();
        values.forEach((name, value) -> spelled.put(column(name), value));
        return spelled;
    }

    private ColumnType instant() {
        return syntax.refusalOf(INSTANT).isEmpty() ? INSTANT : LOCAL_TIME;
    }

    private List<String> comment(TableLocation table, @Nullable String column, String text) {
        return schema.server.comment(table, column, schema.names.storedSchema(table), text).stream()
                .toList();
    }

    private static String cut(String text, int bytes) {
        CharBuffer taken = CharBuffer.wrap(text);
        UTF_8.newEncoder().encode(taken, ByteBuffer.allocate(bytes), true);
        return text.substring(0, taken.position());
    }
}
