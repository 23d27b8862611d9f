"""Edits to constants and names, taken from the values that the provider was seen to handle."""

import ast
import math
import typing
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from coachtui import provider
from coachtui.events import Outcome, Reason
from coachtui.memory.entry import Entry, Scope
from coachtui.repair.agent.ideas.conditions import sequence
from coachtui.repair.agent.ideas.idea import Idea, literal
from coachtui.repair.agent.tracing import Trace

_VOCABULARIES = [typing.get_args(kind) for kind in (Scope, Outcome, Reason, provider.Trouble)]
_USUAL = (3, 10, 30, 100, 3_600, 86_400, 1, 0)
_UNITS = (86_400, 3_600, 60)  # in seconds


def _is_number(value: object) -> bool:
    return type(value) in (int, float) and math.isfinite(typing.cast(float, value))


def thresholds(trace: Trace) -> Iterator[Idea]:
    for node in trace.covered():
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and _is_number(node.value):
            old = node.value
            blind = [old * 2, old / 2, old + 1, old - 1, old * 10, old / 10, *_USUAL]
            is_a_factor = isinstance(getattr(trace.code.parent[node], "op", None), ast.Mult)
            tried = (*(_UNITS if is_a_factor else ()), *(_like(old, new) for new in _past_the_values(trace, node, old)))
            for new in dict.fromkeys((*tried, *(_like(old, new) for new in blind))):
                if new != old:
                    title = "Raise a threshold" if new > old else "Lower a threshold"
                    yield Idea(node, repr(new), title, gist=f"It moves a limit from {old:g} to {new:g}.")


def measures(trace: Trace) -> Iterator[Idea]:
    """In a comparison: a limit given a unit of time, or a step's time or number counted from an entry's."""
    code = trace.code
    for node in trace.covered():
        if not (isinstance(code.parent[node], ast.Compare) and any(map(_is_number, trace.values.get(node, ())))):
            continue
        if isinstance(node, ast.Name) and node.id in code.constants:
            yield from (Idea(node, f"{node.id} * {unit:_}", "Give a limit its unit") for unit in _UNITS)
        elif isinstance(node, ast.Attribute):
            for name, values in trace.variables(node).items():
                if not values or hasattr(values[-1], node.attr):
                    yield Idea(node, f"{code.text(node)} - {name}.{node.attr}", "Compare a difference")


def _past_the_values(trace: Trace, node: ast.Constant, old: float) -> Iterator[float]:
    """What the number would have to be for a comparison that it is part of to go the other way; with a margin first."""
    for own, other in _compared(trace, node):
        pairs = [pair for pair in zip(own, other, strict=False) if all(map(_is_number, pair))]
        for side, seen in list(dict.fromkeys(reversed(pairs)))[:4]:
            for edge in dict.fromkeys([old + seen - side, old * seen / side if side else old]):
                nudge = (1 if isinstance(old, int) else 0.05) * (1 if edge >= old else -1)
                yield from (edge * (2 if nudge > 0 else 0.5), edge + 2 * nudge, edge + nudge, edge)


def _compared(trace: Trace, node: ast.expr) -> Iterator[tuple[list[Any], list[Any]]]:
    """For each comparison that a constant is part of: the values of its own side, and of the other."""
    home = trace.code.home(node)
    for use in trace.uses[home] if home in trace.code.constants else [node]:
        for side in trace.code.lineage(use):
            parent = trace.code.parent[side]
            if isinstance(parent, ast.Compare):
                other = parent.comparators[0] if side is parent.left else parent.left
                yield trace.values.get(side, []), trace.values.get(other, [])
                break


def _like(old: float, new: float) -> float:
    """Of the old number's type, and no finer than two digits: an exact value would only fit one example."""
    rounded = float(f"{new:.2g}")
    return round(rounded) if isinstance(old, int) else rounded


def words(trace: Trace) -> Iterator[Idea]:
    """A string for one that it was compared with, one of its own vocabulary, or a key or kind that memory has."""
    seen = [value for values in trace.values.values() for value in values]
    entries = [e for value in seen for e in (value if type(value) is list else [value]) if isinstance(e, Entry)]
    spelled = [node.value for node in trace.code.behaviour() if isinstance(node, ast.Constant)]
    known = [*(entry.kind for entry in entries), *(key for entry in entries for key in entry.data), *spelled]
    for node in trace.covered():
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and _is_word(node.value):
            kin = [word for vocabulary in _VOCABULARIES if node.value in vocabulary for word in vocabulary]
            misspelt = get_close_matches(node.value, [word for vocabulary in _VOCABULARIES for word in vocabulary])
            others = [value for _, other in _compared(trace, node) for value in other]
            for word in dict.fromkeys(filter(_is_word, [*others, *(kin or [*misspelt, *known])])):
                yield Idea(node, literal(word), "Change a word")
        elif isinstance(node, ast.Tuple | ast.List) and all(isinstance(item, ast.Constant) for item in node.elts):
            members = ast.literal_eval(node)
            kin = [word for vocabulary in _VOCABULARIES if set(members) & set(vocabulary) for word in vocabulary]
            others = [value for _, other in _compared(trace, node) for value in other]
            for word in dict.fromkeys(filter(_is_word, [*others, *kin, *_entity_kinds(trace, members)])):
                if word not in members:
                    yield Idea(node, sequence(trace.code, node, node.elts, literal(word)), "Add a case")


def _entity_kinds(trace: Trace, members: typing.Sequence[object]) -> list[str]:
    kinds = [entity.partition(":")[0] for step in trace.steps for entity in step.entities]
    return kinds if any(member in kinds for member in members) else []


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value) < 24 and value.isidentifier()


def names(trace: Trace) -> Iterator[Idea]:
    """A field, a variable or a constant for another one that holds the same kind of value."""
    code = trace.code
    constants = {name: [trace.names[name]] for name in code.constants if name not in ("PROVIDER_ID", "SCHEMA_VERSION")}
    for node in trace.covered():
        kinds = {_kind(value) for value in trace.values.get(node, ())}
        if isinstance(node, ast.Name):
            pool = constants if node.id in constants else trace.variables(node)
            for name, values in pool.items() if node.id in pool else ():
                # Two thresholds that happen to be equal are not one.
                alike = kinds & set(map(_kind, values)) and not (pool is constants and int in kinds)
                if name != node.id and (alike or not trace.uses[name]):
                    yield Idea(node, name, f"Use `{name}` for `{node.id}`")
        elif isinstance(node, ast.Attribute):
            for owner in trace.values.get(node.value, [])[-1:]:
                for field in getattr(owner, "_fields", ()):
                    kind = _kind(getattr(owner, field))
                    if field != node.attr and (kind in kinds or type(None) in (kind, *kinds)):
                        yield Idea(node, f"{code.text(node.value)}.{field}", f"Use `{field}` for `{node.attr}`")


def _kind(value: object) -> type:
    return int if type(value) is float else type(value)
