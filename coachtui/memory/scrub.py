"""Finding a passage again in other text, where it may be rewrapped, marked up or cut short, and scrubbing it out."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from coachtui.text import inert

FORGOTTEN = "[forgotten]"
CUT = "…"

# A cut copy with fewer letters than this could be of anything.
_LEAST_PIECE = 8
# A lone short word is too likely to be somebody else's, or one of our own names for things.
_LEAST_WORD = 12
_NAMING_FIELDS = ("type", "id", "tool", "outcome", "agent", "host", "part", "kind", "scope", "source", "session")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _is_latin(letter: str) -> bool:
    return letter.isascii() and letter.isalnum()


class Scrubber:
    """Only letters and digits are compared, so line breaks, quotes and Markdown hide no copy."""

    def __init__(self, passages: Iterable[str]) -> None:
        pieces = {piece.strip() for passage in passages for piece in passage.split(CUT)}
        kept = [p for p in pieces if len(_letters(p)) > 3 and not (p.isalpha() and len(p) < _LEAST_WORD)]
        self._passages = sorted({_letters(piece) for piece in kept}, key=len, reverse=True)
        self.words = {max(re.findall(r"[^\W_]+", piece), key=len) for piece in kept}
        """Text that has none of these words has no whole copy."""

    def text(self, text: str) -> str:
        parts = inert(text).split(CUT)
        scrubbed = [self._part(part, index > 0, index < len(parts) - 1) for index, part in enumerate(parts)]
        return text if scrubbed == parts else CUT.join(scrubbed)

    def data(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {key: item if key in _NAMING_FIELDS else self.data(item) for key, item in value.items()}
        return [self.data(item) for item in value] if isinstance(value, list) else value

    def _part(self, part: str, cut_before: bool, cut_after: bool) -> str:
        letters = _letters(part)
        spans = sorted(span for p in self._passages for span in _copies(p, letters, cut_before, cut_after))
        if not spans:
            return part
        places = [letter.start() for letter in re.finditer(r"[^\W_]", part)]
        pieces, done = [], 0
        for first, end in spans:
            start, stop = places[first], places[end - 1] + 1
            # A long copy may follow a letter, as in an escaped line break.
            if _is_latin(part[stop : stop + 1]) or (_is_latin(part[start - 1 : start]) and end - first < _LEAST_WORD):
                continue
            if start >= done:
                pieces += [part[done:start], FORGOTTEN]
            done = max(done, stop)
        return "".join([*pieces, part[done:]])


def _copies(passage: str, letters: str, cut_before: bool, cut_after: bool) -> Iterator[tuple[int, int]]:
    start = letters.find(passage)
    while start >= 0:
        yield start, start + len(passage)
        start = letters.find(passage, start + len(passage))
    if not (cut_before or cut_after):
        return
    sizes = range(min(len(passage), len(letters)), _LEAST_PIECE - 1, -1)
    if cut_after and (size := next((n for n in sizes if letters.endswith(passage[:n])), 0)):
        yield len(letters) - size, len(letters)
    if cut_before and (size := next((n for n in sizes if letters.startswith(passage[-n:])), 0)):
        yield 0, size
    if cut_before and cut_after and len(letters) >= _LEAST_PIECE and letters in passage:
        yield 0, len(letters)
