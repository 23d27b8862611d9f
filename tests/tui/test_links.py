"""Going in, and coming back to exactly where one was."""

import pytest
from support.tui import FIRST, SECOND, browsing, project_store, record, recording, repairs, replaying, showing

from coachtui.memory import erasure
from coachtui.tui.home import HomeScreen
from coachtui.tui.session.project import ProjectScreen


async def go_and_return(person, keys):
    """Each key leads somewhere new, and each escape to the screen as it looked before that key."""
    trail = []
    for key, awaited in keys:
        trail.append((person.text, person.screen.focused))
        await person.press(key)
        await person.sees(awaited)
        await person.app.workers.wait_for_complete()
        await person.pilot.pause()
    for text, focused in reversed(trail):
        await person.press("escape")
        await person.until(lambda text=text: person.text == text)
        assert person.screen.focused is focused


@pytest.mark.parametrize(
    "keys",
    [
        [("w", "What memory made"), ("enter", "Steps 3/5"), ("b", "History")],
        [("v", "learnt from"), ("enter", "Steps 3/5")],
        [("3", "1 reminder in 1 session"), ("enter", "Steps 4/5"), ("2", "0 in force")],
    ],
)
async def test_escape_retraces_every_link(keys):
    async with browsing("second", 4) as person:
        await go_and_return(person, keys)


async def test_a_replays_links_stay_in_its_own_memory():
    async with replaying(FIRST, SECOND) as person:
        await go_and_return(person, [("b", "scratch memory"), ("enter", "second.jsonl")])


async def test_enter_goes_into_each_pane_and_escape_comes_out():
    async with browsing("second", 4, size=(100, 36)) as person:
        session = person.screen
        await person.press("tab")
        await go_and_return(person, [("enter", "Step 4 · exit 127 " + "─" * 60)])
        await person.press("tab", "down")
        chosen = session.memory.current
        await go_and_return(person, [("enter", f"{chosen} · ")])
        await person.press("tab")
        await go_and_return(person, [("enter", "learnt from")])
        await person.press("tab")
        await go_and_return(person, [("enter", "No patches yet.")])
        await person.press("escape")
        assert person.screen is session and session.focused is session.rows


async def test_a_scrolled_step_stays_scrolled_when_the_store_changes_meanwhile():
    record(recording("long", "Read it.", ("cat notes", "".join(f"line {n}\n" for n in range(80)), 0)))
    async with showing(ProjectScreen(repairs(), "long", 2)) as person:
        await person.press("tab", "pagedown", "pagedown")
        scrolled = person.screen.detail.scroll_y
        await person.press("b")
        record(FIRST)
        await person.press("escape")
        await person.until(lambda: len(person.screen.sessions) == 2)
        assert person.screen.detail.scroll_y == scrolled > 0


async def test_the_home_screen_keeps_its_session_when_a_newer_one_comes():
    record(FIRST)
    async with showing(HomeScreen(repairs())) as person:
        await person.until(lambda: person.screen.sessions.items)
        await person.press("tab", "enter")
        record(SECOND._replace(info=SECOND.info._replace(started=SECOND.info.started + 60)))
        await person.press("escape")
        await person.until(lambda: len(person.screen.sessions.items) == 2)
        assert person.screen.sessions.current.info.id == "first"


async def test_a_link_to_a_deleted_session_says_so():
    async with browsing("first") as person:
        await person.press("3")
        await person.sees("1 reminder in")
        with project_store() as store:
            erasure.delete_sessions(store, ["second"])
        person.screen.action_open()
        await person.sees("no longer kept")
