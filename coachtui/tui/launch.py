"""The ways into the TUI. Each returns when the person quits."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from coachtui import config, places
from coachtui.coach.loading import Provider
from coachtui.errors import CoachError
from coachtui.events import Recording
from coachtui.tui.app import CoachApp
from coachtui.tui.repairs import Repairs
from coachtui.tui.screen import CoachScreen

if TYPE_CHECKING:
    from coachtui.coach.case import Adviser
    from coachtui.coach.setup import Mode
    from coachtui.models.meter import Meter
    from coachtui.runs.run import Run


def show_home() -> None:
    from coachtui.tui.home import HomeScreen

    _show(HomeScreen)


def show_watch() -> None:
    from coachtui.tui.session.project import ProjectScreen

    _show(ProjectScreen)


def show_replay(
    recordings: list[tuple[str, Recording]],
    provider: Provider,
    mode: "Mode" = "full",
    adviser: "Adviser | None" = None,
    meter: "Meter | None" = None,
) -> None:
    """The mode and the adviser serve the first pass only: a comparison with another provider must cost nothing."""
    from coachtui.tui.session.replay import ReplayScreen

    if adviser is None and mode == "full":
        _show(partial(ReplayScreen.of, recordings, provider))
        return
    from coachtui.coach.replay import replay
    from coachtui.tui.replayer import ThreadReplayer

    play = partial(replay, provider=provider, mode=mode, adviser=adviser, briefs=config.load().brief)
    replayer = ThreadReplayer(lambda: (recording for _, recording in recordings), play)
    _show(partial(ReplayScreen, recordings, replayer, meter=meter if adviser else None))


def show_run(run: "Run") -> None:
    """Starts the run, and asks it to stop at the end. Closing it is left to the caller."""
    from coachtui.tui.session.run import RunScreen

    _show(lambda repairs: RunScreen(run, repairs))


def _show(first: Callable[[Repairs], CoachScreen[Any]]) -> None:
    _take_the_terminal()
    repairs = Repairs(places.project_at())
    app = CoachApp(first(repairs))

    async def run() -> None:
        # A closed terminal must still end child processes and delete scratch folders.
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, app.exit)
        await app.run_async()

    # A long collection is felt as a stutter: keep modules and logs out, the young ones small and the full one rare.
    gc.freeze()
    gc.set_threshold(700, 10, 1000)
    # Keys are read and frames written by other threads, which would wait 5 ms for each turn.
    sys.setswitchinterval(0.001)
    try:
        asyncio.run(run())
    finally:
        repairs.stop()
    if app.return_code:
        raise CoachError("the TUI stopped on an error")


def _take_the_terminal() -> None:
    """Keys come from the terminal even if a log came on standard input."""
    if not sys.stdout.isatty():
        raise CoachError("the TUI needs a terminal; `coachtui --help` lists the commands that print")
    if not os.isatty(0):
        try:
            # The device by its own name: macOS cannot poll /dev/tty.
            terminal = os.open(os.ttyname(sys.stdout.fileno()), os.O_RDWR | os.O_NOCTTY)
        except OSError as error:
            raise CoachError(f"cannot read keys from the terminal: {error.strerror}") from error
        os.dup2(terminal, 0)
        os.close(terminal)
    # Textual draws on standard error.
    if not os.isatty(2):
        os.dup2(1, 2)
