"""A run without the TUI: its steps as they happen, its questions, and its outcome."""

import shlex
import textwrap
from typing import Any

import click

from coachtui.agent.tools import describe
from coachtui.cli import patch_output
from coachtui.cli.output import print_json, say, warn
from coachtui.events import EDIT, SHELL, WRITE, Action, Compact, Event, Finish, Reminder, Result, UserMessage
from coachtui.runs.run import Outcome, Run
from coachtui.runs.task_run import TaskRun
from coachtui.text import counted, inert, one_line
from coachtui.tui.wording import changed_lines, spelled_out

OUTPUT_LINES = 6


def follow(run: Run, quiet: bool) -> None:
    run.approve = _ask
    if not quiet:
        transcript = _Transcript()
        run.on_event, run.on_text = transcript.show, transcript.stream
        run.on_patch = patch_output.Follower()


class _Transcript:
    def __init__(self) -> None:
        self._streamed = False

    def stream(self, piece: str) -> None:
        self._streamed = True
        click.echo(inert(piece), nl=False)

    def show(self, event: Event, reminder: Reminder | None) -> None:
        """The agent's words are printed here unless they have just been streamed."""
        if self._streamed:
            click.echo()
        elif words := event.text if isinstance(event, Finish) else getattr(event, "thought", ""):
            say(words)
        self._streamed = False
        if isinstance(event, UserMessage):
            say(textwrap.indent(event.text, "> "))
        elif isinstance(event, Action):
            say(f"{'$' if event.tool == SHELL else '*'} {describe(event)}")
        elif isinstance(event, Result):
            _show_result(event)
        elif isinstance(event, Compact):
            say("(context compacted)")
        if reminder is not None:
            label = "HELD" if reminder.when == "before" else "SAID"
            click.secho(f"  {label}: {inert(reminder.text)}", fg="yellow", bold=True)


def _show_result(result: Result) -> None:
    lines = inert(result.output).rstrip().splitlines()
    if len(lines) > OUTPUT_LINES:
        lines = [f"… {len(lines) - OUTPUT_LINES + 1} lines", *lines[1 - OUTPUT_LINES :]]
    if result.exit_code:
        lines.append(f"[exit {result.exit_code}]")
    for line in lines:
        click.secho(f"    {line if len(line) <= 200 else one_line(line, 200)}", dim=True)


def _ask(action: Action) -> bool:
    click.echo(textwrap.indent(spelled_out(_in_full(action)), "  | "), err=True)
    try:
        return click.confirm("  Allow?", err=True)
    except click.Abort:
        raise KeyboardInterrupt from None


def _in_full(action: Action) -> str:
    if action.tool not in (WRITE, EDIT):
        return describe(action)
    old, new = action.args.get("old", ""), action.args["content" if action.tool == WRITE else "new"]
    return "\n".join([describe(action), *changed_lines(old, new)])


def report(run: Run, as_json: bool, coached: bool) -> None:
    outcome = run.outcome or Outcome("stopped")
    if outcome.detail:
        warn(outcome.detail)
    if as_json:
        print_json(_record(run, outcome, coached))
        return
    if outcome.verifier_output:
        say(f"\nVerifier:\n{textwrap.indent(outcome.verifier_output, '    ')}")
    verdict = (
        {True: "Passed", False: "Failed"}[outcome.passed] if outcome.passed is not None else _ENDINGS[outcome.ended]
    )
    counts = [counted(outcome.steps, "step"), counted(len(outcome.reminders), "reminder") if coached else "no coach"]
    if outcome.usage.calls:
        counts.append(f"{counted(outcome.usage.tokens, 'token')} in {counted(outcome.usage.calls, 'model call')}")
    say(f"\n{verdict}: {', '.join(counts)}.")
    if isinstance(run, TaskRun) and run.repository:
        say(f"To read the patches: git -C {shlex.quote(run.repository)} log -p")
    if run.takes_messages and run.sessions:
        say(f"To go on, add: --resume {run.sessions[-1]}")


_ENDINGS = {"finished": "Finished", "stopped": "Stopped", "limit": "Stopped at a limit", "error": "Stopped by an error"}


def _record(run: Run, outcome: Outcome, coached: bool) -> dict[str, Any]:
    return {
        "task": run.task.name if isinstance(run, TaskRun) else None,
        "coach": coached,
        "sessions": run.sessions,
        "ended": outcome.ended,
        "detail": outcome.detail,
        "passed": outcome.passed,
        "verifier_output": outcome.verifier_output,
        "steps": outcome.steps,
        "reminders": [reminder._asdict() for reminder in outcome.reminders],
        "model_calls": outcome.usage.calls,
        "tokens": outcome.usage.tokens,
    }
