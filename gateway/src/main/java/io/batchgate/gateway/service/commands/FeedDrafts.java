package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.Limits;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.loader.spi.DescribedColumn;
import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.Warehouse;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import io.batchgate.naming.DataName;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.naming.Wrappers;
import io.batchgate.transfer.DamagedArchiveException;
import io.batchgate.transfer.Gzip;
import io.batchgate.validator.ReadLimits;
import io.batchgate.validator.infer.ColumnNames;
import io.batchgate.validator.infer.Draft;
import io.batchgate.validator.infer.SampleDrafter;
import io.batchgate.validator.infer.SampleException;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.problem.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Drafts the files of feeds, from a sample or from tables. Only tables need the home to exist. */
public final class FeedDrafts {
    private static final String SOURCE = "CBS";
    private static final String TARGET = "EDW";

    private final Home home;
    private final Map<String, String> variables;
    private final boolean hasSettings;
    private final List<String> systems;
    private final Language language;

    /** A feed's file, and the name that suits it. */
    public record FeedFile(String fileName, String yaml) {}

    /** Takes the language of the drafts' comments. */
    public FeedDrafts(Home home, Map<String, String> variables, Language language) {
        this.language = language;
        this.home = home;
        this.variables = variables;
        this.hasSettings = Files.exists(home.settingsFile());
        this.systems = hasSettings ? new SettingsReader(home, variables).systemCodes() : List.of();
    }

    /** Takes a null encoding for UTF-8, or what a byte order mark says. */
    public FeedFile fromSample(Path file, @Nullable Charset encoding) throws IOException, SampleException {
        String fileName = String.valueOf(file.getFileName());
        Wrappers wrappers = Wrappers.ofEndings(fileName);
        if (wrappers.encrypted()) {
            throw new SampleException(Message.of("service.sample-encrypted"));
        }
        Limits limits = hasSettings ? new SettingsReader(home, variables).limits() : Limits.DEFAULT;
        // Only keys spill into the scratch folder, and a sample's draft has none.
        ReadLimits readLimits =
                new ReadLimits(limits.recordSize(), FileUtils.getTempDirectory().toPath());
        Draft draft;
        try {
            draft = SampleDrafter.draft(
                    () -> wrappers.gzipped() ? unpacked(file) : Files.newInputStream(file), encoding, readLimits);
        } catch (DamagedArchiveException e) {
            throw new SampleException(Message.from(e));
        }
        try {
            FilePath path = DataName.parseAlone(fileName, TARGET).path();
            String source = path.folder().source();
            String head = "source: " + Draft.scalar(source) + remark(source, false)
                    + "name: " + Draft.scalar(path.description()) + "\nfrequency: " + path.frequency() + "\n"
                    + (path.batch() > 0 ? "batches: true\n" : "");
            return feedFile(path.description(), head + draft.toYaml(language) + targets(source, folderTarget(file)));
        } catch (NameException e) {
            return unnamed(fileName.replaceFirst("(?<=.)\\..*", ""), draft, "");
        }
    }

    public FeedFile fromTable(String database, TableName table, Duration maxWait)
            throws WarehouseException, IOException {
        List<DescribedColumn> described;
        try (Warehouse warehouse = Warehouse.of(
                new SettingsReader(home, variables).database(database).database())) {
            described = warehouse.queries().describe(table, maxWait);
        }
        if (described.isEmpty()) {
            throw new SettingsException(Message.of("service.no-such-table", database, table));
        }
        ColumnNames names = new ColumnNames();
        List<Column> columns = new ArrayList<>();
        Map<String, Message> notes = new HashMap<>();
        for (DescribedColumn column : described) {
            String name = names.next(column.name());
            columns.add(Column.of(name, column.type(), column.required(), column.key()));
            if (!column.exact()) {
                notes.put(name, Message.of("service.inexact-type", Wording.quoted(column.declared())));
            }
            if (!name.equals(Column.fold(column.name()))) {
                notes.merge(
                        name,
                        Message.of("service.table-column-name", Wording.quoted(column.name())),
                        (one, other) -> Message.clauses(List.of(one, other)));
            }
        }
        Layout layout = Layout.of(Format.DEFAULT, columns);
        Draft draft = new Draft(layout, List.of(Message.of("service.table-has-no-format")), notes);
        String load = "{ load: { database: " + Draft.scalar(database) + ", table: " + table + " } }";
        return unnamed(table.toString(), draft, comment(Message.of("service.how-to-load", load)));
    }

    /** A feed whose source and name no file's name has given. */
    private FeedFile unnamed(String origin, Draft draft, String ending) {
        String words =
                origin.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]+", "-").replaceAll("^-|-$", "");
        String description = words.isEmpty() ? "SAMPLE" : words;
        String source = firstSystemBut(TARGET).orElse(systems.isEmpty() ? SOURCE : TARGET);
        return feedFile(
                description,
                "source: " + Draft.scalar(source) + remark(source, true) + "name: " + Draft.scalar(description)
                        + "\nfrequency: D\n" + draft.toYaml(language) + targets(source, Optional.empty()) + ending);
    }

    private String targets(String source, Optional<String> known) {
        String target = known.orElseGet(() -> systems.isEmpty() || (systems.contains(TARGET) && !source.equals(TARGET))
                ? TARGET
                : firstSystemBut(source).orElse(source));
        return "targets:\n  " + Draft.scalar(target) + ": {}" + remark(target, known.isEmpty());
    }

    private Optional<String> firstSystemBut(String other) {
        return systems.stream().filter(code -> !code.equals(other)).findFirst();
    }

    /** The end of a line that names a system. */
    private String remark(String system, boolean guessed) {
        if (guessed) {
            return comment(Message.of("service.system-placeholder"));
        }
        return hasSettings && !systems.contains(system) ? comment(Message.of("service.system-unknown")) : "\n";
    }

    private String comment(Message text) {
        return "  # " + text.render(language) + "\n";
    }

    private static FeedFile feedFile(String description, String yaml) {
        return new FeedFile(description.toLowerCase(Locale.ROOT) + ".yaml", yaml);
    }

    private static Optional<String> folderTarget(Path file) {
        Path path = file.toAbsolutePath().normalize();
        int count = path.getNameCount();
        try {
            String relative = path.subpath(Math.max(0, count - 4), count).toString();
            return Optional.of(DataName.parse(relative).path().folder().target());
        } catch (NameException e) {
            return Optional.empty();
        }
    }

    private static InputStream unpacked(Path file) throws IOException {
        InputStream archive = Files.newInputStream(file);
        try {
            // Closing the content closes the archive below it.
            return Gzip.unwrap(archive);
        } catch (IOException e) {
            archive.close();
            throw e;
        }
    }
}
