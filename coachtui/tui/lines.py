"""Lines of styled text. All that the TUI shows is made here, so no markup or escape sequence in it can take effect."""

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, chop_cells
from rich.text import Text

from coachtui.text import inert

Piece = str | tuple[str, str] | Text
"""Plain text, text with a role from `themes.roles`, or a line made here."""

BLANK = Text()


def line(*pieces: Piece) -> Text:
    made = Text(no_wrap=True, end="")
    for piece in pieces:
        if isinstance(piece, Text):
            made.append_text(piece)
        else:
            text, role = (piece, "") if isinstance(piece, str) else piece
            made.append(inert(text[:2000]).replace("\n", " ").replace("\t", " "), role or None)
    return made


def clip(text: Text, width: int, pad: bool = False) -> Text:
    clipped = text.copy()
    clipped.truncate(max(width, 1), overflow="ellipsis", pad=pad)
    return clipped


def spread(left: Text, right: Text, width: int) -> Text:
    """One text at each end of a line. The left one gives way."""
    if not right:
        return clip(left, width)
    return line(clip(left, width - right.cell_len - 1, pad=True), " ", right)


def wrap(text: str, width: int, role: str = "", first: Piece = "", rest: Piece | None = None) -> list[Text]:
    """Text broken between words. `first` goes before its first line and `rest`, or spaces, before the others."""
    lead = line(first)
    hang = line(" " * lead.cell_len if rest is None else rest)
    room = max(width - lead.cell_len, 4)
    paragraphs = inert(text).expandtabs(4).strip("\n").rstrip().split("\n")
    pieces = (piece for paragraph in paragraphs for piece in _fold(paragraph, room))
    return [(hang if index else lead).copy().append(piece, role or None) for index, piece in enumerate(pieces)]


def shortened(
    text: str, width: int, most: int, role: str = "", first: Piece = "", rest: Piece | None = None
) -> list[Text]:
    """The same in at most so many lines, with the cut marked."""
    lines = wrap(text[: width * (most + 1)], width, role, first, rest)
    if len(lines) > most:
        lines[most - 1 :] = [clip(line(lines[most - 1], ("…", role)), width)]
    return lines


def _fold(paragraph: str, room: int) -> Iterator[str]:
    if cell_len(paragraph) <= room:
        yield paragraph
        return
    held, used = "", 0
    for word in re.findall(r" *[^ ]+", paragraph.rstrip(" ")):
        size = cell_len(word)
        if used + size <= room:
            held, used = held + word, used + size
            continue
        # A word that no line can hold, such as a long path, fills this one first.
        whole = word.lstrip(" ") if held else word
        if cell_len(whole) > room:
            *full, held = chop_cells(held + word, room)
            yield from full
        else:
            yield held
            held = whole
        used = cell_len(held)
    yield held


def diff(changes: Iterable[str], width: int) -> list[Text]:
    """The lines of a unified diff, coloured."""
    roles = {"+": "good", "-": "bad", "@": "name"}
    return [
        wrapped
        for change in changes
        for wrapped in wrap(change[1:], width, roles.get(change[:1], "muted"), (change[:1], roles.get(change[:1], "")))
    ]


def heading(text: str, width: int, note: str = "") -> Text:
    start = line((text, "bold"), (f" {note}" if note else "", "muted"), " ")
    return line(start, ("─" * (width - start.cell_len), "faint"))


def field(name: str, value: str, width: int, role: str = "") -> list[Text]:
    return wrap(value, width, role, (f"{name:<10}", "muted"))
