"""How a coach model does on the cases in model_cases/, which patterns cannot read.

    python benchmarks/model_coach.py claude-code:
    python benchmarks/model_coach.py none

A case is a plain log. `new_session` starts the project's next session. A step with `expect` must get one reminder,
`before` or `after` it, that has all of its `mentions`; `any` is not judged. Every other step must get none.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

CASES = Path(__file__).with_name("model_cases")
ANSWER_KEYS = ("expect", "mentions")


class Played(NamedTuple):
    name: str
    problems: list[str]
    story: list[str]
    calls: int
    characters: int


def play(model: str, case: Path) -> Played:
    texts = case.read_text(encoding="utf-8").split('{"type": "new_session"}\n')
    sessions = [[json.loads(line) for line in text.splitlines()] for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        logs = [Path(folder, f"{number}.jsonl") for number in range(len(sessions))]
        for log, events in zip(logs, sessions, strict=True):
            blind = ({key: value for key, value in event.items() if key not in ANSWER_KEYS} for event in events)
            log.write_text("\n".join(map(json.dumps, blind)))
        command = [sys.executable, "-m", "coachtui", "replay", "--json", "--coach-model", model, *map(str, logs)]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    steps = list(zip(chain(*sessions), map(json.loads, done.stdout.splitlines()), strict=True))
    problems = [f"{_named(event)}: {problem}" for event, line in steps if (problem := _problem(event, line))]
    story = [f"{_named(event)}: {told}" for event, line in steps for told in _told(line)]
    cost = re.search(r"model calls: (\d+); prompt characters: ([\d,]+)", done.stderr)
    return Played(case.stem, problems, story, *(int(cost[n].replace(",", "")) if cost else 0 for n in (1, 2)))


def _named(event: dict[str, Any]) -> str:
    return repr(event.get("command") or event.get("path") or event["text"][:50])


def _told(line: dict[str, Any]) -> list[str]:
    said = [reminder["text"] for reminder in line["reminders"]]
    return list(filter(None, (line.get("review"), line.get("brief", {}).get("text"), *said)))


def _problem(event: dict[str, Any], line: dict[str, Any]) -> str:
    expected, said = event.get("expect"), " ".join(reminder["text"] for reminder in line["reminders"])
    if "fault" in line:
        return f"fault: {line['fault']}"
    if expected is None:
        return said and f"wrong reminder: {said}"
    if expected != "any" and [reminder["when"] for reminder in line["reminders"]] != [expected]:
        return "missed"
    return "" if all(word in said for word in event.get("mentions", ())) else f"beside the point: {said}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--jobs", type=int, default=1, help="cases to play at a time")
    parser.add_argument("--show", action="store_true", help="print every review, brief and reminder")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        played = list(pool.map(partial(play, options.model), sorted(CASES.glob("*.jsonl"))))
    for case in played:
        print(f"{'FAIL' if case.problems else 'ok  '} {case.name}")
        for line in [*case.problems, *case.story * options.show]:
            print(f"     {line}")
    for kind in ("speak", "quiet"):
        cases = [case for case in played if case.name.startswith(kind)]
        print(f"{kind}: {sum(not case.problems for case in cases)} of {len(cases)}")
    print(f"{sum(case.calls for case in played)} calls, {sum(case.characters for case in played):,} prompt characters")


if __name__ == "__main__":
    main()
