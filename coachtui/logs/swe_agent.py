"""SWE-agent's trajectories. Its tools are typed like shell commands, and no exit code is recorded."""

import re
import shlex
from itertools import pairwise

from coachtui.events import EDIT, READ, SHELL, WRITE, Action, Recording
from coachtui.logs.replies import Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.speech import request_of
from coachtui.logs.tools import to_action
from coachtui.logs.values import Json, embedded, listed, mapping, string, text_of

_OWN_TOOLS = ("find_file", "search_dir", "search_file", "goto", "scroll_up", "scroll_down", "filemap", "set_cursors")
_NO_OUTPUT = "Your command ran successfully and did not produce any output."


def recognises(document: Json) -> bool:
    steps = listed(document.get("trajectory")) or listed(document.get("history"))
    return any({"action", "thought"} <= mapping(step).keys() and "source" not in step for step in steps)


def read(document: Json) -> Recording:
    log = _Log()
    history = [message for message in map(mapping, listed(document.get("history"))) if not message.get("is_demo")]
    prompt = next((text_of(message.get("content")) for message in history if message.get("role") == "user"), "")
    log.session.user_turn([request_of(prompt)])
    log.session.each(listed(document.get("trajectory")) or _steps(history), log.take)
    return log.session.recording()


def _steps(history: list[Json]) -> list[Json]:
    """Demonstrations have only the messages."""
    steps: list[Json] = []
    for message, following in pairwise([*history, mapping(None)]):
        if message.get("role") == "assistant":
            seen = text_of(following.get("content")).removeprefix("OBSERVATION:\n")
            steps.append({**message, "observation": seen.partition("\n(Open file: ")[0]})
    return steps


class _Log:
    def __init__(self) -> None:
        self.session = RecordingBuilder("swe-agent")
        self._open_file = ""

    def take(self, step: Json) -> None:
        session, command = self.session, step["action"].strip()
        output = string(step.get("observation")).replace("\r\n", "\n").removeprefix(_NO_OUTPUT)
        session.describe(cwd=string(embedded(step.get("state")).get("working_dir")))
        if not command:
            return
        session.say(string(step.get("thought")))
        if re.match(r"submit(?:\s|$)|exit_(?:cost|context|error|format|forfeit|api)$", command):
            session.finish()
            return
        action = session.act(self._action(command))
        if shown := re.search(r"(?m)^\[File: ([^\n]{1,500}?) \(\d+ lines total\)\]", output[:1000]):
            self._open_file = shown[1]
        cut = "<response clipped>" in output
        if action.tool != SHELL:
            missing = output.startswith(("File ", "Directory ")) and output.rstrip().endswith(" not found")
            session.answer("", Reply(output, 1 if missing else None, cut=cut))
        else:
            timed_out = "EXECUTION TIMED OUT" in output or "was cancelled because it took more than" in output
            session.answer("", Reply(output, None, "timeout" if timed_out else "ran", cut))

    def _action(self, command: str) -> Action:
        name = command.split(maxsplit=1)[0]
        rest = command[len(name) :].strip()
        if name in ("edit", "insert", "append"):
            return Action("", EDIT, paths=(self._open_file,) if self._open_file else (), args={"input": rest})
        if name in ("open", "create"):
            return Action("", READ if name == "open" else WRITE, paths=tuple(_words(rest)[:1]))
        if name == "str_replace_editor":
            words = _words(rest)
            options = {key[2:]: value for key, value in pairwise(words[2:]) if key.startswith("--")}
            return to_action("", name, {**dict(zip(("command", "path"), words, strict=False)), **options})
        return Action("", name, args={"input": rest}) if name in _OWN_TOOLS else Action("", SHELL, command)


def _words(text: str) -> list[str]:
    try:
        # shlex takes quadratic time on one very long word.
        return shlex.split(text) if len(text) < 200_000 else text.split(maxsplit=2)[:2]
    except ValueError:
        return text.split(maxsplit=2)[:2]
