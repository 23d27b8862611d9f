"""Follows docs/start.md as a reader would: each `sh` block is typed, and must print the `text` block after it."""

import os
import re
import subprocess
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/start.md"
INSTALL, *STEPS = re.findall(r"```sh\n(.*?)```\s*(?:```text\n(.*?)```)?", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def follow(programs):
    """The steps after the install, in one shell, with the `coachtui` that is in `programs`. `…` stands for any text."""
    script = "printf '\\0'\n".join(commands for commands, _ in STEPS)
    environment = {name: os.environ[name] for name in ("HOME", "COACHTUI_HOME")}
    environment |= {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "LANG": "C.UTF-8"}
    done = subprocess.run(
        ["bash", "-ec", script], env=environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    for (commands, shown), printed in zip(STEPS, done.stdout.split("\0"), strict=True):
        pattern = ".*".join(map(re.escape, shown.rstrip().split("…")))
        assert re.fullmatch(pattern, printed.rstrip(), re.DOTALL), f"{commands}\n{printed}"
    return done.stdout
