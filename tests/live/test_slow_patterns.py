"""A search of all the source's regular expressions for text that would stall the coach. It takes a minute or two."""

from functools import partial
from itertools import islice

import pytest
from support.baiting import play, sessions
from support.slow_patterns import Pattern, cpu_seconds, patterns, slow_baits

pytestmark = pytest.mark.live

SENTENCE = 1000
"""Longer ones are not read for rules."""


def test_the_search_finds_what_it_looks_for():
    assert any(slow_baits(Pattern("", r"(?:\w*_)*x", "fullmatch"), SENTENCE, 0.2))
    assert any(slow_baits(Pattern("", r"\d+\.\d+", "search"), 8000, 0.03))
    assert len(list(patterns())) > 300


def test_no_pattern_is_slow_on_a_sentence():
    assert [(pattern.place, bait) for pattern in patterns() for bait in slow_baits(pattern, SENTENCE, 0.2)] == []


def test_a_pattern_that_is_slow_on_long_text_never_meets_any():
    """Many are quadratic by themselves, and safe because their callers cut the text or anchor the search."""
    stalls = []
    for pattern in patterns():
        for bait in islice(slow_baits(pattern, 8000, 0.03), 2):
            for place, events in sessions(bait).items():
                is_prose = place in ("user", "sentences", "finish")
                if is_prose == ("/english/" in pattern.place) and cpu_seconds(partial(play, events), 2) > 1.5:
                    stalls.append((pattern.place, bait, place))
    assert stalls == []
