"""Makes docs/screenshot.svg from the real app, running a bundled task: python docs/screenshot.py"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from coachtui import places
from coachtui.runs.task import find_task
from coachtui.runs.task_run import TaskRun
from coachtui.tui.app import CoachApp
from coachtui.tui.patches.repairs import Repairs
from coachtui.tui.session.run import RunScreen

SIZE = (150, 45)
FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"


async def picture() -> str:
    with TaskRun(find_task("self-repair")) as run:
        screen = RunScreen(run, Repairs(places.project_at()))
        run.pace = 0
        app = CoachApp(screen)
        async with app.run_test(size=SIZE) as pilot:
            while run.outcome is None:
                await pilot.pause(0.2)
            screen.poll()
            await pilot.pause(0.5)
            svg = app.export_screenshot(simplify=True)
    # Rich links to a web font, which pages that embed an image do not load.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code, monospace", FONTS)
    return svg.replace("<text ", '<text xml:space="preserve" ')


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COACHTUI_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        Path(__file__).with_suffix(".svg").write_text(asyncio.run(picture()), encoding="utf-8")
