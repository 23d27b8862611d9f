import os
import re
from collections import Counter
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st
from support.reporting import CURED, REJECTED, logs_of
from support.tui import live_story, repairs, showing

from coachtui import logs, places
from coachtui.coach import loading
from coachtui.manage.report.model import OUTCOMES, Day
from coachtui.tui.home import HomeScreen
from coachtui.tui.report.chart import chart
from coachtui.tui.session.replay import ReplayScreen

FAST = ("tidy --fast src", "tidy: unknown option --fast", 2)


def days_of(*outcomes):
    return [Day(date(2026, 3, 1) + timedelta(number), Counter(each)) for number, each in enumerate(outcomes)]


def test_the_chart_has_a_row_for_each_outcome_and_a_rare_one_still_shows():
    days = days_of({"changed": 40}, {}, {"changed": 19, "right": 1})
    assert [text.plain.rstrip() for text in chart(days, 76, 2)] == [
        "                              ████",
        " 60 in all                    ████ .... ████",
        " 59 changed course            ████ .... ▄▄▄▄",
        "  1 overrode it and was right .... .... ▁▁▁▁",
        "    at most 40 a day          1 Mar    3 Mar",
    ]


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 900), st.sampled_from(list(OUTCOMES)), st.integers(45, 200))
def test_any_span_of_days_fits_the_width(gap, outcome, width):
    assert all(text.cell_len <= width for text in chart(days_of({outcome: 1}, *[{}] * gap, {"changed": 3}), width, 2))


async def test_every_row_opens_its_step_and_the_drafts_are_added_after_asking(project):
    agents = project / "AGENTS.md"
    agents.write_text("Never run `git stash`.\n")
    with live_story() as story:
        story.user("Tidy the cart.")
        story.run("git stash")
        for _ in range(2):
            story.run(*FAST)
            story.new_session()
        assert story.propose(FAST[0]) and not story.run(*FAST)
    async with showing(HomeScreen(repairs())) as person:
        await person.press("1")
        await person.until(lambda: re.search("1 overrode it and failed +[▄█]", person.text))
        for place in [("session-1", 2), ("session-3", 2), ("session-3", 1), ("session-2", 1), ("session-3", 2)]:
            await person.press("enter")
            await person.reaches(*place)
            await person.press("escape", "down")
        await person.press("e", "G", "enter")
        await person.reaches("session-1", 3)
        await person.press("escape", "a", "n")
        assert "tidy" not in agents.read_text()
        await person.press("a", "y")
        await person.sees("Added 1 line to AGENTS.md")
        assert "tidy --fast" in agents.read_text() and "Add lines" not in person.text
        await person.press("3")
        await person.sees("overrode ✗")


async def test_a_replays_report_is_of_its_logs_and_opens_them():
    names = logs_of([REJECTED, CURED], [CURED, REJECTED])
    read = [(name, recording) for name in names for recording in logs.read(name)]
    async with showing(ReplayScreen.of(read, loading.shipped(), repairs())) as person:
        await person.press("1")
        await person.sees("2 turns lost in 2 sessions")
        await person.press("enter")
        await person.reaches(read[1][1].info.id, 3)
        await person.until(lambda: person.screen.replayer.done)
        assert "2/2  2.jsonl" in person.text
    assert not os.path.exists(places.project_at().store_path)


async def test_a_shorter_period_leaves_old_sessions_out():
    with live_story() as story:
        story.now -= 10 * 86_400
        story.run("ls")
    async with showing(HomeScreen(repairs())) as person:
        await person.press("1")
        await person.sees("1 session on")
        await person.press("s", "down", "down", "enter")
        await person.sees("No session in that time")


async def test_a_project_without_sessions_is_offered_the_example_whose_steps_open():
    async with showing(HomeScreen(repairs())) as person:
        await person.press("1")
        await person.sees("Press x for the report")
        await person.press("x")
        await person.sees("these sessions are scripted")
        (place, *_), scratch = person.screen.list.current.places, person.screen.steps.store_path
        await person.press("a", "enter")
        await person.reaches(place.session, place.step)
        await person.press("escape", "escape")
        await person.until(lambda: not os.path.exists(scratch))
