import time

import pytest
from support.keeping import missing, only, play, project_store, recording

from coachtui.coach import loading
from coachtui.events import Instructions
from coachtui.manage import editing, learn_logs
from coachtui.memory.retention import DAY, prune_all
from coachtui.memory.store import Store

NOW = time.time()
WORKS = ("frob --all", "", 0)


@pytest.fixture
def store():
    with project_store() as store:
        yield store


def learn(store, log, progress=None):
    return learn_logs.Learner(store, loading.shipped()).learn(log, NOW, progress).outcome


def test_a_lesson_holds_in_the_next_live_session_and_is_learnt_once(store):
    log = recording("a", missing("frob"), started=NOW - DAY)
    assert learn(store, log) == "learnt"
    before = list(store._db.iterdump())
    assert learn(store, log) == "known" and list(store._db.iterdump()) == before
    assert len(play(store, "live", missing("frob"))) == 1


@pytest.mark.parametrize("name", ["a", "a/helper"])
def test_a_session_seen_live_adds_nothing(store, name):
    play(store, "a", missing("frob"))
    assert learn(store, recording(name, missing("frob"), missing("frab"))) == "live"
    assert only(store, "missing").support == 1


def test_a_learnt_session_that_went_on_live_adds_nothing(store):
    learn(store, recording("a", missing("frob")))
    play(store, "a", missing("frab"))
    assert learn(store, recording("a", missing("frob"), missing("frab"))) == "live"


def test_a_pruned_session_adds_nothing(store):
    log = recording("a", missing("frob"), started=NOW - 10 * DAY)
    learn(store, log)
    prune_all(store, 5)
    assert learn(store, log) == "removed" and only(store, "missing").support == 1


@pytest.mark.parametrize(("first", "second"), [("a", "a"), ("0" * 16, "f" * 16)])
def test_a_grown_log_adds_only_its_new_part(store, first, second):
    learn(store, recording(first, missing("frob"), None))
    assert learn(store, recording(second, missing("frob"), missing("frab"), None)) == "continued"
    assert [entry.support for entry in store.bank.owned_by("")] == [1, 1]
    assert len(store.journal.sessions()) == 1


def test_a_resumed_session_in_another_file_adds_what_is_later(store):
    def at(log, moment):
        return log._replace(events=tuple(event._replace(at=moment) for event in log.events))

    first, second = at(recording("a", missing("frob")), NOW - 90), at(recording("a", missing("frab")), NOW - 60)
    assert [learn(store, log) for log in (first, second, first, second)] == ["learnt", "continued", "known", "known"]
    assert [entry.support for entry in store.bank.owned_by("")] == [1, 1]


@pytest.mark.parametrize("started", [NOW - DAY, None], ids=["older", "undated"])
@pytest.mark.parametrize(
    ("live", "logged", "holds"),
    [([missing("frob"), WORKS], missing("frob"), 0), ([WORKS], missing("frob"), 0), ([missing("frob")], WORKS, 1)],
    ids=["retired since", "worked since", "failed since"],
)
def test_an_old_log_does_not_overrule_live_evidence(store, live, logged, holds, started):
    play(store, "live", *live, started=NOW - 60)
    learn(store, recording("old", logged, started=started))
    assert len(play(store, "next", missing("frob"))) == holds


def test_a_newer_log_does_overrule(store):
    play(store, "live", missing("frob"), started=NOW - DAY)
    learn(store, recording("new", WORKS, started=NOW - 60))
    assert store.bank.owned_by("") == []


def test_neither_a_retired_rule_nor_an_old_instruction_file_comes_back(store):
    rule = "From now on never run `terraform apply`."
    editing.retire(store, editing.add(store, rule).entries[0].id)
    log = recording("old", rule)
    learn(store, log._replace(events=(Instructions("AGENTS.md", "Never use sudo."), *log.events)))
    assert store.bank.owned_by("") == []


def test_others_may_write_between_turns_and_a_stopped_run_goes_on_exactly(store, monkeypatch):
    monkeypatch.setattr(learn_logs, "LOCK_SECONDS", 0)
    monkeypatch.setattr(learn_logs, "LOCK_SECONDS_IN_COMPANY", 0)
    log = recording("a", missing("frob"), missing("frab"), missing("frob"), started=NOW - DAY)

    def stop(done, total):
        with Store.open(store.path, wait=0) as hook:
            play(hook, f"live {done}", ("ls", "", 0))
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn(store, log, stop)
    assert learn(store, log) == "continued"
    assert [record.event for record in store.journal.records("a")] == list(log.events)


def test_each_file_of_a_run_is_learnt_once_though_they_share_an_id(store):
    first, second = recording("run", missing("frob")), recording("run", missing("frab"))
    assert [learn(store, log) for log in (first, second, second, first)] == ["learnt", "learnt", "known", "known"]
    assert [entry.support for entry in store.bank.owned_by("")] == [1, 1]


def test_a_log_that_is_now_read_a_little_differently_is_still_known(store):
    steps = missing("frob"), missing("frab")
    assert learn(store, recording("a", *steps, missing("old"))) == "learnt"
    assert learn(store, recording("a", *steps, missing("new"))) == "known"
