"""OpenHands' event streams: the classic actions and observations, and the events of its SDK."""

from collections.abc import Iterable

from coachtui.events import EDIT, POLL, READ, SHELL, WRITE, Action, Instructions, Recording
from coachtui.logs.replies import Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.speech import request_of
from coachtui.logs.tools import to_action
from coachtui.logs.values import Json, first_string, integer, label, listed, mapping, moment, string, text_of, texts
from coachtui.logs.wrappers import openhands_reply

_BOOKKEEPING = ("system", "recall", "change_agent_state", "null", "condensation_request", "initialize", "start")
_SDK_RESULTS = ("ObservationEvent", "AgentErrorEvent", "UserRejectObservation")


def recognises(record: Json) -> bool:
    classic = isinstance(record.get("action", record.get("observation")), str) and (
        "args" in record or "extras" in record
    )
    return classic or record.get("kind") in ("ActionEvent", "MessageEvent", *_SDK_RESULTS)


def read(events: Iterable[object], document: Json) -> Recording:
    log = _Log()
    log.session.describe(title=string(document.get("instance_id")))
    # The oldest histories are lists of pairs, an action with its observation.
    log.session.each((event for item in events for event in listed(item) or [item]), log.take)
    return log.session.recording()


class _Log:
    def __init__(self) -> None:
        self.session = RecordingBuilder("openhands")
        self._latest = ""

    def take(self, event: Json) -> None:
        self.session.at = moment(event.get("timestamp"))
        if "kind" in event:
            self._sdk(event)
        elif "action" in event:
            self._action(event["action"], mapping(event.get("args")), event)
        elif event.get("observation") == "recall":
            if text := string(mapping(event.get("extras")).get("repo_instructions")):
                self.session.add(Instructions(".openhands/microagents/repo.md", text))
        elif event.get("observation") not in (None, "null", "agent_state_changed"):
            extras = mapping(event.get("extras"))
            kind, text = event["observation"], string(event.get("content"))
            text = string(extras.get("formatted_output_and_error")) or text
            call_id = label(event.get("cause")) or self._latest
            self._answer(call_id, text, extras, failed=kind == "error", rejected=kind == "user_rejected")

    def _action(self, kind: str, args: Json, event: Json) -> None:
        session = self.session
        if kind == "message" and event.get("source") == "user":
            session.user_turn([request_of(string(args.get("content")))])
        elif kind == "message":
            session.say(string(args.get("content")))
        elif kind == "finish":
            session.finish(first_string(args, "final_thought", "thought"))
        elif kind == "condensation":
            session.compact()
        elif kind not in _BOOKKEEPING and event.get("source") != "user":
            self._latest = label(event.get("id"))
            session.say(string(args.get("thought")))
            session.act(_classic_action(self._latest, string(kind), args))

    def _sdk(self, event: Json) -> None:
        session, kind = self.session, event["kind"]
        call_id = string(event.get("tool_call_id"))
        if kind == "MessageEvent":
            content = mapping(event.get("llm_message")).get("content")
            if event.get("source") == "user":
                session.user_turn(map(request_of, texts(content)))
            elif event.get("source") == "agent":
                session.say(text_of(content))
        elif kind == "ActionEvent":
            session.say(text_of(event.get("thought")))
            action = {key: value for key, value in mapping(event.get("action")).items() if key != "kind"}
            if event.get("tool_name") == "finish":
                session.finish(string(action.get("message")))
            else:
                arguments = action or mapping(event.get("tool_call")).get("arguments")
                session.call(call_id, string(event.get("tool_name")), arguments)
        elif kind in _SDK_RESULTS and event.get("tool_name") != "finish":
            seen = mapping(event.get("observation"))
            text = text_of(seen.get("content", seen.get("output"))) or first_string(event, "error", "rejection_reason")
            failed = bool(seen.get("is_error") or seen.get("error")) or kind == "AgentErrorEvent"
            self._answer(call_id, text, seen, failed=failed, rejected=kind == "UserRejectObservation")
        elif kind == "Condensation":
            session.compact()

    def _answer(self, call_id: str, text: str, details: Json, *, failed: bool, rejected: bool) -> None:
        action = self.session.waiting(call_id)
        if rejected:
            self.session.answer(call_id, Reply(text, outcome="refused"))
        elif action and action.tool in (SHELL, POLL):
            self.session.answer(call_id, _command_reply(text, details))
        elif action or not failed:
            # An error that answers no action is the harness's complaint about the model's reply.
            self.session.answer(call_id, Reply(text, 1 if failed else None))


def _classic_action(call_id: str, kind: str, args: Json) -> Action:
    if kind == "run":
        return to_action(call_id, "execute_bash", args)
    given = {key: value for key, value in args.items() if value not in (None, "") and key != "thought"}
    if kind not in (READ, EDIT, WRITE):
        return Action(call_id, kind, args=given)
    spelled = string(args.get("translated_ipython_code"))[:60]
    creates = args.get("command") == "create" or "'command': 'create'" in spelled
    return to_action(call_id, WRITE if creates else kind, given)


def _command_reply(text: str, details: Json) -> Reply:
    metadata = mapping(details.get("metadata"))
    code = integer(details.get("exit_code"))
    code = integer(metadata.get("exit_code")) if code is None else code
    suffix = string(metadata.get("suffix"))
    if "is NOT executed" in suffix:
        return Reply(suffix.strip(), code)
    reply = openhands_reply(text + suffix) or Reply(text)
    return reply if code is None else reply._replace(exit_code=code)
