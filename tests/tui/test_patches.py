from support.tui import record, recording, repairs, showing

from coachtui.coach.active import read_probed
from coachtui.tui.patches.screen import PatchesScreen


def lacking(program, file):
    return f"{program} {file}", f"Sorry, '{program}' is nowhere on your PATH.", 127


async def test_a_patch_is_proposed_approved_and_reverted():
    record(
        recording("plain", "List the files.", "ls", "git status"),
        recording("missed", "Convert them.", lacking("toavif", "a.png"), "ls", lacking("toavif", "b.png")),
        recording("again", "Shrink them.", lacking("tojxl", "a.png"), "ls", lacking("tojxl", "b.png")),
    )
    project = repairs()
    async with showing(PatchesScreen(project), (160, 48)) as person:

        async def becomes(state):
            await person.until(lambda: project.known.phase == "done" and f"Patch #1 · {state}" in person.text)
            await person.pilot.pause()
            return read_probed(project.project.providers_folder, "default")

        assert "Approve" not in person.text
        await person.press("p")
        probed = await becomes("proposed")
        await person.sees("toavif b.png")
        assert person.text.index("Holds repeats of a failed command") < person.text.index("NO_MODULE")
        await person.press("enter")
        await person.sees("With patch #1 (proposed) the coach would hold this step")
        assert any("toavif b.png" in row and "patch #1" in row for row in person.text.splitlines())
        await person.press("escape")
        assert probed is None or "nowhere" not in probed.source
        await person.press("a")
        assert "Approve patch #1?" in person.text
        await person.press("y")
        assert "nowhere" in (await becomes("active")).source
        await person.sees("tojxl b.png")
        await person.press("r", "y")
        probed = await becomes("reverted")
        assert probed is None or "nowhere" not in probed.source


async def test_trouble_in_a_repair_is_shown(project):
    (project.parent / "state").mkdir()
    (project.parent / "state/config.toml").write_text('provider = "absent"')
    async with showing(PatchesScreen(repairs())) as person:
        await person.press("p")
        await person.sees("there is no provider 'absent'")


async def test_a_model_is_asked_only_after_the_person_has_heard_where_the_text_goes(project):
    async with showing(PatchesScreen(repairs())) as person:
        await person.press("m")
        await person.sees("No Claude Code, Codex or Gemini CLI")
        (project.parent / "state").mkdir(exist_ok=True)
        (project.parent / "state/config.toml").write_text('patch_model = "command:cat"')
        await person.press("m")
        await person.sees("`cat`")
        await person.press("y")
        await person.sees("No session is recorded")
