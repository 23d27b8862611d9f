"""A rule as an entry of the bank."""

import json
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from coachtui.events import EMPTY
from coachtui.exact import triggers
from coachtui.exact.ground import Ground
from coachtui.exact.rule import Exact
from coachtui.lessons.kind import decode
from coachtui.memory.entry import Entry, SaveKnowledge, Scope
from coachtui.text import digest

KINDS = ("rule", "requirement")
"""A rule that is checked only at a finish is a `requirement`, which is where every provider looks for those."""

Origin = Literal["read", "compiled", "added", "file", "learnt"]
"""`read` by patterns, `compiled` or `learnt` by a model, `added` by a person, or in a rules `file` that is followed."""


class Data(NamedTuple):
    file: str = ""
    """Where its words stand, if in a file."""
    line: int = 0
    exact: Mapping[str, Any] = EMPTY
    origin: Origin = "read"
    follows: str = ""
    """The file from which it was taken. It holds in the sessions that have loaded that."""
    trees: Mapping[str, str] = EMPTY
    """The working trees whose copy of that file has it, each with the digest of that copy."""
    folder: str = ""
    globs: tuple[str, ...] = ()
    block: str = ""
    """The digest of its line, by which it is known to have been compiled since."""
    plan: bool = False
    strict: bool = False
    resting: str = ""
    """Why it holds nothing until the user wakes it."""
    overridden_in: tuple[str, ...] = ()
    excused: str = ""
    """The one request in which the user has allowed what it holds, as a model read their message."""
    # Format 1 had these.
    rule: Mapping[str, Any] = EMPTY
    requirement: Mapping[str, Any] = EMPTY
    waived: str = ""

    @property
    def ground(self) -> Ground:
        return Ground(self.folder, self.globs, anywhere=self.origin in ("read", "learnt") and not self.file)


def data_of(entry: Entry) -> Data:
    """Empty for an entry of another kind."""
    return decode(Data, entry.data) if entry.kind in KINDS else Data()


def rules_of(entry: Entry) -> list[Exact]:
    """One, unless the entry is of format 1 or is no rule."""
    data = data_of(entry)
    if data.exact or not (data.rule or data.requirement.get("quote")):
        return [Exact.from_data(data.exact)] if data.exact else []
    from coachtui.lessons.rule import format1

    return list(format1.of_rule(data.rule) if data.rule else format1.of_requirement(data.requirement))


def key_of(rule: Exact, data: Data) -> str:
    """Rules of the chat that check the same are one rule, however they were worded."""
    checks = rule._replace(says="") if data.ground.anywhere else rule
    return f"rule {data.origin} {digest(json.dumps([data.follows, checks.as_data()]))}"


def saved(rule: Exact, data: Data, scope: Scope = "project") -> SaveKnowledge:
    only_at_a_finish = rule.finish and not (rule.run or rule.paths or rule.read or rule.tool)
    entities = triggers.of_rule(rule)
    entities += (f"file:{data.follows}",) if data.follows else ()
    entities += (quoting(rule.source),) if rule.source else ()
    content = {name: value for name, value in data._replace(exact=rule.as_data())._asdict().items() if value}
    kind = KINDS[only_at_a_finish]
    return SaveKnowledge(
        kind, key_of(rule, data), rule.says, entities, {"file": "", **content}, scope, "user", rule.says
    )


def quoting(source: str) -> str:
    """The entity of the exact rules that name a file as their `source`."""
    return f"quotes:{source}"
