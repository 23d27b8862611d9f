"""Missing programs and modules in the bank: kind `missing`."""

from collections.abc import Iterator, Sequence

from coachtui.lessons import absences, cures
from coachtui.lessons.absences import Absence
from coachtui.lessons.verdicts import Lookup
from coachtui.lessons.view import Memory, just_now
from coachtui.memory.entry import Entry, Operation, Retire, Revise, SaveKnowledge
from coachtui.steps import effects
from coachtui.steps.entities import particular
from coachtui.steps.step import Step

_INSTALLED = "installed"


def _absence(entry: Entry) -> Absence:
    return Absence(**entry.data["absence"])


def learn_absences(step: Step, absent: Sequence[Absence], memory: Memory, returns: int = 2) -> list[Operation]:
    """Save what a result shows to be missing, and retire what it shows or makes present.

    Once something has gone missing again after `returns` installs, the machine is taken to be made anew for each
    session, and an install counts for that session alone.
    """
    operations: list[Operation] = [_save(absence, memory) for absence in absent]
    if absent:  # the command went no further, so it proves nothing else
        return operations
    for entry in _at_stake(step, memory):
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


def _at_stake(step: Step, memory: Memory) -> list[Entry]:
    if absences.installs_something(step):
        return memory.entries("missing")
    return memory.at_hand("missing", particular(step.entities) + absences.made_or_sought(step))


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
    lacks += f", which `{absence.through}` needs," if absence.through else ""
    text = lacks if absence.kind == "module" else f"`{absence.name}` was not found"
    return SaveKnowledge("missing", absence.key, text, absence.entities, data, quote=absence.line)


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
    call = absences.call_that_needs(step, absence, just_now(entry, step))
    if call is None and absence.kind == "module" and not just_now(entry, step):
        other = absences.call_that_needs(step, absence, any_interpreter=True)
        call = other if other and _lacks_it_too(other.program, absence, step, memory) else None
    return call and Lookup(absence.kind, absence.name, call.program)


def _lacks_it_too(interpreter: str, absence: Absence, step: Step, memory: Memory) -> bool:
    """For a module that has never been seen to work: `python` is as `python3`, and two misses foretell a third."""
    about = memory.about([f"program:{absence.name}", f"module:{absence.name}"])
    ways = [entry for entry in about if entry.kind == "missing"]
    if any(just_now(entry, step) or absences.call_that_needs(step, _absence(entry)) for entry in ways):
        return False
    twins = {interpreter, absence.interpreter} == {"python", "python3"}
    return (twins or len(ways) > 1) and absences.never_worked(absence.name, memory)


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
