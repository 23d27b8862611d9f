"""`coachtui watch`."""

import click


@click.command()
def watch_command() -> None:
    """Follow this project's live sessions in the TUI.

    Run it in a second terminal while an attached agent, `coachtui shell` or `coachtui run` works. It moves to each
    new session as it starts.

    It changes to another running session once the shown one has been quiet for 30 seconds.

    \b
    Examples:
      coachtui attach claude-code
      coachtui watch
    """
    from coachtui.tui.launch import show_watch

    show_watch()
