-- A part of migration V2, which never changes once that is released. SQLite cannot drop a unique column, so the table is
-- made anew, with its other columns in the same order.
create table new_version (
    id             integer primary key,
    file_id        integer not null references file,
    definition_id  integer not null references definition,
    control_id     integer references upload,
    control_first  integer not null default 0,
    state          text    not null,
    number         integer,
    message        text,
    received_at    integer not null,
    settled_at     integer,
    content_blob   text,
    content_bytes  integer,
    content_sha256 text,
    rows_read      integer,
    rows_good      integer,
    rows_bad       integer,
    rows_blank     integer,
    stripped       integer not null default 0,
    rejects_blob   text,
    rechecked      integer not null default 0,
    mismatched     integer not null default 0,
    stored_at      integer not null,
    removal        text
) strict;
insert into new_version
select id, file_id, definition_id, control_id, control_first, state, number, message, received_at, settled_at,
    content_blob, content_bytes, content_sha256, rows_read, rows_good, rows_bad, rows_blank, stripped, rejects_blob,
    rechecked, mismatched, stored_at, removal
from version;
drop table version;
alter table new_version rename to version;
create index version_kept on version (stored_at) where removal is null;
create index version_to_remove on version (id) where removal = 'DECIDED';
create index version_by_file on version (file_id);
create index version_by_content on version (content_blob) where content_blob is not null;
create index version_by_rejects on version (rejects_blob) where rejects_blob is not null
