"""Finding a rule's words in the file that they are quoted from."""

import re

from coachtui.text import digest


def _letters(text: str) -> str:
    """Only letters and digits count, so wrapping a line or marking a word up changes no quotation."""
    return re.sub(r"[\W_]+", "", text).casefold()


def line_of(says: str, text: str) -> int:
    """The line at which a quotation begins; 0 if it is not there."""
    wanted, lines = _letters(says), [_letters(line) for line in text.split("\n")]
    place = "".join(lines).find(wanted) if wanted else -1
    for number, line in enumerate(lines if place >= 0 else (), 1):
        place -= len(line)
        if place < 0:
            return number
    return 0


def overlap(one: str, other: str) -> bool:
    """Whether one quotation is part of the other."""
    shorter, longer = sorted((_letters(one), _letters(other)), key=len)
    return bool(shorter) and shorter in longer


def block_of(line: str) -> str:
    """A short name for a line's words; empty for a line that has none."""
    return digest(letters)[:10] if (letters := _letters(line)) else ""
