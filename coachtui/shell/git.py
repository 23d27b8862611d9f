"""What git commands do to the current branch."""

import re
from collections.abc import Sequence

from coachtui.shell.command import Call, Command
from coachtui.shell.options import split
from coachtui.shell.paths import join

_CREATES = "-b -B -c -C --create --force-create --orphan"
_DETACHED = r"(?:HEAD detached |Not currently on any branch|\[detached HEAD |## HEAD \(no branch\)|\* \()()"
_SWITCHED = (
    r"(?:Switched to (?:a new |and reset )?branch|Already on|Reset branch) '(\S+)'|(?:HEAD is now at|Note: sw)()"
)
_COMMITTED = r"\[(\S+) (?:\(root-commit\) )?[0-9a-f]{7,40}\] |On branch (\S+)"
# What each subcommand prints about the branch, at the start of a line.
_REPORTS = {
    "status": r"On branch (\S+)|## (?:No commits yet on )?([^\s.]++(?:\.[^\s.]++)*+)(?:\.\.\.\S+(?: \[.*\])?)?\r?$",
    "branch": r"\* (\S+)(?:\r?$| +[0-9a-f]{7,40} )",
    "switch": _SWITCHED,
    "checkout": _SWITCHED,
    "commit": _COMMITTED,
    "cherry-pick": _COMMITTED,
    "revert": _COMMITTED,
}


def subcommand(call: Call) -> tuple[str, tuple[str, ...], str]:
    """The subcommand of a git call, its arguments, and the folder that it works in."""
    given = split(call.args, "-C -c --git-dir --work-tree --namespace", mixed=False)
    return given.verb, given.operands[1:], join(call.cwd, given.value("-C"))


def checked_out_paths(args: Sequence[str]) -> Sequence[str]:
    """The paths that `git checkout` restores with these arguments. Without `--`, their looks must decide."""
    if "--" in args:
        return args[args.index("--") + 1 :]
    given = split(args, _CREATES)
    if given.has(_CREATES):
        return ()
    suffix = given.verb.rpartition("/")[2].rpartition(".")
    is_path = given.verb.endswith((".", "/", "*")) or bool(suffix[1] and suffix[2].isalpha() and suffix[2] != "x")
    return given.operands if is_path else given.operands[1:]


def branch_during(command: Command, index: int, branch: str) -> str:
    """The branch on which call number `index` runs, if the command starts on `branch`. "" is unknown."""
    for call in command.calls[:index]:
        moved = _moves_to(call, branch)
        if moved is not None:
            # In `git switch x || git switch -c x` both ways lead to the same place.
            branch = moved if not call.conditional or moved == branch else ""
    return branch


def branch_after(command: Command, output: str, exit_code: int | None, branch: str) -> str:
    """The branch after a command that started on `branch`. "" is unknown, or no branch."""
    calls = [call for call in command.calls if _is_here(call)]
    if not calls:
        return branch
    moves = [at for at, call in enumerate(calls) if _moves_to(call, branch) is not None]
    reporting = calls[moves[-1] :] if moves else calls
    expected = branch_during(command, len(command.calls), branch)
    reported = _reported(reporting, output, alone=len([call for call in command.calls if call.name != "cd"]) == 1)
    quiet_move = bool(moves) and len(calls) > len(reporting) and "Switched to" not in output
    if reported is not None and not (quiet_move and reported != expected):
        return reported
    if not moves:
        return branch
    complained = re.search(r"(?m)^(?:fatal|error): ", output)
    if not complained and not exit_code:
        return expected
    return branch if len(calls) == 1 and (complained or len(command.calls) == 1) else ""


def _is_here(call: Call) -> bool:
    return call.name == "git" and not call.remote and subcommand(call)[2] == join(call.cwd, "")


def _moves_to(call: Call, branch: str) -> str | None:
    """The branch that a call changes to, "" if unknown, or None if it stays."""
    if call.name == "gh" and call.args[:2] == ("pr", "checkout"):
        return ""
    if not _is_here(call):
        return None
    verb, args, _ = subcommand(call)
    if verb == "branch":
        given = split(args)
        renames_this = given.has("-m -M --move") and given.operands and given.operands[:-1] in ((), (branch,))
        return given.operands[-1] if renames_this else None
    if verb not in ("switch", "checkout") or (verb == "checkout" and checked_out_paths(args)):
        return None
    given = split(args, _CREATES)
    name = given.value(_CREATES) or given.verb
    if given.has("-d --detach"):
        return ""
    if not given.has(_CREATES):
        if name in ("", "HEAD"):
            return None
        if given.has("-t --track"):
            return name.partition("/")[2]
        if re.fullmatch(r"-|[0-9a-f]{7,40}|v?\d+(?:\.\d+)+|(?:origin|upstream|tags)/.*|\w*HEAD", name):
            return ""
    return "" if any(sign in name for sign in "$`~^@") else name


def _reported(calls: list[Call], output: str, alone: bool) -> str | None:
    commands = [subcommand(call)[:2] for call in calls]
    if alone and commands[0] in (("branch", ("--show-current",)), ("rev-parse", ("--abbrev-ref", "HEAD"))):
        words = output.split()
        return words[0] if len(words) == 1 and words[0] != "HEAD" else ""
    patterns = {_REPORTS[verb] for verb, args in commands if verb in _REPORTS and (verb != "status" or _names(args))}
    if not patterns:
        return None
    found = re.findall(f"(?m)^(?:{'|'.join([_DETACHED, *sorted(patterns)])})", output)
    return "".join(found[-1]) if found else None


def _names(status_args: Sequence[str]) -> bool:
    """Whether `git status` with these arguments names the branch."""
    given = split(status_args)
    return given.has("-b --branch") or not given.has("-s --short --porcelain")
