package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.config.Values;
import io.batchgate.gateway.service.commands.NothingToDoException;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.naming.Parts;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code batchgate} command. */
@Command(
        name = "batchgate",
        description = "A batch file exchange gateway: files dropped by SFTP are checked, offered and loaded.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Release.class,
        usageHelpWidth = 100,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:success",
            "1:rejected or failed",
            "2:wrong usage or settings",
            "3:something could not be reached",
            "4:timed out"
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(Terminal.ofProcess(), arguments));
    }

    /** Has only the command that the arguments name, if they name one: reading all the others would slow its start. */
    static CommandLine commands(Terminal terminal, String... arguments) {
        List<Object> all = new ArrayList<>(List.of(
                new DemoCommand(terminal),
                new InitCommand(terminal),
                new ServeCommand(terminal),
                new CheckConfigCommand(terminal),
                new ReloadCommand(terminal),
                new UserCommand(terminal),
                new CheckCommand(terminal),
                new InferCommand(terminal),
                new StatusCommand(terminal),
                new ShowCommand(terminal),
                new WaitCommand(terminal),
                new TokenCommand(terminal),
                new QueryCommand(terminal),
                new SendCommand(terminal),
                new SyncCommand(terminal),
                new HashPasswordCommand(terminal)));
        InterventionCommand.all(terminal).forEach(all::add);
        UpkeepCommand.all(terminal).forEach(all::add);
        List<Object> named = all.stream()
                .filter(command -> arguments.length > 0
                        && command.getClass()
                                .getAnnotation(Command.class)
                                .name()
                                .equals(arguments[0]))
                .toList();
        CommandLine line = new CommandLine(new Main());
        (named.isEmpty() ? all : named).forEach(line::addSubcommand);
        return line;
    }

    static int run(Terminal terminal, String... arguments) {
        CommandLine line = commands(terminal, arguments);
        try {
            return line.setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .registerConverter(LocalDate.class, Arguments.of(Parts::date))
                    .registerConverter(FilePath.class, Arguments.of(FilePath::parse))
                    .registerConverter(Duration.class, Arguments.of(Values::duration))
                    .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                    .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                    .setParameterExceptionHandler((wrong, words) -> explainUsage(wrong))
                    .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, terminal))
                    .execute(arguments);
        } finally {
            terminal.out().flush();
        }
    }

    private static int explainUsage(ParameterException wrong) {
        CommandLine command = wrong.getCommandLine();
        command.getErr().println("batchgate: " + wrong.getMessage());
        if (command.getParent() == null && !(wrong instanceof UnmatchedArgumentException)) {
            command.usage(command.getErr());
        } else if (!UnmatchedArgumentException.printSuggestions(wrong, command.getErr())) {
            command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return ExitCode.WRONG_USAGE;
    }

    /** Only a fault of the program's own shows a stack trace. */
    private static int explain(Exception failure, Terminal terminal) throws Exception {
        if (failure instanceof UncheckedIOException unchecked) {
            return explain(requireNonNull(unchecked.getCause()), terminal);
        }
        int code;
        String message = failure.getMessage();
        if (failure instanceof SettingsException || failure instanceof NameException) {
            code = ExitCode.WRONG_USAGE;
        } else if (failure instanceof NothingToDoException) {
            code = ExitCode.REJECTED_OR_FAILED;
        } else if (failure instanceof WarehouseException warehouse) {
            code = warehouse.isTransient() ? ExitCode.UNREACHABLE : ExitCode.REJECTED_OR_FAILED;
        } else if (failure instanceof IOException) {
            code = ExitCode.UNREACHABLE;
            if (failure instanceof FileSystemException file && file.getReason() == null) {
                message = file.getFile() + ": " + reasonOf(file);
            }
        } else {
            throw failure;
        }
        String.valueOf(message).lines().forEach(fault -> terminal.err().println("batchgate: " + fault));
        return code;
    }

    private static String reasonOf(FileSystemException failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        return failure instanceof NoSuchFileException ? "no such file or folder" : "something else is in the way";
    }

    static final class Release implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"batchgate " + Main.class.getPackage().getImplementationVersion()};
        }
    }

    /** Turns a parser's complaint into one of usage. */
    private static final class Arguments {
        static <T> CommandLine.ITypeConverter<T> of(CommandLine.ITypeConverter<T> parser) {
            return text -> {
                try {
                    return parser.convert(text);
                } catch (NameException | IllegalArgumentException e) {
                    throw new CommandLine.TypeConversionException(e.getMessage());
                }
            };
        }
    }
}
