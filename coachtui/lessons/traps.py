"""What the kinds share that learn a project's traps: `operand`, `argument`, `sandbox`, `barred` and `remedy`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from coachtui.events import SHELL
from coachtui.lessons.kind import encode, shared
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, SaveProcedure
from coachtui.shell.command import Call
from coachtui.shell.output import is_shown, line_at, matches_in
from coachtui.steps import entities
from coachtui.steps.step import Step, in_project

REACH = 8
"""The steps after a failure in which the agent may still be dealing with it."""

Tally = Mapping[str, str]
"""For each kind of call, a letter for each of its latest runs, oldest first: F where the error came, S where not."""

_ANY_HOST = frozenset({"", "plain", "api"})
_WINDOW = 10
_MAX_RUNGS = 40
_CHANGED = (
    r"(?i)\b(?:I|we)(?:'ve| have)? (?:just |now )?(?:added|installed|upgraded|enabled|allowed|created|granted|turned"
    r"|lifted|fixed|switched)\b|\btry (?:it )?(?:again|now)\b"
)
_SURROUNDINGS = ("sandbox", "network", "access", "permission", "permissions", "hook", "script", "skill")
_MANIFEST = (
    r"(?i)(?:^|/)(?:(?:package|composer|project|turbo|deno)\.jsonc?|(?:gnu)?makefile|\.?justfile|rakefile|go\.mod"
    r"|taskfile\.ya?ml|(?:docker-)?compose\.ya?ml|pom\.xml|[^/]*\.(?:toml|mk|gradle|kts|config\.\w+))$"
)


def lines_saying(step: Step, patterns: Iterable[str]) -> list[str]:
    """The first few lines of a failure's output that match any of the patterns."""
    text = step.diagnostics if step.failure else ""
    found = (match for pattern in patterns for match in matches_in(text, pattern))
    lines = dict.fromkeys(line_at(text, match.start()) for match in islice(found, 6))
    return [line for line in lines if not is_shown(line, step.command)]


def save(
    kind: str, key: str, text: str, entities: Iterable[str], data: tuple[Any, ...], failed: Step, line: str
) -> SaveProcedure:
    """The entity of the error marks it as this entry's, so that no other kind learns it too."""
    error = [f"error:{failed.failure.signature}"] if failed.failure else []
    return SaveProcedure(kind, f"{kind} {key}", text, (*error, *entities), encode(data), quote=line)


def is_taken(failed: Step, memory: Memory, by_other_than: str) -> bool:
    about = memory.about([f"error:{failed.failure.signature}"]) if failed.failure else []
    return any(entry.scope == "project" and entry.kind != by_other_than for entry in about)


def since(entry: Entry, entity: str, memory: Memory) -> Step | None:
    """This session's latest step with an entity, if it came after an entry's last sighting."""
    return next((step for step in memory.history(entity)[:1] if step.seq > entry.seq), None)


def is_said_to_be_changed(entry: Entry, memory: Memory) -> bool:
    """Whether the person's latest message, since the last sighting, tells of a change that may bear on an entry."""
    said = since(entry, entities.USER, memory)
    text = getattr(said.event, "text", "")[:600] if said else ""
    if said is None or not re.search(_CHANGED, text):
        return False
    names = (*shared(entry).names, *_SURROUNDINGS)
    return said.session == entry.session or any(mentions(text, name) for name in names)


def with_host(hosts: tuple[str, ...], step: Step) -> tuple[str, ...]:
    return tuple(sorted({*hosts, step.scene.host}))


def is_same_host(hosts: tuple[str, ...], step: Step) -> bool:
    """One agent's sandbox and tools are not another's. A log or a caller that names no agent may be any."""
    return step.scene.host in hosts or not _ANY_HOST.isdisjoint((*hosts, step.scene.host))


def folder_of(call: Call, step: Step) -> str:
    """From the project's top, so that it is the same in every worktree."""
    folder = in_project(call.cwd, step.scene)
    return call.cwd if folder is None else folder


def new_text(step: Step) -> str | None:
    """What a file tool was given to write; None where that is not known."""
    args = step.action.args if step.action and step.action.tool != SHELL else None
    return str(dict(args)) if args else None


def mentions(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None


def rewrites_manifest(step: Step, word: str) -> bool:
    """Whether a step, or one sent with it, may have changed what a word means to the project's build tools."""
    if any(re.search(_MANIFEST, change.path[-200:]) for change in step.ahead.changes):
        return True
    if not any(re.search(_MANIFEST, change.path[-200:]) for change in step.command.changes):
        return False
    text = new_text(step)
    return text is None or word in text


def noted(tally: Tally, ladder: Sequence[str], letter: str) -> dict[str, str]:
    """With one more run. A ladder names a call from the narrowest kind to the widest.

    A kind that has always worked is an exception, and its successes say nothing more of the wider ones.
    """
    is_exception = letter == "S" and "F" not in tally.get(ladder[0], "F")
    changed = {rung: (tally.get(rung, "") + letter)[-_WINDOW:] for rung in (ladder[:1] if is_exception else ladder)}
    unchanged = [(rung, letters) for rung, letters in tally.items() if rung not in changed]
    return dict(unchanged[len(changed) - _MAX_RUNGS :]) | changed


def closest(tally: Tally, ladder: Sequence[str]) -> str:
    """The narrowest rung that has been counted; empty if none has."""
    return next((rung for rung in ladder if rung in tally), "")
