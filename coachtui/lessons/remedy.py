"""Kind `remedy`: a known fix. Start this first, run it from there, give this name, turn that off."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from coachtui.lessons import cures, offers, traps
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.layouts import decoded
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Retire, Revise
from coachtui.shell import programs
from coachtui.shell.command import Call
from coachtui.shell.output import line_at, matches_in
from coachtui.steps import checks, effects, entities
from coachtui.steps.quoting import is_evasion, quoted
from coachtui.steps.step import Step, in_project
from coachtui.text import one_line

_STOPS_WAITING = r"(?i)run\b|watch|\bCI\b|exit|interactive"
_NEEDS_NO_ANSWER = rf"{_STOPS_WAITING}|editor|pager|yes|detach|batch|--no-|tail|time|once|count|(?:^| )-[cdyB](?: |$)"
_RUNS_A_PROGRAM = ("cargo run", "dotnet run")  # which alone gets what follows `--`
_NO_PROJECT = r"(?i)package\.json|go\.mod|main module|cargo\.toml|pyproject\.toml|pom\.xml|no configuration file"
_JOBS = frozenset({"test", "build", "lint", "typecheck", "check", "vet", "clippy", "dev", "start", "compile", "up"})
_TRUNKS = ("main", "master")
_WATCHES = r"(?i)watch(?:ing)? (?:mode|usage|for)|waiting for (?:file )?changes"
_SETS_UP = r"(?i)\b(?:up|(?:re)?start|dev|db|open|docker|init|seed|port-forward)\b|serve|migrat|generate|setup"
_A_NAME = r"(?i)package|workspace|project|scheme|service|target|module|crate"


class Wordings(NamedTuple):
    """The provider's patterns, by what went wrong."""

    hung: Sequence[str]
    unready: Sequence[str]
    lost: Sequence[str]


class Data(NamedTuple):
    trouble: str
    head: str
    folder: str
    clue: str
    """The words by which the error is known again."""
    instead: str = ""
    names: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    """Arguments that a call must have to fail so."""
    marks: tuple[str, ...] = ()
    """The options and variables that the failing call had. One with any other may fare differently."""
    setup: tuple[str, ...] = ()
    """What must be run first, as entities."""
    call: str = ""
    evidence: str = "F"
    """For a setup, a letter for each session that began without it."""
    every_job: bool = False
    """The folder has no project, so the program's other jobs fail there too."""


def learn(step: Step, memory: Memory, *patterns: Sequence[str]) -> Iterator[Operation]:
    wordings = Wordings(*patterns)
    entries = (
        memory.entries("remedy")
        if step.command.changes
        else memory.at_hand("remedy", entities.particular(step.entities), 0)
    )
    for entry, data in decoded(Data, entries):
        yield from _follow(entry, data, step, memory)
    call = effects.blamed_call(step) if effects.got_going(step) else None
    if call is None or not _doers(step):
        return
    alike = memory.runs(entities.TEST if entities.TEST in step.entities else f"program:{call.name}", 4)
    for run in (run for run in alike if run.signature and run.session == step.session and run.seq != step.seq):
        failed = memory.step(run.seq)
        if failed and step.number - failed.number <= traps.REACH and (found := _cure(failed, step, memory, wordings)):
            yield from _save(failed, *found, memory)
            return


def _doers(step: Step) -> list[Call]:
    return [call for call in step.command.calls[:60] if _is_about_a_trunk(call) or not programs.only_looks(call)]


def _is_about_a_trunk(call: Call) -> bool:
    return call.name == "git" and any(trunk in arg for arg in call.args[:8] for trunk in _TRUNKS)


def _trouble(failed: Step, wordings: Wordings) -> tuple[str, str, str]:
    """Its name, the words that show it, and their line."""
    line = failed.failure.line if failed.failure else ""
    message = f"{line}\n{failed.diagnostics}" if effects.is_brief(failed) else line
    texts = (f"{line}\n{failed.diagnostics[-400:]}", failed.diagnostics, message)
    for trouble, patterns, text in zip(Wordings._fields, wordings, texts, strict=True):
        for found in (found for pattern in patterns for found in matches_in(text, pattern)):
            return trouble, found[0], line_at(text, found.start())
    return "", "", ""


def _marks(call: Call) -> set[str]:
    own = call.args[: (*call.args, "--").index("--")] if programs.head(call) in _RUNS_A_PROGRAM else call.args
    options = {arg.partition("=")[0] for arg in own[:24] if re.match(r"--\w|-[A-Z]$|-[dpwy]$|[A-Z_]+=", arg)}
    return {*options, *call.env, *filter(None, (call.runner, call.remote))} - {"--verbose", "--quiet"}


def _cure(failed: Step, step: Step, memory: Memory, wordings: Wordings) -> tuple[Data, str] | None:
    before = effects.blamed_call(failed)
    if before is None or before.source or before.tool in effects.FILE_HANDLING or before not in _doers(failed):
        return None
    between = list(takewhile(lambda past: past.seq > failed.seq, memory.history(entities.ANY)[: traps.REACH + 1]))
    reruns = [past for past in between[1:] if entities.exactly(before) in past.entities and not past.failure]
    if any(past.command.changes for past in between) or reruns:  # then the work itself may have been the cure
        return None
    trouble, clue, line = _trouble(failed, wordings)
    if not trouble or "cd: " in line or "cd:1: " in line or traps.is_taken(failed, memory, "remedy"):
        return None
    if before.name == "git" and trouble == "lost" and not programs.only_looks(before):
        return None
    data = Data(trouble, programs.head(before), traps.folder_of(before, failed), clue, names=(before.name,))
    data = data._replace(marks=tuple(sorted(_marks(before))), call=entities.exactly(before))
    for call in (call for call in _doers(step) if effects.worked(step, call)):
        if trouble == "unready":
            found = _set_up(data, before, call, between)
        else:
            found = _unhung(data, before, call, failed) if trouble == "hung" else _found(data, before, call, step, line)
        if found:
            return found, line
    return None


def _added(before: Call, call: Call) -> list[str] | None:
    """What a call has beyond a failed one; None unless that is the only difference."""
    if (call.program, call.cwd, call.runner) != (before.program, before.cwd, before.runner):
        return None
    added = [f"{name}={value}" for name, value in call.env.items() if name not in before.env]
    added += [arg for arg in call.args if arg not in before.args]
    return added if set(before.args) <= set(call.args) and not any(map(is_evasion, added)) else None


def _as(call: Call, before: Call, limit: int = 80) -> str:
    variables = [f"{name}={value}" for name, value in call.env.items() if name not in before.env and name != "PATH"]
    args = (f"'{arg}'" if " " in arg else arg for arg in call.args)
    return f"as `{one_line(' '.join((*variables, call.runner, call.program, *args)), limit)}`"


def _unhung(data: Data, before: Call, call: Call, failed: Step) -> Data | None:
    added = _added(before, call) or []
    if checks.is_test_run(before):  # fewer tests end sooner too, and that is another job
        another_runner = checks.is_test_run(call) and programs.head(call) != data.head
        was_watching = re.search(_WATCHES, failed.diagnostics) is not None
        is_cure = re.search(_STOPS_WAITING, " ".join(added)) is not None or (another_runner and was_watching)
    else:
        # What is merely slow ends the second time, whatever flag it is given.
        settings = " ".join(word for word in added if word.startswith("-") or "=" in word)
        is_cure = bool(re.search(_NEEDS_NO_ANSWER, settings)) and "timeout" not in before.wrappers
    return data._replace(instead=_as(call, before)) if is_cure else None


def _found(data: Data, before: Call, call: Call, step: Step, line: str) -> Data | None:
    if (call.program, call.runner) != (before.program, before.runner):
        return None
    if call.name == "git":  # branches come and go, but for the trunk
        wrong = tuple(old for old, new in _swaps(before, call) if _other_trunk(old) == new)
        return data._replace(instead=_as(call, before), wrong=wrong, head="git") if wrong else None
    if re.search(r"\w\.\w{1,4}[:(]\d", line):  # it is the code that lacks something
        return None
    named = tuple(arg for arg in effects.operands(before) if traps.mentions(line, arg))
    if call.cwd != before.cwd:
        folder = traps.folder_of(call, step)
        where = f"in `{folder}`" if folder else "in the project's root"
        if call.args != before.args:
            return None
        if re.search(_NO_PROJECT, line) and _is_a_job(before):
            return data._replace(instead=where, every_job=True)
        return data._replace(instead=where, wrong=named)
    if added := _added(before, call):
        is_option = added[0].startswith("-") or "=" in added[0]
        return data._replace(instead=_as(call, before), wrong=named) if is_option and len(added) < 4 else None
    for old, new in _swaps(before, call):
        if re.search(r"^-|\.\w{1,4}$", old):
            return None
        option = before.args[before.args.index(old) - 1]
        is_blamed = len(option) > 4 and option.startswith("-") and traps.mentions(line, option.lstrip("-"))
        if is_blamed or old.strip("./") in new or new in old or (old in named and re.search(_A_NAME, line)):
            return data._replace(instead=_as(call, before, 120), wrong=(old,), head=before.name)
    return None


def _is_a_job(call: Call) -> bool:
    return not _JOBS.isdisjoint(programs.head(call).split()[1:])


def _swaps(before: Call, call: Call) -> list[tuple[str, str]]:
    """The one argument that took another's place, if that is all that differs."""
    old, new = (
        [arg for arg in one.args if arg not in other.args and arg not in cures.CHATTER]
        for one, other in ((before, call), (call, before))
    )
    return [(old[0], new[0])] if len(old) == len(new) == 1 else []


def _other_trunk(revision: str) -> str:
    old, new = _TRUNKS if _TRUNKS[0] in revision else reversed(_TRUNKS)
    return revision.replace(old, new)


def _sets_up(call: Call) -> bool:
    return not checks.is_test_run(call) and re.search(_SETS_UP, " ".join((call.name, *call.args[:6]))) is not None


def _set_up(data: Data, before: Call, call: Call, between: list[Step]) -> Data | None:
    if (call.name, call.args, call.cwd) != (before.name, before.args, before.cwd):
        return None
    calls = [each for past in reversed(between) if not past.failure for each in effects.working_calls(past)]
    tools = [each for each in calls if each.tool not in ("git", "kill", *effects.FILE_HANDLING) and not each.source]
    setups = [each for each in tools if each.args != call.args and _sets_up(each)]
    if not 0 < len(setups) < 3:
        return None
    commands = " and ".join(_as(each, each).removeprefix("as ") for each in setups)
    return data._replace(instead=f"after {commands}", setup=tuple(f"run:{programs.head(each)}" for each in setups))


def _save(failed: Step, data: Data, line: str, memory: Memory) -> Iterator[Operation]:
    key = " ".join(filter(None, (data.trouble, data.head, data.folder, *data.wrong)))
    old = memory.find(f"remedy {key}")
    if old and not old.retired:
        yield Revise(old.id, data={"instead": data.instead, "setup": data.setup})
        return
    call = effects.blamed_call(failed)
    about = [f"run:{data.head}" if " " in data.head and not data.every_job else f"program:{data.names[0]}"]
    command = one_line(" ".join((call.program, *call.args)) if call and (data.wrong or data.setup) else data.head, 60)
    yield traps.save("remedy", key, f"`{command}` failed with {quoted(line, 90)}", about, data, failed, line)


def _call_at_risk(data: Data, step: Step) -> Call | None:
    for call in step.command.calls[:60]:
        is_swap = bool(data.wrong) and data.head == call.name
        is_sibling = data.every_job and call.name in data.names and _is_a_job(call)
        if (
            not (is_swap or is_sibling or programs.head(call) == data.head)
            or traps.folder_of(call, step) != data.folder
        ):
            continue
        if set(data.wrong) <= set(call.args) and (is_swap or data.setup or not _may_cure(data, call)):
            is_at_risk = programs.only_looks(call) == (data.head == "git")
            return call if is_at_risk and not (call.guarded or call.conditional) else None
    return None


def _may_cure(data: Data, call: Call) -> bool:
    """Any new option may do what another option did. Few do what a folder or a variable did."""
    new = _marks(call).difference(data.marks)
    by_setting = data.trouble == "lost" and re.match(r"in |as `\w+=", data.instead) is not None
    return any(not (by_setting and cures.is_idle(mark)) for mark in new)


def _is_set_up(data: Data, step: Step, memory: Memory) -> bool:
    coming = {f"run:{programs.head(call)}" for call in step.ahead.calls + step.command.calls}
    return any(entity in coming or memory.history(entity) for entity in data.setup)


def _recurs(data: Data, step: Step) -> bool:
    return step.failure is not None and data.clue in f"{step.failure.line}\n{step.diagnostics}"


def _follow(entry: Entry, data: Data, step: Step, memory: Memory) -> Iterator[Operation]:
    call = _call_at_risk(data, step)
    if call and _recurs(data, step):
        is_first = len(memory.history(data.call)) == 1 and entry.session != step.session
        yield Revise(entry.id, data={"evidence": (data.evidence + "F" * is_first)[-10:]}, support=1)
    elif data.setup:
        is_first = call is not None and entities.exactly(call) == data.call and len(memory.history(data.call)) == 1
        if is_first and effects.got_going(step) and not _is_set_up(data, step, memory):
            yield Revise(entry.id, data={"evidence": f"{data.evidence}S"[-10:]}, against=1)
    elif call and effects.worked(step, call):
        yield Revise(entry.id, against=1, retired="it worked")
    elif _may_end(data, step):
        yield Retire(entry.id, "the project's build files have changed")


def _may_end(data: Data, step: Step) -> bool:
    if data.instead.startswith("in "):
        folders = (in_project(change.path.rpartition("/")[0], step.scene) for change in step.command.changes)
        return data.folder in folders and traps.rewrites_manifest(step, "")
    return traps.rewrites_manifest(step, f'"{data.wrong[0]}' if data.wrong else data.head.rpartition(" ")[2])


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    """A service may still be up from the last session. So a setup is told after the error, until that is usual."""
    call = _call_at_risk(data, step)
    if call is None or (step.result is not None and not (data.setup and _recurs(data, step))):
        return None
    if data.setup and _is_set_up(data, step, memory):
        return None
    if data.setup and step.result is None:
        is_first = entities.exactly(call) == data.call and not memory.history(data.call)
        if not (is_first and data.evidence.endswith("FF")):
            return None
    cure = offers.cure_of(entry, step, memory)
    words = programs.head(call) if data.every_job else ""
    return Match(True, words, cure=cure) if cure or step.result is None else None


KIND = Kind("remedy", Data, learn, match, offers.line, reason="failure")
