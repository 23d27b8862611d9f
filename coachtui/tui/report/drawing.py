"""The report's sections, with rows that lead to their steps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from coachtui.manage.report import wording
from coachtui.manage.report.model import ROWS, Broken, Mistake, Places, Repeat, Report
from coachtui.manage.report.wording import Item, Section
from coachtui.tui.lines import BLANK, heading, shortened, wrap
from coachtui.tui.report.chart import ROLES
from coachtui.tui.widgets.choices import Sheet

_LINES = 3


class Finding(NamedTuple):
    section: str
    places: Places


def _sections(report: Report) -> Iterator[tuple[Section, Sequence[Places], Sequence[str]]]:
    """Each with the places of its items, and the role of each one's detail."""
    *told, holds = wording.sections(report)
    findings: list[Sequence[Broken | Mistake | Repeat]] = [report.broken, report.mistakes, report.repeats]
    for section, rows in zip(told, findings, strict=True):
        yield section, [row.places for row in rows], ["muted"] * len(rows)
    yield holds, [(hold.place,) for hold in report.holds], [ROLES[hold.outcome] for hold in report.holds]
    drafts = wording.of_drafts(report)._replace(items=[Item(draft.line) for draft in report.drafts])
    drafts = drafts._replace(note="Press a to see them as a diff, and add them.") if report.drafts else drafts
    yield drafts, [draft.places for draft in report.drafts], [""] * len(report.drafts)


def has_more(report: Report) -> bool:
    return any(len(rows) > ROWS for rows in (report.broken, report.mistakes, report.repeats, report.holds))


def sheet_of(report: Report, everything: bool, width: int) -> Sheet[Finding]:
    sheet = Sheet[Finding](text for warning in report.warnings for text in wrap(warning, width, "bad", "! "))
    for section, places, roles in _sections(report):
        items = (
            section.items if everything or not section.items or not section.items[0].detail else section.items[:ROWS]
        )
        count = f"{len(items)} of {len(section.items)}" if len(items) < len(section.items) else ""
        sheet.add([*[BLANK] * bool(sheet.lines), heading(section.heading, width, count)])
        sheet.add(wrap(section.note, width, "muted") if section.note else [])
        for item, where, role in zip(items, places, roles, strict=False):
            sheet.add(_item(item, role, width), Finding(section.heading, where))
    return sheet


def _item(item: Item, role: str, width: int) -> list[Text]:
    if not item.detail:
        return wrap(item.text, width, "good", rest="  ")
    return shortened(item.text, width, _LINES) + shortened(item.detail, width, _LINES, role, "  ")
