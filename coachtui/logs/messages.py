"""Message lists in OpenAI's or Anthropic's form, which is also how tau and tau2 record their runs."""

import re
from collections.abc import Iterable

from coachtui.events import Action, Recording
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.speech import request_of
from coachtui.logs.tools import to_action
from coachtui.logs.values import Json, first_string, label, listed, mapping, moment, output_of, string, text_of, texts
from coachtui.logs.wrappers import any_reply

FINISH_TOOLS = ("finish", "submit", "mark_task_complete", "attempt_completion")
_OBSERVATION = r"(?:EXECUTION RESULT of \[[\w.-]+\]|OBSERVATION):\n?"
_END_OF_DIALOGUE = r"###(?:STOP|TRANSFER|OUT-OF-SCOPE)###"


def recognises(record: Json) -> bool:
    return record.get("role") in ("system", "developer", "user", "assistant", "tool") and (
        "content" in record or "tool_calls" in record
    )


def last_words(finish: Action) -> str:
    return first_string(finish.args, "message", "result", "final_thought")


def read(messages: Iterable[object], document: Json) -> Recording:
    task = label(document.get("task_id"))
    dialogue = bool(task) and ("traj" in document or "termination_reason" in document or "reward_info" in document)
    log = _Log(RecordingBuilder("tau" if dialogue else "messages"))
    trial = f", trial {label(document['trial'])}" if "trial" in document else ""
    log.session.describe(title=f"Task {task}{trial}" if task else string(document.get("instance_id")))
    log.session.describe(id=string(document.get("id")) if dialogue else "")
    log.session.each(messages, log.take)
    return log.session.recording()


class _Log:
    def __init__(self, session: RecordingBuilder) -> None:
        self.session = session
        self._unanswered: list[str] = []
        self._finishes: set[str] = set()

    def take(self, message: Json) -> None:
        session, role, content = self.session, message.get("role"), message.get("content")
        session.at = moment(message.get("timestamp"))
        if role == "assistant":
            self._assistant(message)
        elif message.get("type") == "function_call":
            self._call(message)
        elif role in ("tool", "function", "toolResult") or message.get("type") == "function_call_output":
            # In tau2 the customer has tools too.
            for result in map(mapping, listed(message.get("tool_messages")) or [message]):
                if result.get("requestor") != "user":
                    self._result(result)
        elif role == "user":
            for block in map(mapping, listed(content)):
                if block.get("type") == "tool_result":
                    self._result(block)
            if self._unanswered and re.match(_OBSERVATION, text_of(content)):
                self._result({"content": text_of(content)})
            elif parts := texts(content):
                session.user_turn(re.sub(_END_OF_DIALOGUE, "", request_of(part)) for part in parts)

    def _assistant(self, message: Json) -> None:
        content = message.get("content")
        blocks = [block for block in listed(content) if mapping(block).get("type") in ("tool_use", "toolCall")]
        calls = [*listed(message.get("tool_calls")), *blocks, *filter(None, [message.get("function_call")])]
        text = text_of(content)
        if not calls and "<function=" in text:
            text, *spelled = text.split("<function=")
            calls = [_spelled_call(call) for call in spelled]
        self.session.say(text)
        self._unanswered = []
        for call in calls:
            self._call(call)

    def _call(self, call: Json) -> None:
        function = mapping(call.get("function")) or call
        call_id, name = first_string(call, "call_id", "id"), string(function.get("name"))
        arguments = function.get("arguments", function.get("input"))
        self._unanswered.append(call_id)
        if name in FINISH_TOOLS:
            self._finishes.add(call_id)
            self.session.finish(last_words(to_action(call_id, name, arguments)))
        else:
            self.session.call(call_id, name, arguments)

    def _result(self, result: Json) -> None:
        call_id = first_string(result, "tool_call_id", "tool_use_id", "call_id", "toolCallId", "id")
        if not self.session.waiting(call_id) and self._unanswered and call_id not in self._finishes:
            call_id = self._unanswered[0]
        if call_id in self._unanswered:
            self._unanswered.remove(call_id)
        action = self.session.waiting(call_id)
        if action or call_id not in self._finishes:
            text = re.sub(rf"\A{_OBSERVATION}", "", output_of(result.get("content", result.get("output"))))
            flag = result.get("is_error", result.get("isError", result.get("error")))
            self.session.answer(call_id, any_reply(text, action, failed=flag if isinstance(flag, bool) else None))


def _spelled_call(text: str) -> Json:
    """Models without tool calling write `<function=NAME><parameter=KEY>VALUE</parameter></function>`."""
    name, _, body = text.partition("</function>")[0].partition(">")
    arguments = {}
    for parameter in body.split("<parameter=")[1:]:
        key, _, value = parameter.partition("</parameter>")[0].partition(">")
        arguments[key] = value.removeprefix("\n").removesuffix("\n")
    return {"name": name, "arguments": arguments}
