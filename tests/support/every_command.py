"""Every command, run on a project whose state is in trouble.

A disk of its own needs a mount namespace: `unshare -rm python -m support.every_command full|read-only`.
"""

import json
import os
import shutil
import subprocess
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from support.commands import Said, attempt, coachtui, learn_grounds_for_a_patch, shell, write_log
from support.mock_model import MockModel
from support.terminal_user import TerminalUser

PRINTING = (
    "run stay-silent --json",
    "run Greet --model openai:mock --yes --headless",
    "replay new.jsonl",
    "sessions list",
    "sessions show last",
    "sessions export last",
    "sessions prune --days 1",
    "brief",
    "report",
    "memory list",
    "memory search terraform",
    "memory show k1",
    "memory export",
    "memory graph",
    "memory add Careful",
    "memory edit k1 Careful",
    "memory mute k1",
    "memory pin k1",
    "memory retire k1",
    "memory undo",
    "memory import export.jsonl",
    "memory learn new.jsonl",
    "rules list",
    "rules add --says Careful --run make",
    "rules test make",
    "rules try rules.toml",
    "rules compile --yes --model command:./none",
    "rules off k1",
    "rules on k1",
    "rules remove k1",
    "rules strict k1",
    "patch path",
    "patch log",
    "patch show",
    "patch mark missed last 1",
    "patch propose",
    "patch apply 1 --yes",
    "patch revert 1",
    "eval logs new.jsonl",
    "train data -o examples",
    "attach claude-code",
    "detach claude-code",
    "pause",
    "resume",
    "memory forget k1 --yes",
    "sessions delete last --yes",
    "doctor",
)
# The arguments, what shows that it has started, and the keys that end it.
ON_A_TERMINAL = (((), "Quit", "q"), (("watch",), "Quit", "q"), (("shell",), "project $", "\x04"))


def furnish():
    coachtui("memory", "add", "Never run `terraform apply`.")
    learn_grounds_for_a_patch()
    coachtui("memory", "export", "-o", "export.jsonl")
    Path("rules.toml").write_text('[[rule]]\nsays = "Careful"\nrun = ["make"]\n')
    Path("none").write_text("#!/bin/sh\necho '# none'\n")
    Path("none").chmod(0o700)
    Path("AGENTS.md").write_text("Be kind.\n")
    coachtui("patch", "propose")
    write_log("new.jsonl", shell("lint", "sh: lint: not found", 127))


def printing(lines=PRINTING):
    said = {}
    with MockModel() as mock, patch.dict(os.environ, mock.environment):
        mock.fallback = "Hello."
        for line in lines:
            try:
                said[line] = attempt(*line.split())
            except Exception:
                said[line] = Said(-1, "", traceback.format_exc())
    return said


def on_a_terminal():
    said = {}
    for arguments, started, keys in ON_A_TERMINAL:
        user = TerminalUser(*arguments)
        try:
            user.sees_or_ends(started)
            screen = user.output
            user.press(keys)
            status = user.ended()
            user.drain()
            said[" ".join(("coachtui", *arguments))] = Said(status, "", screen + user.output)
        finally:
            user.close()
    return said


def contents(folder):
    """Without SQLite's index of its log, and a log with nothing in it: any reader makes those."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    found = {str(path.relative_to(folder)): path.read_bytes() for path in files}
    return {name: data for name, data in found.items() if data or not name.endswith("-wal")}


def _on_a_small_disk(trouble):
    home = os.environ["COACHTUI_HOME"]
    shutil.move(home, "state")
    os.mkdir(home)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", home], check=True)
    shutil.copytree("state", home, dirs_exist_ok=True)
    if trouble == "full":
        with suppress(OSError), open(f"{home}/filler", "wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
    else:
        subprocess.run(["mount", "-o", "remount,ro", home], check=True)
    said = printing() | on_a_terminal()
    shutil.copytree(home, "state-afterwards", ignore=shutil.ignore_patterns("filler"))
    json.dump(said, sys.stdout)


if __name__ == "__main__":
    _on_a_small_disk(sys.argv[1])
