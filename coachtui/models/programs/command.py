"""`command:PROGRAM`: any program that reads a prompt and prints the reply."""

import os
import shlex

from coachtui.models.errors import Rejected
from coachtui.models.programs.launch import Launcher, located
from coachtui.models.replies import Draft


class Command:
    def __init__(self, line: str) -> None:
        try:
            program, *arguments = map(os.path.expanduser, shlex.split(line))
        except ValueError as error:
            raise Rejected(f"not a command line: {str(error).lower()}") from None
        self._command = [located(program), *map(_from_anywhere, arguments)]

    def ask(self, prompt: str, launcher: Launcher, draft: Draft) -> None:
        ended = launcher.run(self._command, prompt)
        if ended.status:
            raise ended.failure()
        draft.text = ended.output.strip()


def _from_anywhere(argument: str) -> str:
    """`python3 ask.py` must find its script from the empty folder too."""
    names_a_file = ("." in argument or os.sep in argument) and os.path.isfile(argument)
    return os.path.abspath(argument) if names_a_file else argument


PROGRAM = Command
