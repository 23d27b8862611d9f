"""The usual edits of the released patch agent, made on the released default provider, fit today's."""

from pathlib import Path

import pytest

from coachtui.coach import loading
from coachtui.coach.active import base_source
from coachtui.repair.checks import checks
from coachtui.repair.rebasing import rebased
from coachtui.repair.reference.stage import ALL, Reference

RELEASED = (Path(__file__).parents[1] / "fixtures/v1/providers/state/default.py.active").read_text().partition("\n")[2]
EXEMPT = '{0}if "program:zap" in step.entities:\n{0}    return Drop(entry.id, "such a step is exempt")\n'
MISSING = '    return Speak((entry.id,), "failure", f"{entry.text} {when(entry, step)}.{instead}", unless=needed)'
REFUSAL = '            return Speak(\n                (entry.id,), "failure", f"{like.words} failed'
LAST_PASSING = '|lock(?:ed)?)\\b",\n'


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (LAST_PASSING, f'{LAST_PASSING}    r"is asleep",\n', 'command contains",\n    r"is asleep",\n)'),
        ('sudoers file",\n', 'sudoers file",\n    r"is frozen",\n', '    r"is frozen",\n)'),
        ("|is not in the sudoers file", "", 'r"a password is required",'),
        ('|service|enable)\\b"', '|service|enable)\\b|\\bmend\\b"', "mend"),
        (MISSING, EXEMPT.format("    ") + MISSING, 'is exempt")\n    return tell(entry, f"{entry.text} {when'),
        (REFUSAL, EXEMPT.format(" " * 12) + REFUSAL, 'is exempt")\n            return tell(entry, f"{like.words}'),
        ("like.rate(10) >= SIMILAR_RATE", "like.rate(20) >= SIMILAR_RATE", "like.rate(20)"),
    ],
)
def test_a_released_edit_is_made_in_todays_provider_and_spoils_nothing(old, new, expected):
    today = base_source("default")
    assert RELEASED.count(old) == 1 and expected not in today
    merged = rebased(RELEASED, RELEASED.replace(old, new), today)
    assert expected in merged and all(check.passed for check in checks(today, merged))
    with Reference() as reference:
        assert reference.passed_by(loading.from_source(merged)) == list(ALL)


@pytest.mark.parametrize(
    ("before", "after", "source"),
    [
        ("AGE = 30\nSIZE = 5\n", "AGE = 60\nSIZE = 5\n", "AGE = 45\nSIZE = 30\n"),
        ("WORDS = ('a', 'b')\n", "WORDS = ('a', 'c')\n", "WORDS = ('a', 'd')\n"),
        ("WORDS = ('a',)\n", "WORDS = ('a', 'c')\n", "OTHERS = ('z',)\n"),
    ],
)
def test_a_true_conflict_is_not_merged(before, after, source):
    assert rebased(before, after, source) is None
