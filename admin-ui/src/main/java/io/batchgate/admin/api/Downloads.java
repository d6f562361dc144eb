package io.batchgate.admin.api;

import io.batchgate.admin.errors.RequestException;
import io.batchgate.admin.requests.AuditFilter;
import io.batchgate.admin.requests.FileAddress;
import io.batchgate.admin.requests.RequestLanguage;
import io.batchgate.admin.security.SignedInUser;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The two files that pages link to and the API serves alike. Both are streamed. */
@RestController
record Downloads(ConsoleService service, RequestLanguage language) {
    @Operation(tags = "Files", summary = "A file's bad rows, as JSON lines (operator)")
    @GetMapping({FileAddress.PATTERN + "/rejects", "/api" + FileAddress.PATTERN + "/rejects"})
    void rejects(
            @PathVariable String source,
            @PathVariable String date,
            @PathVariable String target,
            @PathVariable String name,
            SignedInUser principal,
            HttpServletResponse response)
            throws IOException {
        FilePath path = FileAddress.of(source, date, target, name);
        try (InputStream rejects = service.rejects(path, principal.actor())
                .orElseThrow(() -> RequestException.notFound(
                        Message.of("console.error.no-rejects", Parts.quote(path.fileName()))))) {
            rejects.transferTo(attachment(response, "application/x-ndjson", path.fileName() + ".rejects"));
        }
    }

    @Operation(tags = "Audit", summary = "All entries that a search finds, as CSV")
    @GetMapping({"/audit.csv", "/api/audit.csv"})
    void auditCsv(@ParameterObject AuditFilter filter, SignedInUser principal, HttpServletResponse response)
            throws IOException {
        AuditEntry.Search search = filter.search(service.clock());
        String span =
                Parts.format(filter.firstDay(service.clock())) + "-" + Parts.format(filter.lastDay(service.clock()));
        service.record(AuditEntry.Kind.DOWNLOAD, principal.actor(), Message.of("console.audit-exported", span));
        OutputStream out = attachment(response, "text/csv;charset=UTF-8", "audit-" + span + ".csv");
        AuditCsv.write(service, search, language.current(), out);
    }

    private static OutputStream attachment(HttpServletResponse response, String type, String name) throws IOException {
        response.setContentType(type);
        response.setHeader(
                HttpHeaders.CONTENT_DISPOSITION,
                ContentDisposition.attachment().filename(name).build().toString());
        return response.getOutputStream();
    }
}
