import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.hooks import MISSING, ClaudeCode, configure, use_provider

from coachtui.cli.root import run
from coachtui.memory.store import Store
from coachtui.places import project_at


@pytest.fixture
def doctor(capsys):
    def examine(*flags, status=0):
        capsys.readouterr()
        assert run(["doctor", "--json", *flags]) == status
        return {finding["check"]: finding for finding in map(json.loads, capsys.readouterr().out.splitlines())}

    return examine


def on_a_small_disk(script):
    """Run a shell script with the data folder on a file system of its own, in a mount namespace of its own."""
    os.mkdir(os.environ["COACHTUI_HOME"])
    command = ["unshare", "-rm", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=1m none "$COACHTUI_HOME"'
    if not shutil.which("unshare") or subprocess.run([*command, mount], capture_output=True).returncode:
        pytest.skip("needs mount namespaces")
    host = ClaudeCode()
    Path("payload").write_bytes(host.payload("PreToolUse", **host.call("ls")))
    script = script.replace("HOOK", 'coachtui hook claude-code <payload; echo "hook: $?"')
    script = f'coachtui() {{ "$0" -m coachtui "$@"; }}; {mount}; {script}; coachtui doctor; echo "doctor: $?"'
    return subprocess.run([*command, script, sys.executable], stdout=subprocess.PIPE, text=True, check=True).stdout


def test_a_new_project_is_sound_and_nothing_is_made(doctor):
    assert {finding["state"] for finding in doctor().values()} == {"ok"}
    assert not os.path.exists(os.environ["COACHTUI_HOME"])


def test_it_shows_hosts_store_and_provider(doctor):
    run(["attach", "claude-code"])
    run(["attach", "codex"])
    ClaudeCode().fail()
    found = doctor()
    assert "last event: PostToolUseFailure" in found["claude-code"]["detail"] and found["claude-code"]["at"]
    assert found["codex"]["state"] == "warn" and "trust" in found["codex"]["detail"]
    assert "integrity ok" in found["store"]["detail"] and found["provider"]["detail"].startswith("default")


def test_an_interpreter_that_is_gone(doctor, project):
    run(["attach", "codex"])
    path = project / ".codex/hooks.json"
    path.write_text(path.read_text().replace(sys.executable, str(project / "gone")))
    assert "run `coachtui attach codex` again" in doctor(status=1)["codex"]["detail"]


def test_a_broken_provider_or_config_is_named(doctor):
    use_provider("def write(:")
    assert "own.py does not load" in doctor(status=1)["provider"]["detail"]
    configure("max_hold = 3")
    assert "did you mean max_holds" in doctor(status=1)["config"]["detail"]


@pytest.mark.parametrize("place", [0, 4096 * 3])
def test_a_damaged_store_is_set_aside_only_on_request_and_never_lost(doctor, place):
    path, kept = Path(project_at().store_path), []
    for _ in range(2):
        ClaudeCode().fail()
        with path.open("r+b") as file:
            file.seek(place)
            file.write(b"\xa5" * 8192)
        kept.append(path.read_bytes())
        assert "doctor --fix" in doctor(status=1)["store"]["detail"] and path.read_bytes() == kept[-1]
        assert "kept as" in doctor("--fix")["store"]["detail"]
    aside = [file for file in sorted(path.parent.glob("*.damaged-*")) if not file.name.endswith(("-wal", "-shm"))]
    assert [file.read_bytes() for file in aside] == kept
    assert ClaudeCode().before(MISSING) is None and doctor()["store"]["state"] == "ok"


def test_a_newer_store_is_left_alone_even_by_fix(doctor):
    with Store.open(project_at().store_path) as store:
        store._db.execute("PRAGMA user_version = 999")
    before = Path(store.path).read_bytes()
    assert ClaudeCode(apart=True).before("ls") is None
    found = doctor("--fix", status=1)
    assert "upgrade coachtui" in found["store"]["detail"] and "events waiting: 1" in found["spool"]["detail"]
    assert Path(store.path).read_bytes() == before


def test_no_git_is_a_warning(doctor, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert doctor()["git"]["state"] == "warn" and "install git" in doctor()["git"]["detail"]


def test_a_full_disk():
    said = on_a_small_disk('HOOK; cat /dev/zero >"$COACHTUI_HOME/filler"; HOOK')
    assert said.startswith("hook: 0\nhook: 0\n") and said.endswith("doctor: 1\n")
    assert "is full" in said and "make room" in said and "--fix` sets" not in said


def test_a_read_only_data_folder():
    said = on_a_small_disk('HOOK; mount -o remount,ro "$COACHTUI_HOME"; HOOK')
    assert said.startswith("hook: 0\nhook: 0\n") and said.endswith("doctor: 1\n")
    assert "Read-only file system" in said and "set COACHTUI_HOME" in said and "--fix` sets" not in said
