package io.batchgate.cli;

import io.batchgate.gateway.service.commands.Interventions;
import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands by which an operator steps in. Each records who did it, and why. */
abstract class InterventionCommand extends HomeCommand {
    @Mixin
    private ReasonOption reason;

    abstract Message intervene(Interventions interventions) throws NameException;

    @Override
    public final Integer call() throws NameException {
        Interventions interventions = Interventions.of(settings().withoutSecrets(), reason.actor(terminal()), clock());
        out().printLines("", intervene(interventions));
        return ExitCode.SUCCESS;
    }

    abstract static class OnFeedOrJob extends InterventionCommand {
        @Parameters(paramLabel = "ID", descriptionKey = "id")
        String id;
    }

    @Command(name = "rerun")
    static final class Rerun extends OnFeedOrJob {

        @Option(names = "--date", paramLabel = "DATE")
        private @Nullable LocalDate date;

        @Option(names = "--from", paramLabel = "DATE")
        private @Nullable LocalDate from;

        @Option(names = "--to", paramLabel = "DATE")
        private @Nullable LocalDate to;

        @Override
        Message intervene(Interventions interventions) {
            if (date != null && from == null && to == null) {
                return interventions.rerun(id, date, date);
            }
            if (date != null || from == null || to == null) {
                throw new InvalidValueException(Message.of("cli.rerun.date-or-range"));
            }
            return interventions.rerun(id, from, to);
        }
    }

    @Command(name = "skip")
    static final class Skip extends OnFeedOrJob {

        @Option(names = "--date", required = true, paramLabel = "DATE")
        private LocalDate date;

        @Override
        Message intervene(Interventions interventions) {
            return interventions.skip(id, date);
        }
    }

    @Command(name = "recheck")
    static final class Recheck extends InterventionCommand {
        @Parameters(paramLabel = "PATH", descriptionKey = "path")
        private FilePath path;

        @Override
        Message intervene(Interventions interventions) {
            return interventions.recheck(path);
        }
    }

    @Command(name = "release")
    static final class Release extends InterventionCommand {
        @Parameters(paramLabel = "PATH", descriptionKey = "path-or-job")
        private String subject;

        @Option(names = "--date", paramLabel = "DATE")
        private @Nullable LocalDate date;

        @Override
        Message intervene(Interventions interventions) throws NameException {
            return date == null ? interventions.release(FilePath.parse(subject)) : interventions.release(subject, date);
        }
    }

    @Command(name = "withdraw")
    static final class Withdraw extends InterventionCommand {
        @Parameters(paramLabel = "PATH", descriptionKey = "path")
        private FilePath path;

        @Override
        Message intervene(Interventions interventions) {
            return interventions.withdraw(path);
        }
    }

    @Command(name = "pause")
    static final class Pause extends OnFeedOrJob {

        @Override
        Message intervene(Interventions interventions) {
            return interventions.pause(id);
        }
    }

    @Command(name = "resume")
    static final class Resume extends OnFeedOrJob {

        @Override
        Message intervene(Interventions interventions) {
            return interventions.resume(id);
        }
    }
}
