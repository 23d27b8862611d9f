import os
import shutil
import subprocess
import threading
import tracemalloc

import pytest

from coachtui import processes
from coachtui.agent.sandbox import bubblewrap
from coachtui.agent.terminal import OUTPUT_LIMIT, Ran, Terminal
from coachtui.errors import CoachError


@pytest.fixture
def terminal(project):
    with Terminal(
        str(project), {**os.environ, "KEPT": "1", "OPENAI_API_KEY": "k", "ANTHROPIC_AUTH_TOKEN": "k"}
    ) as made:
        yield made


def test_directory_variables_and_functions_last(terminal, project):
    terminal.run("mkdir 'a b' && cd 'a b'; export A=$'x\\ny'; B=(1 2); unset KEPT; greet() { echo hi; }; umask 027")
    assert terminal.cwd == str(project / "a b")
    ran = terminal.run('printenv A; echo "${B[1]}" "${KEPT-unset}"; greet; umask; cd - >/dev/null; pwd')
    assert ran == Ran(f"x\ny\n2 unset\nhi\n0027\n{project}\n", 0)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("exit 3", 3),
        ("set -eu; false; echo on", 1),
        ("trap 'echo bye' EXIT", 0),
        ("PATH=", 0),
        ("IFS=x", 0),
        ("exec 3>f 4>f 5>f 6>f 7>f 8>f 9>f >&- 2>&-", 0),
        ("read line", 1),
    ],
)
def test_no_command_wrecks_the_terminal(terminal, command, code):
    assert terminal.run(f"export A=1; {command}").exit_code == code
    assert terminal.run("false; echo $A") == Ran("1\n", 0)


@pytest.mark.parametrize(("command", "code"), [("echo 'open", 2), ("kill -9 $$", 137), ("echo \0", 2)])
def test_a_broken_command_keeps_the_earlier_state(terminal, command, code):
    terminal.run("export A=1")
    assert terminal.run(command).exit_code == code
    assert terminal.run("echo $A").output == "1\n"


def test_errors_read_as_bash_prints_them(terminal):
    ran = terminal.run("no-such-program")
    assert ran.exit_code == 127 and ran.output.startswith("bash: ")
    assert ran.output.endswith(" no-such-program: command not found\n")


def test_model_keys_are_not_in_the_environment(terminal):
    output = terminal.run("env").output
    assert "KEPT=1" in output and "OPENAI" not in output and "ANTHROPIC" not in output


def test_a_deleted_directory_never_sends_a_command_elsewhere(terminal, project):
    terminal.run("mkdir sub && cd sub && rmdir ../sub")
    assert "Nothing ran" in terminal.run("touch stray").output
    assert terminal.run("pwd; ls").output == f"{project}\n"


def test_a_time_out_ends_all_that_the_command_started_and_nothing_else(terminal):
    server = int(terminal.run("sleep 600 & echo $$").output)
    ran = terminal.run("echo $$; trap '' TERM; sleep 600 & set -m; sleep 600 & wait", timeout=1)
    assert (ran.outcome, ran.exit_code) == ("timeout", None)
    assert not processes.started_by([int(ran.output.split()[0])])
    assert processes.started_by([server])
    terminal.close()
    assert not processes.started_by([server])


def test_a_background_job_can_print_after_its_command_has_ended(terminal):
    terminal.run("mkfifo go done; (read <go; seq 100000 && echo alive >done) &")
    assert terminal.run("echo >go; cat done", timeout=20).output == "alive\n"


def test_a_cancelled_command_is_no_failure(terminal):
    cancel = threading.Event()
    cancel.set()
    assert terminal.run("sleep 600", cancel=cancel)[1:3] == (None, "refused")


def test_a_command_whose_start_was_interrupted_never_runs(terminal, project, monkeypatch):
    started, popen = [], subprocess.Popen

    def interrupted(*arguments, **options):
        started.append(popen(*arguments, **options))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(subprocess, "Popen", interrupted)
        terminal.run("touch ran")
    started[0].communicate(timeout=20)
    assert not (project / "ran").exists()


def test_huge_output_keeps_its_ends_in_bounded_memory(terminal):
    tracemalloc.start()
    ran = terminal.run("echo first; head -c 100000000 /dev/zero; printf '\\xfflast'")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ran.cut and ran.output.startswith("first\n") and ran.output.endswith("\ufffdlast")
    assert len(ran.output) < OUTPUT_LIMIT + 100 and peak < 5_000_000


def test_a_missing_sandbox_is_an_error_not_a_fallback(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project))
    with pytest.raises(CoachError, match="bubblewrap"):
        bubblewrap(str(project), str(project))


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_the_sandbox_keeps_state_and_confines_writes_and_network(project, tmp_path):
    outside = project.parent / "home"
    wrapper = bubblewrap(str(project), str(tmp_path), [str(outside)])
    with Terminal(str(project), os.environ, wrapper) as terminal:
        assert terminal.run("mkdir sub && cd sub && export A=1 && echo kept >/tmp/note").exit_code == 0
        assert terminal.run("echo $A; pwd; cat /tmp/note").output == f"1\n{project}/sub\nkept\n"
        assert "Read-only" in terminal.run(f"touch {outside}/escaped").output
        assert terminal.run("readlink /proc/self/ns/net").output.strip() != os.readlink("/proc/self/ns/net")
        assert terminal.run("sleep 600", timeout=0.2).outcome == "timeout"
