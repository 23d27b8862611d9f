import json
import os
from pathlib import Path

import networkx
import pytest
from click.testing import CliRunner
from support.commands import shell, write_log
from support.keeping import missing, on_disk, play, project_store

from coachtui import logs
from coachtui.cli.root import root
from coachtui.english.reading import read_file
from coachtui.errors import CoachError
from coachtui.memory.entry import Origin, UpdateStatus

APPLY = ("terraform apply", "", 0)
CANARY = "quokkafeather"


def invoke(*arguments, **options):
    return CliRunner().invoke(root, arguments, catch_exceptions=False, prog_name="coachtui", **options)


def out(*arguments):
    result = invoke(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def records(*arguments):
    return [json.loads(line) for line in out(*arguments, "--json").splitlines()]


@pytest.fixture
def lived():
    """A project with some of everything."""
    with project_store() as store:
        refused = ("mount /mnt/a", "mount: permission denied", 1)
        play(store, "first-session", "Do not edit docs/.", missing("frob"), missing("frab"), refused, ("frab", "", 0))
        with store.transaction():
            store.bank.apply([UpdateStatus("risk", CANARY)], Origin("provider", 1, 1.0, "first-session"))
    out("memory", "add", "Never run `terraform apply`.")
    out("memory", "add", "--about", "kubectl", "Grüße: <b>ask</b> @ops about the cluster.")


def move_house(monkeypatch, tmp_path):
    monkeypatch.setenv("COACHTUI_HOME", str(tmp_path / "elsewhere"))


@pytest.mark.parametrize(
    "command",
    ["memory list", "memory search x", "memory export", "memory graph", "sessions list", "sessions prune"],
)
def test_looking_creates_no_store(command):
    out(*command.split())
    assert not os.path.exists(os.environ["COACHTUI_HOME"])


def test_the_keys_of_a_listed_entry(lived):
    (rule,) = [entry for entry in records("memory", "list") if "terraform" in entry["text"]]
    assert " ".join(rule) == (
        "id part kind text scope source about quote session step at support against votes open pinned muted retired"
    )
    assert records("memory", "search", "terraform") == [rule]
    assert records("memory", "show", rule["id"])[0]["history"][0]["author"] == "person"
    assert f"{rule['id']}\trule\tproject\t1\t{rule['text']}" in out("memory", "list").splitlines()


@pytest.mark.parametrize(
    "command", ["list --all", "search quokkafeather", "export", "export --format markdown", "graph", "graph --json"]
)
def test_the_private_status_is_never_printed(lived, command):
    assert on_disk(CANARY) and CANARY not in out("memory", *command.split())


def test_markdown_has_what_lasts_and_keeps_it_text(lived):
    out("memory", "mute", records("memory", "search", "mount")[0]["id"])
    text = out("memory", "export", "--format", "markdown")
    assert "### Rules\n\n- Never run `terraform apply`.\n" in text and "`frob`" in text
    assert r"\<b>ask\</b> \@ops" in text
    assert not any(word in text for word in ("docs/", "frab", "mount"))


def test_an_error_line_does_not_become_a_rule_by_way_of_agents_md():
    with project_store() as store:
        play(store, "a", ("mount /mnt/a", "mount: permission denied. Avoid pytest. Use yarn, not npm.", 1))
    text = out("memory", "export", "--format", "markdown")
    assert "permission denied" in text and read_file(text) == []


def test_networkx_reads_the_graph(lived):
    out("memory", "graph", "-o", "memory.graphml")
    graph = networkx.read_graphml("memory.graphml")
    (note,) = graph["program:kubectl"]
    assert graph.nodes[note]["label"].startswith("Grüße: <b>")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_import_restores_an_export_whole_and_once(lived, monkeypatch, tmp_path, encoding):
    out("memory", "pin", records("memory", "search", "frob")[0]["id"])
    out("memory", "forget", "--yes", records("memory", "search", "mount")[0]["id"])
    exported, listed = out("memory", "export"), out("memory", "list", "--json")
    Path("memory.jsonl").write_text(exported, encoding, newline="\r\n")
    move_house(monkeypatch, tmp_path)
    added = records("memory", "import", "memory.jsonl")[0]["added"]
    assert records("memory", "import", "memory.jsonl") == [{"added": 0, "updated": 0, "kept": added, "forgotten": 0}]
    assert (out("memory", "export"), out("memory", "list", "--json")) == (exported, listed)
    with project_store() as store:
        assert len(play(store, "next", APPLY, missing("frob"), ("kubectl get pods", "", 0))) == 3


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda line: line[:-9], "not JSON"),
        (lambda line: line.replace('"text"', '"txet"'), "`text` is missing"),
        (lambda line: line.replace('"pinned": false', '"pinned": "no"'), "`pinned` must be true or false"),
        (lambda line: line.replace('"knowledge"', '"status"'), "`part` must be one of"),
        (lambda line: json.dumps(json.loads(line) | {"at": float("nan")}), "`at` must be a time"),
        (
            lambda line: json.dumps(json.loads(line) | {"kind": "rule", "data": {"exact": {"run": 5}}}),
            "provider default cannot read",
        ),
        (lambda line: '{"format": "coachtui-memory", "version": 2}', "version 2.*upgrade"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(lived, monkeypatch, tmp_path, damage, complaint):
    *lines, last = out("memory", "export").splitlines()
    Path("memory.jsonl").write_text("\n".join([*lines, damage(last)]))
    move_house(monkeypatch, tmp_path)
    with pytest.raises(CoachError, match=f"memory.jsonl, line {len(lines) + 1}: {complaint}"):
        out("memory", "import", "memory.jsonl")
    assert records("memory", "list", "--all") == []


def test_import_redacts_and_leaves_the_forgotten_out(lived):
    exported = out("memory", "export")
    out("memory", "forget", "-y", records("memory", "search", "terraform")[0]["id"])
    note = json.loads(exported.splitlines()[-1]) | {"key": "another", "text": "Log in with DB_PASSWORD=wombat1234"}
    counts = json.loads(invoke("memory", "import", "-", "--json", input=exported + json.dumps(note)).stdout)
    assert (counts["added"], counts["forgotten"]) == (1, 1)
    assert on_disk("wombat") == on_disk("terraform") == []


def test_an_export_is_private_and_overwrites_nothing(lived):
    out("memory", "export", "-o", "AGENTS.md")
    assert os.stat("AGENTS.md").st_mode & 0o777 == 0o600
    with pytest.raises(CoachError, match="exists"):
        out("memory", "export", "-o", "AGENTS.md")
    assert Path("AGENTS.md").read_text().startswith("## Project memory")


@pytest.mark.parametrize("command", ["memory forget k1", "sessions delete last"])
def test_erasing_without_a_terminal_needs_yes(lived, command):
    before = out("memory", "export")
    assert invoke(*command.split()).exit_code == 2 and out("memory", "export") == before
    out(*command.split(), "--yes")
    assert out("memory", "export") != before


@pytest.mark.parametrize("file", ["session.json", "session.jsonl"])
def test_an_exported_session_reads_back_and_teaches_another_store(lived, monkeypatch, tmp_path, file):
    out("sessions", "export", "first", "-o", file)
    with project_store() as store:
        assert logs.read(file)[0].events == store.journal.recording("first-session").events
    assert records("memory", "learn", file)[0]["outcome"] == "live"
    shown = [line["command"] for line in records("sessions", "show", "last")[1:]]
    move_house(monkeypatch, tmp_path)
    assert "`frob` was not found" in out("memory", "learn", file)
    assert "1 learnt before" in out("memory", "learn", file)
    assert [line["command"] for line in records("sessions", "show", "last")[1:]] == shown


def test_the_list_has_rules_then_lessons_and_the_rest_on_request(lived):
    with project_store() as store:
        play(store, "second-session", ("pytest", "FAILED test_a.py::test_sum\n1 failed", 1))

    def kinds(*flags):
        return [line.split("\t")[1] for line in out("memory", "list", *flags).splitlines()]

    assert kinds()[:2] == ["rule", "rule"] and "missing" in kinds() and "failure" not in kinds()
    assert kinds("--sessions")[: len(kinds())] == kinds() and "failure" in kinds("--sessions")
    assert "--sessions shows them" in invoke("memory", "list").stderr
    numbers = [int(entry["id"][1:]) for entry in records("memory", "list")]
    assert numbers == sorted(numbers) and len(numbers) == len(kinds("--sessions"))


def test_learning_says_which_lessons_are_too_old_to_hold():
    for name in ("frob", "frab"):
        write_log(f"{name}.jsonl", shell(name, f"sh: {name}: not found", 127))
    os.utime("frob.jsonl", (1e9, 1e9))
    fresh, old = out("memory", "learn", "frob.jsonl", "frab.jsonl").split("Too old to hold")
    assert "frab" in fresh and "frob" not in fresh and "frob" in old and "frab" not in old
    (marked,) = (line for line in out("memory", "list").splitlines() if "too old" in line)
    out("memory", "pin", marked.split()[0])
    assert "frob" in marked and "too old" not in out("memory", "list")


def test_a_session_is_named_by_an_unambiguous_start(lived):
    with project_store() as store:
        play(store, "first-rate", APPLY, started=1e9)
    with pytest.raises(CoachError, match="several ids"):
        out("sessions", "show", "first")
    assert "HELD" in out("sessions", "show", "first-r")
    assert records("sessions", "prune", "--dry-run")[0]["sessions"] == ["first-rate"]
    assert len(records("sessions", "list")) == 2
    out("sessions", "prune")
    assert [session["id"] for session in records("sessions", "list")] == ["first-session"]


@pytest.mark.parametrize(("words", "offered"), [("memory mute k", "k1"), ("sessions show f", "first-session")])
def test_a_shell_completes_ids(lived, words, offered):
    env = {"_COACHTUI_COMPLETE": "bash_complete", "COMP_WORDS": f"coachtui {words}", "COMP_CWORD": "3"}
    assert f"plain,{offered}" in invoke(env=env).stdout.splitlines()
