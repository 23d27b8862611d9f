"""`coachtui eval`."""

import click

from coachtui.cli.eval_logs import logs_command
from coachtui.cli.eval_repair import repair_command
from coachtui.cli.eval_speed import speed_command
from coachtui.cli.eval_tasks import tasks_command
from coachtui.cli.eval_timing import timing_command


@click.group("eval", commands=[timing_command, logs_command, tasks_command, speed_command, repair_command])
def eval_command() -> None:
    """Measure the coach. Your project's memory is neither read nor changed.

    With --json, each line's `type` says what kind of row it is.

    \b
    Examples:
      coachtui eval logs logs/       would it have helped in your own sessions?
      coachtui eval timing           does it speak once, at the right moment?
      coachtui eval tasks            do tasks pass with it, and with parts of it?
      coachtui eval speed            what does it cost?
      coachtui eval repair           can it mend a broken provider?
    """
