import re
from pathlib import Path

import pytest
from support.tui import browsing, repairs, showing
from textual.binding import Binding
from textual.keys import format_key

from coachtui import places
from coachtui.runs.task import bundled_tasks
from coachtui.tui.app import CoachApp
from coachtui.tui.bank.screen import BankScreen
from coachtui.tui.home import HomeScreen
from coachtui.tui.patches.screen import PatchesScreen
from coachtui.tui.reminders import RemindersScreen
from coachtui.tui.report.screen import ReportScreen
from coachtui.tui.rules.editor import DraftEditor
from coachtui.tui.rules.screen import RulesScreen
from coachtui.tui.session.question import Question
from coachtui.tui.session.replay import ReplayScreen
from coachtui.tui.session.run import RunScreen
from coachtui.tui.widgets.choices import Choices

SCREENS = [
    CoachApp,
    HomeScreen,
    ReplayScreen,
    RunScreen,
    BankScreen,
    PatchesScreen,
    ReportScreen,
    RulesScreen,
    DraftEditor,
    RemindersScreen,
]


async def test_help_and_the_palette_offer_the_screens_actions():
    async with browsing(size=(160, 48)) as person:
        await person.press("question_mark")
        assert re.search(r"r R +Next, previous reminder", person.text)
        await person.press("escape", "colon")
        await person.until(lambda: hasattr(person.screen.focused, "value"))
        person.screen.focused.value = "Next reminder"
        await person.until(lambda: "key: r" in person.text and "key: f" not in person.text)
        await person.press("enter")
        await person.until(lambda: hasattr(person.screen, "timeline") and person.place == ("second", 4))


async def test_the_footer_keeps_help_and_quit_when_room_is_short():
    async with browsing(size=(50, 20)) as person:
        assert re.fullmatch(r" space Play .* \? Help  q Quit", person.text.split("\n")[-1])


async def test_the_first_screens_show_what_they_have_at_the_smallest_size():
    async with showing(HomeScreen(repairs())) as person:
        await person.until(lambda: all(task.name in person.text for task in bundled_tasks()))
        await person.press("p")
        await person.sees("No patches yet.")


async def test_the_theme_is_remembered():
    async with showing(HomeScreen(repairs())) as person:
        await person.press("t")
    assert not CoachApp(HomeScreen(repairs())).current_theme.dark


async def test_a_damaged_store_is_reported_and_tasks_stay_usable():
    places.make_private(places.project_at().folder)
    Path(places.project_at().store_path).write_text("not a database, and long enough to tell" * 9)
    async with showing(HomeScreen(repairs())) as person:
        for key in "wb23":
            person.app.clear_notifications()
            await person.press(key)
            await person.sees("damaged")
            assert isinstance(person.screen, HomeScreen)


@pytest.mark.parametrize("screen", SCREENS)
def test_the_help_explains_every_key(screen):
    """It lists the keys that have a tooltip, and the manual leaves the rest to it."""
    explained = {each.action for each in bindings_of(screen) if each.tooltip}
    assert explained and [each.key for each in bindings_of(screen) if each.action not in explained] == []


def test_every_key_that_the_manual_names_is_bound():
    manual = (Path(__file__).parents[2] / "docs/tui.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`([!-~]|ctrl\+\w|enter|esc|space|tab)`", manual))
    bound = {each.key for screen in (*SCREENS, Question, Choices) for each in bindings_of(screen)}
    assert named and named - bound - set(map(format_key, bound)) == set()


def bindings_of(screen):
    ours = [cls for cls in screen.__mro__ if cls.__module__.startswith("coachtui")]
    return [each for cls in ours for each in Binding.make_bindings(vars(cls).get("BINDINGS", ()))]
