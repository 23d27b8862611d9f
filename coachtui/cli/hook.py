"""`coachtui hook`, as `--help` shows it. Real calls go past click: see this package's `main`."""

import click

from coachtui.hosts import HOOKED


@click.command("hook")
@click.argument("host", type=click.Choice(HOOKED))
@click.option("--shadow", is_flag=True, help="Record what would have been said, and say nothing.")
def hook_command(host: str, shadow: bool) -> None:
    """Answer one hook payload from standard input. `attach` sets this up.

    It exits 0 within two seconds whatever happens; `coachtui doctor` shows any fault.

    A payload must arrive within 1.2 s, and loses its middle beyond 16 MB. Up to 2,000 events or 32 MB wait in the spool
    for a busy store; newer ones are lost, which is a fault.

    \b
    Example:
      coachtui hook claude-code < payload.json
    """
    from coachtui.hosts import hook

    hook.main([host, "--shadow"] if shadow else [host])
