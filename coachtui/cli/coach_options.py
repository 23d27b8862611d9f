"""The options that choose the coach's provider, models and mode, which several commands share."""

from collections.abc import Callable

import click

from coachtui.coach.setup import MODES

provider_option = click.option(
    "--provider", default="default", metavar="NAME|FILE", help="A shipped provider, or a file of your own."
)
_OPTIONS = (
    click.option("--coach-model", metavar="MODEL", help="A model that keeps the bank and writes reminders."),
    click.option("--gate-model", metavar="MODEL", help="A model that keeps one recalled entry, or none."),
    click.option(
        "--review-every",
        type=click.IntRange(0),
        metavar="N",
        help="Steps between the coach model's reviews. 0, the default, reviews on need.",
    ),
    click.option("--mode", type=click.Choice(MODES), default="full", help="The full coach, or one of its ablations."),
)


def coach_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
