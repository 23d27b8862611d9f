"""What a tool answered, with each harness's wrapping taken off. Hooks use these too."""

from typing import NamedTuple

from coachtui.events import Outcome, Result
from coachtui.logs.values import Json, between, embedded, first_string, integer, mapping, string

CODE = r"(-?\d{1,10})"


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


def outcome_of(output: str) -> Outcome:
    return "timeout" if output.startswith("command timed out after") else "ran"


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
    return Reply(output, code, "timeout" if timed_out else outcome_of(output), "output_head" in data)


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
