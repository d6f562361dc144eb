package io.batchgate.gateway.intake;

import com.google.common.collect.MapMaker;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.ControlStatements;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.UploadName;
import io.batchgate.validator.control.BadControlException;
import io.batchgate.validator.control.ControlStatement;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;

/** Opens control files, and hands whole ones to the pairing. */
final class ControlFiles {
    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Clock clock;

    /** An entry goes once its client has let go of the handle. */
    private final Map<String, ControlUpload> live = new MapMaker().weakValues().makeMap();

    ControlFiles(Supplier<Settings> settings, Ledger ledger, Clock clock) {
        this.settings = settings;
        this.ledger = ledger;
        this.clock = clock;
    }

    /** Ends an earlier handle on the name. One on another gateway finds out when it closes. */
    UploadHandle open(ExistingUploads seen, UploadName.Control name, WriteMode mode) throws RefusedException {
        if (mode == WriteMode.APPEND
                && seen.withSameName().filter(earlier -> earlier.bytes() > 0).isPresent()) {
            throw RefusedException.notAllowed(Message.of("intake.control-appended"));
        }
        ControlUpload handle = new ControlUpload(
                settings.get().limits().controlSize(),
                (content, modified) -> close(seen, name, content, modified == null ? clock.instant() : modified));
        ControlUpload earlier = live.put(seen.sender().system() + "/" + name.folder() + "/" + name.name(), handle);
        if (earlier != null) {
            earlier.abort();
        }
        return handle;
    }

    void take(LedgerTransaction tx, Sender sender, UploadName.Control name, byte[] content, Instant modified) {
        Feed feed = new Admission(settings, clock).feedOf(name.path());
        TrackedFile file = tx.files().track(name.path(), feed.id());
        ExistingUploads.listed(tx, sender.system(), name).ifPresent(tx.lifecycle()::removeUpload);
        Upload.Kind kind = statesNothing(content, feed, name.path()) ? Upload.Kind.MARKER : Upload.Kind.CONTROL;
        long id = tx.uploads().addControl(sender.system(), name, kind, file.id(), content, modified);
        Upload control = tx.uploads().get(id);
        sender.audit(tx, control);
        Pairing.controlClosed(tx, file, control);
    }

    private void close(ExistingUploads atOpening, UploadName.Control name, byte[] content, Instant modified)
            throws IOException {
        boolean taken = ledger.write(tx -> {
            boolean newest = atOpening.areUnchanged(tx);
            if (newest) {
                take(tx, atOpening.sender(), name, content, modified);
            }
            return newest;
        });
        if (!taken) {
            throw new MessageIOException(Message.of("intake.control-overtaken"));
        }
    }

    private static boolean statesNothing(byte[] control, Feed feed, FilePath path) {
        try {
            return ControlStatements.parse(control, feed.definition(), path::isCalled)
                    .equals(ControlStatement.NOTHING);
        } catch (BadControlException e) {
            return false;
        }
    }
}
