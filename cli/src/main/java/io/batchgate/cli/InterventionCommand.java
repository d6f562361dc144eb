package io.batchgate.cli;

import io.batchgate.gateway.service.commands.Interventions;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.time.LocalDate;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The commands by which an operator steps in. Each records who did it, and why. */
abstract class InterventionCommand implements Callable<Integer> {
    private static final String ID = "A feed or job: the name of its settings file.";
    private static final String PATH = "Such as CBS/20190620/EDW/CBS_LOAN_20190620_ALL_D.txt";

    private final Terminal terminal;

    @Spec
    private CommandSpec spec;

    @Mixin
    private HomeOption home;

    @Mixin
    private ReasonOption reason;

    InterventionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    static Stream<InterventionCommand> all(Terminal terminal) {
        return Stream.of(
                new Rerun(terminal),
                new Skip(terminal),
                new Recheck(terminal),
                new Release(terminal),
                new Withdraw(terminal),
                new Pause(terminal),
                new Resume(terminal));
    }

    abstract String intervene(Interventions interventions) throws NameException;

    @Override
    public final Integer call() throws NameException {

        terminal.out()
                .println(intervene(new Interventions(
                        home.settings(terminal).withoutSecrets(), reason.actor(terminal), terminal.clock())));
        return ExitCode.SUCCESS;
    }

    final ParameterException wrongUsage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }

    @Command(
            name = "rerun",
            description = "Runs a feed's steps or extract, or a job, again. Returns once that is pending.")
    static final class Rerun extends InterventionCommand {
        @Parameters(paramLabel = "ID", description = ID)
        private String id;

        @Option(names = "--date", paramLabel = "DATE", description = "One business date, such as 20190620.")
        private @Nullable LocalDate date;

        @Option(names = "--from", paramLabel = "DATE", description = "The first date of a range.")
        private @Nullable LocalDate from;

        @Option(names = "--to", paramLabel = "DATE", description = "The last date of that range.")
        private @Nullable LocalDate to;

        Rerun(Terminal terminal) {
            super(terminal);
        }

        @Override
        String intervene(Interventions interventions) {
            if (date != null && from == null && to == null) {
                return interventions.rerun(id, date, date);
            }
            if (date != null || from == null || to == null) {
                throw wrongUsage("give --date, or --from and --to");
            }
            try {
                return interventions.rerun(id, from, to);
            } catch (IllegalArgumentException e) {
                throw wrongUsage(String.valueOf(e.getMessage()));
            }
        }
    }

    @Command(name = "skip", description = "Declares that a date will not come, so that what waits for it goes on.")
    static final class Skip extends InterventionCommand {
        @Parameters(paramLabel = "ID", description = ID)
        private String id;

        @Option(names = "--date", required = true, paramLabel = "DATE", description = "Such as 20190620.")
        private LocalDate date;

        Skip(Terminal terminal) {
            super(terminal);
        }

        @Override
        String intervene(Interventions interventions) {
            return interventions.skip(id, date);
        }
    }

    @Command(name = "recheck", description = "Checks a file's latest data again, with the feed as it is today.")
    static final class Recheck extends InterventionCommand {
        @Parameters(paramLabel = "PATH", description = PATH)
        private FilePath path;

        Recheck(Terminal terminal) {
            super(terminal);
        }

        @Override
        String intervene(Interventions interventions) {
            return interventions.recheck(path);
        }
    }

    @Command(name = "release", description = "Lets a file's held step go, or a job's held run.")
    static final class Release extends InterventionCommand {
        @Parameters(paramLabel = "PATH", description = "A file's path or, with --date, a job.")
        private String subject;

        @Option(names = "--date", paramLabel = "DATE", description = "The job's business date.")
        private @Nullable LocalDate date;

        Release(Terminal terminal) {
            super(terminal);
        }

        @Override
        String intervene(Interventions interventions) throws NameException {
            return date == null ? interventions.release(FilePath.parse(subject)) : interventions.release(subject, date);
        }
    }

    @Command(name = "withdraw", description = "Takes an accepted file back, rows included.")
    static final class Withdraw extends InterventionCommand {
        @Parameters(paramLabel = "PATH", description = PATH)
        private FilePath path;

        Withdraw(Terminal terminal) {
            super(terminal);
        }

        @Override
        String intervene(Interventions interventions) {
            return interventions.withdraw(path);
        }
    }

    @Command(name = "pause", description = "Stops a feed's steps, or a job. Files are still taken.")
    static final class Pause extends InterventionCommand {
        @Parameters(paramLabel = "ID", description = ID)
        private String id;

        Pause(Terminal terminal) {
            super(terminal);
        }

        @Override
        String intervene(Interventions interventions) {
            return interventions.pause(id);
        }
    }

    @Command(name = "resume", description = "Starts a paused feed's steps, or a paused job.")
    static final class Resume extends InterventionCommand {
        @Parameters(paramLabel = "ID", description = ID)
        private String id;

        Resume(Terminal terminal) {
            super(terminal);
        }

        @Override
        String intervene(Interventions interventions) {
            return interventions.resume(id);
        }
    }
}
