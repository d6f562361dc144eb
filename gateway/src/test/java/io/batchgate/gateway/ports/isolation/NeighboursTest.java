package io.batchgate.gateway.ports.isolation;

import static io.batchgate.gateway.testing.Samples.FETCHED;
import static io.batchgate.gateway.testing.Samples.FOLDER;
import static io.batchgate.gateway.testing.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Client;
import io.batchgate.transfer.endpoint.TlsTrust;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.sshd.sftp.client.SftpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * CBS sends files to EDW. CRM makes the same requests about them, on both ports, before and after they have come. If
 * any answer differs, it has learnt something. {@code -Ddoors.seed} draws other spellings.
 */
class NeighboursTest extends PortsFixture {
    private static final long SEED = Long.getLong("doors.seed", 1);
    private static final int SPELLINGS = 300;
    private static final String ACCEPTED = path(20);
    private static final String REJECTED = path(21);
    private static final String WAITING = path(22);
    private static final String TEMPORARY = path(23) + ".part";
    private static final String OWN_FOLDER = "CRM/20190620/EDW/";
    private static final String OWN = OWN_FOLDER + "own.tmp";
    private static final List<String> SECRETS = List.of(
            "CBS",
            FOLDER,
            ACCEPTED,
            ACCEPTED + ".ok",
            REJECTED,
            WAITING,
            TEMPORARY,
            "receipts/CBS",
            "receipts/" + FOLDER,
            "receipts/" + ACCEPTED + ".json",
            "receipts/" + REJECTED + ".rejects");

    enum Neighbour {
        SOURCE,
        TARGET_OF_ANOTHER_FEED,
        BOTH,
        WITHOUT_FEEDS,
        SPEAKING_FOR_ANOTHER,
        /** It may write under CBS's names, so it is asked only to read, rename away and delete. */
        SPEAKING_FOR_THE_SOURCE
    }

    private record Question(Probe probe, String path) {}

    @ParameterizedTest
    @EnumSource
    void aNeighbourLearnsAndChangesNothing(Neighbour neighbour) throws Exception {
        Client client = moveIn(neighbour);
        List<Question> questions = questions("CRM", client, neighbour != Neighbour.SPEAKING_FOR_THE_SOURCE);
        tidy(client);
        List<String> before = answers(questions);
        tidy(client);
        sendSecrets();
        List<String> storedFiles = storedFiles();

        List<String> after = answers(questions);
        assertThat(differences(before, after)).as("seed %d", SEED).isEmpty();
        assertThat(storedFiles()).isEqualTo(storedFiles);
    }

    @Test
    void theSameQuestionsDoTellTheTargetOfWhatWasAcceptedAndOfNothingElse() throws Exception {
        home.system("EDW", tokenSetting("EDW"));
        start(FETCHED);
        List<Question> questions = questions("EDW", gateway.login("EDW"), true);
        List<String> before = answers(questions);
        sendSecrets();
        assertThat(differences(before, answers(questions)))
                .anyMatch(answer -> answer.startsWith("GET " + ACCEPTED + " -> 200 1|1.00"))
                .anyMatch(answer -> answer.startsWith("type 11 CBS -> handle"))
                .noneMatch(answer -> answer.matches("(?s).*(_2019062[123]_|receipts/CBS).*"));
    }

    @Test
    void aStrangerGetsOneAnswerToEverything() throws Exception {
        start(FETCHED);
        sendSecrets();
        for (Probe probe : https("nobody").all(OWN)) {
            for (String path : List.of("", ACCEPTED, path(1))) {
                assertThat(probe.request().about(path)).startsWith("401 ");
            }
        }
    }

    private Client moveIn(Neighbour neighbour) throws IOException {
        if (neighbour == Neighbour.SOURCE || neighbour == Neighbour.BOTH) {
            home.feed("customer", "source: CRM\nname: CUSTOMER\ntargets: { EDW: {} }");
        }
        if (neighbour == Neighbour.TARGET_OF_ANOTHER_FEED || neighbour == Neighbour.BOTH) {
            home.feed("branch", "source: CBS\nname: BRANCH\ntargets: { CRM: {} }");
        }
        home.feed("report", "source: EDW\nname: REPORT\ntargets: { CBS: {} }");
        home.system(
                "CRM",
                tokenSetting("CRM")
                        + switch (neighbour) {
                            case SPEAKING_FOR_ANOTHER -> ", speaks-for: [EDW]";
                            case SPEAKING_FOR_THE_SOURCE -> ", speaks-for: [CBS]";
                            default -> "";
                        });
        start(FETCHED);
        return gateway.login("CRM");
    }

    /** Some spellings are mere names in a source's own folder, which it may write. */
    private static void tidy(Client neighbour) throws IOException {
        if (neighbour.list("/").contains("CRM")) {
            for (String name : neighbour.list(OWN_FOLDER)) {
                neighbour.sftp().remove(OWN_FOLDER + name);
            }
            neighbour.put(OWN, "9|9.00\n");
        }
    }

    private void sendSecrets() throws IOException {
        source.drop(ACCEPTED, "1|1.00\n");
        source.drop(REJECTED, "2|secret\n");
        source.put(WAITING, "3|3.00\n");
        source.put(TEMPORARY, "4|4.00\n");
        home.expect(ACCEPTED, Receipt.State.DONE);
        home.expect(REJECTED, Receipt.State.REJECTED);
    }

    /** Every file that the source and its target see, with its time and content. */
    private List<String> storedFiles() throws IOException {
        List<String> files = new ArrayList<>();
        collect(source, "", files);
        collect(gateway.login("EDW"), "/CBS", files);
        assertThat(files).hasSizeGreaterThan(10);
        return files;
    }

    private static void collect(Client owner, String parent, List<String> files) throws IOException {
        for (SftpClient.DirEntry entry : owner.sftp().readEntries(parent + "/")) {
            String path = parent + "/" + entry.getFilename();
            if (entry.getAttributes().isDirectory()) {
                collect(owner, path, files);
            } else {
                // A fetch is a change in the file's history, whose time a receipt bears.
                Object time = path.startsWith("/receipts")
                        ? ""
                        : entry.getAttributes().getModifyTime();
                files.add(path + " " + time + " " + owner.get(path).orElseThrow());
            }
        }
    }

    private List<Question> questions(String system, Client client, boolean withWrites) throws IOException {
        List<Probe> probes = Stream.concat(
                        https(system).all(OWN).stream(), new SftpProbes(client.sftp()).all(OWN).stream())
                .filter(probe -> withWrites || !probe.writes())
                .toList();
        List<Question> questions = new ArrayList<>();
        probes.forEach(probe -> SECRETS.forEach(path -> questions.add(new Question(probe, path))));
        Random random = new Random(SEED);
        for (int count = 0; count < SPELLINGS; count++) {
            String path = Spellings.of(SECRETS.get(random.nextInt(SECRETS.size())), random);
            questions.add(new Question(probes.get(random.nextInt(probes.size())), path));
        }
        return questions;
    }

    private HttpsProbes https(String system) throws IOException {
        HttpClient client = HttpClient.newBuilder()
                .sslContext(TlsTrust.context(tls.certificate()))
                .build();
        return new HttpsProbes(client, gateway.httpsPort(), token(system));
    }

    private static List<String> answers(List<Question> questions) throws Exception {
        List<String> answers = new ArrayList<>();
        for (Question question : questions) {
            String answer = question.probe().request().about(question.path());
            assertThat(answer).as("%s", question).doesNotContain("has a fault");
            answers.add(question.probe().name() + " " + question.path() + " -> " + answer);
        }
        return answers;
    }

    private static List<String> differences(List<String> before, List<String> after) {
        return IntStream.range(0, after.size())
                .filter(at -> !after.get(at).equals(before.get(at)))
                .mapToObj(after::get)
                .toList();
    }
}
