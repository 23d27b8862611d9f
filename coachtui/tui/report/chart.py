"""Holds over time, with a row of bars for each outcome. Stacked in a few cells, a rare outcome would round away."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from rich.text import Text

from coachtui.manage.report.model import OUTCOMES, Day, Outcome
from coachtui.text import counted
from coachtui.tui.lines import Piece, clip, line, spread

ROLES: dict[Outcome, str] = {
    "changed": "good",
    "failed": "coach",
    "right": "bad",
    "overrode": "name",
    "unknown": "muted",
}
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_LEAST_DAYS = 7
_WIDEST_BAR = 5
_LEAST_PLOT = 30


def chart(days: Sequence[Day], width: int, tall: int) -> list[Text]:
    """The bars of all holds are `tall` lines high. Labels go above their bars where there is no room beside them."""
    totals = sum((day.outcomes for day in days), Counter[Outcome]())
    labels = {name: f"{totals[name]:>3} {words} " for name, words in OUTCOMES.items() if totals[name]}
    margin = max(len(label) for label in (*labels.values(), " " * 24))
    margin = margin if width - margin >= _LEAST_PLOT else 0
    span = ceil(len(days) / max((width - margin) // 2, 1))
    bins = [sum((day.outcomes for day in days[at : at + span]), Counter[Outcome]()) for at in range(0, len(days), span)]
    cells = max(min((width - margin) // max(len(bins), _LEAST_DAYS), _WIDEST_BAR), 2)
    peak = max(each.total() for each in bins)

    def labelled(label: Text, bars: list[Text]) -> list[Text]:
        if not margin:
            return [label, *bars]
        return [line(" " * margin, row) for row in bars[:-1]] + [line(clip(label, margin, pad=True), bars[-1])]

    page = labelled(
        line((f"{totals.total():>3} in all", "bold")),
        _bars([each.total() for each in bins], peak, tall, cells, "muted"),
    )
    for name, label in labels.items():
        page += labelled(line((label, ROLES[name])), _bars([each[name] for each in bins], peak, 1, cells, ROLES[name]))
    first, last = (f"{day.date.day} {day.date:%b}" for day in (days[0], days[-1]))
    axis = line((first, "muted"))
    if first != last:
        axis = spread(axis, line((last, "muted")), max(len(bins) * cells - 1, len(first + last) + 2))
    scale = f"    at most {peak} {'a day' if span == 1 else 'in ' + counted(span, 'day')}"
    return [*page, line((f"{scale:<{margin}}", "muted"), axis)] if margin else [*page, axis, line((scale, "muted"))]


def _bars(counts: Sequence[int], peak: int, tall: int, cells: int, role: str) -> list[Text]:
    """Rounded up, so that a single hold always shows."""
    heights = [ceil(count * tall * 8 / peak) for count in counts]

    def bar(height: int, row: int) -> Piece:
        if not (height or row):
            return "." * (cells - 1) + " ", "faint"
        return _EIGHTHS[max(min(height - 8 * row, 8), 0)] * (cells - 1) + " ", role

    return [line(*(bar(height, row) for height in heights)) for row in reversed(range(tall))]
