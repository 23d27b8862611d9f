import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from support.hooks import HOSTS, MISSING, ClaudeCode, patient_python

from coachtui import hosts
from coachtui.cli.root import run
from coachtui.jsonc import as_plain_json

FILES = {"claude-code": ".claude/settings.local.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
THEIRS = {
    "theme": "dünkel",
    "permissions": {"deny": ["Bash(rm:*)"]},
    "hooks": {"SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "echo hello"}]}]},
}


def hooks_in(path, event="SessionStart"):
    return [hook for group in json.loads(path.read_text())["hooks"][event] for hook in group["hooks"]]


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True)


@pytest.mark.parametrize("kind", HOSTS)
def test_the_attached_command_holds_and_imports_nothing_from_the_folder(kind, project):
    kind("zero").fail()
    for module in ("json.py", "coachtui.py", "sitecustomize.py"):
        (project / module).write_text("open('imported', 'w')")
    assert run(["attach", kind.name]) == 0
    host = kind()
    setup = hosts.named(kind.name).setup
    (command,) = setup.present(setup.path(str(project)))
    data = host.payload(host.names[1], **host.call(MISSING))
    command = command.replace(sys.executable, patient_python())
    answer = subprocess.check_output(command, shell=True, input=data, env={**os.environ, "PYTHONPATH": "."})
    assert "frobnicate" in host.denial(json.loads(answer))
    assert not (project / "imported").exists()


def test_the_command_is_harmless_once_coachtui_or_its_interpreter_is_gone(project, tmp_path):
    run(["attach", "codex"])
    (hook,) = hooks_in(project / FILES["codex"])
    for python in (tmp_path / "gone", f"{sys.executable} -S"):
        command = hook["command"].replace(sys.executable, str(python))
        done = subprocess.run(command, shell=True, input=b"{}", capture_output=True)
        assert command != hook["command"] and (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(("indent", "ending"), [(2, "\n"), ("\t", "\r\n")])
def test_other_settings_stay_and_detach_restores_the_file(project, indent, ending):
    text = (json.dumps(THEIRS, indent=indent, ensure_ascii=False) + "\n").replace("\n", ending)
    path = write(project / FILES["claude-code"], text)
    path.chmod(0o640)
    run(["attach", "claude-code", "--shadow"])
    assert "--shadow" in hooks_in(path)[1]["command"]
    run(["attach", "claude-code"])
    attached = path.read_bytes()
    run(["attach", "claude-code"])
    theirs, ours = hooks_in(path)
    assert path.read_bytes() == attached and theirs["command"] == "echo hello" and "--shadow" not in ours["command"]
    assert json.loads(attached)["permissions"] == THEIRS["permissions"]
    assert run(["detach", "claude-code"]) == run(["detach", "claude-code"]) == 0
    assert path.read_bytes() == text.encode() and stat.S_IMODE(path.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1,', "not plain JSON"),
        ("[]", "objects"),
        ('{"hooks": {"BeforeTool": 1}}', "must be a list"),
        ('{"a": 1, "a": 2}', "twice"),
        ("{}".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_that_cannot_be_rewritten_faithfully_is_refused(project, capsys, text, cause):
    path = write(project / FILES["gemini"], text)
    before = path.read_bytes()
    assert run(["attach", "gemini"]) == run(["detach", "gemini"]) == 1
    complaint = capsys.readouterr().err
    assert cause in complaint and str(path) in complaint and path.read_bytes() == before


def test_the_time_out_is_in_the_hosts_own_unit(project):
    for name, timeout in {"claude-code": 5, "codex": 5, "gemini": 5000}.items():
        run(["attach", name])
        assert hooks_in(project / FILES[name])[0]["timeout"] == timeout


@pytest.mark.parametrize(
    "text",
    [
        '{\n  // mine\n  "url": "https://a/*b*/", /* "hooks": 1 */\n  "ui": {"hooks": 2}\n}\n',
        '// mine\r\n{\r\n\t"a": 1\r\n}',
        "{ /* nothing yet */ }",
    ],
)
def test_geminis_comments_stay_and_detach_restores_the_file(project, text):
    path = write(project / FILES["gemini"], text)
    assert run(["attach", "gemini", "--shadow"]) == run(["attach", "gemini"]) == 0
    assert "hook gemini 2>" in str(json.loads(as_plain_json(path.read_text()))["hooks"]["BeforeTool"])
    assert run(["detach", "gemini"]) == 0 and path.read_bytes() == text.encode()


def test_hooks_that_come_last_in_a_file_with_comments_take_their_comma_with_them(project):
    hooks = {"BeforeTool": [{"hooks": [{"command": "coachtui hook gemini"}]}]}
    path = write(project / FILES["gemini"], f'{{\n  "a": 1, // mine\n  "hooks": {json.dumps(hooks)}\n}}')
    assert run(["detach", "gemini"]) == 0 and path.read_text() == '{\n  "a": 1 // mine\n}'


@pytest.mark.parametrize(("name", "cause"), [("gemini", "the coachtui extension"), ("codex", "line 2 is not plain")])
def test_a_comment_that_would_be_lost_is_refused(project, capsys, name, cause):
    path = write(project / FILES[name], '{"hooks": {\n// mine\n}}')
    assert run(["attach", name]) == 1 and cause in capsys.readouterr().err and "// mine" in path.read_text()


def test_cursors_other_hooks_stay_and_a_file_of_the_shims_name_is_not_overwritten(project, capsys):
    text = json.dumps({"version": 1, "hooks": {"stop": [{"command": "./mine.sh"}]}}, indent=2) + "\n"
    path = write(project / ".cursor/hooks.json", text)
    assert run(["attach", "cursor"]) == 0 and len(json.loads(path.read_text())["hooks"]["stop"]) == 2
    assert run(["detach", "cursor"]) == 0 and path.read_text() == text
    (project / ".pi").mkdir()
    path = write(project / ".pi/extensions/coachtui.js", "// mine")
    assert run(["attach", "pi"]) == run(["detach", "pi"]) == 1 and path.read_text() == "// mine"


def test_a_dry_run_changes_nothing_and_names_codexs_trust_step(project, capsys):
    git("init", "-q")
    assert run(["attach", "codex", "--dry-run"]) == 0
    assert "trust" in capsys.readouterr().out
    assert os.listdir(project) == [".git"] and ".codex" not in (project / ".git/info/exclude").read_text()


def test_git_does_not_see_the_settings_and_detach_leaves_no_trace(project, monkeypatch):
    git("init", "-q")
    excluded = (project / ".git/info/exclude").read_text()
    (project / "src").mkdir()
    monkeypatch.chdir(project / "src")
    run(["attach", "gemini"])
    assert (project / FILES["gemini"]).exists() and not git("status", "--porcelain")
    run(["detach", "gemini"])
    assert sorted(os.listdir(project)) == [".git", "src"] and (project / ".git/info/exclude").read_text() == excluded


def test_a_tracked_file_is_not_touched(project, capsys):
    git("init", "-q")
    path = write(project / FILES["gemini"], "{}")
    git("add", ".")
    assert run(["attach", "gemini"]) == 1
    assert "--user" in capsys.readouterr().err and path.read_text() == "{}"


def test_user_settings_follow_links_and_the_hosts_variable(project, tmp_path, monkeypatch, capsys):
    target = write(tmp_path / "dotfiles.json", "")
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/settings.json").symlink_to(target)
    run(["attach", "claude-code", "--user"])
    assert hooks_in(target) and not os.listdir(project)
    run(["detach", "claude-code"])
    assert "detach claude-code --user" in capsys.readouterr().out
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    run(["attach", "codex", "--user"])
    assert hooks_in(tmp_path / "codex/hooks.json")


def test_attaching_needs_no_git(project, monkeypatch, tmp_path):
    git("init", "-q")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert run(["attach", "claude-code"]) == 0
    ClaudeCode("zero").fail()
    assert ClaudeCode().before(MISSING)
