import os
import threading
from functools import partial

from support.tui import FIRST, SECOND, project_store, recording, repairs, replaying, showing

from coachtui import places
from coachtui.coach import loading
from coachtui.coach.replay import replay
from coachtui.events import Instructions
from coachtui.manage.learn_logs import Learner
from coachtui.memory.marks import marks
from coachtui.tui.replayer import ProviderCode, ThreadReplayer
from coachtui.tui.session.replay import ReplayScreen

MUTE = """
from coachtui.provider import Recall
PROVIDER_ID, SCHEMA_VERSION = "mute", 1
def write(step, memory): return []
def recall(step, memory): return Recall()
def use(step, recalled, memory): return []
"""


async def test_a_replay_opens_at_its_first_reminder_and_leaves_nothing_behind():
    async with replaying(FIRST, SECOND) as person:
        assert person.place == ("second", 4)
        assert "HELD" in person.text and "second.jsonl" in person.text and "1 reminder" in person.text
        scratch = os.path.dirname(person.screen.store.path)
    assert not os.path.exists(scratch) and not os.path.exists(places.project_at().store_path)


async def test_keeping_a_replay_carries_its_marks_into_the_project():
    with_rules = SECOND._replace(events=(Instructions("AGENTS.md", "Be brief."), *SECOND.events))
    async with replaying(FIRST, with_rules) as person:
        await person.press("u")
        await person.sees("not stored")
        await person.sees("useful")
        await person.press("K", "y")
        await person.sees("Learnt 2 sessions")
        await person.press("K", "y")
        await person.sees("Learnt 0 sessions")
    with project_store() as store:
        ((seq, mark),) = marks(store).items()
        assert mark == "useful" and store.journal.record(seq).event.command == "jq .version package.json"


async def test_keeping_shows_how_far_it_has_come(monkeypatch):
    go_on, learn = threading.Semaphore(), Learner.learn
    monkeypatch.setattr(Learner, "learn", lambda *given: go_on.acquire() and learn(*given))
    async with replaying(FIRST, SECOND) as person:
        await person.press("K", "y")
        await person.sees("learning 2/2")
        go_on.release()
        await person.until(lambda: "Learnt 2 sessions" in person.told and "learning" not in person.text)


async def test_another_provider_shows_where_it_decides_otherwise(monkeypatch):
    monkeypatch.setattr("coachtui.tui.session.screen.providers_of", lambda _: [ProviderCode("mute", "mute.py", MUTE)])
    async with replaying(FIRST, SECOND, size=(120, 30)) as person:
        await person.press("g", "c", "enter")
        await person.sees("≠ mute: 1 step")
        await person.press("left_square_bracket", "d")
        assert person.place == ("second", 4)
        assert "With mute" in person.text and "Silent" in person.screen.detail.text
        scratch = person.screen.comparison.replayer.store_path
        await person.press("c")
        assert "≠" not in person.text and not os.path.exists(scratch)


async def test_a_provider_that_raises_shows_as_a_fault_and_not_as_silence(project):
    (project / "bad.py").write_text(MUTE.replace("return Recall()", "return 1 / 0"))
    async with replaying(FIRST, provider=loading.from_file("bad.py")) as person:
        await person.press("down")
        assert "fault" in person.text and "ZeroDivisionError" in person.screen.detail.text
        assert "Silent" not in person.screen.recall.text


async def test_a_replay_that_dies_says_so(project):
    (project / "fatal.py").write_text(MUTE.replace("return []", "__import__('os')._exit(3)", 1))
    async with replaying(FIRST, provider=loading.from_file("fatal.py")) as person:
        await person.sees("ended with status 3")
        await person.press("r", "w", "x", "s", "c", "space", "n", "right_square_bracket", "down", "l")
        assert "replay cut short" in person.text


async def test_a_replay_in_a_thread_shows_the_same():
    replayer = ThreadReplayer(lambda: (FIRST, SECOND), partial(replay, provider=loading.shipped()))
    async with showing(ReplayScreen([("a", FIRST), ("b", SECOND)], replayer, repairs())) as person:
        await person.until(lambda: person.place == ("second", 4))


async def test_steps_can_be_read_redacted_before_the_coach_reaches_them():
    go_on, secret = threading.Event(), "ghp_" + "a1B2" * 9
    late = recording("first", "Log in.", (f"curl -H 'Authorization: token {secret}' api", f"used {secret}", 0))
    replayer = ThreadReplayer(lambda: go_on.wait() and (FIRST, late), replay)
    async with showing(ReplayScreen([("a", FIRST), ("b", late)], replayer, repairs())) as person:
        await person.press("right_square_bracket", "down")
        assert "used" in person.screen.detail.text and "The replay has not" in person.screen.memory.text
        assert "curl" in person.text and "a1B2" not in person.text
        go_on.set()
        await person.sees("Memory at step 2")
        assert person.place == ("first~2", 2) and len(person.screen.rows.items) == 3
