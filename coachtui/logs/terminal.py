"""Terminus types into one terminal and records only the screen. This shares the screen out among the commands."""

import re

from coachtui.events import POLL, SHELL, Action
from coachtui.logs.replies import Reply
from coachtui.logs.session import RecordingBuilder

_PROMPT = (
    r"(?:\([^()\s]{1,40}\) ){0,3}(?:[\w.-]{1,40}@[\w.-]{1,80}:[^#$\n]{0,300}|\[[\w.-]{1,40}@[^\]\n]{1,300}\]"
    r"|(?:ba)?sh-[\d.]{1,8})[#$](?: |$)"
)
_PROGRAM_PROMPT = r"(?:>>>|\.\.\.|\((?:gdb|Pdb|lldb)\)|In \[\d+\]:|[a-z]{2,12}>|\w{1,30}=[#>]) "
_HEADINGS = ("New Terminal Output:\n", "Current Terminal Screen:\n")
_MOST_QUEUED = 100


class Terminal:
    def __init__(self, session: RecordingBuilder) -> None:
        self._session = session
        self._queued: list[Action] = []

    def type(self, actions: list[Action], observation: str | None) -> None:
        """Record one turn's keystrokes, and what the screen then showed of them and of earlier commands."""
        session, lines = self._session, _screen(observation or "")
        at_prompts = _prompts(lines)
        for action in actions:
            if action.tool == SHELL and _went_to_a_program(action.command, lines, at_prompts):
                action = Action(action.id, POLL, args={"input": action.command})
            session.act(action)
            if action.tool == SHELL:
                self._queued.append(action)
            elif observation is not None:
                session.answer(action.id, Reply(outcome="running"))
        if observation is not None:
            self._share(lines, at_prompts, cut="interior bytes omitted" in observation)

    def close(self) -> None:
        for action in self._queued:
            self._session.answer(action.id, Reply(outcome="running", handle=action.id))
        self._queued = []

    def _share(self, lines: list[str], at_prompts: dict[int, str], *, cut: bool) -> None:
        session, queued = self._session, self._queued
        starts = _echoes(queued, at_prompts)
        # The terminal is free again if it ends at a bare prompt.
        idle = at_prompts.get(len(lines) - 1) == ""
        lead = "\n".join(lines[: min(at_prompts, default=len(lines))])
        if session.is_running(""):
            session.progress("", Reply(lead, outcome="ran" if at_prompts else "running", cut=cut))
            if not at_prompts and len(queued) < _MOST_QUEUED:
                return
            lead = ""
        # Commands typed ahead of one that is still running have not begun.
        begun = len(queued) if idle or not starts else max(starts) + 1
        for number, action in enumerate(queued[:begun]):
            if number not in starts:
                # Its echo has scrolled away. What is left at the top belongs to the last such command.
                last = number + 1 == min(starts, default=begun)
                session.answer(action.id, Reply(_without_echo(lead, action) if last else "", cut=True))
                continue
            start = starts[number]
            end = min((line for line in starts.values() if line > start), default=len(lines))
            output = _output(action, lines[start:end])
            running = end == len(lines) and not idle
            session.answer(action.id, Reply(output, None, "running" if running else "ran", cut and "omitted" in output))
        self._queued = queued[begun:]


def _screen(observation: str) -> list[str]:
    for heading in _HEADINGS:
        if heading in observation[:2000]:
            observation = observation.partition(heading)[2]
    observation = observation.partition("Are you sure you want to mark the task as complete?")[0]
    lines = []
    for line in observation.strip("\n ").split("\n"):
        # Output that does not end its last line leaves the prompt in the middle of one.
        glued = "root@" in line[1:] and not re.match(_PROMPT, line) and line.rindex("root@")
        lines += [line[:glued], line[glued:]] if glued and re.match(_PROMPT, line[glued:]) else [line]
    return [line.rstrip() for line in lines]


def _prompts(lines: list[str]) -> dict[int, str]:
    """What was typed at each shell prompt, by line."""
    prompt = re.compile(_PROMPT)
    return {number: line[found.end() :].strip() for number, line in enumerate(lines) if (found := prompt.match(line))}


def _first_line(command: str) -> str:
    return command.strip().partition("\n")[0].strip()


def _is_echo(typed: str, command: str) -> bool:
    """A long line wraps, so the prompt's line may hold only its start."""
    first = _first_line(command)
    return typed == first or (len(typed) >= 20 and first.startswith(typed))


def _echoes(commands: list[Action], at_prompts: dict[int, str]) -> dict[int, int]:
    """The line on which each command shows. From the bottom up, since the top may show older turns."""
    starts, lines = {}, sorted(at_prompts, reverse=True)[:2000]
    for number in reversed(range(max(0, len(commands) - _MOST_QUEUED), len(commands))):
        line = next((line for line in lines if _is_echo(at_prompts[line], commands[number].command)), None)
        if line is not None:
            starts[number] = line
            lines = lines[lines.index(line) + 1 :]
    return starts


def _went_to_a_program(command: str, lines: list[str], at_prompts: dict[int, str]) -> bool:
    if any(_is_echo(typed, command) for typed in at_prompts.values()):
        return False
    first = _first_line(command)
    if re.fullmatch(r"(?i)[ynq]|yes|no|\d+|:[wq!]+", first):
        return True
    return any(re.fullmatch(_PROGRAM_PROMPT, line[: -len(first)]) for line in lines if line.endswith(first))


def _output(action: Action, lines: list[str]) -> str:
    """A command's lines on the screen, less its prompts and its own echo."""
    prompt, kept = re.compile(_PROMPT), []
    typed = "".join(action.command.split())
    position, echoing = 0, False
    for line in lines:
        found = prompt.match(line)
        piece = "".join((line[found.end() :] if found else line).split())
        if not found and echoing and not typed.startswith(piece, position):
            piece = piece.removeprefix(">")
        echoing = (bool(found) or echoing) and position < len(typed) and typed.startswith(piece, position)
        if echoing:
            position += len(piece)
        elif not found:
            kept.append(line)
    output = "\n".join(kept).strip("\n")
    # A cut in the middle of a long here-document leaves the end of its echo.
    return _without_echo(output, action) if position < len(typed) else output


def _without_echo(text: str, action: Action) -> str:
    """The text after the echo of the command's last line."""
    last = action.command.strip().rpartition("\n")[2].strip()
    before, echo, rest = (text + "\n").partition(last + "\n")
    return rest.strip("\n") if echo and ("\n" not in before or before.endswith("\n> ")) else text
