"""The report laid out for a terminal, in two screens at most, and as Markdown."""

import re
from collections.abc import Iterator, Sequence

import click
from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from coachtui.manage.report import wording
from coachtui.manage.report.model import ROWS, Report
from coachtui.manage.report.wording import Item, Section
from coachtui.manage.views import as_markdown
from coachtui.text import one_line

WIDTH = 80
TWO_SCREENS = 46
"""Lines, less one for the command and one for the next prompt."""
_LINES_OF_A_TEXT = 2
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def as_text(report: Report, width: int = WIDTH, everything: bool = False) -> list[str]:
    """With styles, which `click.echo` drops in a pipe. Where it is too long, texts are cut short and then rows go."""
    sections = wording.sections(report)
    if everything:
        return _laid_out(report, sections, [len(section.items) for section in sections], width, None)
    shown = [min(len(section.items), ROWS) for section in sections]
    lines = _laid_out(report, sections, shown, width, _LINES_OF_A_TEXT)
    while _height(lines, width) > TWO_SCREENS and any(shown):
        lines = _laid_out(report, sections, shown, width, 1)
        shown[max(range(len(shown)), key=lambda place: (shown[place], place))] -= 1
    return lines


def _height(lines: Sequence[str], width: int) -> int:
    """Only the diff's lines can be wider than the screen. They stay whole, for `git apply`."""
    return sum(len(chop_cells(click.unstyle(line), width)) or 1 for line in lines)


def _laid_out(
    report: Report, sections: Sequence[Section], shown: Sequence[int], width: int, most: int | None
) -> list[str]:
    lines = _wrapped(wording.summary(report), width, 0)
    for section, rows in zip(sections, shown, strict=True):
        lines += ["", click.style(_heading(section, rows), bold=True), *_wrapped(section.note, width, 2)]
        lines += [line for item in section.items[:rows] for line in _item(item, width, most)]
    last = wording.of_drafts(report)
    lines += ["", click.style(last.heading, bold=True), *_wrapped(last.note, width, 2)]
    return lines + [click.style(line, fg=_COLOURS.get(line[:1])) for line in report.change.diff.split("\n")[:-1]]


def _item(item: Item, width: int, most: int | None) -> list[str]:
    if len(together := _wrapped(f"{item.text} ({item.detail})", width, 2)) == 1:
        return together
    return _wrapped(item.text, width, 2, most) + _wrapped(item.detail, width, 4, most and _LINES_OF_A_TEXT)


def _heading(section: Section, rows: int) -> str:
    return section.heading + (f" ({rows} of {len(section.items)}; --all)" if rows < len(section.items) else "")


def _wrapped(text: str, width: int, indent: int, most: int | None = None) -> list[str]:
    room, whole = max(width - indent, 20), Text(one_line(text, 4000))
    lines = [line.plain.rstrip() for line in whole.wrap(Console(), room, overflow="fold")] if text else []
    if most and len(lines) > most:
        rest = " ".join(lines[most - 1 :])
        lines[most - 1 :] = [chop_cells(rest, room - 1)[0].rstrip() + "…" if cell_len(rest) > room else rest]
    return [" " * indent + line for line in lines]


def markdown(report: Report, everything: bool = False) -> Iterator[str]:
    yield from ("# What the sessions show", "", wording.summary(report))
    for section in wording.sections(report):
        items = section.items if everything else section.items[:ROWS]
        yield from _section(_heading(section, len(items)), items, section.note)
    last = wording.of_drafts(report)
    yield from _section(last.heading, [], last.note)
    if diff := report.change.diff:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", diff))])
        yield from ("", f"{fence}diff", diff + fence)


def _section(heading: str, items: Sequence[Item], note: str) -> Iterator[str]:
    yield from ("", f"## {as_markdown(heading)}")
    if note:
        yield from ("", as_markdown(note))
    if items:
        yield ""
    for item in items:
        yield from (f"- {as_markdown(item.text)}", f"  - {as_markdown(item.detail)}")
