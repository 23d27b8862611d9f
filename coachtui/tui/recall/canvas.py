"""Boxes, wires and labels on a grid of cells.

The graph libraries for terminals take as much width as they like, and this has to fit a pane.
"""

from collections import defaultdict
from itertools import groupby, pairwise

from rich.text import Text

from coachtui.tui.lines import Piece, line

Point = tuple[int, int]

_UP, _RIGHT, _DOWN, _LEFT = 1, 2, 4, 8
_TOWARDS = {(0, -1): _UP, (1, 0): _RIGHT, (0, 1): _DOWN, (-1, 0): _LEFT}
# By the sum of the directions in which a cell is joined.
_LIGHT = " │─╰││╭├─╯─┴╮┤┬┼"
_HEAVY = " ┃━┗┃┃┏┣━┛━┻┓┫┳╋"


class Canvas:
    def __init__(self) -> None:
        self._joins: defaultdict[Point, int] = defaultdict(int)
        self._nets: defaultdict[Point, set[object]] = defaultdict(set)
        self._lit: set[Point] = set()
        self._labels: dict[Point, Text] = {}

    def wire(self, *corners: Point, lit: bool, net: object = None) -> None:
        """Wires of one `net` join where they meet, and the others pass under each other."""
        cells = [corners[0]]
        for x, y in corners[1:]:
            while (here := cells[-1]) != (x, y):
                cells.append((here[0] + _sign(x - here[0]), here[1] + _sign(y - here[1])))
        for one, other in pairwise(cells):
            self._joins[one] |= _TOWARDS[other[0] - one[0], other[1] - one[1]]
            self._joins[other] |= _TOWARDS[one[0] - other[0], one[1] - other[1]]
        for cell in cells:
            self._nets[cell].add(net)
        self._lit.update(cells if lit else ())

    def box(self, x: int, y: int, width: int, lines: list[Text], lit: bool, title: Text | None = None) -> None:
        right, bottom = x + width - 1, y + len(lines) + 1
        self.wire((x, y), (right, y), (right, bottom), (x, bottom), (x, y), lit=lit)
        for row, text in enumerate(lines, y + 1):
            self.write(x + 2, row, text)
        if title:
            self.write(x + 1, y, line(" ", title, " "))

    def write(self, x: int, y: int, text: Text) -> None:
        if text.cell_len:
            self._labels[x, y] = text

    def lines(self, width: int) -> list[Text]:
        height = max((y for _, y in (*self._joins, *self._labels)), default=-1) + 1
        return [self._row(y, width) for y in range(height)]

    def _row(self, y: int, width: int) -> Text:
        pieces: list[Piece] = []
        cells: list[tuple[str, str]] = []
        x = 0
        while x < width:
            if label := self._labels.get((x, y)):
                pieces += [*_runs(cells), label]
                cells, x = [], x + label.cell_len
            else:
                cells.append(self._cell((x, y)))
                x += 1
        return line(*pieces, *_runs(cells))

    def _cell(self, cell: Point) -> tuple[str, str]:
        joins = self._joins.get(cell, 0)
        if not joins:
            return " ", ""
        lit = cell in self._lit
        if joins == _UP | _RIGHT | _DOWN | _LEFT and len(self._nets[cell]) > 1:
            lit_across = (cell[0] - 1, cell[1]) in self._lit and (cell[0] + 1, cell[1]) in self._lit
            joins = _LEFT | _RIGHT if lit and lit_across else _UP | _DOWN
        return (_HEAVY[joins], "coach") if lit else (_LIGHT[joins], "faint")


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _runs(cells: list[tuple[str, str]]) -> list[Piece]:
    return [("".join(sign for sign, _ in run), role) for role, run in groupby(cells, key=lambda cell: cell[1])]
