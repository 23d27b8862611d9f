import os
import shutil
import sys
import termios
from pathlib import Path

import pytest
from prompt_toolkit.document import Document
from support.keeping import missing, on_disk, play, project_store
from support.terminal_user import TerminalUser

from coachtui.cli.prompt.bash import Standing
from coachtui.cli.prompt.capture import Capture
from coachtui.cli.prompt.completion import ShellCompleter
from coachtui.cli.prompt.preview import hint_for
from coachtui.coach.live import open_coach
from coachtui.events import SHELL, Action, Result, SessionInfo

CTRL_C, CTRL_D, CTRL_Z, UP = "\x03", "\x04", "\x1a", "\x1b[A"


@pytest.fixture
def start():
    users = []

    def start():
        users.append(TerminalUser("shell"))
        users[-1].at_prompt()
        return users[-1]

    yield start
    for user in users:
        user.close()


def results():
    """As `watch` reads them: from another connection, while the shell runs."""
    with project_store() as store:
        records = store.journal.records(store.journal.sessions()[-1].info.id)
        return [record.event for record in records if isinstance(record.event, Result)]


def test_it_is_one_bash_with_the_persons_own_settings(start, project):
    Path("~/.bashrc").expanduser().write_text("alias twice='expr 2 \\*'\nPS1=theirs\nPROMPT_COMMAND='((++prompts))'\n")
    user = start()
    user.enter("mkdir sub && cd sub; export WHO='it'\\''s me'; f() { return 7; }")
    user.enter("if then")
    user.enter("source ~/.bashrc; f")
    user.enter('echo "$? $PWD $WHO $prompts"; twice 21')
    user.enter("for n in 1 2; do\rprintf $n; done")
    assert [result.output for result in results()[-2:]] == [f"7 {project}/sub it's me 4\n42\n", "12"]
    user.press("exit 3\r")
    assert user.ended() == 3
    assert termios.tcgetattr(user.slave) == user.modes
    assert not Path("~/.bash_history").expanduser().exists()


def test_a_dead_end_shows_while_typing_and_is_held_once(start, project):
    with project_store() as store:
        play(store, "earlier", missing("frob"))
    user = start()
    user.press("touch ran; frob")
    user.sees("Enter will hold this (k1): `frob` was not found")
    user.enter("")
    assert user.saw("Held (k1)") and not (project / "ran").exists()
    user.enter("")
    assert (project / "ran").exists()
    assert [(result.outcome, result.exit_code) for result in results()] == [("refused", None), ("ran", 127)]


def test_a_program_put_on_the_shells_path_is_not_held(start, project):
    with project_store() as store:
        play(store, "earlier", missing("frob"))
    (project / "bin").mkdir()
    (project / "bin/frob").symlink_to(shutil.which("true"))
    user = start()
    user.enter(" PATH=$PWD/bin:$PATH")
    user.enter("frob")
    assert [result.exit_code for result in results()] == [0]


def test_interactive_programs_get_keys_signals_and_the_window_size(start):
    user = start()
    user.press(f"{sys.executable} -q -c 'print(int(input(\"n\" * 3)) * 2)'\r")
    user.sees("nnn")
    user.enter("21")
    user.press("sh -c 'trap \"stty size\" WINCH; echo $((6 * 7)); while :; do sleep 0.05; done'\r")
    user.sees("42")
    user.resize(31, 77)
    user.sees("31 77")
    user.press(CTRL_C)
    user.at_prompt()
    user.press("sh -c 'echo $((6 * 8)); exec cat'\r")
    user.sees("48")
    user.press(CTRL_Z)
    user.at_prompt()
    assert [result.outcome for result in results()] == ["ran", "refused", "refused"]
    assert results()[0].output == "nnn21\n42\n"
    user.enter("exit")
    assert user.saw("stopped jobs")
    user.press("exit\r")
    user.ended()


def test_keys_typed_during_a_command_and_output_after_one_are_not_lost(start):
    os.mkfifo("gate")
    user = start()
    user.press("echo $((6 * 7)); read <gate\r")
    user.sees("42")
    user.press("(read <gate; echo $((6 * 9))) & echo $((6 * 8))\r")
    user.sees("(6 * 8))\n")
    Path("gate").write_text("\n")
    user.sees("48\n")
    Path("gate").write_text("\n")
    user.sees("54\n")


def test_history_lasts_without_secrets_or_private_lines(start):
    user = start()
    user.enter("API_TOKEN=wombat1234secret true")
    user.enter(" echo numbat")
    user.press(CTRL_D)
    assert user.ended() == 0
    assert on_disk("wombat") == on_disk("numbat") == []
    user = start()
    user.press(UP)
    user.sees("API_TOKEN=[redacted] true")


def test_slash_commands_and_completion(start, project):
    (project / "field notes").mkdir()
    user = start()
    user.enter("/add Don't run `make deploy`.")
    assert user.saw("k1 is a rule")
    user.press("/mu\t")
    user.sees("te")
    # A new line, since a second Tab would only move in the first one's menu while that is still being filled.
    user.press("\x03")
    user.at_prompt()
    user.press("/mute \t")
    user.sees("k1")
    user.enter("")
    assert user.saw("k1 is muted")
    user.enter("/show k9")
    assert user.saw("there is no entry k9")
    user.press("cd fie\t")
    user.sees("notes/")
    user.enter("")
    user.enter(shutil.which("pwd"))
    assert results()[-1].output == f"{project}/field notes\n"


def test_history_is_listed_and_expanded_and_the_coach_sees_the_expansion(start, project):
    user = start()
    for line in ("echo one two", " echo unrecorded", "!! three", "echo !$ 'as is!!'", "!1", "^two^2"):
        user.enter(line)
    user.enter("history 3 | tail -n 9")
    assert [result.output for result in results()] == [
        *("one two\n", "one two three\n", "three as is!!\n", "one two\n", "one 2\n"),
        "    4  echo one two\n    5  echo one 2\n    6  history 3 | tail -n 9\n",
    ]
    user.enter('echo "wow!zz"')
    assert results()[-1].output == "wow!zz\n"
    user.enter("/add Never run `echo one`.")
    user.enter("!4")
    assert user.saw("Held (k")


def test_an_earlier_sessions_command_comes_back_but_does_not_run_without_its_secret(start, project):
    first = start()
    first.enter("API_TOKEN=ghp_a1B2c3D4e5a1B2c3D4e5a1B2c3D4e5f6G7h8 touch ran")
    first.enter("rm ran")
    user = start()
    user.enter("history")
    assert "2  rm ran" in results()[-1].output and not user.saw("ghp_a1")
    user.press("!1\r")
    user.sees("[redacted] touch ran")
    user.press(CTRL_C)
    user.at_prompt()
    user.enter("ls")
    assert not (project / "ran").exists()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("git stat", ["status "]),
        ("ls; sudo git -C . --no-pager cherry-p", ["cherry-pick "]),
        ("git wi", ["wip "]),
        ("git add stat", ["static.txt "]),
        ("echo git stat", ["static.txt "]),
    ],
)
def test_the_subcommands_of_git_complete(project, line, offered):
    Path("~/.gitconfig").expanduser().write_text("[alias]\nwip = commit -m wip\n")
    (project / "static.txt").touch()
    completer = ShellCompleter(lambda: Standing(0, str(project), os.environ["PATH"]))
    assert [each.text for each in completer.get_completions(Document(line), None)] == offered


def test_a_locked_store_costs_the_coaching_and_not_the_command(start, project):
    user = start()
    with project_store() as store, store.transaction():
        user.enter("touch ran")
    assert (project / "ran").exists() and user.saw("is locked by another process")


def test_a_preview_records_nothing_and_uses_up_no_hold(project):
    coach = open_coach(".", SessionInfo("now"))
    play(coach.store, "earlier", missing("frob"))
    action = Action("1", SHELL, "frob")
    before = list(coach.store._db.iterdump())
    assert hint_for(coach, action).weight == "hold"
    assert hint_for(coach, Action("1", SHELL, "ls")) is None
    assert list(coach.store._db.iterdump()) == before
    assert coach.observe(action)
    assert hint_for(coach, action).weight == "said"
    coach.close()


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (b"\x1b[31mred\x1b[0m\r\n", "red\n"),
        (b"10%\r50%\r\x1b[Kdone\r\n", "done\n"),
        (b"before\r\n\x1b[?1049h\x1b=a file\r\n\x1b>\x1b[?1049lafter", "before\nafter"),
        (b"\x1b[?1049h" + b"x" * 200_000 + b"\x1b[?1049lafter", "after"),
    ],
    ids=["colour", "progress", "editor", "long editor"],
)
def test_the_coach_reads_what_stays_on_the_screen(output, text):
    capture = Capture()
    capture.add(output)
    assert capture.text() == text
