"""Running coachtui's commands as a user does, and the logs that they are given."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from coachtui.cli.root import run

COACHTUI = (sys.executable, "-m", "coachtui")


class Said(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def attempt(*arguments):
    """In this process, which spares the imports. What would be a traceback is raised."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        status = run([str(argument) for argument in arguments])
    return Said(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def coachtui(*arguments):
    said = attempt(*arguments)
    assert said.status == 0, said
    return said


def git(folder, *arguments):
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True, check=True).stdout


def user(text):
    return {"type": "user", "text": text}


def shell(command, output="", exit_code=0, **more):
    return {"type": "action", "tool": "shell", "command": command, "output": output, "exit_code": exit_code, **more}


def write_log(path, *lines):
    Path(path).write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return str(path)


def unheeded(program):
    """A program that is found missing twice, in words that the default provider lacks: grounds for a patch."""
    missing = f"The program '{program.split()[-1]}' is not in your PATH."
    return shell(f"{program} a.css", missing, 127), shell("cp a.css b.css"), shell(f"{program} b.css", missing, 127)


def learn_grounds_for_a_patch():
    """With another session, on which the probe can see that the patch gains."""
    coachtui("memory", "learn", write_log("earlier.jsonl", user("Pack the scripts."), *unheeded("minify")))
    coachtui("memory", "learn", write_log("missed.jsonl", user("Shrink the styles."), *unheeded("squeeze")))
