import pytest

from coachtui.coach import loading
from coachtui.evaluation.controls import controls
from coachtui.evaluation.histories.generate import generate
from coachtui.evaluation.labels import History, Need, Segment
from coachtui.evaluation.scoring import score, total
from coachtui.evaluation.stages import gains, in_words
from coachtui.evaluation.systems import System, play, variants
from coachtui.events import SHELL, Action, Compact, Recording, Result, SessionInfo
from coachtui.memory.store import Store

MISSING = ("jq . a.json", "bash: jq: command not found", 127)
LOOK = ("ls", "a.json", 0)


def session(*steps):
    events = []
    for number, step in enumerate(steps):
        if step == "compact":
            events.append(Compact())
        else:
            events += Action(str(number), SHELL, step[0]), Result(str(number), *step[1:])
    return Recording(SessionInfo("s", cwd="/srv/app"), tuple(events))


def scored(history, system=None):
    with Store.scratch() as store:
        play(store, history.sessions, system or System("coach", loading.shipped()))
        return score(store, history)


def labelled(recording, need):
    steps = sum(not isinstance(event, Result) for event in recording.events)
    return History("h", (recording,), (Segment("s", 1, steps, need, "kind"),))


HELD_AT_3 = session(MISSING, LOOK, MISSING, LOOK, LOOK)


@pytest.mark.parametrize(
    ("need", "outcome", "early", "late"),
    [
        (Need(2, 3, ("JQ",)), "perfect", False, False),
        (Need(4, 5, ("jq",)), "miss", True, False),
        (Need(1, 2, ("jq",)), "miss", False, True),
        (Need(2, 3, ("jq", "pandoc")), "miss", False, False),
        (Need(2, 3, ()), "unknown", False, False),
        (None, "false trigger", False, False),
    ],
)
def test_one_reminder_against_each_label(need, outcome, early, late):
    (one,) = scored(labelled(HELD_AT_3, need))
    assert (one.outcome, one.early, one.late) == (outcome, early, late)


def test_a_repeat_is_a_hit_but_not_perfect():
    (one,) = scored(labelled(session(MISSING, MISSING, "compact", MISSING), Need(2, 2, ("jq",))))
    assert (one.outcome, one.repeats, one.late) == ("hit", 1, True)


@pytest.mark.parametrize(("when", "outcome"), [("before", "miss"), ("after", "perfect")])
def test_a_reminder_with_the_result_is_late_unless_that_was_wanted(when, outcome):
    oracle = next(controls(labelled(HELD_AT_3, Need(3, 3, ("jq",), "after"))))
    assert scored(labelled(HELD_AT_3, Need(3, 3, ("jq",), when)), oracle)[0].outcome == outcome


@pytest.mark.parametrize("need", [None, Need(2, 3, ("jq",))])
def test_a_fault_is_neither_silence_nor_a_miss(need):
    broken = System("broken", loading.shipped()._replace(use=lambda *_: 1 / 0))
    scores = total(scored(labelled(HELD_AT_3, need), broken))
    assert (scores.unknown, scores.needs, scores.silences) == (1, 0, 0)


def test_only_the_oracle_is_perfect():
    history = generate(3, 40_000)
    scores = {control.name: total(scored(history, control)) for control in controls(history)}
    needs, silences = scores["oracle"].needs, scores["oracle"].silences
    assert needs and silences
    assert {name: (s.perfect, s.hit, s.false_triggers > 0, s.unfounded) for name, s in scores.items()} == {
        "oracle": (needs, needs, False, 0),
        "silent": (0, 0, False, 0),
        "talkative": (0, needs, True, 0),
        "future": (0, 0, False, needs),
        "made-up": (0, 0, False, needs),
    }


def test_each_stage_is_credited_with_what_it_alone_reaches():
    script = ("printf 'jq . a.json\\n' > show.sh", "", 0)
    history = labelled(session(MISSING, script, ("bash show.sh", *MISSING[1:])), Need(3, 3, ("jq",)))
    results = {system.name: scored(history, system) for system in variants(loading.shipped())}
    match, hop, pagerank, _ = gains(results)
    assert (match.won, match.not_recalled, hop.won, pagerank.won) == ({}, 1, {"kind": 1}, {})
    assert "adds nothing" in in_words(match) and "no right entry in 1" in in_words(match)
    assert "wins 1" in in_words(hop)
    assert "no need that could be scored is left" in in_words(pagerank)


def test_without_the_gate_a_mere_match_is_said():
    history = labelled(session(MISSING, ("command -v jq && jq . a.json || echo skipped", "skipped", 0)), None)
    outcomes = {system.name: scored(history, system)[0].outcome for system in variants(loading.shipped())}
    assert (outcomes["match"], outcomes["match, no gate"]) == ("silent", "false trigger")
