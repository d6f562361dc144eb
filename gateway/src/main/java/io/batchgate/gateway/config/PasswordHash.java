package io.batchgate.gateway.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import java.security.SecureRandom;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;

/** A password's bcrypt hash. */
public final class PasswordHash {
    private static final Pattern BCRYPT = Pattern.compile("\\$2[aby]\\$(0[4-9]|1[0-9])\\$[./A-Za-z0-9]{53}");
    private static final int COST = 10;
    /** bcrypt ignores what follows. */
    private static final int LONGEST_PASSWORD = 72;

    private final String text;

    private PasswordHash(String text) {
        this.text = text;
    }

    public static PasswordHash of(String password) {
        if (!fits(password)) {
            throw new InvalidValueException(Message.of("config.password-length", LONGEST_PASSWORD));
        }
        byte[] salt = new byte[16];
        new SecureRandom().nextBytes(salt);
        return new PasswordHash(OpenBSDBCrypt.generate(password.toCharArray(), salt, COST));
    }

    public static PasswordHash parse(String text) {
        if (!BCRYPT.matcher(text).matches()) {
            // The value is not quoted: it may be the password itself.
            throw new InvalidValueException(Message.of("config.invalid-password-hash"));
        }
        return new PasswordHash(text);
    }

    public boolean matches(String password) {
        return fits(password) && OpenBSDBCrypt.checkPassword(text, password.toCharArray());
    }

    public String text() {
        return text;
    }

    private static boolean fits(String password) {
        return !password.isEmpty() && password.getBytes(UTF_8).length <= LONGEST_PASSWORD;
    }
}
