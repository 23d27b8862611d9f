"""Slash commands: `/NAME` is `coachtui memory NAME`. Any other line that starts with a slash is a path, for bash."""

import shlex
import sqlite3

import click

from coachtui.cli.memory import memory_command
from coachtui.cli.output import complain, say
from coachtui.errors import CoachError

COMMANDS = {
    "list": "",
    "search": "WORDS",
    "show": "ID",
    "add": "TEXT",
    "edit": "ID TEXT",
    "mute": "ID",
    "pin": "ID",
    "retire": "ID",
    "undo": "",
    "forget": "ID",
    "help": "",
}
_KEYS = """
Tab completes, Up, Ctrl+R and `!!` go through the history, Ctrl+D or `exit` leaves.
A held command stays on the line, and Enter runs it.
A line that starts with a space is neither coached nor recorded."""


def name_in(line: str) -> str:
    """The slash command that a line gives, if any."""
    word = "".join(line.split()[:1])
    return word[1:] if word.startswith("/") and word[1:] in COMMANDS else ""


def summary(name: str) -> str:
    return "Show this list." if name == "help" else memory_command.commands[name].get_short_help_str(62)


def run(line: str) -> None:
    name = name_in(line)
    if name == "help":
        for command, usage in COMMANDS.items():
            say(f"{f'/{command} {usage}':<16}{summary(command)}")
        say(_KEYS)
        return
    try:
        arguments = _arguments(name, line.strip()[len(name) + 1 :].strip())
        memory_command.commands[name].main(arguments, f"/{name}", standalone_mode=False)
    except click.ClickException as error:
        complain(CoachError(f"/{name}: {error.format_message()}"))
    except click.Abort:
        say("Nothing changed.")
    except (CoachError, OSError, sqlite3.Error) as error:
        complain(error)


def _arguments(name: str, rest: str) -> list[str]:
    """Text is taken as typed, apostrophes and backticks included, unless the line has options."""
    wanted = COMMANDS[name].split()
    words = rest.split(None, len(wanted) - 1)
    if wanted[-1:] in (["TEXT"], ["WORDS"]) and not any(word.startswith("--") for word in words):
        return ["--", *words]
    try:
        return shlex.split(rest)
    except ValueError as error:
        raise CoachError(f"/{name}: {error}") from None
