-- From format 1 to format 2. database.py has renamed `runs` to `old_runs` and made the tables of schema.sql.
-- A damaged row is copied as it is, so that it stays the only thing that is damaged.

INSERT INTO runs
SELECT id, key, '', 1, id, NULL, 0, changed, changed, 1, progress FROM old_runs;
INSERT INTO run_histories SELECT run, points FROM histories;

INSERT INTO contents SELECT id, CAST(content AS BLOB) FROM bulks;
INSERT INTO run_parts SELECT run, 'spec', spec FROM setups;
INSERT INTO run_parts SELECT run, 'dataset', dataset FROM setups;
INSERT OR IGNORE INTO contents SELECT content_id(numbers), numbers FROM checkpoints WHERE updates > 0;
INSERT INTO run_parts SELECT run, updates, content_id(numbers) FROM checkpoints WHERE updates > 0;

-- A shared run gets a desk with the same id, key and short code.
INSERT INTO desks
SELECT id, key, id, code, changed, '{}' FROM old_runs WHERE code IS NOT NULL;

ALTER TABLE tables ADD COLUMN by_host INTEGER NOT NULL DEFAULT 1;
ALTER TABLE practice_sets ADD COLUMN by_host INTEGER NOT NULL DEFAULT 1;

DROP TABLE setups;
DROP TABLE histories;
DROP TABLE checkpoints;
DROP TABLE bulks;
DROP TABLE old_runs;
