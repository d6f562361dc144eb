package io.batchgate.validator.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;

/**
 * A file of any charset as UTF-8, for those that can only be decoded from their start. What is not a character becomes
 * a byte that is not UTF-8.
 */
public final class TranscodingStream extends InputStream {
    private static final int BLOCK = 4096;
    private static final char REPLACEMENT = 0xFFFD;
    private static final char LONE_SURROGATE = 0xDC00;

    private final InputStream source;
    private final CharsetDecoder decoder;
    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private final boolean hasReplacementCharacter;
    private final ByteBuffer input = ByteBuffer.allocate(BLOCK).flip();
    private final CharBuffer characters = CharBuffer.allocate(BLOCK);
    private final ByteBuffer output = ByteBuffer.allocate(3 * BLOCK + 1).flip();
    private boolean needsInput = true;
    private boolean sourceEnded;
    private boolean finished;

    public TranscodingStream(InputStream source, Charset charset) {
        this.source = source;
        this.decoder = charset.newDecoder();
        this.hasReplacementCharacter =
                charset.canEncode() && charset.newEncoder().canEncode(REPLACEMENT);
    }

    @Override
    public int read() throws IOException {
        return hasOutput() ? output.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length > 0 && !hasOutput()) {
            return -1;
        }
        int count = Math.min(length, output.remaining());
        output.get(target, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private boolean hasOutput() throws IOException {
        while (!output.hasRemaining() && !finished) {
            if (needsInput) {
                refill();
            }
            output.clear();
            transcode();
            output.flip();
        }
        return output.hasRemaining();
    }

    @SuppressWarnings("ByteBufferBackingArray") // The buffer is allocated here, so its array has no offset.
    private void refill() throws IOException {
        input.compact();
        int count = source.readNBytes(input.array(), input.position(), input.remaining());
        sourceEnded = count < input.remaining();
        input.position(input.position() + count).flip();
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private void transcode() {
        CoderResult result = decoder.decode(input, characters, sourceEnded);
        needsInput = result.isUnderflow() && !sourceEnded;
        finished =
                result.isUnderflow() && sourceEnded && decoder.flush(characters).isUnderflow();
        encode(finished || result.isError());
        if (result.isError()) {
            // DOS tools end a file with this one byte, even when its characters are wider.
            boolean endMark = sourceEnded && input.remaining() == 1 && input.get(input.position()) == 0x1A;
            output.put((byte) (endMark ? 0x1A : Utf8.BROKEN));
            int length = Math.min(result.length(), input.remaining());
            input.position(input.position()
                    + Transcoder.brokenLength(decoder.charset(), input.array(), input.position(), length));
        }
    }

    private void encode(boolean complete) {
        characters.flip();
        // Some decoders put U+FFFD in place of broken bytes, and report nothing.
        for (int at = 0; !hasReplacementCharacter && at < characters.limit(); at++) {
            if (characters.get(at) == REPLACEMENT) {
                characters.put(at, LONE_SURROGATE);
            }
        }
        while (encoder.reset().encode(characters, output, complete).isError()) {
            characters.get();
            output.put((byte) Utf8.BROKEN);
        }
        characters.compact();
    }
}
