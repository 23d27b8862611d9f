"""Rules as they come out of one sentence, before they are given their quote and scope."""

from collections.abc import Iterator

from coachtui.english.limits import read_limits
from coachtui.english.rule import READING, WHOLE_READERS, Rule, RuleKind
from coachtui.english.verb_phrases import VerbPhrase, read_deeds, read_look
from coachtui.events import READ
from coachtui.steps.commands import SUITE, TESTS, entities_of
from coachtui.steps.entities import CHANGE

_READS = (f"tool:{READ}", *(f"program:{name}" for name in WHOLE_READERS))


def draft(
    kind: RuleKind,
    targets: tuple[str, ...],
    *,
    wanted: tuple[str, ...] = (),
    exceptions: tuple[str, ...] = (),
    branches: tuple[str, ...] = (),
    change: str = "",
) -> Rule:
    targets = tuple(dict.fromkeys(targets))
    # Any run of the tests will do as a first step; whether it was the whole suite is too often unclear.
    wanted = tuple(dict.fromkeys(TESTS if pattern == SUITE else pattern for pattern in wanted))
    labelled = {"first" if kind == "order" else "use": wanted, "except": exceptions, "on": branches}
    parts = [f"{kind}:{','.join(sorted(targets))}"]
    parts += [f"{label}:{','.join(sorted(values))}" for label, values in labelled.items() if values]
    key = "|".join([*parts, change] if change else parts)
    of_files = _READS if change == READING else (CHANGE,)
    entities = of_files if kind == "path" else entities_of(targets)
    return Rule(kind, key, "", False, entities, targets, wanted, exceptions, branches, change)


def rules_against_all(text: str) -> Iterator[Rule]:
    """The rules for what follows a "don't"."""
    look, rest = read_look(text)
    if look:
        yield from rules_against(look, rest)
    deeds, rest = read_deeds(text)
    for deed in deeds:
        # A limit belongs to the last deed, and to those like it: "never commit or push to main".
        yield from rules_against(deed, rest if deed.on_files == deeds[-1].on_files else "")


def rules_against(deed: VerbPhrase, rest: str) -> Iterator[Rule]:
    """The rule that forbids a deed, within the limits that the rest of the sentence sets."""
    limits = read_limits(deed, rest)
    if limits is not None:
        yield draft(
            "path" if deed.on_files else "order" if limits.first else "command",
            limits.targets,
            wanted=limits.first,
            exceptions=limits.exceptions,
            branches=limits.branches,
            change=deed.change,
        )
