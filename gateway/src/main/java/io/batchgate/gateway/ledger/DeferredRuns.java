package io.batchgate.gateway.ledger;

import java.time.LocalDate;
import java.util.List;

/** The table of dates that a job has to look at again, although none of its inputs may change. */
public record DeferredRuns(LedgerSql sql) {
    public enum Reason {
        /** The job's {@code at} has not come. */
        TIME,
        /** An earlier date is not done. */
        ORDER
    }

    public void add(String job, Reason reason, LocalDate date) {
        sql.update(
                "insert into deferred_run (job, reason, business_date) values (?, ?, ?) on conflict do nothing",
                job,
                reason,
                date);
    }

    public void remove(String job, Reason reason, LocalDate date) {
        sql.update("delete from deferred_run where job = ? and reason = ? and business_date = ?", job, reason, date);
    }

    public void removeAll(String job) {
        sql.update("delete from deferred_run where job = ?", job);
    }

    /** Oldest first. */
    public List<LocalDate> dates(String job, Reason reason) {
        return sql.column(
                "select business_date from deferred_run where job = ? and reason = ? order by 1",
                Columns::date,
                job,
                reason);
    }

    public List<String> jobs() {
        return sql.texts("select distinct job from deferred_run");
    }
}
