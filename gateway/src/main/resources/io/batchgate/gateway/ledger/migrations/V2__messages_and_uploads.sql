-- Format 2. A message is stored as a code with arguments, a name is parsed once, and a version can have several uploads.

-- Text of format 1 stays text. The part that may quote a field gets a mark, so that viewers do not see it.
update problem set message = '${valuesFollow}' || message;
update drift set message = '${valuesFollow}' || message;
update job_run set message = '${valuesFollow}' || message where state in ('FAILED', 'RETRYING');
update alert set message = '${valuesFollow}' || message where path is null and kind in ('FAILED', 'STUCK');
update step set message = replace(message, 'rejected it: ', 'rejected it: ${valuesFollow}') where message like '%rejected it: %';
update event set message = replace(message, 'rejected it: ', 'rejected it: ${valuesFollow}') where message like '%rejected it: %';
update alert set message = replace(message, 'rejected it: ', 'rejected it: ${valuesFollow}') where message like '%rejected it: %';

-- A column's name counts as a field if it may have come from a file's header.
update drift set column_name = '${valuesFollow}' || column_name where kind = 'NEW_COLUMN';
update problem set column_name = '${valuesFollow}' || column_name
where not exists (
    select 1 from version join definition on definition.id = definition_id
    where version.id = version_id and ${position}(lower(content), '"name": "' || column_name || '"') > 0);
create view definition_with_header_names as
select id from definition
where content like '%"header": %' and (content not like '%"columns":%' or content like '%"new-columns": "add"%');
update step set message = replace(replace(replace(message,
    'column ', 'column ${valuesFollow}'), 'columns ', 'columns ${valuesFollow}'), 'the feed: ', 'the feed: ${valuesFollow}')
where (message like '%column%' or message like '%the feed: %') and exists (select 1 from definition_with_header_names);
update event set message = replace(replace(replace(message,
    'column ', 'column ${valuesFollow}'), 'columns ', 'columns ${valuesFollow}'), 'the feed: ', 'the feed: ${valuesFollow}')
where (message like '%column%' or message like '%the feed: %') and exists (select 1 from definition_with_header_names);
update alert set message = replace(replace(replace(message,
    'column ', 'column ${valuesFollow}'), 'columns ', 'columns ${valuesFollow}'), 'the feed: ', 'the feed: ${valuesFollow}')
where (message like '%column%' or message like '%the feed: %') and exists (select 1 from definition_with_header_names);
update file set notice = replace(replace(replace(notice,
    'column ', 'column ${valuesFollow}'), 'columns ', 'columns ${valuesFollow}'), 'the feed: ', 'the feed: ${valuesFollow}')
where (notice like '%column%' or notice like '%the feed: %') and exists (select 1 from definition_with_header_names);
drop view definition_with_header_names;

-- The entry's message in every language.
alter table audit add column search_text text;

-- What admission found in a name. A control file has the wrappers of the data that it names, and none if its name is bare.
alter table upload add column gzipped ${long};
alter table upload add column encrypted ${long};
-- under a temporary name, the path whose data it seems to be
alter table upload add column draft_of text;
alter table upload add column version_id ${long} references version deferrable;
update upload set
    gzipped = case when lower(name) like '%.gz%' then 1 else 0 end,
    encrypted = case when lower(name) like '%.pgp%' or lower(name) like '%.gpg%' then 1 else 0 end,
    version_id = (select id from version where upload_id = upload.id)
where kind = 'DATA' or (kind <> 'TEMPORARY' and lower(name) like '%.txt.%');
update upload set draft_of = folder || '/' || replace(ltrim(substr(name, 1, ${position}(name, '.txt') + 3), '.'), '_INC_', '_ADD_')
where kind = 'TEMPORARY' and listed = 1 and ${position}(name, '.txt') > 0 and lower(name) not like '%.ok%';
create index upload_by_version on upload (version_id) where version_id is not null;
${dropVersionUpload};

-- 0 for a name without a batch number
alter table file add column batch ${long} not null default 0;
update file set batch = cast(substr(path, length(path) - 6, 3) as integer)
where substr(path, length(path) - 4, 1) not in ('D', 'W', 'M', 'Q', 'Y');

-- The names that the code uses.
update upload set state = 'INTERRUPTED' where state = 'CUT';
update scheduled_tasks set task_name = 'POOL' where task_name = 'LANE';
alter table step rename column lane to pool;
alter table step rename column turn to mutex;
alter table step rename column leave to approval;
alter table route rename column told_to to delivered_to;
alter table deed rename to operator_action;
alter table watch rename to deadline_cursor;
delete from scheduled_chores;
alter table scheduled_chores rename to recurring_tasks;

-- Data that did not match its control file, so that an empty one cannot get it accepted.
create table mismatch (
    file_id       ${long} not null references file deferrable,
    sha256        text    not null,               -- of the content or, if that is not known, of the upload
    control_id    ${long} not null references upload deferrable,
    definition_id ${long} not null references definition deferrable,
    primary key (file_id, sha256)
) ${keyed};
insert into mismatch (file_id, sha256, control_id, definition_id)
select version.file_id, coalesce(content_sha256, upload.sha256), max(control_id), max(definition_id)
from version join upload on upload.version_id = version.id
where version.state = 'REJECTED' and control_id is not null and upload.sha256 is not null
    and exists (select 1 from problem where problem.version_id = version.id and code like '%MISMATCH')
group by 1, 2;

-- Which rows each file of an extract with a since-column holds. Their times are microseconds on the clocks of the zone.
create table extracted_file (
    id            ${id},
    subject       text    not null,
    business_date text    not null,
    batch         ${long} not null,
    zone          text    not null,
    start_time    ${long} not null,               -- where its query began
    resume_time   ${long} not null,               -- where the next file's begins
    low_time      ${long},                        -- of its oldest row
    high_time     ${long},                        -- of its newest row
    identified_by text    not null,               -- the columns that the digests are of
    row_digests   ${bytes},                       -- of the rows that another file's query may see too
    unfinished    ${long} not null,               -- the next run writes it again
    extracted_at  ${long} not null,
    unique (subject, business_date, batch)
) ${strict};
create index extracted_file_by_time on extracted_file (subject, high_time);

-- The last date for which the clock has asked for each extract.
create table extract_cursor (
    subject       text not null primary key,
    business_date text not null
) ${keyed};
