"""What all commands do alike."""

import click
import pytest
from support.commands import attempt, coachtui, shell, user, write_log

from coachtui.cli.root import root


def test_no_summary_is_cut_short_at_80_columns():
    context = click.Context(root)
    commands = [root.get_command(context, name) for name in root.list_commands(context)]
    groups = [command for command in commands if isinstance(command, click.Group)]
    for page in (root, *groups):
        listed = page.get_help(click.Context(page, terminal_width=78)).partition("Commands:")[2]
        assert listed and "..." not in listed


@pytest.mark.parametrize(
    "command",
    [
        "replay",
        "report",
        "memory learn",
        "memory import",
        "patch propose",
        "eval logs",
        "eval timing",
        "eval repair",
        "train data -o examples",
        "train score",
    ],
)
def test_a_missing_file_is_a_failure_in_one_line(command):
    said = attempt(*command.split(), "nowhere")
    assert (said.status, said.out, said.err.count("\n")) == (1, "", 1) and "nowhere" in said.err


@pytest.mark.parametrize("command", ["memory list", "sessions list", "patch log"])
def test_an_empty_list_puts_no_row_into_a_pipe(command):
    said = coachtui(*command.split())
    assert said.err and not said.out


def test_a_reminder_that_was_not_delivered_is_shown_as_such():
    coachtui("memory", "learn", write_log("a.jsonl", user("Never run `git push`."), shell("ls"), shell("git push")))
    assert [line["shadow"] for line in coachtui("sessions", "show", "last", "--json").records] == [False, False, True]
    assert coachtui("sessions", "show", "last").out.count("not delivered") == 1


def test_logs_that_must_be_read_twice_cannot_come_on_standard_input():
    said = attempt("patch", "propose", "-")
    assert said.status == 2 and "standard input" in said.err
