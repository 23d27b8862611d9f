"""How patches are printed."""

from typing import Any

import click

from coachtui.cli.output import say
from coachtui.repair.patch import Check, Patch, Progress
from coachtui.text import inert

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_MOST_STEPS = 8


def follow(progress: Progress) -> None:
    """Print what has just become known."""
    patch = progress.patch
    match progress.phase:
        case "evidence":
            say("Looking for steps that went wrong…")
        case "diagnosis":
            _diagnosis(patch)
        case "diff":
            print_diff(patch.diff)
        case "check":
            _check(patch.checks[-1])
        case "commit":
            say(f"Committed as {patch.commit[:8]}. Probing…")
        case "probe":
            _probe(patch)
        case "done":
            say(outcome(patch))


def as_json(patch: Patch) -> dict[str, Any]:
    """Without our own notes, which are free to change. A step's number is `step`, as in all other output."""
    data = {key: value for key, value in patch.as_data().items() if key not in ("chosen_on", "logs")}
    for cited in data["diagnosis"]["steps"] if patch.diagnosis else ():
        cited["step"] = cited.pop("number")
    return data


def print_patch(patch: Patch) -> None:
    say(f"{patch.title} ({patch.provider}; by {patch.author})")
    _diagnosis(patch)
    print_diff(patch.diff)
    for check in patch.checks:
        _check(check)
    _probe(patch)
    say(outcome(patch))


def print_diff(diff: str, err: bool = False) -> None:
    for line in inert(diff).splitlines():
        click.secho(line, fg=_COLOURS.get(line[:1]), err=err)


def outcome(patch: Patch) -> str:
    if patch.state == "no patch":
        return f"No patch: {patch.why.rstrip('.')}."
    if patch.state == "proposed":
        return f"Patch {patch.id} is proposed. To approve it: coachtui patch apply {patch.id}"
    return f"Patch {patch.id} is {patch.state}{': ' * bool(patch.why)}{patch.why}."


def _diagnosis(patch: Patch) -> None:
    if patch.diagnosis is None:
        return
    stage, summary, steps, note = patch.diagnosis
    say(f"The {stage} stage: {note or summary}")
    for step in steps[:_MOST_STEPS]:
        say(f"  {step}")
    if len(steps) > _MOST_STEPS:
        say(f"  and {len(steps) - _MOST_STEPS} more")


def _probe(patch: Patch) -> None:
    if patch.probe is None:
        return
    for check in patch.probe.checks:
        _check(check)


def _check(check: Check) -> None:
    mark = click.style("ok  ", fg="green") if check.passed else click.style("FAIL", fg="red")
    click.echo(f"  {mark} {inert(check.name + ': ' * bool(check.detail) + check.detail)}")
