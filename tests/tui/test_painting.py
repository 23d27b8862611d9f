"""What a key costs, counted in frames and layouts."""

from support.tui import record, recording, repairs, showing

from coachtui.tui.session.project import ProjectScreen


def outputs_of(*lengths):
    """Opens at the first command, which is step 2."""
    commands = [(f"cat part{length}", f"one of {length} lines\n" * length, 0) for length in lengths]
    record(recording("lengths", "Read the parts.", *commands))
    return showing(ProjectScreen(repairs(), "lengths", 2), (160, 48))


async def test_the_cursor_and_its_step_share_a_frame(monkeypatch):
    async with outputs_of(2, 3) as person:
        frames = []
        monkeypatch.setattr(person.app, "_display", lambda screen, update: update and frames.append(update))
        await person.press("down")
        await person.until(lambda: frames)
        painted = frames[0].render_segments(person.app.console)
        assert "Steps 3/4" in painted
        assert "one of 3 lines" in painted


async def test_the_scrollbar_follows_the_length_without_a_layout():
    async with outputs_of(60, 90, 2) as person:
        detail, layouts = person.screen.detail, []
        await person.until(lambda: detail.show_vertical_scrollbar)
        await person.pilot.pause()
        person.screen.screen_layout_refresh_signal.subscribe(person.screen, layouts.append, immediate=True)
        await person.press("down")
        await person.sees("one of 90 lines")
        assert detail.vertical_scrollbar.window_virtual_size == len(detail.lines) > 90
        assert not layouts
        await person.press("down")
        await person.until(lambda: layouts)
        assert not detail.show_vertical_scrollbar
