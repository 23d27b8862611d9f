"""Adding exact rules, and switching any rule. Each is one transaction that `memory undo` can take back."""

import os
from collections.abc import Sequence
from typing import Literal

from coachtui.coach import rule_files
from coachtui.errors import CoachError
from coachtui.exact import files
from coachtui.exact.rule import Exact
from coachtui.lessons.rule import standing
from coachtui.lessons.rule.entries import Data, Origin, data_of, rules_of, saved
from coachtui.lessons.rule.following import folder_of
from coachtui.manage.editing import apply, entry_named
from coachtui.memory.entry import Entry, Retire, Revise
from coachtui.memory.marks import by_person
from coachtui.memory.redaction import redact_data
from coachtui.memory.store import Store

Switch = Literal["on", "off", "strict"]
MEANINGS = {
    "on": "is on: it holds, and asking again passes it",
    "off": "is off",
    "strict": "is strict: asking again does not pass it",
}


def add(store: Store, rules: Sequence[Exact], origin: Origin = "added", lines: Sequence[int] = ()) -> list[Entry]:
    """A rule that is there already stays as it is. `lines` are those of the rules' sources."""
    for rule in rules:
        if redact_data(rule.as_data()) != rule.as_data() and origin == "added":
            raise CoachError(f'the rule "{redact_data(rule.says)}" seems to hold a secret, which would not be stored')
    with store.transaction():
        saves = [
            saved(rule, Data(rule.source, line, origin=origin, folder=folder_of(rule.source)))
            for rule, line in zip(rules, lines or [0] * len(rules), strict=True)
        ]
        new = {save.key: save for save in saves if (old := store.bank.find(save.key)) is None or old.retired}
        apply(store, list(new.values()), by_person(store))
        return [entry for key in dict.fromkeys(save.key for save in saves) if (entry := store.bank.find(key))]


def add_to_file(path: str, rules: Sequence[Exact]) -> int:
    """Append those that the file lacks, and return how many. All that it has stays as it is written."""
    known = files.read_file(path) if os.path.exists(path) else []
    new = [rule for rule in dict.fromkeys(rules) if rule not in known]
    if new:
        from coachtui.text import decoded

        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "ab+") as file:
            file.seek(0)
            old = decoded(file.read()).rstrip()
        text = f"{old}\n\n".lstrip() + files.as_toml(new)
        files.read_text(text, path)  # a file that keeps its rules in an inline list cannot be appended to
        with open(path, "w", encoding="utf-8", newline="") as file:
            file.write(text)
    return len(new)


def team_file(root: str) -> str:
    path = os.path.join(root, rule_files.TEAM_FILE)
    if not os.path.realpath(path).startswith(os.path.join(root, "")):
        raise CoachError(f"{path} is a link that leads out of the project, so it is neither read nor written")
    return path


def rule_named(store: Store, entry_id: str) -> Entry:
    entry = entry_named(store, entry_id)
    if not rules_of(entry):
        raise CoachError(f"{entry.id} is no rule; `coachtui rules` shows the ids")
    return entry


def switch(store: Store, entry_id: str, to: Switch) -> Entry:
    """`on` also wakes a resting rule, and relaxes a strict one."""
    with store.transaction():
        entry = rule_named(store, entry_id)
        data = {**(standing.woken(entry).data or {}), "strict": to == "strict"}
        revise = Revise(entry.id, data=data, muted=to == "off", votes=max(-entry.votes, 0))
        return next(iter(apply(store, [revise], by_person(store))), entry)


def remove(store: Store, entry_id: str) -> Entry:
    with store.transaction():
        entry = rule_named(store, entry_id)
        if follows := data_of(entry).follows:
            raise CoachError(f"{entry.id} follows {follows}: edit that file, or `coachtui rules off {entry.id}`")
        return next(iter(apply(store, [Retire(entry.id, "a person removed it")], by_person(store))), entry)
