"""What a tool answered, with Codex's wrapping taken off."""

import re

from coachtui.logs.replies import CODE, Reply, data_reply, outcome_of
from coachtui.logs.values import Json, embedded

_CODEX_HEADS = ("Chunk ID:", "Wall time", "Exit code:", "Script completed", "Script failed", "Script running")
# Some versions first repeat the command, which may have any lines in it. So only a whole header ends it.
_BELOW_THE_COMMAND = (
    r"\n(?:Chunk ID: [^\n]*\n)?(?:Exit code: [^\n]*\n)?Wall time[^\n]*\n"
    r"(?:(?:Process |Original token count|Total output lines)[^\n]*\n){0,4}Output:"
)
_CODEX_REFUSAL = (
    r"(?i)rejected by user|(?:^|\n)aborted(?: by user|$)|blocked by PreToolUse hook|^user (?:cancelled|rejected)"
)


def codex_reply(text: str) -> Reply | None:
    """Codex's header lines or its older JSON wrapping. None for text that has neither."""
    if text.startswith('{"') and (reply := data_reply(embedded(text))):
        return reply._replace(cut=_codex_cut(reply.output))
    if text.startswith("Command: ") and (below := re.search(_BELOW_THE_COMMAND, text)):
        text = text[below.start() + 1 :]
    header, wrapped, output = text.partition("\nOutput:")
    if not wrapped or not text.startswith(_CODEX_HEADS):
        if re.search(_CODEX_REFUSAL, text[:200]) or 'rejected by user\\")' in text[-60:]:
            return Reply(text, outcome="refused")
        if denied := re.match(rf"failed in sandbox[^\n]{{0,80}}exit code: {CODE}", text):
            return Reply(text, int(denied[1]))
        return None
    cut = _codex_cut(text)
    output = re.sub(r"\A\n?(?:Warning: truncated output[^\n]*\n)?(?:Total output lines: \d+\n\n)?", "", output)
    if running := re.search(r"running with (?:session|cell) ID (\S+)", header):
        return Reply(output, None, "running", cut, running[1])
    code = re.search(rf"(?:exited with code|Exit code:) {CODE}", header)
    return Reply(output, int(code[1]) if code else None, outcome_of(output), cut)


def command_reply(item: Json) -> Reply:
    """The result in Codex's own record of a command, which has the exit code even where the model was not told."""
    reply = data_reply({"output": "", "exit_code": None, **item}) or Reply()
    return Reply(reply.output, outcome="refused") if item.get("status") == "declined" else reply


def _codex_cut(text: str) -> bool:
    return " truncated…" in text or "[... omitted " in text or "Total output lines: " in text[:300]
