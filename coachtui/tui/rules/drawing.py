"""The list of drafts, rules and unchecked lines, and each of them in full."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from coachtui.exact.files import as_toml
from coachtui.exact.plain import described
from coachtui.exact.rule import Exact
from coachtui.manage.rules import changing
from coachtui.manage.rules.listing import Row, Unchecked
from coachtui.manage.rules.trial import Tried, in_words
from coachtui.text import counted
from coachtui.tui.lines import BLANK, Piece, clip, field, heading, line, spread, wrap
from coachtui.tui.widgets.choices import Sheet

_STATES = {"strict": "coach.bold", "off": "muted", "resting": "bad", "lapsed": "bad"}
_COMPILE = "`coachtui rules compile --later` has your agent draft rules for such lines, to be reviewed here."
_NO_RULES = (
    "None yet. Rules come from AGENTS.md or CLAUDE.md, from what you tell your agent, and from `coachtui rules add`."
)
_WIDEST_PLACE = 24


class Draft(NamedTuple):
    tried: Tried
    place: str


Item = Draft | Row | Unchecked


class Listed(NamedTuple):
    drafts: Sequence[Draft] = ()
    rules: Sequence[Row] = ()
    unchecked: Sequence[Unchecked] = ()
    warnings: Sequence[str] = ()


def _place(item: Item) -> str:
    return f"{item.file}:{item.line}" if isinstance(item, Unchecked) else item.place


def listing(listed: Listed, width: int) -> Sheet[Item]:
    groups: dict[str, Sequence[Item]] = {
        "Drafts to review": listed.drafts,
        "Rules": listed.rules,
        "Not checked, though they read like orders": listed.unchecked,
    }
    column = min(max((len(_place(item)) for items in groups.values() for item in items), default=0), _WIDEST_PLACE)
    sheet = Sheet[Item](text for warning in listed.warnings for text in wrap(warning, width, "bad", "! "))
    for title, items in groups.items():
        if items or title == "Rules":
            sheet.add([*[BLANK] * bool(sheet.lines), heading(title, width, str(len(items)))])
            sheet.add([] if items else wrap(_NO_RULES, width, "muted"))
        for item in items:
            place = _place(item)
            place = place if len(place) <= column else f"…{place[1 - column :]}"
            sheet.add(item_lines(item, width, f"{place:<{column}} "), item)
    return sheet


def item_lines(item: Item, width: int, place: str) -> list[Text]:
    match item:
        case Unchecked():
            return [clip(line((place, "name"), (item.text, "muted")), width)]
        case Draft(tried, _):
            says, rule, role = tried.rule.says, tried.rule, ""
            state: Piece = ("noisy", "bad") if tried.is_noisy or tried.runaway else ""
            counts = f"would have held {counted(tried.holds, 'time')}" if tried.holds else ""
        case Row():
            says, rule, role = item.entry.text, item.rule, "" if item.state in ("on", "strict") else "muted"
            state = (item.state, _STATES[item.state]) if item.state in _STATES else ""
            counts = f"held {item.held}" * bool(item.held) + f", overridden {item.overridden}" * bool(item.overridden)
    return [
        spread(line((place, "name"), (says, role)), line(state), width),
        spread(line("  ", (described(rule), "muted")), line((counts, "coach")), width),
    ]


def title_of(item: Item) -> str:
    kind = item.entry.id if isinstance(item, Row) else "Draft" if isinstance(item, Draft) else "Not checked"
    return f"{kind} · {_place(item)}"


def in_full(item: Item, width: int) -> list[Text]:
    match item:
        case Unchecked():
            why = f"The coach found nothing here that it could check in a tool call. {_COMPILE}"
            return [*wrap(item.text, width, "bold"), *wrap(why, width, "muted")]
        case Draft(tried, _):
            return [
                *_meaning(tried.rule.says, tried.rule, width),
                *trial_lines(tried, width),
                *_exact(tried.rule, width),
            ]
        case Row():
            state = f"It holds nothing: {item.why}." if item.why else f"It {changing.MEANINGS[item.state]}."
            page = _meaning(item.entry.text, item.rule, width) + field("State", state, width)
            page += field("So far", item.counts or "it has held nothing", width)
            page += field("Lasts", "for its session", width) if item.entry.owner else []
            return page + _exact(item.rule, width)


def trial_lines(tried: Tried, width: int) -> list[Text]:
    role = "bad" if tried.is_noisy or tried.runaway or tried.recommended else ""
    return field("Tried", " ".join(in_words(tried)), width, role)


def _meaning(says: str, rule: Exact, width: int) -> list[Text]:
    return wrap(says, width, "bold") + field("Checks", f"It {described(rule)}.", width)


def _exact(rule: Exact, width: int) -> list[Text]:
    keys = as_toml([rule]).strip().split("\n")[1:]
    checks = "\n".join(key for key in keys if not key.startswith(("says =", "source =")))
    return field("Exactly", checks, width, "muted")


def summary(listed: Listed) -> str:
    in_force = sum(row.state in ("on", "strict") for row in listed.rules)
    drafts = f"{counted(len(listed.drafts), 'draft')} · " * bool(listed.drafts)
    return f"{drafts}{in_force} in force · {len(listed.unchecked)} not checked"
