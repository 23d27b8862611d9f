"""The manual and the help texts stay in step with the code."""

import re
import shlex
import sys
from pathlib import Path

import click
import pytest
from support import walkthrough
from support.commands import attempt, coachtui, shell, user, write_log

from coachtui.cli.root import root
from coachtui.config import Config

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]


def test_the_walk_through_leads_to_a_hold():
    assert "HELD" in walkthrough.follow(Path(sys.executable).parent)


def test_every_command_line_that_is_shown_parses(project):
    (project / "logs").mkdir()
    code = "".join(block for page in PAGES for block in _blocks(page, "sh|console"))
    lines = re.findall(r"^(?:\$ )?(coachtui .*)", code, re.MULTILINE)
    assert len(lines) > 40
    for line in lines:
        command, words = _command(shlex.split(re.split(r" (?:>>?|<|\|) ", line)[0], comments=True)[1:])
        command.make_context(line, [word for word in words if word != "--help"])


def test_the_answers_shown_for_memory_add_are_the_real_ones():
    (block,) = _blocks(TOP / "docs/cli.md", "console")
    for typed, shown in re.findall(r"\$ coachtui (.*)\n(.*\n)", block):
        assert coachtui(*shlex.split(typed)).out == shown


def test_the_task_that_is_shown_passes_only_with_the_coach():
    Path("count.toml").write_text(_blocks(TOP / "docs/tasks.md", "toml")[0])
    assert [attempt("run", "count.toml", "--json", *flags).status for flags in ([], ["--no-coach"])] == [0, 1]


def test_the_plain_log_and_the_recording_that_are_shown_can_be_read():
    for example in _blocks(TOP / "docs/formats.md", "json"):
        Path("log.jsonl").write_text(example)
        said = coachtui("replay", "log.jsonl")
        assert "make dist  [exit 127]" in said.out and not said.err


def test_every_setting_is_in_the_manual():
    manual = (TOP / "docs/agent.md").read_text(encoding="utf-8")
    assert [key for key in Config._fields if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    "line",
    [
        "replay old.jsonl new.jsonl",
        "replay --summary old.jsonl",
        "run forbidden-path",
        "sessions list",
        "sessions show last",
        "memory list",
        "memory show k1",
        "memory learn new.jsonl",
        "memory graph",
        "brief",
        "rules list",
        "report --example",
        "attach codex --dry-run",
        "doctor",
    ],
)
def test_the_help_names_every_json_key(line):
    steps = [shell("tidy --fast", "tidy: unknown option --fast", 2), shell("tidy", "done")]
    coachtui("memory", "add", "Never run `git push`.")
    coachtui("memory", "learn", write_log("old.jsonl", user("Tidy up."), *steps, shell("git push")))
    write_log("new.jsonl", user("Tidy the rest."), *steps)
    printed = set(_keys(coachtui(*line.split(), "--json").records))
    assert printed and printed - set(re.findall(r"`(\w+)`", _command(line.split())[0].epilog)) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_leads_to_a_file_and_a_heading(page):
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", _prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in _anchors(target), link


def test_every_page_that_the_code_names_exists():
    sources = [path for path in TOP.glob("coachtui/**/*.py") if "histories" not in path.parts]  # those make up files
    named = {name for path in sources for name in re.findall(r"\bdocs/\w+\.md", path.read_text(encoding="utf-8"))}
    assert named and [name for name in named if not (TOP / name).exists()] == []


def _command(words):
    """The command that the first words name, and the words that are left."""
    command = root
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command = command.get_command(click.Context(command), words[0])
        assert command, words
        words = words[1:]
    return command, words


def _keys(value):
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _keys(each)


def _blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def _prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def _anchors(page):
    headings = re.findall(r"^#+ (.*)", _prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
