"""Gemini CLI's chats: one JSON object, or JSON Lines in which a message is written again whenever it changes."""

import re
from collections.abc import Iterable

from coachtui.events import SHELL, Recording
from coachtui.logs.replies import Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.values import Json, drained, first_string, integer, listed, mapping, moment, output_of, string, texts


def recognises(record: Json) -> bool:
    return record.get("type") == "gemini" or (recognises_chat(record) and not record.get("messages"))


def recognises_chat(document: Json) -> bool:
    return "sessionId" in document and ("projectHash" in document or "startTime" in document)


def read(records: Iterable[object]) -> Recording:
    session = RecordingBuilder("gemini")
    messages: dict[object, Json] = {}

    def collect(record: Json) -> None:
        record = mapping(record.get("$set", record))
        if "sessionId" in record:
            session.describe(id=string(record["sessionId"]), started=moment(record.get("startTime")))
            session.agent = session.info.id if record.get("kind") == "subagent" else session.agent
        session.describe(title=string(record.get("summary")))
        if "messages" in record:
            session.each(listed(record["messages"]), keep)
        elif record.get("type") in ("user", "gemini", "model"):
            keep(record)

    def keep(message: Json) -> None:
        # What was rewound or summarised away did happen, so no later list removes a message or its calls.
        key = message.get("id", len(messages))
        if "toolCalls" in message or "toolCalls" not in messages.get(key, {}):
            messages[key] = message

    session.each(records, collect)
    latest = list(messages.values())
    messages.clear()
    session.each(drained(latest), lambda message: _take(session, message))
    return session.recording()


def _take(session: RecordingBuilder, message: Json) -> None:
    session.at = moment(message.get("timestamp"))
    content = message.get("displayContent") or message.get("content", message.get("parts"))
    if message.get("type") == "user":
        if parts := texts(content):
            session.user_turn(["\n".join(parts)])
    elif message.get("type") in ("gemini", "model"):
        spoken = (
            [part for part in content if not mapping(part).get("thought")] if isinstance(content, list) else content
        )
        session.say("".join(texts(spoken)))
        calls = [mapping(call) for call in listed(message.get("toolCalls"))]
        actions = [session.call(string(call.get("id")), string(call.get("name")), call.get("args")) for call in calls]
        for call, action in zip(calls, actions, strict=True):
            session.at = moment(call.get("timestamp")) or session.at
            session.answer(string(call.get("id")), _reply(call, shell=action.tool == SHELL))


def _reply(call: Json, *, shell: bool) -> Reply:
    result = call.get("result")
    parts = (mapping(mapping(part).get("functionResponse")) for part in listed(result) or [result])
    response = next((mapping(part.get("response")) for part in parts if part), {})
    text = first_string(response, "output", "error") or string(call.get("resultDisplay"))
    if call.get("status") == "cancelled":
        return Reply(text, outcome="refused")
    failed = call.get("status") == "error" or "error" in response
    return gemini_reply(text or output_of(response or None), failed=failed, shell=shell)


def typed_into(prompt: str, template: str) -> str | None:
    """What the person typed, if the prompt is this custom command's template filled in. None if it is not."""
    pieces = re.split(_PLACEHOLDER, template.strip())
    fixed, holes = pieces[::2], pieces[1::2]
    if not "".join(fixed).strip() or not prompt.strip().startswith(fixed[0]):
        return None
    rest = prompt.strip().removeprefix(fixed[0])
    fillings: list[str] = []
    for text in fixed[1:]:
        # The last words of the template end the prompt, but for the command itself, which follows without `{{args}}`.
        at = rest.rfind(text) if len(fillings) == len(holes) - 1 else rest.find(text)
        if at < 0:
            return None
        fillings.append(rest[:at])
        rest = rest[at + len(text) :]
    if "{{args}}" not in holes:
        return rest.strip() if rest.lstrip().startswith("/") else ""
    # Beside another hole, with only blanks between, nothing shows where the arguments end.
    for number, hole in enumerate(holes):
        before, after = fixed[number], fixed[number + 1]
        if hole == "{{args}}" and (number == 0 or before.strip()) and (number == len(holes) - 1 or after.strip()):
            return fillings[number].strip()
    return ""


_PLACEHOLDER = r"(\{\{args\}\}|[!@]\{(?:[^{}]|\{\{args\}\}|\{[^{}]*\})*\})"
_GEMINI_REFUSALS = ("[Operation Cancelled]", "Command was cancelled by user", "Tool execution blocked", "User denied")
_GEMINI_TRAILER = r"(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)"


def gemini_reply(text: str, *, failed: bool, shell: bool) -> Reply:
    """Gemini CLI puts labelled lines around a command's output, and newer versions leave out a code of 0."""
    text = text.partition("\n\n<hook_context>")[0]
    if "\n" not in text and "\\nExit Code: " in text:
        text = text.replace("\\n", "\n")
    cut = text.startswith(("Output too large", "Tool output was too large", "<tool_output_masked>"))
    if text.startswith("Output too large"):
        text = text.partition("\n")[2]
    if text.startswith("<untrusted_context>\n"):
        text = text.removeprefix("<untrusted_context>\n").rpartition("\n</untrusted_context>")[0]
    if text.startswith(_GEMINI_REFUSALS):
        return Reply(text, outcome="refused")
    if not shell:
        return Reply(text, int(failed), cut=cut)
    if text.startswith("Command was automatically cancelled"):
        return Reply(text, outcome="timeout")
    if moved := re.match(r"Command (?:moved to|is running in) background[^\n]{0,20}PID: (\d+)", text):
        return Reply(outcome="running", handle=moved[1])
    lines = text.rstrip("\n").split("\n")
    labels: dict[str, str] = {}
    while lines and (found := re.fullmatch(_GEMINI_TRAILER, lines[-1])) and found[1] not in labels:
        # Only the old layout always has an Error line. In the new one such a line is the command's own.
        if found[1] == "Error" and "Signal" not in labels:
            break
        labels[found[1]] = found[2]
        lines.pop()
    body = "\n".join(lines)
    start = re.search(r"(?:\A|\nDirectory: [^\n]*\n)(?:Output|Stdout): ", body)
    output = body[start.end() :].replace("\nStderr: ", "\n", 1) if start else body
    output = output.removeprefix("(empty)").removesuffix("\n(empty)")
    if "Exit Code" in labels or "Signal" in labels:
        return Reply(output, integer(labels.get("Exit Code")), cut=cut)
    return Reply(output, 0 if (start or labels) and not failed else None, cut=cut)
