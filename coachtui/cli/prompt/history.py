"""The shell's history is its own sessions in the journal: redacted, pruned and erased with them."""

from coachtui.memory.browsing import commands_of_host
from coachtui.memory.store import Store

HOST = "shell"
MAX_COMMANDS = 2_000


def earlier_commands(store: Store) -> list[str]:
    newest_first = dict.fromkeys(commands_of_host(store, HOST, MAX_COMMANDS))
    return list(reversed(newest_first))
