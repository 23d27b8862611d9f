"""The two themes, and the roles by which text takes its colours from them."""

import os
from contextlib import suppress

import rich.theme
from textual.theme import Theme

from coachtui import places

DARK = Theme(
    "dark",
    primary="#7fb0f0",
    accent="#b9a2f0",
    warning="#e8b85c",
    error="#f0848c",
    success="#8fcf96",
    foreground="#d6dae2",
    background="#15181e",
    surface="#1c2028",
    panel="#2a3240",
    variables={"muted": "#8b94a5", "faint": "#465062"},
)
LIGHT = Theme(
    "light",
    primary="#1c5fb8",
    accent="#7040b8",
    warning="#965f00",
    error="#bc2a38",
    success="#1f7535",
    foreground="#23272f",
    background="#fbfaf7",
    surface="#f0eee8",
    panel="#dde4ee",
    dark=False,
    variables={"muted": "#656d7a", "faint": "#b4b9c2"},
)


def roles(theme: Theme, colourless: bool) -> rich.theme.Theme:
    """Without colour, weight and reversal must tell apart what colour does."""
    muted, faint = ("dim", "dim") if colourless else (theme.variables["muted"], theme.variables["faint"])
    styles = {
        "muted": muted,
        "faint": faint,
        "reason": "italic" if colourless else f"italic {theme.accent}",
        "key": f"bold {theme.primary}",
        "name": theme.primary,
        "person": f"bold {theme.accent}",
        "person.tag": f"bold reverse {theme.accent}",
        "coach": theme.warning,
        "coach.bold": f"bold {theme.warning}",
        "coach.tag": f"bold reverse {theme.warning}",
        "bad": theme.error,
        "bad.tag": f"bold reverse {theme.error}",
        "good": theme.success,
        "good.tag": f"bold reverse {theme.success}",
        "tag": f"bold reverse {theme.primary}",
        "cursor": "bold" if colourless else f"on {theme.panel}",
    }
    return rich.theme.Theme({name: str(style) for name, style in styles.items()})


def _choice_file() -> str:
    return os.path.join(places.data_folder(), "theme")


def remembered() -> Theme:
    with suppress(OSError), open(_choice_file(), "rb") as file:
        if file.read(16).strip() == LIGHT.name.encode():
            return LIGHT
    return DARK


def remember(theme: Theme) -> None:
    with suppress(OSError):
        places.make_private(places.data_folder())
        with open(_choice_file(), "w", encoding="ascii") as file:
            file.write(theme.name)
