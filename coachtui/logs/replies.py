"""What a tool answered, with each harness's wrapping taken off. Hooks use these too."""

import re
from typing import NamedTuple

from coachtui.events import Outcome, Result
from coachtui.logs.values import Json, between, embedded, first_string, integer, mapping, string

_CODE = r"(-?\d{1,10})"


class Reply(NamedTuple):
    output: str = ""
    exit_code: int | None = None
    outcome: Outcome = "ran"
    cut: bool = False
    handle: str = ""
    """The name by which later polls ask for a command that is still running."""

    def result(self, action_id: str, agent: str = "", at: float | None = None) -> Result:
        return Result(action_id, self.output, self.exit_code, self.outcome, self.cut, agent, at)


_TOOL_ERRORS = (
    "error",
    "usage:",
    # The file editors of SWE-agent and OpenHands
    "your proposed edit has introduced",
    "your edit was not applied",
    "no replacement was performed",
    "no file open",
    "the path ",
    "file already exists",
    "invalid `",
    "ran into ",
    # Codex and OpenClaw
    "failed to ",
    "unsupported call",
    "patch rejected",
    "apply_patch verification failed",
    "could not find the exact text",
    '{ "status": "error"',
    '{"error"',
)


def reads_as_error(text: str) -> bool:
    """Whether a tool other than the shell failed, for logs that do not flag it."""
    return " ".join(text[:80].lower().split()).startswith(_TOOL_ERRORS)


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
_CLAUDE_BACKGROUND = r"(?m)^Command (?:running|was|did not) [^\n]{0,120}background[^\n]{0,40}?ID: ([\w-]+)"


def claude_reply(text: str, *, failed: bool, shell: bool) -> Reply:
    """Claude Code states a code only on failure, and not for a command that it would not run."""
    if text.endswith("</system-reminder>", 0, len(text.rstrip())):
        text = re.split(r"(?:^|\n)<system-reminder>", text, maxsplit=1)[0].rstrip("\n")
    text = text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    if failed and (text.startswith(_CLAUDE_REFUSALS) or re.match(r"\w+ operation blocked by hook", text)):
        return Reply(text, outcome="refused")
    cut = bool(re.search(r"\.\.\. \[\d+ (?:characters|lines) truncated\]", text))
    if text.startswith("<persisted-output>"):
        text, cut = text.partition("):\n")[2].removesuffix("</persisted-output>").removesuffix("...\n"), True
    if not shell:
        return Reply(text, int(failed), cut=cut)
    if not failed:
        if started := re.search(_CLAUDE_BACKGROUND, text):
            return Reply(text[: started.start()], outcome="running", handle=started[1])
        return Reply("" if text == "(Bash completed with no output)" else text, 0, cut=cut)
    code = re.match(rf"(?:Error: )?Exit code:? {_CODE}\n?", text)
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
        part.strip("\n") for tag in ("output", "stdout", "stderr") if (part := between(text, f"<{tag}>", f"</{tag}>"))
    )
    # The last one, since a notice first quotes the command.
    codes = re.findall(rf"(?:<exit_code>|exit code ){_CODE}", text.partition("<output>")[0].partition("<stdout>")[0])
    if codes:
        return Reply(output, int(codes[-1]))
    status = between(text, "<status>", "</status>")
    return Reply(output, outcome="ran" if status in ("completed", "failed") else "running")


_CODEX_HEADS = ("Chunk ID:", "Wall time", "Exit code:", "Script completed", "Script failed", "Script running")
_CODEX_REFUSAL = (
    r"(?i)rejected by user|(?:^|\n)aborted(?: by user|$)|blocked by PreToolUse hook|^user (?:cancelled|rejected)"
)


def codex_reply(text: str) -> Reply | None:
    """Codex's header lines or its older JSON wrapping. None for text that has neither."""
    if text.startswith('{"') and (reply := data_reply(embedded(text))):
        return reply._replace(cut=_codex_cut(reply.output))
    header, wrapped, output = text.partition("\nOutput:")
    if not wrapped or not text.startswith(_CODEX_HEADS):
        if re.search(_CODEX_REFUSAL, text[:200]) or 'rejected by user\\")' in text[-60:]:
            return Reply(text, outcome="refused")
        if denied := re.match(rf"failed in sandbox[^\n]{{0,80}}exit code: {_CODE}", text):
            return Reply(text, int(denied[1]))
        return None
    cut = _codex_cut(text)
    output = re.sub(r"\A\n?(?:Warning: truncated output[^\n]*\n)?(?:Total output lines: \d+\n\n)?", "", output)
    if running := re.search(r"running with (?:session|cell) ID (\S+)", header):
        return Reply(output, None, "running", cut, running[1])
    code = re.search(rf"(?:exited with code|Exit code:) {_CODE}", header)
    return Reply(output, int(code[1]) if code else None, _codex_outcome(output), cut)


def command_reply(item: Json) -> Reply:
    """The result in Codex's own record of a command, which has the exit code even where the model was not told."""
    reply = data_reply({"output": "", "exit_code": None, **item}) or Reply()
    return Reply(reply.output, outcome="refused") if item.get("status") == "declined" else reply


def _codex_outcome(output: str) -> Outcome:
    return "timeout" if output.startswith("command timed out after") else "ran"


def _codex_cut(text: str) -> bool:
    return " truncated…" in text or "[... omitted " in text or "Total output lines: " in text[:300]


def data_reply(data: Json) -> Reply | None:
    """An answer that is an object with the output and the exit code in fields of their own."""
    fields = {**mapping(data.get("metadata")), **data}
    keys = [key for key in ("exit_code", "returncode", "exitCode", "return_code") if key in fields]
    streams = ("output", "aggregated_output", "stdout", "stderr", "output_head")
    if not any(key in data for key in streams) or not (keys or "session_id" in data):
        return None
    output = first_string(data, "output", "aggregated_output")
    parts = ("stdout", "stderr", "output_head", "output_tail")
    output = output or "\n".join(filter(None, (string(data.get(key)) for key in parts)))
    code = integer(fields[keys[0]]) if keys else None
    if code is None and data.get("session_id") is not None:
        return Reply(output, outcome="running", handle=str(data["session_id"]))
    timed_out = "timed out" in string(data.get("exception_info"))
    return Reply(output, code, "timeout" if timed_out else _codex_outcome(output), "output_head" in data)


def mini_reply(text: str) -> Reply | None:
    """mini-swe-agent's observation, in tags or in JSON. None for any other message."""
    text = text.removeprefix("Observation: ").lstrip()
    if text.startswith("{"):
        return data_reply(embedded(text))
    before, _, rest = text.partition("<output")
    timed_out = "timed out" in before and before.startswith(("The last command <command>", "<exception>"))
    code = integer(between(before, "<returncode>", "</returncode>"))
    if code is None and not timed_out:
        return None
    cut = rest.startswith("_head>")
    output = rest.partition(">")[2].removeprefix("\n").rpartition("</output")[0]
    if cut:
        output = output.partition("</output_head>")[0] + output.rpartition("<output_tail>\n")[2]
    return Reply(output, code, "timeout" if timed_out else "ran", cut)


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
