package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * Keeps each connection's prepared statements for reuse. SQLite's driver has no such cache, and compiling one of the
 * ledger's statements takes longer than running it.
 */
final class StatementCache extends DelegatingDataSource {
    StatementCache(DataSource source) {
        super(source);
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        Map<String, PreparedStatement> idle = new HashMap<>();
        return Reflection.newProxy(Connection.class, (proxy, method, arguments) -> {
            if (!method.getName().equals("prepareStatement") || arguments.length != 1) {
                return call(connection, method, arguments);
            }
            String sql = (String) arguments[0];
            PreparedStatement kept = idle.remove(sql);
            return Reflection.newProxy(
                    PreparedStatement.class,
                    new Loan(kept == null ? connection.prepareStatement(sql) : kept, sql, idle));
        });
    }

    static @Nullable Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }

    /** A statement in use. Closing gives it back, unless it has failed: the driver then finalizes it. */
    private static final class Loan implements InvocationHandler {
        private final PreparedStatement statement;
        private final String sql;
        private final Map<String, PreparedStatement> idle;
        private boolean failed;
        private boolean closed;

        Loan(PreparedStatement statement, String sql, Map<String, PreparedStatement> idle) {
            this.statement = statement;
            this.sql = sql;
            this.idle = idle;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.getName().equals("close")) {
                giveBack();
                return null;
            }
            if (method.getName().equals("equals")) {
                return arguments[0] == proxy;
            }
            try {
                return call(statement, method, arguments);
            } catch (SQLException e) {
                failed = true;
                throw e;
            }
        }

        private void giveBack() throws SQLException {
            if (!closed && (failed || idle.putIfAbsent(sql, statement) != null)) {
                statement.close();
            }
            closed = true;
        }
    }
}
