"""Claude Code's session logs, and what `claude -p --output-format stream-json` prints."""

import re
from collections.abc import Iterable

from coachtui.events import POLL, SHELL, Instructions, Outcome, Recording
from coachtui.logs.loaded_files import loaded_files
from coachtui.logs.replies import CODE, Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.values import Json, between, first_string, listed, mapping, moment, string, text_of, texts
from coachtui.text import title_of

# What they are given comes back later as if it had been typed.
_SCHEDULERS = ("CronCreate", "ScheduleWakeup")


def recognises(record: Json) -> bool:
    return record.get("type") in ("user", "assistant") and "content" in mapping(record.get("message"))


def read(records: Iterable[object]) -> Recording:
    log = _Log()
    log.session.each(records, log.take)
    for call_id in log.early:
        log.session.answer(call_id, Reply())
    recording = log.session.recording()
    info = recording.info._replace(title=log.title or recording.info.title)
    agents = {event.agent for event in recording.events}
    if len(agents) == 1 and (agent := agents.pop()):
        # A sub-agent's own file bears its parent's session id.
        info = info._replace(id=f"{info.id}/{agent}")
    return recording._replace(info=info)


class _Log:
    def __init__(self) -> None:
        self.session = RecordingBuilder("claude-code")
        self.title = ""
        # Now and then a result is written just before its call.
        self.early: dict[str, tuple[Json, Json]] = {}
        self._seen: set[tuple[str, str]] = set()
        self._scheduled: set[str] = set()

    def take(self, record: Json) -> None:
        session, kind = self.session, record.get("type")
        if "customTitle" in record or "aiTitle" in record:
            self.title = title_of(first_string(record, "customTitle", "aiTitle")) or self.title
        if kind == "progress" and (data := mapping(record.get("data"))).get("type") == "agent_progress":
            record = {**mapping(data.get("message")), "isSidechain": True, "agentId": data.get("agentId")}
            kind = record.get("type")
        if kind not in ("user", "assistant", "system", "attachment", "result") or self._repeated(record):
            return
        session.at = moment(record.get("timestamp"))
        sidechain = (string(record.get("agentId")) or "sidechain") if record.get("isSidechain") else ""
        session.agent = sidechain or string(record.get("parent_tool_use_id"))
        if not (session.info.id and session.info.cwd and session.info.branch):
            session.describe(
                id=first_string(record, "sessionId", "session_id"),
                cwd=string(record.get("cwd")),
                branch="" if record.get("gitBranch") == "HEAD" else string(record.get("gitBranch")),
            )
        if kind == "assistant":
            self._assistant(record)
        elif kind == "user":
            self._user(record)
        elif kind == "attachment":
            self._attachment(mapping(record.get("attachment")))
        elif record.get("subtype") == "task_notification":
            self._notice(string(record.get("task_id")), string(record.get("status")), string(record.get("summary")))
        elif record.get("subtype") == "compact_boundary":
            session.end_turn()
            session.compact()
        elif kind == "result" or record.get("subtype") in ("stop_hook_summary", "turn_duration"):
            session.end_turn()

    def _repeated(self, record: Json) -> bool:
        """Resuming a session can write its earlier records again."""
        if not (uuid := string(record.get("uuid"))):
            return False
        key = (uuid, string(record.get("timestamp")))
        repeated = key in self._seen
        self._seen.add(key)
        return repeated

    def _assistant(self, record: Json) -> None:
        session, message = self.session, record["message"]
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        session.say(text_of(message["content"]))
        for block in map(mapping, listed(message["content"])):
            if block.get("type") == "tool_use":
                call_id = string(block.get("id"))
                action = session.call(call_id, string(block.get("name")), block.get("input"))
                if action.tool in _SCHEDULERS:
                    self._scheduled.add(string(action.args.get("prompt")))
                if call_id in self.early:
                    self._result(*self.early.pop(call_id))
        if message.get("stop_reason") == "end_turn":
            session.end_turn()

    def _user(self, record: Json) -> None:
        session, content = self.session, record["message"]["content"]
        for block in map(mapping, listed(content)):
            if block.get("type") == "tool_result":
                self._result(block, mapping(record.get("toolUseResult", record.get("tool_use_result"))))
        parts = texts(content)
        if record.get("isCompactSummary"):
            session.compact()
        elif parts and parts[0].startswith("[Request interrupted"):
            session.take_words()
        elif parts and parts[0].startswith("<command-name>/clear<"):
            session.end_turn()
            session.compact()
        elif parts:
            self._prompt(parts, by_person=_by_person(record))

    def _prompt(self, parts: list[str], *, by_person: bool) -> None:
        typed = by_person and self._scheduled.isdisjoint(parts)
        self.session.user_turn(parts if typed else ())
        for part in parts:
            for file in () if typed else loaded_files(part):
                self.session.instruct(file)
            if part.startswith("<task-notification>") or (not typed and "<task-notification>" in part):
                task, status = between(part, "<task-id>", "</task-id>"), between(part, "<status>", "</status>")
                self._notice(task or "", status or "", part)

    def _notice(self, task: str, status: str, text: str) -> None:
        # Work that was stopped, as at the end of a session, is not what the agent was waiting for.
        if status not in ("killed", "stopped"):
            self.session.wake(task)
        self.session.progress(task, claude_poll(text))

    def _result(self, block: Json, details: Json) -> None:
        call_id, text = string(block.get("tool_use_id")), text_of(block.get("content"))
        if not (action := self.session.waiting(call_id)):
            self.early[call_id] = (block, details)
            return
        tool = action.tool
        reply = claude_reply(text, failed=bool(block.get("is_error")), shell=tool == SHELL)
        if tool == POLL:
            reply = claude_poll(text)
        elif tool == SHELL and (task := string(details.get("backgroundTaskId"))):
            reply = Reply(string(details.get("stdout")), outcome="running", handle=task)
        elif tool == SHELL and details.get("interrupted") and reply.outcome == "ran":
            reply = reply._replace(outcome="refused")
        elif text.startswith("Async agent launched") and (agent := re.search(r"agentId: (\w+)", text)):
            self.session.delegate(agent[1])
        self.session.answer(call_id, reply, details)

    def _attachment(self, attachment: Json) -> None:
        kind = attachment.get("type")
        if kind == "queued_command":
            typed = _by_person(attachment) and attachment.get("commandMode", "prompt") == "prompt"
            self._prompt(texts(attachment.get("prompt")), by_person=typed)
        elif kind in ("nested_memory", "instructions"):
            for file in map(mapping, listed(attachment.get("files")) or [attachment.get("content")]):
                # The notes that the agent keeps for itself come the same way, and are no person's words.
                if (path := string(file.get("path"))) and file.get("type") not in ("AutoMem", "TeamMem"):
                    globs = tuple(filter(None, map(string, listed(file.get("globs")))))
                    # What the model is shown lacks front matter and comments, so its lines have other numbers.
                    self.session.instruct(Instructions(path, first_string(file, "rawContent", "content"), globs=globs))


def _by_person(record: Json) -> bool:
    made_up = record.get("isMeta") or record.get("isSynthetic") or record.get("promptSource") == "system"
    return not made_up and mapping(record.get("origin")).get("kind", "human") == "human"


_CLAUDE_REFUSALS = (
    "The user doesn't want to",
    "User rejected",
    "[Request interrupted by user",
    "[Tool call interrupted",
    "Interrupted by user",
    "Permission for this tool use was denied",
    "PreToolUse:",
    "Hook PreToolUse:",
    "Blocked by hook",
    # A call that was dropped because its sibling failed says nothing about itself.
    "Cancelled: parallel tool call",
    "Sibling tool call errored",
)
_CLAUDE_BACKGROUND = (
    r"(?m)^(?:Command (?:running|was|did not) [^\n]{0,120}background[^\n]{0,40}?ID:|Monitor started \(task) ([\w-]+)"
)


def claude_reply(text: str, *, failed: bool, shell: bool) -> Reply:
    """Claude Code states a code only on failure, and not for a command that it would not run."""
    if text.endswith("</system-reminder>", 0, len(text.rstrip())):
        text = re.split(r"(?:^|\n)<system-reminder>", text, maxsplit=1)[0].rstrip("\n")
    text = text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    if failed and (text.startswith(_CLAUDE_REFUSALS) or re.match(r"\w+ operation blocked by hook", text)):
        return Reply(text, outcome="refused")
    cut = " truncated]" in text and bool(re.search(r"\.\.\. \[\d+ (?:characters|lines) truncated\]", text))
    if text.startswith("<persisted-output>"):
        text, cut = text.partition("):\n")[2].removesuffix("</persisted-output>").removesuffix("...\n"), True
    if not shell:
        return Reply(text, int(failed), cut=cut)
    if not failed:
        moved = "background" in text or text.startswith("Monitor")
        if moved and (started := re.search(_CLAUDE_BACKGROUND, text)):
            return Reply(text[: started.start()], outcome="running", handle=started[1])
        return Reply("" if text == "(Bash completed with no output)" else text, 0, cut=cut)
    code = re.match(rf"(?:Error: )?Exit code:? {CODE}\n?", text)
    text = text[code.end() :] if code else text
    outcome: Outcome = "ran"
    if text.startswith("[Request interrupted by user"):
        outcome = "refused"
    elif "Command timed out after" in text[:200]:
        outcome = "timeout"
    return Reply(text, int(code[1]) if code else None, outcome, cut)


def claude_poll(text: str) -> Reply:
    """A report on a background command: the answer to a poll, or a notice that it ended."""
    output = "\n".join(
        part.strip("\n")
        for tag in ("output", "stdout", "stderr", "event")
        if (part := between(text, f"<{tag}>", f"</{tag}>"))
    )
    # The last one, since a notice first quotes the command.
    codes = re.findall(rf"(?:<exit_code>|exit code |\(exit ){CODE}", re.split("<(?:output|stdout|event)>", text)[0])
    if codes:
        return Reply(output, int(codes[-1]))
    status = between(text, "<status>", "</status>")
    return Reply(output, outcome="ran" if status in ("completed", "failed") else "running")
