"""The child process. Every piece of provider code that a repair runs, it runs here."""

import json
import os
import resource
import sqlite3
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any

from coachtui.errors import CoachError
from coachtui.memory.store import Store
from coachtui.repair.child import CANNOT_WRITE
from coachtui.repair.evidence import gather
from coachtui.repair.patch import Patch, plain


def _run(job: str, given: dict[str, Any]) -> Any:
    patch = Patch.from_data(given["patch"])
    with Store.open("memory.db") as memory:
        sessions = gather(memory, [name for name in patch.logs if os.path.exists(name)])
        if job == "probe":
            from coachtui.repair.probe import probe

            return plain(probe(memory, sessions, patch, given["before"], given["after"], given["carried"]))
    if job == "briefing":
        from coachtui.repair.agent.briefing import brief

        return plain(brief(sessions, patch, given["source"], given["set_aside"]))
    from coachtui.repair.agent.search import search

    return plain(search(sessions, patch, given["source"], given["tried"], given["set_aside"]))


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    with open("job.json", encoding="utf-8") as file:
        job = json.load(file)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for limit, most in ((resource.RLIMIT_AS, job["memory"]), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # a lower limit stands already, or the platform has none
            resource.setrlimit(limit, (most, most))
    try:
        answer = {"result": _run(job["job"], job["given"])}
    except CoachError as error:
        answer = {"error": str(error)}
    except Exception as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            sys.exit(CANNOT_WRITE)
        # Not its message, which may quote a log.
        place = traceback.extract_tb(error.__traceback__)[-1]
        answer = {"crash": f"{type(error).__name__} at {os.path.basename(place.filename)}:{place.lineno}"}
    try:
        with open("answer.json", "w", encoding="utf-8") as file:
            json.dump(answer, file)
    except OSError:
        sys.exit(CANNOT_WRITE)


if __name__ == "__main__":
    main()
