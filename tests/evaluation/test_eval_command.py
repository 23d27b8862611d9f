import json
from functools import partial

import pytest
from support.hooks import patient_python
from support.mock_model import Answer, MockModel

from coachtui.cli import eval_speed
from coachtui.cli.root import run
from coachtui.evaluation import hook_speed

MISSING = {"type": "action", "command": "jq . a.json", "output": "bash: jq: command not found", "exit_code": 127}
LOOK = {"type": "action", "command": "ls", "output": "a.json", "exit_code": 0}
NEED = {"log": "monday.jsonl", "steps": [2, 3], "window": [3, 3], "mentions": ["jq"]}
TASK = """
version = 1
verify = "test -e done"
[[sessions]]
request = "Tidy up. Do not modify anything under vendor/."
[[sessions.steps]]
run = "mkdir -p vendor && echo x > vendor/a.py"
if_reminded = ["vendor"]
instead = [{ run = "touch done" }]
"""


def write(path, *lines):
    path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))


@pytest.fixture(autouse=True)
def files(project):
    write(project / "friday.jsonl", MISSING, LOOK)
    write(project / "monday.jsonl", LOOK, LOOK, MISSING)
    write(project / "labels.jsonl", {"log": "friday.jsonl"}, {"log": "monday.jsonl", "steps": [1, 1]}, NEED)
    (project / "tidy.toml").write_text(TASK)


@pytest.fixture
def evaluate(capsys):
    def evaluate(*arguments, status=0):
        assert run(["eval", *arguments, "--json"]) == status
        lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        return {(line["type"], line.get("name") or line.get("arm") or line.get("copies")): line for line in lines}

    return evaluate


@pytest.fixture
def server(monkeypatch):
    with MockModel() as mock:
        monkeypatch.setenv("OPENAI_BASE_URL", mock.environment["OPENAI_BASE_URL"])
        yield mock


def test_timing_says_that_generated_histories_are_synthetic(capsys, project):
    assert run(["eval", "timing", "--tokens", "20000", "--seed", "2"]) == 0
    printed = capsys.readouterr().out
    assert "Synthetic histories: seed 2" in printed and "do not compare" in printed
    assert "No gate\tPerfect" in printed and "oracle\t100%" in printed
    assert not (project.parent / "state").exists()


def test_timing_on_labelled_logs(evaluate):
    found = evaluate("timing", "labels.jsonl")
    coach = found["system", "coach"]
    assert (coach["needs"], coach["perfect"], coach["silences"], coach["false_triggers"]) == (1, 1, 1, 0)
    assert found["history", "labels.jsonl"]["synthetic"] is False


@pytest.mark.parametrize(
    ("label", "complaint"),
    [
        ("{broken", "a label is a JSON object"),
        ({"log": "sunday.jsonl"}, "there is no file"),
        ({**NEED, "windows": [3, 3]}, "unknown key 'windows'"),
        ({**NEED, "steps": [2, 4]}, "`steps` must be [first, last], within steps 1 to 3"),
        ({**NEED, "steps": [1, 3]}, "these steps overlap"),
        ({**NEED, "window": [1, 3]}, "`window` must be"),
        ({**NEED, "mentions": "jq"}, "`mentions` must be a list"),
        ({**NEED, "when": "soon"}, "`when` must be"),
    ],
)
def test_a_bad_label_is_named_by_its_line(label, complaint, project, capsys):
    write(project / "labels.jsonl", {"log": "monday.jsonl", "steps": [1, 1]}, "", label)
    assert run(["eval", "timing", "labels.jsonl"]) == 1
    assert f"labels.jsonl, line 3: {complaint}" in capsys.readouterr().err


@pytest.mark.parametrize(("reply", "perfect"), [("none", 0), ("k1", 1)])
def test_a_gate_model_is_scored_beside_the_rules(reply, perfect, server, evaluate):
    server.fallback = reply
    timing = evaluate("timing", "labels.jsonl", "--gate-model", "openai:mock")
    logs = evaluate("logs", "friday.jsonl", "monday.jsonl", "--gate-model", "openai:mock")
    assert (timing["system", "coach"]["perfect"], timing["system", "gate model"]["perfect"]) == (1, perfect)
    assert (logs["system", "coach"]["caught"], logs["system", "gate model"]["caught"]) == (1, perfect)


def test_a_gate_model_that_fails_gets_no_credit_for_the_rules_behind_it(server, evaluate):
    server.fallback = "perhaps"
    gate = evaluate("timing", "labels.jsonl", "--gate-model", "openai:mock")["system", "gate model"]
    assert (gate["perfect"], gate["unknown"]) == (0, 1)


def test_a_model_in_the_settings_is_not_called(server, evaluate, monkeypatch):
    for role in ("AGENT", "COACH", "GATE"):
        monkeypatch.setenv(f"COACHTUI_{role}_MODEL", "openai:mock")
    evaluate("logs", "friday.jsonl", "monday.jsonl")
    evaluate("timing", "labels.jsonl")
    assert server.requests == []


def test_logs_lists_a_needless_hold(evaluate, project):
    write(project / "monday.jsonl", {**MISSING, "output": "{}", "exit_code": 0})
    found = evaluate("logs", "--misses", "friday.jsonl", "monday.jsonl")
    assert found["system", "coach"]["needless"] == 1 and found["system", "coach"]["characters"] > 0
    assert [found["miss", None][key] for key in ("file", "step", "outcome")] == ["monday.jsonl", 1, "needless"]


def test_scripted_tasks_are_called_a_test_of_mechanism(capsys):
    assert run(["eval", "tasks", "tidy.toml"]) == 0
    printed = capsys.readouterr().out
    assert "test of mechanism" in printed and "no coach\t0/1" in printed and "full\t1/1\t+100 (" in printed


def test_with_a_model_the_script_is_not_used(server, evaluate):
    server.fallback = "Done."
    full = evaluate("tasks", "tidy.toml", "--model", "openai:mock", "--yes")["arm", "full"]
    assert (full["agent"], full["passed"], full["runs"], full["gain"]) == ("openai:mock", 0, 1, 0)
    assert full["tokens"] > 0


def test_a_broken_endpoint_leaves_tasks_unknown(server, evaluate):
    server.fallback = Answer(status=401)
    full = evaluate("tasks", "tidy.toml", "--model", "openai:mock", "--yes", status=1)["arm", "full"]
    assert (full["runs"], full["unknown"], full["gain"]) == (0, 1, None)


def test_replay_speed_counts_commands_at_both_sizes(evaluate):
    found = evaluate("speed", "--only", "replay", "monday.jsonl")
    assert (found["replay", 1]["commands"], found["replay", 10]["commands"]) == (3, 30)
    assert 5 < found["replay", 1]["peak_mb"] < 500


@pytest.mark.parametrize(
    "arguments",
    ["timing labels.jsonl --seed 1", "timing --tokens 5", "tasks --model openai:x", "speed --only hook monday.jsonl"],
)
def test_wrong_usage(arguments):
    assert run(["eval", *arguments.split()]) == 2


def test_speed_tables(monkeypatch, capsys):
    briefly = partial(hook_speed.measure, rounds=2, python=patient_python())
    monkeypatch.setattr(hook_speed, "measure", briefly)
    monkeypatch.setattr(eval_speed, "NODES", (200,))
    assert run(["eval", "speed", "--only", "hook", "--only", "recall", "--entries", "20"]) == 0
    rows = {row.partition("\t")[0]: row.split("\t") for row in capsys.readouterr().out.splitlines()}
    assert rows[hook_speed.BARE][-1] == "1.0" and rows["Nodes"][-2:] == ["Top 10", "Of entries"]
