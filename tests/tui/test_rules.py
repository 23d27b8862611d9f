from contextlib import asynccontextmanager

import pytest
from support.fake_program import FakeProgram
from support.tui import live_story, project_store, record, recording, repairs, showing

from coachtui import config, places
from coachtui.manage.rules import compiling, listing, trial
from coachtui.memory.redaction import redact
from coachtui.tui.home import HomeScreen

AGENTS = "# Rules\n\nNever run `git stash`.\n\nAlways keep the tone friendly.\n\nDeploys go through CI.\n"
DRAFTS = """
[[rule]]
says = "Never run `git stash`."
run = ["git stash"]

[[rule]]
says = "Always keep the tone friendly."
run = ["fortune"]

[[rule]]
says = "Deploys go through CI."
run = ["make"]
"""


@pytest.fixture(autouse=True)
def instructions(project):
    (project / "AGENTS.md").write_text(AGENTS)


@asynccontextmanager
async def at_the_rules():
    async with showing(HomeScreen(repairs())) as person:
        await person.press("2")
        await person.sees("in force")
        yield person


def stored_rules():
    with project_store() as store:
        return listing.rows(store, places.project_at().root)


def draft():
    record(recording("past", "Ship it.", "make test", "make deploy"))
    model = config.load().connect(FakeProgram(DRAFTS).name, redact)
    project = places.project_at()
    with project_store() as store:
        ((file, new),) = compiling.to_compile(store, project.root, again=False)
        assert compiling.draft(store, project, model, file, new, trial.history(store, project.root, print)) == []


async def test_rules_have_their_line_plain_words_and_counts_and_lead_to_their_holds():
    with live_story() as story:
        story.instructions(AGENTS)
        assert story.propose("git stash") and not story.run("git stash")
    async with at_the_rules() as person:
        for shown in (
            "AGENTS.md:3 Never run",
            "holds running `git stash`",
            "held 1, overridden 1",
            "AGENTS.md:5 Always",
        ):
            assert shown in person.text
        await person.press("right_square_bracket")
        await person.sees("rules compile --later")
        await person.press("left_square_bracket", "enter")
        await person.sees("1 reminder in 1 session")
        await person.press("enter")
        await person.reaches(story.session, 2)


async def test_a_rule_is_switched_off_on_and_strict_and_that_is_undone():
    async with at_the_rules() as person:
        for key, state in [("o", "off"), ("o", "on"), ("s", "strict"), ("s", "on"), ("z", "strict")]:
            await person.press(key)
            await person.until(lambda state=state: person.screen.list.current.state == state)
            assert [row.state for row in stored_rules()] == [state]


async def test_commands_are_tested_and_not_run(project):
    async with at_the_rules() as person:
        await person.press("c")
        await person.enter("touch ran && git stash")
        await person.sees("AGENTS.md:3 Never run `git stash`.")
        await person.enter("git status")
        await person.sees("No rule would hold it.")
    assert not (project / "ran").exists()


async def test_drafts_are_accepted_dropped_and_edited_with_their_trial_in_view():
    draft()
    async with at_the_rules() as person:
        assert "3 drafts" in person.text
        await person.press("a", "d", "y")
        await person.sees("would have held 1 time")
        assert "in 1 of 1 past session, such as: make test" in " ".join(person.screen.page.text.split())
        await person.press("e")
        area = person.screen.area
        area.text = area.text.replace('["make"]', '["make deploy"')
        await person.press("ctrl+s")
        await person.sees("not valid TOML")
        area.text = area.text.replace('deploy"', 'deploy"]')
        await person.press("ctrl+t")
        await person.until(lambda: "such as: make deploy" in " ".join(person.screen.page.text.split()))
        await person.press("escape", "n", "ctrl+s")
        await person.sees("2 in force")
        assert "draft" not in person.text.split("\n")[0]
    assert [row.rule.run for row in stored_rules()] == [("git stash",), ("make deploy",)]


async def test_a_draft_goes_to_the_teams_file_and_comes_back_if_that_is_broken(project):
    draft()
    team = project / ".coachtui" / "rules.toml"
    async with at_the_rules() as person:
        await person.press("A")
        await person.sees("2 drafts · 1 in force")
        assert 'run = ["git stash"]' in team.read_text()
        team.write_text("[[rule")
        await person.press("A")
        await person.sees("not valid TOML")
        await person.sees("2 drafts")
