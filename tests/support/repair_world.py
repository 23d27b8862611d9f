"""A tiny provider of a user's own, and recorded sessions in which it misses a failure."""

import subprocess
import time
from pathlib import Path

from coachtui.coach import active, loading
from coachtui.coach.replay import replay
from coachtui.config import Config
from coachtui.events import Action, Recording, Result, SessionInfo
from coachtui.memory.store import Store
from coachtui.places import config_file, project_at
from coachtui.repair.patch import Edit, Patch
from coachtui.repair.patch_list import PatchList
from coachtui.repair.repairer import Repairer

SOURCE = '''"""Holds a program that was not found before. Long enough for a line to fit the change budget."""

import re

from coachtui.provider import Drop, Recall, SaveKnowledge, Speak

PROVIDER_ID = "tiny"
SCHEMA_VERSION = 1

ERRORS = r"command not found"  # errors worth remembering
MAX_AGE = 1000


def write(step, memory):
    if step.failure is None or not re.search(ERRORS, step.failure.line):
        return []
    program = f"program:{step.command.calls[0].name}"
    return [SaveKnowledge("missing", program, "it failed", (program,), {"times": 1}, quote=step.failure.line)]


def recall(step, memory):
    # MAX_AGE = 1000 is applied in `use`, not here.
    return memory.recall(step.seeds) if step.result is None else Recall()


def use(step, recalled, memory):
    return [gate(step, hit.entry) for hit in recalled.hits]


def gate(step, entry):
    if step.at - entry.at > MAX_AGE:
        return Drop(entry.id, "too old")
    return Speak((entry.id,), "failure", entry.text)
'''
CANARY = "walrus has left the building"
HARMLESS = Edit("MAX_AGE = 1000", "MAX_AGE = 2000")


def session(name, *steps):
    """Each step is a command that works, or a command and the error that it fails with."""
    events = []
    for number, step in enumerate(steps):
        command, error = (step, "") if isinstance(step, str) else step
        events += [Action(str(number), "shell", command), Result(str(number), error, int(bool(error)))]
    return Recording(SessionInfo(name, started=1e9), tuple(events))


def twice(name, program, error):
    return session(name, (f"{program} one", error), "ls", (f"{program} two", error))


KNOWN = twice("known", "cmake", "bash: cmake: command not found")
MISS = twice("miss", "zap", f"zap: {CANARY}")
AGAIN = twice("again", "bop", f"bop: {CANARY}")
"""The same miss with another program, to confirm a patch."""


def wait_for(has_happened):
    """For what a process in the background does."""
    deadline = time.monotonic() + 120
    while not has_happened():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class World:
    """The current project, configured to use the tiny provider."""

    def __init__(self, *recordings, source=SOURCE, settings=""):
        self.project = project_at()
        self.folder = self.project.providers_folder
        self.file = Path(config_file()).with_name("tiny.py")
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(source)
        Path(config_file()).write_text(f'provider = "tiny.py"\n{settings}')
        self.work_tree_file = Path(self.folder, "own-tiny.py")
        self.record(*recordings)

    def record(self, *recordings):
        with Store.open(self.project.store_path) as store:
            for recording in recordings:
                list(replay(store, recording, loading.from_file(str(self.file))))

    def repairer(self, listener=lambda progress: None, **settings):
        return Repairer(self.project.store_path, self.folder, "tiny.py", listener, Config(**settings))

    def offer(self, edit, **fields):
        """Put an edit up for approval, and return its id."""
        self.repairer().prepare()
        return PatchList(self.folder).save(Patch("tiny.py", title="Try an edit", edit=edit, **fields)).id

    def apply(self, edit, **fields):
        return self.repairer().apply(self.offer(edit, **fields))

    def in_force(self, name):
        """A constant of the provider that a hook would load now."""
        return active.active_provider(self.project, "tiny.py").write.__globals__[name]

    def memory(self):
        with Store.open(self.project.store_path) as store:
            return list(store._db.iterdump())

    def git(self, *arguments):
        return subprocess.run(["git", "-C", self.folder, *arguments], capture_output=True, text=True, check=True).stdout

    def subjects(self):
        return self.git("log", "--reverse", "--format=%s").splitlines()
