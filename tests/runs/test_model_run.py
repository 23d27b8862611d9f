import json
import queue
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.mock_model import VENDORS, Answer, MockModel, calls

from coachtui.errors import CoachError
from coachtui.events import Action, Compact, Finish, Instructions, Result
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.models.meter import Meter
from coachtui.runs.model_run import ModelRun
from coachtui.runs.run import Driver


def shell(command):
    return calls("shell", command=command)


def shells(*commands):
    return Answer(calls=tuple(("shell", {"command": command}) for command in commands))


def start(mock, request="Get it done.", vendor="openai", meter=None, resume=None, **bounds):
    return ModelRun(request, Driver(mock.connect(vendor, meter=meter), **{"asks": False} | bounds), resume=resume)


def recorded(run, kind):
    with Store.open(run.store_path) as store:
        return [event for event in store.journal.recording(run.sessions[0]).events if isinstance(event, kind)]


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_model_works_in_the_folder_and_its_words_stream(project, vendor):
    (project / "AGENTS.md").write_text("Prefer small commits.")
    pieces = []
    answers = calls("write", "Writing.", path="a.txt", content="hello"), shells("cat a.txt", "exit 3"), "All done."
    with MockModel(*answers) as mock, start(mock, vendor=vendor) as run:
        run.on_text = pieces.append
        outcome = run.run()
    assert outcome.ok and (outcome.steps, outcome.usage.calls) == (4, 3)
    assert "".join(pieces) == "Writing.All done."
    assert "hello\\n[exit 0]" in mock.prompt() and "[exit 3]" in mock.prompt()
    assert "Prefer small commits." in mock.prompt(0) and len(recorded(run, Instructions)) == 1
    assert recorded(run, Action)[0].thought == "Writing."


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_hold_reaches_the_model_in_place_of_a_result(project, vendor):
    (project / "tests").mkdir()
    (project / "tests/a.py").touch()
    answers = shells("rm tests/a.py", "touch later"), "I left it."
    with MockModel(*answers) as mock, start(mock, "Tidy up. Do not modify anything under tests/.", vendor) as run:
        (reminder,) = run.run().reminders
    assert json.dumps(f"[reminder] {reminder.text}", ensure_ascii=False) in mock.prompt()
    assert (project / "tests/a.py").exists() and not (project / "later").exists()


def test_a_linked_agents_file_cannot_send_the_users_other_files(project):
    subprocess.run(["git", "init", "-q"], check=True)
    (project.parent / "home/private").write_text("my diary")
    (project / "AGENTS.md").symlink_to(project.parent / "home/private")
    with MockModel("Done.") as mock, start(mock) as run:
        assert run.run().ok
    assert "my diary" not in mock.prompt()


def test_nothing_but_a_read_runs_without_approval(project):
    asked = []
    answers = calls("read", path="x"), shell("touch yes"), shells("touch no", "touch nor"), "Stopped."
    with MockModel(*answers) as mock, start(mock, asks=True) as run:
        run.approve = lambda action: asked.append(action.command) or "yes" in action.command
        run.run()
    assert asked == ["touch yes", "touch no"] and [path.name for path in project.iterdir()] == ["yes"]
    assert recorded(run, Result)[-1].outcome == "refused"


def test_a_bad_reply_is_asked_again_but_not_for_ever():
    bad, pieces = Answer(calls=(("shell", "{"),)), []
    with MockModel(bad, shell("true"), Answer("x", fault="cut"), Answer(""), bad) as mock, start(mock) as run:
        run.on_text = pieces.append
        outcome = run.run()
    assert "not valid JSON" in mock.prompt(1) and "".join(pieces).count("asking again") == 3
    assert (outcome.ended, outcome.steps, len(mock.requests)) == ("error", 1, 5)


@pytest.mark.parametrize(("bounds", "words"), [({"max_steps": 3}, "step limit"), ({"meter": Meter(2000)}, "budget")])
def test_limits_end_an_endless_agent(bounds, words):
    with MockModel() as mock, start(mock, **bounds) as run:
        mock.fallback = shell("true")._replace(usage=(500, 20))
        outcome = run.run()
    assert (outcome.ended, outcome.steps) == ("limit", 3) and words in outcome.detail


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_long_session_is_compacted_and_keeps_the_request(vendor):
    answers = [shell(f"echo step{n}; seq 700") for n in range(8)]
    with MockModel(*answers, "Done.") as mock, start(mock, "The one request.", vendor, context_tokens=4000) as run:
        assert run.run().ok
    assert recorded(run, Compact)
    assert max(len(mock.prompt(n)) for n in range(9)) < 4000 * 3
    assert mock.prompt().count("The one request.") == 1 and "step4" in mock.prompt() and "step7" in mock.prompt()


@pytest.mark.parametrize("shift", [0, 13, 27])
def test_no_cut_parts_a_secret_from_what_gives_it_away(project, shift):
    """Cuts are made in the title, in long output, in a long file, and twice when the context is compacted."""
    secret = "Zq8kestrel" * 12
    (project / "env").write_text("x" * shift + "\n" + f"DB_PASSWORD={secret}\n" * 300)
    request = f"Look at the settings and then at {'x' * shift} postgres://me:{secret}@db.example.org/shop"
    answers = shell("cat env"), calls("read", path="env"), *[shell("cat env")] * 4
    with MockModel(*answers, "Done.") as mock:
        driver = Driver(mock.connect(redact=redact), asks=False, context_tokens=3000)
        with ModelRun(request, driver) as run:
            assert run.run().ok
    assert recorded(run, Compact) and "kestrel" not in json.dumps(mock.requests)
    assert "Zq8" not in run.title


def test_an_endpoint_with_a_smaller_context_than_we_thought_is_coped_with():
    script = [shell("seq 3000"), shell("seq 3000"), "Done."]

    def small(body):
        return Answer("maximum context length exceeded", status=400) if len(str(body)) > 6000 else script.pop(0)

    with MockModel() as mock, start(mock) as run:
        mock.fallback = small
        assert run.run().ok
    assert recorded(run, Compact)


def test_a_request_that_can_never_fit_is_an_error():
    with MockModel() as mock, start(mock) as run:
        mock.fallback = Answer("maximum context length exceeded", status=400)
        outcome = run.run()
    assert outcome.ended == "error" and "context length" in outcome.detail and len(mock.requests) < 4


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_session_resumes_from_the_journal(vendor):
    with MockModel(shell("echo $((6 * 7))"), "It is known.", "Again.") as mock:
        with start(mock, "Find the number.") as first:
            first.run()
        with start(mock, "Say it again.", vendor, resume="last") as second:
            assert second.run().ok
        with pytest.raises(CoachError, match="no such"):
            start(mock, resume="zzz")
    assert second.sessions == first.sessions
    assert all(text in mock.prompt() for text in ("Find the number.", "42", "It is known.", "Say it again."))


def test_an_interrupted_command_ends_and_a_follow_up_goes_on(project):
    events = queue.Queue()
    answers = shell("mkfifo started"), shells("echo >started; sleep 600", "touch never"), "Changed course."
    with MockModel(*answers) as mock, ThreadPoolExecutor() as pool, start(mock) as run:
        run.stay_open, run.on_event = True, lambda event, reminder: events.put(event)
        running = pool.submit(run.run)
        while not isinstance(events.get(timeout=60), Result):
            pass
        (project / "started").read_text()
        run.interrupt()
        run.send("Do something else.")
        while not isinstance(events.get(timeout=60), Finish):
            pass
        run.stop()
        assert running.result(60).ok
    assert "Stopped by the user" in mock.prompt() and "Do something else." in mock.prompt()
    assert not (project / "never").exists()
