package io.batchgate.gateway.intake;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.SystemSettings;
import io.batchgate.message.Message;
import io.batchgate.naming.Arrival;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.naming.OwnNames;
import io.batchgate.naming.SourceNames;
import io.batchgate.naming.UploadName;
import io.batchgate.naming.Wrappers;
import io.batchgate.validator.problem.ProblemCode;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The rules on which names a system may write. */
record Admission(Supplier<Settings> settings, Clock clock) {
    UploadName admit(String system, String typed) throws RefusedException {
        UploadName name;
        try {
            Optional<UploadName> spokenFor = admitSpokenFor(system, typed);
            name = spokenFor.isPresent()
                    ? spokenFor.get()
                    : namesFor(system, typed).admit(typed, LocalDate.now(clock), temporarySuffixes(system));
        } catch (NameException e) {
            throw RefusedException.of(e);
        }
        if (name instanceof UploadName.Data data) {
            requireAgreedEncryption(
                    system, data.data().path().folder().source(), data.data().wrappers());
            requireLoadableExtent(data.data().path());
        } else if (name instanceof UploadName.Piece piece && !piece.isControl()) {
            requireAgreedEncryption(system, piece.arrival().source(), piece.wrappers());
            OwnNames names = ownNames(piece.arrival());
            if (!names.feedsOf(piece.arrival()).stream()
                    .allMatch(feed -> feed.arrives().isBundle())) {
                for (FilePath path : names.filesOf(piece.arrival())) {
                    requireLoadableExtent(path);
                }
            }
        }
        return name;
    }

    void admitFolder(String system, String typed) throws RefusedException {
        try {
            namesFor(system, typed).admitFolder(typed, LocalDate.now(clock));
        } catch (NameException e) {
            throw RefusedException.of(e);
        }
    }

    /** The feed of a name that was admitted, unless a reload has removed it since. */
    Feed feedOf(FilePath admitted) {
        return settings.get()
                .feeds()
                .of(admitted)
                .orElseThrow(() -> new UncheckedIOException(
                        new RefusedException(ProblemCode.UNKNOWN_FEED, Message.of("intake.feed-removed"))));
    }

    /** Whether data under this name counts only once a control file, its wrapper or its trailer has shown it whole. */
    boolean isProvenByCheck(UploadName name) {
        if (name instanceof UploadName.Piece piece) {
            return piece.wrappers().isWrapped()
                    || ownNames(piece.arrival()).feedsOf(piece.arrival()).stream()
                            .anyMatch(feed -> feed.names().controlSuffix() != null
                                    || settings.get()
                                            .feeds()
                                            .of(feed.names().feed())
                                            .orElseThrow()
                                            .definition()
                                            .hasTrailer());
        }
        if (name instanceof UploadName.Data data && !data.data().wrappers().equals(Wrappers.NONE)) {
            return true;
        }
        FilePath path = name instanceof UploadName.Data data
                ? data.data().path()
                : name instanceof UploadName.Temporary temporary ? temporary.draftOf() : null;
        return path != null
                && settings.get()
                        .feeds()
                        .of(path)
                        .filter(feed -> feed.definition().control() != null
                                || feed.definition().hasTrailer())
                        .isPresent();
    }

    OwnNames ownNames(Arrival arrival) {
        return settings.get().feeds().namesOf(arrival.source()).own();
    }

    /** The own name of one of the sources that a system speaks for. A name that fits two of them is refused. */
    private Optional<UploadName> admitSpokenFor(String system, String typed) throws NameException, RefusedException {
        Settings now = settings.get();
        SystemSettings login = now.systems().get(system);
        Map<String, UploadName> found = new LinkedHashMap<>();
        for (String source : login == null || login.speaksFor().isEmpty() ? List.<String>of() : login.sources()) {
            now.feeds()
                    .namesOf(source)
                    .admitOwn(typed, LocalDate.now(clock), temporarySuffixes(system))
                    .ifPresent(name -> found.put(source, name));
        }
        if (found.values().stream().filter(UploadName.Piece.class::isInstance).count() > 1) {
            throw new RefusedException(
                    ProblemCode.BAD_NAME, Message.of("intake.name-of-several-sources", Message.list(found.keySet())));
        }
        return found.values().stream().findFirst();
    }

    private List<String> temporarySuffixes(String system) {
        SystemSettings login = settings.get().systems().get(system);
        return login == null ? List.of() : login.temporarySuffixes();
    }

    private SourceNames namesFor(String system, String typed) {
        String source = typed.split("/", 2)[0].toUpperCase(Locale.ROOT);
        Settings now = settings.get();
        SystemSettings login = now.systems().get(system);
        return now.feeds().namesOf(login != null && login.sources().contains(source) ? source : system);
    }

    private void requireAgreedEncryption(String system, String source, Wrappers wrappers) throws RefusedException {
        boolean agreed = settings.get().pgpKeysOf(system, source) != null;
        if (wrappers.encrypted() && !agreed) {
            throw RefusedException.encrypted(system);
        }
        if (agreed && !wrappers.encrypted()) {
            throw RefusedException.notAllowed(Message.of("intake.must-be-encrypted"));
        }
    }

    void requireLoadableExtent(FilePath path) throws RefusedException {
        if (path.extent() == Extent.ADD
                && settings.get().feeds().loadsOf(path).stream()
                        .anyMatch(load -> !load.rules().mode().takesIncrements())) {
            throw new RefusedException(ProblemCode.UNKNOWN_FEED, Message.of("intake.only-full-files"));
        }
    }
}
