"""`coachtui pause` and `coachtui resume`."""

import click

from coachtui.cli.output import json_option, print_json, say
from coachtui.coach.switch import set_paused, why_off
from coachtui.places import project_at


@click.command("pause")
@click.option("--all", "everywhere", is_flag=True, help="In every project.")
@json_option
def pause_command(everywhere: bool, as_json: bool) -> None:
    """Switch the coach off in this project, running sessions included.

    It then says nothing and records nothing from your agents. COACHTUI_OFF=1 does the same for one agent's process.

    \b
    Examples:
      coachtui pause
      coachtui pause --all
    """
    _switch(everywhere, as_json, paused=True)


@click.command("resume")
@click.option("--all", "everywhere", is_flag=True, help="End `pause --all`.")
@json_option
def resume_command(everywhere: bool, as_json: bool) -> None:
    """Switch the coach back on after `pause`.

    \b
    Example:
      coachtui resume
    """
    _switch(everywhere, as_json, paused=False)


def _switch(everywhere: bool, as_json: bool, *, paused: bool) -> None:
    project = project_at()
    set_paused(None if everywhere else project, paused)
    reason = why_off(project)
    if as_json:
        print_json({"project": project.root, "on": not reason, "reason": reason})
    else:
        say(f"The coach is {'off' if paused else 'still off'}: {reason}." if reason else "The coach is on.")
