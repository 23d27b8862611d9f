"""`coachtui brief`."""

import time

import click

from coachtui.cli import json_keys
from coachtui.cli.here import store_here
from coachtui.cli.output import json_option, none_to_list, print_json, say


@click.command("brief", epilog=json_keys.BRIEF)
@json_option
def brief_command(as_json: bool) -> None:
    """Show what a new session here would be told first.

    `coachtui memory mute ID` takes a line out, and `brief = false` in the config switches the brief off.

    \b
    Examples:
      coachtui brief
      coachtui brief --json
    """
    from coachtui import config
    from coachtui.coach.brief import compose
    from coachtui.coach.switch import why_off
    from coachtui.places import project_at

    with store_here() as store:
        brief = compose(store, "", "", time.time())
    if brief is None:
        none_to_list("Nothing is worth a brief yet. It grows from failures that were cured or came again.")
    elif as_json:
        print_json(brief._asdict())
    else:
        say(brief.text)
        none_to_list(f"These are entries {', '.join(brief.cites)}.")
    if reason := why_off(project_at()) or ("" if config.load().brief else "the config has `brief = false`"):
        none_to_list(f"No brief is sent now: {reason}.")
