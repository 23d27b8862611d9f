"""Examples made by hand, and `coachtui train` in a process of its own."""

import json
import subprocess
import sys

from coachtui.coach.review.gate import Evidence, Question
from coachtui.training.examples import Example


def example(program="jq", due=False, **fields):
    evidence = (
        Evidence("k1", "Never push to main.", "user, 9 steps ago"),
        Evidence("k2", f"`{program}` was not found"),
    )
    question = Question(f"$ {program} --all" if due else f"$ which {program}", evidence, ("$ ls -> exit 0",))
    return Example(question, ("k2",) if due else (), "none", "hindsight", "real", "shop", "s", 1)._replace(**fields)


def coachtui(*arguments):
    return subprocess.run([sys.executable, "-m", "coachtui", *map(str, arguments)], capture_output=True, text=True)


def results(*arguments):
    done = coachtui(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
