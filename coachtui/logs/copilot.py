"""GitHub Copilot CLI's `events.jsonl`, which a session shares with its sub-agents."""

import re
from collections.abc import Iterable

from coachtui.events import POLL, SHELL, Recording, UserMessage
from coachtui.logs.replies import CODE, Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.values import Json, first_string, integer, label, listed, mapping, moment, string

_KINDS = ("session.start", "user.message", "assistant.message", "tool.execution_start", "tool.execution_complete")
_FINISH_TOOL = "task_complete"


def recognises(record: Json) -> bool:
    return record.get("type") in _KINDS and "data" in record


def read(records: Iterable[object]) -> Recording:
    log = _Log()
    log.session.each(records, log.take)
    return log.session.recording()


class _Log:
    def __init__(self) -> None:
        self.session = RecordingBuilder("copilot")
        self._finishes: set[str] = set()
        self._declined: dict[str, str] = {}
        self._plan = ""
        # A hook's reason for sending the agent back is logged as the next message of the user.
        self._sent_back = ""

    def take(self, record: Json) -> None:
        session, kind, data = self.session, string(record.get("type")), mapping(record.get("data"))
        session.at = moment(record.get("timestamp"))
        session.agent = string(record.get("agentId")) or string(data.get("parentToolCallId"))
        if kind == "session.start":
            context = mapping(data.get("context"))
            session.describe(id=string(data.get("sessionId")), started=moment(data.get("startTime")))
            session.describe(cwd=string(context.get("cwd")), branch=string(context.get("branch")))
        elif kind == "user.message":
            self._user(data)
        elif kind == "assistant.message":
            self._assistant(data)
        elif kind == "tool.execution_start":
            self._call(string(data.get("toolCallId")), string(data.get("toolName")), data)
        elif kind == "tool.execution_complete":
            self._result(data)
        elif kind == "system.notification":
            self._notice(mapping(data.get("kind")))
        elif kind == "abort":
            session.take_words()
        elif kind == "subagent.completed" and session.agent:
            session.end_turn()
        elif kind == "session.context_cleared" or (kind == "session.compaction_complete" and data.get("success")):
            session.end_turn()
            session.compact()
        else:
            self._decision(kind, data)

    def _user(self, data: Json) -> None:
        text = string(data.get("content"))
        made_up = data.get("source") not in (None, "", "user") or data.get("isAutopilotContinuation")
        self.session.user_turn(() if made_up or text == self._sent_back else [text])

    def _assistant(self, data: Json) -> None:
        """Calls are taken from the reply, since they were written before any of them ran."""
        self.session.say(string(data.get("content")))
        for call in map(mapping, listed(data.get("toolRequests"))):
            self._call(string(call.get("toolCallId")), string(call.get("name")), call)

    def _call(self, call_id: str, name: str, call: Json) -> None:
        if self.session.waiting(call_id) or call_id in self._finishes or call.get("isUserRequested"):
            return
        if name == _FINISH_TOOL:
            self._finishes.add(call_id)
            self.session.finish(string(mapping(call.get("arguments")).get("summary")))
        else:
            self.session.call(call_id, name, call.get("arguments"))

    def _result(self, data: Json) -> None:
        session, call_id, error = self.session, string(data.get("toolCallId")), mapping(data.get("error"))
        if call_id in self._finishes or data.get("isUserRequested"):
            return
        action = session.waiting(call_id)
        text = string(mapping(data.get("result")).get("content")) or string(error.get("message"))
        shell = action is not None and action.tool in (SHELL, POLL)
        reply = copilot_reply(text, failed=data.get("success") is False, shell=shell)
        code = integer(mapping(data.get("shellExecution")).get("exitCode"))
        reason = self._declined.pop(call_id, None)
        if reason is not None or error.get("code") in ("denied", "rejected"):
            reply = Reply(text, outcome="refused")
        elif code is not None:
            reply = reply._replace(exit_code=code, outcome="ran")
        elif action and action.tool == POLL and reply.exit_code is None and reply.outcome == "ran":
            reply = reply._replace(outcome="running")
        if "success" not in data and reply.outcome == "ran" and not shell:
            session.leave_unknown(call_id)
        else:
            session.answer(call_id, reply)
        if reason and reason not in text:
            session.user_turn([reason])

    def _notice(self, about: Json) -> None:
        task = label(about.get("shellId", about.get("agentId")))
        if about.get("type") == "agent_completed" or self.session.is_running(task):
            self.session.wake(task)
            self.session.progress(task, Reply(exit_code=integer(about.get("exitCode"))))

    def _decision(self, kind: str, data: Json) -> None:
        """What a person or a hook decided."""
        if kind == "permission.completed":
            result = mapping(data.get("result"))
            if result.get("kind") == "denied-interactively-by-user":
                self._declined[string(data.get("toolCallId"))] = string(result.get("feedback"))
        elif kind == "hook.end" and mapping(data.get("output")).get("decision") == "block":
            self._sent_back = string(data["output"].get("reason"))
        elif kind == "exit_plan_mode.requested":
            self._plan = first_string(data, "planContent", "summary")
        elif kind == "exit_plan_mode.completed":
            if data.get("approved") and self._plan:
                self.session.hear(UserMessage(self._plan, plan=True))
            self.session.user_turn([string(data.get("feedback"))])


_REFUSALS = ("Denied by preToolUse hook", "The user rejected")
_ENDED = rf"^<(?:shellId: \S+ completed|exited|command with id: \S+ exited) with exit code {CODE}>$"
_RUNNING = r"^<command (?:with (?:shellId|id): (\S+) is still running|started in [^\n]*?(?:shellId|id): ([^\s>]+))"
_STOPPED = r"<command with id: \S+ stopped>"


def copilot_reply(text: str, *, failed: bool, shell: bool) -> Reply:
    """Copilot CLI calls every command that ran a success. How it ended is in a last line, and is unknown without."""
    if failed and text.startswith(_REFUSALS):
        return Reply(text, outcome="refused")
    cut = text.startswith("Output too large")
    if not shell:
        return Reply(text, int(failed), cut=cut)
    # The last one, since a hook's reminder may follow it and the output may quote one.
    if endings := list(re.finditer(f"(?m){_ENDED}|{_RUNNING}", text)):
        code, *handles = endings[-1].groups()
        output = text[: endings[-1].start()].removesuffix("\n")
        if code is None:
            return Reply(output, None, "running", cut, next(filter(None, handles)))
        return Reply(output, int(code), cut=cut)
    # The agent gave up waiting.
    return Reply(outcome="timeout") if re.match(_STOPPED, text) else Reply(text, cut=cut)
