"""Recall in three columns: what the step names, the entries that this leads to, and the steps behind those."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from coachtui.tui.lines import clip, line, shortened, wrap
from coachtui.tui.names import kind_in_words
from coachtui.tui.recall.canvas import Canvas
from coachtui.tui.recall.model import Origin, Recalled, Trail
from coachtui.tui.widgets.choices import Sheet, Spot

_LEAST_BOX = 22
_FRAME = 4
"""A box's borders, and a space inside each."""
_INDENT = 3
_DEEPEST = 2
_MOST_LANES = 4
_LEAST_TITLE = 16
_TITLES_FROM = 110


class _Port(NamedTuple):
    """Where a wire meets an entry's box."""

    y: int
    lit: bool


class _Cue(NamedTuple):
    """The box of something that the step names, or of a link."""

    x: int
    y: int
    lines: list[Text]
    lit: bool

    @property
    def width(self) -> int:
        return max(text.cell_len for text in self.lines) + _FRAME

    @property
    def bottom(self) -> int:
        return self.y + len(self.lines) + 1


def graph(recalled: Sequence[Recalled], width: int, depth: int) -> Sheet[Recalled] | None:
    """An entry's text takes up to `depth` lines. None if three columns do not fit."""
    trails = _as_trees([each.trails[0] for each in recalled] + [trail for each in recalled for trail in each.trails])
    origins = {origin for each in recalled for origin in each.origins}
    left = min(max(_indent(trail) + line(trail[-1]).cell_len + _FRAME for trail in trails), max(width // 4, 15))
    left = max(left, width // 5)
    titled = (origin if width >= _TITLES_FROM else origin._replace(title="") for origin in origins)
    right = min(max(_origin(origin, False).cell_len for origin in titled), max(width // 3, 22))
    is_shared = len(origins) < sum(len(each.origins) for each in recalled)
    x, gap = left + min(len(trails), _MOST_LANES) + 2, 2 + 2 * is_shared
    box_width = min(width - x - gap - right, 72)
    if box_width < _LEAST_BOX or width < 2 * _LEAST_BOX:
        return None

    canvas, sheet = Canvas(), Sheet[Recalled]()
    ins: defaultdict[Trail, list[_Port]] = defaultdict(list)
    outs: defaultdict[Origin, list[_Port]] = defaultdict(list)
    y = 1
    for each in sorted(recalled, key=lambda each: trails.index(each.trails[0])):  # so that few wires cross
        lines, lit = _inside(each, box_width - _FRAME, depth), not each.dropped
        canvas.box(x, y, box_width, lines, lit, _title(each, box_width - _FRAME))
        for row, trail in enumerate(each.trails):
            ins[trail].append(_Port(y + 1 + row, lit and not row))
        for row, origin in enumerate(each.origins):
            outs[origin].append(_Port(y + 1 + row, lit))
        sheet.spots.append(Spot(each, range(y, y + len(lines) + 2), range(x, x + box_width)))
        y += len(lines) + 2
    _draw_cues(canvas, _place_cues(trails, ins, left), ins, range(left + 1, x - 1))
    _draw_origins(canvas, outs, range(x + box_width, x + box_width + gap), width)
    columns = (
        (0, x, "This step names"),
        (x, x + box_width, "which brings to mind"),
        (x + box_width + gap, width, "learnt from"),
    )
    for start, stop, words in columns:
        canvas.write(
            start, 0, clip(line((words if len(words) < stop - start else words.split()[-1], "muted")), stop - start)
        )
    sheet.lines = canvas.lines(width)
    return sheet


def _title(each: Recalled, room: int) -> Text:
    """Its parts are given whole or not at all."""
    title = line(("dropped", "muted") if each.dropped else ("chosen", "coach.bold"))
    for part in (f" · {each.entry.id}", f" +{each.twins}" * bool(each.twins), f" {kind_in_words(each.entry.kind)}"):
        title = line(title, (part if title.cell_len + len(part) <= room else "", "muted"))
    return title


def _inside(each: Recalled, room: int, depth: int) -> list[Text]:
    lines = shortened(each.entry.text, room, depth, "muted" if each.dropped else "")
    if each.dropped:
        lines += wrap(each.dropped, room, "reason", ("↳ ", "muted"))
    elif each.cure:
        lines += shortened(each.cure, room, depth, "good", ("✓ ", "good"))
    return lines + [line()] * (max(len(each.trails), len(each.origins)) - len(lines))


def _origin(origin: Origin, lit: bool) -> Text:
    title = f", {origin.title}" if origin.title else ""
    return line((f"■ {origin.label}", "coach" if lit else "muted"), (title, "muted"))


def _indent(trail: Trail) -> int:
    return _INDENT * min(len(trail) - 1, _DEEPEST)


def _as_trees(trails: Sequence[Trail]) -> list[Trail]:
    """Each seed in the order given, followed by the links that lead on from it."""

    def beginnings(trail: Trail) -> list[Trail]:
        return [trail[:length] for length in range(1, len(trail) + 1)]

    order = list(dict.fromkeys(part for trail in trails for part in beginnings(trail)))
    return sorted(order, key=lambda trail: list(map(order.index, beginnings(trail))))


def _place_cues(trails: Sequence[Trail], ins: Mapping[Trail, list[_Port]], width: int) -> dict[Trail, _Cue]:
    """Each stands level with its first entry, if there is room."""
    taken = {port.y: trail for trail, ports in ins.items() for port in ports}
    cues, free = {}, 1
    for trail in trails:
        lit = any(port.lit for other, ports in ins.items() if other[: len(trail)] == trail for port in ports)
        y = max(free, ins[trail][0].y - 1) if trail in ins else free
        while taken.get(y + 1, trail) != trail:  # two wires would run into each other on that row
            y += 1
        lines = shortened(trail[-1], width - _indent(trail) - _FRAME, 3, "coach.bold" if lit else "name")
        cues[trail] = _Cue(_indent(trail), y, lines, lit)
        free = cues[trail].bottom + 1
    return cues


def _draw_cues(canvas: Canvas, cues: Mapping[Trail, _Cue], ins: Mapping[Trail, list[_Port]], gutter: range) -> None:
    lanes = _Lanes(gutter)
    for trail, cue in cues.items():
        canvas.box(cue.x, cue.y, cue.width, cue.lines, cue.lit)
        if above := cues.get(trail[:-1]):
            end = (cue.x, cue.y + 1) if cue.x > above.x else (cue.x + 1, cue.y)
            canvas.wire((above.x + 1, above.bottom), (above.x + 1, end[1]), end, lit=cue.lit, net=trail)
        start = (cue.x + cue.width - 1, cue.y + 1)
        lane = lanes.take([start[1], *(port.y for port in ins.get(trail, ()))])
        for y, lit in ins.get(trail, ()):
            canvas.wire(start, (lane, start[1]), (lane, y), (gutter.stop, y), lit=lit, net=trail)
            canvas.write(gutter.stop, y, line(("▶", "coach") if lit else ("▷", "faint")))


def _draw_origins(canvas: Canvas, outs: Mapping[Origin, list[_Port]], gutter: range, width: int) -> None:
    lanes = _Lanes(gutter[1:])
    for origin, ports in outs.items():
        lane, row = lanes.take([port.y for port in ports]), ports[0].y
        for y, lit in ports:
            canvas.wire((gutter.start - 1, y), (lane, y), (lane, row), (gutter.stop, row), lit=lit, net=origin)
        has_room = width - gutter.stop >= len(origin.label) + _LEAST_TITLE
        label = _origin(origin if has_room else origin._replace(title=""), any(port.lit for port in ports))
        canvas.write(gutter.stop, row, clip(label, width - gutter.stop))


class _Lanes:
    """The columns of a gutter, handed out so that no two upright wires overlap while there is room."""

    def __init__(self, columns: range) -> None:
        self._used: dict[int, set[int]] = {x: set() for x in columns}

    def take(self, rows: Sequence[int]) -> int:
        span = set(range(min(rows), max(rows) + 1))
        lane = min(self._used, key=lambda x: len(self._used[x] & span))
        self._used[lane] |= span if len(span) > 1 else set()
        return lane
