"""`coachtui doctor`."""

import time

import click

from coachtui.cli import json_keys
from coachtui.cli.output import json_option, print_json, say
from coachtui.places import project_at
from coachtui.text import one_line


@click.command("doctor", epilog=json_keys.FINDINGS)
@click.option("--fix", is_flag=True, help="Set a damaged store aside, never deleting it, and take in spooled events.")
@json_option
def doctor_command(fix: bool, as_json: bool) -> None:
    """Check the store, provider and hosts, and show recent faults.

    Hooks fail in silence so as not to disturb the agent; this is where you see it. Exits 1 if a check fails.

    \b
    Examples:
      coachtui doctor
      coachtui doctor --fix
    """
    from coachtui.manage.checkup import checkup

    failed = False
    for finding in checkup(project_at(), fix):
        failed = failed or finding.state == "fail"
        if as_json:
            print_json(finding._asdict())
        else:
            when = time.strftime(" [%Y-%m-%d %H:%M:%S]", time.localtime(finding.at)) if finding.at else ""
            say(f"{finding.state:<5} {finding.check:<12} {one_line(finding.detail, 2000)}{when}")
    if failed:
        raise SystemExit(1)
