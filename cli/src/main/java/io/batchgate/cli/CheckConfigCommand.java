package io.batchgate.cli;

import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.service.queries.DatabaseCheck;
import io.batchgate.loader.spi.CheckFinding;
import io.batchgate.message.Message;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "check-config")
final class CheckConfigCommand extends HomeCommand {
    @Option(names = "--databases")
    private boolean databases;

    private int compared;
    private int differences;

    @Override
    public Integer call() {
        Settings settings = settings().all();
        out().println(Message.of(
                "cli.settings-valid",
                settings.home().folder(),
                settings.systems().size(),
                settings.databases().size(),
                settings.feeds().groups().size()));
        if (!databases) {
            return ExitCode.SUCCESS;
        }
        new DatabaseCheck(settings).run(this::print);
        out().println(Message.of("cli.databases-checked", compared, differences));
        return differences == 0 ? ExitCode.SUCCESS : ExitCode.REJECTED_OR_FAILED;
    }

    /** Each statement has a line to itself, so that it can be copied. */
    private void print(DatabaseCheck.Result result) {
        long found =
                result.findings().stream().filter(CheckFinding::isDifference).count();
        differences += (int) found;
        if (result.feed() == null) {
            out().println(Message.of("cli.database-unchecked", result.name()));
        } else {
            compared++;
            out().println(
                            found == 0
                                    ? Message.of("cli.table-fits", result.name(), result.feed())
                                    : Message.of("cli.table-differs", result.name(), result.feed()));
        }
        for (CheckFinding finding : result.findings()) {
            out().printLines(
                            "  ",
                            finding.isDifference()
                                    ? finding.description()
                                    : Message.of("cli.finding-note", finding.description()));
            finding.statements().forEach(statement -> out().printLines("    ", statement));
        }
    }
}
