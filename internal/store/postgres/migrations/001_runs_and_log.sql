-- key is the SHA-256 of the store's key, which may be any string.
CREATE TABLE gardefou_runs (
    key     bytea PRIMARY KEY,
    lasting boolean NOT NULL, -- a project's notes, which are never pruned
    format  integer NOT NULL,
    state   text NOT NULL,
    updated timestamptz NOT NULL
) WITH (fillfactor = 50);

-- One row holds what one update added to one journal: JSON values, one a line.
CREATE TABLE gardefou_journals (
    key     bytea NOT NULL,
    journal smallint NOT NULL,
    id      bigint GENERATED ALWAYS AS IDENTITY,
    lines   text NOT NULL,
    PRIMARY KEY (key, journal, id)
);

CREATE TABLE gardefou_log (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    added  timestamptz NOT NULL DEFAULT clock_timestamp(),
    record json NOT NULL
);
