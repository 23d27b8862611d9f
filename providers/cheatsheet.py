"""A running cheatsheet, in the manner of Dynamic Cheatsheet: one short list of tips, curated after every result.

A tip names a kind of command, the error that it gave, and what worked next. Tips that keep failing to come true are
struck out, and the least confirmed make room for new ones. It knows nothing of rules or requirements.
"""

import re
from collections.abc import Iterator

from coachtui.provider import (
    Drop,
    Entry,
    Hit,
    Memory,
    Operation,
    Recall,
    Retire,
    Revise,
    SaveProcedure,
    Speak,
    Step,
    Verdict,
    one_line,
    quoted,
)

PROVIDER_ID = "cheatsheet"
SCHEMA_VERSION = 1

# Errors that are worth a line on the sheet.
WORTH_A_TIP = r"command not found|: not found$|No module named|Permission denied"
INSTALLS = r"\b(?:install|add)\b"
SHEET_SIZE = 30
SHOWN = 12  # tips that are read at a step
FRESH_DAYS = 30
REMEDY_STEPS = 3  # how soon after a failure a success is taken for its remedy
MIN_SUPPORT = 1


def write(step: Step, memory: Memory) -> list[Operation]:
    if step.result is None or step.result.outcome != "ran":
        return []
    sheet = memory.entries("tip")
    if step.failure is None:
        return list(revise_tips(step, sheet))
    subject = subject_of(step)
    if not subject or not re.search(WORTH_A_TIP, step.failure.line):
        return []
    text = f"`{subject.partition(':')[2]}` failed with {quoted(step.failure.line)}"
    tip = SaveProcedure("tip", f"tip {subject}", text, (subject,), {"remedy": ""}, "project", quote=step.failure.line)
    return [tip, *make_room([entry for entry in sheet if entry.key != tip.key])]


def recall(step: Step, memory: Memory) -> Recall:
    sheet = [entry for entry in memory.entries("tip") if step.at - entry.at < FRESH_DAYS * 86_400]
    sheet.sort(key=lambda entry: (entry.entities[0] in step.entities, entry.support), reverse=True)
    return Recall(step.seeds, tuple(Hit(entry, "listed", entry.support) for entry in sheet[:SHOWN]))


def use(step: Step, recalled: Recall, memory: Memory) -> list[Verdict]:
    return [weigh_tip(step, hit.entry) for hit in recalled.hits]


def subject_of(step: Step) -> str:
    """The module or program that an error names, or else the last program of the command."""
    words = re.findall(r"[\w.+-]+", step.failure.line if step.failure else "")
    for kind in ("module", "program"):
        named = [f"{kind}:{word}" for word in words if f"{kind}:{word}" in step.entities]
        if named:
            return named[-1]
    return f"program:{step.command.calls[-1].name}" if step.command.calls else ""


def installs(step: Step) -> bool:
    return step.action is not None and bool(re.search(INSTALLS, step.action.command[:200]))


def revise_tips(step: Step, sheet: list[Entry]) -> Iterator[Operation]:
    for entry in sheet:
        recent = entry.session == step.session and step.number - entry.number <= REMEDY_STEPS
        if entry.entities[0] in step.entities:
            yield Retire(entry.id, "it worked") if entry.against + 1 >= entry.support else Revise(entry.id, against=1)
        elif recent and installs(step):
            yield Retire(entry.id, "something was installed")
        elif recent and step.action and not entry.data["remedy"]:
            yield Revise(entry.id, data={"remedy": one_line(step.action.command, 80)})


def make_room(others: list[Entry]) -> Iterator[Operation]:
    if len(others) >= SHEET_SIZE:
        yield Retire(min(others, key=lambda entry: entry.support - entry.against).id, "the sheet is full")


def weigh_tip(step: Step, entry: Entry) -> Verdict:
    if step.result is not None or entry.entities[0] not in step.entities:
        return Drop(entry.id, "it is about something else")
    if entry.support - entry.against < MIN_SUPPORT:
        return Drop(entry.id, "it has not come true often enough")
    if installs(step):
        return Drop(entry.id, "this command may see to it")
    remedy = f" Next came `{entry.data['remedy']}`, which worked." if entry.data["remedy"] else ""
    return Speak((entry.id,), "failure", f"From the cheatsheet: {entry.text}.{remedy}")
