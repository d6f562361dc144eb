package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.loader.spi.QuerySink;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Prints a query's result as it streams. */
interface QueryOutput extends QuerySink {
    void finish();

    final class AsJson implements QueryOutput {
        private final JsonGenerator json;
        private final Set<String> keys = new LinkedHashSet<>();

        AsJson(Output out) {
            this.json = Json.indented(out.stream());
        }

        /** Columns of one name get a number, since a JSON reader would keep only one of them. */
        @Override
        public void columns(List<String> names) {
            for (String name : names) {
                String key = name;
                for (int number = 1; !keys.add(key); number++) {
                    key = name + "_" + number;
                }
            }
            json.writeStartArray();
        }

        @Override
        public void row(List<@Nullable Object> values) {
            Iterator<@Nullable Object> value = values.iterator();
            json.writeStartObject();
            keys.forEach(key -> JsonValues.write(json.writeName(key), value.next()));
            json.writeEndObject();
        }

        @Override
        public void finish() {
            json.writeEndArray().writeRaw('\n').close();
        }
    }

    /** A long result is printed in pages, each aligned by itself, so that it need not fit in memory. */
    final class AsTable implements QueryOutput {
        private static final int PAGE = 10_000;

        private final Output out;
        private List<String> names = List.of();
        private TextTable page;

        AsTable(Output out) {
            this.out = out;
            this.page = new TextTable(out, names);
        }

        @Override
        public void columns(List<String> headings) {
            names = headings;
            page = new TextTable(out, names);
        }

        @Override
        public void row(List<@Nullable Object> values) {
            if (page.size() == PAGE) {
                page.print();
                page = new TextTable(out, names);
            }
            page.add(values.toArray());
        }

        @Override
        public void finish() {
            page.print();
        }
    }
}
