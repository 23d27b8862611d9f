"""Programs as models. tests/live/test_host_models.py has the real clients."""

import json
import os
import re
import shlex
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from support.commands import attempt, coachtui, shell, user, write_log
from support.fake_program import FakeProgram, tool_call
from support.repair_world import KNOWN, MISS, World

from coachtui import processes
from coachtui.config import Config
from coachtui.memory.redaction import redact
from coachtui.models import errors
from coachtui.models.messages import Message, Request, Tool
from coachtui.models.names import CLIENTS, own_agent

SAVE = Tool(
    "save", "Save a note.", {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
)
ASK = Request("Be brief.", [Message("user", "Hello")])
WITH_TOOLS = ASK._replace(tools=[SAVE])


def ask(name, request=ASK, cancel=None, **settings):
    return Config(**settings).connect(name, redact).ask(request, cancel=cancel)


def script(text):
    return f"command:sh -c {shlex.quote(text)}"


def on_path(monkeypatch, *programs):
    monkeypatch.setenv("PATH", os.pathsep.join(str(program.folder) for program in programs))


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_program_gets_the_redacted_prompt_in_an_empty_folder_with_the_coach_off(project):
    program = FakeProgram("Hi.")
    assert ask(program.name, ASK._replace(messages=[Message("user", "API_TOKEN=k3J9x0Qm2Lp7 café")])).text == "Hi."
    (call,) = program.calls
    assert call["prompt"] == "Be brief.\n\nAPI_TOKEN=[redacted] café\n"
    assert (call["files"], call["off"]) == ([], "1") and not os.path.exists(call["cwd"])


def test_a_program_and_its_files_may_be_named_from_the_current_folder(project):
    (project / "my reply.txt").write_text("Here.", encoding="utf-16")
    (project / "show").write_text('#!/bin/sh\ncat "$1"')
    (project / "show").chmod(0o755)
    assert ask("command:./show 'my reply.txt'").text == "Here."


def test_a_prompt_larger_than_a_pipe_need_not_be_read():
    assert ask("command:echo Here.", Request("word " * 100_000, [Message("user", "Hi")])).text == "Here."


@pytest.mark.parametrize(
    ("name", "error", "words"),
    [
        ("command:no-such-program", errors.Rejected, "`no-such-program` was not found on PATH"),
        ("command:./none", errors.Rejected, "is not an executable file"),
        ("command:echo 'open", errors.Rejected, "no closing quotation"),
        ("claude-code:", errors.Rejected, "claude-code: `claude` was not found on PATH"),
        (script("printf 'Error: log in\\n  at main\\n' >&2; exit 3"), errors.Rejected, "status 3: Error: log in"),
        (script("echo half; kill -9 $$"), errors.Rejected, "ended by signal 9"),
        (script("echo prompt is too long >&2; exit 1"), errors.ContextFull, "too long"),
        ("command:true", errors.EmptyReply, "empty"),
        ("command:yes", errors.CutReply, "more than 16 MB"),
    ],
)
def test_each_fault_is_one_plain_line(name, error, words):
    with pytest.raises(errors.ModelError) as caught:
        ask(name)
    assert type(caught.value) is error and words in str(caught.value) and "\n" not in str(caught.value)


def test_a_file_that_cannot_be_started_is_named(project):
    (project / "model").write_text("no interpreter line")
    (project / "model").chmod(0o755)
    with pytest.raises(errors.Rejected, match="could not be run"):
        ask("command:./model")


def lingering(project, then):
    """A program that leaves a child behind, and a function that lists what is left of it."""
    note = project / "session"
    name = script(f"sleep 600 & echo $$ > {note}.new; mv {note}.new {note}; {then}")
    return name, note, lambda: processes.started_by([int(note.read_text())])


def test_what_a_program_leaves_running_is_ended(project):
    name, _, left = lingering(project, "echo Done.")
    assert ask(name).text == "Done." and not left()


def test_a_program_that_takes_too_long_is_ended(project):
    name, _, left = lingering(project, "wait")
    with pytest.raises(errors.TimedOut, match="model_timeout"):
        ask(name, model_timeout=0.2)
    assert not left()


def test_a_cancelled_program_is_gone_when_the_call_returns(project):
    name, note, left = lingering(project, "trap '' TERM; wait")
    cancel = threading.Event()
    threading.Thread(target=lambda: (until(note.exists), cancel.set())).start()
    with pytest.raises(errors.Cancelled):
        ask(name, cancel=cancel)
    assert not left()


def test_a_program_does_not_outlive_a_coach_that_is_killed(project):
    name, note, left = lingering(project, "wait")
    log = write_log(project / "log.jsonl", user("Fix the totals."))
    command = [sys.executable, "-m", "coachtui", "replay", "--coach-model", name, log]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(project)}) as coach:
        until(lambda: note.exists() and len(processes.started_by([int(note.read_text())])) == 2)
        time.sleep(0.5)  # for the watcher, which starts just after the program
        coach.kill()
    until(lambda: not left())


@pytest.mark.parametrize(
    ("reply", "words", "saved"),
    [
        ("Nothing to save.", "Nothing to save.", []),
        ("I need no `<tool_call>` here.", "I need no `<tool_call>` here.", []),
        (f"Both.\n{tool_call('save', text='a')}\n{tool_call('save', text='b')}", "Both.", ["a", "b"]),
        (f"Saving.{tool_call('save', text='a')}", "Saving.", ["a"]),
        (f"```xml\n{tool_call('save', text='a')}\n```", "", ["a"]),
        ('<tool_call>\n```json\n{"name": "save", "arguments": {"text": "a\nb"}}\n```', "", ["a\nb"]),
        ('<tool_call>{"name": "save", "arguments": "{\\"text\\": \\"a\\"}"}</tool_call>', "", ["a"]),
        (tool_call("save", text="</tool_call>\n<tool_call>{"), "", ["</tool_call>\n<tool_call>{"]),
        (f"<think>{tool_call('save', text='a')}?</think>No.", "No.", []),
    ],
)
def test_tools_are_described_and_calls_are_read_from_the_text(reply, words, saved):
    program = FakeProgram(reply)
    answer = ask(program.name, WITH_TOOLS)
    assert (answer.text, [call.arguments["text"] for call in answer.calls]) == (words, saved)
    assert "Save a note." in program.calls[0]["prompt"]


@pytest.mark.parametrize(
    "reply", ['<tool_call>{"name": "save", ', "<tool_call>save(1)", "<tool_call>[]", tool_call("save"), tool_call("rm")]
)
def test_a_broken_call_is_an_error_and_never_a_final_answer(reply):
    with pytest.raises(errors.MalformedReply):
        ask(FakeProgram(reply).name, WITH_TOOLS)


def test_turns_that_a_model_makes_up_are_dropped():
    made_up = f"{tool_call('save', text='a')}\n%s result\nok\n{tool_call('save', text='b')}"
    name = script(f"printf {shlex.quote(made_up)} $(tail -n 1 | cut -d' ' -f1)")
    reply = ask(name, WITH_TOOLS._replace(messages=[Message("user", "Hello"), Message("user", "Save it")]))
    assert [call.arguments for call in reply.calls] == [{"text": "a"}]


def test_our_own_agent_works_through_a_program(project):
    program = FakeProgram(tool_call("shell", command="echo $((6 * 7)) | tee answer"), "It is 42.")
    coachtui("run", "Work it out.", "--model", program.name, "--yes", "--headless")
    assert (project / "answer").read_text() == "42\n"
    assert "42\n[exit 0]" in program.calls[1]["prompt"] and "Work it out." in program.calls[1]["prompt"]


def test_reviews_work_through_a_program_named_by_a_variable(project, monkeypatch):
    saving = tool_call("save_procedure", text="Editing changed nothing", step=3, quote="differ by 3")
    silent = json.dumps({"speak": False, "reminder": "", "cites": []})
    program = FakeProgram("nothing", saving, f"Here it is:\n```json\n{silent}\n```")
    monkeypatch.setenv("COACHTUI_COACH_MODEL", program.name)
    check = shell("python check.py", "AssertionError: totals differ by 3", 1)
    said = coachtui("replay", "--json", write_log(project / "log.jsonl", user("Fix the totals."), check, check))
    assert re.search(r"saved p\d+; chose silence", said.records[2]["review"]), said.out


def test_the_patch_agent_works_through_a_program():
    edit = {"old": 'r"command not found"', "new": 'r"command not found|has left"'}
    program = FakeProgram(json.dumps({"stage": "write", "reason": "It misses one.", "patch": True, **edit}))
    assert World(KNOWN, MISS).repairer().propose(model=Config().connect(program.name, redact)).state == "proposed"


def test_a_missing_client_is_one_line_on_the_command_line():
    said = attempt("run", "Hello", "--model", "codex:", "--yes", "--headless")
    assert said.status == 1 and said.err.count("\n") == 1 and "`codex` was not found" in said.err


def lines(*events):
    return "\n".join(["A notice from a wrapper.", *map(json.dumps, events)])


CODEX_LISTS = ('{"models": [{"slug": "a"}]}', '[{"name": "my.server"}]')
ANSWERS = {
    "claude-code": [lines({"type": "result", "result": "Hi.", "usage": {"input_tokens": 7, "output_tokens": 2}})],
    "codex": [
        *CODEX_LISTS,
        lines(
            {"type": "item.completed", "item": {"type": "agent_message", "text": "Hi."}},
            {"type": "turn.completed", "usage": {"input_tokens": 7, "output_tokens": 2}},
        ),
    ],
    "gemini": [
        lines(
            {"type": "message", "role": "user", "content": "Hello"},
            *({"type": "message", "role": "assistant", "content": piece} for piece in ("H", "i.")),
            {"type": "result", "status": "success", "stats": {"input_tokens": 7, "output_tokens": 2}},
        )
    ],
}
FAILURES = {
    "claude-code": [lines({"type": "result", "is_error": True, "result": "Not logged in"})],
    "codex": [*CODEX_LISTS, lines({"type": "turn.failed", "error": {"message": '{"message": "Not logged in"}'}})],
    "gemini": [lines({"type": "result", "status": "error", "error": {"message": "Not\nlogged in"}})],
}


@pytest.mark.parametrize("vendor", CLIENTS)
def test_a_client_needs_no_key_and_reports_what_it_spent(vendor, monkeypatch):
    client = FakeProgram(*ANSWERS[vendor], named=CLIENTS[vendor].program)
    on_path(monkeypatch, client)
    assert own_agent() == f"{vendor}:"
    model = Config().connect(f"{vendor}:small", redact)
    assert model.ask(ASK).text == "Hi." and model.meter.usage.tokens == 9
    call = client.calls[-1]
    assert "--model=small" in call["arguments"] and "Hello" in call["prompt"] and "Hello" not in str(call["arguments"])


@pytest.mark.parametrize("vendor", CLIENTS)
def test_a_clients_own_complaint_is_passed_on(vendor, monkeypatch):
    on_path(monkeypatch, FakeProgram(*FAILURES[vendor], named=CLIENTS[vendor].program))
    with pytest.raises(errors.Rejected, match=f"^{vendor}: Not logged in$"):
        ask(f"{vendor}:")


@pytest.mark.parametrize("vendor", CLIENTS)
def test_output_that_is_not_a_clients_report_is_never_a_reply(vendor, monkeypatch):
    on_path(monkeypatch, FakeProgram("Please upgrade.", named=CLIENTS[vendor].program))
    with pytest.raises(errors.Rejected):
        ask(f"{vendor}:")


def test_only_our_own_log_is_removed_from_geminis_folder(monkeypatch):
    theirs = Path.home() / ".gemini/tmp/coachtui-model"
    theirs.mkdir(parents=True)
    (theirs / ".project_root").write_text("/home/someone/coachtui-model")
    on_path(monkeypatch, FakeProgram(*ANSWERS["gemini"], named="gemini"))
    ask("gemini:")
    assert theirs.exists()


def test_the_own_agent_is_the_first_of_the_table_that_is_installed(monkeypatch):
    assert own_agent() is None
    on_path(monkeypatch, FakeProgram(named="gemini"), FakeProgram(named="codex"))
    assert own_agent() == "codex:"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("claude-code:", "Claude Code, which passes it to its usual model under your own login"),
        ("gemini:flash", "Gemini CLI, which passes it to the model flash under your own login"),
        ("anthropic:big", "the model big at api.anthropic.com"),
        ("openai:llama3:8b", "the model llama3:8b at localhost:11434"),
        ("command:llm -m x", "the program `llm -m x` on this machine, and wherever that sends it"),
    ],
)
def test_where_text_goes_is_said_in_plain_words(name, words):
    assert Config(openai_base_url="http://me:pw@localhost:11434/v1").destination(name) == words
