"""Outside agents: their hooks and adapters.

A hook goes `hook` → `hook.guard` → `hook.worker` → the host's own module → `pairing` → the coach. `anchors` knows a
session's project, and `repeats` an event that comes twice. What cannot be committed in time waits in the `spool`,
and what goes wrong is kept in `faults`.
"""

TYPE_CHECKING = False  # the hook's watcher loads this module, and needs no `typing`
if TYPE_CHECKING:
    from coachtui.hosts.host import Host

_MODULES = {
    "claude-code": "claude_code",
    "codex": "codex",
    "gemini": "gemini",
    "copilot": "copilot",
    "opencode": "opencode",
    "pi": "pi",
    "cursor": "cursor",
}
HOOKED = tuple(_MODULES)
"""The hosts that call `coachtui hook`."""


def named(name: str) -> "Host":
    from importlib import import_module

    host: Host = import_module(f"{__name__}.{_MODULES[name]}").HOST
    return host


def every() -> "list[Host]":
    return [named(name) for name in HOOKED]
