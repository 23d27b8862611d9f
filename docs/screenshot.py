"""Makes the pictures of docs/tui.md from the real app and bundled sessions: python docs/screenshot.py"""

import asyncio
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from textual.pilot import Pilot

from coachtui import config, places
from coachtui.events import Instructions
from coachtui.manage.rules import compiling, trial
from coachtui.memory.store import Store
from coachtui.runs.task import find_task
from coachtui.runs.task_run import TaskRun
from coachtui.tui.app import CoachApp
from coachtui.tui.links import Source
from coachtui.tui.repairs import Repairs
from coachtui.tui.report.example import ExampleScreen
from coachtui.tui.rules.screen import RulesScreen
from coachtui.tui.session.run import RunScreen

FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
SENTENCE = "The site is in English only."
DRAFT = f'[[rule]]\nsays = "{SENTENCE}"\nrun = ["python3 build.py --locale"]'


def save(app: CoachApp, name: str) -> None:
    svg = app.export_screenshot(simplify=True)
    # Rich links to a web font, which pages that embed an image do not load.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code, monospace", FONTS)
    Path(__file__).with_name(f"{name}.svg").write_text(svg.replace("<text ", '<text xml:space="preserve" '), "utf-8")


async def until(pilot: Pilot[None], condition: Callable[[], object]) -> None:
    while not condition():
        await pilot.pause(0.2)
    await pilot.pause(1)


async def task(name: str, picture: str, size: tuple[int, int], *keys: str) -> None:
    with TaskRun(find_task(name)) as run:
        app = CoachApp(RunScreen(run, Repairs(places.project_at())))
        run.pace = 0
        async with app.run_test(size=size) as pilot:
            await until(pilot, lambda: run.outcome)
            await pilot.press(*keys)
            await pilot.pause(1)
            save(app, picture)


def leave_a_draft(sessions: str, project: places.Project) -> None:
    """As `rules compile --later` does, with a program that prints a fixed reply in the place of a model."""

    Path(project.root, "CLAUDE.md").write_text(f"{SENTENCE}\n")
    Path(project.root, "reply.toml").write_text(DRAFT)
    model = config.load().connect(f"command:cat {project.root}/reply.toml", str)
    with Store.open(sessions) as source, source.copy_to(project.store_path) as store:
        history = trial.history(store, project.root, print)
        compiling.draft(store, project, model, Instructions("CLAUDE.md", f"{SENTENCE}\n"), [1], history)


async def bakery() -> None:

    screen = ExampleScreen(Source.of_project(Repairs(places.project_at())))
    app = CoachApp(screen)
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, lambda: screen.report)
        save(app, "report")

        project = places.project_at(os.path.join(os.path.dirname(screen.source.store_path), "workspace"))
        leave_a_draft(screen.source.store_path, project)
        await app.push_screen(rules := RulesScreen(Repairs(project)))
        await until(pilot, lambda: rules.listed.drafts)
        save(app, "rules")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(COACHTUI_HOME=home, HOME=home)
        os.environ.pop("NO_COLOR", None)
        asyncio.run(task("self-repair", "screenshot", (150, 45)))
        asyncio.run(task("rejected-explanation", "recall", (80, 24), "v"))
        asyncio.run(bakery())
