import pytest
from support.repair_world import KNOWN, MISS, SOURCE, session

from coachtui.coach import loading
from coachtui.coach.hindsight import judge, tally
from coachtui.events import Action, Compact, Result
from coachtui.memory.store import Store
from coachtui.repair.evidence import replay_all

NO_CMAKE = ("cmake one", "bash: cmake: command not found")
RED = ("pytest", "FAILED test_a.py::test_a - assert 1 == 2\n1 failed in 0.1s")
BUG = ("python3 a.py", 'File "a.py", line 3\nKeyError: 1')
BUSY = ("curl host", "error: come back later")


def judged(*recordings, provider=None):
    with Store.scratch() as store:
        replay_all(store, recordings, provider or loading.from_source(SOURCE))
        return judge(store)


def verdicts(*recordings, provider=None):
    return [step.verdict for step in judged(*recordings, provider=provider) if step.verdict != "quiet"]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([NO_CMAKE, "ls", NO_CMAKE], ["caught"]),
        ([NO_CMAKE, "cmake two"], ["needless"]),
        ([BUSY, BUSY, BUSY], ["missed"]),
        ([BUSY, BUSY, "sleep 5", "curl host"], []),
        ([BUSY, "curl host", BUSY], []),
        ([RED, RED], []),
        ([BUG, "sed -i s/1/2/ a.py", BUG], []),
        ([("zap", "no module 'a'"), ("zap", "no module 'b'")], []),
    ],
)
def test_what_counts_as_a_failure_that_came_back(steps, expected):
    assert verdicts(session("one", *steps)) == expected


def test_a_failure_counts_again_in_a_new_session_or_context():
    first, second = session("one", BUSY), session("two", BUSY, BUSY)
    compacted = second._replace(events=(*second.events[:2], Compact(), *second.events[2:]))
    assert (verdicts(first, second), verdicts(first, compacted)) == (["missed"], ["missed", "missed"])


def test_a_hold_is_judged_by_its_second_asking_and_unjudged_if_obeyed():
    start = session("one", NO_CMAKE)
    held = (*start.events, Action("a", "shell", "cmake two"), Result("a", outcome="refused"))
    again = (Action("b", "shell", "cmake two"), Result("b", "", 0))
    assert verdicts(start._replace(events=held)) == ["unjudged"]
    assert verdicts(start._replace(events=held + again)) == ["needless"]


def test_the_tally_counts_what_was_said():
    steps = judged(KNOWN, MISS)
    (text,) = [step.record.decision.reminder.text for step in steps if step.record.decision.reminder]
    assert tally(steps) == (6, 2, 1, 1, 0, 1, len(text), 0)


@pytest.mark.parametrize("name", ["cheatsheet", "lexical"])
def test_the_plain_providers_hold_a_repeat_and_let_go_when_it_works(name):
    provider, first = loading.shipped(name), session("one", NO_CMAKE, "ls", NO_CMAKE)
    assert verdicts(first, provider=provider) == ["caught"]
    worked = session("one", NO_CMAKE, "cmake one")
    assert verdicts(worked, session("two", "cmake one"), provider=provider) == ["needless"]
    assert not any(step.record.decision.fault for step in judged(first, MISS, provider=provider))


def came_back(*recordings):
    return [step.sequel for step in judged(*recordings) if step.sequel and step.sequel.taught]


def piped(name, *steps):
    """The last program of each pipe succeeds, whatever the first one prints."""
    recording = session(name, *steps)
    events = (event._replace(exit_code=0) if isinstance(event, Result) else event for event in recording.events)
    return recording._replace(events=tuple(events))


@pytest.mark.parametrize(
    "step",
    [
        ("yarn style", 'error: script "style" exited with code 2'),
        ("shiny check", "src/a.ts:4:1 unused name\nerror: the sources are untidy"),
        ("shiny check", "Found 3 problems"),
        ("git commit -m a", "\n".join(["the hook runs", "error: a sample failure", *["ok"] * 30])),
        ("find . -name a | wc", "./a/b"),
    ],
)
def test_the_noise_of_checks_and_reports_never_comes_back(step):
    assert came_back(session("one", step), session("two", step)) == []


def test_an_error_that_names_an_argument_is_foretold_by_that_argument_alone():
    unknown = "error: no subcommand 'zip'"
    first = session("one", ("crate zip a", unknown), "crate list", ("cat a.txt", "cat: a.txt: No such file"))
    second = session("two", ("cat b.txt", "cat: b.txt: No such file"), ("crate --fast zip b", unknown))
    assert [sequel.tell for sequel in came_back(first, second)] == ["named:crate zip"]


def test_a_complaint_behind_a_pipe_is_an_error():
    first = piped("one", ("gh api a?b=1 | head", "zsh:1: no matches found: a?b=1"))
    second = piped("two", ("curl c?d=2 | head", "zsh:1: no matches found: c?d=2"))
    assert [sequel.tell for sequel in came_back(first, second)] == ["pitfall:glob"]
    assert came_back(session("one", ("zap a", "zap is asleep")), piped("two", ("zap b | tail", "zap is asleep")))


def test_a_program_that_mostly_works_foretells_nothing_and_a_longer_record_is_surer():
    mostly = session("one", "zap a", "zap b", "zap c", ("zap d", "it is asleep"), ("zap e", "it is asleep"))
    assert came_back(mostly) == []
    always = came_back(*(session(name, (f"zap {name}", "it is asleep")) for name in "abcd"))
    assert [round(sequel.sureness, 2) for sequel in always] == [0.5, 0.67, 0.75]


def test_a_hold_is_not_needless_where_the_result_does_not_tell():
    assert verdicts(session("one", NO_CMAKE, ("cmake two", "a new kind of error"))) == ["unjudged"]
    assert verdicts(session("one", NO_CMAKE), piped("two", ("cmake two | tail", "unable to go on"))) == ["unjudged"]
