"""A model's exact rule, checked as a compiled one is and tried on the steps that the journal has."""

from collections.abc import Iterator, Mapping
from typing import Any

from coachtui.coach.files import Files
from coachtui.errors import CoachError
from coachtui.events import SHELL
from coachtui.exact import expressions, files, judge
from coachtui.exact.ground import Ground
from coachtui.exact.rule import Exact
from coachtui.memory.bank import Refused
from coachtui.memory.redaction import redact_data
from coachtui.memory.store import Store
from coachtui.provider import Memory, Step
from coachtui.shell.parse import parse
from coachtui.steps import entities
from coachtui.steps.step import ALL_REMEMBERED


def checked(keys: Mapping[str, Any], says: str) -> Exact:
    """Models often fill in the keys that they do not need with nothing."""
    values = {key: value for key, value in keys.items() if value and key != "source"}
    if redact_data(values) != values:
        raise Refused("`exact` seems to hold a secret")
    try:
        return files.checked({**values, "says": says}, "")
    except CoachError as error:
        complaint = str(error).rpartition('"): ')[2]
        raise Refused(f"`exact`: {complaint}") from None


def finished(store: Store, session: str, step: Step) -> Iterator[Step]:
    """A session's actions that had ended by a step, newest first."""
    memory = Memory(store, step)
    runs = store.journal.runs(entities.ANY, step.seq, ALL_REMEMBERED, session)
    return (past for run in runs if (past := memory.step(run.seq)))


def held(store: Store, rule: Exact, past: Step, ground: Ground) -> judge.Breach | None:
    """What a rule would have found in a finished step, before it ran."""
    if past.action and rule.paths and (rule.text or rule.lacks):  # the journal keeps changes without their text
        action, scene = past.action, past.scene
        by_tool = Files(store.journal, past.session).changes_by_tool(action, scene.cwd)
        changes = parse(action.command, scene.cwd, scene.env).changes if action.tool == SHELL else by_tool
        past = past._replace(command=past.command._replace(changes=changes))
    try:
        return judge.breach(rule, past, Memory(store, past._replace(seq=past.seq - 1)).history, ground)
    except expressions.Runaway:
        raise Refused("its regular expression ran out of time") from None
