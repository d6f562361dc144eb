package io.batchgate.gateway.ledger.model;

import io.batchgate.validator.Drift;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.RowCounts;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** A receipt as senders and scripts read it. */
public final class ReceiptJson {
    private ReceiptJson() {}

    public static byte[] toBytes(Receipt receipt) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.indented(bytes)) {
            json.writeStartObject();
            writeProperties(json, receipt);
            json.writeEndObject().writeRaw('\n');
        }
        return bytes.toByteArray();
    }

    /** Writes a receipt into an object that is already open. */
    public static void writeProperties(JsonGenerator json, Receipt receipt) {
        json.writeStringProperty("path", receipt.path().toString());
        json.writeStringProperty("feed", receipt.feed());
        Json.optional(json, "version", receipt.version());
        json.writeStringProperty("state", receipt.state().toString());
        Json.optional(json, "message", receipt.message());
        Json.optional(json, "received", receipt.received());
        Json.optional(json, "bytes", receipt.bytes());
        Json.optional(json, "sha256", receipt.sha256());
        RowCounts rows = receipt.rows();
        if (rows != null) {
            json.writeObjectPropertyStart("rows")
                    .writeNumberProperty("read", rows.read())
                    .writeNumberProperty("good", rows.good())
                    .writeNumberProperty("bad", rows.bad())
                    .writeNumberProperty("blank", rows.blank())
                    .writeEndObject();
        }
        Json.optional(json, "stripped", receipt.stripped() == 0 ? null : receipt.stripped());
        if (!receipt.drift().isEmpty()) {
            json.writeArrayPropertyStart("drift");
            for (Drift drift : receipt.drift()) {
                json.writeStartObject()
                        .writeStringProperty("kind", drift.kind().toString())
                        .writeNumberProperty("line", drift.line())
                        .writeStringProperty("column", drift.column())
                        .writeStringProperty("message", drift.message())
                        .writeEndObject();
            }
            json.writeEndArray();
        }
        json.writeArrayPropertyStart("problems");
        receipt.problems().forEach(problem -> writeProblem(json, problem, null));
        json.writeEndArray().writeArrayPropertyStart("steps");
        for (Receipt.StepReport step : receipt.steps()) {
            json.writeStartObject()
                    .writeStringProperty("kind", step.kind())
                    .writeStringProperty("name", step.name())
                    .writeStringProperty("state", step.state());
            Json.optional(json, "rows", step.rows());
            Json.optional(json, "message", step.message());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    /** Writes a problem. A rejects file adds its record's text. */
    public static void writeProblem(JsonGenerator json, Problem problem, @Nullable String text) {
        json.writeStartObject().writeStringProperty("code", problem.code().toString());
        Json.optional(json, "line", problem.line());
        Json.optional(json, "column", problem.column());
        json.writeStringProperty("message", problem.message());
        Json.optional(json, "text", text);
        json.writeEndObject();
    }
}
