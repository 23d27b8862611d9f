"""Outside agents: their hooks and adapters, attaching to them, and the check-up of all that.

A hook goes `hook` → `guard` → `worker` → the host's own module → `pairing` → the coach. What cannot be committed in
time waits in the `spool`, and what goes wrong is kept in `faults`.
"""

HOOKED = ("claude-code", "codex", "gemini")
"""The hosts that call `coachtui hook`."""
