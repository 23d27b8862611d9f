"""Short sessions told to a real coach on a real store, one line for each step."""

import itertools

from coachtui.coach.loop import Coach
from coachtui.events import Action, Compact, Finish, Instructions, Result, SessionInfo, UserMessage
from coachtui.memory.store import Store


class Story:
    """Each method returns the text of the reminder that came before the step, or ""."""

    def __init__(self, store=None, provider=None, info=None, **options):
        self.store = store or Store.scratch()
        self.now = 1_800_000_000.0
        self._provider, self._options = provider, options
        self._info = info or SessionInfo("")
        self._sessions, self._calls = itertools.count(1), itertools.count(1)
        self.new_session()

    def new_session(self, **info):
        self.session = f"session-{next(self._sessions)}"
        info = self._info._replace(id=self.session, **info)
        self.coach = Coach(self.store, info, self._provider, seconds=30, **self._options)

    def tell(self, event):
        self.now += 1
        self.last = self.coach.record(event._replace(at=self.now))
        assert not self.last.decision.fault
        return self.last.decision.reminder.text if self.last.decision.reminder else ""

    def user(self, text):
        return self.tell(UserMessage(text))

    def instructions(self, text, path="AGENTS.md"):
        return self.tell(Instructions(path, text))

    def compact(self):
        return self.tell(Compact())

    def finish(self, text="Done."):
        return self.tell(Finish(text))

    def propose(self, command="", tool="shell", **fields):
        self.call = f"call-{next(self._calls)}"
        said = self.tell(Action(self.call, tool, command, **fields))
        self.before = self.last.decision
        return said

    def run(self, command, output="", code=0, outcome="ran", **fields):
        """As in a replay, the action happens even if it is held. What came with the result is in `after`."""
        said = self.propose(command, **fields)
        self.after = self.tell(Result(self.call, output, code, outcome, agent=fields.get("agent", "")))
        return said

    def tool(self, name, output="ok", code=0, **args):
        return self.run("", output, code, tool=name, args=args)

    def edit(self, path, output="ok", code=0, thought="", **args):
        return self.run("", output, code, tool="edit", paths=(path,), args=args, thought=thought)

    def write(self, path, content):
        return self.run("", "ok", tool="write", paths=(path,), args={"content": content})

    def wander(self, steps=6):
        for number in range(steps):
            assert not self.run(f"sed -n 1,40p lib/chapter{number}.md", "Some text.")

    def entries(self, kind):
        return [entry for entry in self.store.bank.entries(self.session) if entry.kind == kind]
