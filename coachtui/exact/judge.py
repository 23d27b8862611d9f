"""Whether a proposed action, or a finish, breaks a rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.events import Action, Finish, UserMessage
from coachtui.exact import commands, expressions, families, touches
from coachtui.exact.duties import is_due
from coachtui.exact.ground import Ground
from coachtui.exact.rule import Exact
from coachtui.shell import git, programs
from coachtui.shell.command import Call, Command
from coachtui.steps import entities
from coachtui.steps.step import History, Scene, Step, top_of
from coachtui.text import one_line

# What hosts call the tools that we know by one name.
_TOOL_NAMES = {"edit": ("edit", "multiedit", "apply_patch", "replace"), "write": ("write", "write_file")}


class Breach(NamedTuple):
    what: str
    """The command, path or tool, short enough for a reminder. At a finish, the file that was changed."""
    path: str = ""
    text: str = ""
    """What the rule's expression found."""
    call: Call | None = None


def breach(rule: Exact, step: Step, history: History, ground: Ground) -> Breach | None:
    """Raises `expressions.Runaway`."""
    if isinstance(step.event, Finish):
        due = is_due(rule, step, (), history, ground) if rule.finish else None
        found = Breach(due, path=due) if due and _on_branch(rule, step.scene.branch) else None
    elif step.action:
        kinds = (_commands, _changes, _reads, _tools)
        found = next((each for kind in kinds for each in kind(rule, step, step.action, history, ground)), None)
    else:
        return None
    if found is None or _was_asked_for(rule, history):
        return None
    return found._replace(what=one_line(found.what, 80))


def _commands(rule: Exact, step: Step, action: Action, history: History, ground: Ground) -> Iterator[Breach]:
    # Actions sent in the same batch count as done, though their results are not in yet.
    calls = step.ahead.calls + step.command.calls if rule.run else ()
    for place in range(len(step.ahead.calls), len(calls)):
        call = calls[place]
        pattern = next((pattern for pattern in rule.run if families.matches(pattern, call, sure=True)), None)
        if pattern is None or (call.remote and not call.wrapper):
            continue
        launch = _launch(calls, place)
        if commands.only_asks(launch[-1], pattern) or _is_exempt(rule, launch):
            continue
        if rule.loose and touches.spares_command(rule, call, pattern, step, history):
            continue
        folder = git.subcommand(call)[2] if call.name == "git" else call.cwd
        branch = git.branch_during(Command(calls), place, _branch_in(folder, step.scene)) if rule.branch else ""
        if not (_in_folder(rule, folder, step, ground) and _on_branch(rule, branch)):
            continue
        text = _text_in(rule, action.command)
        if text is not None and is_due(rule, step, calls[:place], history, ground) is not None:
            yield Breach(" ".join((call.program, *call.args[:12])), text=text, call=call)


def _branch_in(folder: str, scene: Scene) -> str:
    """Another worktree has another branch. A log tells only that of the first; a live host, that of the present one."""
    known = scene.cwd if scene.machine else scene.root
    return (
        scene.branch
        if top_of(scene._replace(root=folder)) == top_of(scene._replace(root=known)) or not scene.trees
        else ""
    )


def _launch(calls: Sequence[Call], place: int) -> list[Call]:
    """A call with the wrappers that start it and, if it is one itself, what it starts. Outermost first."""
    wrappers, last = calls[place].wrappers, place
    around = {
        len(call.wrappers): call  # the latest at each depth
        for call in calls[:place]
        if call.wrapper and (*call.wrappers, call.name) == wrappers[: len(call.wrappers) + 1]
    }
    while calls[last].wrapper and calls[last + 1 :] and calls[last].name in calls[last + 1].wrappers:
        last += 1
    return [*around.values(), *calls[place : last + 1]]


def _is_exempt(rule: Exact, launch: Sequence[Call]) -> bool:
    return any(families.matches(pattern, call) for pattern in rule.unless for call in launch)


def _changes(rule: Exact, step: Step, action: Action, history: History, ground: Ground) -> Iterator[Breach]:
    if not (rule.paths and step.command.changes) or not _call_is_bound(rule, step, ground):
        return
    for change in step.command.changes:
        if not touches.is_protected(rule, change, step, history, ground):
            continue
        added = change.content if change.added is None else change.added
        if (rule.text or rule.lacks) and not added:
            continue
        text = _text_in(rule, added or "", change.removed)
        if text is not None and is_due(rule, step, step.ahead.calls + step.command.calls, history, ground) is not None:
            path = ground.shown(change.path, step.scene)
            yield Breach(path, path=path, text=text)


def _reads(rule: Exact, step: Step, action: Action, history: History, ground: Ground) -> Iterator[Breach]:
    for path in touches.shown_files(step, action, whole=rule.only == "whole") if rule.read else ():
        covered = ground.covers(rule.read, path, step.scene) and not ground.covers(rule.except_, path, step.scene)
        bound = covered and _call_is_bound(rule, step, ground) and _text_in(rule, action.command) is not None
        if bound and is_due(rule, step, step.ahead.calls + step.command.calls, history, ground) is not None:
            yield Breach(ground.shown(path, step.scene), path=ground.shown(path, step.scene))


def _tools(rule: Exact, step: Step, action: Action, history: History, ground: Ground) -> Iterator[Breach]:
    names = _TOOL_NAMES.get(action.tool, (action.tool.lower(),))
    pattern = next((each for each in rule.tool if any(commands.is_word(each.lower(), name) for name in names)), None)
    if pattern is None or not _call_is_bound(rule, step, ground):
        return
    text = _text_in(rule, "\n".join(map(str, action.args.values())))
    if text is not None and is_due(rule, step, step.ahead.calls, history, ground) is not None:
        yield Breach(action.tool, text=text)


def _call_is_bound(rule: Exact, step: Step, ground: Ground) -> bool:
    """The conditions on where and how, for a trigger that is not one command of the call."""
    working = [call for call in step.command.calls if not programs.is_builtin(call.tool)]
    in_folder = not (rule.under or rule.not_under) or _in_folder(rule, step.command.cwd, step, ground)
    return in_folder and _on_branch(rule, step.scene.branch) and not _is_exempt(rule, working)


def _in_folder(rule: Exact, folder: str, step: Step, ground: Ground) -> bool:
    inside = ground.folder_of(folder, step.scene)
    if inside is None:
        return False

    def is_under(folders: Sequence[str]) -> bool:
        names = (name.removeprefix("./").strip("/") for name in folders)
        return any(inside == "" if name in ("", ".") else commands.is_word(f"{name}/*", f"{inside}/") for name in names)

    return (not rule.under or is_under(rule.under)) and not is_under(rule.not_under)


def _on_branch(rule: Exact, branch: str) -> bool:
    return not rule.branch or (bool(branch) and any(commands.is_word(name, branch) for name in rule.branch))


def _text_in(rule: Exact, text: str, replaced: str = "") -> str | None:
    """What `text` finds, if both expressions are met."""
    found = expressions.found(rule.text, text) if rule.text else [""]
    # "Don't add X" is not about a line that had it before it was edited.
    if rule.loose and rule.text and replaced and Counter(found) <= Counter(expressions.found(rule.text, replaced)):
        return None
    if not found or (rule.lacks and expressions.found(rule.lacks, text)):
        return None
    return found[0].strip()


def _was_asked_for(rule: Exact, history: History) -> bool:
    latest = [past.event for past in history(entities.USER)[:1]] if rule.asked else []
    said = (event.text for event in latest if isinstance(event, UserMessage))
    return any(expressions.found(rule.asked, text, any_case=True) for text in said)
