package io.batchgate.gateway.settings;

import io.batchgate.transfer.pgp.OwnKeys;
import io.batchgate.transfer.pgp.PartnerKey;
import io.batchgate.transfer.pgp.Pgp;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;

/** The keys for one partner's files: ours, and its. */
public record Seal(OwnKeys own, PartnerKey partner) {
    public InputStream open(InputStream sealed, Clock clock) throws IOException {
        return Pgp.open(sealed, own, partner, clock);
    }

    public OutputStream seal(OutputStream sealed, Clock clock) throws IOException {
        return Pgp.seal(sealed, own, partner, clock);
    }
}
