package io.batchgate.gateway.config;

import com.google.common.collect.Lists;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.layout.RowCondition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The reading of settings that name a feed's columns. */
final class ColumnReferences {
    /** A map from columns to a value, or to a list of them. */
    static final ValueType<NamedValues<List<String>>> CONDITION = ValueType.mapOf(ValueType.oneOrMany(ValueType.TEXT));

    private ColumnReferences() {}

    /** Throws an IllegalArgumentException for an unknown name. If a header names the columns, any name is one of text. */
    static Column column(Layout layout, String name) {
        if (layout.columns().isEmpty()) {
            return Column.of(name, ColumnType.TEXT);
        }
        List<String> names = Lists.transform(layout.columns(), Column::name);
        return layout.columns()
                .get(names.indexOf(Values.oneOf(Message.of("config.kind.feed-column"), names, Column.fold(name))));
    }

    /** A value that the column cannot have would silently match no row. */
    static RowCondition condition(NamedValues<List<String>> given, Layout layout) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String name : given.names()) {
            Column column = given.parseName(name, text -> column(layout, text));
            List<String> wanted = given.get(name);
            if (wanted.isEmpty() || values.put(column.name(), wanted) != null) {
                throw given.error(name, Message.of("config.condition-needs-values", Parts.quote(name)));
            }
            for (String value : wanted) {
                given.parseName(name, text -> {
                    RowCondition.check(column, value);
                    return value;
                });
            }
        }
        return new RowCondition(values);
    }
}
