"""Codex's session logs ("rollouts") of any age, and what `codex exec --json` prints."""

import shlex
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from coachtui.events import POLL, SHELL, Action, Recording, UserMessage
from coachtui.logs.codex import code_mode
from coachtui.logs.codex.replies import codex_reply, command_reply
from coachtui.logs.replies import Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.tools import command_line, patch_action
from coachtui.logs.values import Json, between, first_string, listed, mapping, moment, output_of, string, text_of, texts

_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_COMMAND_RECORDS = ("CommandExecution", "command_execution", "exec_command_end")
_PATCH_RECORDS = ("FileChange", "file_change", "patch_apply_end")
_PLAN_APPROVED = "Implement the plan."
_LOOK_AHEAD = 100


def recognises(record: Json) -> bool:
    kinds = ("session_meta", "response_item", "event_msg", "thread.started", "item.completed")
    return record.get("type") in kinds or record.get("record_type") == "state"


def read(records: Iterable[object]) -> Recording:
    log = _Log()
    log.session.each(_previewed(records, log.preview), log.take)
    return log.session.recording()


def _previewed(records: Iterable[object], preview: Callable[[Json], None]) -> Iterator[object]:
    """The records, each shown to `preview` well before its turn."""
    ahead: deque[object] = deque()
    for record in records:
        preview(_item(mapping(record)))
        ahead.append(record)
        if len(ahead) > _LOOK_AHEAD:
            yield ahead.popleft()
    while ahead:
        yield ahead.popleft()


def _item(record: Json) -> Json:
    """What a record is about. The oldest logs have no envelope around it."""
    payload = mapping(record.get("payload", record))
    return mapping(payload.get("item")) if payload.get("type") in ("item_completed", "item.completed") else payload


def _call_id(item: Json) -> str:
    return first_string(item, "call_id", "id")


def _by_agent(command: Json) -> bool:
    return command.get("source") not in ("user_shell", "unified_exec_interaction")


class _Log:
    def __init__(self) -> None:
        self.session = RecordingBuilder("codex")
        self._calls: set[str] = set()
        self._has_messages = False
        self._recorded: dict[str, Reply] = {}
        self._handles: dict[str, str] = {}
        self._plan = ""
        self._scripts = code_mode.Scripts(self.session)

    def preview(self, item: Json) -> None:
        """Codex writes most things twice, as the model saw them and as the screen did. Either may be absent."""
        kind = item.get("type")
        if kind in _CALLS:
            self._calls.add(_call_id(item))
        elif kind == "message":
            self._has_messages = True
        elif kind in _COMMAND_RECORDS and _by_agent(item) and _call_id(item) not in self._calls:
            self._scripts.recorded = True

    def take(self, record: Json) -> None:
        session, item = self.session, _item(record)
        session.at = moment(record.get("timestamp"))
        kind = item.get("type") or record.get("type")
        if kind in ("session_meta", "thread.started") or (kind is None and "id" in item):
            self._describe(item)
        elif kind == "turn_context":
            session.describe(cwd=string(item.get("cwd")))
        elif kind == "message":
            self._message(item.get("role"), item["content"])
        elif kind in ("user_message", "agent_message") and not self._has_messages:
            self._message("user" if kind == "user_message" else "assistant", first_string(item, "message", "text"))
        elif kind in _CALLS:
            self._call(item)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            self._output(_call_id(item), item["output"])
        elif kind in _COMMAND_RECORDS:
            self._command_record(item)
        elif kind in _PATCH_RECORDS:
            self._patch_record(item)
        elif kind in ("compacted", "context_compacted", "ContextCompaction"):
            session.take_words()
            session.compact()
        elif kind == "turn_aborted":
            session.take_words()
        elif kind in ("task_complete", "turn_complete", "turn.completed"):
            session.end_turn()

    def _describe(self, meta: Json) -> None:
        session = self.session
        if not session.info.id and "subagent" in mapping(meta.get("source")):
            session.agent = string(meta.get("id"))
            spawned = mapping(mapping(meta["source"]["subagent"]).get("thread_spawn"))
            if parent := string(meta.get("parent_thread_id") or spawned.get("parent_thread_id")):
                session.describe(id=f"{parent}/{session.agent}")
        session.describe(
            id=first_string(meta, "id", "thread_id"),
            cwd=string(meta.get("cwd")),
            branch=string(mapping(meta.get("git")).get("branch")),
            started=moment(meta.get("timestamp")),
        )

    def _message(self, role: object, content: object) -> None:
        if role == "assistant":
            text = text_of(content)
            self._plan = between(text, "<proposed_plan>", "</proposed_plan>") or self._plan
            self.session.say(text)
        elif role == "user":
            parts = texts(content)
            if parts and parts[0].startswith("<turn_aborted>"):
                self.session.take_words()
            if parts == [_PLAN_APPROVED] and self._plan:
                self.session.end_turn()
                self.session.hear(UserMessage(self._plan.strip(), plan=True))
            else:
                self.session.user_turn(parts)

    def _call(self, item: Json) -> None:
        call_id, name = _call_id(item), string(item.get("name"))
        if item["type"] == "local_shell_call":
            self.session.call(call_id, "local_shell", item["action"])
        elif item["type"] == "custom_tool_call" and name == "exec":
            self._scripts.start(call_id, string(item.get("input")))
        else:
            self.session.call(call_id, name, item.get("arguments", item.get("input")))

    def _output(self, call_id: str, output: object) -> None:
        text = output_of(mapping(output).get("content", output))
        if call_id in self._scripts:
            self._scripts.end(call_id, texts(output))
            return
        action = self.session.waiting(call_id)
        polled = action is not None and action.tool == POLL
        # A poll that Codex turned down says nothing of its command.
        reply = codex_reply(text) or (Reply(outcome="running") if polled else Reply(text))
        if polled and text.startswith("Script "):
            (reply,) = code_mode.replies(texts(output), 1)
        recorded = self._recorded.pop(call_id, None)
        if recorded and reply.exit_code is None and reply.outcome != "refused":
            reply = recorded._replace(output=recorded.output or reply.output)
        if reply.handle and action and action.tool == SHELL:
            self._handles[call_id] = reply.handle
        self.session.answer(call_id, reply)

    def _command_record(self, item: Json) -> None:
        call_id, reply = _call_id(item), command_reply(item)
        if call_id in self._handles:
            self.session.progress(self._handles.pop(call_id), reply, whole=True)
        elif call_id in self._calls:
            self._recorded[call_id] = reply
        elif _by_agent(item):
            given = item["command"]
            command = command_line(_words(given) if isinstance(given, str) else given)
            cwd = unquote(cwd[7:]) if (cwd := string(item.get("cwd"))).startswith("file://") else cwd
            self._unannounced(Action(call_id, SHELL, command, cwd=cwd), reply)

    def _patch_record(self, item: Json) -> None:
        call_id = _call_id(item)
        if call_id not in self._calls:
            failed = item.get("success") is False or item.get("status") == "failed"
            reply = Reply(first_string(item, "stderr", "stdout"), int(failed), command_reply(item).outcome)
            self._unannounced(patch_action(call_id, _as_patch(item.get("changes"))), reply)

    def _unannounced(self, action: Action, reply: Reply) -> None:
        """Something that ran without a tool call of its own."""
        self._calls.add(action.id)
        if not self._scripts.record(action.command, reply):
            self.session.act(action)
            self.session.answer(action.id, reply)


def _as_patch(changes: object) -> str:
    """Codex records a patch by file, as a mapping or a list. This is the `apply_patch` text that does the same."""
    by_path = mapping(changes) or {string(mapping(change).get("path")): change for change in listed(changes)}
    lines = []
    for path, recorded in by_path.items():
        change = mapping(recorded)
        kind = first_string(change, "type", "kind")
        if kind == "add" and "content" in change:
            added = string(change["content"]).removesuffix("\n").split("\n")
            lines += [f"*** Add File: {path}", *(f"+{line}" for line in added)]
        elif kind == "delete":
            lines.append(f"*** Delete File: {path}")
        else:
            moved = string(change.get("move_path"))
            diff = first_string(change, "unified_diff", "diff").removesuffix("\n")
            lines += filter(None, (f"*** Update File: {path}", moved and f"*** Move to: {moved}", diff))
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def _words(command: str) -> object:
    """`codex exec --json` quotes the whole `bash -lc SCRIPT` as one line."""
    try:
        words = shlex.split(command) if " -lc " in command[:40] or " -c " in command[:40] else []
    except ValueError:
        return command
    return words if len(words) == 3 else command
