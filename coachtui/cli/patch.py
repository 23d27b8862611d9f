"""`coachtui patch`."""

import sys
from typing import TYPE_CHECKING

import click

from coachtui.cli import json_keys, patch_output
from coachtui.cli.output import json_option, none_to_list, print_json, print_table, say, warn, yes_option
from coachtui.cli.patch_mark import mark
from coachtui.errors import CoachError
from coachtui.repair.patch import Patch, Progress
from coachtui.tui.wording import date

if TYPE_CHECKING:
    from coachtui.repair.repairer import Repairer


@click.group("patch")
def patch_command() -> None:
    """Repair the coach's own memory code for this project.

    \b
    Examples:
      coachtui patch mark missed       the coach should have held the last failure
      coachtui patch propose           find one edit, from what went wrong here
      coachtui patch apply             approve it: commit, probe, activate
      coachtui patch log
      git -C "$(coachtui patch path)" log -p
    """


patch_command.add_command(mark)


@patch_command.command(epilog=json_keys.PATCH)
@click.argument("logs", nargs=-1, type=click.Path())
@click.option("--model", metavar="MODEL", help="Let a model propose the edit, such as claude-code: or openai:NAME.")
@json_option
def propose(logs: tuple[str, ...], model: str | None, as_json: bool) -> None:
    """Diagnose what went wrong, and propose one edit or none.

    The evidence is this project's recorded sessions and your marks on them, and any LOGS (files or folders).

    \b
    Examples:
      coachtui patch propose
      coachtui patch propose logs/ --model claude-code:
    """
    from coachtui import config
    from coachtui.cli.replay import read_logs
    from coachtui.memory.redaction import redact
    from coachtui.models.names import own_agent

    if "-" in logs:
        raise click.UsageError("`patch apply` reads LOGS again, so they cannot come on standard input")
    settings = config.load()
    name = settings.model_name("patch", model)
    files = list(dict.fromkeys(file for file, _ in read_logs(logs, "Reading"))) if logs else []
    connected = settings.connect(name, redact) if name else None
    if name:
        warn(f"the provider and redacted steps of this project's sessions are sent to {settings.destination(name)}")
    patch = _repairer(quiet=as_json).propose(files, connected)
    if patch.state == "no patch" and patch.troubles and not (name or as_json) and (agent := own_agent()):
        say(f"Your own agent may find one: coachtui patch propose --model {agent}")
    _end(patch, as_json, failed=patch.state in ("refused", "reverted"))


@patch_command.command(epilog=json_keys.PATCH)
@click.argument("patch_id", metavar="[ID]", required=False)
@yes_option
@json_option
def apply(patch_id: str | None, yes: bool, as_json: bool) -> None:
    """Approve a patch: commit it, probe it, and activate or revert it.

    Without ID: your own edit of the provider in `coachtui patch path` if there is one, else the latest proposal.
    Exits 1 unless the patch becomes active.
    """
    repairer = _repairer(quiet=as_json)
    if patch_id is None and (diff := repairer.hand_edit()):
        _confirm(diff, yes)
        patch = repairer.apply_hand_edit()
    elif patch_id is None and repairer.carried and not any(p.state == "proposed" for p in repairer.history()):
        for carried in repairer.carried if as_json else ():  # bringing them over an upgrade was the work to do
            print_json(patch_output.as_json(carried))
        return
    else:
        patch = _find(repairer, patch_id, "proposed")
        if patch.by_model and not (yes or sys.stdin.isatty()):
            raise click.UsageError(f"a model wrote patch {patch.id}; read it with `patch show`, then add --yes")
        if not (yes or as_json) and sys.stdin.isatty():
            patch_output.print_behaviour(patch)
        _confirm(patch.diff, yes)
        patch = repairer.apply(patch.id)
    _end(patch, as_json, failed=patch.state != "active")


@patch_command.command(epilog=json_keys.PATCH)
@json_option
def log(as_json: bool) -> None:
    """List the patches, oldest first."""
    patches = _up_to_date().history()
    if as_json:
        for patch in patches:
            print_json(patch_output.as_json(patch))
    elif patches:
        rows = [(p.id, date(p.at)[:10], p.state, p.title, p.why) for p in patches]
        print_table(("Patch", "Date", "State", "What", "Why"), rows)
    else:
        none_to_list("No patch yet. `coachtui patch propose` looks for one.")


@patch_command.command(epilog=json_keys.PATCH)
@click.argument("patch_id", metavar="[ID]", required=False)
@json_option
def show(patch_id: str | None, as_json: bool) -> None:
    """Print what a patch does, its diff, checks and probe. Without ID, the latest."""
    patch = _find(_up_to_date(), patch_id)
    if as_json:
        print_json(patch_output.as_json(patch))
    else:
        patch_output.print_patch(patch)


@patch_command.command(epilog=json_keys.PATCH)
@click.argument("patch_id", metavar="[ID]", required=False)
@json_option
def revert(patch_id: str | None, as_json: bool) -> None:
    """Take back an active patch, or turn down a proposed one. Without ID, the latest active one."""
    repairer = _repairer(quiet=as_json)
    _end(repairer.revert(_find(repairer, patch_id, "active").id), as_json, failed=False)


@patch_command.command()
@json_option
def path(as_json: bool) -> None:
    """Print the path of the providers' git repository. Creates it if there is none."""
    repairer = _repairer(quiet=True)
    repairer.prepare()
    if as_json:
        print_json({"path": repairer.folder})
    else:
        say(repairer.folder)


def _repairer(quiet: bool) -> "Repairer":
    from coachtui.places import project_at
    from coachtui.repair.repairer import Repairer

    def tell_of_carrying(progress: Progress) -> None:
        if progress.phase == "carried":
            warn(patch_output.outcome(progress.patch))

    return Repairer.of_project(project_at(), tell_of_carrying if quiet else patch_output.Follower())


def _up_to_date() -> "Repairer":
    repairer = _repairer(quiet=True)
    if repairer.is_behind():
        repairer.prepare()
    return repairer


def _find(repairer: "Repairer", patch_id: str | None, state: str = "") -> Patch:
    found = [p for p in repairer.history() if (p.id == patch_id if patch_id else state in ("", p.state))]
    if not found:
        wanted = f"patch {patch_id}" if patch_id else f"{state} patch".strip()
        raise CoachError(f"there is no {wanted}; `coachtui patch log` lists them, and `propose` looks for one")
    return repairer.with_labels(found[-1])


def _confirm(diff: str, yes: bool) -> None:
    if not yes and sys.stdin.isatty():
        patch_output.print_diff(diff, err=True)
        click.confirm("Commit this and run it in the probe?", abort=True, err=True)


def _end(patch: Patch, as_json: bool, failed: bool) -> None:
    if as_json:
        print_json(patch_output.as_json(patch))
    sys.exit(int(failed))
