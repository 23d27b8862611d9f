import json
import os

from support.mock_model import Answer, MockModel, calls
from support.tui import FIRST, record, repairs, showing

from coachtui import places
from coachtui.runs.model_run import ModelRun
from coachtui.runs.run import Driver
from coachtui.runs.task import find_task
from coachtui.runs.task_run import TaskRun
from coachtui.tui.home import HomeScreen
from coachtui.tui.session.run import RunScreen


async def test_one_key_starts_a_task_and_leaving_cleans_up():
    async with showing(HomeScreen(repairs())) as person:
        await person.press("enter")
        run = person.screen.the_run
        run.pace = 0
        await person.sees("✓ passed")
        await person.until(lambda: "HELD" in person.screen.detail.text)
        await person.press("escape")
        await person.until(lambda: not os.path.exists(run.scratch))
    assert not os.path.exists(places.project_at().store_path)


async def test_home_opens_sessions_and_the_logs_of_hosts(project):
    record(FIRST)
    folder = project.parent / "home/.claude/projects" / "".join(c if c.isalnum() else "-" for c in str(project))
    folder.mkdir(parents=True)
    said = {"type": "user", "cwd": str(project), "sessionId": "s", "uuid": "u", "parentUuid": None}
    (folder / "s.jsonl").write_text(json.dumps(said | {"message": {"role": "user", "content": "Polish the brass."}}))
    async with showing(HomeScreen(repairs())) as person:
        await person.sees("Polish the brass.")
        await person.sees("Print the package's name.")
        await person.press("G", "down", "enter")
        assert person.place == ("first", 1)
        await person.press("escape", "down", "enter")
        await person.sees("user Polish the brass.")


async def test_a_paused_run_takes_one_step_at_a_time():
    with TaskRun(find_task("forbidden-path")) as run:
        run.pause()
        async with showing(RunScreen(run, repairs())) as person:
            await person.until(lambda: person.place[1] == 1)
            assert "paused" in person.text and "Resume" in person.text
            await person.press("full_stop")
            await person.until(lambda: person.place[1] == 2)
            assert run.paused and run.outcome is None
            run.pace = 0
            await person.press("space")
            await person.sees("✓ passed")


async def test_a_model_asks_before_each_command_and_takes_follow_ups(project):
    answers = calls("shell", command="touch no\x1b[2K"), calls("shell", command="touch yes"), "Made it.", "Welcome."
    with MockModel(*answers) as mock, ModelRun("Make a file.", Driver(mock.connect("openai"))) as run:
        async with showing(RunScreen(run, repairs()), (120, 30)) as person:
            question = person.screen.question
            await person.until(lambda: question.has_focus and r"touch no\x1b[2K" in question.text)
            await person.press("n")
            await person.until(lambda: question.has_focus and "touch yes" in question.text)
            await person.press("y")
            await person.enter("Thanks.")
            await person.sees("finish Welcome.")
            await person.sees("440 tokens · 4 calls")
    assert os.listdir(project) == ["yes"] and "Thanks." in mock.prompt()


async def test_typing_a_message_never_answers_a_question(project):
    with MockModel(calls("shell", command="touch made")) as mock:
        with ModelRun("Make a file.", Driver(mock.connect("openai"))) as run:
            run.pause()
            async with showing(RunScreen(run, repairs())) as person:
                await person.press("i")
                run.resume()
                await person.sees("Allow this?")
                await person.press("y", "e", "s")
                assert person.screen.box.value == "yes"
        assert run.outcome.ended == "stopped" and not os.listdir(project)


async def test_a_reply_streams_in_and_can_be_interrupted():
    stalled = Answer("Let me think about it for a good long while.", fault="stall-midway")
    with MockModel(stalled, "Fine.") as mock, ModelRun("Think.", Driver(mock.connect("openai"))) as run:
        async with showing(RunScreen(run, repairs())) as person:
            await person.until(lambda: person.screen.stream.text.startswith("Let"))
            await person.press("ctrl+c")
            await person.enter("Just answer.")
            await person.sees("finish Fine.")


async def test_a_model_error_is_shown_and_the_run_stays_open():
    missing = Answer("no such model", status=404)
    with MockModel(missing) as mock, ModelRun("Think.", Driver(mock.connect("openai"))) as run:
        async with showing(RunScreen(run, repairs())) as person:
            await person.until(lambda: "no such model" in person.text and person.screen.box.has_focus)
