"""Programs that stand in for a model or for an agent's client."""

import json
import os
import sys
from pathlib import Path

_SCRIPTED = """
import json, os, pathlib, sys
folder = pathlib.Path(__file__).parent
seen = {"prompt": sys.stdin.read(), "arguments": sys.argv[1:], "cwd": os.getcwd(), "files": os.listdir()}
with open(folder / "calls.jsonl", "a") as log:
    print(json.dumps(seen | {"off": os.environ.get("COACHTUI_OFF")}), file=log)
replies = json.loads((folder / "replies.json").read_text())
print(replies[min(len((folder / "calls.jsonl").read_text().splitlines()), len(replies)) - 1])
"""


class FakeProgram:
    """Prints the replies in turn, and the last one from then on."""

    def __init__(self, *replies, named="model"):
        self.folder = Path(os.environ["HOME"], f"bin-{named}")
        self.folder.mkdir()
        self.path = self.folder / named
        self.path.write_text(f"#!{sys.executable} -IS{_SCRIPTED}")
        self.path.chmod(0o755)
        (self.folder / "replies.json").write_text(json.dumps(replies))
        self.name = f"command:{self.path}"

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls.jsonl").read_text().splitlines()]


def tool_call(name, /, **arguments):
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"
