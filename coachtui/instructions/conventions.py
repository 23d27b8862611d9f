"""Where each host looks for instructions."""

import os
from typing import NamedTuple

Choice = tuple[str, ...]
"""Names of which the host loads the first that it finds."""


class Home(NamedTuple):
    """A host's folder in the user's home."""

    usual: str
    variable: str = ""
    below_variable: str = ""
    """For a variable that names a folder further up."""

    def path(self) -> str:
        moved = os.environ.get(self.variable)
        return os.path.abspath(os.path.expanduser(os.path.join(moved, self.below_variable) if moved else self.usual))


class RulesFolder(NamedTuple):
    """Files whose front matter may say which paths they are about."""

    folder: str
    suffix: str
    globs_key: str
    always_key: str = ""
    """Where there is one, a file with no globs is loaded only if this is true."""


class Setting(NamedTuple):
    """A name, or a list of them, in the host's own settings."""

    key: str
    """With dots between the levels."""
    user_files: tuple[str, ...]
    project_files: tuple[str, ...]


class Conventions(NamedTuple):
    files: tuple[Choice, ...]
    """In each folder from the project's root down to where the agent began."""
    rules: tuple[RulesFolder, ...] = ()
    home: Home | None = None
    user_files: tuple[Choice, ...] = ()
    user_rules: tuple[RulesFolder, ...] = ()
    above: bool = False
    """Also in the folders above the project."""
    below: bool = False
    """Also in the folders in which the agent comes to work."""
    import_depth: int = 0
    """How many times in a row `@path` is followed."""
    also_named_by: Setting | None = None
    """Further names for `files` and `user_files`."""
    fallbacks_by: Setting | None = None
    """Further names for the last choice of `files`."""
    added_by: Setting | None = None
    """Globs of further files."""
    excluded_by: Setting | None = None
    """Globs of files that are not loaded."""


def _each(*names: str) -> tuple[Choice, ...]:
    return tuple((name,) for name in names)


NAMES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
ANY_HOST = Conventions(_each(*NAMES), below=True, import_depth=5)

_CLAUDE_RULES = RulesFolder(".claude/rules", ".md", "paths")
CLAUDE_CODE_HOME = Home("~/.claude", "CLAUDE_CONFIG_DIR")
CLAUDE_CODE = Conventions(
    # It passes over an AGENTS.md beside a CLAUDE.md. That is addressed to every agent, so here it counts all the same.
    _each("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
    (_CLAUDE_RULES,),
    CLAUDE_CODE_HOME,
    _each("CLAUDE.md"),
    (_CLAUDE_RULES._replace(folder="rules"),),
    above=True,
    below=True,
    import_depth=4,
    excluded_by=Setting(
        "claudeMdExcludes", ("settings.json",), (".claude/settings.json", ".claude/settings.local.json")
    ),
)

CODEX_HOME = Home("~/.codex", "CODEX_HOME")
CODEX = Conventions(
    (("AGENTS.override.md", "AGENTS.md"),),
    home=CODEX_HOME,
    user_files=(("AGENTS.override.md", "AGENTS.md"),),
    fallbacks_by=Setting("project_doc_fallback_filenames", ("config.toml",), (".codex/config.toml",)),
)

GEMINI_HOME = Home("~/.gemini", "GEMINI_CLI_HOME", ".gemini")
GEMINI = Conventions(
    _each("GEMINI.md"),
    home=GEMINI_HOME,
    user_files=_each("GEMINI.md"),
    below=True,
    import_depth=5,
    also_named_by=Setting("context.fileName", ("settings.json",), (".gemini/settings.json",)),
)

_COPILOT_RULES = RulesFolder(".github/instructions", ".instructions.md", "applyTo")
COPILOT_HOME = Home("~/.copilot", "COPILOT_HOME")
COPILOT = Conventions(
    _each("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"),
    (_COPILOT_RULES, _CLAUDE_RULES),
    COPILOT_HOME,
    _each("copilot-instructions.md"),
    (_COPILOT_RULES._replace(folder="instructions"),),
    below=True,
    import_depth=5,
)

_OPENCODE_SETTINGS = ("opencode.json", "opencode.jsonc")
OPENCODE_HOME = Home("~/.config/opencode", "XDG_CONFIG_HOME", "opencode")
OPENCODE = Conventions(
    (("AGENTS.md", "CLAUDE.md"),),
    home=OPENCODE_HOME,
    user_files=(("AGENTS.md", "~/.claude/CLAUDE.md"),),
    below=True,
    added_by=Setting(
        "instructions", _OPENCODE_SETTINGS, (*_OPENCODE_SETTINGS, *(f".opencode/{name}" for name in _OPENCODE_SETTINGS))
    ),
)

_PI_FILES = (("AGENTS.override.md", "AGENTS.md", "CLAUDE.md"),)
PI_HOME = Home("~/.pi/agent", "PI_CODING_AGENT_DIR")
PI = Conventions(_PI_FILES, home=PI_HOME, user_files=_PI_FILES, above=True)

CURSOR_HOME = Home("~/.cursor")
CURSOR = Conventions(
    _each("AGENTS.md", "CLAUDE.md"),
    (RulesFolder(".cursor/rules", ".mdc", "globs", "alwaysApply"),),
    below=True,
    import_depth=1,
)

EVERY_HOST = (CODEX, CLAUDE_CODE, GEMINI, COPILOT, OPENCODE, PI, CURSOR)
