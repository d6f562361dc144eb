package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.StoreReport;
import io.batchgate.gateway.service.backup.Maintenance;
import io.batchgate.validator.problem.Wording;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that work on a home's data as a whole. */
abstract class UpkeepCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    @Mixin
    private ReasonOption reason;

    UpkeepCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    static Stream<UpkeepCommand> all(Terminal terminal) {
        return Stream.of(new Verify(terminal), new Backup(terminal), new Restore(terminal), new MoveLedger(terminal));
    }

    abstract int run(Maintenance upkeep, PrintStream out) throws IOException;

    @Override
    public final Integer call() throws IOException {
        return run(
                new Maintenance(home.home(terminal), terminal.environment(), reason.actor(terminal), terminal.clock()),
                terminal.out());
    }

    private static int print(StoreReport report, String outcome, PrintStream out) {
        report.unknown().forEach(file -> out.println("Not in the ledger: " + Table.printable(file)));
        report.faults().forEach(fault -> out.println("FAULT " + Table.printable(fault)));
        out.println(Wording.count(report.files(), "file") + " of " + Wording.count(report.bytes(), "byte") + " "
                + outcome
                + (report.faults().isEmpty() ? "." : ", and " + report.faults().size() + " missing or damaged."));
        return report.faults().isEmpty() ? ExitCode.SUCCESS : ExitCode.REJECTED_OR_FAILED;
    }

    @Command(name = "verify", description = "Compares every stored file with the ledger. The gateway may be running.")
    static final class Verify extends UpkeepCommand {
        @Option(names = "--quick", description = "Compares only sizes, and reads no file.")
        private boolean quick;

        Verify(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(Maintenance upkeep, PrintStream out) throws IOException {
            return print(upkeep.verify(quick), "matched the ledger", out);
        }
    }

    @Command(
            name = "backup",
            description = "Copies the settings, the ledger and the store as of one moment. The gateway may be running.")
    static final class Backup extends UpkeepCommand {
        @Parameters(paramLabel = "DIR", description = "A new or empty folder.")
        private Path folder;

        Backup(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(Maintenance upkeep, PrintStream out) throws IOException {
            return print(upkeep.backUp(folder), "copied to " + folder + " with the ledger", out);
        }
    }

    @Command(name = "restore", description = "Fills a home that has no data from a backup, and checks every file.")
    static final class Restore extends UpkeepCommand {
        @Parameters(paramLabel = "DIR", description = "What 'backup' wrote.")
        private Path folder;

        Restore(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(Maintenance upkeep, PrintStream out) throws IOException {
            Maintenance.Restored restored = upkeep.restore(folder);
            restored.paused()
                    .forEach(id -> out.println("Paused " + id
                            + ": its unfinished steps may have run since the backup. Look, then resume it."));
            return print(restored.files(), "restored with the ledger", out);
        }
    }

    @Command(
            name = "move-ledger",
            description = "Moves a stopped gateway's SQLite ledger to the empty database that 'ledger' names.")
    static final class MoveLedger extends UpkeepCommand {
        MoveLedger(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(Maintenance upkeep, PrintStream out) throws IOException {
            out.println(upkeep.moveLedger());
            return ExitCode.SUCCESS;
        }
    }
}
