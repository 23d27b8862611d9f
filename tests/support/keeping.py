"""A project's store on disk, and short sessions played into it."""

from pathlib import Path

from coachtui.coach.loop import Coach
from coachtui.events import SHELL, Action, Finish, Recording, Result, SessionInfo, UserMessage
from coachtui.memory.store import Store
from coachtui.places import project_at


def project_store():
    return Store.open(project_at().store_path)


def missing(program):
    return f"{program} --all", f"bash: {program}: command not found", 127


def recording(session, *steps, started=None):
    """A step is a person's words, a (command, output, exit code), or None for a finish."""
    events = []
    for number, step in enumerate(steps):
        if isinstance(step, tuple):
            events += [Action(str(number), SHELL, step[0]), Result(str(number), *step[1:])]
        else:
            events.append(UserMessage(step) if step else Finish("Done."))
    return Recording(SessionInfo(session, cwd=project_at().root, started=started), tuple(events))


def play(store, session, *steps, started=None):
    """The texts of the reminders that a session draws."""
    played = recording(session, *steps, started=started)
    coach = Coach(store, played.info, seconds=30)
    return [reminder.text for event in played.events if (reminder := coach.observe(event))]


def on_disk(word):
    """The project's files that hold a word, in any case."""
    files = (path for path in Path(project_at().folder).rglob("*") if path.is_file())
    return [path.name for path in files if word.lower().encode() in path.read_bytes().lower()]


def only(store, kind):
    (entry,) = [entry for entry in store.bank.entries() if entry.kind == kind]
    return entry
