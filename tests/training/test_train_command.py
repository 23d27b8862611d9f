import json
import os
import sys

import pytest
from support.keeping import missing, play, project_store
from support.training import coachtui, example, results

from coachtui.cli.root import run
from coachtui.training import examples


def write_logs(folder, program):
    folder.mkdir()
    command, output, code = missing(program)
    for number in range(3):
        action = {"type": "action", "tool": "shell", "command": command, "output": output, "exit_code": code}
        (folder / f"{number}.jsonl").write_text(json.dumps(action) + "\n")


def test_each_folder_is_a_project_and_the_baselines_need_no_model(project):
    write_logs(project / "shop", "jq")
    write_logs(project / "blog", "yq")
    rows = results("train", "data", "shop", "blog", "-o", "out/examples")
    assert [(row["part"], row["projects"], row["due"]) for row in rows] == [("training", 1, 2), ("held back", 1, 2)]
    assert {e.project for e in examples.read("out/examples", examples.HELD_BACK)} == {"blog"}
    assert os.stat("out/examples").st_mode & 0o077 == 0
    assert not os.path.exists(os.environ["COACHTUI_HOME"])
    scored = results("train", "score", "out/examples")
    assert [(row["gate"], row["right"], row["reward"]) for row in scored] == [("always silent", 0, -1), ("rules", 2, 1)]


def test_without_logs_the_projects_own_sessions_are_used_and_left_alone():
    with project_store() as store:
        play(store, "one", missing("jq"), missing("yq"))
        play(store, "two", missing("jq"))
        play(store, "three", missing("yq"))
        before = list(store._db.iterdump())
        results("train", "data", "-o", "examples")
        assert list(store._db.iterdump()) == before
    assert [e.session for e in examples.read("examples", examples.TRAINING)] == ["two"]
    assert [e.session for e in examples.read("examples", examples.HELD_BACK)] == ["three"]


def test_a_failure_leaves_no_folder_and_replaces_none(project):
    done = coachtui("train", "data", "-o", "examples")
    assert (done.returncode, "no recorded step" in done.stderr, os.listdir()) == (1, True, [])
    (project / "examples").write_text("mine")
    assert "examples exists" in coachtui("train", "data", "-o", "examples").stderr
    assert (project / "examples").read_text() == "mine"


@pytest.mark.parametrize("command", ["sft . some/model -o gate", "grpo . some/model -o gate", "score . some/model"])
def test_a_missing_extra_is_one_line(command, monkeypatch, capsys):
    for name in (examples.TRAINING, examples.HELD_BACK):
        examples.write(".", name, [example()])
    monkeypatch.setitem(sys.modules, "trl", None)
    assert run(["train", *command.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "trl" in line and "[train]" in line and not os.path.exists("gate")
