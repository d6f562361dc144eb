package io.batchgate.transfer.pgp;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES in CFB mode with a zero IV, as SEIPDv1 uses it, a chunk at a time. The JDK's own CFB goes byte by byte, but the
 * same key stream comes out of its fast modes: it is ECB over the ciphertext, and also CBC over the plaintext, each
 * preceded by the IV.
 */
final class AesCfb {
    static final int BLOCK = 16;
    /** Small enough to stay in the processor's cache, and for the JIT to bring in its intrinsics soon. */
    private static final int CHUNK = 1 << 13;

    private final Cipher cipher;
    private final byte[] chunk = new byte[CHUNK];
    private final byte[] keyStream = new byte[BLOCK + CHUNK];

    private AesCfb(byte[] key, boolean encrypting) {
        try {
            cipher = Cipher.getInstance(encrypting ? "AES/CBC/NoPadding" : "AES/ECB/NoPadding");
            IvParameterSpec zeros = encrypting ? new IvParameterSpec(new byte[BLOCK]) : null;
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), zeros);
            cipher.update(new byte[BLOCK], 0, BLOCK, keyStream);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("not an AES key", e);
        }
    }

    /** The last bytes are written on closing, which closes {@code target} too. */
    static OutputStream encrypt(byte[] key, OutputStream target) {
        return new AesCfb(key, true).new Encrypting(target);
    }

    static InputStream decrypt(byte[] key, InputStream source) {
        return new AesCfb(key, false).new Decrypting(source);
    }

    /** Works in place. Only the last chunk may be short. */
    private void transform(int length) {
        try {
            cipher.update(chunk, 0, CHUNK, keyStream, BLOCK);
        } catch (ShortBufferException e) {
            throw new IllegalStateException(e);
        }
        for (int index = 0; index < length; index++) {
            chunk[index] ^= keyStream[index];
        }
        System.arraycopy(keyStream, CHUNK, keyStream, 0, BLOCK);
    }

    private final class Encrypting extends OutputStream {
        private final OutputStream target;
        private int filled;

        Encrypting(OutputStream target) {
            this.target = target;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] buffer, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                int count = Math.min(length - done, CHUNK - filled);
                System.arraycopy(buffer, offset + done, chunk, filled, count);
                done += count;
                filled += count;
                if (filled == CHUNK) {
                    emit();
                }
            }
        }

        @Override
        public void close() throws IOException {
            emit();
            target.close();
        }

        private void emit() throws IOException {
            transform(filled);
            target.write(chunk, 0, filled);
            filled = 0;
        }
    }

    private final class Decrypting extends InputStream {
        private final InputStream source;
        private int position;
        private int filled;

        Decrypting(InputStream source) {
            this.source = source;
        }

        @Override
        public int read() throws IOException {
            return hasMore() ? Byte.toUnsignedInt(chunk[position++]) : -1;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            if (length > 0 && !hasMore()) {
                return -1;
            }
            int count = Math.min(length, filled - position);
            System.arraycopy(chunk, position, buffer, offset, count);
            position += count;
            return count;
        }

        private boolean hasMore() throws IOException {
            if (position == filled) {
                filled = source.readNBytes(chunk, 0, CHUNK);
                position = 0;
                transform(filled);
            }
            return position < filled;
        }
    }
}
