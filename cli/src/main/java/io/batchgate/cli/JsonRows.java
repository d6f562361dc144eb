package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** Prints typed rows as JSON lines. Numbers keep every digit of their column's scale. */
record JsonRows(List<Column> columns, PrintStream out) implements RowSink<byte[]> {
    @Override
    public byte[] prepare(RowBatch batch) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.lines(lines)) {
            for (int row = 0; row < batch.size(); row++) {
                json.writeStartObject();
                for (int column = 0; column < columns.size(); column++) {
                    json.writeName(columns.get(column).name());
                    JsonValues.write(
                            json, RowValues.of(batch, columns.get(column).type(), column, row));
                }
                json.writeEndObject().writeRaw('\n');
            }
        }
        return lines.toByteArray();
    }

    @Override
    public void accept(byte[] lines) throws IOException {
        out.write(lines);
        if (out.checkError()) {
            throw new MessageIOException(Message.of("cli.output-closed"));
        }
    }
}
