"""Claude Code as a model."""

from coachtui.models.errors import CutReply
from coachtui.models.names import CLIENTS
from coachtui.models.programs.launch import Launcher, located
from coachtui.models.programs.text_model import ROLE, for_client
from coachtui.models.replies import Draft

# Not `--bare`, which would ignore a subscription's login.
_FLAGS = (
    *("--print", "--no-session-persistence"),
    *("--tools", "", "--strict-mcp-config"),
    *("--system-prompt", ROLE),
    *("--output-format", "stream-json", "--verbose"),
)
_VARIABLES = {
    # No hooks, plugins or CLAUDE.md. A client that is too old for this ignores the variable, but would refuse the flag.
    "CLAUDE_CODE_SAFE_MODE": "1",
    # Even with no tools, `@path` in a prompt would send that file, unredacted.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
}
_INPUT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class ClaudeCode:
    def __init__(self, model: str) -> None:
        self._command = [located(CLIENTS["claude-code"].program), *_FLAGS, *([f"--model={model}"] if model else [])]

    def ask(self, prompt: str, launcher: Launcher, draft: Draft) -> None:
        ended = launcher.run(self._command, for_client(prompt), _VARIABLES)
        result = next((event for event in ended.events() if event.get("type") == "result"), None)
        if result is None:
            raise ended.failure()
        if result.get("is_error"):
            raise ended.failure(result.get("result") or result.get("errors"))
        usage = result.get("usage") or {}
        draft.input_tokens = sum(usage.get(name) or 0 for name in _INPUT)
        draft.output_tokens = usage.get("output_tokens")
        draft.text = result.get("result") or ""
        if result.get("stop_reason") == "max_tokens":
            raise CutReply("the reply was cut: it reached its token limit")


PROGRAM = ClaudeCode
