-- Format 2 of the store. A change to it needs a new version in database.py and a tested migration.

-- Specs, datasets and states, each under the hash of its bytes. Branches share them, and damage shows.
CREATE TABLE IF NOT EXISTS contents (
    id TEXT PRIMARY KEY,
    content BLOB NOT NULL
);
-- The part of a run that commands rewrite is kept apart from its bulk.
CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    owner_key TEXT NOT NULL,
    by_host INTEGER NOT NULL,
    family TEXT NOT NULL,
    parent TEXT,
    started_from INTEGER NOT NULL,
    made REAL NOT NULL,
    changed REAL NOT NULL,
    kept INTEGER NOT NULL,
    progress TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS runs_by_owner ON runs (owner_key);
CREATE INDEX IF NOT EXISTS runs_by_family ON runs (family);
-- `part` is 'spec', 'dataset', a block of edits such as 'edits to 000050', or the number of an update whose state is stored.
CREATE TABLE IF NOT EXISTS run_parts (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    part TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (run, part)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS run_parts_by_content ON run_parts (content);
CREATE TRIGGER IF NOT EXISTS drop_unused_content AFTER DELETE ON run_parts
WHEN NOT EXISTS (SELECT 1 FROM run_parts WHERE content = old.content)
BEGIN
    DELETE FROM contents WHERE id = old.content;
END;
CREATE TABLE IF NOT EXISTS run_histories (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    points TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS tables (
    id TEXT PRIMARY KEY,
    content TEXT NOT NULL,
    by_host INTEGER NOT NULL DEFAULT 1
);

-- `content` has the rest: the trail, the comparisons and the open question. A desk may outlive its run.
CREATE TABLE IF NOT EXISTS desks (
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    run TEXT NOT NULL,
    code TEXT UNIQUE,
    changed REAL NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS desks_by_run ON desks (run);
CREATE TABLE IF NOT EXISTS desk_answers (
    desk TEXT NOT NULL REFERENCES desks ON DELETE CASCADE,
    token TEXT NOT NULL,
    question TEXT NOT NULL,
    value REAL NOT NULL,
    PRIMARY KEY (desk, token)
) WITHOUT ROWID;

-- A practice set outlives the run that it was made from.
CREATE TABLE IF NOT EXISTS practice_sets (
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    run TEXT NOT NULL,
    made REAL NOT NULL,
    content TEXT NOT NULL,
    by_host INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX IF NOT EXISTS practice_sets_by_run ON practice_sets (run);
CREATE TABLE IF NOT EXISTS practice_variants (
    practice TEXT NOT NULL REFERENCES practice_sets ON DELETE CASCADE,
    number INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (practice, number)
);
-- A seat holds one student's answers. A variant's own link is a seat with no browser; the class link deals out more.
CREATE TABLE IF NOT EXISTS practice_seats (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    practice TEXT NOT NULL REFERENCES practice_sets ON DELETE CASCADE,
    variant INTEGER NOT NULL,
    browser TEXT,
    UNIQUE (practice, browser)
);
CREATE TABLE IF NOT EXISTS practice_answers (
    seat INTEGER NOT NULL REFERENCES practice_seats ON DELETE CASCADE,
    name TEXT NOT NULL,
    value REAL NOT NULL,
    verdict TEXT NOT NULL,
    slips TEXT NOT NULL,
    tries INTEGER NOT NULL,
    tripped TEXT, -- the slips of a wrong first try, parted by spaces
    PRIMARY KEY (seat, name)
) WITHOUT ROWID;
