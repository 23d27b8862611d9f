"""Recall from top to bottom, for a pane that is too narrow for columns."""

from collections.abc import Sequence

from coachtui.tui.lines import clip, line, shortened, wrap
from coachtui.tui.recall.model import Recalled
from coachtui.tui.widgets.choices import Sheet


def outline(recalled: Sequence[Recalled], width: int, depth: int) -> Sheet[Recalled]:
    sheet = Sheet[Recalled]()
    for trail in dict.fromkeys(each.trails[0] for each in recalled):
        reached = [each for each in recalled if each.trails[0] == trail]
        role = "name" if reached[0].dropped else "coach.bold"
        sheet.add(shortened(" → ".join(trail), width, 2, role, ("◆ ", role)))
        for place, each in enumerate(reached, 1):
            is_last = place == len(reached)
            trunk = ("  " if is_last else "│ ", "faint")
            if each.dropped:
                branch, stem, foot = ("╰─○ " if is_last else "├─○ ", "muted"), ("│ ", "faint"), ("╰─■ ", "faint")
            else:
                branch, stem, foot = ("┗━● " if is_last else "┣━● ", "coach"), ("┃ ", "coach"), ("┗━■ ", "coach")
            inside = line(trunk, stem)
            lines = shortened(each.entry.text, width, depth, "muted" if each.dropped else "", branch, inside)
            if each.dropped:
                lines += wrap(each.dropped, width, "reason", line(inside, ("↳ ", "muted")), line(inside, "  "))
            lines.append(clip(line(trunk, foot, (each.origins[0].label, "muted" if each.dropped else "coach")), width))
            sheet.add(lines, each)
    return sheet
