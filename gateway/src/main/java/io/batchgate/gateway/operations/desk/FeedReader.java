package io.batchgate.gateway.operations.desk;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.batchgate.gateway.ledger.Glance;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.operations.FileReport;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Target;
import io.batchgate.gateway.settings.Values;
import io.batchgate.gateway.steps.Plans;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.rows.RowCounts;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Reads feeds for the console. It shows no command's arguments, URL or header, which may be secrets. */
record FeedReader(Survey survey) {
    private static final int DAYS = 60;

    List<FeedSheet.Summary> all() {
        return survey.feeds().all().stream().map(this::summary).toList();
    }

    FeedSheet read(Feed feed) {
        Layout layout = feed.definition().layout();
        return new FeedSheet(
                summary(feed),
                feed.definition().reading(),
                layout == null
                        ? List.of()
                        : layout.columns().stream()
                                .map(column -> new FeedSheet.ColumnLine(
                                        column.name(), column.type().toString(), column.key(), column.required()))
                                .toList(),
                feed.targets().entrySet().stream()
                        .map(target -> line(target.getKey(), target.getValue()))
                        .toList(),
                survey.followersOf(feed.id()),
                days(feed),
                FileReport.Event.of(
                        survey.books().marks().deeds(Subject.of(feed.key())),
                        survey.clock().getZone()));
    }

    private FeedSheet.Summary summary(Feed feed) {
        return new FeedSheet.Summary(
                feed.id(),
                feed.key().source(),
                feed.key().description(),
                feed.key().frequency().name(),
                List.copyOf(feed.targets().keySet()),
                Objects.toString(feed.care().due(), null),
                feed.keep() == null ? null : Values.formatDuration(feed.keep()),
                feed.care().owner(),
                feed.care().severity(),
                survey.isPaused(Subject.of(feed.key())));
    }

    private FeedSheet.TargetLine line(String code, Target target) {
        return new FeedSheet.TargetLine(
                code,
                target.copyOf(),
                Plans.of(target, survey.catalog().deliveries().apply(code)).stream()
                        .map(plan -> plan.kind() == Step.Kind.LOAD
                                ? "load " + plan.name() + " ("
                                        + lower(requireNonNull(target.load()).mode()) + ")"
                                : lower(plan.kind()) + " " + plan.name())
                        .toList());
    }

    private List<FeedSheet.Day> days(Feed feed) {
        String target = feed.targets().keySet().iterator().next();
        LocalDate tonight = survey.nightOf(feed.care());
        LocalDate last = Comparators.max(tonight, LocalDate.now(survey.clock()));
        List<FeedSheet.Day> days = new ArrayList<>();
        for (LocalDate date : last.minusDays(DAYS).datesUntil(last.plusDays(1)).toList()) {
            List<Glance> came = survey.filesOf(feed, target, date);
            boolean expected = feed.schedule().has(date)
                    && !date.isAfter(tonight)
                    && (!days.isEmpty() || survey.expects(Subject.of(feed.key()), feed.care(), date));
            if (expected || !came.isEmpty()) {
                days.add(new FeedSheet.Day(
                        survey.item(feed, target, date, came),
                        came.stream()
                                .flatMap(file -> rows(file).stream())
                                .reduce(Long::sum)
                                .orElse(null),
                        came.stream()
                                .map(Glance::arrived)
                                .filter(Objects::nonNull)
                                .min(Comparator.naturalOrder())
                                .orElse(null)));
            }
        }
        return days;
    }

    private Optional<Long> rows(Glance file) {
        return Optional.ofNullable(survey.books().files().get(file.fileId()).acceptedId())
                .map(survey.books().versions()::get)
                .map(Version::rows)
                .map(RowCounts::good);
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
