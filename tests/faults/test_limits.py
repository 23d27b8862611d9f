"""Input and stores far larger than usual. Work is bounded by CPU time or counted, so a busy machine changes nothing."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import attempt, coachtui
from support.hooks import HOSTS, MISSING, ClaudeCode, events, run_hook
from support.keeping import missing, on_disk, play, project_store

from coachtui.evaluation import hook_speed
from coachtui.memory import erasure, exchange
from coachtui.memory.store import Store
from coachtui.tomlfile import SIZE_LIMIT

CPU_SECONDS = 20


def limited():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def sparse(name, size):
    with open(name, "wb") as file:
        file.write(b'{"type": "user", "text": "')
        file.truncate(size)
    return name


def written(name, text):
    Path(name).write_text(text)
    return name


PAST_A_LIMIT = {
    "a log's size": (lambda: ("replay", sparse("log.jsonl", 2**40)), "512"),
    "a log's nesting": (lambda: ("replay", written("log.json", '{"a":' * 10**5 + "1" + "}" * 10**5)), "100"),
    "an import's size": (lambda: ("memory", "import", sparse("a.jsonl", exchange.MAX_BYTES + 1)), "64"),
    "an import's nesting": (lambda: ("memory", "import", written("a.jsonl", "[" * 10**6)), "a.jsonl"),
    "a task's size": (lambda: ("run", sparse("task.toml", SIZE_LIMIT + 1)), "4 MB"),
    "a task's nesting": (lambda: ("run", written("task.toml", "a = " + "[" * 10**5)), "task.toml"),
    "an entry's length": (lambda: ("memory", "add", "word " * 200_000), "characters"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit_one_line_refuses(limit):
    arguments, words = PAST_A_LIMIT[limit]
    status, out, err = attempt(*arguments())
    assert (status, out, err.count("\n")) == (1, "", 1) and words in err


@pytest.mark.parametrize("kind", HOSTS)
def test_a_huge_command_and_output_leave_a_small_event_and_a_working_coach(kind):
    host = kind(apart=True)
    call = host.call("cat >big <<'E'\n" + "a line; of $(text)\n" * 55_000 + "E")
    assert host.before(call) is None and host.after(call, "0123456789 " * 2_000_000, 0) is None
    coachtui("doctor", "--fix")
    assert all(len(json.dumps(event, default=dict)) < 150_000 for event in events())
    host.apart = False
    host.fail()
    assert "frobnicate" in host.denial(host.before(MISSING))


@pytest.mark.parametrize(
    "events",
    [
        "Action('1', 'shell', 'make a' + '_' * 60 + 'b'), Result('1', 'no', 1)",
        "Action('1', 'shell', 'npm run a' + '-' * 60 + 'b'), Result('1', 'no', 1)",
        "*[Action('1', 'shell', 'sync'), Result('1', 'error: no\\ngot ' + '1' * 11_000, 1)] * 60",
    ],
)
def test_text_on_which_a_pattern_once_stalled(events):
    program = f"from coachtui.events import *; from support.baiting import play; play([{events}])"
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1], preexec_fn=limited, check=True)


def double_the_journal(db):
    """Copies every session under a new name, which is far quicker than playing that many."""
    (last,) = db.execute("SELECT max(seq) FROM steps").fetchone()
    changed = {"seq": f"seq + {last}", "id": f"id || '+{last}'", "session": f"session || '+{last}'"}
    for table in ("sessions", "steps", "traits", "state", "said"):
        columns = [changed.get(name, name) for _, name, *_ in db.execute(f"PRAGMA table_info({table})")]
        db.execute(f"INSERT INTO {table} SELECT {', '.join(columns)} FROM {table}")


def test_a_hook_does_no_more_work_on_a_full_store(monkeypatch, project, tmp_path):
    """Counts SQLite's instructions, so a query that scans a table shows. Retention keeps 50,000 steps at most."""
    instructions = []
    work = [("git status", "clean", 0), ("pytest -q", "1 failed", 1), ("touch cart.py", "", 0)] * 4
    connect = Store._connect.__func__

    def counted(cls, path, wait):
        store = connect(cls, path, wait)
        store._db.set_progress_handler(lambda: instructions.append(1), 10)
        return store

    def cost_at(steps):
        monkeypatch.setenv("COACHTUI_HOME", str(tmp_path / str(steps)))
        with project_store() as store, store.transaction():
            play(store, "a day", "Do not edit docs/.", missing("frobnicate"), *work, None)
            while store._db.execute("SELECT sum(steps) FROM sessions").fetchone()[0] < steps:
                double_the_journal(store._db)
        hook_speed.fill(store.path, str(project), 100)
        with monkeypatch.context() as patched:
            patched.setattr(Store, "_connect", classmethod(counted))
            instructions.clear()
            host = ClaudeCode(f"after {steps}")
            host.prompt("Fix it. Do not edit docs/.")
            host.run("git status", "clean")
            host.run("pytest -q", "1 failed", 1)
            host.before({"tool_name": "Edit", "tool_input": {"file_path": "cart.py"}})
            assert host.before(MISSING)
        return len(instructions)

    assert 1.25 * cost_at(3_000) > cost_at(50_000) > 0


def test_hooks_while_forget_holds_the_lock(monkeypatch):
    coachtui("memory", "add", "Never run `launch --site kestrelmoor`.")
    host, erase_copies = ClaudeCode(apart=True), erasure.erase_copies

    def with_hooks_meanwhile(*arguments):
        assert host.before("launch --site elsewhere") is None
        assert run_hook(host.payload("UserPromptSubmit", prompt="Carry on."), host.name) == b""
        erase_copies(*arguments)

    monkeypatch.setattr(erasure, "erase_copies", with_hooks_meanwhile)
    coachtui("memory", "forget", "k1", "--yes")
    ClaudeCode().stop()
    coachtui("doctor", "--fix")
    assert [type(event).__name__ for event in events()][:2] == ["Action", "UserMessage"]
    assert not on_disk("kestrelmoor")
