"""mini-swe-agent's trajectories: commands in code fences (v1) or in tool calls (v2)."""

import re
from collections.abc import Iterable

from coachtui.events import SHELL, Action, Recording
from coachtui.logs.replies import Reply, mini_reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.speech import request_of
from coachtui.logs.tools import to_action
from coachtui.logs.values import Json, first_string, integer, listed, mapping, moment, string, text_of

_SUBMIT_MARKS = ("COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "MINI_SWE_AGENT_FINAL_OUTPUT")
_FENCES = (
    ("```mswea_bash_command", "\n```"),
    ("<mswea_bash_command>", "</mswea_bash_command>"),
    ("<bash_code>", "</bash_code>"),
    ("```bash", "\n```"),
)


def wrote(messages: list[object], document: Json) -> bool:
    """Early trajectories are bare message lists, known by this agent's prompt or by its way to show a result."""
    if string(document.get("trajectory_format")).startswith("mini-swe-agent"):
        return True
    contents = [text_of(mapping(message).get("content")) for message in messages]
    prompted = any(mark in text for text in contents[:2] for mark in _SUBMIT_MARKS)
    return prompted or any(text.startswith(("<returncode>", "Observation: <returncode>")) for text in contents)


def read(messages: Iterable[object], document: Json) -> Recording:
    log = _Log()
    info = mapping(document.get("info"))
    environment = mapping(mapping(info.get("config")).get("environment"))
    # Our environment class writes the id, so that a trajectory is known as the session that was seen live.
    log.session.describe(
        id=string(info.get("session_id")), title=string(document.get("instance_id")), cwd=string(environment.get("cwd"))
    )
    log.session.each(messages, log.take)
    log.settle()
    return log.session.recording()


class _Log:
    """A reply's commands are held back until the next message, which shows whether they ran or were a submit."""

    def __init__(self) -> None:
        self.session = RecordingBuilder("mini-swe-agent")
        self._proposed: list[Action] = []
        self._submit: Action | None = None
        self._thought = ""
        self._started = False

    def take(self, message: Json) -> None:
        role, extra = message.get("role"), mapping(message.get("extra"))
        text = text_of(message.get("content", message.get("output")))
        if role == "assistant" or message.get("object") == "response":
            self.settle()
            self._started = True
            self._propose(message, text)
        elif role in ("user", "tool") or message.get("type") == "function_call_output":
            self._observe(first_string(message, "tool_call_id", "call_id"), text, extra)
        self.session.at = moment(extra.get("timestamp", message.get("timestamp"))) or self.session.at

    def settle(self) -> None:
        """Record what was proposed and never answered."""
        self._release()
        if self._submit:
            self._submit = None
            self.session.finish(self._thought)

    def _release(self) -> None:
        for action in self._proposed:
            self.session.act(action)
        self._proposed = []

    def _propose(self, message: Json, text: str) -> None:
        items = [mapping(item) for item in listed(message.get("output"))]
        text = text or "\n".join(text_of(item.get("content")) for item in items if item.get("type") == "message")
        thought, fenced = _split(text)
        calls = [*map(mapping, listed(message.get("tool_calls"))), *(item for item in items if "call_id" in item)]
        if parsed := [mapping(action) for action in listed(mapping(message.get("extra")).get("actions"))]:
            actions = [Action(string(a.get("tool_call_id")), SHELL, string(a.get("command"))) for a in parsed]
        elif calls:
            actions = [_called(call) for call in calls]
        else:
            actions = [Action("", SHELL, command) for command in fenced] if len(fenced) == 1 else []
        self._thought = (text if calls else thought).strip().removeprefix("THOUGHT:").strip()
        if actions:
            actions[0] = actions[0]._replace(thought=self._thought)
            if any(mark in actions[-1].command for mark in _SUBMIT_MARKS):
                self._submit = actions.pop()
        self._proposed = actions

    def _observe(self, call_id: str, text: str, extra: Json) -> None:
        session, reply = self.session, mini_reply(text)
        if reply is None and "returncode" in extra:
            reply = Reply(string(extra.get("raw_output")) or text, integer(extra["returncode"]))
        if reply and reply.exit_code == -1 and "action was not executed" in text:
            if self._submit and self._submit.id == call_id:
                return
            reply = Reply(exit_code=-1, outcome="refused")
        if reply and self._submit and self._submit.id == call_id:
            # It has an exit code, so it was not accepted as a submit.
            self._proposed.append(self._submit)
            self._submit = None
        rejected = text.startswith(("Command not executed", "Commands not executed"))
        if reply or rejected or call_id:
            self._release()
            if reply or session.waiting(call_id):
                session.answer(call_id, reply or Reply(text, outcome="refused" if rejected else "ran"))
        self._proposed = []
        if not self._started:
            session.user_turn([request_of(text)])
        elif said := re.match(r"(?:The user added a new task|Interrupted by user|Commands? not [^\n:]+): ", text):
            self.settle()
            session.user_turn([text[said.end() :]])


def _called(call: Json) -> Action:
    function = mapping(call.get("function", call))
    return to_action(first_string(call, "call_id", "id"), string(function.get("name")), function.get("arguments"))


def _split(text: str) -> tuple[str, list[str]]:
    """The words before the first command, and the commands."""
    for opening, closing in _FENCES:
        starts = re.compile(re.escape(opening) + (r"[^\S\n]*\n" if opening.startswith("`") else ""))
        commands, position = [], 0
        while (start := starts.search(text, position)) and (end := text.find(closing, start.end())) >= 0:
            commands.append(text[start.end() : end].strip())
            position = end + len(closing)
        if commands:
            return text.partition(opening)[0], commands
    return text, []
