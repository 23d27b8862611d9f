"""pi's sessions: a header, then entries that form a tree."""

import re
from collections.abc import Iterable

from coachtui.events import EMPTY, SHELL, Outcome, Recording
from coachtui.logs.replies import CODE, Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.speech import is_template
from coachtui.logs.values import Json, integer, listed, mapping, moment, string, text_of, texts
from coachtui.text import title_of

# Neither the person's words nor the agent's acts. `bashExecution` is a command that the person ran.
_OTHER_ROLES = ("system", "custom", "hookMessage", "bashExecution", "branchSummary", "compactionSummary")


def recognises(record: Json) -> bool:
    kind = record.get("type")
    return (kind == "session" and "cwd" in record) or (kind == "message" and "role" in mapping(record.get("message")))


def read(records: Iterable[object]) -> Recording:
    """Every branch is read, in the order in which it was written: what was given up did happen."""
    log = _Log()
    log.session.each(records, log.take)
    return log.session.recording()


class _Log:
    def __init__(self) -> None:
        self.session = RecordingBuilder("pi")
        self._entries: set[str] = set()
        self._leaf = ""

    def take(self, entry: Json) -> None:
        session, kind = self.session, entry.get("type")
        session.at = moment(entry.get("timestamp"))
        if kind == "session":
            session.describe(id=string(entry.get("id")), cwd=string(entry.get("cwd")), started=session.at)
            return
        if self._branches(entry) or kind == "compaction":
            session.end_turn()
            session.compact()
        if kind == "session_info":
            session.describe(title=title_of(string(entry.get("name"))))
        elif kind == "message":
            self._message(entry["message"])

    def _branches(self, entry: Json) -> bool:
        """Going back to an earlier entry takes from the agent what it was told since, as a compaction does."""
        if "parentId" not in entry:
            return False
        parent, leaf = entry["parentId"], self._leaf
        self._leaf = string(entry.get("id"))
        self._entries.add(self._leaf)
        return bool(leaf) and parent != leaf and (parent is None or parent in self._entries)

    def _message(self, message: Json) -> None:
        session, role, content = self.session, message.get("role"), message.get("content")
        if role == "user":
            session.user_turn(text for text in texts(content) if not is_template(text))
        elif role == "assistant" and message.get("stopReason") in ("aborted", "error"):
            # None of its calls ran.
            session.take_words()
        elif role == "assistant":
            session.say(text_of(content))
            for block in map(mapping, listed(content)):
                if block.get("type") == "toolCall":
                    session.call(string(block.get("id")), string(block.get("name")), block.get("arguments"))
            if message.get("stopReason") == "stop":
                session.end_turn()
        elif role == "toolResult":
            call_id, flag = string(message.get("toolCallId")), message.get("isError")
            action = session.waiting(call_id)
            shell = action is not None and action.tool == SHELL
            failed = flag if isinstance(flag, bool) else None
            details = mapping(message.get("structuredContent"))
            session.answer(call_id, pi_reply(text_of(content), failed=failed, shell=shell, details=details))
        elif role not in _OTHER_ROLES:
            raise ValueError("a message of an unknown role")


_REFUSALS = ("Operation aborted", "Skipped due to queued user message", "Tool execution was blocked")
_STATUS = rf"(?m)^Command (?:exited with code {CODE}|(timed out after [^\n]*)|aborted)$"
_CUT_NOTE = r"\n\n\[Showing (?:lines|last) [^\n]*\]$"


def pi_reply(text: str, *, failed: bool | None, shell: bool, details: Json = EMPTY) -> Reply:
    """`failed` is pi's `isError`, and `details` its `structuredContent`. In the text, only a failure has a code."""
    if failed and text.startswith(_REFUSALS):
        return Reply(text, outcome="refused")
    if not shell:
        return Reply(text, None if failed is None else int(failed))
    reply = Reply(text, 0 if failed is False else None)
    # Early versions did not flag a failed command, so the last line counts too.
    statuses = [found for found in re.finditer(_STATUS, text) if failed or (found[1] and found.end() == len(text))]
    if statuses:
        status, output = statuses[-1], text[: statuses[-1].start()].removesuffix("\n\n")
        outcome: Outcome = "ran" if status[1] else "timeout" if status[2] else "refused"
        reply = Reply(output, integer(status[1]), outcome)
    if (code := integer(details.get("exit_code"))) is not None:
        reply = Reply(text if code == 0 else reply.output, code)
    output, cuts = re.subn(_CUT_NOTE, "", reply.output)
    return reply._replace(output="" if output == "(no output)" else output, cut=bool(cuts))
