"""Driving the TUI with Textual's pilot, and reading what it shows."""

import asyncio
import re
import time
from contextlib import asynccontextmanager, contextmanager

from support.story import Story

from coachtui import places
from coachtui.coach import loading
from coachtui.coach.replay import replay
from coachtui.events import SHELL, Action, Finish, Recording, Result, SessionInfo, UserMessage
from coachtui.memory.store import Store
from coachtui.tui.app import CoachApp
from coachtui.tui.repairs import Repairs
from coachtui.tui.session.project import ProjectScreen
from coachtui.tui.session.replay import ReplayScreen

NOON = 1_780_000_000.0
PATIENCE = 40
LABEL = re.compile(r"\b(?:trigger|act|shape|program|run|flag|path|call|same|error|form|step|entry):\w|\d\.\d{3}")
"""An internal name or a bare score."""

NO_JQ = ("jq .name package.json", "bash: jq: command not found", 127)


def recording(name, request, *commands, finish="Done."):
    """A command is a text, or (text, output, exit code)."""
    events = [UserMessage(request)]
    for number, command in enumerate(commands):
        text, output, code = (command, "ok", 0) if isinstance(command, str) else command
        events += [Action(str(number), SHELL, text), Result(str(number), output, code)]
    return Recording(SessionInfo(name, cwd="/app", started=NOON), (*events, Finish(finish)))


FIRST = recording("first", "Print the package's name.", "ls", NO_JQ, ("cat package.json", '{"name": "quokka"}', 0))
SECOND = recording("second", "Print its version.", "git status", "ls src", ("jq .version package.json", *NO_JQ[1:]))


def repairs():
    return Repairs(places.project_at())


def project_store():
    return Store.open(places.project_at().store_path)


def record(*recordings):
    with project_store() as store:
        for each in recordings:
            list(replay(store, each))


@contextmanager
def live_story():
    """An agent that gets its holds, in the project's store."""
    with project_store() as store:
        story = Story(store, info=SessionInfo("", cwd=places.project_at().root), heard=True)
        story.now = time.time() - 600
        yield story


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return self.app.screen

    @property
    def place(self):
        """The session and the number of the selected step."""
        row = self.screen.rows.current
        return self.screen.timeline.session, row and row.number

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.screen._compositor.render_strips())

    @property
    def told(self):
        return " ".join(notification.message for notification in self.app._notifications)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def enter(self, text):
        """Put a text into the focused box and submit it."""
        await self.until(lambda: hasattr(self.screen.focused, "value"))
        self.screen.focused.value = text
        await self.press("enter")

    async def until(self, condition):
        """Screens poll stores that others write, so there is no event to wait for."""
        try:
            async with asyncio.timeout(PATIENCE):
                while not condition():
                    await self.pilot.pause(0.02)
        except TimeoutError:
            raise AssertionError(f"it never happened; the screen shows\n{self.text}\n{self.told}") from None

    async def reaches(self, session, number):
        await self.until(lambda: hasattr(self.screen, "timeline") and self.place == (session, number))

    async def sees(self, text):
        await self.until(lambda: text in self.text or text in self.told)


@asynccontextmanager
async def showing(screen, size=(80, 24)):
    async with CoachApp(screen).run_test(size=size) as pilot:
        await pilot.pause()
        yield Person(pilot)


@asynccontextmanager
async def replaying(*recordings, provider=None, size=(80, 24)):
    logs = [(f"{each.info.id}.jsonl", each) for each in recordings]
    async with showing(ReplayScreen.of(logs, provider or loading.shipped(), repairs()), size) as person:
        await person.until(lambda: person.screen.replayer.done)
        person.screen.poll()
        await person.pilot.pause()
        yield person


def browsing(session="second", number=1, size=(80, 24)):
    """The project's store, with both samples in it."""
    record(FIRST, SECOND)
    return showing(ProjectScreen(repairs(), session, number), size)
