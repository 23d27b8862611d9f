"""A session beside a model coach, and a mock's answers to each of that coach's requests."""

import fcntl
import json
import re
from pathlib import Path

from support.mock_model import Answer

from coachtui.coach.loop import Coach
from coachtui.coach.review import gate
from coachtui.events import Action, Finish, Result, SessionInfo, UserMessage

MODEL = "openai:mock"
SILENT = json.dumps({"speak": False, "reminder": "", "cites": []})


def role_of(body):
    """Which of the coach's requests this is: `edit`, `gate`, `speak` or `advise`."""
    if body.get("tools"):
        return "edit"
    if gate.SYSTEM in json.dumps(body, ensure_ascii=False):
        return "gate"
    return "advise" if "## Steps" in text_of(body) else "speak"


def text_of(body):
    content = body["messages"][-1]["content"]
    return content if isinstance(content, str) else content[0]["text"]


def quiet(body):
    return {"edit": "nothing", "gate": "none"}.get(role_of(body), SILENT)


def edits(*calls):
    return Answer(calls=calls)


def fact(text, step, quote, kind="fact"):
    return "save_knowledge", {"kind": kind, "text": text, "step": step, "quote": quote}


def words(step, quote, lasts="project", kind="rule", **exact):
    return "save_knowledge", {"kind": kind, "step": step, "quote": quote, "lasts": lasts, "exact": exact}


def cure(failed_step, step, quote, lasts="project", **exact):
    return "save_cure", {"failed_step": failed_step, "step": step, "quote": quote, "lasts": lasts, "exact": exact}


def ending(tool, about, step, quote):
    return lambda body: edits((tool, {"id": id_of(body, about), "step": step, "quote": quote}))


def await_worker(store_path):
    with open(Path(store_path).with_name("review.lock"), "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)


def attempt(text, step, quote):
    return "save_procedure", {"text": text, "step": step, "quote": quote}


def id_of(body, words):
    """The id of the entry in a prompt that has these words."""
    return re.search(rf"^([kp]\d+) \(.*{re.escape(words)}", text_of(body), re.MULTILINE)[1]


def reminding(text, about):
    return lambda body: json.dumps({"speak": True, "reminder": text, "cites": [id_of(body, about)]})


class Session:
    """Each method gives the record of its last event."""

    def __init__(self, store, adviser=None, mode="full", id="s"):
        self.store = store
        self.id = id
        self.coach = Coach(store, SessionInfo(id, cwd="/repo"), mode=mode, adviser=adviser, seconds=30)
        self._calls = 0

    def say(self, text):
        return self.coach.record(UserMessage(text))

    def propose(self, command, **fields):
        self._calls += 1
        return self.coach.record(Action(f"c{self._calls}", "shell", command, **fields))

    def result(self, output="", code=0, **fields):
        return self.coach.record(Result(f"c{self._calls}", output, code, **fields))

    def run(self, command, output="", code=0):
        self.propose(command)
        return self.result(output, code)

    def finish(self, text="Done."):
        return self.coach.record(Finish(text))

    def fail_twice(self, output="AssertionError: totals differ by 3"):
        """Three steps, after which a review on need is due."""
        self.run("python check.py", output, 1)
        self.run("sed -i s/a/b/ totals.py")
        return self.run("python check.py", output, 1)

    def held(self, command):
        """The text of the hold, if there is one. Nothing runs."""
        reminder = self.propose(command).decision.reminder
        self.result(outcome="refused")
        return reminder.text if reminder else ""

    def by_model(self):
        return [entry for entry in self.store.bank.entries(self.id) if entry.data.get("by") == "model"]
