import json
from pathlib import Path

import pytest
from support.mock_model import Answer, MockModel
from support.repair_world import AGAIN, CANARY, KNOWN, MISS, SOURCE, World, session, twice

from coachtui.errors import CoachError
from coachtui.memory.marks import set_mark
from coachtui.memory.store import Store


def answer(old="", new="", patch=True, troubles=""):
    return json.dumps(
        {"stage": "write", "reason": f"{troubles}It misses {CANARY}", "patch": patch, "old": old, "new": new}
    )


GOOD = answer('r"command not found"', 'r"command not found|has left"')


def test_a_models_code_does_not_run_before_a_person_approves_it():
    world = World(KNOWN, MISS, AGAIN)
    repairer, jobs = world.repairer(auto_repair=True), []
    run = repairer.child.run
    repairer.child.run = lambda job, **given: jobs.append(json.dumps(given)) or run(job, **given)
    with MockModel(GOOD) as mock:
        patch = repairer.propose(model=mock.connect())
    assert (patch.state, patch.author) == ("proposed", "openai:mock")
    assert jobs and not any("has left" in job for job in jobs) and world.subjects() == ["Add own-tiny.py"]
    assert CANARY in mock.prompt() and "def gate" in mock.prompt() and "bop" not in mock.prompt()
    assert repairer.apply(patch.id).state == "active" and "has left" in world.in_force("ERRORS")
    assert CANARY not in world.git("log", "--format=%B")


def test_a_refused_edit_goes_back_once_and_a_trusted_model_needs_no_approval():
    world = World(KNOWN, MISS, AGAIN)
    with MockModel(answer("MAX_AGE = 1000", "MAX_AGE = open('ran', 'w')"), GOOD) as mock:
        patch = world.repairer(auto_repair=True, trust_model_patches=True).propose(model=mock.connect("anthropic"))
    assert patch.state == "active" and "no I/O" in mock.prompt(1).rpartition("refused")[2]
    assert not Path("ran").exists()


def test_the_probes_verdict_goes_back_for_another_try_and_shows_no_session_that_was_kept():
    repairer = World(KNOWN, MISS, AGAIN).repairer(auto_repair=True, trust_model_patches=True)
    with MockModel(answer("MAX_AGE = 1000", "MAX_AGE = 2000"), GOOD) as mock:
        assert repairer.propose(model=mock.connect()).state == "active"
    assert "MAX_AGE = 2000" not in mock.prompt(0) and "MAX_AGE = 2000" in mock.prompt(1)
    assert "no step changes" in mock.prompt(1) and "bop" not in mock.prompt(1)


def test_the_verdict_on_an_approved_edit_is_in_the_next_prompt_and_three_failures_end_a_trouble():
    repairer = World(KNOWN, MISS, AGAIN).repairer()
    with MockModel(*(answer("MAX_AGE = 1000", f"MAX_AGE = {age}") for age in (2000, 3000, 4000))) as mock:
        for _ in range(3):
            assert repairer.apply(repairer.propose(model=mock.connect()).id).state == "reverted"
        assert "tried already" in repairer.propose(model=mock.connect()).why
    assert len(mock.requests) == 3 and "Patch 2 was reverted" in mock.prompt(2)


def test_no_patch_is_an_answer_that_lasts_until_there_is_a_new_example():
    world = World(KNOWN, MISS)
    repairer = world.repairer()
    with MockModel(answer(patch=False), Answer('{"stage": "write"}')) as mock:
        assert repairer.propose(model=mock.connect())[1:5] == ("no patch", "", "", f"It misses {CANARY}")
        assert "tried already" in repairer.propose(model=mock.connect()).why and len(mock.requests) == 1
        world.record(AGAIN)
        with pytest.raises(CoachError):  # a broken reply
            repairer.propose(model=mock.connect())
    assert repairer.history() == []


def test_the_prompt_ranks_the_troubles_and_starts_from_a_mark():
    long = f"zap {'x' * 400} end"
    common = session(
        "common", "zap --version", "zap status", *[(f"zap sync {n}", "no route to the depot") for n in "ab"]
    )
    rare = twice("rare", "fig", "fig: the orchard is shut")
    later = [session(f"later{n}", (f"{long}{n}".replace("zap", "zap sync"), "no route to the depot")) for n in range(4)]
    world = World(rare, common, *later)
    with MockModel(answer(patch=False)) as mock:
        world.repairer().propose(model=mock.connect())
    first = mock.prompt().partition("## Trouble 1")[2].partition("## Trouble 2")[0]
    assert "no route" in first and f"{'x' * 400} end" in first and "Counter-examples: 2 steps" in first
    assert "not re.search(ERRORS, step.failure.line): … return []" in first and "SaveProcedure" in mock.prompt()

    with Store.open(world.project.store_path) as store:
        set_mark(store, 5, "missed")
    world.record(session("latest", ("zap sync", "no route to the depot")))
    with MockModel(answer("MAX_AGE = 1000", "MAX_AGE = 2000", troubles="[2] ")) as mock:
        patch = world.repairer().propose(model=mock.connect())
    assert "orchard" in mock.prompt().partition("## Trouble 1: marked")[2].partition("## Trouble 2")[0]
    assert "rare" not in {step.session for step in patch.diagnosis.steps} and patch.diagnosis.note.startswith("It")


def test_no_model_is_asked_when_nothing_went_wrong():
    with MockModel() as mock:
        assert World(KNOWN).repairer().propose(model=mock.connect()).state == "no patch"
    assert mock.requests == []


def test_a_repeat_in_new_words_after_a_hold_is_no_trouble_of_the_providers():
    missing, barred = "bash: cmake: command not found", "cmake: the builders are on strike"
    earlier = session("earlier", ("cmake one", missing), ("cmake two", barred))
    warned = session("warned", ("cmake one", missing), ("cmake three", missing), ("cmake two", barred))
    with MockModel() as mock:
        assert World(earlier, warned).repairer().propose(model=mock.connect()).state == "no patch"
    assert mock.requests == []


def test_the_prompt_shows_an_entry_that_was_retired_and_what_was_done_since_the_failure():
    retiring = SOURCE.replace("SaveKnowledge, Speak", "Retire, SaveKnowledge, Speak").replace(
        "        return []\n",
        '        added = step.result and "add" in step.action.command\n'
        '        return [Retire(entry.id, "it was installed") for entry in memory.entries("missing") if added]\n',
    )
    missing = "bash: cmake: command not found"
    lost = session("lost", ("cmake one", missing), "cat notes.txt", "git add a.py", ("cmake two", missing))
    with MockModel(answer(patch=False)) as mock:
        World(lost, source=retiring).repairer().propose(model=mock.connect())
    between = mock.prompt().partition("done in between")[2].partition("The branch")[0]
    assert "retired: it was installed, at 'git add a.py'" in mock.prompt()
    assert "git add a.py" in between and "notes.txt" not in between
