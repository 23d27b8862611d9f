"""The report in words, for any layout, and as JSON data."""

import os
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from coachtui.manage.report.model import OUTCOMES, Broken, Hold, Mistake, Place, Places, Repeat, Report, sessions_of
from coachtui.text import counted

_SHORT_ID = 8
_SHORT_NAME = 24


class Item(NamedTuple):
    text: str
    detail: str = ""


class Section(NamedTuple):
    heading: str
    items: list[Item]
    note: str = ""
    """Stands above the items, or in their place."""


def summary(report: Report) -> str:
    first, last = (date.fromtimestamp(at).isoformat() for at in (report.first, report.last))
    span = "" if not report.last else f" on {first}" if first == last else f" from {first} to {last}"
    return f"{counted(report.sessions, 'session')}{span}, {report.live or 'none'} recorded live."


def sections(report: Report) -> list[Section]:
    """All but the last, which is the diff."""
    by = "" if report.matched_by == "words" else f" (matched by {report.matched_by})"
    mistakes, repeats = list(map(_mistake, report.mistakes)), list(map(_repeat, report.repeats))
    return [
        Section("Written rules that were broken", list(map(_broken, report.broken)), _of_rules(report)),
        Section("Mistakes that keep coming back", mistakes, "" if mistakes else "None came back in another session."),
        Section(f"What you have had to say again{by}", repeats, "" if repeats else "Nothing in two sessions."),
        Section("What came of the holds", list(map(_hold, report.holds)), _of_holds(report)),
    ]


def of_drafts(report: Report) -> Section:
    note = "`--apply` adds them, after asking." if report.drafts else "Nothing to add."
    return Section(f"Lines for {report.change.file}", [], note)


def _of_rules(report: Report) -> str:
    if report.broken:
        return ""
    if not report.rules:
        return "No rule here can be checked yet; `coachtui rules compile` drafts exact ones."
    return f"None, of {counted(report.rules, 'rule')} that can be checked; `coachtui rules compile` drafts more."


def _of_holds(report: Report) -> str:
    if not report.holds:
        return "The coach has held nothing." if report.live else "No live session yet; `coachtui attach` starts that."
    counts = ", ".join(f"{report.outcomes[name]} {words}" for name, words in OUTCOMES.items() if report.outcomes[name])
    wrong = sum(hold.mark == "wrong" for hold in report.holds)
    marked = f" You marked {wrong} as wrong." if wrong else ""
    caveat = " A change of course does not show that the call would have failed." if report.outcomes["changed"] else ""
    return f"{counted(len(report.holds), 'hold')}: {counts}.{marked}{caveat}"


def _step(place: Place) -> str:
    """A log's name says more than its id, unless it is the id."""
    name = os.path.basename(place.log)
    return f"{name if 1 < len(name) <= _SHORT_NAME else place.session[:_SHORT_ID]} step {place.step}"


def _often(places: Places) -> str:
    sessions = counted(sessions_of(places), "session")
    return sessions if len(places) == sessions_of(places) else f"{len(places)} times in {sessions}"


def _broken(row: Broken) -> Item:
    where = f"{row.file}:{row.line}" if row.line else row.file or "Added by you:"
    share = "all" if row.unwritten == len(row.places) else row.unwritten
    excuse = f" ({share} while the file lacked it)" if row.unwritten else ""
    return Item(f'{where} "{row.rule}"', f"{_often(row.places)}{excuse}, e.g. {_step(row.places[0])}: {row.example}")


def _mistake(row: Mistake) -> Item:
    cost = f"{counted(row.turns, 'turn')} lost in {counted(sessions_of(row.places), 'session')}"
    return Item(row.text, f"{cost}; {row.cure or 'no cure was seen'}")


def _repeat(row: Repeat) -> Item:
    also = f'; also "{row.others[0]}"' if row.others else ""
    return Item(f'"{row.quote}"', _often(row.places) + (f", though {row.written} says so" if row.written else also))


def _hold(row: Hold) -> Item:
    return Item(f"{_step(row.place)}: {row.action}", f"{OUTCOMES[row.outcome]}: {row.then}")


def as_data(report: Report) -> dict[str, Any]:
    """`coachtui report --help` lists the keys."""
    return {
        **{name: getattr(report, name) for name in ("sessions", "live", "first", "last", "rules", "matched_by")},
        **{name: list(_rows(getattr(report, name))) for name in ("broken", "mistakes", "repeats", "drafts")},
        "holds": [{**hold._asdict(), "place": hold.place._asdict()} for hold in report.holds],
        "outcomes": {name: report.outcomes[name] for name in OUTCOMES},
        "file": report.change.file,
        "diff": report.change.diff,
    }


def _rows(rows: tuple[Any, ...]) -> Iterator[dict[str, Any]]:
    for row in rows:
        counts = {"times": len(row.places), "sessions": sessions_of(row.places)}
        yield {**row._asdict(), **counts, "places": [place._asdict() for place in row.places]}
