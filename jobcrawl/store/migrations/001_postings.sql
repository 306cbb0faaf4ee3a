-- Writers only append, and the views are right before any merge, with any row written twice.
-- `at` is nanoseconds since 1970.

-- What happened to a posting: it was `seen`, `missed` by two runs, or `linked` to a vacancy.
CREATE TABLE IF NOT EXISTS sightings (
    board String,
    job_id String,
    at UInt64,
    kind Enum8('seen' = 0, 'missed' = 1, 'linked' = 2) DEFAULT 'seen',
    url String,
    title String,
    company String,
    company_id String,
    city String,
    district String,
    salary_text String,
    salary_min Nullable(Float64),
    salary_max Nullable(Float64),
    salary_period String,
    salary_months Nullable(Int64),
    currency String,
    monthly_min Nullable(Float64),
    monthly_max Nullable(Float64),
    experience_min Nullable(Int64),
    experience_max Nullable(Int64),
    education String,
    employment String,
    is_agency UInt8,
    is_ad UInt8,
    skills Array(String),
    benefits Array(String),
    description String,
    refreshed_at Nullable(DateTime),
    company_size String,
    company_industry String,
    company_stage String,
    keyword String,
    is_closed UInt8,
    digest Int64,
    is_detail UInt8,
    run_id String,
    search_id String,
    is_baseline UInt8,
    vacancy_id String,
    description_hash UInt64 DEFAULT if(description = '', 0, cityHash64(description)),
    terms_hash UInt64 DEFAULT cityHash64(
        title, company, city, district, salary_text, ifNull(experience_min, -1), ifNull(experience_max, -1),
        education, employment, arrayStringConcat(arraySort(skills), ','), arrayStringConcat(arraySort(benefits), ',')
    ),
    -- A list row without pay withdraws it. A detail or a notice of closure without pay says nothing.
    tells_pay UInt8 DEFAULT kind = 'seen' AND (salary_text != '' OR NOT (is_detail OR is_closed))
) ENGINE = ReplacingMergeTree ORDER BY (board, job_id, at, kind, is_detail, run_id, keyword)
SETTINGS index_granularity = 256;

-- The sightings by search and run, with the fields that each one filled.
CREATE TABLE IF NOT EXISTS finds (
    search_id String,
    run_id String,
    job_id String,
    keyword String,
    is_detail UInt8,
    city String,
    has_title UInt8,
    has_company UInt8,
    has_city UInt8,
    has_salary UInt8,
    has_experience UInt8,
    has_education UInt8,
    has_skills UInt8,
    has_description UInt8
) ENGINE = ReplacingMergeTree ORDER BY (search_id, run_id, job_id, keyword, is_detail)
SETTINGS index_granularity = 1024;

CREATE MATERIALIZED VIEW IF NOT EXISTS finds_feed TO finds AS
SELECT
    search_id, run_id, job_id, keyword, is_detail, city,
    title != '' AS has_title,
    company != '' AS has_company,
    city != '' AS has_city,
    isNotNull(salary_min) OR isNotNull(salary_max) AS has_salary,
    isNotNull(experience_min) OR isNotNull(experience_max) AS has_experience,
    education != '' AS has_education,
    notEmpty(skills) AS has_skills,
    description_hash != 0 AS has_description
FROM sightings WHERE kind = 'seen';

-- A run's `written` grows with each of its inserts. Once `linked` has caught up, it has nothing left to link.
CREATE TABLE IF NOT EXISTS link_progress (
    board String,
    search_id String,
    run_id String,
    written UInt64
) ENGINE = SummingMergeTree ORDER BY (board, search_id, run_id);

CREATE MATERIALIZED VIEW IF NOT EXISTS link_progress_feed TO link_progress AS
SELECT board, search_id, run_id, count() AS written
FROM sightings WHERE kind = 'seen' GROUP BY board, search_id, run_id;

CREATE TABLE IF NOT EXISTS linked_runs (search_id String, run_id String, linked UInt64)
ENGINE = ReplacingMergeTree(linked) ORDER BY (search_id, run_id);

-- What each posting looked like when it was last linked.
CREATE TABLE IF NOT EXISTS linked_postings (board String, job_id String, linked_traits UInt64, at UInt64)
ENGINE = ReplacingMergeTree(at) ORDER BY (board, job_id) SETTINGS index_granularity = 1024;

CREATE TABLE IF NOT EXISTS company_profiles (
    board String,
    company_id String,
    profile String,
    address String,
    at UInt64,
    run_id String
) ENGINE = ReplacingMergeTree ORDER BY (board, company_id, at) SETTINGS index_granularity = 256;

CREATE TABLE IF NOT EXISTS page_visits (
    url String,
    title String,
    text String,
    depth Int64,
    status Nullable(Int64),
    error String,
    at UInt64,
    run_id String
) ENGINE = ReplacingMergeTree(at) ORDER BY url SETTINGS index_granularity = 256;

CREATE TABLE IF NOT EXISTS run_log (
    run_id String,
    board String,
    search_id String,
    arguments String,
    kind String,
    is_census UInt8,
    is_baseline UInt8,
    since_ns Nullable(Int64),
    started_at_ns Int64,
    finished_at_ns Nullable(Int64),
    outcome String,
    cause String,
    remedy String,
    requests UInt64,
    postings UInt64,
    new_postings UInt64,
    closed_postings UInt64,
    counts String,
    version UInt64
) ENGINE = ReplacingMergeTree(version) ORDER BY (search_id, run_id) SETTINGS index_granularity = 256;

CREATE VIEW IF NOT EXISTS runs AS
SELECT
    run_id, board, search_id, arguments, kind, is_census, is_baseline,
    toDateTime(intDiv(since_ns, 1000000000), 'Asia/Shanghai') AS since,
    toDateTime(intDiv(started_at_ns, 1000000000), 'Asia/Shanghai') AS started_at,
    toDateTime(intDiv(finished_at_ns, 1000000000), 'Asia/Shanghai') AS finished_at,
    outcome, cause, remedy, requests, postings, new_postings, closed_postings, counts
FROM run_log FINAL;

CREATE VIEW IF NOT EXISTS pages AS
SELECT
    url, title, text, depth, status, error,
    toDateTime(intDiv(at, 1000000000), 'Asia/Shanghai') AS fetched_at,
    run_id
FROM page_visits FINAL;

-- An aggregate cannot take the name of a column that others read, hence the outer SELECT.
-- argMax skips NULL, so 0 stands in for it: pay is never 0, and years are shifted by one.
CREATE VIEW IF NOT EXISTS jobs AS
SELECT
    board,
    job_id,
    _url AS url,
    _title AS title,
    _company AS company,
    _company_id AS company_id,
    _city AS city,
    _district AS district,
    _salary_text AS salary_text,
    nullIf(_salary_min, 0) AS salary_min,
    nullIf(_salary_max, 0) AS salary_max,
    _salary_period AS salary_period,
    nullIf(_salary_months, 0) AS salary_months,
    _currency AS currency,
    nullIf(_monthly_min, 0) AS monthly_min,
    nullIf(_monthly_max, 0) AS monthly_max,
    nullIf(_experience_min - 1, -1) AS experience_min,
    nullIf(_experience_max - 1, -1) AS experience_max,
    _education AS education,
    _employment AS employment,
    _is_agency AS is_agency,
    _is_ad AS is_ad,
    _skills AS skills,
    _benefits AS benefits,
    _description AS description,
    toDateTime(nullIf(_refreshed_at, 0), 'Asia/Shanghai') AS refreshed_at,
    toDateTime(intDiv(_first_seen, 1000000000), 'Asia/Shanghai') AS first_seen,
    toDateTime(intDiv(_last_seen, 1000000000), 'Asia/Shanghai') AS last_seen,
    multiIf(_last_closure > _last_open, 'closed', last_seen < now() - 30 * 86400, 'stale', 'open') AS status,
    toDateTime(nullIf(intDiv(_turns[indexOf(_turns, _last_open) + 1], 1000000000), 0), 'Asia/Shanghai')
        AS closed_at,
    _keywords AS keywords,
    _is_baseline AS is_baseline,
    if(_vacancy_id = '', concat(board, ':', job_id), _vacancy_id) AS vacancy_id
FROM (
    SELECT
        board,
        job_id,
        argMaxIf(url, at, url != '') AS _url,
        argMaxIf(title, at, title != '') AS _title,
        argMaxIf(company, at, company != '') AS _company,
        argMaxIf(company_id, at, company_id != '') AS _company_id,
        argMaxIf(city, at, city != '') AS _city,
        argMaxIf(district, at, district != '') AS _district,
        argMaxIf(salary_text, at, tells_pay) AS _salary_text,
        argMaxIf(ifNull(salary_min, 0), at, tells_pay) AS _salary_min,
        argMaxIf(ifNull(salary_max, 0), at, tells_pay) AS _salary_max,
        argMaxIf(salary_period, at, tells_pay) AS _salary_period,
        argMaxIf(ifNull(salary_months, 0), at, tells_pay) AS _salary_months,
        argMaxIf(currency, at, tells_pay) AS _currency,
        argMaxIf(ifNull(monthly_min, 0), at, tells_pay) AS _monthly_min,
        argMaxIf(ifNull(monthly_max, 0), at, tells_pay) AS _monthly_max,
        argMaxIf(ifNull(experience_min + 1, 0), at, isNotNull(experience_min) OR isNotNull(experience_max))
            AS _experience_min,
        argMaxIf(ifNull(experience_max + 1, 0), at, isNotNull(experience_min) OR isNotNull(experience_max))
            AS _experience_max,
        argMaxIf(education, at, education != '') AS _education,
        argMaxIf(employment, at, employment != '') AS _employment,
        argMaxIf(is_agency, at, kind = 'seen') AS _is_agency,
        argMaxIf(is_ad, at, kind = 'seen') AS _is_ad,
        argMaxIf(skills, at, notEmpty(skills)) AS _skills,
        argMaxIf(benefits, at, notEmpty(benefits)) AS _benefits,
        argMaxIf(description, at, description_hash != 0) AS _description,
        argMaxIf(ifNull(toUInt32(refreshed_at), 0), at, isNotNull(refreshed_at)) AS _refreshed_at,
        minIf(at, kind = 'seen') AS _first_seen,
        maxIf(at, kind = 'seen') AS _last_seen,
        maxIf(at, kind = 'seen' AND NOT is_closed) AS _last_open,
        maxIf(at, is_closed) AS _last_closure,
        arraySort(arrayPushBack(groupArrayIf(at, is_closed), _last_open)) AS _turns,
        arraySort(arrayDistinct(groupArrayIf(keyword, keyword != ''))) AS _keywords,
        argMinIf(is_baseline, at, kind = 'seen') AS _is_baseline,
        argMaxIf(vacancy_id, at, kind = 'linked') AS _vacancy_id
    FROM sightings
    GROUP BY board, job_id
);

-- A detail repeats a list row that may be days old, so only its description counts.
-- Hashes pick out the few postings that changed, and spare reading descriptions unless the values are asked for.
CREATE VIEW IF NOT EXISTS job_changes AS
SELECT
    board,
    job_id,
    field,
    if(field = 'description', arrayFirst(text -> toString(cityHash64(text)) = old, texts), old) AS old_value,
    if(field = 'description', arrayFirst(text -> toString(cityHash64(text)) = new, texts), new) AS new_value,
    toDateTime(intDiv(changed, 1000000000), 'Asia/Shanghai') AS changed_at
FROM (
    SELECT
        board,
        job_id,
        field,
        texts,
        arrayJoin(arrayFilter(n -> n > 1 AND versions[n].2 != versions[n - 1].2, arrayEnumerate(versions))) AS step,
        versions[step - 1].2 AS old,
        versions[step].2 AS new,
        versions[step].1 AS changed
    FROM (
        SELECT
            board,
            job_id,
            field,
            arraySort(groupArray((at, value))) AS versions,
            groupUniqArray(if(field = 'description', description, '')) AS texts
        FROM (
            SELECT
                board, job_id, at, is_detail, tells_pay, description,
                [
                    title, company, city, district, salary_text,
                    if(isNull(experience_min) AND isNull(experience_max), '', concat(
                        ifNull(toString(experience_min), ''), '-', ifNull(toString(experience_max), '')
                    )),
                    education, employment,
                    arrayStringConcat(arraySort(skills), ', '), arrayStringConcat(arraySort(benefits), ', '),
                    if(description_hash = 0, '', toString(description_hash))
                ] AS terms
            FROM sightings
            ALL INNER JOIN (
                SELECT board, job_id FROM sightings WHERE kind = 'seen' GROUP BY board, job_id
                HAVING min(terms_hash) != max(terms_hash)
                    OR minIf(description_hash, description_hash != 0) != max(description_hash)
            ) AS edited USING (board, job_id)
        )
        ARRAY JOIN
            terms AS value,
            [
                'title', 'company', 'city', 'district', 'salary_text', 'experience', 'education', 'employment',
                'skills', 'benefits', 'description'
            ] AS field
        WHERE if(field = 'salary_text', tells_pay, value != '') AND (field = 'description' OR NOT is_detail)
        GROUP BY board, job_id, field
    )
);

CREATE VIEW IF NOT EXISTS companies AS
SELECT
    board,
    company_id,
    argMaxIf(_name, _at, _name != '') AS name,
    argMaxIf(_size, _at, _size != '') AS size,
    argMaxIf(_industry, _at, _industry != '') AS industry,
    argMaxIf(_stage, _at, _stage != '') AS stage,
    argMaxIf(_profile, _at, _profile != '') AS profile,
    argMaxIf(_address, _at, _address != '') AS address,
    countIf(_is_open) AS open_postings,
    countIf(_is_posting) AS postings
FROM (
    SELECT
        board, _company_id AS company_id, _at, _name, _size, _industry, _stage, '' AS _profile, '' AS _address,
        _is_open, 1 AS _is_posting
    FROM (
        SELECT
            board,
            argMaxIf(company_id, at, company_id != '') AS _company_id,
            maxIf(at, kind = 'seen') AS _at,
            argMaxIf(company, at, company != '') AS _name,
            argMaxIf(company_size, at, company_size != '') AS _size,
            argMaxIf(company_industry, at, company_industry != '') AS _industry,
            argMaxIf(company_stage, at, company_stage != '') AS _stage,
            maxIf(at, is_closed) < maxIf(at, kind = 'seen' AND NOT is_closed)
                AND intDiv(_at, 1000000000) >= toUInt32(now()) - 30 * 86400 AS _is_open
        FROM sightings
        GROUP BY board, job_id
    )
    UNION ALL
    SELECT
        board, company_id, at AS _at, '' AS _name, '' AS _size, '' AS _industry, '' AS _stage,
        profile AS _profile, address AS _address, 0 AS _is_open, 0 AS _is_posting
    FROM company_profiles
)
-- A company without an id, as on an employer's own site, is told by its name.
GROUP BY board, company_id, if(company_id = '', _name, '')
HAVING company_id != '' OR name != '';
