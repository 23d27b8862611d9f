"""The `coachtui` command."""

import sys


def main() -> None:
    from coachtui.cli.root import run

    sys.exit(run(sys.argv[1:]))
