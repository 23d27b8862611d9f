"""The temporary world that a task runs in, the same on every machine."""

import os
import sys
import threading
import venv

from coachtui.agent.sandbox import bubblewrap
from coachtui.agent.terminal import Ran, Terminal
from coachtui.errors import CoachError
from coachtui.runs.task import Task
from coachtui.text import one_line


class Workspace:
    def __init__(self, task: Task, scratch: str, sandbox: bool) -> None:
        self.folder = os.path.join(scratch, "workspace")
        self._task = task
        self._sandbox = sandbox
        self._wrapper: list[str] = []
        self._temporary = os.path.join(scratch, "tmp")
        self._python = os.path.join(scratch, "python")
        self._home = os.path.join(scratch, "home")
        self.search_path = os.pathsep.join([os.path.join(self._python, "bin"), os.environ.get("PATH", os.defpath)])
        self._environment = {
            "PATH": self.search_path,
            "HOME": self._home,
            "TMPDIR": self._temporary,
            "LC_ALL": "C",
            "PYTHONUTF8": "1",
            # Cached bytecode would hide an edit made within the same second.
            "PYTHONDONTWRITEBYTECODE": "1",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CEILING_DIRECTORIES": scratch,
        }

    def prepare(self, cancel: threading.Event) -> None:
        # A Python with nothing installed, so that what a task finds missing is missing everywhere.
        venv.create(self._python, symlinks=True)
        _write(os.path.join(self._home, ".gitconfig"), _GIT_SETTINGS)
        os.makedirs(self.folder)
        os.makedirs(self._temporary)
        for name, content in self._task.files.items():
            _write(os.path.join(self.folder, name), content)
        if self._task.setup:
            ran = self._run(self._task.setup, cancel)
            if ran.exit_code != 0 and ran.outcome != "refused":
                raise CoachError(f"{self._task.path}: setup: failed: {one_line(ran.output[-300:], 300) or 'no output'}")
        if self._sandbox:
            # The verifier is confined too, since it runs what the model wrote.
            self._wrapper = bubblewrap(self.folder, self._temporary, [self._python, self._home, sys.base_prefix])

    def terminal(self) -> Terminal:
        return Terminal(self.folder, self._environment, self._wrapper)

    def verify(self, cancel: threading.Event) -> Ran:
        return self._run(self._task.verify, cancel)

    def _run(self, script: str, cancel: threading.Event) -> Ran:
        with self.terminal() as terminal:
            return terminal.run(f"set -eo pipefail; {script}", self._task.timeout, cancel)


_GIT_SETTINGS = "[user]\nname = agent\nemail = agent@example.invalid\n[init]\ndefaultBranch = main\n"


def _write(path: str, content: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "w", encoding="utf-8", newline="") as file:
        file.write(content)
    if content.startswith("#!"):
        os.chmod(path, 0o755)
