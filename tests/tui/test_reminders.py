from support.tui import FIRST, NO_JQ, SECOND, project_store, record, recording, repairs, showing

from coachtui.memory.marks import marks
from coachtui.tui.home import HomeScreen


async def test_the_reminders_of_all_sessions_are_listed_filtered_marked_and_opened():
    record(FIRST, SECOND, recording("third", "Never run sudo.", "sudo ls", NO_JQ))
    async with showing(HomeScreen(repairs())) as person:
        await person.press("3")
        await person.sees("3 reminders in 2 sessions")
        listed = [(said.record.session, said.record.number) for said in person.screen.rows.items]
        assert listed == [("third", 3), ("third", 2), ("second", 4)]
        await person.press("slash")
        await person.enter("SUDO rule")
        await person.sees("1 reminder in 1 session")
        await person.press("x")
        await person.until(lambda: person.screen.rows.current.mark == "wrong")
        with project_store() as store:
            assert marks(store) == {person.screen.rows.current.record.seq: "wrong"}
        await person.press("enter")
        await person.reaches("third", 2)


async def test_an_empty_list_says_what_to_do_and_fills_as_the_coach_speaks():
    async with showing(HomeScreen(repairs())) as person:
        await person.press("3")
        await person.sees("coachtui attach")
        await person.press("enter", "u")
        record(FIRST, SECOND)
        await person.sees("`jq` was not found")
