package io.batchgate.transfer.pgp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.bouncycastle.openpgp.PGPKeyRing;
import org.bouncycastle.openpgp.PGPUtil;
import org.bouncycastle.openpgp.bc.BcPGPObjectFactory;

/** Reads the keys in a file, binary or armored. */
final class KeyFile {
    /** Armored exports are often joined with {@code cat}, and a decoder stops at the end of the first. */
    private static final Pattern ARMORED_BLOCK =
            Pattern.compile("-----BEGIN PGP .*?-----END PGP [A-Z ]+-----", Pattern.DOTALL);

    private KeyFile() {}

    static List<PGPKeyRing> read(Path file) {
        byte[] content;
        try {
            content = Files.readAllBytes(file);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("there is no file " + file, e);
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " cannot be read; check that it is a file, and its mode", e);
        }
        String advice = file + " is not an OpenPGP key, or is damaged; export the key again with gpg";
        List<PGPKeyRing> rings = new ArrayList<>();
        try {
            for (byte[] block : blocks(content)) {
                BcPGPObjectFactory objects =
                        new BcPGPObjectFactory(PGPUtil.getDecoderStream(new ByteArrayInputStream(block)));
                for (Object object = objects.nextObject(); object != null; object = objects.nextObject()) {
                    // Skipping a loose revocation certificate would leave its key in use.
                    if (!(object instanceof PGPKeyRing ring)) {
                        throw new IOException("not a key: " + object.getClass().getSimpleName());
                    }
                    rings.add(ring);
                }
            }
        } catch (IOException | RuntimeException e) {
            throw new IllegalArgumentException(advice, e);
        }
        if (rings.isEmpty()) {
            throw new IllegalArgumentException(advice);
        }
        return rings;
    }

    static Certificate certificate(Path file, PGPKeyRing ring) {
        return SelfSignatures.evaluate(ring)
                .orElseThrow(() -> new IllegalArgumentException(
                        file + " holds a key with no valid self-signature; export the key again with gpg"));
    }

    private static List<byte[]> blocks(byte[] content) {
        List<byte[]> armored = ARMORED_BLOCK
                .matcher(new String(content, ISO_8859_1))
                .results()
                .map(block -> (block.group() + "\n").getBytes(ISO_8859_1))
                .toList();
        return armored.isEmpty() ? List.of(content) : armored;
    }
}
