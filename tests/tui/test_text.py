import re

from hypothesis import given
from hypothesis import strategies as st
from support.tui import live_story, project_store, record, recording, repairs, showing

from coachtui.events import EDIT, Action, SessionInfo
from coachtui.manage import editing
from coachtui.repair.patch import Check, Cited, Diagnosis, Patch, Progress
from coachtui.tui.home import HomeScreen
from coachtui.tui.lines import wrap
from coachtui.tui.patches.screen import PatchesScreen
from coachtui.tui.repairs import Repairs

MARKUP = "[b]x[/b][/no][@click=app.quit]y"
HOSTILE = f"{MARKUP}\x1b[31m\x1b]52;c;aGk=\x07\x9b2J\u202e\x08\ud800"


def assert_inert(person):
    assert MARKUP in person.text
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\ud800]", person.text)


async def test_markup_and_escapes_in_a_log_stay_text_on_every_screen():
    hostile = HOSTILE.removesuffix("\ud800")  # SQLite takes it only inside JSON
    made = recording("s", HOSTILE, (f"{HOSTILE} go", HOSTILE, 1), finish=HOSTILE)
    edit = Action("e", EDIT, paths=(hostile,), args={"old": HOSTILE, "new": "z", HOSTILE: HOSTILE}, thought=HOSTILE)
    record(made._replace(info=SessionInfo("s", hostile, hostile, hostile), events=(*made.events, edit)))
    with project_store() as store:
        editing.add(store, hostile, about=["ls"])
    async with showing(HomeScreen(repairs()), (160, 48)) as person:
        await person.until(lambda: person.screen.sessions.items)
        for keys in (["tab"], ["enter"], ["down"], ["w"], ["escape", "down"], ["down"], ["s"], ["escape", "b"]):
            await person.press(*keys)
            await person.sees(MARKUP)
            assert_inert(person)
        for keys in (["e"], ["escape", "X"]):
            await person.press(*keys)
            assert_inert(person)
        await person.press("escape", "escape", "slash")
        await person.enter(f"absent {MARKUP}")
        await person.until(lambda: MARKUP in person.told)
        assert not any(notification.markup for notification in person.app._notifications)


async def test_markup_and_escapes_stay_text_in_rules_reminders_recall_and_the_report(project):
    hostile = HOSTILE.removesuffix("\ud800")
    (project / "AGENTS.md").write_text(text := f"Never run `sudo`, `{hostile}`.\n")
    with live_story() as story:
        story.instructions(text)
        assert story.propose(f"sudo ls '{hostile}'")
    async with showing(HomeScreen(repairs()), (160, 48)) as person:
        for keys, title in [("1", "in all"), ("2", "in force"), ("3", "1 reminder"), (["enter", "v"], "learnt from")]:
            await person.press(*keys)
            await person.sees(title)
            assert_inert(person)


async def test_markup_and_escapes_in_a_patch_stay_text(project):
    watched = Repairs(repairs().project, watching=True)
    diagnosis = Diagnosis("use", HOSTILE, (Cited(HOSTILE, 1, HOSTILE),))
    patch = Patch(HOSTILE, id="1", title=HOSTILE, why=HOSTILE, diagnosis=diagnosis, diff=f"@@\n+{HOSTILE}")
    watched.hear(Progress("done", patch._replace(checks=(Check(HOSTILE, False, HOSTILE),))))
    async with showing(PatchesScreen(watched), (160, 48)) as person:
        assert_inert(person)


@given(st.text("ab /\n界é", max_size=120), st.integers(8, 40))
def test_wrapping_fits_the_width_and_loses_only_spaces(text, width):
    lines = wrap(text, width, first="> ")
    assert all(line.cell_len <= width for line in lines)
    assert "".join("".join(line.plain[2:].split()) for line in lines) == "".join(text.split())
