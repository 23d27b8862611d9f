"""ATIF trajectories, as Harbor writes them for Terminus, OpenClaw, OpenHands and its other agents."""

import os
import re

from coachtui.errors import CoachError
from coachtui.events import POLL, SHELL, Action, Recording
from coachtui.logs import export
from coachtui.logs.links import linked_file
from coachtui.logs.messages import FINISH_TOOLS, last_words
from coachtui.logs.replies import Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.source import Source
from coachtui.logs.speech import request_of
from coachtui.logs.terminal import Terminal
from coachtui.logs.tools import to_action
from coachtui.logs.values import (
    Json,
    embedded,
    first_string,
    integer,
    label,
    listed,
    mapping,
    moment,
    output_of,
    string,
    text_of,
)
from coachtui.logs.wrappers import any_reply
from coachtui.text import one_line


def recognises(document: Json) -> bool:
    steps = listed(document.get("steps"))
    versioned = string(document.get("schema_version")).upper().startswith("ATIF")
    return versioned or (bool(steps) and {"step_id", "source"} <= mapping(steps[0]).keys())


def read(document: Json, path: str = "") -> Recording:
    """With the files that it links to, which are looked for beside `path`."""
    if export.wrote(document):
        return export.from_atif(document)
    name = string(mapping(document.get("agent")).get("name")).lower()
    session = RecordingBuilder({"gemini-cli": "gemini"}.get(name, name or "atif"))
    session.describe(id=string(document.get("session_id")))
    if "parent_session_id" in mapping(mapping(document.get("agent")).get("extra")):
        session.agent = name
    _Trajectory(session, document, path, {os.path.realpath(path)}).read()
    return session.recording()


def _results(step: Json) -> list[Json]:
    observation = step.get("observation")
    if isinstance(observation, str):
        return [{"content": observation}]
    return [mapping(result) for result in listed(mapping(observation).get("results", observation))]


def _answered_call(step: Json) -> str:
    """OpenClaw gives each result a step of its own, which is neither a thought nor a finish."""
    return "" if step.get("tool_calls") else string(mapping(step.get("extra")).get("tool_call_id"))


class _Trajectory:
    def __init__(self, session: RecordingBuilder, document: Json, path: str, files: set[str]) -> None:
        self.session = session
        self._document = document
        self._path = path
        self._files = files
        self._steps = listed(document.get("steps"))
        self._children = [mapping(child) for child in listed(document.get("subagent_trajectories"))]
        self._terminal = Terminal(session)
        self._unanswered: list[str] = []
        self._prompted = self._claimed = False
        # Some OpenClaw logs note every exit code but 0, and others note none.
        self._notes_codes = session.info.host == "openclaw" and any(
            "Command exited with code" in output_of(result.get("content"))[-60:]
            for step in self._steps
            for result in _results(mapping(step))
        )

    def read(self) -> None:
        self.session.each(self._steps, self._take)
        while linked := self._follow(string(self._document.get("continued_trajectory_ref"))):
            self._document, self._path = linked
            self._children += map(mapping, listed(self._document.get("subagent_trajectories")))
            self.session.compact()
            self.session.each(listed(self._document.get("steps")), self._take)
        self._terminal.close()
        while self._children:
            self._delegate(self._children.pop(0), self._path)

    def _follow(self, reference: str) -> tuple[Json, str] | None:
        """The trajectory in a linked file, and that file. Each is read once."""
        file = linked_file(self._path, reference)
        if not reference or file in self._files:
            return None
        try:
            documents = [value for value in (Source(file) if file else ()) if recognises(mapping(value))]
            problem = "no trajectory of that name lies beside this one"
        except CoachError as error:
            documents, problem = [], str(error)
        if not documents:
            self.session.warnings.append(f"left out the linked file {one_line(reference, 200)}: {problem}")
            return None
        self._files.add(file)
        return documents[0], file

    def _take(self, step: Json) -> None:
        session, source, text = self.session, step["source"], text_of(step.get("message"))
        session.at = moment(step.get("timestamp"))
        if _answered_call(step):
            if step.get("is_copied_context"):
                return
        elif source == "user":
            if not (self._prompted and step.get("is_copied_context")):
                session.user_turn([_without_envelope(request_of(text))])
            self._prompted = True
        elif source in ("agent", "assistant"):
            if not step.get("is_copied_context"):
                self._agent(step, text)
            return
        elif source not in ("system", "tool", "environment"):
            raise ValueError("a step from an unknown source")
        elif "context_management" in mapping(step.get("extra")) or text.startswith("Performed context summarization"):
            session.compact()
            return
        self._observe(step)

    def _agent(self, step: Json, text: str) -> None:
        session, results = self.session, _results(step)
        calls = [mapping(call) for call in listed(step.get("tool_calls"))]
        screen = "\n".join(output_of(result.get("content")) for result in results)
        if not calls and screen.startswith("Previous response had parsing errors"):
            return
        if not calls and session.info.host.startswith("terminus"):
            text, calls = _from_raw_answer(text)
        session.say(text)
        actions = [
            to_action(
                first_string(c, "tool_call_id", "id"), first_string(c, "function_name", "name"), c.get("arguments")
            )
            for c in calls
        ]
        ending = next((action for action in actions if action.tool in FINISH_TOOLS), None)
        actions = [action for action in actions if action.tool not in FINISH_TOOLS]
        if session.info.host.startswith("terminus") or any("keystrokes" in mapping(c.get("arguments")) for c in calls):
            self._terminal.type(actions, screen if results else None)
        else:
            self._unanswered = [action.id for action in actions]
            for action in actions:
                session.act(action)
            self._observe(step)
        # Terminus is asked to confirm that it is done, which is no second finish.
        if ending and self._claimed and not actions:
            session.take_words()
        elif ending:
            session.finish(last_words(ending) or text)
        self._claimed = ending is not None

    def _observe(self, step: Json) -> None:
        answered = _answered_call(step)
        results = _results(step) or ([{"content": step.get("message")}] if answered else [])
        for result in results:
            for reference in map(mapping, listed(result.get("subagent_trajectory_ref"))):
                self._sub_agent(reference)
            call_id = first_string(result, "source_call_id", "tool_call_id") or answered
            if not call_id and self._unanswered:
                call_id = self._unanswered[0]
            if call_id in self._unanswered:
                self._unanswered.remove(call_id)
            if action := self.session.waiting(call_id):
                notes = [result, mapping(step.get("extra")) if len(results) == 1 else {}]
                self.session.answer(call_id, self._reply(action, output_of(result.get("content")), _flat(notes)))

    def _reply(self, action: Action, text: str, notes: Json) -> Reply:
        flags = (notes.get(key) for key in ("is_error", "isError", "tool_result_is_error"))
        failed = next((flag for flag in flags if isinstance(flag, bool)), None)
        status = notes.get("exec_status")
        reply = any_reply(text, action, failed=True if status in ("error", "failed") else failed)
        codes = (integer(notes.get(key)) for key in ("exit_code", "exitCode", "returncode", "exec_exit_code"))
        code = next((code for code in codes if code is not None), None)
        if status == "running" and action.tool in (SHELL, POLL):
            return reply._replace(exit_code=None, outcome="running")
        if code is not None:
            return reply._replace(exit_code=code, outcome="ran" if reply.outcome == "running" else reply.outcome)
        if self._notes_codes and action.tool == SHELL and reply == Reply(text) and not failed and not status:
            return Reply("" if text == "(no output)" else text, 0)
        return reply

    def _sub_agent(self, reference: Json) -> None:
        wanted = reference.get("trajectory_id")
        inside = [child for child in self._children if child.get("trajectory_id") == wanted]
        for child in inside:
            self._children.remove(child)
            self._delegate(child, self._path)
        if not inside and (linked := self._follow(string(reference.get("trajectory_path")))):
            child, file = linked
            self._delegate({**child, "trajectory_id": child.get("trajectory_id") or os.path.basename(file)}, file)

    def _delegate(self, child: Json, path: str) -> None:
        session, parent = self.session, self.session.agent
        session.agent = label(child.get("trajectory_id")) or "sub-agent"
        _Trajectory(session, child, path, self._files).read()
        session.end_turn()
        session.agent = parent


def _flat(records: list[Json]) -> Json:
    """Converters put what they know of a result in different places."""
    found: dict[str, object] = {}
    for record in records:
        inner = [mapping(record[key]) for key in ("extra", "details", "metadata") if key in record]
        found = {**_flat(inner), **record, **found}
    return found


def _from_raw_answer(text: str) -> tuple[str, list[Json]]:
    """Terminus can be set to record the model's own JSON or XML in place of tool calls."""
    answer = embedded(text[text.find("{") : text.rfind("}") + 1])
    commands = listed(answer.get("commands"))
    if not answer:
        pieces = (piece.partition("<keystrokes")[2].partition(">")[2] for piece in text.split("</keystrokes>")[:-1])
        commands = [{"keystrokes": piece} for piece in pieces]
    calls: list[Json] = [{"name": "bash_command", "arguments": command} for command in commands]
    if answer.get("task_complete") or answer.get("is_task_complete") or "<task_complete>true" in text:
        calls.append({"name": "mark_task_complete"})
    words = "\n".join(filter(None, (string(answer.get(key)) for key in ("analysis", "plan"))))
    return words or text.partition("<commands>")[0], calls


def _without_envelope(text: str) -> str:
    """OpenClaw puts the sender, the time and its own news before each message."""
    text = re.sub(r"\A(?:System(?: \(untrusted\))?: \[[^\n]*\n*)+", "", text)
    if "(untrusted metadata):\n```json" in text[:80]:
        text = text.partition("\n```\n")[2].lstrip()
    return re.sub(r"\A\[\w{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,20}\] ", "", text)
