"""The instruction files that a host put into a user's turn, each with its lines where the file has them."""

import re

from coachtui.events import Instructions

# Claude Code lists files one after another, each under its path and, in brackets, what it is.
_FILE_HEADING = r"(?m)^Contents of ([^\n]{1,500}?\.\w{1,8})((?: \([^\n]{0,200}\))?):$"
_AFTER_THE_FILES = r"\n# (?:currentDate|userEmail)\n|\n {2,8}IMPORTANT: this context|</system-reminder>\s*(?:\n|\Z)"
# Codex joins the user's own file to the project's, and appends its list of skills.
_CODEX_PROJECT = "\n\n--- project-doc ---\n\n"
_CODEX_SKILLS = "\n## Skills\nA skill is"


def loaded_files(text: str) -> list[Instructions]:
    if text.startswith("# AGENTS.md instructions"):
        folder = text.partition("\n")[0].partition(" for ")[2].strip()
        body = text.partition("<INSTRUCTIONS>")[2].rpartition("</INSTRUCTIONS>")[0]
        return _codex_files(
            f"{folder}/AGENTS.md" if folder else "AGENTS.md", body.partition(_CODEX_SKILLS)[0].removeprefix("\n")
        )
    if text.startswith("<user_instructions>"):
        body = text.removeprefix("<user_instructions>").rpartition("</user_instructions>")[0]
        return _codex_files("AGENTS.md", _below_heading(body))
    parts = re.split(_FILE_HEADING, text.partition("<system-reminder>")[2])
    return [
        Instructions(path, _below_heading(re.split(_AFTER_THE_FILES, body, maxsplit=1)[0]))
        for path, about, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
        # The notes that the agent keeps for itself come the same way, and are no person's words.
        if "instructions" in about or re.search(r"(?:CLAUDE|AGENTS)[\w.]{0,8}\.md$", path)
    ]


def _codex_files(path: str, body: str) -> list[Instructions]:
    own, _, project = body.rpartition(_CODEX_PROJECT)
    files = (("~/.codex/AGENTS.md", own), (path, project))
    return [Instructions(name, text.rstrip()) for name, text in files if text.strip()]


def _below_heading(body: str) -> str:
    """Only the one blank line is the host's. Any more are the file's, and count in its line numbers."""
    return body.removeprefix("\n").removeprefix("\n").rstrip()
