"""Kind `operand`: a script, subcommand, flag, value or path that a program has rejected. Each is its own lesson."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.lessons import offers, traps
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.layouts import data_of, decoded
from coachtui.lessons.operand import parts
from coachtui.lessons.operand.parts import Part, Wordings
from coachtui.lessons.verdicts import Lookup
from coachtui.lessons.view import Memory, just_now
from coachtui.memory.entry import Entry, Operation, Retire, Revise
from coachtui.shell import programs
from coachtui.shell.command import Call, Change
from coachtui.shell.installs import installs
from coachtui.steps import checks, effects, entities, paths
from coachtui.steps.quoting import quoted, suggested
from coachtui.steps.step import Step

_SUPPLYING = (
    r"(?:\w+ )?(?:install|upgrade) |cargo (?:new|init) |(?:self update|self-update|pkg set) "
    r"|(?:brew|rustup|npm|pnpm) update "
)
_INSTALLED = ("/bin/", "/usr/", "/opt/")
_NEW_TREE = ("pull", "merge", "rebase", "checkout", "switch", "stash pop")


class Data(NamedTuple):
    part: Part
    names: tuple[str, ...] = ()
    instead: str = ""
    hint: str = ""
    """What the error itself suggests."""
    flags: tuple[str, ...] = ()
    """Those that failing calls had."""
    spared: tuple[str, ...] = ()
    """Flags with which the part works."""
    own: bool = False
    """The program is the project's, so an edit can teach it the part."""
    answered: int = 0
    """The failure for which a cure has been noted."""


def learn(step: Step, memory: Memory, *patterns: Sequence[str]) -> Iterator[Operation]:
    # Tests that ran may print any error.
    is_rejected = step.failure is not None and not (checks.red_summary(step) or checks.verdict(step) == "green")
    saves = [_save(step, memory, *found) for found in parts.named(step, Wordings(*patterns))] if is_rejected else []
    yield from saves
    if saves:
        return
    supplies = step.command.changes or any(map(_is_supplier, step.command.calls[:60]))
    entries = (
        memory.entries("operand")
        if supplies
        else memory.at_hand("operand", entities.particular(step.entities), traps.REACH)
    )
    for entry, data in decoded(Data, entries):
        yield from _follow(entry, data, step, memory)


def _flags(call: Call) -> set[str]:
    return {flag.rpartition(" ")[2] for flag in entities.flags(call)}


def _save(step: Step, memory: Memory, part: Part, call: Call, line: str) -> Operation:
    key = " ".join(filter(None, part))
    data = data_of(Data, memory.find(f"operand {key}")) or Data(part)
    output = step.result.output if step.result and part.role != "ignored" else ""
    hint = suggested(output[max(output.find(line[:40]), 0) :], part.name) or data.hint
    is_own = (
        bool(call.entry and not call.entry.startswith(_INSTALLED))
        or " run " in programs.head(call)
        or traps.mentions(step.scene.root, call.name)
    )
    flags = tuple(sorted({*data.flags, *_flags(call)}))[:20]
    data = data._replace(names=(part.name if part.role == "script" else call.name,), hint=hint, flags=flags, own=is_own)
    text = f"{parts.in_words(part, call, step)} failed with {quoted(line, 90)}"
    return traps.save("operand", key, text, parts.entities_of(part, call), data, step, line)


def _follow(entry: Entry, data: Data, step: Step, memory: Memory) -> Iterator[Operation]:
    call = _call_with(data, step)
    if _may_supply(data, step, just_now(entry, step, traps.REACH)) and not step.failure:
        yield Retire(entry.id, "it may have been added")
    elif call and (effects.worked(step, call) or _got_further(data, step)):
        new = _flags(call).difference(data.flags) if data.part.role in ("text", "command") else set()
        if new:
            yield Revise(entry.id, data={"spared": sorted({*data.spared, *new})})
        else:
            yield Revise(entry.id, against=1, retired="it worked")
            return
    if just_now(entry, step, traps.REACH) and data.answered != entry.seq and effects.got_going(step):
        from coachtui.lessons.operand.replacements import replacement

        failed = memory.step(entry.seq)
        wanted = failed and next((each for each in failed.command.calls if parts.has(each, data.part, failed)), None)
        if failed and wanted and (instead := replacement(data.part, wanted, failed, step)):
            yield Revise(entry.id, data={"instead": instead, "answered": entry.seq})


def _got_further(data: Data, step: Step) -> bool:
    """A script that finds fault with the code is there."""
    finds_fault = checks.red_summary(step) or re.search(r"\w\.[a-z]{1,4}[:(]\d", step.diagnostics)
    return data.part.role in ("script", "file") and bool(finds_fault) and len(effects.working_calls(step)) == 1


def _call_with(data: Data, step: Step) -> Call | None:
    spared = {*data.spared, *re.findall(r"`(-[\w-]+)`", data.hint)} if data.part.role in ("text", "command") else set()
    calls = (call for call in step.command.calls[:60] if parts.has(call, data.part, step))
    return next((call for call in calls if spared.isdisjoint(_flags(call))), None)


def _is_supplier(call: Call) -> bool:
    words = " ".join((*call.args[:2], ""))
    return bool(installs(call) or re.match(_SUPPLYING, words) or re.match(_SUPPLYING, f"{call.name} {words}"))


def _is_named_for(name: str, change: Change) -> bool:
    """A new file may itself be a target, as `tests/api.rs` is."""
    return change.how == "write" and change.path.rpartition("/")[2].partition(".")[0] == name


def _may_supply(data: Data, step: Step, just_failed: bool) -> bool:
    """Whether an action, or one sent with it, may add the part."""
    part, changes = data.part, step.ahead.changes + step.command.changes
    calls = [call for call in step.ahead.calls + step.command.calls if _is_supplier(call)]
    calls = [call for call in calls if not parts.has(call, part, step)]  # `uv install` does not bring `install`
    if part.role == "file":
        return any(change.path.endswith(part.name) and change.how != "delete" for change in changes)
    if part.role == "ignored":  # a file that is forced in is tracked from then on, unlike a folder
        forced = any(
            part.name in call.args and "-f" in call.args and "." in part.name[1:] for call in step.command.calls
        )
        return forced or any(change.path.endswith(("ignore", "/exclude")) for change in changes)
    name = part.name.lstrip("-")
    brought = set(re.findall(r"[\w:]+", " ".join(arg for call in calls for arg in call.args)))
    brought.update(call.name for call in calls if not installs(call))  # a program that upgrades itself
    if part.role in ("script", "name"):
        adding = calls + [call for call in step.command.calls[:60] if part.role == "name" and "add" in call.args[:1]]
        is_given = any(traps.mentions(" ".join(call.args).replace(".", " "), name) for call in adding)
        is_made = part.role == "name" and any(_is_named_for(name, change) for change in changes)
        return is_given or is_made or traps.rewrites_manifest(step, name)
    if not brought.isdisjoint((*data.names, name)) or (just_failed and effects.installs_something(step)):
        return True
    if not any(paths.is_code(change.path) or change.path.endswith(".sh") for change in changes):
        return False
    if data.own:
        text = traps.new_text(step)
        return text is None or traps.mentions(text, name) or traps.mentions(text, part.name)
    return part.name.startswith("--") and traps.mentions(traps.new_text(step) or "", part.name)


def _is_worth_a_retry(entry: Entry, data: Data, call: Call, step: Step, memory: Memory) -> bool:
    """Whether something has happened, since a failure in this session, that the agent may rightly count on."""
    if data.part.role in ("script", "file", "name"):
        return any(traps.since(entry, f"run:git {verb}", memory) for verb in _NEW_TREE)
    if not just_now(entry, step, traps.REACH) or programs.only_looks(call):
        return False
    if data.part.role == "command":
        return not _flags(call) <= set(data.flags)
    return data.part.role != "ignored" and not data.instead and bool(traps.since(entry, entities.CHANGE, memory))


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    call, part = _call_with(data, step), data.part
    if call is None or call.guarded or call.conditional:
        return None
    if _may_supply(data, step, just_now(entry, step, traps.REACH)):
        return None
    if traps.is_said_to_be_changed(entry, memory):
        return None
    if entry.session == step.session and _is_worth_a_retry(entry, data, call, step, memory):
        return None
    cure = offers.cure_of(entry, step, memory)
    if part.role == "ignored":
        cure = cure or "the other paths can be added without it"
    elif (part.subject, part.name) == ("sed", "-i"):
        cure = cure or "BSD's sed takes `-i ''`"
    elif part.subject == "sed" and part.name.startswith("-i "):
        cure = "GNU's sed takes `-i` alone"
    path = f"{call.cwd}/{part.name}" if call.cwd else part.name
    lookup = Lookup(part.role, path) if part.role in ("script", "file") and not call.remote else None
    return Match(True, "", unless=lookup, cure=cure)


KIND = Kind("operand", Data, learn, match, offers.line, reason="failure")
