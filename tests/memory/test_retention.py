import time

import pytest
from support.keeping import missing, only, play, project_store

from coachtui.manage import editing
from coachtui.memory import retention
from coachtui.memory.retention import DAY, prune, prune_all

NOW = time.time()
TABLES = ("sessions", "steps", "traits", "state", "said", "entries", "revisions", "edges", "search")


@pytest.fixture
def store():
    with project_store() as store:
        yield store


def work(store, day):
    script = (f"echo 'jq .' > job{day}.sh", "", 0), (f"sh job{day}.sh", "", 0)
    steps = ("Do not edit docs/.", missing("frob"), *script, ("frob", "", 0), ("rm docs/a.md", "", 0))
    play(store, f"day {day}", *steps, started=NOW + day * DAY)


def sizes(store):
    return {table: store._db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in TABLES}


def test_daily_use_levels_off_in_every_table(store):
    seen = []
    for day in range(24):
        work(store, day)
        prune(store, 5, seconds=60, now=NOW + day * DAY)
        seen.append(sizes(store))
    assert seen[-1] == seen[11] != seen[2]


def test_entries_outlive_their_session(store):
    play(store, "old", "From now on never run `terraform apply`.", missing("frob"), started=NOW - 10 * DAY)
    assert prune_all(store, 5) == 1
    assert store.journal.sessions() == []
    assert len(play(store, "new", ("terraform apply", "", 0), missing("frob"))) == 2


def test_only_observations_unconfirmed_for_a_year_are_dropped(store):
    play(store, "old", missing("frob"), missing("frab"), "From now on never use sudo.", started=NOW - 400 * DAY)
    editing.pin(store, store.bank.entries()[0].id)
    prune_all(store, 90)
    assert "frob" in only(store, "missing").text and only(store, "rule")


def test_short_calls_add_up_to_the_whole_and_then_rest(store, monkeypatch):
    monkeypatch.setattr(retention, "_STEPS_A_BATCH", 3)
    monkeypatch.setattr(retention, "_SWEEPS", tuple(sweep._replace(rows_a_batch=7) for sweep in retention._SWEEPS))
    for day in range(4):
        work(store, day)
    later = NOW + 6.5 * DAY
    with store.copy_to("") as copy:
        prune_all(copy, 5, later)
        calls = next(calls for calls in range(1000) if prune(store, 5, seconds=0, now=later).done)
        assert calls > 20 and sizes(store) == sizes(copy)
    written = store._db.total_changes
    assert prune(store, 5, now=later + 60).done and store._db.total_changes == written


def test_the_oldest_sessions_go_early_when_there_are_too_many_steps(store, monkeypatch):
    monkeypatch.setattr(retention, "MAX_STEPS", 12)
    for day in range(4):
        work(store, day)
    assert retention.expired(store, 90, NOW + 4 * DAY) == ["day 0", "day 1"]


def test_zero_days_keeps_everything(store):
    work(store, -900)
    before = sizes(store)
    assert prune(store, 0).done and sizes(store) == before
