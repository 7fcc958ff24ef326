-- Format 1 of the store. A change to it needs a new version in database.py and a tested migration.

-- The part of a run that every command rewrites is kept apart from its bulk.
CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    code TEXT UNIQUE,
    changed REAL NOT NULL,
    shape TEXT NOT NULL,
    progress TEXT NOT NULL,
    sharing TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS setups (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    spec TEXT NOT NULL REFERENCES bulks,
    dataset TEXT NOT NULL REFERENCES bulks
);
-- Specs and datasets by the hash of their JSON, so that a class's forks of one run share them.
CREATE TABLE IF NOT EXISTS bulks (
    id TEXT PRIMARY KEY,
    content TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS histories (
    run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    points TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS checkpoints (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    updates INTEGER NOT NULL,
    numbers BLOB NOT NULL,
    PRIMARY KEY (run, updates)
);
CREATE TABLE IF NOT EXISTS tables (
    id TEXT PRIMARY KEY,
    content TEXT NOT NULL
);

-- A practice set outlives the run that it was made from.
CREATE TABLE IF NOT EXISTS practice_sets (
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    run TEXT NOT NULL,
    made REAL NOT NULL,
    content TEXT NOT NULL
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
