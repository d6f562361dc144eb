package io.batchgate.loader;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Turns a selection into one query, and streams its rows. */
final class Extraction {
    private Extraction() {}

    static void run(JobConnection database, Selection selection, QuerySink sink)
            throws SQLException, WarehouseException, IOException {
        Quoting quoting = database.quoting();
        String from = " from " + source(selection, database) + " selected";
        List<String> present = database.describe("select *" + from);
        List<String> wanted = new ArrayList<>();
        for (String name : selection.columns()) {
            wanted.add(column(name, present, quoting));
        }
        String query = "select " + String.join(", ", wanted) + from;
        if (selection.sinceColumn() != null) {
            String since = column(selection.sinceColumn(), present, quoting);
            query += " where " + since + " >= " + ScriptStatement.constant(selection.first()) + " and " + since + " < "
                    + ScriptStatement.constant(selection.date().plusDays(1));
        }
        // The same rows then give the same file, which is no correction. A query keeps its own order.
        if (selection.table() != null) {
            query += wanted.stream().map(quoting::asText).collect(Collectors.joining(", ", " order by ", ""));
        }
        database.stream(query, sink);
    }

    private static String source(Selection selection, JobConnection database) throws WarehouseException {
        Quoting quoting = database.quoting();
        TableName table = selection.table();
        if (table != null) {
            return (table.schema() == null ? "" : quoting.identifier(table.schema()) + ".")
                    + quoting.identifier(table.table());
        }
        List<ScriptStatement> statements =
                ScriptStatement.split(requireNonNull(selection.query()), quoting, selection.date());
        if (statements.size() != 1) {
            throw new WarehouseException("An extract's query is one statement that only reads.", false);
        }
        return "(" + database.keepingOrder(statements.get(0).sql()) + ")";
    }

    private static String column(String name, List<String> present, Quoting quoting) throws WarehouseException {
        List<String> found = present.stream().filter(name::equalsIgnoreCase).toList();
        if (found.size() != 1) {
            throw new WarehouseException(
                    "The extract's source has " + (found.isEmpty() ? "no" : "more than one") + " column " + name
                            + ". Its columns are " + String.join(", ", present) + ".",
                    false);
        }
        return "selected." + quoting.identifier(found.get(0));
    }
}
