-- Times are milliseconds since 1970. A student is given by the id on the roster.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE staff (person TEXT PRIMARY KEY, role TEXT NOT NULL CHECK (role IN ('assistant', 'instructor')));
-- Only the hashes of secrets are stored.
CREATE TABLE links (hash TEXT PRIMARY KEY, person TEXT NOT NULL, is_staff INTEGER NOT NULL, created INTEGER NOT NULL);
CREATE TABLE sessions (
    hash TEXT PRIMARY KEY,
    link TEXT NOT NULL REFERENCES links ON DELETE CASCADE,
    created INTEGER NOT NULL
);
CREATE INDEX sessions_by_link ON sessions (link);

-- The files of an attempt are in hand-ins/ASSIGNMENT/DIGEST.zip.
CREATE TABLE attempts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    arrived INTEGER NOT NULL,
    digest TEXT NOT NULL,
    files TEXT NOT NULL,
    progress TEXT NOT NULL DEFAULT 'waiting',
    summary TEXT NOT NULL DEFAULT ''
);
CREATE INDEX attempts_by_student ON attempts (assignment, student);
CREATE INDEX attempts_by_digest ON attempts (digest);
CREATE TABLE results (attempt INTEGER PRIMARY KEY REFERENCES attempts, result TEXT NOT NULL, findings TEXT NOT NULL);

CREATE TABLE group_members (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    code TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);
CREATE TABLE extensions (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    until INTEGER NOT NULL,
    PRIMARY KEY (assignment, student)
);
CREATE TABLE releases (assignment TEXT PRIMARY KEY);
CREATE TABLE regrade_requests (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    check_id TEXT NOT NULL,
    reason TEXT NOT NULL,
    asked INTEGER NOT NULL,
    answer TEXT,
    answered_by TEXT
);
CREATE TABLE events (number INTEGER PRIMARY KEY, time INTEGER NOT NULL, person TEXT NOT NULL, text TEXT NOT NULL);
