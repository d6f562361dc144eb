package io.batchgate.cli;

import io.batchgate.gateway.service.commands.FeedDrafts;
import io.batchgate.gateway.service.commands.FeedDrafts.FeedFile;
import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.Parts;
import io.batchgate.validator.infer.SampleException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "infer", description = "Drafts a feed from a sample file, or one for each table of a database.")
final class InferCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Spec
    private CommandSpec spec;

    @Mixin
    private HomeOption home;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The sample, which may be gzipped.")
    private @Nullable Path file;

    @Option(
            names = "--encoding",
            paramLabel = "E",
            description = "The sample's. Default: UTF-8, or what a byte order mark says.")
    private @Nullable String encoding;

    @Option(names = "--database", paramLabel = "DB", description = "A name under 'databases' in batchgate.yaml.")
    private @Nullable String database;

    @Option(names = "--table", arity = "1..*", paramLabel = "T", description = "A table, or schema.table.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--into",
            paramLabel = "DIR",
            description = "Writes the drafts into this folder, but never over a file.")
    private @Nullable Path folder;

    InferCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, WarehouseException {
        List<FeedFile> feeds = new ArrayList<>();
        FeedDrafts drafts = new FeedDrafts(home.home(terminal), terminal.environment());
        if (file != null && database == null && tables.isEmpty()) {
            if (!Files.isRegularFile(file)) {
                throw wrong("there is no file " + file);
            }
            try {
                feeds.add(drafts.fromSample(file, encoding == null ? null : charset(encoding)));
            } catch (SampleException e) {
                terminal.err().println("batchgate: " + file + ": " + e.getMessage());
                return ExitCode.REJECTED_OR_FAILED;
            }
        } else if (file == null && encoding == null && database != null && !tables.isEmpty()) {
            for (TableName table :
                    tables.stream().map(this::tableName).distinct().toList()) {
                feeds.add(drafts.fromTable(database, table, QueryCommand.PATIENCE));
            }
        } else {
            throw wrong("give either FILE [--encoding E], or --database DB --table T...");
        }
        if (folder != null) {
            write(feeds, folder);
        } else {
            terminal.out()
                    .print(feeds.stream()
                            .map(feed -> "# feeds/" + feed.fileName() + "\n" + feed.yaml())
                            .collect(Collectors.joining("---\n")));
        }
        return ExitCode.SUCCESS;
    }

    private void write(List<FeedFile> feeds, Path into) throws IOException {
        Set<Path> paths = new HashSet<>();
        for (FeedFile feed : feeds) {
            Path path = into.resolve(feed.fileName());
            if (Files.exists(path) || !paths.add(path)) {
                throw wrong("the name " + path + " is taken, so nothing was written");
            }
        }
        Files.createDirectories(into);
        for (FeedFile feed : feeds) {
            terminal.out()
                    .println(Files.writeString(
                            into.resolve(feed.fileName()), feed.yaml(), StandardOpenOption.CREATE_NEW));
        }
    }

    private Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw wrong("--encoding " + Parts.quote(name)
                    + " is not known; examples are GB18030, windows-1252 and UTF-16LE");
        }
    }

    private TableName tableName(String text) {
        try {
            return TableName.parse(text);
        } catch (IllegalArgumentException e) {
            throw wrong(String.valueOf(e.getMessage()));
        }
    }

    private ParameterException wrong(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
