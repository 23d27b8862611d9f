"""Whole screens as text. UPDATE_SNAPSHOTS=1 writes them anew."""

import os
import time
from pathlib import Path

import pytest
from support.tui import FIRST, SECOND, replaying

from coachtui.coach import loading

# A provider of its own, so that a new wording in a shipped one changes no picture.
PROVIDER = """
from coachtui.provider import Result, SaveKnowledge, Speak, UpdateStatus, UserMessage
PROVIDER_ID, SCHEMA_VERSION = "sample", 1

def write(step, memory):
    if isinstance(step.event, UserMessage):
        return [UpdateStatus("goal", step.event.text)]
    if step.failure:
        return [SaveKnowledge("missing", "jq", "jq is not installed", ("program:jq",), quote=step.result.output)]
    return []

def recall(step, memory):
    return memory.recall([] if isinstance(step.event, Result) else step.seeds)

def use(step, recalled, memory):
    return [Speak((hit.entry.id,), "failure", hit.entry.text + ".") for hit in recalled.hits]
"""


@pytest.fixture(autouse=True)
def utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("name", "size", "keys", "awaited"),
    [
        ("session", (80, 24), "", "HELD"),
        ("why", (80, 24), "w", "What memory made"),
        ("graph", (80, 24), "v", "learnt from"),
        ("bank", (120, 24), "b", "History"),
    ],
)
async def test_screen(project, name, size, keys, awaited):
    (project / "sample.py").write_text(PROVIDER)
    async with replaying(FIRST, SECOND, provider=loading.from_file("sample.py"), size=size) as person:
        await person.press(*keys)
        await person.sees(awaited)
        await person.pilot.pause()
        snapshot = Path(__file__).parent / "snapshots" / f"{name}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            snapshot.write_text(person.text + "\n", encoding="utf-8")
        assert person.text + "\n" == snapshot.read_text(encoding="utf-8")
