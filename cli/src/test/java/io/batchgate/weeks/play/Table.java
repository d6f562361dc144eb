package io.batchgate.weeks.play;

import io.batchgate.weeks.model.Observation;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Mode;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.Story;
import io.batchgate.weeks.story.TableId;
import java.time.LocalDate;
import java.util.List;

/** One of the week's tables, as its owner reads, fills and moves it. */
final class Table {
    private static final String COLUMNS = "id varchar(16), cur varchar(16), grp varchar(16), amount decimal(18,2),"
            + " note varchar(16), op varchar(16), branch %s, memo varchar(16), etl_date date, etl_load_id bigint";

    private final boolean hasPeriods;
    private final boolean hasOwnNames;
    private Site site;
    private String name;
    private boolean exists;

    Table(TableId id, Site site, Story story) throws Exception {
        this.site = site;
        name = firstName(id);
        hasOwnNames = id == TableId.MAIN && story.has(Feed.Trait.EXISTING_TABLE);
        hasPeriods = story.feeds(id).stream().anyMatch(feed -> feed.mode() == Mode.HISTORY);
        if (id == TableId.MAIN && story.ownersTable()) {
            create(story.foreignRows());
        }
        if (id == TableId.MAIN && story.hasJobs()) {
            site.execute("create table readings (feed varchar(16), run_date date, newest date)");
            site.execute("create table totals (job varchar(16), run_date date, total decimal(18,2))");
        }
    }

    static String firstName(TableId id) {
        return id == TableId.MAIN ? "account" : "extra";
    }

    Site site() {
        return site;
    }

    String name() {
        return name;
    }

    boolean exists() throws Exception {
        exists = exists
                || !site.query(
                                "select 1 as found from information_schema.tables where table_name = '%s' and table_schema = %s"
                                        .formatted(name, site.dialect().schema()))
                        .isEmpty();
        return exists;
    }

    List<Row> rows() throws Exception {
        List<Row> rows = exists() ? site.query("select * from " + name) : List.of();
        return !hasOwnNames
                ? rows
                : rows.stream()
                        .map(row -> row.with("amount", row.get("amt"))
                                .with("amt", "")
                                .with("etl_date", row.get("biz_date"))
                                .with("biz_date", ""))
                        .toList();
    }

    List<Observation.Reading> readings() throws Exception {
        return site.query("select * from readings").stream()
                .map(row -> new Observation.Reading(row.get("feed"), day(row.get("run_date")), day(row.get("newest"))))
                .toList();
    }

    Observation.Total total(Feed.Trait job, int day) throws Exception {
        List<Row> rows = site.query(
                "select total from totals where job = '%s' and run_date = '%s'".formatted(job, FileId.date(day)));
        return new Observation.Total(job, day, rows.isEmpty() ? "" : rows.get(0).get("total"));
    }

    void fillMemo(String id, String memo) throws Exception {
        site.execute("alter table " + name + " add column if not exists memo varchar(16)");
        site.execute("update %s set memo = '%s' where id = '%s'".formatted(name, memo, id));
    }

    void addCent(String id, String branch) throws Exception {
        execute("update %s set amount = amount + 0.01 where id = '%s'%s"
                .formatted(name, id, branch.isEmpty() ? "" : " and branch = '" + branch + "'"));
    }

    void rename() throws Exception {
        site.execute("alter table %1$s rename to %1$s_new".formatted(name));
        name += "_new";
    }

    void copyTo(Site other) throws Exception {
        List<Row> rows = rows();
        site = other;
        create(rows);
    }

    private void create(List<Row> rows) throws Exception {
        execute("create table " + name + " (" + COLUMNS.formatted(site.dialect().text())
                + (hasPeriods
                                || rows.stream()
                                        .anyMatch(row -> !row.get("valid_to").isEmpty())
                        ? ", valid_from date, valid_to date)"
                        : ")"));
        exists = true;
        for (Row row : rows) {
            execute("insert into %s (%s) values ('%s')"
                    .formatted(
                            name,
                            String.join(", ", row.values().keySet()),
                            String.join("', '", row.values().values())));
        }
    }

    /** Takes a statement with the usual column names. */
    private void execute(String sql) throws Exception {
        site.execute(
                !hasOwnNames
                        ? sql
                        : sql.replace("amount", "amt")
                                .replace("etl_date", "biz_date")
                                .replace(", etl_load_id bigint", ""));
    }

    private static int day(String date) {
        return date.isEmpty() ? 0 : LocalDate.parse(date).getDayOfMonth();
    }
}
