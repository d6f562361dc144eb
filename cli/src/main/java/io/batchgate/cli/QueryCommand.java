package io.batchgate.cli;

import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Runs a read-only query. It waits for a DuckDB file that a load holds.")
final class QueryCommand implements Callable<Integer> {
    static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    @Parameters(index = "0", paramLabel = "DATABASE", description = "A name under 'databases' in batchgate.yaml.")
    private String database;

    @Parameters(index = "1", paramLabel = "SQL", description = "One statement.")
    private String sql;

    @Option(names = "--json", description = "Prints an array of objects.")
    private boolean json;

    QueryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws WarehouseException, IOException {
        QueryOutput output = json ? QueryOutput.json(terminal.out()) : QueryOutput.table(terminal.out());
        home.operations(terminal).query(database, sql, PATIENCE, output);
        output.finish();
        return ExitCode.SUCCESS;
    }
}
