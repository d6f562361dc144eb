package io.batchgate.gateway.ports.https;

import io.batchgate.gateway.intake.UploadHandle;
import io.batchgate.gateway.intake.WriteMode;
import io.batchgate.gateway.ports.tree.Tree;
import io.batchgate.gateway.ports.tree.TreePath;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes an upload, whole or from where it was cut. */
record Put(HttpExchange exchange, Tree tree) {
    private static final Pattern SHA256 =
            Pattern.compile("(?i)(?:^|,)\\s*sha-256=:([A-Za-z0-9+/]{43})=?:\\s*(?:$|[,;])");

    void answer(TreePath path) throws IOException {
        String encoding = exchange.header("Content-Encoding");
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw new HttpStatusException(
                    HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE,
                    "leave out 'Content-Encoding'; a compressed file has a name that ends in .gz");
        }
        ContentRange portion = ContentRange.of(exchange.header("Content-Range"), length());
        String sha256 = digest();
        if (portion.start() > 0) {
            // Opening would already disturb what is there.
            requireStart(portion, sizeOf(path));
        }
        UploadHandle receiver = tree.write(path, portion.start() == 0 ? WriteMode.REPLACE : WriteMode.KEEP);
        long end;
        try {
            requireStart(portion, receiver.size());
            if (portion.end() != null) {
                // A file over the limit is refused before it is sent.
                receiver.setSize(portion.end());
            }
            receiver.setSize(portion.start());
            exchange.invite();
            end = copy(portion, receiver);
            if (portion.last()) {
                if (sha256 != null) {
                    receiver.vouch(sha256);
                }
                receiver.finish();
            } else {
                receiver.sync();
            }
        } catch (IOException | RuntimeException e) {
            receiver.cut();
            throw e;
        }
        if (portion.last()) {
            exchange.tell(HttpResponseStatus.CREATED, "received " + end + " bytes");
        } else {
            receiver.cut();
            exchange.tell(HttpResponseStatus.ACCEPTED, "the upload is not whole yet; go on from byte " + end);
        }
    }

    private long copy(ContentRange portion, UploadHandle receiver) throws IOException {
        long offset = portion.start();
        for (byte[] bytes = exchange.receive(); bytes != null; bytes = exchange.receive()) {
            if (portion.end() != null && offset + bytes.length > portion.end()) {
                throw HttpStatusException.badRequest("the body is longer than 'Content-Range' says");
            }
            if (bytes.length > 0) {

                receiver.write(offset, bytes, 0, bytes.length);
                offset += bytes.length;
            }
        }
        if (portion.end() != null && offset < portion.end()) {
            throw HttpStatusException.badRequest("the body is shorter than 'Content-Range' says");
        }
        return offset;
    }

    /** Null for a chunked body. */
    private @Nullable Long length() throws HttpStatusException {
        String coding = exchange.header("Transfer-Encoding");
        if (coding != null && coding.equalsIgnoreCase("chunked")) {
            return null;
        }
        if (coding != null || !HttpUtil.isContentLengthSet(exchange.request())) {
            throw new HttpStatusException(
                    HttpResponseStatus.LENGTH_REQUIRED, "send 'Content-Length', or 'Transfer-Encoding: chunked'");
        }
        return HttpUtil.getContentLength(exchange.request());
    }

    /** A digest that went unchecked would mislead its sender, so one in any other form is refused. */
    private @Nullable String digest() throws HttpStatusException {
        String header = exchange.header("Repr-Digest");
        if (header == null && exchange.header("Digest") == null && exchange.header("Content-Digest") == null) {
            return null;
        }
        Matcher sha256 = SHA256.matcher(Objects.requireNonNullElse(header, ""));
        if (!sha256.find()) {
            throw HttpStatusException.badRequest(
                    "give the whole file's digest as 'Repr-Digest: sha-256=:BASE64:', in base64 and not in hex");
        }
        return HexFormat.of().formatHex(Base64.getDecoder().decode(sha256.group(1)));
    }

    private long sizeOf(TreePath path) throws IOException {
        try {
            return tree.find(path).size();
        } catch (NoSuchFileException e) {
            return 0;
        }
    }

    private void requireStart(ContentRange portion, long present) throws HttpStatusException {
        if (portion.start() > present) {
            exchange.with("Content-Range", "bytes */" + present);
            throw new HttpStatusException(
                    HttpResponseStatus.REQUESTED_RANGE_NOT_SATISFIABLE,
                    "only " + present + " bytes are here; go on from byte " + present);
        }
    }
}
