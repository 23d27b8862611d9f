"""The top-level command. Each sub-command's module is imported only when it is asked for."""

import gc
import importlib
import io
import os
import sqlite3
import sys

import click

from coachtui import __version__
from coachtui.errors import CoachError

# Command name -> the module under `coachtui.cli` that has a click command `<name>_command`.
COMMANDS = {
    "run": "run",
    "replay": "replay",
    "watch": "watch",
    "shell": "shell",
    "sessions": "sessions",
    "memory": "memory",
    "brief": "brief",
    "rules": "rules",
    "report": "report",
    "patch": "patch",
    "attach": "attach",
    "detach": "attach",
    "pause": "pause",
    "resume": "pause",
    "hook": "hook",
    "eval": "eval",
    "train": "train",
    "doctor": "doctor",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"coachtui.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group(cls=_LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="coachtui")
@click.pass_context
def root(ctx: click.Context) -> None:
    """A memory coach for terminal agents. With no command, opens the TUI.

    \b
    Examples:
      coachtui attach claude-code         coach the agent that you already use
      coachtui report                     see what it keeps walking into
      coachtui memory list                see what the coach remembers here
    """
    if ctx.invoked_subcommand is None:
        from coachtui.tui.launch import show_home

        show_home()


def run(argv: list[str]) -> int:
    """Run a command line and return its exit status."""
    gc.set_threshold(50_000)  # logs are read into many small objects with no cycles among them
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that is not UTF-8 lacks some of our characters
    try:
        try:
            root.main(argv, prog_name="coachtui")
        finally:
            _flush()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 1
    except BrokenPipeError:
        return 1
    except MemoryError:
        pass  # reported below, once all that the command held has been let go
    except Exception as error:
        from coachtui.cli.output import complain

        cause = error if isinstance(error, CoachError | OSError) else _damage() or error
        if not isinstance(cause, CoachError | OSError | sqlite3.Error):
            raise
        complain(cause)
        return 1
    else:
        return 0
    print("coachtui: ran out of memory; give it fewer or smaller logs", file=sys.stderr)
    return 1


def _flush() -> None:
    """Now, so that a failure is reported as ours, and not by the interpreter as it exits."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _damage() -> CoachError | None:
    """A garbled row can surface as any error, anywhere. So the store is checked before we blame our own code."""
    from coachtui.cli.here import store_here
    from coachtui.memory.soundness import verify
    from coachtui.memory.troubles import DamagedStore

    try:
        with store_here() as store:
            verify(store)
    except (CoachError, OSError) as error:
        return error if isinstance(error, DamagedStore) else None
    return None
