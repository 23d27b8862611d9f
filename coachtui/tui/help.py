"""The keys of a screen, for the help and the command palette."""

from typing import Any, NamedTuple

from rich.text import Text
from textual.dom import DOMNode
from textual.screen import Screen

from coachtui.tui.lines import BLANK, clip, heading, line, wrap

COLUMN = 52


class Key(NamedTuple):
    keys: str
    meaning: str
    action: str
    node: DOMNode


def keys_of(screen: Screen[Any]) -> list[Key]:
    """The bindings that work now and have a tooltip."""
    found: dict[str, Key] = {}
    for node, binding, _, _ in screen.active_bindings.values():
        if binding.tooltip:
            shown, known = screen.app.get_key_display(binding), found.get(binding.action)
            found[binding.action] = Key(
                f"{known.keys} {shown}" if known else shown, binding.tooltip, binding.action, node
            )
    return list(found.values())


def help_page(keys: list[Key], legend: tuple[tuple[str, str, str], ...], width: int) -> list[Text]:
    listed = {"Move, or scroll": "↑ ↓ k j", "First, last": "g G", "Next pane": "tab"}
    for key in keys:
        if (forward := key.meaning.replace("Previous", "Next")) in listed:
            listed[forward.replace("Next", "Next, previous")] = f"{listed.pop(forward)} {key.keys}"
        else:
            listed[key.meaning] = key.keys
    page = _columns([line((f"{keys:<9}", "key"), meaning) for meaning, keys in listed.items()], width)
    if legend:
        signs = [line((sign, role), " " * (9 - len(sign)), meaning) for sign, role, meaning in legend]
        page += [BLANK, heading("Signs", width), *_columns(signs, width)]
    return [*page, BLANK, *wrap("The mouse works too. Hold shift to select text.", width, "muted")]


def _columns(rows: list[Text], width: int) -> list[Text]:
    if width < 2 * COLUMN:
        return [clip(row, width) for row in rows]
    half = -(-len(rows) // 2)
    pairs = zip(rows[:half], [*rows[half:], BLANK], strict=False)
    return [line(clip(left, width // 2, pad=True), right) for left, right in pairs]
