"""Missing programs and modules in the bank: kind `missing`."""

from collections.abc import Iterator, Sequence

from coachtui.bookkeeping.verdicts import Lookup
from coachtui.bookkeeping.view import Memory, just_now
from coachtui.memory.entry import Entry, Operation, Retire, Revise, SaveKnowledge
from coachtui.signals import absences, cures, effects
from coachtui.signals.absences import Absence
from coachtui.signals.step import Step

_INSTALLED = "installed"


def _absence(entry: Entry) -> Absence:
    return Absence(**entry.data["absence"])


def learn_absences(step: Step, absent: Sequence[Absence], memory: Memory, returns: int = 2) -> list[Operation]:
    """Save what a result shows to be missing, and retire what it shows or makes present.

    Once something has gone missing again after `returns` installs, the machine is taken to be made anew for each
    session, and an install counts for that session alone.
    """
    operations: list[Operation] = [_save(absence, memory) for absence in absent]
    if absent:
        return operations
    for entry in memory.entries("missing"):
        absence = _absence(entry)
        if entry.data["installed_in"] == step.session:
            continue
        if absences.shows_present(step, absence):
            operations.append(Revise(entry.id, against=1, retired="it worked"))
        elif absences.may_supply(step, absence, just_now(entry, step)):
            passing = Revise(entry.id, data={"installed_in": step.session})
            operations.append(Retire(entry.id, _INSTALLED) if entry.data["returns"] < returns else passing)
        elif just_now(entry, step):
            operations += _note_substitute(entry, step, memory)
    return operations


def _save(absence: Absence, memory: Memory) -> SaveKnowledge:
    old = memory.find(absence.key)
    kept = old.data if old else {}
    data = {
        "instead": "",
        **kept,
        "absence": absence._asdict(),
        "names": [absence.name],
        "returns": kept.get("returns", 0) + bool(old and old.retired == _INSTALLED),
        "installed_in": "",
    }
    lacks = f"`{absence.interpreter}` had no module `{absence.name}`"
    text = lacks if absence.kind == "module" else f"`{absence.name}` was not found"
    return SaveKnowledge("missing", absence.key, text, (absence.entity,), data, quote=absence.line)


def _note_substitute(entry: Entry, step: Step, memory: Memory) -> Iterator[Operation]:
    failed = memory.step(entry.seq) if entry.data.get("answered") != entry.seq else None
    wanted = absences.call_for(failed, _absence(entry)) if failed else None
    if failed and wanted and (instead := cures.substitute(step, failed, wanted)):
        recent = [*entry.data.get("substitutes", ()), instead][-5:]
        usual = max(reversed(recent), key=recent.count)
        yield Revise(entry.id, data={"instead": usual, "substitutes": recent, "answered": entry.seq})


def missing_for(entry: Entry, step: Step, memory: Memory) -> Lookup | None:
    """What an action would find missing, going by a `missing` entry; None if it does not need that, or not there."""
    absence = _absence(entry)
    if entry.data["installed_in"] == step.session:
        return None
    call = absences.call_that_needs(step, absence)
    if call is None and absence.kind == "module" and _missing_everywhere(absence, step, memory):
        call = absences.call_that_needs(step, absence, any_interpreter=True)
    return call and Lookup(absence.kind, absence.name, call.program)


def _missing_everywhere(absence: Absence, step: Step, memory: Memory) -> bool:
    """Earlier sessions looked for it in two ways and never found it, so one more interpreter is unlikely to have it."""
    ways = [entry for entry in memory.about([f"program:{absence.name}", absence.entity]) if entry.kind == "missing"]
    if len(ways) < 2 or any(e.session == step.session or absences.call_that_needs(step, _absence(e)) for e in ways):
        return False
    return absences.never_worked(absence.name, memory)


def tries_another_way(entry: Entry, step: Step, memory: Memory) -> bool:
    """Whether an action, soon after the failure that an entry rests on, looks like an attempt at a cure."""
    failed = memory.step(entry.seq) if just_now(entry, step, 8) else None
    if failed is None:
        return False
    if entry.kind != "missing":
        return cures.varies(step, failed)
    call, before = effects.blamed_call(step), effects.blamed_call(failed)
    # A module may be the project's own, and then the folder and the search path decide.
    moved = call and before and (call.cwd != before.cwd or "sys.path" in call.source)
    return _absence(entry).kind == "module" and bool(moved)
