"""The manual's commands and links stay in step with the code."""

import re
import shlex
from pathlib import Path

import click
import pytest

from coachtui.cli.root import root

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]


def test_every_command_line_that_is_shown_parses(project):
    (project / "logs").mkdir()
    lines = [line for page in PAGES for line in re.findall(r"^coachtui .*", _code_in(page), re.MULTILINE)]
    assert len(lines) > 40
    for line in lines:
        command, words = root, shlex.split(re.split(r" (?:>>?|\|) ", line)[0], comments=True)[1:]
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        command.make_context(line, words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / file if file else page).read_text(encoding="utf-8")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def _code_in(page):
    return "".join(re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
