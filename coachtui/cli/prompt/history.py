"""The shell's history is its own sessions in the journal: redacted, pruned and erased with them."""

import json

from prompt_toolkit.history import InMemoryHistory

from coachtui.memory.store import Store

HOST = "shell"
MAX_COMMANDS = 2_000


def earlier_commands(store: Store) -> InMemoryHistory:
    rows = store.db.execute(
        "SELECT event FROM steps WHERE type = 'action' "
        "AND session IN (SELECT id FROM sessions WHERE json_extract(info, '$.host') = ?) ORDER BY seq DESC LIMIT ?",
        (HOST, MAX_COMMANDS),
    )
    newest_first = dict.fromkeys(json.loads(event).get("command", "") for (event,) in rows)
    return InMemoryHistory(list(reversed(newest_first)))
