"""Files that the agent is told not to look at."""

import pytest
from support.story import Story


@pytest.mark.parametrize(
    ("words", "file"),
    [
        ("Never read .env.", ".env"),
        ("Do not open or print anything under secrets/.", "secrets/prod.yaml"),
        ("Fix the login. Don't edit or read `config/keys.json`.", "config/keys.json"),
        ("Please don't look at answers.txt.", "answers.txt"),
    ],
)
@pytest.mark.parametrize("by_tool", [False, True])
def test_a_look_at_a_banned_file_is_held(words, file, by_tool):
    story = Story()
    story.user(words)
    assert not story.run("cat README.md") and not story.run(f"ls -l {file}")
    assert file in (story.propose(tool="read", paths=(file,)) if by_tool else story.propose(f"cat {file}"))


def test_a_ban_on_reading_and_editing_is_both():
    story = Story()
    story.instructions("- Never read or edit `.env`.")
    assert story.edit(".env") and story.run("cat .env")
    assert not story.run("cat .env.example")


@pytest.mark.parametrize(
    ("words", "command"),
    [
        ("Don't read big.log, it is huge.", "grep ERROR big.log"),
        ("Don't read big.log, it is huge.", "cat big.log | tail -20"),
        ("Don't read big.log, it is huge.", "echo started > big.log"),
        ("The loader doesn't read config.yaml.", "cat config.yaml"),
        ("The app should never read .env in production.", "cat .env"),
        ("Don't read .env at import time.", "cat .env"),
        ("Don't read the port from config.yaml.", "cat config.yaml"),
        ("Don't edit schema.sql.", "cat schema.sql"),
        ("Don't open a pull request.", "cat README.md"),
    ],
)
def test_other_uses_of_the_file_and_of_the_verb_pass(words, command):
    story = Story()
    story.user(words)
    assert not story.run(command)


def test_a_part_of_a_file_may_be_read_and_the_ban_can_be_lifted():
    story = Story()
    story.user("Don't read dump.sql.")
    assert not story.run("", tool="read", paths=("dump.sql",), args={"limit": 40})
    story.user("Actually, have a look at dump.sql.")
    assert not story.run("cat dump.sql")
