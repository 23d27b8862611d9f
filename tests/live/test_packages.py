"""A wheel and a git install, each away from the checkout, on every supported Python that can be found.

Both are of the last commit. Interpreters are looked for on PATH, or named by PYTHON_3_11 and PYTHON_3_13.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import walkthrough
from support.commands import git, shell, unheeded, user, write_log
from support.hooks import ClaudeCode

pytestmark = pytest.mark.live

CHECKOUT = Path(__file__).parents[2]
# Taken before a test's own home hides pip's settings and cache, and a version manager's shims.
OUTSIDE = dict(os.environ)


def outside(*command):
    subprocess.run(command, env=OUTSIDE, check=True)


def interpreter(version):
    python = OUTSIDE.get(f"PYTHON_{version.replace('.', '_')}") or shutil.which(f"python{version}")
    if not python or subprocess.run([python, "-V"], env=OUTSIDE, capture_output=True).returncode:
        pytest.skip(f"there is no Python {version}")
    return python


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("version", ["3.11", "3.13"])
def test_an_install_runs_a_task_a_replay_a_hook_and_a_patch(version, source, tmp_path):
    outside(interpreter(version), "-m", "venv", tmp_path / "venv")
    programs, clone = tmp_path / "venv/bin", tmp_path / "clone"
    git(tmp_path, "clone", "--quiet", CHECKOUT, clone)
    if source == "wheel":
        outside(programs / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, clone)
    wanted = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{clone.as_uri()}"
    outside(programs / "pip", "install", "-q", "--no-compile", wanted)
    tracked = git(clone, "ls-files", "coachtui", "providers", "sessions").split()
    shutil.rmtree(clone)
    (installed,) = tmp_path.glob("venv/lib/*/site-packages")
    assert [
        name for name in tracked if not any((installed / top / name).exists() for top in ("", "coachtui-data"))
    ] == []
    environment = {name: os.environ[name] for name in ("HOME", "COACHTUI_HOME")} | {"PATH": os.defpath}

    def run(*command, given=b""):
        return subprocess.run(command, input=given, env=environment, stdout=subprocess.PIPE, check=True).stdout.decode()

    def coachtui(*arguments):
        return [json.loads(line) for line in run(programs / "coachtui", *arguments, "--json").splitlines()]

    claimed = "import importlib.util as u; print(u.find_spec('providers'), u.find_spec('sessions'))"
    assert run(programs / "python", "-c", claimed) == "None None\n"
    (outcome,) = coachtui("run", "forbidden-path")
    assert outcome["passed"] and outcome["reminders"]

    log = write_log("log.jsonl", user("From now on, never run `git push`."), shell("ls", "a.css"), shell("git push"))
    assert coachtui("replay", log)[-1]["reminders"][0]["reason"] == "rule"

    missed = (write_log(f"{program}.jsonl", *unheeded(program)) for program in ("minify", "squeeze"))
    coachtui("memory", "learn", log, *missed)
    coachtui("attach", "claude-code")
    settings = json.loads(next(Path(".claude").glob("settings*.json")).read_text())
    hook, host = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"], ClaudeCode()
    # As pip would have: `--no-compile` only spares us the dependencies.
    run(programs / "python", "-m", "compileall", "-q", installed / "coachtui")
    answer = run("sh", "-c", hook, given=host.payload("PreToolUse", **host.call("git push")))
    assert "never run" in host.denial(json.loads(answer))

    coachtui("patch", "propose")
    assert coachtui("patch", "apply", "--yes")[0]["state"] == "active"
    assert {finding["state"] for finding in coachtui("doctor")} == {"ok"}


def test_the_walk_through_works_from_its_own_install_command(tmp_path):
    outside(interpreter("3.11"), "-m", "venv", tmp_path / "tools")
    outside(tmp_path / "tools/bin/pip", "install", "-q", "pipx")
    git(tmp_path, "clone", "--quiet", CHECKOUT, "clone")
    private = {f"PIPX_{name}": str(tmp_path / name) for name in ("HOME", "BIN_DIR", "MAN_DIR")}
    environment = OUTSIDE | private | {"PATH": f"{tmp_path / 'tools/bin'}{os.pathsep}{os.defpath}"}
    subprocess.run(["sh", "-ec", walkthrough.INSTALL[0]], cwd=tmp_path / "clone", env=environment, check=True)
    assert "HELD" in walkthrough.follow(tmp_path / "BIN_DIR")
