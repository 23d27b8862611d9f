"""Kind `asked`: what the person has had to ask for in more than one session. It is told in the brief alone."""

from collections.abc import Iterator
from typing import NamedTuple

from coachtui.english.follow_ups import Request, requests_in
from coachtui.events import UserMessage
from coachtui.lessons.kind import Kind, encode
from coachtui.lessons.layouts import decoded
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Retire, SaveKnowledge
from coachtui.steps import entities
from coachtui.steps.step import Step

_LOOK_BACK = 100
"""Messages. A first asking leaves no entry, so it is found among these or not at all."""


class Data(NamedTuple):
    request: Request
    sessions: int


def learn(step: Step, memory: Memory) -> Iterator[Operation]:
    if not isinstance(step.event, UserMessage) or step.event.plan or not requests_in(step.event.text):
        return
    known = decoded(Data, memory.entries("asked"))
    for request in requests_in(step.event.text, len(memory.history(entities.USER)) < 2):
        same = [(entry, data) for entry, data in known if data.request.is_about_the_same(request)]
        for entry, data in same:
            if request.stance == data.request.stance and entry.session != step.session:
                yield _save(data.request, data.sessions + 1, entry.text)
            elif (request.stance == "against") != (data.request.stance == "against"):
                yield Retire(entry.id, "the user asked for the opposite")
        if not same and request.stance != "allowed" and (earlier := _asked_before(request, step, memory)):
            plainest = min(request, earlier, key=lambda each: (not each.verb, len(each.quote)))
            yield _save(plainest, 2, plainest.quote)


def _asked_before(request: Request, step: Step, memory: Memory) -> Request | None:
    """The latest request in another session about the same thing, unless that was for the opposite."""
    runs = memory.runs(entities.USER, _LOOK_BACK)
    openings = {run.session: run.seq for run in runs}
    for run in (run for run in runs if run.session != step.session):
        said = memory.step(run.seq)
        if said and isinstance(said.event, UserMessage) and not said.event.plan:
            for earlier in requests_in(said.event.text, openings[run.session] == run.seq):
                if earlier.is_about_the_same(request):
                    return earlier if earlier.stance == request.stance else None
    return None


def key_of(request: Request) -> str:
    return " ".join(("asked", request.stance, request.verb, *request.topic))


def _save(request: Request, sessions: int, text: str) -> SaveKnowledge:
    data = encode(Data(request, sessions))
    return SaveKnowledge("asked", key_of(request), text, (), data, source="user", quote=request.quote)


def line(entry: Entry, data: Data) -> str:
    return f'The user asked in {data.sessions} sessions: "{entry.text}"'


KIND = Kind("asked", Data, learn, line=line)
