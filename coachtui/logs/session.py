"""Assemble one session's events, so that every reader pairs, orders and names them alike."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from coachtui.events import (
    EMPTY,
    POLL,
    SHELL,
    Action,
    Compact,
    Event,
    Finish,
    Instructions,
    Recording,
    Result,
    SessionInfo,
    UserMessage,
    encode,
)
from coachtui.logs import SHELLS
from coachtui.logs.answers import answered
from coachtui.logs.loaded_files import loaded_files
from coachtui.logs.replies import Reply, reads_as_error
from coachtui.logs.speech import is_summary, spoken, subject_of
from coachtui.logs.tools import ASKS, polled_handle, to_action
from coachtui.logs.values import Json, too_deep
from coachtui.text import counted, title_of

_FOLDER_FILES = ("/CLAUDE.md", "/CLAUDE.local.md", "/AGENTS.md")


class RecordingBuilder:
    """A reader sets `agent` and `at` for the record in hand, then reports what happened in it."""

    def __init__(self, host: str) -> None:
        keeps_cwd, keeps_env = SHELLS.get(host, (True, True))
        self.info = SessionInfo("", host, keeps_cwd=keeps_cwd, keeps_env=keeps_env)
        self.agent = ""
        self.at: float | None = None
        self._events: list[Event | None] = []
        self._words: dict[str, list[str]] = {}
        self._uses: dict[str, int] = {}
        self._waiting: dict[str, deque[Action]] = {}
        self._running: dict[str, tuple[Action, Reply, list[str], int]] = {}
        self._delegated: dict[str, int] = {}
        self._damaged = 0
        self._orphans = 0
        self._unknown = 0
        self.warnings: list[str] = []

    def each(self, records: Iterable[object], take: Callable[[Json], None]) -> None:
        """Pass each record to `take`. One that has the wrong shape is counted and skipped."""
        for record in records:
            try:
                if not isinstance(record, dict):
                    raise TypeError
                take(record)
            except (AttributeError, LookupError, TypeError, ValueError):
                self._damaged += 1

    def describe(self, **facts: Any) -> None:
        """Fill in what is not yet known of the session."""
        for name, value in facts.items():
            if value and not getattr(self.info, name):
                self.info = self.info._replace(**{name: value})

    def add(self, event: Event) -> None:
        if not self.info.started:
            self.describe(started=self.at)
        if event.at != self.at or (self.agent and not event.agent):
            event = event._replace(agent=event.agent or self.agent, at=self.at)
        self._events.append(event)

    def user_turn(self, parts: Iterable[str]) -> None:
        """Sort the texts of a user's turn into the person's words, instruction files and summaries."""
        self.end_turn()
        heard = []
        for part in parts:
            for file in loaded_files(part):
                self.instruct(file)
            if is_summary(part):
                self.compact()
            if message := spoken(part):
                heard.append(message)
        for plan, messages in groupby(heard, lambda message: message.plan):
            self.hear(UserMessage("\n".join(message.text for message in messages), plan=plan))

    def hear(self, message: UserMessage | None) -> None:
        """A sub-agent's user is its parent, not a person."""
        if message and not self.agent:
            self.add(message)

    def instruct(self, file: Instructions) -> None:
        """A file in a folder below the session's own applies there."""
        root = f"{self.info.cwd}/"
        folder = file.path.removeprefix(root).rpartition("/")[0]
        nested = bool(self.info.cwd) and file.path.startswith(root) and file.path.endswith(_FOLDER_FILES)
        self.add(file._replace(folder=folder.removesuffix(".claude").rstrip("/")) if nested else file)

    def say(self, text: str) -> None:
        """The agent's words: the thought behind its next action, or else the end of its turn."""
        if text.strip():
            self._words.setdefault(self.agent, []).append(text.strip())

    def take_words(self) -> str:
        return "\n\n".join(self._words.pop(self.agent, ()))

    def end_turn(self) -> None:
        """A finish, if the last thing that the agent did was to speak."""
        if self.agent in self._words:
            self.finish()

    def finish(self, text: str = "") -> None:
        words = self.take_words()
        self.add(Finish(text or words))

    def delegate(self, task: str) -> None:
        """A sub-agent has begun in the background."""
        self._delegated[task] = len(self._events)

    def wake(self, task: str) -> None:
        """A notice of background work resumes the agent, so the turn that it ended before was only a pause.

        It waits for a sub-agent through any number of turns. A command may be a server, which nobody waits for.
        """
        self.end_turn()
        start = self._delegated.pop(task, None)
        for index in reversed(range(start or 0, len(self._events))):
            event = self._events[index]
            if event is None or event.agent != self.agent:
                continue
            if isinstance(event, Finish):
                self._events[index] = None
            elif start is None and isinstance(event, Action | UserMessage):
                return

    def compact(self) -> None:
        """Hosts mark one compaction with several records."""
        if not (self._events and isinstance(last := self._events[-1], Compact) and last.agent == self.agent):
            self.add(Compact())

    def call(self, call_id: str, name: str, arguments: object) -> Action:
        action = to_action(call_id, name, arguments)
        if isinstance(arguments, str) and too_deep(action.args):
            raise ValueError("arguments are nested too deeply")
        return self.act(action)

    def act(self, action: Action) -> Action:
        """Record the action under an id of its own. Its answer is still reported under the id that it came with."""
        unique = stem = action.id or "action"
        while unique in self._uses or unique == "action":
            self._uses[stem] = self._uses.get(stem, 0) + 1
            unique = f"{stem}-{self._uses[stem]}"
        self._uses[unique] = 0
        words = self.take_words()
        recorded = action._replace(id=unique, thought=action.thought or words, agent=self.agent, at=self.at)
        self._waiting.setdefault(action.id, deque()).append(recorded)
        self.add(recorded)
        return recorded

    def waiting(self, call_id: str) -> Action | None:
        """The call that an answer under this id would belong to."""
        calls = self._waiting.get(call_id)
        return calls[0] if calls else None

    def answer(self, call_id: str, reply: Reply, details: Json = EMPTY) -> None:
        """Give a call its result. What a poll brings also goes to the command that it asked about."""
        if not self.waiting(call_id):
            self._orphans += 1
            return
        action = self._waiting[call_id].popleft()
        if action.tool == POLL:
            self.add(Reply(reply.output, 0, cut=reply.cut).result(action.id, action.agent))
            self.progress(polled_handle(action), reply)
            return
        if reply.outcome == "running":
            self._running[reply.handle] = (action, reply, [reply.output], len(self._events))
        elif action.tool != SHELL and reply.outcome == "ran":
            failed = reads_as_error(reply.output) if reply.exit_code is None else reply.exit_code != 0
            reply = reply._replace(exit_code=int(failed))
        self.add(reply.result(action.id, action.agent, self.at))
        if reply.outcome == "refused" or action.tool.lower() in ASKS:
            self.hear(answered(action, reply, details))

    def leave_unknown(self, call_id: str) -> None:
        """The call is over, and the log does not say how it went."""
        if self.waiting(call_id):
            action = self._waiting[call_id].popleft()
            self._unknown += 1
            self.add(Reply().result(action.id, action.agent))

    def progress(self, handle: str, reply: Reply, *, whole: bool = False) -> None:
        """News of a running command. Its one result moves here. `whole`: the news repeats all earlier output."""
        if handle not in self._running or (reply.outcome == "running" and not reply.output):
            return
        action, earlier, outputs, index = self._running.pop(handle)
        self._events[index] = None
        if whole and reply.output:
            outputs.clear()
        outputs.append(reply.output)
        reply = reply._replace(cut=reply.cut or earlier.cut)
        if reply.outcome == "running":
            self._running[handle] = (action, reply, outputs, len(self._events))
        else:
            reply = reply._replace(output=_joined(outputs))
        self.add(reply.result(action.id, action.agent))

    def is_running(self, handle: str) -> bool:
        return handle in self._running

    def recording(self) -> Recording:
        for action, reply, outputs, index in self._running.values():
            at = getattr(self._events[index], "at", None)
            self._events[index] = reply._replace(output=_joined(outputs)).result(action.id, action.agent, at)
        for agent in list(self._words):
            self.agent = agent
            self.end_turn()
        events = tuple(event for event in self._events if event is not None)
        if not self.info.id:
            self.describe(id=_id_from_content(self.info.title, events))
        request = next((event.text for event in events if isinstance(event, UserMessage)), "")
        self.describe(title=title_of(subject_of(request)))
        return Recording(self.info, events, (*self.warnings, *self._losses(events)))

    def _losses(self, events: Sequence[Event]) -> Iterator[str]:
        if self._damaged:
            yield f"skipped {counted(self._damaged, 'damaged record')}"
        if self._orphans:
            yield f"skipped {counted(self._orphans, 'result')} without a call"
        calls = sum(isinstance(event, Action) for event in events)
        missing = calls - sum(isinstance(event, Result) for event in events) + self._unknown
        # A call or two are open in any log that was interrupted or is still being written.
        if missing >= max(3, calls / 10) or missing == calls == 2:
            yield f"{missing:,} of {calls:,} calls have no result, so what came of them is unknown"


def _id_from_content(title: str, events: Sequence[Event]) -> str:
    """The digest of one JSON list, made piece by piece. Stores know learnt logs by it, so it must not change."""
    import hashlib  # it loads OpenSSL, and hooks load this module

    digest = hashlib.sha256(f"[{json.dumps(title)}".encode())
    for event in events:
        digest.update(f", {json.dumps(encode(event), sort_keys=True)}".encode())
    digest.update(b"]")
    return digest.hexdigest()[:16]


def _joined(outputs: list[str]) -> str:
    pieces = [piece for piece in outputs if piece]
    return "".join(piece if piece.endswith("\n") else piece + "\n" for piece in pieces[:-1]) + "".join(pieces[-1:])
