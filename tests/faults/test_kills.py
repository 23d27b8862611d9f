"""`kill -9` at seeded moments. KILL_ROUNDS=200 is the full trial, and KILL_SEED picks other moments."""

import json
import os
import random
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from support.commands import COACHTUI, attempt, coachtui, git, learn_grounds_for_a_patch, shell, write_log
from support.hooks import ClaudeCode
from support.keeping import project_store
from support.mock_model import MockModel, calls

from coachtui.coach.active import active_provider, read_probed
from coachtui.places import project_at

ROUNDS = int(os.environ.get("KILL_ROUNDS", "5"))
SEED = os.environ.get("KILL_SEED", "0")
# A hook that takes longer has given up on its event, so its exit acknowledges nothing.
HOOK_IN_TIME = 1.4


def commands_in_store():
    """The commands that have their result there, and how often."""
    with project_store() as store:
        query = "SELECT a.label FROM steps a JOIN steps r USING (session, call) WHERE a.type = ? AND r.type = ?"
        return Counter(label for (label,) in store._db.execute(query, ("action", "result")))


class Work:
    """`start` gives a command line. `check` sees what it printed, and says how far it had got."""

    stdin = b""

    def is_under_way(self):
        return os.path.exists(project_at().store_path + "-wal")


class Hooks(Work):
    def __init__(self, mock):
        self.acknowledged = []

    def start(self, number):
        host = ClaudeCode(apart=True)
        for command in (f"tool{number} first", f"tool{number} second"):
            began = time.monotonic()
            host.after(host.call(command), f"bash: tool{number}: command not found", 127)
            self.acknowledged += [command] * (time.monotonic() - began < HOOK_IN_TIME)
        coachtui("doctor", "--fix")
        self.last = f"tool{number} last"
        self.stdin = host.payload("PostToolUse", **host.call(self.last), tool_response={"stdout": "line\n" * 2000})
        return "hook", host.name

    def check(self, printed):
        kept = commands_in_store()
        assert all(kept[command] == 1 for command in self.acknowledged) and kept[self.last] <= 1
        return "after the commit" if kept[self.last] else "before the commit"


class Runs(Work):
    def __init__(self, mock):
        self.mock = mock

    def is_under_way(self):
        return bool(self.mock.requests)

    def start(self, number):
        self.commands = [f"echo {number}-{step}" for step in range(6)]
        self.mock.requests.clear()
        self.mock.answers.clear()
        self.mock.answers.extend(calls("shell", command=command) for command in self.commands)
        self.mock.fallback = "Done."
        return "run", "Count aloud.", "--model", "openai:mock", "--yes", "--headless"

    def check(self, printed):
        told = self.commands[: len(self.mock.requests) - 1]  # each request but the first brings the model a result
        kept = commands_in_store()
        assert all(kept[command] == 1 for command in told)
        self.mock.answers.clear()
        coachtui("run", "--resume", "last", "--model", "openai:mock", "--yes", "--json")
        return f"after {len(told)} steps"


class Imports(Work):
    SIZE = 300

    def __init__(self, mock):
        coachtui("memory", "add", "The `deploy` script is slow.")
        self.header, self.entry = coachtui("memory", "export").records

    def start(self, number):
        self.prefix = f"Note {number} "
        texts = [f"{self.prefix}{index}" for index in range(self.SIZE)]
        entries = [{**self.entry, "id": f"k{n}", "key": text, "text": text} for n, text in enumerate(texts, 1)]
        return "memory", "import", write_log("export.jsonl", self.header, *entries)

    def check(self, printed):
        found = sum(entry["text"].startswith(self.prefix) for entry in coachtui("memory", "list", "--json").records)
        assert found == self.SIZE or (found == 0 and not printed)
        return "after the commit" if found else "before the commit"


class Learning(Work):
    def __init__(self, mock):
        pass

    def start(self, number):
        self.logs = {f"{log}.jsonl": [f"tool{number}x{log} {step}" for step in range(20)] for log in range(3)}
        for name, commands in self.logs.items():
            write_log(name, *(shell(line, f"sh: {line.split()[0]}: not found", 127) for line in commands))
        return "memory", "learn", "--json", *self.logs

    def check(self, printed):
        kept, done = commands_in_store(), [json.loads(line)["file"] for line in printed.split("\n")[:-1]]
        assert all(kept[command] == 1 for name in done for command in self.logs[name])
        coachtui("memory", "learn", *self.logs)
        kept = commands_in_store()
        assert all(kept[command] == 1 for commands in self.logs.values() for command in commands)
        return f"after {len(done)} logs"


class Patches(Work):
    def __init__(self, mock):
        learn_grounds_for_a_patch()
        coachtui("patch", "propose")
        self.folder = project_at().providers_folder
        self.memory = coachtui("memory", "export").out
        self.state = "proposed"

    def is_under_way(self):
        return Path(self.folder, ".git/coachtui/changing").exists()

    def start(self, number):
        return ("patch", "revert", "1") if self.state == "active" else ("patch", "apply", "1", "--yes")

    def check(self, printed):
        interrupted = self.is_under_way()
        probed = read_probed(self.folder, "default")
        assert active_provider(project_at()).id == "default"
        coachtui("patch", "path")
        (patch,) = coachtui("patch", "log", "--json").records
        self.state = patch["state"]
        assert self.state != "probing" and (self.state == "active") == bool(probed.patches)
        assert self.state != "active" or patch["probe"]["verdict"] == "passed"
        assert git(self.folder, "show", "HEAD:default.py") == probed.source
        assert git(self.folder, "status", "--porcelain") == ""
        git(self.folder, "fsck", "--full")
        assert coachtui("memory", "export").out == self.memory
        return f"{'within' if interrupted else 'after'} the change, leaving it {self.state}"


def run_until_killed(work, number, delay):
    """Returns whether the kill came in time, how long the work went on, and what it printed."""
    arguments = work.start(number)
    Path("stdin").write_bytes(work.stdin)
    with open("stdin") as stdin, open("stdout", "w") as stdout:
        process = subprocess.Popen([*COACHTUI, *arguments], stdin=stdin, stdout=stdout, start_new_session=True)
    # The clock starts with the work, or most kills would fall into the interpreter's start.
    while not work.is_under_way() and process.poll() is None:
        time.sleep(0.001)
    began = time.monotonic()
    with suppress(subprocess.TimeoutExpired):
        process.wait(delay)
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert process.wait() in (0, -signal.SIGKILL)
    return process.returncode != 0, time.monotonic() - began, Path("stdout").read_text()


KINDS = (Hooks, Runs, Imports, Learning, Patches)


@pytest.mark.parametrize("kind", KINDS)
def test_a_kill_loses_nothing_acknowledged_and_the_work_goes_on(kind, monkeypatch, tmp_path):
    moments, places = random.Random(f"{SEED} {kind.__name__}"), Counter()
    with MockModel() as mock:
        for name, value in {**mock.environment, "TMPDIR": str(tmp_path), "PYTHONUNBUFFERED": "1"}.items():
            monkeypatch.setenv(name, value)
        work, span = kind(mock), 0.05
        for number in count():
            killed, seconds, printed = run_until_killed(work, number, moments.uniform(0, span))
            findings = {found["check"]: found["detail"] for found in attempt("doctor", "--fix", "--json").records}
            assert findings["store"].startswith("integrity ok")
            place = work.check(printed)
            places += Counter([place] if killed else [])
            # The moments spread out until they cover the work, however fast this machine is.
            span = span * 1.25 if killed else seconds / 2
            if places.total() >= ROUNDS / len(KINDS):
                break
    print(f"{kind.__name__} killed:", dict(places))
