"""A bubblewrap command line for the terminal: no network, and no writing outside one folder."""

import os
import shutil
import subprocess
from collections.abc import Sequence

from coachtui.errors import CoachError
from coachtui.text import one_line


def bubblewrap(folder: str, temporary: str, readable: Sequence[str] = ()) -> list[str]:
    """`temporary` stands in for /tmp, so that what one command puts there is there for the next.

    `readable` names folders that must stay in view although they may lie under the real /tmp.
    """
    program = shutil.which("bwrap")
    if program is None:
        raise CoachError("--sandbox needs bubblewrap (Linux only), and bwrap is not on the PATH")
    folder = os.path.realpath(folder)
    wrapper = [program, "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    if os.path.isdir("/run"):
        # A read-only socket can still be talked to, and Docker's and the session bus's are here.
        wrapper += ["--tmpfs", "/run"]
    wrapper += ["--bind", temporary, "/tmp", "--unsetenv", "TMPDIR"]
    for path in readable:
        wrapper += ["--ro-bind", path, path]
    wrapper += ["--bind", folder, folder, "--"]
    trial = subprocess.run([*wrapper, "true"], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if trial.returncode:
        raise CoachError(f"--sandbox cannot start here, so nothing ran: {one_line(trial.stderr, 300)}")
    return wrapper
