"""Plain lexical recall, as a baseline: failures are kept as text, and found again by shared words (SQLite FTS5).

It speaks when one of the top few shares most of its command's words with the action. It does not understand commands,
and knows nothing of rules or requirements.
"""

import re

from coachtui.provider import (
    Drop,
    Entry,
    Memory,
    Operation,
    Recall,
    Retire,
    SaveProcedure,
    Speak,
    Step,
    Verdict,
    one_line,
    quoted,
)

PROVIDER_ID = "lexical"
SCHEMA_VERSION = 1

TOP_K = 5
MAX_COMMAND = 200  # characters of a command that are kept and searched for
MIN_OVERLAP = 0.6  # shared words, of all the words in the two commands
PASSING = r"(?i)timed? ?out|try again|temporar|too many requests|connection refused"


def write(step: Step, memory: Memory) -> list[Operation]:
    if step.result is None or step.result.outcome != "ran":
        return []
    asked = text_of(step)
    if step.failure is None:
        similar = [hit.entry for hit in memory.search(asked, TOP_K).hits if overlap(asked, hit.entry) >= MIN_OVERLAP]
        return [Retire(entry.id, "a command like it worked") for entry in similar]
    if not asked or re.search(PASSING, step.failure.line):
        return []
    text = f"`{asked}` failed with {quoted(step.failure.line)}"
    return [SaveProcedure("failed", f"failed {asked}", text, (), {"asked": asked}, "project", quote=step.failure.line)]


def recall(step: Step, memory: Memory) -> Recall:
    if step.action is None or step.result is not None:
        return Recall()
    return memory.search(text_of(step), TOP_K)


def use(step: Step, recalled: Recall, memory: Memory) -> list[Verdict]:
    return [weigh(step, hit.entry) for hit in recalled.hits]


def weigh(step: Step, entry: Entry) -> Verdict:
    if overlap(text_of(step), entry) < MIN_OVERLAP:
        return Drop(entry.id, "too few words are shared")
    return Speak((entry.id,), "failure", f"Earlier, {entry.text}.")


def text_of(step: Step) -> str:
    action = step.action
    return one_line(action.command or " ".join((action.tool, *action.paths)), MAX_COMMAND) if action else ""


def overlap(asked: str, entry: Entry) -> float:
    ours, theirs = (set(re.findall(r"\w+", text.lower())) for text in (asked, entry.data.get("asked", "")))
    return len(ours & theirs) / max(len(ours | theirs), 1)
