package io.batchgate.gateway.ledger;

import java.time.Duration;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** What each feed's extract has written, and how far its schedule has come. */
public record ExtractedFiles(LedgerSql sql) {
    private static final String COLUMNS =
            "business_date, batch, start_time, resume_time, low_time, high_time, identified_by";
    private static final RowMapper<ExtractedFile> ROW =
            RecordMapper.of(ExtractedFile.class, COLUMNS + ", has_digests, unfinished, extracted_at");

    /** After this long, digests that only a rerun needs are dropped, unless there are few. */
    private static final Duration DIGESTS_KEPT = Duration.ofDays(35);

    private static final int FEW_DIGEST_BYTES = 4096;

    /** Counts are kept for the business dates of this long, which covers seven dates of a weekly feed. */
    private static final Period COUNTS_KEPT = Period.ofDays(63);

    private static final String ONE_FILE = "subject = ? and business_date = ? and batch = ?";

    /** A column of an extract's table or query, with its type in the database's words. */
    public record SourceColumn(String name, String type) {}

    /** In the order in which they were first written. */
    public List<ExtractedFile> on(Subject feed, LocalDate date) {
        return where(feed, "business_date = ? order by id", date);
    }

    /** The last file from the first of these dates until before the second. */
    public Optional<ExtractedFile> lastBetween(Subject feed, LocalDate first, LocalDate end) {
        return where(
                        feed,
                        "business_date >= ? and business_date < ? order by business_date desc, id desc limit 1",
                        first,
                        end)
                .stream()
                .findFirst();
    }

    public Optional<ExtractedFile> firstAfter(Subject feed, LocalDate date) {
        return where(feed, "business_date > ? order by start_time limit 1", date).stream()
                .findFirst();
    }

    /** The files that may have rows from the first of these times until before the second. */
    public List<ExtractedFile> overlapping(Subject feed, long from, long until) {
        return where(feed, "high_time >= ? and low_time < ? order by id", from, until);
    }

    /** The zone of all the feed's times, once it has any. */
    public Optional<ZoneId> zone(Subject feed) {
        return sql.column("select zone from extracted_file where subject = ? limit 1", ZoneId::of, feed).stream()
                .findFirst();
    }

    public byte[] digests(Subject feed, ExtractedFile file) {
        return bytes("row_digests", feed, file);
    }

    /** Empty once they have been dropped. */
    public byte[] counts(Subject feed, ExtractedFile file) {
        return bytes("row_counts", feed, file);
    }

    public void setCounts(Subject feed, ExtractedFile file, byte[] counts) {
        sql.update(
                "update extracted_file set row_counts = ? where " + ONE_FILE, counts, feed, file.date(), file.batch());
    }

    /** Leaves a file's rows to other files. No query here finds it until it is written again. */
    public void handOn(Subject feed, ExtractedFile file) {
        sql.update("update extracted_file set handed_on = 1 where " + ONE_FILE, feed, file.date(), file.batch());
    }

    public boolean isHandedOn(Subject feed, LocalDate date, int batch) {
        return sql.exists("extracted_file where handed_on = 1 and " + ONE_FILE, feed, date, batch);
    }

    public void put(Subject feed, ExtractedFile file, ZoneId zone, byte @Nullable [] digests) {
        sql.update(
                """
                insert into extracted_file (subject, zone, %s, row_digests, unfinished, extracted_at)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (subject, business_date, batch) do update
                set start_time = excluded.start_time, resume_time = excluded.resume_time, low_time = excluded.low_time,
                    high_time = excluded.high_time, identified_by = excluded.identified_by, row_digests = excluded.row_digests,
                    unfinished = excluded.unfinished, extracted_at = excluded.extracted_at, handed_on = 0""".formatted(COLUMNS),
                feed,
                zone.getId(),
                file.date(),
                file.batch(),
                file.start(),
                file.resume(),
                file.low(),
                file.high(),
                file.identifiedBy(),
                digests,
                file.unfinished(),
                file.extracted());
        String update = "update extracted_file set row_digests = null where subject = ? and high_time < ?"
                + " and extracted_at < ? and length(row_digests) > case when batch = 0 then ? else 0 end";
        sql.update(update, feed, file.start(), sql.now().minus(DIGESTS_KEPT), FEW_DIGEST_BYTES);
        String counts = "update extracted_file set row_counts = null where subject = ? and business_date < ?"
                + " and extracted_at < ? and row_counts is not null";
        sql.update(counts, feed, file.date().minus(COUNTS_KEPT), sql.now().minus(DIGESTS_KEPT));
    }

    public void setUnfinished(Subject feed, ExtractedFile file, boolean unfinished) {
        String update = "update extracted_file set unfinished = ? where " + ONE_FILE;
        sql.update(update, unfinished, feed, file.date(), file.batch());
    }

    /** The columns of the feed's table or query at its last run; none before the first. */
    public List<SourceColumn> columns(Subject feed) {
        return sql.list(
                "select name, type from extract_column where subject = ? order by position",
                (row, number) -> new SourceColumn(row.getString("name"), row.getString("type")),
                feed);
    }

    public void setColumns(Subject feed, List<SourceColumn> columns) {
        sql.update("delete from extract_column where subject = ?", feed);
        for (int position = 0; position < columns.size(); position++) {
            String insert = "insert into extract_column (subject, position, name, type) values (?, ?, ?, ?)";
            sql.update(
                    insert,
                    feed,
                    position,
                    columns.get(position).name(),
                    columns.get(position).type());
        }
    }

    /** The last date for which the clock has asked for the extract. */
    public Optional<LocalDate> cursor(Subject feed) {
        return sql.column("select business_date from extract_cursor where subject = ?", Columns::date, feed).stream()
                .findFirst();
    }

    public void setCursor(Subject feed, LocalDate date) {
        String upsert = "insert into extract_cursor (subject, business_date) values (?, ?)"
                + " on conflict (subject) do update set business_date = excluded.business_date";
        sql.update(upsert, feed, date);
    }

    /** The newest date before this one for which an extract has been asked for. */
    public Optional<LocalDate> lastRunBefore(String id, LocalDate date) {
        String query = "select business_date from job_run where job = ? and business_date < ? order by 1 desc limit 1";
        return sql.column(query, Columns::date, id, date).stream().findFirst();
    }

    /** Whether an extract for a later date is done or on its way. */
    public boolean hasRunAfter(String id, LocalDate date) {
        return sql.exists(
                "job_run where job = ? and business_date > ? and state not in ('FAILED', 'SKIPPED')", id, date);
    }

    /** Whether a job has begun its work for a later date. */
    public boolean hasBegunAfter(String job, LocalDate date) {
        return sql.exists(
                "job_run where job = ? and business_date > ? and (state in ('RUNNING', 'DONE', 'FAILED') or position > 0 or tries > 0)",
                job,
                date);
    }

    private List<ExtractedFile> where(Subject feed, String condition, Object... values) {
        String query = "select " + COLUMNS + ", case when row_digests is null then 0 else 1 end as has_digests,"
                + " unfinished, extracted_at from extracted_file where subject = ? and handed_on = 0 and " + condition;
        return sql.list(query, ROW, feed, values);
    }

    private byte[] bytes(String column, Subject feed, ExtractedFile file) {
        RowMapper<byte[]> bytes = (row, number) -> Objects.requireNonNullElse(row.getBytes(1), new byte[0]);
        return sql.list(
                        "select " + column + " from extracted_file where " + ONE_FILE,
                        bytes,
                        feed,
                        file.date(),
                        file.batch())
                .get(0);
    }
}
