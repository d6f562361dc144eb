package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.control.BadControlException;
import io.batchgate.validator.control.ControlStatement;
import io.batchgate.validator.control.ControlSyntax;
import io.batchgate.validator.control.DigestAlgorithm;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Reads what the control files in the ledger state. */
public final class ControlStatements {
    private ControlStatements() {}

    /**
     * Whether a control file looks like one that was sent again for data that is already settled: it contradicts
     * nothing that is known of the accepted version, or of the last one.
     */
    public static boolean isRepeated(LedgerTransaction tx, TrackedFile file, long controlId) {
        List<Version> settled =
                tx.versions().of(file.id()).stream().filter(Version::isSettled).toList();
        return settled.stream()
                .filter(version -> Objects.equals(version.id(), file.acceptedId())
                        || version.id() == settled.get(settled.size() - 1).id())
                .anyMatch(version -> couldDescribe(tx, file, controlId, version));
    }

    public static ControlStatement parse(byte[] control, FeedDefinition definition, Predicate<String> isOwnName)
            throws BadControlException {
        return ControlStatement.parse(
                control, Objects.requireNonNullElse(definition.control(), ControlSyntax.DEFAULT), isOwnName);
    }

    /** Whether a control file can be read, and states nothing. */
    public static boolean isEmpty(byte[] control, FeedDefinition definition, FilePath path) {
        try {
            return parse(control, definition, path::isCalled).equals(ControlStatement.NOTHING);
        } catch (BadControlException e) {
            return false;
        }
    }

    private static boolean couldDescribe(LedgerTransaction tx, TrackedFile file, long controlId, Version version) {
        FeedDefinition definition = tx.definitions().of(version);
        Upload data = tx.uploads().firstOf(version);
        try {
            ControlStatement stated = parse(tx.uploads().content(controlId), definition, file.path()::isCalled);
            ControlStatement known = version.controlId() == null
                    ? ControlStatement.NOTHING
                    : parse(tx.uploads().content(version.controlId()), definition, file.path()::isCalled);
            return (stated.bytes() == null || stated.bytes() == data.bytes())
                    && (version.rows() == null || stated.fitsRows(version.rows()))
                    && agree(stated.digests(), Map.of(DigestAlgorithm.SHA256, requireNonNull(data.sha256())))
                    && agree(stated.digests(), known.digests())
                    && agree(stated.sums(), known.sums());
        } catch (BadControlException e) {
            return false;
        }
    }

    private static <K, V extends Comparable<V>> boolean agree(Map<K, V> stated, Map<K, V> known) {
        return stated.entrySet().stream()
                .allMatch(claim ->
                        known.getOrDefault(claim.getKey(), claim.getValue()).compareTo(claim.getValue()) == 0);
    }
}
