"""One adapter per outside agent, and what they share: pairing events, the spool and the fault log."""

HOOKED = ("claude-code", "codex", "gemini")
"""The hosts that call `coachtui hook`."""
