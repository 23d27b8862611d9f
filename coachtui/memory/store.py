"""Opening a project's SQLite file, bringing it up to date, and transactions."""

import os
import sqlite3
import time
from types import TracebackType

from coachtui.errors import CoachError
from coachtui.memory import schema
from coachtui.memory.bank import Bank
from coachtui.memory.graph import Graph
from coachtui.memory.journal import Journal
from coachtui.memory.said import Said
from coachtui.memory.troubles import DamagedStore as DamagedStore
from coachtui.memory.troubles import explained
from coachtui.places import make_private


class Transaction:
    """All or nothing, and always nothing for a `trial`. Inside another one it is a savepoint."""

    def __init__(self, db: sqlite3.Connection, trial: bool = False) -> None:
        self._db = db
        self._trial = trial
        self._nested = db.in_transaction

    def __enter__(self) -> None:
        # IMMEDIATE: a reader that later wants to write cannot wait for the lock, it can only fail.
        self._db.execute("SAVEPOINT part" if self._nested else "BEGIN IMMEDIATE")

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        if not self._db.in_transaction:  # SQLite has rolled back by itself, as on a full disk
            return
        if self._nested:
            if kind or self._trial:
                self._db.execute("ROLLBACK TO part")
            self._db.execute("RELEASE part")
        elif kind or self._trial:
            self._db.rollback()
        else:
            try:
                self._db.commit()
            except sqlite3.Error:
                self._db.rollback()
                raise


class Store:
    """One connection, for one thread at a time. Other threads and processes open their own."""

    def __init__(self, db: sqlite3.Connection, path: str) -> None:
        self._db = db
        self.path = path
        self.journal = Journal(db)
        self.said = Said(db)
        self.graph = Graph(db)
        self.bank = Bank(db, self.graph)

    @classmethod
    def open(cls, path: str, wait: float = 10.0) -> "Store":
        """Open or create a store. `wait` is how many seconds another writer may keep us waiting."""
        try:
            if not os.path.exists(path):
                make_private(os.path.dirname(os.path.abspath(path)))
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))  # SQLite gives its side files this mode too
            return cls._connect(path, wait)
        except OSError as error:
            raise CoachError(
                f"cannot create {path}: {error.strerror}; set COACHTUI_HOME to a folder that you can write to"
            ) from error
        except sqlite3.Error as error:
            raise explained(error, path) from error

    @classmethod
    def scratch(cls) -> "Store":
        """An empty store that is gone when closed. It spills to an unlinked file, so memory use stays flat."""
        return cls._connect("", 0)

    @classmethod
    def _connect(cls, path: str, wait: float) -> "Store":
        db = sqlite3.connect(path, timeout=wait, isolation_level=None, check_same_thread=False)
        try:
            store = cls(db, path)
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute(f"PRAGMA secure_delete = {'ON' if path else 'OFF'}")
            if not path:  # it need not survive a crash, and a journal on disk costs more than all its writes
                db.execute("PRAGMA journal_mode = MEMORY")
            if store._version() < schema.VERSION:
                store._migrate(wait)
        except BaseException:
            db.close()
            raise
        return store

    def _version(self) -> int:
        version, application, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and application != schema.APPLICATION_ID:
            raise DamagedStore(f"{self.path} is not a coachtui store; `coachtui doctor --fix` sets it aside")
        if version > schema.VERSION:
            raise CoachError(
                f"{self.path} has format {version}, and this coachtui reads up to {schema.VERSION}; upgrade coachtui"
            )
        return int(version)

    def _migrate(self, wait: float) -> None:
        deadline = time.monotonic() + wait
        while self.path:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:  # this pragma does not wait for other processes by itself
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.005)
        with self.transaction():
            for migration in schema.MIGRATIONS[self._version() :]:
                for statement in migration.split(";"):
                    self._db.execute(statement)
            self._db.execute(f"PRAGMA user_version = {schema.VERSION}")
            self._db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")

    def transaction(self) -> Transaction:
        return Transaction(self._db)

    def trial(self) -> Transaction:
        """Whatever is written inside is taken back afterwards."""
        return Transaction(self._db, trial=True)

    @property
    def in_transaction(self) -> bool:
        return self._db.in_transaction

    def others_version(self) -> int:
        """Changes whenever another connection has written."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def expendable(self) -> None:
        """Stop waiting for the disk, in a store that need not survive a crash."""
        self._db.execute("PRAGMA synchronous = OFF")

    def counts(self) -> tuple[int, int]:
        """Of sessions, and of live entries."""
        query = "SELECT (SELECT count(*) FROM sessions), (SELECT count(*) FROM entries WHERE live)"
        sessions, entries = self._db.execute(query).fetchone()
        return sessions, entries

    def copy_to(self, path: str) -> "Store":
        """A consistent copy, open. The empty path gives a scratch one."""
        copy = Store.open(path) if path else Store.scratch()
        self._db.backup(copy._db)
        return copy

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
