"""Our own words are known when they come back."""

import json

import pytest

from coachtui.own_holds import BRIEF, BRIEF_ITEM, without_holds

SENT = BRIEF_ITEM.join([BRIEF, "`fd` was not found", 'The user asked twice: "never edit vendor/"'])


@pytest.mark.parametrize(
    ("message", "typed"),
    [
        (f"{SENT}\n\nFix the total.", "Fix the total."),
        (f"Fix the total.\n{SENT}", "Fix the total."),
        (f"{SENT}\n- keep the old name\n{SENT}", "- keep the old name"),
        ("> " + SENT.replace("\n", "\n> ") + "\nIs this right?", "> \nIs this right?"),
        (json.dumps(SENT) + "\nGo on.", '"\nGo on.'),
        ("Notes:\n• never edit vendor/", "Notes:\n• never edit vendor/"),
    ],
)
def test_an_echoed_brief_goes_and_the_persons_words_stay(message, typed):
    assert without_holds(message) == typed
