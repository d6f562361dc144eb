package io.batchgate.cli.demo;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.LoadSettings;
import io.batchgate.gateway.config.Target;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Layout;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A file that fits its feed's columns. The same feed, date and variant give the same bytes. */
final class GeneratedFile {
    private static final int HUGE_BYTES = 96 << 20;
    private static final int BYTES_OF_AN_IMAGE = 2000;
    /** One in so many keys of an upsert table changes each day. */
    private static final int CHANGING = 8;

    private static final int ROWS_BETWEEN_BAD_ROWS = 450;

    private final Feed feed;
    private final LocalDate date;
    private final long day;
    private final FileVariant variant;
    private final String target;
    private final LoadMode mode;
    private final byte[] data;

    /** An upsert feed sends all of its rows for the first date, and changes after that. */
    GeneratedFile(Feed feed, LocalDate date, LocalDate first, FileVariant variant) {
        this.feed = feed;
        this.date = date;
        this.day = ChronoUnit.DAYS.between(first, date);
        this.variant = variant;
        Map.Entry<String, Target> sentTo = feed.targets().entrySet().stream()
                .filter(each -> each.getValue().copyOf() == null)
                .findFirst()
                .orElseThrow();

        this.target = sentTo.getKey();
        this.mode = sentTo.getValue().loads().stream()
                .map(LoadSettings::mode)
                .findFirst()
                .orElse(LoadMode.APPEND);
        this.data = write(feed.definition().layout());
    }

    FilePath path() {
        FilePath usual = feed.expectedPath(date, target);
        return isChanges()
                ? new FilePath(usual.folder(), usual.description(), Extent.ADD, usual.frequency(), 0)
                : usual;
    }

    byte[] data() {
        return data;
    }

    private boolean isChanges() {
        return mode == LoadMode.UPSERT && day > 0;
    }

    private byte[] write(@Nullable Layout layout) {
        SplittableRandom random = new SplittableRandom(1000L * feed.id().hashCode() + day);
        int rows = rowCount(random);
        if (layout == null) {
            byte[] images = new byte[variant == FileVariant.HUGE ? HUGE_BYTES : rows * BYTES_OF_AN_IMAGE];
            random.nextBytes(images);
            return images;
        }
        String delimiter = layout.format().delimiter();
        StringJoiner text = new StringJoiner("\n", "", "\n");
        if (layout.format().header()) {
            text.add(String.join(
                    delimiter, layout.columns().stream().map(Column::name).toList()));
        }
        ValueGenerator values = new ValueGenerator(random, date);
        for (int row = 0; row < rows; row++) {
            StringJoiner record = new StringJoiner(delimiter);
            for (Column column : layout.columns()) {
                record.add(
                        values.of(column, serial(row), row % ROWS_BETWEEN_BAD_ROWS == 16 ? variant : FileVariant.NONE));
            }
            text.add(record.toString());
        }
        return text.toString().getBytes(layout.format().encoding());
    }

    /** Holdings grow slowly. Activity drops at weekends, and peaks at the turn of the month. */
    private int rowCount(SplittableRandom random) {
        double rows = ExportRun.allExports()
                .filter(export -> export.feed().equals(feed.id()))
                .findFirst()
                .orElseThrow()
                .rows();
        if (mode == LoadMode.REPLACE) {
            rows *= 1 + 0.002 * day + 0.004 * random.nextGaussian();
        } else if (mode == LoadMode.UPSERT && !isChanges()) {
            rows *= CHANGING;
        } else {
            rows *= 1 + 0.07 * random.nextGaussian();
            rows *= date.getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0 ? 0.62 : 1;
            rows *= date.plusDays(1).getDayOfMonth() <= 2 ? 1.35 : 1;
        }
        return (int) (variant == FileVariant.MORE_ROWS ? rows * 1.04 : rows);
    }

    private long serial(int row) {
        if (isChanges()) {
            return (long) row * CHANGING + day % CHANGING;
        }
        return mode == LoadMode.APPEND ? day * 100_000 + row : row;
    }
}
