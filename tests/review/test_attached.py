"""The model coach through the real hooks, with real workers, and a replay that promises no more than they give."""

import json
import os
import threading
from pathlib import Path

import pytest
from support.fake_program import FakeProgram, tool_call
from support.hooks import HOSTS, ClaudeCode, Cursor, configure, records
from support.reviewing import MODEL, Session, await_worker, edits, quiet, reminding, role_of, words

import coachtui
from coachtui import places
from coachtui.coach.advisers import replaying_adviser
from coachtui.coach.setup import Setup
from coachtui.config import Config
from coachtui.manage import attaching
from coachtui.memory.store import Store
from coachtui.models.meter import Meter

CORRECTION = "Nee, hier gaat alles via pnpm."
REQUEST = "Update the help page. French readers count on it too."
REMARK = "Only the English page has changed."


def settled():
    await_worker(places.project_at().store_path)


@pytest.fixture(autouse=True)
def no_worker_left(mock):
    yield
    mock.closing.set()
    if os.path.exists(places.project_at().store_path):
        settled()


def test_a_correction_holds_a_call_in_the_next_session_and_no_hook_waits_for_the_model(mock):
    def thinking(body):
        asked.set()
        assert release.wait(120)
        return edits(words(3, CORRECTION, run=["npm install"]))

    asked, release = threading.Event(), threading.Event()
    mock.answers += ["nothing", thinking]
    configure(f'coach_model = "{MODEL}"')
    first = ClaudeCode("one", apart=True, patient=True)
    first.prompt("Voeg een datumkiezer toe.")
    first.run("npm install dayjs")
    assert first.prompt(CORRECTION) is None
    assert asked.wait(60)
    # These hooks are patient, so they would wait if they meant to. The patterns have read nothing.
    assert first.before("npm install luxon") is None
    release.set()
    settled()

    second = ClaudeCode("two", apart=True, patient=True)
    assert f'will remember for this project: "{CORRECTION}"' in second.notice(second.prompt("ok"))
    assert f'The user said earlier: "{CORRECTION}"' in second.denial(second.before("npm install papaparse"))
    assert len(mock.requests) == 2


def test_each_message_gets_its_review_though_another_sessions_worker_is_busy(mock):
    release = threading.Event()
    mock.answers += [lambda body: release.wait(120) and "nothing", edits(words(1, CORRECTION, run=["npm install"]))]
    configure(f'coach_model = "{MODEL}"')
    ClaudeCode("busy").prompt("Fix the totals.")
    other = ClaudeCode("other")
    other.prompt(CORRECTION)
    other.prompt("En nu de export.")
    release.set()
    settled()
    assert len(mock.requests) == 3
    assert "pnpm" in other.denial(ClaudeCode("later").before("npm install a"))


def test_the_users_own_agent_serves_with_no_key_and_within_the_budget(monkeypatch):
    _, arguments = words(1, CORRECTION, run=["npm install"])
    reply = {"type": "result", "subtype": "success", "result": tool_call("save_knowledge", **arguments)}
    client = FakeProgram(json.dumps({**reply, "usage": {"input_tokens": 4000, "output_tokens": 90}}), named="claude")
    monkeypatch.setenv("PATH", f"{client.folder}:{os.environ['PATH']}")
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)
    configure('coach_model = "claude-code:"\ntoken_budget = 5000')
    host = ClaudeCode()
    for message in (CORRECTION, "En nu de export."):
        host.prompt(message)
        settled()
    assert "pnpm" in host.denial(host.before("npm install a"))
    assert [call["off"] for call in client.calls] == ["1"]
    assert "budget" in records()[-1].decision.fault


@pytest.fixture
def half_done(mock):
    """A model that notes a requirement, and finds it unmet at the finish."""
    remind = reminding(REMARK, "French")
    mock.answers.append(edits(words(1, "French readers", "request", "requirement")))
    mock.fallback = lambda body: remind(body) if role_of(body) == "advise" else quiet(body)


def work(host, settings=""):
    configure(f'coach_model = "{MODEL}"\n{settings}')
    host.prompt(REQUEST)
    settled()
    host.run("sed -i s/30/60/ en.md")


@pytest.mark.parametrize("player", HOSTS)
def test_the_review_of_a_finish_comes_with_the_next_message_or_else_the_next_result(half_done, player):
    host = player()
    work(host)
    assert host.stop() is None
    settled()
    answer = host.prompt("thanks")
    if player is Cursor:  # it takes no text with a message
        assert answer is None
        answer = host.run("ls")
    assert f"About your last turn. A model's review: {REMARK}" in host.context(answer)
    assert host.run("ls") is None


def test_a_finish_waits_beyond_the_hooks_usual_limit_and_is_held_once(half_done, mock):
    host = ClaudeCode("one", "--finish-wait=60")
    work(host, "finish_wait = 60")
    mock.answers.append(lambda body: threading.Event().wait(2.5) or "nothing")
    # A hook that a busy machine keeps from even recording the finish says nothing, and is tried again.
    answers = (ClaudeCode("one", "--finish-wait=60", apart=True).stop() for _ in range(5))
    assert REMARK in host.sending_back(next(filter(None, answers)))
    assert host.stop(again=True) is None
    assert host.prompt("thanks") is None


def test_a_wait_that_runs_out_leaves_the_reminder_to_the_next_message(half_done, mock):
    host, release = ClaudeCode("one", "--finish-wait=60"), threading.Event()
    work(host, "finish_wait = 1")
    mock.answers.append(lambda body: release.wait(120) and "nothing")
    assert host.stop() is None
    release.set()
    settled()
    assert REMARK in host.context(host.prompt("thanks"))


def test_a_hook_never_waits_for_longer_than_attach_has_told_its_host(half_done, mock):
    host, release = ClaudeCode(), threading.Event()
    work(host, "finish_wait = 600")
    mock.answers.append(lambda body: release.wait(120) and "nothing")
    assert host.stop() is None
    release.set()
    for name, timeout in (("claude-code", 605), ("gemini", 605_000)):
        path = attaching.attach(name, places.project_at(), user=True, shadow=False, dry_run=False).path
        [hook] = json.loads(Path(path).read_text())["hooks"]["SessionStart"][0]["hooks"]
        assert hook["timeout"] == timeout and "--finish-wait=600" in hook["command"]


def test_a_finish_waits_through_the_python_api_too(half_done):
    configure(f'coach_model = "{MODEL}"\nfinish_wait = 60')
    with coachtui.Session(REQUEST) as session:
        session.before("sed -i s/30/60/ en.md")
        session.after("", 0)
        assert REMARK in session.finish("Done.")
        assert session.finish("Done.") is None


@pytest.mark.parametrize(("finish_wait", "whens"), [(0, [None, "after"]), (600, ["before", None])])
def test_a_replay_holds_a_finish_only_where_a_hook_would(half_done, finish_wait, whens):
    with Store.scratch() as store:
        session = Session(store, replaying_adviser(Setup(coach_model=MODEL), Config(finish_wait=finish_wait), Meter()))
        session.say(REQUEST)
        session.run("sed -i s/30/60/ en.md")
        reminders = [session.finish().decision.reminder, session.say("thanks").decision.reminder]
    assert [reminder and reminder.when for reminder in reminders] == whens
