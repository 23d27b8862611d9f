import gzip
import importlib
import io
import json
import os
import subprocess
import sys
import tracemalloc

import pytest
from support.log_samples import MISSING, REQUEST, SAMPLES, as_lines, claude_call, outline, read, read_bytes

from coachtui import logs
from coachtui.errors import CoachError, NotALog
from coachtui.logs import source, unpacking

zstd = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

PLAIN = as_lines(SAMPLES["plain"])
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without BOM": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "no last line break": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zstd": lambda text: zstd.compress(text.encode()),
    "jq": lambda text: "\n".join(json.dumps(json.loads(line), indent=2) for line in text.splitlines()).encode(),
    "jq -s": lambda text: json.dumps([json.loads(line) for line in text.splitlines()], indent=1).encode(),
    "unknown records": lambda text: ('{"type": "weather"}\n' + text + '{"type": "tide", "id": 1}\n').encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_tells_the_same_session(name):
    recording = read(SAMPLES[name])
    assert outline(recording) == [
        ("user", REQUEST),
        ("shell", "make"),
        ("ran", 127, MISSING),
        ("shell", "ls"),
        ("ran", 0, "a.txt"),
        ("finish", "Done."),
    ]
    assert (recording.info.host, recording.warnings) == (name.split()[0], ())


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("form", SAVED)
def test_how_a_file_was_saved_changes_nothing(name, form):
    assert read_bytes(SAVED[form](as_lines(SAMPLES[name]))) == [read(SAMPLES[name])]


@pytest.mark.parametrize(
    ("name", "keeps"),
    [("plain", (True, True)), ("claude-code", (True, False)), ("codex", (False, False)), ("openhands", (True, True))],
)
def test_what_lasts_between_commands_depends_on_the_host(name, keeps):
    info = read(SAMPLES[name]).info
    assert (info.keeps_cwd, info.keeps_env) == keeps


def test_a_session_has_its_hosts_id_or_else_one_from_its_content():
    assert {read(SAMPLES[name]).info.id for name in ("claude-code", "codex", "gemini")} == {"s1"}
    assert read(SAMPLES["plain"]).info.id != read(SAMPLES["plain"][:-1]).info.id


def test_a_plain_logs_types_may_be_in_any_case():
    lines = [{"type": " User ", "text": "Go."}, {"type": "ACTION", "command": "make"}, {"type": "finish"}]
    assert read(lines).events == read([{**line, "type": line["type"].strip().lower()} for line in lines]).events


def test_a_plain_log_is_taken_as_written():
    action = {"type": "action", "tool": "Cancel", "path": "a", "args": {"n": 1}, "cwd": "/x", "thought": "Hm."}
    user = {"type": "user", "text": "<system-reminder>mine</system-reminder>"}
    recording = read([user, {**action, "output": "Error", "exit_code": None}, {"type": "compact"}, {"type": "compact"}])
    assert outline(recording) == [
        ("user", user["text"]),
        ("Cancel", "a"),
        ("ran", None, "Error"),
        ("compact",),
        ("compact",),
    ]
    assert recording.events[1][4:7] == ({"n": 1}, "/x", "Hm.")


def test_damage_is_skipped_and_counted():
    (recording,) = read_bytes(f'oops\n{PLAIN}{{"type": "action", "tool": "shell"}}\n{{"type": "us'.encode())
    assert recording.events == read(SAMPLES["plain"]).events
    assert recording.warnings == ("skipped 2 damaged or cut-off lines, first at line 1", "skipped 1 damaged record")


def test_packed_data_that_is_cut_off_is_read_up_to_there():
    (recording,) = read_bytes(gzip.compress(PLAIN.encode())[:-8])
    assert recording.events == read(SAMPLES["plain"]).events
    assert "gzip data is cut off" in recording.warnings[0]


def test_a_file_in_another_encoding_opens_and_says_what_was_lost():
    (recording,) = read_bytes(PLAIN.encode("cp1252"))
    assert outline(recording) == [("user", "Build the caf\ufffd site."), *outline(read(SAMPLES["plain"]))[1:]]
    assert recording.warnings == ("replaced 1 unreadable character, first at line 1; save the file as UTF-8",)
    assert read([{"type": "user", "text": "A host wrote \ufffd itself."}]).warnings == ()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", [name for name in SAMPLES if len(SAMPLES[name]) > 1])
def test_json_lines_are_not_held_in_memory(name, pack, project):
    filler = as_lines([{"type": "weather", "report": "\N{ROCKET}" + "x" * 10_000}] * 1000)
    (project / "log").write_bytes(pack((as_lines(SAMPLES[name] * 12) + filler).encode()))
    read(SAMPLES[name])
    tracemalloc.start()
    try:
        logs.read("log")
        assert tracemalloc.get_traced_memory()[1] < len(filler) / 2
    finally:
        tracemalloc.stop()


def test_running_out_of_memory_is_a_plain_error(monkeypatch):
    def exhausted(text):
        raise MemoryError

    monkeypatch.setattr(source, "_parse", exhausted)
    with pytest.raises(CoachError, match="log: not enough memory"):
        read(SAMPLES["plain"])


@pytest.mark.parametrize(("unanswered", "warned"), [(2, False), (3, True)])
def test_many_calls_without_a_result_are_a_warning(unanswered, warned):
    calls = [claude_call(f"c{number}", command="ls") for number in range(unanswered)]
    warnings = read(SAMPLES["claude-code"] + calls).warnings
    assert warnings == (("3 of 5 calls have no result, so what came of them is unknown",) if warned else ())


def test_the_id_of_a_log_without_one_is_what_stores_already_know():
    assert read(SAMPLES["plain"]).info.id == "179d0efd5b00c65d"


def test_an_indented_log_may_have_lines_of_text_around_it():
    (recording,) = read_bytes(f"```json\n{json.dumps(SAMPLES['openhands'][0], indent=2)}\n```\n".encode())
    assert recording.events == read(SAMPLES["openhands"]).events
    assert "skipped 2" in recording.warnings[0]


def test_half_an_emoji_does_not_reach_the_events():
    (recording,) = read_bytes(rb'{"type": "user", "text": "\ud83d\ude00 \ud83d \\ud83d"}')
    assert recording.events[0].text == "😀 \ufffd \\ud83d"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"Dear diary", "neither JSON"),
        (b'{"name": "left-pad"}', "format that coachtui knows"),
        (b'{"type": "session_meta", "payload": {"id": "a"}}', "no message or action in this codex log"),
        (json.dumps(SAMPLES["openhands"][0], indent=2).encode()[:200], "cut off or damaged"),
        (b"PK\x03\x04rest", "zip file"),
        (b"\x1f\x8bnonsense", "gzip data is damaged"),
        (b"[" * 100_000, "nested deeper"),
        (PLAIN.encode() + b"[" * 101 + b"]" * 101, "line 5: nested deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(CoachError, match=f"log[:,].*{cause}"):
        read_bytes(data)


def test_a_missing_file_is_named():
    with pytest.raises(CoachError, match=r"gone\.jsonl: cannot be read"):
        logs.read("gone.jsonl")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_size_is_limited_after_unpacking_too(monkeypatch, pack):
    monkeypatch.setattr(unpacking, "MAX_LOG_BYTES", 2**20)
    with pytest.raises(CoachError, match="limit of 1 MiB"):
        read_bytes(pack(b" " * 2**22))


def test_line_length_is_limited(monkeypatch):
    monkeypatch.setattr(source, "MAX_LINE_CHARACTERS", 1000)
    with pytest.raises(CoachError, match="line 5: longer than the limit"):
        read_bytes((PLAIN + as_lines([{"type": "user", "text": "x" * 1000}])).encode())


def test_standard_input_may_be_gzipped(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(PLAIN.encode()))))
    assert logs.read("-") == [read(SAMPLES["plain"])]


def test_a_folder_gives_its_logs_by_start_then_by_name(project):
    files = {
        "10.jsonl": PLAIN,
        "2.jsonl": PLAIN,
        "a.jsonl": '{"timestamp": "2026-02-01T00:00:00Z"}',
        "deep/b.json": '{"timestamp": "2026-01-01T00:00:00Z"}',
        "notes.md": "",
        ".git/x.json": "",
    }
    for name, text in files.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text)
    names = logs.expand(["-", ".", "notes.md"])
    assert names == ["-", "./2.jsonl", "./10.jsonl", "./deep/b.json", "./a.jsonl", "notes.md"]
    assert [isinstance(name, logs.InFolder) for name in names] == [False, True, True, True, True, False]
    with pytest.raises(NotALog):
        logs.read(names[3])


def test_a_folder_without_logs_is_an_error():
    with pytest.raises(CoachError, match="no logs in this folder"):
        logs.expand(["."])


def test_the_modules_for_hooks_load_no_reader():
    script = "import sys, coachtui.logs.tools, coachtui.logs.replies, coachtui.logs.speech; print(*sys.modules)"
    environment = {**os.environ, "PYTHONPATH": os.path.join(logs.__path__[0], "..", "..")}
    done = subprocess.run([sys.executable, "-S", "-c", script], capture_output=True, text=True, env=environment)
    assert done.returncode == 0
    assert not {"gzip", "hashlib", "datetime", "pathlib", "dataclasses"} & set(done.stdout.split())


@pytest.mark.parametrize("call", [{"tool": "bash", "command": "make"}, {"tool": "Bash", "args": {"command": "make"}}])
def test_a_plain_log_may_call_its_shell_by_another_common_name(call):
    action = read([{"type": "action", **call}]).events[0]
    assert (action.tool, action.command, action.args) == ("shell", "make", {})


@pytest.mark.parametrize("words", range(4, 14))
def test_a_title_never_ends_in_the_middle_of_what_may_be_a_secret(words):
    address = "postgres://admin:Zq8kestrelmoor@db.example.org/shop"
    title = read([{"type": "user", "text": f"{'then ' * words}{address} and report on the slow queries"}]).info.title
    assert title.startswith("then then") and (address in title or "postgres" not in title)
