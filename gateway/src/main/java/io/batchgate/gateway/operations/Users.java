package io.batchgate.gateway.operations;

import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.settings.PasswordHash;
import io.batchgate.gateway.settings.SettingsReader;
import io.batchgate.gateway.settings.Token;
import io.batchgate.gateway.terms.Role;
import io.batchgate.gateway.terms.User;
import io.batchgate.naming.Parts;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The console's logins. A change goes into the audit trail. A name or password that cannot be taken is an
 * IllegalArgumentException, and a change that does not fit a {@link NothingToDoException}.
 */
public final class Users {
    public static final int SHORTEST_PASSWORD = 8;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._@-]{0,63}");

    private final Ledger ledger;

    public Users(Ledger ledger) {
        this.ledger = ledger;
    }

    /** For a command. It makes the ledger if no gateway has yet. */
    public static Users of(SettingsReader settings, Clock clock) throws IOException {
        return new Users(Ledger.attachOrMake(settings.ledger(), clock));
    }

    public List<User> all() {
        return ledger.read(books -> books.accounts().all());
    }

    public Optional<User> named(String name) {
        return ledger.read(books -> books.accounts().named(name));
    }

    public void add(String name, Role role, String password, Actor actor) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("a user's name has up to 64 letters, digits and . _ @ -");
        }
        PasswordHash hash = hash(password);
        ledger.change(books -> {
            if (books.accounts().named(name).isPresent()) {
                throw new NothingToDoException("there is a user " + name + " already");
            }
            books.accounts().add(name, role, hash);
            actor.audit(books, name, "added the user as " + role);
        });
    }

    public void remove(String name, Actor actor) {
        change(name, actor, "removed the user", books -> books.accounts().remove(name));
    }

    public void setPassword(String name, String password, Actor actor) {
        PasswordHash hash = hash(password);
        change(name, actor, "set the user's password", books -> books.accounts().setPassword(name, hash));
    }

    /** An API token with the user's role, in the place of its earlier one. Only the hash is kept. */
    public String newToken(String name, Actor actor) {
        String token = Token.generate();
        change(name, actor, "made an API token", books -> books.accounts().setToken(name, Token.hash(token)));
        return token;
    }

    public void revokeToken(String name, Actor actor) {
        change(name, actor, "revoked the API token", books -> books.accounts().setToken(name, null));
    }

    private void change(String name, Actor actor, String what, Consumer<Books> work) {
        ledger.change(books -> {
            if (books.accounts().named(name).isEmpty()) {
                throw new NothingToDoException("there is no user " + Parts.quote(name));
            }
            work.accept(books);
            actor.audit(books, name, what);
        });
    }

    private static PasswordHash hash(String password) {
        if (password.length() < SHORTEST_PASSWORD) {
            throw new IllegalArgumentException("a password has at least " + SHORTEST_PASSWORD + " characters");
        }
        return PasswordHash.of(password);
    }
}
