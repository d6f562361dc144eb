package io.batchgate.gateway.ledger;

import io.batchgate.gateway.config.PasswordHash;
import io.batchgate.gateway.config.Token;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.ledger.model.User;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The console's users. */
public final class Accounts {
    private final JdbcClient sql;

    public record Credentials(User user, PasswordHash password) {}

    Accounts(JdbcClient sql) {
        this.sql = sql;
    }

    public List<User> all() {
        return where("true order by name").stream().map(Credentials::user).toList();
    }

    public Optional<Credentials> credentials(String name) {
        return where("name = ?", name).stream().findFirst();
    }

    public Optional<User> named(String name) {
        return credentials(name).map(Credentials::user);
    }

    public Optional<User> withToken(String hash) {
        return where("token_hash = ?", hash).stream().map(Credentials::user).findFirst();
    }

    public void add(String name, Role role, PasswordHash password) {
        sql.sql("insert into account (name, role, password_hash) values (?, ?, ?)")
                .params(name, role.name(), password.text())
                .update();
    }

    public void remove(String name) {
        sql.sql("delete from account where name = ?").param(name).update();
    }

    public void setPassword(String name, PasswordHash password) {
        sql.sql("update account set password_hash = ? where name = ?")
                .params(password.text(), name)
                .update();
    }

    public void setToken(String name, @Nullable String hash) {
        sql.sql("update account set token_hash = ? where name = ?")
                .param(hash)
                .param(name)
                .update();
    }

    private List<Credentials> where(String condition, Object... values) {
        return sql.sql("select * from account where " + condition)
                .params(values)
                .query((row, number) -> {
                    String hash = row.getString("password_hash");
                    return new Credentials(
                            new User(
                                    row.getString("name"),
                                    Role.valueOf(row.getString("role")),
                                    row.getString("token_hash") != null,
                                    Token.hash(hash)),
                            PasswordHash.parse(hash));
                })
                .list();
    }
}
