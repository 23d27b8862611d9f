import os

import pytest

from coachtui.agent.terminal import Terminal
from coachtui.agent.tools import CommandTool, Toolbox, action_for

ECHO = CommandTool("echo", "", ("words",), 'printf "%s in %s" "$words" "${PWD##*/}"; exit 7')


@pytest.fixture
def call(project):
    with Terminal(str(project), os.environ) as terminal:
        toolbox = Toolbox(terminal, [ECHO])
        yield lambda tool, **arguments: toolbox.perform(action_for(tool, arguments))


def test_files_are_found_from_the_shells_directory(call, project):
    call("shell", command="mkdir sub && cd sub")
    call("write", path="deep/a.txt", content="one\r\ntwo\r\n")
    assert call("edit", path="deep/a.txt", old="one\ntwo", new="1\n2").exit_code == 0
    assert (project / "sub/deep/a.txt").read_bytes() == b"1\r\n2\r\n"
    assert call("read", path="deep/a.txt").output == "1\r\n2\r\n"


@pytest.mark.parametrize(("old", "new"), [("a", "b"), ("z", "b"), ("", "b"), ("aa", "\ud800")])
def test_a_faulty_edit_changes_nothing(call, project, old, new):
    (project / "f").write_text("aa")
    assert call("edit", path="f", old=old, new=new).exit_code == 1
    assert (project / "f").read_text() == "aa"


def test_file_tools_stay_inside_the_folder(call, project):
    (project / "link").symlink_to(project.parent / "home")
    for path in ("../home/x", "link/x", str(project.parent / "home/x")):
        assert "only under" in call("write", path=path, content="").output
    assert not (project.parent / "home/x").exists()


def test_what_is_no_text_file_is_an_error_not_a_hang(call, project):
    os.mkfifo(project / "pipe")
    (project / "binary").write_bytes(b"\xff\xfe")
    assert [call("read", path=path).exit_code for path in ("pipe", "binary", "missing", ".", "a\0b")] == [1] * 5


def test_a_tasks_tool_gets_its_arguments_as_data(call):
    call("shell", command="mkdir sub && cd sub")
    result = call("echo", words="it's $(whoami)")
    assert (result.output, result.exit_code) == ("it's $(whoami) in project", 1)
    assert call("shell", command='echo "${words-unset}"').output == "unset\n"
