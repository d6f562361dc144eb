package io.batchgate.admin.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.batchgate.admin.requests.RequestLanguage;
import io.batchgate.gateway.ledger.model.JobState;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.ReceiptJson;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.gateway.service.queries.FeedDetails;
import io.batchgate.gateway.service.queries.FileReport;
import io.batchgate.gateway.service.queries.JobReport;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** How the API reads and writes JSON: as receipts and the command line do. */
@Configuration(proxyBeanMethods = false)
class ApiJson {
    private static final int LARGEST_REQUEST = 16 * 1024;

    /** The API's name for a feed's actions. */
    interface FeedDetailsJson {
        @JsonProperty("deeds")
        List<FileReport.Event> actions();
    }

    /** A job's report with the two flags that the API derives from its state. */
    @Schema(name = "JobReport")
    record JobReportJson(
            String job,
            LocalDate date,
            JobState state,
            @Nullable Message message,
            int runs,
            List<FileReport.Event> history,
            List<FileReport.Attempt> attempts,
            @JsonProperty("final") boolean isFinal,
            boolean over) {
        static JobReportJson of(JobReport report) {
            JobState state = report.state();
            return new JobReportJson(
                    report.job(),
                    report.date(),
                    state,
                    report.message(),
                    report.runs(),
                    report.history(),
                    report.attempts(),
                    state.isFinal(),
                    state.status().isOver());
        }
    }

    @Bean
    JsonMapper jsonMapper(ConsoleService service, RequestLanguage language) {
        ZoneId zone = service.clock().getZone();
        SimpleModule formats = new SimpleModule()
                .addSerializer(LocalDate.class, writing((json, date) -> json.writeString(Parts.format(date))))
                .addSerializer(Instant.class, writing((json, at) -> json.writeString(time(at, zone))))
                .addSerializer(
                        OffsetDateTime.class, writing((json, at) -> json.writeString(time(at.toInstant(), zone))))
                .addSerializer(
                        Message.class, writing((json, message) -> json.writeString(message.render(language.current()))))
                .addSerializer(JobReport.class, writing((json, report) -> json.writePOJO(JobReportJson.of(report))))
                .addSerializer(Receipt.class, writing((json, receipt) -> {
                    ReceiptJson.writeProperties(json.writeStartObject(), receipt, language.current());
                    json.writeEndObject();
                }));
        return JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxDocumentLength(LARGEST_REQUEST)
                                .build())
                        .build())
                .addModule(formats)
                .addMixIn(FeedDetails.class, FeedDetailsJson.class)
                .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
                .changeDefaultPropertyInclusion(usual -> usual.withValueInclusion(JsonInclude.Include.NON_NULL))
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
    }

    static String time(Instant at, ZoneId zone) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                at.truncatedTo(ChronoUnit.SECONDS).atZone(zone));
    }

    private static <T> ValueSerializer<T> writing(BiConsumer<JsonGenerator, T> writer) {
        return new ValueSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator json, SerializationContext context) {
                writer.accept(json, value);
            }
        };
    }
}
