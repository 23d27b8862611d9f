"""Rules as they come out of one sentence, before they are given their quote and scope."""

from coachtui.signals.words.commands import SUITE, TESTS, entities_of
from coachtui.signals.words.rule import Rule, RuleKind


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
    entities = ("act:change",) if kind == "path" else entities_of(targets)
    return Rule(kind, key, "", False, entities, targets, wanted, exceptions, branches, change)
