"""What a command printed, as the coach should read it."""

import re

from coachtui.text import inert

_HALF = 32_000
_SCREEN_SWITCH = r"\x1b\[\?(?:1049|1047|47)([hl])"


class Capture:
    """The two ends of a terminal's output, in memory that does not grow with it."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self.cut = False

    def add(self, output: bytes) -> None:
        self._kept += output
        if len(self._kept) > 2 * _HALF + 1:
            self._kept[_HALF:-_HALF] = b"\n"
            self.cut = True

    @property
    def leaves_line_open(self) -> bool:
        return bool(self.text().rpartition("\n")[2])

    def text(self) -> str:
        """Without colours, overwritten progress lines, or what an editor or a pager drew on its own screen."""
        pieces = re.split(_SCREEN_SWITCH, self._kept.decode(errors="replace"))
        switches = ["l", *pieces[1::2], "h"]
        shown = "".join(text for n, text in enumerate(pieces[::2]) if switches[n : n + 2] == ["l", "h"])
        lines = re.sub(r"\x1b[=>78]", "", shown).split("\n")
        return "\n".join(next(filter(None, map(inert, reversed(line.split("\r")))), "") for line in lines)
