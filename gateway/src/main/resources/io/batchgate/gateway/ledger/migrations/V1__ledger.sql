-- Times are milliseconds since 1970, and business dates are yyyyMMdd. A blob is a file's name in the store.
-- A released migration never changes: add another. It runs on SQLite and PostgreSQL, whose engines fill in the types that
-- differ. An exact text sorts by its bytes.

-- How a feed's files were read at some time.
create table definition (
    id      ${id},
    sha256  text not null unique,
    content text not null
) ${strict};

-- One path of the naming scheme.
create table file (
    id                ${id},
    path              text not null unique,
    source            text not null,
    business_date     text not null,
    target            text not null,
    description       text not null,
    frequency         text not null,
    feed              text not null,
    notice            text,                       -- what the receipt says until data next comes
    notice_failed     ${long} not null default 0,
    revision          ${long} not null default 0, -- how often earlier files have changed its upsert table under it
    revision_due      ${long} not null default 0, -- a rebuild that counts as one may have committed
    -- A summary of its receipt, for views of many files. It holds only while changed_at is null.
    status            text,
    status_at         ${long},
    arrived_at        ${long},                    -- when its first data came
    stuck_at          ${long},                    -- when it will count as stuck, until that has been told
    changed_at        ${long}
) ${strict};
create index file_changed on file (changed_at) where changed_at is not null;
create index file_stuck on file (stuck_at) where stuck_at is not null;
create index file_unsettled on file (status_at) where status <> 'DONE' and status <> 'EXPECTED';
create index file_by_date on file (business_date);
create index file_by_target on file (target, source, business_date);
create index file_by_source on file (source, business_date);
create index file_by_feed on file (description, source, frequency, target, business_date);

-- Something that a system wrote under a name: data, a control file, or either under a temporary name.
create table upload (
    id           ${id},
    system       text    not null,
    folder       ${exact} not null,
    name         text    not null,
    listed       ${long} not null,                -- whether the system still sees it
    kind         text    not null,
    state        text    not null,
    file_id      ${long} references file,
    blob         ${exact},
    content      ${bytes},                        -- a control file's bytes
    bytes        ${long} not null,
    sha256       text,
    intact_bytes ${long},                         -- set while the length on disk says too much
    writer       text,                            -- the handle that may finish it
    modified_at  ${long} not null,                -- as the client set it
    touched_at   ${long} not null
) ${strict};
create unique index upload_listing on upload (system, folder, name) where listed = 1;
create index upload_by_file on upload (file_id);
create index upload_by_blob on upload (blob) where blob is not null;
create index upload_unfinished on upload (touched_at) where listed = 1 and (state <> 'CLOSED' or kind = 'TEMPORARY');

-- One acknowledged data upload of a file, and what the check made of it.
create table version (
    id             ${id},
    file_id        ${long} not null references file,
    upload_id      ${long} not null unique references upload,
    definition_id  ${long} not null references definition,
    control_id     ${long} references upload,
    control_first  ${long} not null default 0,
    state          text    not null,
    number         ${long},
    message        text,
    received_at    ${long} not null,
    settled_at     ${long},
    content_blob   ${exact},                      -- unwrapped; the upload's own blob if it has no wrapper
    content_bytes  ${long},
    content_sha256 text,
    rows_read      ${long},
    rows_good      ${long},
    rows_bad       ${long},
    rows_blank     ${long},
    stripped       ${long} not null default 0,    -- damaged characters that the feed had removed
    rejects_blob   ${exact},
    rechecked      ${long} not null default 0,    -- it is to be read anew, even with the accepted content
    mismatched     ${long} not null default 0,    -- another control file could still get it accepted
    stored_at      ${long} not null,              -- what retention counts from
    removal        text                           -- DECIDED by retention, then DONE once its files are gone
) ${strict};
create index version_kept on version (stored_at) where removal is null;
create index version_to_remove on version (id) where removal = 'DECIDED';
create index version_by_file on version (file_id);
create index version_by_content on version (content_blob) where content_blob is not null;
create index version_by_rejects on version (rejects_blob) where rejects_blob is not null;

-- A file also points at its uploads and versions. The checks can be put off, so that a ledger can be copied by table.
-- data that is open or cut
alter table file add column receiving_id ${long} references upload deferrable;
-- a control file that no data is using
alter table file add column control_id ${long} references upload deferrable;
alter table file add column accepted_id ${long} references version deferrable;
-- what the target last saw in a listing
alter table file add column listed_id ${long} references version deferrable;
-- what the target last opened
alter table file add column fetched_id ${long} references version deferrable;
-- what the target has deleted from its own view
alter table file add column hidden_data_id ${long} references version deferrable;
alter table file add column hidden_control_id ${long} references version deferrable;

create table problem (
    version_id  ${long} not null references version,
    position    ${long} not null,
    code        text    not null,
    line        ${long},
    column_name text,
    message     text    not null,
    primary key (version_id, position)
) ${keyed};

-- A new column or code that a version's feed let through.
create table drift (
    version_id  ${long} not null references version,
    position    ${long} not null,
    kind        text    not null,
    column_name text    not null,
    line        ${long} not null,
    message     text    not null,
    primary key (version_id, position)
) ${keyed};

-- What follows a version's acceptance, in the order of the ids.
create table step (
    id            ${id},
    file_id       ${long} not null references file,
    version_id    ${long} not null references version,
    kind          text    not null,
    name          text    not null,
    lane          text    not null,               -- steps of one lane share its workers
    turn          text,                           -- steps with the same one run one at a time
    subject       text    not null,               -- its feed
    business_date text    not null,
    is_current    ${long} not null default 1,     -- until a newer version, a rerun or a withdrawal
    leave         text    not null,
    ended_at      ${long},
    attempt_id    text    not null,               -- how a load finds that it has committed before
    state         text    not null,
    message       text,
    row_count     ${long},
    failures      ${long} not null default 0,
    due_at        ${long},                        -- set while it waits for a worker
    worker        text                            -- set while it runs
) ${strict};
create index step_by_file on step (file_id);
create index step_due on step (lane, business_date desc, id) where due_at is not null;
create index step_by_subject on step (subject, business_date);
create index step_by_worker on step (worker) where worker is not null;

-- One start of a step's command.
create table attempt (
    id         ${id},
    step_id    ${long} not null references step,
    started_at ${long} not null,
    ended_at   ${long} not null,
    exit_code  ${long},
    output     text    not null
) ${strict};
create index attempt_by_step on attempt (step_id);

create table event (
    id      ${id},
    file_id ${long} not null references file,
    at      ${long} not null,
    message text    not null
) ${strict};
create index event_by_file on event (file_id);

-- A subject is a feed, by its source, name and frequency, or a job.
create table pause (
    subject text primary key
) ${keyed};

create table skip (
    subject       text not null,
    business_date text not null,
    primary key (subject, business_date)
) ${keyed};

-- What an operator did to a subject.
create table deed (
    id      ${id},
    subject text    not null,
    at      ${long} not null,
    message text    not null
) ${strict};
create index deed_by_subject on deed (subject);

-- The jobs that follow each subject, as the settings said at the last start or reload.
create table follower (
    subject text not null,
    job     text not null,
    primary key (subject, job)
) ${keyed};

-- One run of a job, or of a feed's extract, for one business date.
create table job_run (
    id            ${id},
    job           text    not null,
    business_date text    not null,
    inputs        text    not null,               -- the versions and runs that it was started for
    state         text    not null,
    message       text,
    position      ${long} not null default 0,     -- the step that is next
    passed        text    not null default '',    -- a digest of the steps before it
    failures      ${long} not null default 0,     -- of that step's own
    tries         ${long} not null default 0,     -- also those that met an outage
    released      ${long} not null default 0,
    due_at        ${long},
    worker        text,
    changed_at    ${long} not null,
    stuck_at      ${long}                         -- when it will count as stuck, until that has been told
) ${strict};
create index job_run_on_date on job_run (business_date);
create index job_run_stuck on job_run (stuck_at) where stuck_at is not null;
create index job_run_unsettled on job_run (job) where state <> 'DONE' and state <> 'SKIPPED';
create index job_run_by_date on job_run (job, business_date);
create index job_run_due on job_run (job, business_date) where due_at is not null;
create index job_run_by_worker on job_run (worker) where worker is not null;

create table job_attempt (
    id         ${id},
    run_id     ${long} not null references job_run,
    step       text    not null,
    started_at ${long} not null,
    ended_at   ${long} not null,
    exit_code  ${long},
    output     text    not null
) ${strict};
create index job_attempt_by_run on job_attempt (run_id);

-- The size and time that each remote file had when it was collected.
create table collected (
    system text not null,
    name   text not null,
    stamp  text not null,
    primary key (system, name)
) ${keyed};

-- When each subject was first in the settings, and the last business date whose deadline has been looked at.
create table watch (
    subject    text primary key,
    added_on   text not null,
    checked_to text
) ${keyed};

create table alert (
    id            ${id},
    at            ${long} not null,
    kind          text    not null,
    subject       text    not null,
    feed          text    not null,
    business_date text    not null,
    path          text,
    message       text    not null,
    outage        text,                           -- the lane that a stuck step waits in
    is_open       ${long} not null                -- until its file or job is done
) ${strict};
create index alert_open on alert (subject, business_date) where is_open = 1;

-- How far each webhook and mail recipient has been told.
create table route (
    id       text primary key,
    name     text    not null,
    told_to  ${long} not null,                    -- an alert's id
    failures ${long} not null default 0,
    retry_at ${long} not null default 0,
    fault    text
) ${keyed};

create table audit (
    id      ${id},
    at      ${long} not null,
    kind    text    not null,
    who     text    not null,
    address text,
    about   text,
    message text    not null
) ${strict};
create index audit_by_time on audit (at, id);
create index audit_by_kind on audit (kind, at, id);

-- A console login.
create table account (
    name          text primary key,
    role          text not null,
    password_hash text not null,
    token_hash    text unique
) ${keyed};

-- The last contact with each system and endpoint.
create table contact (
    party   text primary key,
    at      ${long},
    address text,
    fault   text
) ${keyed};

-- The id that a ledger shares with its data folder, if it lives apart from that.
create table folder_claim (
    id        text primary key,
    is_marked ${long} not null
) ${keyed};

-- A running gateway.
create table node (
    id            text primary key,
    host          text    not null,
    started_at    ${long} not null,
    seen_at       ${long} not null,
    reloads_done  ${long} not null default 0,
    reload_fault  text
) ${keyed};

-- Each time that the gateways were asked to read their settings again.
create table reload (
    id ${id},
    at ${long} not null
) ${strict};

-- What each gateway is moving just now.
create table transfer (
    node_id    text    not null references node on delete cascade,
    kind       text    not null,
    party      text    not null,
    name       text    not null,
    started_at ${long} not null,
    bytes      ${long} not null,
    total      ${long},
    rate       ${long} not null,
    bandwidth  ${long}
) ${strict};

-- db-scheduler's tables: one for tasks, and one for chores.
create table scheduled_tasks (
    task_name            text    not null,
    task_instance        text    not null,
    task_data            ${bytes},
    execution_time       timestamp with time zone not null,
    picked               boolean not null,
    picked_by            text,
    last_success         timestamp with time zone,
    last_failure         timestamp with time zone,
    consecutive_failures int,
    last_heartbeat       timestamp with time zone,
    version              ${long} not null,
    priority             smallint,
    primary key (task_name, task_instance)
);
create index scheduled_tasks_by_time on scheduled_tasks (execution_time);

create table scheduled_chores (
    task_name            text    not null,
    task_instance        text    not null,
    task_data            ${bytes},
    execution_time       timestamp with time zone not null,
    picked               boolean not null,
    picked_by            text,
    last_success         timestamp with time zone,
    last_failure         timestamp with time zone,
    consecutive_failures int,
    last_heartbeat       timestamp with time zone,
    version              ${long} not null,
    priority             smallint,
    primary key (task_name, task_instance)
);
