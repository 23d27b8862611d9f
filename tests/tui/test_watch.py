from support.tui import FIRST, NOON, SECOND, project_store, record, repairs, showing

from coachtui.coach.loop import Coach
from coachtui.events import SHELL, Action, Reminder, SessionInfo, UserMessage
from coachtui.manage import editing
from coachtui.memory import erasure
from coachtui.memory.decision import Decision
from coachtui.tui.session.project import ProjectScreen
from coachtui.tui.session.timeline import Timeline


async def test_watch_waits_then_follows_steps_and_new_sessions():
    async with showing(ProjectScreen(repairs())) as person:
        assert "coachtui attach" in person.text and "Why?" not in person.text
        await person.press("space", "r", "f", "s", "n", "w", "c", "u", "right", "right_square_bracket")
        record(FIRST)
        await person.until(lambda: person.place == ("first", 5))
        await person.sees("Why?")
        record(SECOND)
        await person.until(lambda: person.place == ("second", 5))


async def test_before_the_first_session_memory_is_not_called_empty():
    with project_store() as store:
        editing.add(store, "Never run sudo.")
    async with showing(ProjectScreen(repairs())) as person:
        await person.sees("Press b")
        assert "no rules" not in person.text


async def test_looking_back_stops_the_following_and_the_end_resumes_it():
    record(FIRST)
    async with showing(ProjectScreen(repairs())) as person:
        with project_store() as store:
            coach = Coach(store, FIRST.info)
            await person.press("up")
            coach.record(Action("later", SHELL, "make docs"))
            await person.sees("make docs")
            assert person.place == ("first", 4)
            await person.press("G")
            coach.record(Action("last", SHELL, "make site"))
            await person.until(lambda: person.place == ("first", 7))


async def test_two_agents_at_work_do_not_pull_the_screen_back_and_forth():
    with project_store() as store:
        one, two = (Coach(store, SessionInfo(name)) for name in ("one", "two"))
        one.record(UserMessage("Start.", at=NOON))
        two.record(UserMessage("Start too.", at=NOON + 1))
        async with showing(ProjectScreen(repairs())) as person:
            one.record(UserMessage("Go on.", at=NOON + 2))
            person.screen.poll()
            assert person.place == ("two", 1)
            one.record(UserMessage("Still here.", at=NOON + 600))
            await person.until(lambda: person.place == ("one", 3))


async def test_an_entry_added_elsewhere_shows_without_a_new_step():
    record(FIRST)
    async with showing(ProjectScreen(repairs())) as person:
        with project_store() as store:
            editing.add(store, "Never run sudo.")
        await person.sees("Never run sudo.")


async def test_a_session_deleted_elsewhere_leaves_the_screen():
    record(FIRST, SECOND)
    async with showing(ProjectScreen(repairs())) as person:
        with project_store() as store:
            erasure.delete_sessions(store, ["second"])
            await person.until(lambda: person.place[0] == "first")
            erasure.delete_sessions(store, ["first"])
            await person.sees("Waiting for a session")


def test_a_decision_that_is_written_late_is_still_seen():
    with project_store() as store:
        step = Coach(store, SessionInfo("slow")).record(Action("a", SHELL, "ls"))
        timeline = Timeline(store.journal, "slow")
        store.journal.decide("slow", step.seq, Decision(Reminder("before", "context", "Wait.", ("k1",))))
        timeline.catch_up()
    assert timeline.reminded == {0} and timeline.rows[0].seqs == [step.seq]
