package io.batchgate.cli;

import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query")
final class QueryCommand extends HomeCommand {
    static final Duration TIMEOUT = Duration.ofMinutes(10);

    @Parameters(index = "0", paramLabel = "DATABASE", descriptionKey = "database")
    private String database;

    @Parameters(index = "1", paramLabel = "SQL", descriptionKey = "sql")
    private String sql;

    @Option(names = "--json")
    private boolean json;

    @Override
    public Integer call() throws WarehouseException, IOException {
        QueryOutput output = json ? new QueryOutput.AsJson(out()) : new QueryOutput.AsTable(out());
        queries().query(database, sql, TIMEOUT, output);
        output.finish();
        return ExitCode.SUCCESS;
    }
}
