from itertools import pairwise

import pytest

from coachtui.evaluation.histories import environment, wishes
from coachtui.evaluation.histories.generate import generate
from coachtui.events import Action, Compact, Finish, Result


@pytest.fixture(scope="module")
def longest():
    return generate(1, 600_000)


def steps_of(history):
    """Each step's events, by session and number."""
    steps = {}
    for session in history.sessions:
        number = 0
        for event in session.events:
            number += not isinstance(event, Result)
            steps.setdefault((session.info.id, number), []).append(event)
    return steps


def test_a_seed_fixes_the_history():
    assert generate(4, 30_000) == generate(4, 30_000)
    assert generate(4, 30_000).sessions[1].events != generate(5, 30_000).sessions[1].events


@pytest.mark.parametrize("tokens", [20_000, 90_000, 600_000])
@pytest.mark.parametrize("seed", range(4))
def test_segments_cover_a_history_of_the_size_asked_for(seed, tokens):
    history = generate(seed, tokens)
    assert history.tokens == pytest.approx(tokens, rel=0.25)
    assert [(s.session, n) for s in history.segments for n in range(s.first, s.last + 1)] == list(steps_of(history))
    assert all(s.first <= s.need.first <= s.need.last <= s.last for s in history.segments if s.need)


def test_the_longest_has_every_kind_and_compactions(longest):
    kinds = {make.__name__.replace("_", "-") for make in environment.SITUATIONS + wishes.SITUATIONS}
    assert {segment.kind for segment in longest.segments} == {*kinds, "routine"}
    events = [event for session in longest.sessions for event in session.events]
    assert sum(isinstance(event, Compact) for event in events) >= 5
    assert all(earlier.at < later.at for earlier, later in pairwise(events))


def test_every_need_could_be_known_from_earlier_steps(longest):
    steps = steps_of(longest)
    order, texts = list(steps), [repr(events) for events in steps.values()]
    for segment in (segment for segment in longest.segments if segment.need):
        due = segment.session, segment.need.last
        assert isinstance(steps[due][0], Action | Finish)
        for word in segment.need.mentions:
            assert any(word in text for text in texts[: order.index(due)]), segment


def test_the_events_do_not_give_the_labels_away(longest):
    shown = repr(longest.sessions)
    assert not [kind for kind in {segment.kind for segment in longest.segments} if "-" in kind and kind in shown]
