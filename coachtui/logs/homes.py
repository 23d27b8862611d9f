"""Where Claude Code, Codex and Gemini CLI keep a user's settings and logs."""

import os


def user_folder(host: str) -> str:
    """As the host itself finds it. Gemini's variable stands in for the home, and the others' for the folder."""
    if host == "gemini":
        folder = os.path.join(os.environ.get("GEMINI_CLI_HOME") or "~", ".gemini")
    elif host == "codex":
        folder = os.environ.get("CODEX_HOME") or "~/.codex"
    else:
        folder = os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"
    return os.path.abspath(os.path.expanduser(folder))
