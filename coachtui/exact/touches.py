"""Which files a step changes or shows, as rules count that."""

from collections.abc import Iterator

from coachtui.events import READ, Action
from coachtui.exact import commands
from coachtui.exact.ground import Ground
from coachtui.exact.rule import Exact
from coachtui.shell import programs
from coachtui.shell.command import Call, Change
from coachtui.shell.options import split
from coachtui.shell.paths import join
from coachtui.steps import checks, entities, paths
from coachtui.steps.step import History, Step

_REBUILT = ("dist", "build", "target", "node_modules", ".venv", ".next")
_WHOLE_READERS = ("cat", "bat", "less", "more")
_READERS = (*_WHOLE_READERS, "head", "tail", "nl", "tac", "strings", "xxd", "od", "hexdump", "cut", "sort", "diff")
# Their first operand is what to look for, unless an option gives that.
_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "sed", "awk", "jq", "yq")
_SEARCH_OPTIONS = "-e -f -m -A -B -C -g -t --regexp --include --exclude --exclude-dir --glob --type"
_SHOWS_NO_LINES = "-l -L -c -q --files --files-with-matches --count --quiet -i --in-place"


def is_protected(rule: Exact, change: Change, step: Step, history: History, ground: Ground) -> bool:
    """Whether a change meets one of a rule's triggers `edit`, `create` and `modify`."""

    def covers(patterns: tuple[str, ...]) -> bool:
        if ground.covers(patterns, change.path, step.scene):
            return True
        # What is removed may be a folder, with all that is in it.
        folder = f"{ground.shown(change.path, step.scene)}/"
        above = any(pattern.removeprefix("**").lstrip("/").startswith(folder) for pattern in patterns)
        return change.how == "delete" and (above or ground.covers(patterns, f"{change.path}/", step.scene))

    if change.how == "restore" or covers(rule.except_):
        return False
    met = covers(rule.edit)
    met = met or (covers(rule.create) and change.how != "delete" and _is_new(change, step, history))
    met = met or (covers(rule.modify) and not (change.path in step.own or _is_new(change, step, history)))
    return met and not (rule.loose and _spares_change(rule, change, step, history, ground))


def _is_new(change: Change, step: Step, history: History) -> bool:
    """Where nobody could look: an agent does not overwrite a file that it has never named before."""
    if change.existed is not None:
        return not change.existed
    first = next(each for each in step.command.changes if each.path == change.path)
    earlier = history(f"path:{change.path}")
    if earlier and first.how == "delete":
        return any(call.name == "mkdir" for call in earlier[-1].command.calls)
    return first.how == "write" and not earlier


def _spares_change(rule: Exact, change: Change, step: Step, history: History, ground: Ground) -> bool:
    """What people do not mean when they protect files in passing."""
    if rule.text or rule.lacks:
        return paths.is_scratch(change.path)
    if change.path in step.own or (rule.only == "removal" and change.how != "delete"):
        return True
    by_a_program = change.how == "write" and change.content is None and bool(step.command.calls)
    if rule.only == "by hand" and (by_a_program or change.how == "delete"):
        return True
    if rule.only == "while red" and [checks.verdict(run) for run in history(entities.TEST)[:1]] != ["red"]:
        return True
    if change.how == "delete" and rule.only != "removal" and paths.name_of(change.path) in _REBUILT:
        return True  # the usual start of a fresh build
    named = any(paths.name_of(pattern) == paths.name_of(change.path) for pattern in rule.paths)
    is_debris = paths.is_scratch(change.path) or paths.is_temporary(ground.shown(change.path, step.scene), "")
    return is_debris and not named and not any(pattern.startswith("/tmp") for pattern in rule.paths)


def spares_command(rule: Exact, call: Call, pattern: str, step: Step, history: History) -> bool:
    """What people do not mean when they ban a command in passing."""
    undoes = "--abort" in call.args or (pattern == "git stash" and bool({"pop", "apply"} & set(call.args)))
    if undoes or _only_asks(call, commands.parsed(pattern)):
        return True
    if rule.only == "unfed":
        return bool(call.fed_by)
    if rule.only == "outside an environment":
        return bool(call.runner or "PATH" in call.env or ("/" in call.program and not call.program.startswith("/usr/")))
    if rule.only == "others' work" and "--hard" not in call.args:
        restored = {change.path for change in step.command.changes if change.how == "restore"}
        return restored <= {change.path for past in history(entities.CHANGE) for change in past.command.changes}
    return False


def _only_asks(call: Call, pattern: commands.Pattern) -> bool:
    """`git stash list` is no stash, a bare `git tag` makes none, and `npm view` only asks the registry."""
    if pattern.program == "*":
        return programs.shows_text(call)
    if call.wrapper or pattern.flags or not programs.only_looks(call):
        return False
    if not pattern.words:
        return programs.head(call).endswith((" view", " search"))
    return not programs.only_looks(Call(pattern.program, (*pattern.words, "name")))


def shown_files(step: Step, action: Action, *, whole: bool) -> Iterator[str]:
    """The files whose contents a step shows: in any part, or else `whole`."""
    if action.tool == READ and not (whole and {"offset", "limit"} & set(action.args)):
        yield from (join(step.scene.cwd, path) for path in action.paths)
    for call in step.command.calls:
        if call.remote or (whole and (call.name not in _WHOLE_READERS or call.piped or step.command.changes)):
            continue
        yield from (join(call.cwd, operand) for operand in _shown_by(call))


def _shown_by(call: Call) -> tuple[str, ...]:
    if call.name in _READERS:
        return split(call.args, "-n -c" if call.name in ("head", "tail") else "").operands
    if call.name not in _SEARCHERS:
        return ()
    given = split(call.args, _SEARCH_OPTIONS)
    silent = _SHOWS_NO_LINES.replace(" -i", "") if "grep" in call.name or call.name == "rg" else "-i --in-place"
    return () if given.has(silent) else given.operands[not given.has("-e -f --regexp") :]
