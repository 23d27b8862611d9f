"""Seeded properties of the reader."""

import json
import random
from pathlib import Path

import pytest
from support.story import Story

from coachtui.english.blocks import sentences
from coachtui.english.reading import read_file
from coachtui.events import SessionInfo
from coachtui.exact import plain, quotes, triggers
from coachtui.exact.rule import Exact

WORDS = Path(__file__).with_name("corpus.txt").read_text(encoding="utf-8").split()
MARKS = ["\n", "\n\n- ", "\n## ", "`", "```\n", "(", ")", ": ", "**", "|", "\\", "[", '"', "é", "\u202e"]
OPENINGS = ["Never run", "Do not run", "Don't ever use", "You must not run", "Please don't run", "NEVER use"]
ENDINGS = ["", " going forward", " in this repo", " from now on", ", ever", " again", " - it is slow", " (it is slow)"]
DRESS = ["{}", "- {}", "1. {}", "**{}**", "> {}", "# Notes\n\nSome words first. {}", "* **Important:** {}"]


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_only_sound_rules_that_quote_it(seed):
    draw = random.Random(seed)
    for _ in range(60):
        runs = (WORDS[start : start + draw.randint(2, 12)] for start in draw.sample(range(len(WORDS)), 8))
        text = "".join(" ".join(run) + draw.choice([" ", ". ", *MARKS]) for run in runs)
        for rule, line in read_file(text):
            assert 1 <= line <= text.count("\n") + 1, text
            assert quotes.overlap(rule.says, text) or quotes.line_of(rule.says[-12:], text), text
            assert Exact.from_data(json.loads(json.dumps(rule.as_data()))) == rule, text
            assert triggers.of_rule(rule) and plain.described(rule), text


@pytest.mark.parametrize("seed", range(5))
def test_a_ban_holds_its_command_alone_however_it_is_dressed(seed):
    draw = random.Random(seed)
    for _ in range(12):
        program, verb = draw.choice(["make", "git", "zork", "terraform"]), draw.choice(["wipe", "push", "re-sync"])
        ban = f"{draw.choice(OPENINGS)} `{program} {verb}`{draw.choice(ENDINGS)}."
        text = draw.choice(DRESS).format(ban) + draw.choice(["", "\n", "\r\n"])
        story = Story(info=SessionInfo("", cwd="/repo"))
        story.instructions(text)
        assert not story.run(f"{program} plan") and story.run(f"{program} {verb}"), text


@pytest.mark.parametrize("seed", range(5))
def test_a_ban_in_a_fenced_block_of_a_message_is_no_order(seed):
    draw = random.Random(seed)
    story = Story(info=SessionInfo("", cwd="/repo"))
    bans = "\n".join(f"{draw.choice(OPENINGS)} `make wipe`{draw.choice(ENDINGS)}." for _ in range(4))
    story.user(f"Why does this not parse?\n```\n{bans}\n```")
    assert not story.run("make wipe")


@pytest.mark.parametrize("text", ["Never run `make wipe`. Use tabs: always!\n", "No sudo:  ", "a | b | c", "Été. 1. x"])
@pytest.mark.parametrize("chat", [True, False])
def test_one_line_reads_the_same_without_the_markdown_parser(text, chat):
    assert sentences(text, chat=chat) == sentences(f" {text}", chat=chat)
