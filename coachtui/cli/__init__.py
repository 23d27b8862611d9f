"""The `coachtui` command."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    # A hook runs before and after every tool call, and must never exit 2. So it goes past click.
    if arguments[:1] == ["hook"] and arguments[1:] and not {"-h", "--help"} & set(arguments):
        from coachtui.hosts import hook

        hook.main(arguments[1:])
    from coachtui.cli.root import run

    sys.exit(run(arguments))
