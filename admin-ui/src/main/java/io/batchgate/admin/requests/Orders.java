package io.batchgate.admin.requests;

import static java.util.Objects.requireNonNullElse;

import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.gateway.service.commands.Actor;
import io.batchgate.gateway.service.commands.Interventions;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Carries out an operator's order, from a page or the API alike. Each returns a line that says what follows. */
@Component
public final class Orders {
    public static final int LONGEST_REASON = 500;

    private final ConsoleService service;

    Orders(ConsoleService service) {
        this.service = service;
    }

    public String onFile(Verb verb, FilePath path, Actor actor) {
        Interventions interventions = by(actor);
        if (service.file(path, Role.VIEWER).isEmpty()) {
            throw Rejections.noSuch("file", path.fileName());
        }
        return switch (verb) {
            case RECHECK -> interventions.recheck(path);
            case RELEASE -> interventions.release(path);
            case WITHDRAW -> interventions.withdraw(path);
            case RERUN, SKIP, PAUSE, RESUME ->
                throw Rejections.wrong(Spelling.of(verb) + " takes a feed or job, not a file");
        };
    }

    public String onFeedOrJob(Verb verb, String id, @Nullable LocalDate date, @Nullable LocalDate to, Actor actor) {
        Interventions interventions = by(actor);
        if (service.settings().feeds().byId(id).isEmpty()
                && service.settings().jobs().byId(id).isEmpty()) {
            throw Rejections.noSuch("feed or job", id);
        }
        if (to != null && verb != Verb.RERUN) {
            throw Rejections.wrong("only rerun takes 'to'");
        }
        if (date != null && !verb.takesDate()) {
            throw Rejections.wrong(Spelling.of(verb) + " holds for all dates, and takes no 'date'");
        }
        return switch (verb) {
            case RERUN -> {
                LocalDate first = Rejections.required("date", date);
                yield interventions.rerun(id, first, requireNonNullElse(to, first));
            }
            case SKIP -> interventions.skip(id, Rejections.required("date", date));
            case RELEASE -> interventions.release(id, Rejections.required("date", date));
            case PAUSE -> interventions.pause(id);
            case RESUME -> interventions.resume(id);
            case RECHECK, WITHDRAW -> throw Rejections.wrong(Spelling.of(verb) + " takes a file's path");
        };
    }

    private Interventions by(Actor actor) {
        if (actor.reason() != null && actor.reason().length() > LONGEST_REASON) {
            throw Rejections.wrong("a reason has up to " + LONGEST_REASON + " characters");
        }
        return service.interventions(actor);
    }
}
