from pathlib import Path

import pytest
from support.repair_world import AGAIN, CANARY, KNOWN, MISS, SOURCE, session, twice

from coachtui.coach import loading
from coachtui.evaluation.repair import scenes
from coachtui.memory.store import Store
from coachtui.repair.agent.search import search
from coachtui.repair.evidence import Sessions, replay_all
from coachtui.repair.patch import Patch
from coachtui.repair.rehearsal import Rehearsal
from coachtui.repair.replacing import replace

LONG = session("long", *(f"echo {number}" for number in range(50)))
SECOND = twice("second", "ninja", "sh: ninja: command not found")
SECOND_ASKING = 5  # the place, in a session made by `twice`, of the action that is due a hold


def proposal(*recordings, source=SOURCE, marks=None, tried=()):
    return search(Sessions(list(recordings), marks or {}), Patch("tiny"), source, tried)


def holds(source, *recordings):
    with Store.scratch() as store:
        records = replay_all(store, recordings, loading.from_source(source))
    return [record.event.command for record in records.values() if record.decision.reminder]


def test_a_wording_is_mined_from_a_failure_that_came_back_and_fits_other_programs():
    patch = proposal(KNOWN, MISS)
    assert (patch.diagnosis.stage, patch.chosen_on, patch.unconfirmed) == ("write", ("miss",), True)
    assert holds(replace(SOURCE, patch.edit), twice("new", "pow", f"pow: {CANARY}")) == ["pow two"]
    assert CANARY not in patch.title + patch.diagnosis.summary


def test_a_threshold_moves_past_the_value_that_was_seen():
    slow = KNOWN._replace(events=tuple(e._replace(at=1e9 + 9_000 * n) for n, e in enumerate(KNOWN.events)))
    patch = proposal(slow, marks={SECOND_ASKING: "missed"})
    assert patch.diagnosis.stage == "use" and patch.edit.old == "MAX_AGE = 1000"
    assert holds(replace(SOURCE, patch.edit), slow) == ["cmake two"]


def test_a_hold_marked_wrong_gets_an_exemption_that_keeps_the_other_holds():
    both = session("both", ("cmake a", "cmake: command not found"), ("zap a", "zap: command not found"))
    again = session("again", ("cmake --help", "cmake: command not found"), ("zap b", "zap: command not found"))
    patch = proposal(both, again, marks={5: "wrong"})
    assert holds(replace(SOURCE, patch.edit), both, again) == ["zap b"]


@pytest.mark.parametrize("others", [0, 60])
def test_one_wrong_mark_does_not_cost_the_coach_a_whole_kind_of_reminder(others):
    source = Path(loading.shipped().path).read_text()
    missing = [(f"cmake {word}", "bash: cmake: command not found") for word in "ab"]
    history = session("one", *missing, *((f"ls {number}", "") for number in range(others)))
    patched = replace(source, proposal(history, source=source, marks={3: "wrong"}).edit)
    assert holds(patched, history) == []
    assert holds(patched, twice("new", "pow", "bash: pow: command not found")) == ["pow two"]


@pytest.mark.parametrize(
    ("right", "wrong", "stage"),
    [
        ("step.failure is None or", "step.failure is not None or", "write"),
        ("memory.recall(step.seeds)", "memory.recall(step.seeds[:1])", "recall"),
        ("for hit in recalled.hits", "for hit in recalled.hits if hit.entry.pinned", "use"),
    ],
)
def test_broken_logic_is_found_in_its_stage_given_marks_and_enough_history(right, wrong, stage):
    source = SOURCE.replace(right, wrong)
    history = KNOWN._replace(events=KNOWN.events + SECOND.events + LONG.events)
    patch = proposal(history, source=source, marks={SECOND_ASKING: "missed", 6 + SECOND_ASKING: "missed"})
    assert patch.diagnosis.stage == stage
    assert holds(replace(source, patch.edit), twice("new", "pow", "pow: command not found")) == ["pow two"]


def test_logic_is_not_rewritten_on_a_few_steps():
    source = SOURCE.replace("memory.recall(step.seeds)", "memory.recall(())")
    patch = proposal(KNOWN, source=source, marks={SECOND_ASKING: "missed"})
    assert (patch.state, patch.diagnosis.stage) == ("no patch", "recall")


def test_no_patch_says_why():
    assert proposal().why == "no session is recorded"
    assert "no failure came back" in proposal(KNOWN).why
    harmless = session("miss", ("pow a", f"pow: {CANARY}"), "pow b")
    patch = proposal(MISS._replace(events=MISS.events + harmless.events))
    assert patch.state == "no patch" and "more harm than good" in patch.why


def test_an_edit_that_was_ruled_out_is_not_proposed_again():
    assert proposal(MISS, tried=[proposal(MISS).edit]).state == "no patch"


@pytest.mark.parametrize("name", loading.shipped_names())
def test_a_rehearsal_decides_as_a_replay_does_and_forgets_its_trials(name):
    script = session("script", "echo 'import gone' > a.py", ("python3 a.py", "No module named 'gone'"), "python3 a.py")
    recordings, provider = [*scenes.sessions("test", 1), script], loading.shipped(name)
    with Store.scratch() as replayed, Store.scratch() as store:
        expected = [record.decision.reminder for record in replay_all(replayed, recordings, provider).values()]
        rehearsal = Rehearsal(store, recordings)
        for _ in range(2):
            with rehearsal.trial():
                assert [rehearsal.play(seq, provider).reminder for seq in rehearsal.steps] == expected
    assert any(expected)


def test_each_trouble_has_an_example_in_the_sessions_that_choose_and_in_those_that_judge():
    shut = [twice(name, name, f"{name}: the orchard is shut") for name in ("fig", "date")]
    patch = proposal(MISS, shut[0], AGAIN, shut[1], KNOWN)
    assert not patch.unconfirmed
    assert len({"miss", "again"} & set(patch.chosen_on)) == len({"fig", "date"} & set(patch.chosen_on)) == 1


def test_of_equal_edits_the_one_at_the_diagnosed_place_is_taken():
    source = SOURCE.replace("MAX_AGE = 1000\n", "SLACK = 1\nMAX_AGE = 1000\n")
    source = source.replace('{"times": 1}', '{"slack": SLACK}').replace("> MAX_AGE", '> MAX_AGE * entry.data["slack"]')
    slow = KNOWN._replace(events=tuple(e._replace(at=1e9 + 500 * n) for n, e in enumerate(KNOWN.events)))
    assert proposal(slow, source=source, marks={SECOND_ASKING: "missed"}).edit.old == "MAX_AGE = 1000"


def test_a_failure_that_names_a_flag_is_kept_under_that_flag_where_the_program_itself_works():
    def stumbling(name, program, flag):
        failing = (f"{program} {flag} a", f"{program}: strange option {flag}")
        return session(name, failing, f"{program} b", (failing[0] + "c", failing[1]))

    source = Path(loading.shipped("cheatsheet").path).read_text()
    patched = replace(source, proposal(stumbling("one", "zap", "--deep"), source=source).edit)
    assert holds(patched, stumbling("new", "pow", "--wide")) == ["pow --wide ac"]


def test_one_of_two_unlike_marks_is_mended_in_a_sound_provider_and_not_in_a_broken_one():
    both = MISS._replace(events=MISS.events + twice("more", "fig", "fig: the orchard is shut").events)
    marks = {SECOND_ASKING: "missed", 6 + SECOND_ASKING: "missed"}
    sound = Path(loading.shipped("cheatsheet").path).read_text()
    assert len(proposal(both, source=sound, marks=marks).shifts) == 1
    assert proposal(both, source=sound.replace("|No module named", ""), marks=marks).state == "no patch"


def test_a_mark_that_cannot_be_met_gets_that_answer_and_no_patch_for_something_else():
    patch = proposal(MISS, marks={3: "missed"})
    assert patch.state == "no patch" and [step.number for step in patch.diagnosis.steps] == [2]


def test_of_edits_that_decide_alike_the_one_that_leaves_no_condition_idle_is_taken():
    source = SOURCE.replace("step.at - entry.at > MAX_AGE", "entry.support < LEAST").replace(
        "MAX_AGE = 1000\n", "LEAST = 50\n"
    )
    history = KNOWN._replace(events=KNOWN.events + SECOND.events + LONG.events)
    patch = proposal(history, source=source, marks={SECOND_ASKING: "missed", 6 + SECOND_ASKING: "missed"})
    assert patch.edit.old == "LEAST = 50"
