package io.batchgate.gateway.pipeline.checking;

import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.gateway.ledger.Audit;
import io.batchgate.message.Message;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.problem.ProblemCode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * The members of a bundle, by the files that they stand for. The gateway and {@code check} both use it.
 *
 * @param <F> what tells one file from another
 * @param <C> content that has been kept
 */
public final class BundleContents<F, C> {
    private final Names<F> names;
    private final IOFunction<InputStream, C> keep;
    private final Map<F, Member<F, C>> members = new LinkedHashMap<>();
    private final List<Message> unexpected = new ArrayList<>();

    /** Gives the file that a member's name stands for, or refuses the name. */
    @FunctionalInterface
    public interface Names<F> {
        F admit(String name) throws RefusedException;
    }

    /** Has a {@code problem} if the file is rejected with no check. */
    public record Member<F, C>(
            F file, String name, C content, @Nullable Problem problem) {}

    public BundleContents(Names<F> names, IOFunction<InputStream, C> keep) {
        this.names = names;
        this.keep = keep;
    }

    public List<Member<F, C>> members() {
        return List.copyOf(members.values());
    }

    /** The members that no feed takes, each with its reason. */
    public List<Message> unexpected() {
        return List.copyOf(unexpected);
    }

    void add(String typed, InputStream content) throws IOException {
        String name = Audit.sanitize(typed, 255);
        F file;
        try {
            file = names.admit(typed);
        } catch (RefusedException refusal) {
            unexpected.add(Message.about(name, refusal.problem().message()));
            return;
        }
        Member<F, C> twin = members.get(file);
        members.put(
                file,
                twin == null
                        ? new Member<>(file, name, keep.apply(content), null)
                        : new Member<>(
                                file,
                                name,
                                twin.content(),
                                Problem.ofFile(ProblemCode.BAD_ARCHIVE, Message.of("pipeline.member-twice", name))));
    }

    /** GNU tar packs a file with two names as a link under the second. */
    void addLink(String name) {
        try {
            names.admit(name);
            unexpected.add(Message.about(Audit.sanitize(name, 255), Message.of("pipeline.member-is-link")));
        } catch (RefusedException e) {
            // No feed misses it.
        }
    }
}
