package io.batchgate.gateway.checking;

import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.steps.Plans;
import io.batchgate.gateway.steps.StepSequence;
import io.batchgate.naming.FilePath;

/** Fans an accepted version out to the targets that are a {@code copy-of} its own. It works inside a transaction. */
final class Copies {
    private Copies() {}

    static void accept(Books books, Settings settings, TrackedFile file, long versionId, Step.Leave leave) {
        FilePath path = file.path();
        Version original = books.versions().get(versionId);
        settings.feeds().of(path).orElseThrow().targets().forEach((code, target) -> {
            if (path.folder().target().equals(target.copyOf())) {
                TrackedFile copy = books.files().track(path.withTarget(code), file.feed());
                long copyId = books.versions()
                        .addCopy(original.id(), copy.id(), books.uploads().addCopy(original.uploadId(), copy));
                books.files().setAccepted(copy.id(), copyId);
                books.files().setNotice(copy.id(), null, false);
                books.history()
                        .add(
                                copy,
                                "accepted version " + original.number() + ", as a copy of " + target.copyOf() + "'s");
                StepSequence.begin(
                        books,
                        copy,
                        copyId,
                        Plans.of(target, settings.system(code).deliver()),
                        leave,
                        step -> false);
            }
        });
    }
}
