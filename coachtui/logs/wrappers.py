"""Results in logs that do not say which harness wrapped them: message lists and ATIF."""

import re

from coachtui.events import POLL, SHELL, Action
from coachtui.logs.claude_code import claude_reply
from coachtui.logs.codex.replies import codex_reply
from coachtui.logs.gemini import gemini_reply
from coachtui.logs.replies import Reply, data_reply, mini_reply
from coachtui.logs.values import embedded, string

_OPENHANDS_NOTE = (
    r"\[(?:Current working directory:|Python interpreter:|Command finished with|The command (?:completed with|has no "
    r"new output|timed out)|Below is the output of the previous command)"
)
_OPENCLAW_ENDING = (
    r"(?:^|\n\n?)\(?(?:(?:Command|Process) exited with code (-?\d{1,10})|Process exited with signal \w+"
    r"|(Process still running)|(Command timed out after [^\n]*))\.?\)?\Z"
)


def any_reply(text: str, action: Action | None, *, failed: bool | None = None) -> Reply:
    """`failed` is the log's own error flag, where it has one."""
    if action is None or action.tool not in (SHELL, POLL):
        return Reply(text, None if failed is None else int(failed))
    if (error := embedded(text)).get("status") == "error" and "tool" in error:
        # OpenClaw turned the call down. If that was a poll, it says nothing of the command.
        text = string(error.get("error"))
        return Reply(outcome="running") if action.tool == POLL else _openclaw_reply(text) or Reply(text)
    reply = openhands_reply(text) or _openclaw_reply(text) or mini_reply(text) or data_reply(embedded(text))
    if reply:
        return reply
    if "Process Group PGID: " in text[-80:]:
        return gemini_reply(text, failed=bool(failed), shell=True)
    if ("\nOutput:" in text[:300] or text.startswith("Command: ")) and (reply := codex_reply(text)):
        return reply
    if action.tool == POLL:
        return Reply(text, outcome="running")
    if failed is not None or re.match(r"Exit code -?\d+(?:\n|\Z)", text):
        return claude_reply(text, failed=failed is not False, shell=True)
    return Reply(text)


def openhands_reply(text: str) -> Reply | None:
    """OpenHands adds notes in brackets after the output. Its code for a command that has not ended is -1."""
    lines = text.rstrip().split("\n")
    notes = ""
    while lines and re.match(_OPENHANDS_NOTE, lines[-1]):
        notes += lines.pop()
    if not notes:
        return None
    output = "\n".join(lines).removeprefix("[Below is the output of the previous command.]\n")
    code = re.search(r"with exit code (-?\d{1,10})", notes)
    running = "has no new output" in notes or "timed out" in notes
    cut = "Observation truncated due to length" in output or "<response clipped>" in output
    return Reply(output, int(code[1]) if code else None, "running" if running else "ran", cut)


def _openclaw_reply(text: str) -> Reply | None:
    if started := re.match(r"Command still running \(session ([^,)\s]+)", text):
        return Reply(outcome="running", handle=started[1])
    start = max(0, len(text) - 400)
    if not (ending := re.compile(_OPENCLAW_ENDING).search(text.rstrip(), start)):
        return None
    output = text[: ending.start()].removeprefix("(no new output)").removeprefix("(no output)")
    return Reply(
        output, int(ending[1]) if ending[1] else None, "running" if ending[2] else "timeout" if ending[3] else "ran"
    )
