"""The store's format. A released migration is never edited: a change is a new one at the end.

`owner` is the session that a row belongs to, or "" for the whole project. `seq`, `since` and `until` are places in
the journal.
"""

APPLICATION_ID = 0x436F6163

MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE sessions (
        id TEXT PRIMARY KEY, info TEXT NOT NULL, started REAL NOT NULL, updated REAL NOT NULL,
        steps INTEGER NOT NULL DEFAULT 0, reminders INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX sessions_by_time ON sessions (updated);
    CREATE TABLE steps (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, number INTEGER NOT NULL, type TEXT NOT NULL,
        call TEXT NOT NULL, at REAL NOT NULL, label TEXT NOT NULL, failed INTEGER NOT NULL,
        spoke TEXT NOT NULL DEFAULT '', decision TEXT, findings TEXT NOT NULL, event TEXT NOT NULL
    );
    CREATE INDEX steps_by_session ON steps (session, seq);
    CREATE INDEX steps_by_call ON steps (session, call, type);
    CREATE TABLE traits (
        trait TEXT, seq INTEGER, session TEXT NOT NULL, signature TEXT NOT NULL, PRIMARY KEY (trait, seq)
    ) WITHOUT ROWID;
    CREATE TABLE state (session TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (session, key));
    CREATE TABLE said (
        session TEXT, agent TEXT, about TEXT, seq INTEGER NOT NULL, PRIMARY KEY (session, agent, about)
    ) WITHOUT ROWID;
    CREATE TABLE marks (seq INTEGER PRIMARY KEY, mark TEXT NOT NULL);

    CREATE TABLE entries (
        n INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, key TEXT NOT NULL, part TEXT NOT NULL,
        kind TEXT NOT NULL, live INTEGER NOT NULL, data TEXT NOT NULL, UNIQUE (owner, key)
    );
    CREATE INDEX entries_by_kind ON entries (owner, kind, live);
    CREATE TABLE revisions (
        n INTEGER PRIMARY KEY AUTOINCREMENT, entry INTEGER NOT NULL, seq INTEGER NOT NULL, operation TEXT NOT NULL,
        author TEXT NOT NULL, data TEXT NOT NULL
    );
    CREATE INDEX revisions_by_entry ON revisions (entry, seq);
    CREATE INDEX revisions_by_step ON revisions (seq);
    CREATE TABLE forgotten (digest TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE edges (
        source TEXT, owner TEXT, target TEXT, since INTEGER, until INTEGER, weight REAL NOT NULL,
        PRIMARY KEY (source, owner, target, since)
    ) WITHOUT ROWID;
    CREATE VIRTUAL TABLE search USING fts5 (text)
    """,
    # Format 2 also has exact rules in entries, and notices, briefs and overrides in decisions. What format 1 wrote
    # there is read as it is.
    "CREATE INDEX entries_by_key ON entries (key)",
)

VERSION = len(MIGRATIONS)
