package io.batchgate.faults.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The target fetches, and the partner has, the version in force with its control file, and nothing else. */
final class FileCheck {
    private final Scene scene;
    private final Journal journal;
    private final Consumer<Finding> findings;

    FileCheck(Scene scene, Journal journal, Consumer<Finding> findings) {
        this.scene = scene;
        this.journal = journal;
        this.findings = findings;
    }

    void run() throws IOException {
        for (Journal.History history : journal.histories()) {
            String target = history.feed().target();
            compare(
                    Finding.Place.TARGET,
                    history,
                    scene.sftp().get(target, history.path()).map(Digests::of),
                    scene.sftp().get(target, history.path() + ".ok"));
            if (history.feed().sequel() == Feed.Sequel.DELIVER) {
                Path control = scene.partnerFolder().resolve(history.path() + ".ok");
                compare(
                        Finding.Place.PARTNER,
                        history,
                        Digests.of(scene.partnerFolder().resolve(history.path())),
                        Files.exists(control) ? Optional.of(Files.readString(control)) : Optional.empty());
            }
        }
        findStrays();
    }

    private void compare(
            Finding.Place place, Journal.History history, Optional<String> sha256, Optional<String> control) {
        Optional<String> due = history.inForce().map(journal::sha256);
        if (!sha256.equals(due)) {
            findings.accept(new Finding(
                    place,
                    history.path(),
                    "the file is " + sha256.orElse("missing") + ", and should be " + due.orElse("missing")));
        }
        if (!control.map(FileCheck::statedSha256).equals(due)) {
            findings.accept(new Finding(place, history.path(), "the control file is " + control.orElse("missing")));
        }
    }

    /** A cut delivery may leave a temporary name, which starts with a dot. */
    private void findStrays() throws IOException {
        Set<String> delivered = journal.inForce().stream()
                .filter(content -> content.feed().sequel() == Feed.Sequel.DELIVER)
                .flatMap(content -> Stream.of(content.path(), content.path() + ".ok"))
                .collect(Collectors.toSet());
        try (Stream<Path> files = Files.walk(scene.partnerFolder())) {
            files.filter(file -> Files.isRegularFile(file)
                            && !file.getFileName().toString().startsWith("."))
                    .map(file -> scene.partnerFolder().relativize(file).toString())
                    .filter(path -> !delivered.contains(path))
                    .forEach(path ->
                            findings.accept(new Finding(Finding.Place.PARTNER, path, "it should not be there")));
        }
    }

    private static String statedSha256(String control) {
        return control.lines()
                .filter(line -> line.startsWith("sha256="))
                .map(line -> line.substring("sha256=".length()))
                .findFirst()
                .orElse("none");
    }
}
