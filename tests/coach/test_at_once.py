import pytest

from coachtui.coach.replay import replay
from coachtui.events import Action, Recording, Result, SessionInfo, UserMessage
from coachtui.memory.store import Store

EVENTS = (
    UserMessage("Sum up the cart."),
    Action("a", "shell", "API_TOKEN=hunter2hunter2 jq . cart.json"),
    Result("a", "bash: jq: command not found", 127),
    Action("b", "shell", "jq .total cart.json"),
    Action("c", "shell", "python3 -m json.tool cart.json"),
    Result("c", "{}", 0),
)
RECORDING = Recording(SessionInfo("s", started=100.0), EVENTS)


def test_a_replay_at_once_records_the_same():
    def played(at_once):
        with Store.scratch() as store:
            records = [record for _ in range(3) for record in replay(store, RECORDING, briefs=True, at_once=at_once)]
            return records, list(store.journal.records("s~2"))

    records, stored = played(at_once=True)
    assert (records, stored) == played(at_once=False)
    assert records[3].decision.reminder and any(record.decision.brief for record in records)
    assert "hunter2" not in repr(stored)


def test_an_error_takes_the_whole_session_back(monkeypatch):
    with Store.scratch() as store:
        monkeypatch.setattr(store.graph, "seen_from", lambda *_: store._db.execute("SELECT * FROM nowhere"))
        with pytest.raises(Exception, match="no such table"):
            replay(store, RECORDING, at_once=True)
        assert not store.journal.sessions()
