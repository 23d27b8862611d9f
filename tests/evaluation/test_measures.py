import pytest

from coachtui.errors import CoachError
from coachtui.evaluation import intervals, recall_speed, tasks
from coachtui.memory.pagerank import personalized_pagerank
from coachtui.memory.store import Store
from coachtui.memory.surroundings import MAX_NEIGHBOURS
from coachtui.runs.run import Outcome
from coachtui.runs.task import bundled_tasks


def test_wilson_interval():
    assert intervals.of_rate(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert intervals.of_rate(0, 0) == (0, 1)


def test_a_few_pairs_that_agree_are_no_certainty():
    assert intervals.of_paired([1, 1])[0] < 0 < intervals.of_paired([1] * 8)[0]
    low, high = intervals.of_paired([0] * 8)
    assert low == -high < -0.1


def test_repeats_do_not_count_as_further_tasks():
    def full(repeats):
        trials = tasks.trials(bundled_tasks()[:2], repeats, seed=0)
        return tasks.compare([(trial, Outcome("finished", passed=trial.arm == "full")) for trial in trials])[-1]

    assert (full(9).gain, full(9).runs, full(9).pairs) == (1, 18, 2)
    assert full(9).interval == full(1).interval


def test_the_seed_orders_the_arms():
    first, again, other = ([t.arm for t in tasks.trials(bundled_tasks()[:1], 1, seed)] for seed in (1, 1, 2))
    assert first == again != other and sorted(first) == sorted(tasks.ARMS)


def test_agreement_allows_ties_and_nothing_else():
    exact = {str(n): 1 / min(n, 10) for n in range(1, 13)} | {"far": 0.001}
    nine = [str(n) for n in range(1, 10)]
    assert recall_speed.agreed([*nine, "12"], exact) == 1
    assert recall_speed.agreed([*nine, "far"], exact) == recall_speed.agreed(nine, exact) == 0.9


def test_recall_agrees_with_networkx_on_a_small_graph():
    speed = recall_speed.measure(1_000, seed=0)
    assert 1_000 <= speed.nodes < 1_010 and min(speed.agreement, speed.entry_agreement) >= 0.95


def test_without_scipy_the_extra_is_named(monkeypatch):
    monkeypatch.setattr(recall_speed, "find_spec", lambda name: None)
    with pytest.raises(CoachError, match=r"install .\.\[eval\]"):
        recall_speed.check_installed()


def test_a_seed_with_more_neighbours_than_are_walked_does_not_overrate_them():
    entries = 5 * MAX_NEIGHBOURS
    with Store.scratch() as store:
        store.graph.link("program:make", [f"entry:p{n}" for n in range(entries)], "", 1)
        rank = personalized_pagerank(store.graph.seen_from("s"), ["program:make"], tolerance=1e-3)
    assert max(score for node, score in rank.items() if node != "program:make") == pytest.approx(0.25 / entries)
