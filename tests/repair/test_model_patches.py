import json
from pathlib import Path

import pytest
from support.mock_model import Answer, MockModel
from support.repair_world import CANARY, KNOWN, MISS, World

from coachtui.errors import CoachError


def answer(old="", new="", patch=True):
    return json.dumps({"stage": "write", "reason": f"It misses {CANARY}", "patch": patch, "old": old, "new": new})


GOOD = answer('r"command not found"', 'r"command not found|has left"')


def test_a_models_code_does_not_run_before_a_person_approves_it():
    world = World(KNOWN, MISS)
    repairer, jobs = world.repairer(auto_repair=True), []
    run = repairer.child.run
    repairer.child.run = lambda job, **given: jobs.append(json.dumps(given)) or run(job, **given)
    with MockModel(GOOD) as mock:
        patch = repairer.propose(model=mock.connect())
    assert (patch.state, patch.author) == ("proposed", "openai:mock")
    assert jobs and not any("has left" in job for job in jobs) and world.subjects() == ["Add own-tiny.py"]
    assert CANARY in mock.prompt() and "def gate" in mock.prompt() and "cmake" not in mock.prompt()
    assert repairer.apply(patch.id).state == "active" and "has left" in world.in_force("ERRORS")
    assert CANARY not in world.git("log", "--format=%B")


def test_a_refused_edit_goes_back_once_and_a_trusted_model_needs_no_approval():
    world = World(KNOWN, MISS)
    with MockModel(answer("MAX_AGE = 1000", "MAX_AGE = open('ran', 'w')"), GOOD) as mock:
        patch = world.repairer(auto_repair=True, trust_model_patches=True).propose(model=mock.connect("anthropic"))
    assert patch.state == "active" and "no I/O" in mock.prompt(1).rpartition("refused")[2]
    assert not Path("ran").exists()


def test_an_edit_that_does_not_help_is_reverted():
    repairer = World(KNOWN, MISS).repairer(auto_repair=True, trust_model_patches=True)
    with MockModel(answer("MAX_AGE = 1000", "MAX_AGE = 2000")) as mock:
        assert "1 before, 1 after" in repairer.propose(model=mock.connect()).why


def test_no_patch_is_an_answer_and_a_broken_reply_is_an_error():
    repairer = World(KNOWN, MISS).repairer()
    with MockModel(answer(patch=False), Answer('{"stage": "write"}')) as mock:
        assert repairer.propose(model=mock.connect())[1:5] == ("no patch", "", "", f"It misses {CANARY}")
        with pytest.raises(CoachError):
            repairer.propose(model=mock.connect())
    assert repairer.history() == []


def test_no_model_is_asked_when_nothing_went_wrong():
    with MockModel() as mock:
        assert World(KNOWN).repairer().propose(model=mock.connect()).state == "no patch"
    assert mock.requests == []
