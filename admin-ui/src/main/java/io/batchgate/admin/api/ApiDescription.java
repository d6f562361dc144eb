package io.batchgate.admin.api;

import io.batchgate.admin.requests.WireFormat;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import io.swagger.v3.oas.annotations.security.SecurityScheme;
import io.swagger.v3.oas.annotations.servers.Server;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What springdoc cannot tell from the controllers: authentication, errors, and the formats of {@link ApiJson}. */
@Configuration(proxyBeanMethods = false)
@OpenAPIDefinition(
        info =
                @Info(
                        title = "Batchgate",
                        version = "1",
                        description = "All that the console does. What is not known is left out of an answer."),
        servers = @Server(url = "/"),
        security = @SecurityRequirement(name = "token"))
@SecurityScheme(name = "token", type = SecuritySchemeType.HTTP, scheme = "bearer")
class ApiDescription {

    @Bean
    OpenApiCustomizer errors() {
        return description -> {
            Schema<?> error = new ObjectSchema()
                    .addProperty("status", new IntegerSchema())
                    .addProperty("message", new StringSchema());
            Content json = new Content().addMediaType("application/json", new MediaType().schema(error));
            ApiResponse response = new ApiResponse().description("Why the request was not carried out");
            description.getComponents().addResponses("Error", response.content(json));
            description.getPaths().values().stream()
                    .flatMap(path -> path.readOperations().stream())
                    .forEach(operation ->
                            operation.getResponses().addApiResponse("default", new ApiResponse().$ref("Error")));
        };
    }

    @Bean
    ModelConverter formats() {

        return new SchemaConverter();
    }

    private static final class SchemaConverter implements ModelConverter {
        @Override
        public @Nullable Schema<?> resolve(
                AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
            Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
            if (raw == Message.class) {
                return new StringSchema();
            }

            if (raw == LocalDate.class) {
                return new StringSchema().pattern("^\\d{8}$").example("20190620");
            }
            if (raw == FilePath.class) {
                return new StringSchema().example("CBS/20190620/EDW/CBS_LOAN_20190620_ALL_D.txt");
            }
            if (raw.isEnum()) {
                return new StringSchema()
                        ._enum(Stream.of(raw.getEnumConstants())
                                .map(constant -> WireFormat.of((Enum<?>) constant))
                                .toList());
            }
            // Feeds and jobs both have a Summary, and one name would give them one schema.
            if (raw.isMemberClass() && !raw.getPackage().equals(getClass().getPackage())) {
                type.setName(raw.getEnclosingClass().getSimpleName() + raw.getSimpleName());
            }
            return chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
        }
    }
}
