import json
import random
from itertools import islice

import pytest
from click.testing import CliRunner
from support.repair_world import AGAIN, CANARY, KNOWN, MISS, twice

from coachtui.cli.eval_repair import repair_command
from coachtui.coach.active import base_source
from coachtui.coach.loading import shipped_names
from coachtui.errors import CoachError
from coachtui.evaluation.repair import scenes
from coachtui.evaluation.repair.faults import draw
from coachtui.evaluation.repair.halves import HALVES
from coachtui.evaluation.repair.on_logs import repair_and_score
from coachtui.evaluation.repair.report import figures
from coachtui.evaluation.repair.trial import Reference, Trial


@pytest.mark.parametrize("half", HALVES)
def test_faults_are_repeatable_and_spread_over_kinds_stages_and_providers(half):
    first, again = (list(islice(draw(HALVES[half], random.Random(1), lambda _: True), 20)) for _ in range(2))
    assert first == again and len({fault.source for fault in first}) == 20
    assert {fault.kind for fault in first} == {kind.__name__ for kind in HALVES[half]}
    assert len({fault.stage for fault in first}) == len({fault.provider for fault in first}) == 3
    assert all(fault.source != base_source(fault.provider) for fault in first)


@pytest.mark.parametrize("name", shipped_names())
def test_a_reference_speaks_and_is_refused_if_it_raises(name, monkeypatch):
    assert "failure" in Reference(name, scenes.sessions("a", 1)).said.values()
    monkeypatch.setattr("coachtui.provider.Memory.__init__", lambda *given, **named: 1 / 0)
    with pytest.raises(CoachError, match="no reference"):
        Reference(name, [KNOWN]).said  # noqa: B018


def test_sessions_depend_on_the_seed_alone():
    assert scenes.sessions("a", 2) == scenes.sessions("a", 2) != scenes.sessions("b", 2)


def test_a_partial_repair_is_no_repair_and_one_broken_step_is_harm():
    whole = Trial("known", "default", "kind", "use", "use", "use", "active", "", 0.01, 5, 0, 0, "")
    partial, harmful = whole._replace(wrong_after=1, change=0.02), whole._replace(wrong_after=1, broken=1, change=0.09)
    none = whole._replace(state="no patch", diagnosed="write", wrong_after=5, change=0.0)
    found = figures([whole, partial, harmful, none])
    assert list(found.values()) == [4, 0.75, 0.25, 1, 0.02, 3]


def test_the_last_line_has_the_figures_of_the_faults_above_it(monkeypatch):
    monkeypatch.setattr("coachtui.evaluation.repair.faults._TURNS", ("lexical",))  # the quickest to search
    result = CliRunner().invoke(repair_command, ["--faults", "1", "--json"], catch_exceptions=False)
    trial, last = map(json.loads, result.stdout.splitlines())
    assert trial["wrong_before"] > 0 and (last["faults"], last["repaired"]) == (1, trial["repaired"])
    assert {"localised", "harmful", "median_change", "halves"} <= set(last)


def test_on_logs_the_later_half_is_scored_with_what_the_earlier_half_taught(project):
    later = [twice("later", "pow", f"pow: {CANARY}"), twice("last", "bam", "bam: some other trouble")]
    gain = repair_and_score([AGAIN, MISS, *later], str(project / "scratch"))
    assert (gain.before.came_back, gain.before.caught, gain.after.caught) == (2, 0, 1)
