"""Options and printing that the `eval` commands share."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

from coachtui.cli.output import print_table, say

if TYPE_CHECKING:
    from coachtui.evaluation.systems import System

gate_option = click.option("--gate-model", metavar="MODEL", help="Also score this model as the coach's gate.")


def coaches(provider: str, gate_model: str | None) -> list["System"]:
    """The rule-based coach, then the same with a gate model. A model in the settings is never used unasked."""
    from coachtui import config
    from coachtui.coach import loading
    from coachtui.coach.advisers import waiting_adviser
    from coachtui.coach.setup import Setup
    from coachtui.evaluation.systems import COACH, GATE_MODEL, System
    from coachtui.models.meter import Meter

    chosen = loading.from_file(provider) if provider.endswith(".py") else loading.shipped(provider)
    if gate_model in (None, config.OFF):
        return [System(COACH, chosen)]
    settings = config.load()
    adviser = waiting_adviser(Setup(gate_model=gate_model), settings, Meter(settings.token_budget))
    return [System(COACH, chosen), System(GATE_MODEL, chosen, adviser)]


def print_headed(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """One of several tables in a report. It keeps its heading in a pipe, where the figures mean nothing without."""
    say("")
    print_table(columns, rows if sys.stdout.isatty() else [columns, *rows])


def share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"
