-- Postings that share a key are compared with one another. A key that a posting has outgrown stays, harmlessly.
CREATE TABLE IF NOT EXISTS vacancy_keys (
    key UInt64,
    is_exact UInt8,
    first_at UInt64,
    board String,
    job_id String,
    -- The opening of the employer's name; empty if it is hidden.
    brand String,
    is_legal_name UInt8
) ENGINE = ReplacingMergeTree ORDER BY (key, first_at, board, job_id) SETTINGS index_granularity = 1024;
