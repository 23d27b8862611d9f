"""What a call plainly needs that a sandbox may withhold."""

import re

from coachtui.shell import git, programs
from coachtui.shell.command import Call
from coachtui.shell.installs import installs

NETWORK_PROGRAMS = "gh glab curl wget ssh scp git npm pnpm yarn bun uv cargo go brew apt-get"

_GIT_FETCHES = ("clone", "fetch", "pull", "push", "ls-remote")
_GIT_WRITES = (
    r"add|am|branch|checkout|cherry-pick|commit|config|fetch|merge|mv|pull|rebase|reset|restore|revert|rm|stash|switch"
    r"|tag|worktree"
)
_FETCHING = r"(?:npm|pnpm) (?:view|info|outdated|publish|audit)|go mod download|cargo (?:fetch|search|update)|uv lock"
_OFFLINE = frozenset({"--offline", "--no-index", "--help", "-h", "--version", "--dry-run"})
_STORE_ONLY_TO_FETCH = ("npm", "pnpm", "yarn", "bun", "git")
_WITHOUT_A_STORE = frozenset({"version", "help", "env", "fmt", "config"})
_LOCAL = r"localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]"


def network(call: Call) -> bool:
    if not _OFFLINE.isdisjoint(call.args) or call.remote or not call.args:
        return False
    if call.tool in ("curl", "wget"):
        return any("://" in arg and not re.search(_LOCAL, arg[:80]) for arg in call.args)
    if call.tool == "git":
        return git.subcommand(call)[0] in _GIT_FETCHES
    if call.tool in ("gh", "glab"):
        return call.args[0] not in ("config", "alias", "help", "version")
    if install := installs(call):  # what a lock file names may all be there already
        return bool(install.packages)
    return call.tool in ("ssh", "scp") or re.fullmatch(_FETCHING, programs.head(call)) is not None


def own_store(call: Call) -> bool:
    """Whether it would use its program's cache, home folder or server, as most of a program's commands do."""
    if call.name in _STORE_ONLY_TO_FETCH:
        return bool(installs(call)) or network(call)
    return _WITHOUT_A_STORE.isdisjoint(programs.head(call).split()[1:])


def git_folder(call: Call) -> bool:
    """Whether it writes to `.git`."""
    verb = git.subcommand(call)[0] if call.tool == "git" else ""
    return re.fullmatch(_GIT_WRITES, verb) is not None and not programs.only_looks(call)
