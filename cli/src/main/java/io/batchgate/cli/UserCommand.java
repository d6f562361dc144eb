package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.ledger.model.User;
import io.batchgate.gateway.service.commands.Users;
import java.io.IOException;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "user", description = "Manages the console's logins. It works whether or not the gateway runs.")
final class UserCommand {
    private static final String NAME = "NAME";

    private final Terminal terminal;

    @Spec
    private CommandSpec spec;

    UserCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "add", description = "Adds a login. It asks for the password, or reads a line from standard input.")
    void add(
            @Parameters(paramLabel = NAME) String name,
            @Option(names = "--role", required = true, paramLabel = "ROLE", description = "viewer, operator or admin")
                    Role role,
            @Mixin HomeOption home,
            @Mixin ReasonOption reason)
            throws IOException {
        Users users = users(home);
        withPassword(password -> users.add(name, role, password, reason.actor(terminal)));
        terminal.out().println(name + " can log in to the console, as " + role + ".");
    }

    @Command(name = "password", description = "Sets a new password, and ends the user's sessions.")
    void password(@Parameters(paramLabel = NAME) String name, @Mixin HomeOption home, @Mixin ReasonOption reason)
            throws IOException {
        Users users = users(home);
        withPassword(password -> users.setPassword(name, password, reason.actor(terminal)));
        terminal.out().println(name + " has a new password.");
    }

    @Command(name = "token", description = "Prints a new API token with the user's role. An earlier one stops working.")
    void token(
            @Parameters(paramLabel = NAME) String name,
            @Option(names = "--revoke", description = "Makes no new one.") boolean revoke,
            @Mixin HomeOption home,
            @Mixin ReasonOption reason)
            throws IOException {
        if (revoke) {
            users(home).revokeToken(name, reason.actor(terminal));
            terminal.out().println(name + " has no API token now.");
        } else {
            terminal.out().println(users(home).newToken(name, reason.actor(terminal)));
        }
    }

    @Command(name = "remove", description = "Removes a login, with its sessions and token.")
    void remove(@Parameters(paramLabel = NAME) String name, @Mixin HomeOption home, @Mixin ReasonOption reason)
            throws IOException {
        users(home).remove(name, reason.actor(terminal));
        terminal.out().println(name + " is removed.");
    }

    @Command(name = "list", description = "Lists the logins, with their roles.")
    void list(@Mixin HomeOption home) throws IOException {
        for (User user : users(home).all()) {
            terminal.out().println(user.name() + "\t" + user.role() + (user.hasToken() ? "\tAPI token" : ""));
        }
    }

    private Users users(HomeOption home) throws IOException {
        return Users.of(home.settings(terminal), terminal.clock());
    }

    private void withPassword(Consumer<String> work) throws IOException {
        try {
            work.accept(terminal.readPassword());
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage());
        }
    }
}
