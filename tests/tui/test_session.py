import pytest
from support.tui import browsing, live_story, project_store, record, recording, repairs, showing

from coachtui.memory.marks import marks
from coachtui.tui.session.project import ProjectScreen


async def test_keys_move_through_steps_and_sessions():
    async with browsing("first") as person:
        for key, place in [
            ("down", ("first", 2)),
            ("right", ("first", 3)),
            ("h", ("first", 2)),
            ("G", ("first", 5)),
            ("right_square_bracket", ("second", 1)),
            ("left_square_bracket", ("first", 1)),
            ("r", ("second", 4)),
            ("F", ("first", 3)),
            ("f", ("second", 4)),
            ("f", ("first", 3)),
        ]:
            await person.press(key)
            assert person.place == place, key
        await person.press("left_square_bracket")
        assert "first session" in person.told
        await person.press("s", "down", "enter")
        assert person.place == ("second", 1)


async def test_memory_is_shown_as_it_was_with_the_change_marked():
    async with browsing("first", 2) as person:
        memory = person.screen.memory
        assert "jq" not in memory.text
        await person.press("down")
        assert any(text.startswith("+k") and "jq" in text for text in memory.text.split("\n"))
        await person.press("G")
        assert any(text.startswith(" k") and "jq" in text for text in memory.text.split("\n"))
        await person.press("g")
        assert "jq" not in memory.text


async def test_all_three_parts_stay_in_view_when_the_bank_is_full():
    missing = [(f"tool{n} go", f"bash: tool{n}: command not found", 127) for n in range(30)]
    record(recording("full", "Try the tools.", *missing))
    async with showing(ProjectScreen(repairs(), "full", 31)) as person:
        assert all(word in person.text for word in ("Knowledge", " of 30", "Procedural", "Status", "Recall"))


async def test_an_override_and_a_notice_show_in_the_timeline_and_in_the_step():
    with live_story() as story:
        story.user("Never run sudo.")
        assert story.propose("sudo make install") and not story.run("sudo make install")
    async with showing(ProjectScreen(repairs(), story.session, 1)) as person:
        tags = [row.rstrip(" │").split("││")[0].split()[-1] for row in person.text.split("\n")[3:6]]
        assert tags == ["notice", "HELD", "overrode"]
        assert "NOTICE" in person.text and "coachtui will remember" in person.text
        await person.press("G")
        assert "OVERRODE" in person.text and "the agent went ahead" in person.text


async def test_search_finds_output_in_other_sessions_and_goes_round():
    async with browsing() as person:
        await person.press("slash")
        await person.enter("QUOKKA")
        await person.until(lambda: person.place == ("first", 4))
        await person.press("slash")
        await person.enter("not found")
        await person.until(lambda: person.place == ("second", 4))
        await person.press("n")
        await person.until(lambda: person.place == ("first", 3))
        await person.press("slash")
        await person.enter("#2")
        assert person.place == ("first", 2)


@pytest.mark.parametrize("text", ["%", "exit_code", "l_"])
async def test_search_takes_no_wildcards_and_no_field_names(text):
    async with browsing() as person:
        await person.press("slash")
        await person.enter(text)
        await person.sees("No step has")


async def test_play_runs_on_into_the_next_session_and_stops_at_the_end():
    async with browsing("first", 4) as person:
        await person.press(*["greater_than_sign"] * 4, "space")
        await person.until(lambda: person.place == ("second", 5) and "▶" not in person.text)


async def test_marks_reach_the_store_and_come_off_again():
    async with browsing("second", 4) as person:
        with project_store() as store:
            await person.press("m")
            assert "spoke here" in person.told and not marks(store)
            await person.press("x")
            await person.sees("wrong  HELD")
            assert [entry.votes for entry in store.bank.entries("")] == [-1]
            await person.press("x")
            await person.sees("Mark removed")
            await person.press("up", "m")
            await person.until(lambda: list(marks(store).values()) == ["missed"])


async def test_the_mouse_picks_steps_seeks_and_presses_footer_keys():
    async with browsing() as person:
        await person.pilot.click("#timeline", offset=(10, 3))
        assert person.place == ("second", 3)
        await person.pilot.click("Scrubber", offset=(1, 0))
        assert person.place == ("second", 1)
        await person.pilot.click("KeyBar", offset=(person.text.split("\n")[-1].index("Reminder"), 0))
        await person.until(lambda: person.place == ("second", 4))


async def test_a_pane_can_be_enlarged_and_the_side_hidden():
    async with browsing("second", 4) as person:
        await person.press("plus")
        await person.until(lambda: "Memory" not in person.text and "Nothing ran" in person.text)
        await person.press("plus", "down")
        await person.sees("Memory at step 5")
        await person.press("ctrl+b")
        assert "Memory" not in person.text
