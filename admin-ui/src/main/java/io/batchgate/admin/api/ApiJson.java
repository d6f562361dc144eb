package io.batchgate.admin.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.batchgate.admin.requests.RequestLanguage;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.ReceiptJson;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.function.BiConsumer;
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
