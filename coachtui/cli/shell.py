"""`coachtui shell`."""

import os

import click

from coachtui.errors import CoachError


@click.command()
def shell_command() -> None:
    """Work in a real bash with the coach beside you.

    As you type, the bottom line shows what the coach remembers about the command. Enter on a known dead end is held
    once. /help lists the slash commands, and `coachtui watch` in another terminal shows the session live.

    `history`, `!!`, `!$`, `!12` and `^old^new` work as in bash, within one line. A command with a redacted secret stays
    on the line for you to mend.

    \b
    Example:
      coachtui shell
    """
    if not (os.isatty(0) and os.isatty(1)):
        raise CoachError("the coached shell needs a terminal for its input and its output")
    from coachtui.cli.prompt.loop import run_shell

    raise SystemExit(run_shell())
