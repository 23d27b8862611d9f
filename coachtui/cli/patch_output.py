"""How patches are printed."""

from typing import Any

import click

from coachtui.cli.output import say
from coachtui.repair import behaviour
from coachtui.repair.labels import place_of
from coachtui.repair.patch import Check, Patch, Progress
from coachtui.text import inert, one_line

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_MOST_STEPS = 5


class Follower:
    """Prints what has just become known. What a patch does comes before its code."""

    def __init__(self) -> None:
        self._is_new = False

    def __call__(self, progress: Progress) -> None:
        patch = progress.patch
        match progress.phase:
            case "evidence":
                self._is_new = True
                say("Looking for steps that went wrong…")
            case "diff" if self._is_new:
                print_behaviour(patch)
                print_diff(patch.diff)
            case "check" if not patch.checks[-1].passed:
                _check(patch.checks[-1])
            case "commit":
                say("Committed. Probing…")
            case "probe":
                _shifts(patch)
                _probe(patch)
            case "done" if patch.state == "no patch":
                _cited(patch)
                say(outcome(patch))
            case "done" | "carried":
                say(outcome(patch))


def as_json(patch: Patch) -> dict[str, Any]:
    """Without our own notes, which are free to change. A step's number is `step`, as in all other output."""
    own = ("chosen_on", "logs", "troubles", "shifts", "unconfirmed")
    data = {key: value for key, value in patch.as_data().items() if key not in own}
    for cited in data["diagnosis"]["steps"] if patch.diagnosis else ():
        cited["step"] = cited.pop("number")
    steps = [{"session": s.session, "step": s.number, "speaks": s.speaks, "outcome": s.outcome} for s in patch.shifts]
    return {**data, "behaviour": list(behaviour.grouped(patch.shifts)), "steps": steps}


def print_patch(patch: Patch) -> None:
    print_behaviour(patch, every_step=True)
    print_diff(patch.diff)
    for check in patch.checks:
        _check(check)
    _probe(patch)
    say(outcome(patch))


def print_behaviour(patch: Patch, every_step: bool = False) -> None:
    say(f"{patch.title} ({patch.provider}; by {patch.author})")
    if patch.diagnosis and patch.diagnosis.note:
        say(f"{'The model says: ' * patch.by_model}{patch.diagnosis.note}")
    if patch.shifts:
        _shifts(patch, every_step)
    else:
        _cited(patch)


def print_diff(diff: str, err: bool = False) -> None:
    for line in inert(diff).splitlines():
        click.secho(line, fg=_COLOURS.get(line[:1]), err=err)


def outcome(patch: Patch) -> str:
    if patch.state == "no patch":
        return f"No patch: {patch.why.rstrip('.')}."
    if patch.state == "proposed" and patch.unconfirmed:
        return f"Patch {patch.id} is proposed. {behaviour.UNCONFIRMED} Then: coachtui patch apply {patch.id}"
    if patch.state == "proposed":
        return f"Patch {patch.id} is proposed. To approve it: coachtui patch apply {patch.id}"
    later = f" When there are more sessions: coachtui patch apply {patch.id}" * patch.lacks_evidence
    return f"Patch {patch.id} is {patch.state}{': ' * bool(patch.why)}{patch.why}.{later}"


def _shifts(patch: Patch, every_step: bool = False) -> None:
    for sentence, shifts in behaviour.grouped(patch.shifts).items():
        say(sentence)
        _listed([f"{place_of(shift)}  {one_line(shift.label, 140)}".rstrip() for shift in shifts], every_step)


def _cited(patch: Patch) -> None:
    if patch.diagnosis:
        say(f"The {patch.diagnosis.stage} stage: {patch.diagnosis.summary}")
        _listed(list(map(str, patch.diagnosis.steps)))


def _listed(steps: list[str], every_step: bool = False) -> None:
    shown = steps if every_step else steps[:_MOST_STEPS]
    for step in shown:
        say(f"  {step}")
    if len(steps) > len(shown):
        say(f"  and {len(steps) - len(shown)} more")


def _probe(patch: Patch) -> None:
    for check in patch.probe.checks if patch.probe else ():
        _check(check)


def _check(check: Check) -> None:
    mark = click.style("ok  ", fg="green") if check.passed else click.style("FAIL", fg="red")
    click.echo(f"  {mark} {inert(check.name + ': ' * bool(check.detail) + check.detail)}")
