"""Why a store cannot be used, and the way forward. SQLite says "disk I/O error" of a full disk and of much else."""

import os
import sqlite3

from coachtui.errors import CoachError

ELSEWHERE = "or set COACHTUI_HOME to another folder"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_LEAST_FREE = 1_000_000


class DamagedStore(CoachError):
    pass


def explained(error: sqlite3.Error, path: str) -> CoachError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    folder = os.path.dirname(os.path.abspath(path))
    if code in _DAMAGE:
        return DamagedStore(f"{path} is damaged ({error}); `coachtui doctor --fix` sets it aside")
    if code == sqlite3.SQLITE_BUSY:
        return CoachError(f"{path} is locked by another process; try again when that is done")
    if os.path.exists(path):
        if not (os.access(folder, os.W_OK) and os.access(path, os.W_OK)):
            return CoachError(f"{path} or its folder is read-only; make it writable, {ELSEWHERE}")
        disk = os.statvfs(folder)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) and disk.f_bavail * disk.f_frsize < _LEAST_FREE:
            return CoachError(f"the disk of {path} is full; make room, {ELSEWHERE}")
    if code == sqlite3.SQLITE_FULL:  # a scratch store, or a transaction that has given its room back
        return CoachError(f"the disk of {path} or of the temporary folder is full; make room and try again")
    return CoachError(f"the store could not be used ({error}); `coachtui doctor` tells more")
