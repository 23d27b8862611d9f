"""Kind `dialect`: text that this shell reads otherwise than the agent meant, whatever the command."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.lessons import traps
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.layouts import data_of, decoded
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Revise
from coachtui.shell.output import line_at
from coachtui.shell.pitfalls import BACKTICKS, EQUALS, GLOB, PATH, STATUS, pitfalls_in
from coachtui.steps.step import Step
from coachtui.text import one_line

_ZSH = (GLOB, EQUALS, STATUS, PATH)
_MISTAKES = {
    BACKTICKS: "The shell ran text in backticks as a command",
    GLOB: "zsh rejected an unquoted word",
    EQUALS: "zsh rejected an unquoted word that begins with =",
    STATUS: "zsh would not set the variable `status`",
    PATH: "zsh lost its search path when the variable `path` was set",
}
_CURES = {
    BACKTICKS: "single quotes or a quoted here-document keep backticks as text",
    GLOB: "a word with ?, [ ], ( ) or --option=* needs quotes",
    EQUALS: "a word such as === needs quotes",
    STATUS: "`status` is read-only there, and any other name will do",
    PATH: "`path` is PATH there, and any other name will do",
}


class Data(NamedTuple):
    pitfall: str
    evidence: str = "F"


def _key(pitfall: str) -> str:
    return f"dialect {pitfall}"


def learn(step: Step, memory: Memory, zsh_refuses: Sequence[str], shell_fails: Sequence[str]) -> Iterator[Operation]:
    """The output is searched whatever the exit code: the rest of the command often goes on to succeed."""
    if step.action is None or step.result is None or step.result.outcome != "ran":
        return
    command = step.action.command
    for pitfall in pitfalls_in(command):
        lines = _complaints(step.result.output, shell_fails if pitfall in (BACKTICKS, PATH) else zsh_refuses)
        if line := next((line for line in lines if _is_about(line, pitfall, command)), ""):
            evidence = (data_of(Data, memory.find(_key(pitfall))) or Data(pitfall, "")).evidence
            entities = [f"pitfall:{kind}" for kind in (_ZSH if pitfall in _ZSH else (pitfall,))]
            data = Data(pitfall, f"{evidence}F"[-10:])
            yield traps.save("dialect", pitfall, _MISTAKES[pitfall], entities, data, step, line)
        elif not (lines or step.failure):
            for entry, data in decoded(Data, memory.about([f"pitfall:{pitfall}"])):
                if _speaks_for(data, pitfall, memory):
                    yield Revise(entry.id, data={"evidence": f"{data.evidence}S"[-10:]}, against=1)


def _complaints(output: str, patterns: Sequence[str]) -> list[str]:
    found = (match for pattern in patterns for match in re.finditer(pattern, output, re.MULTILINE))
    return [line_at(output, match.start()) for match, _ in zip(found, range(20), strict=False)]


def _is_about(line: str, pitfall: str, command: str) -> bool:
    said = line.rpartition(": ")[2].removesuffix(" not found")
    if pitfall == BACKTICKS:  # some word that stands in backticks, or else their syntax
        names = [part for part in line.split(": ") if f"`{part}" in command]
        return bool(names or re.search(r"unmatched|parse error|syntax error|unexpected EOF", line))
    if pitfall == PATH:
        return "command not found: " in line  # as only zsh words it
    if pitfall == GLOB:
        return said != "status" and not line.endswith(" not found")
    return said == "status" if pitfall == STATUS else f"={said}" in command


def _speaks_for(data: Data, pitfall: str, memory: Memory) -> bool:
    """One refusal shows that the shell is zsh, so it stands for zsh's other pitfalls until they have their own."""
    if data.pitfall == pitfall:
        return True
    return data.pitfall in _ZSH and pitfall in _ZSH and memory.find(_key(pitfall)) is None


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    found = pitfalls_in(step.action.command) if step.action else {}
    for pitfall, word in found.items():
        if _speaks_for(data, pitfall, memory):
            words = one_line(word.strip("`"), 400)
            return Match(True, words if len(words) <= 50 else f"…{words[-49:]}", data.evidence, cure=_CURES[pitfall])
    return None


def line(entry: Entry, data: Data) -> str:
    return f"{entry.text}; {_CURES[data.pitfall]}"


KIND = Kind("dialect", Data, learn, match, line, reason="failure")
