"""Every command against state that is in trouble: it works, or says why not and what to do. Nothing is overwritten."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import click
import pytest
from support import every_command
from support.commands import Said, attempt, coachtui, learn_grounds_for_a_patch
from support.every_command import ON_A_TERMINAL, PRINTING, contents, furnish, on_a_terminal, printing

from coachtui.cli.root import root
from coachtui.places import project_at
from coachtui.text import inert

NEED_NO_STORE = ("run stay-silent", "replay", "eval logs", "patch log", "patch show", "attach", "detach", "resume")
PAGE = 4096


@pytest.fixture
def furnished():
    furnish()


def assert_clear(said, advice):
    """Each command either worked or gave the advice, in one line unless it draws on a screen or is `doctor`."""
    for line, (status, out, err) in said.items():
        assert "Traceback" not in out + err, (line, err)
        assert status == 0 or not line.startswith(NEED_NO_STORE), (line, err)
        assert status == 0 or (status == 1 and any(words in inert(out + err) for words in advice)), (line, out, err)
        assert status == 0 or line.startswith(("coachtui", "doctor")) or err.count("\n") == 1, (line, err)
    assert said["memory add Careful"].status == said["doctor"].status == 1


def store_files():
    return {name: data for name, data in contents(project_at().folder).items() if "memory.db" in name}


def overwrite(start, length):
    with open(project_at().store_path, "r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * length)


def test_the_sweep_has_every_command_that_touches_state():
    def names(command, path=""):
        if not isinstance(command, click.Group):
            return {path.strip()}
        context = click.Context(command)
        inner = command.list_commands(context)
        return {name for each in inner for name in names(command.get_command(context, each), f"{path} {each}")}

    lines = [*PRINTING, *(" ".join(arguments) for arguments, _, _ in ON_A_TERMINAL)]
    left = {name for name in names(root) if not any(line.startswith(name) for line in lines)}
    # Hooks have tests of their own. The others work in temporary folders, or in ones that they are given.
    assert {name.split()[0] for name in left} == {"hook", "eval", "train"}


@pytest.mark.parametrize("where", ["header", "middle"])
def test_a_damaged_store(furnished, where):
    size = os.path.getsize(project_at().store_path)
    overwrite(*((0, 100) if where == "header" else (PAGE, size - 2 * PAGE)))
    before = store_files()
    said = printing(line for line in PRINTING if not line.startswith("run stay"))
    assert_clear(said | (on_a_terminal() if where == "middle" else {}), ["coachtui doctor", "nothing to revert"])
    assert store_files() == before
    assert "kept as" in coachtui("doctor", "--fix").out
    assert list(store_files().values()) == list(before.values())
    coachtui("memory", "import", "export.jsonl")
    assert "terraform" in coachtui("memory", "list").out


@pytest.mark.parametrize(("key", "junk"), [(b'"keeps_cwd"', b"zz"), (b'"type"', b"\0\0"), (b'"scope"', b"\xa5\xa5")])
def test_damage_within_rows_which_sqlite_does_not_see(key, junk):
    learn_grounds_for_a_patch()
    path = Path(project_at().store_path)
    path.write_bytes(path.read_bytes().replace(key, key[:2] + junk + key[4:]))
    said = printing(["sessions show last", "memory list", "doctor"]).values()
    complaints = [out + err for status, out, err in said if status]
    assert len(complaints) >= 2 and all("is damaged" in text and "doctor --fix" in text for text in complaints)


def test_damage_is_not_held_against_a_patch(furnished):
    sound = Path(project_at().store_path).read_bytes()
    overwrite(PAGE, len(sound) - 2 * PAGE)
    assert attempt("patch", "apply", "--yes").status == 1
    Path(project_at().store_path).write_bytes(sound)
    assert coachtui("patch", "propose", "--json").records[0]["state"] == "proposed"


def test_a_store_from_a_newer_version(furnished):
    with closing(sqlite3.connect(project_at().store_path)) as db:
        db.execute("PRAGMA user_version = 999")
    before = store_files()
    assert_clear(printing() | on_a_terminal(), ["upgrade coachtui", "nothing to revert"])
    assert store_files() == before


@pytest.mark.parametrize(("trouble", "advice"), [("full", "make room"), ("read-only", "make it writable")])
def test_a_disk_that_takes_no_more(furnished, trouble, advice):
    mount = ["unshare", "-rm", "mount", "-t", "tmpfs", "none", "."]
    if not shutil.which("unshare") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs mount namespaces")
    done = subprocess.run(
        ["unshare", "-rm", sys.executable, "-m", every_command.__name__, trouble],
        env={**os.environ, "PYTHONPATH": str(Path(every_command.__file__).parents[1])},
        stdout=subprocess.PIPE,
        check=True,
    )
    assert_clear({line: Said(*said) for line, said in json.loads(done.stdout).items()}, [advice])
    assert contents("state-afterwards") == contents("state")


def test_without_git_only_patches_and_tasks_are_lost(furnished, monkeypatch, tmp_path):
    for program in ("bash", "env", "mkdir", "cat"):
        (tmp_path / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path))
    said = printing(line for line in PRINTING if not line.startswith("train")) | on_a_terminal()
    failed = {line: err for line, (status, _, err) in said.items() if status}
    assert {line.split()[0] for line in failed} == {"patch", "run"}, list(failed)
    assert "git: command not found" in failed.pop("run stay-silent --json")
    assert all("no `git` on PATH; install it" in err for err in failed.values())
