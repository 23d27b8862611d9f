import re

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from coachtui.shell.output import matches_in
from coachtui.shell.wordings import may_match

ATOMS = [
    "a",
    "b",
    "ab",
    "B",
    "s",
    "k",
    "i",
    " ",
    "é",
    ".",
    "^",
    "$",
    r"\b",
    r"\(",
    r"\|",
    r"\x61",
    "[a|(]",
    "[]b)]",
    "{",
]
COUNTS = ["", "", "", "?", "*", "+", "*?", "{0}", "{0,2}", "{1,2,3}"]
OPENINGS = ["(", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?>", "(?#"]


def rows_of(atoms):
    counted = st.tuples(atoms, st.sampled_from(COUNTS)).map("".join)
    return st.lists(st.lists(counted, max_size=3).map("".join), min_size=1, max_size=2).map("|".join)


PATTERNS = st.recursive(
    rows_of(st.sampled_from(ATOMS)),
    lambda inner: rows_of(st.tuples(st.sampled_from(OPENINGS), inner, st.just(")")).map("".join) | inner),
    max_leaves=4,
)


@settings(max_examples=500, deadline=None)
@given(st.sampled_from(["", "(?i)", "(?x)"]), PATTERNS, st.text("abABsSkK (|{\néÉ\u017f\u212a\u0131\u0130", max_size=6))
@example("(?i)", "ski", "\u017f\u212a\u0131")
@example("(?i)", "Ab", "aB")
@example("", "ab?", "a")
@example("", "a(?:b)?(?!s)", "a")
@example("", "[(]a|b", "b")
@example("", "b|{1,2,3}", "b")
@example("", r"\x61", "a")
def test_it_finds_all_that_re_does(flags, body, text):
    try:
        expected = [found.span() for found in re.finditer(flags + body, text, re.MULTILINE)]
    except (re.error, SystemError):
        assume(False)
    assert [found.span() for found in matches_in(text, flags + body)] == expected


@pytest.mark.parametrize(
    "pattern",
    [
        r"(?i)\b(?:unknown|illegal) (?:\w+ ){0,2}(?:flag|option)",
        r"^(\S{1,20}): (?:command )?not found$|No module named",
        r"(?<=^\* What went wrong:\n)\S",
    ],
)
def test_a_pattern_is_not_tried_without_its_words(pattern):
    assert not may_match(pattern, "Unknown weather: the sun was not seen.")
