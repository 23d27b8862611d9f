"""Text that the shell reads otherwise than it was meant."""

import shutil
import subprocess

import pytest

from coachtui.shell.pitfalls import pitfalls_in

PITFALLS = [
    ("echo https://a.example/list?page=2", "glob"),
    ("echo repos/a/b/git/trees/main?recursive=1 | cat", "glob"),
    ("echo shop[dev,test]", "glob"),
    ("echo -e .[dev]", "glob"),
    ("echo app/[slug]/page.tsx", "glob"),
    ("echo app/[[...all]]/page.tsx", "glob"),
    ("echo $HOME/a?b=1", "glob"),
    ("echo app/(shop)/page.tsx", "glob"),
    ("echo -f labels[]=bug", "glob"),
    ("echo -rn a . --include=*.py", "glob"),
    ('echo "$(echo a.py::test_sum[big])"', "glob"),
    ("true; echo ===; true", "equals"),
    ("[ a == a ]", "equals"),
    ("true; status=$?", "status"),
    ('echo "renames `cart_total` to `total`"', "backticks"),
    ("cat <<END\nSee `cart_total`.\nEND", "backticks"),
]
HARMLESS = [
    "echo 'https://a.example/list?page=2' \"shop[dev]\" app/\\[slug\\]/a",
    "echo --include='*.py' \"===\" a=b = $?",
    "url=https://a.example/list?page=2; [[ a == a ]]; echo $((1 == 1))",
    'echo "on `date`, in $(pwd), \\`kept\\`"',
    "echo \"$(cat <<'END'\nSee `cart_total`, a[b] and c?d=1.\nEND\n)\"",
    "echo 'See `cart_total`.' # or a?b=1",
    "echo --status=open status=open",
    "list=(a b); echo ${list[1]} $list[1]",
    "echo $'it\\'s a?b=1'",
]


@pytest.mark.parametrize(("command", "pitfall"), PITFALLS)
def test_a_pitfall_is_found(command, pitfall):
    assert list(pitfalls_in(command)) == [pitfall]


@pytest.mark.parametrize("command", [*HARMLESS, "ls *.md part[0-9].txt src/*.[ch] page?.html"])
def test_quoted_text_and_patterns_that_are_meant_are_none(command):
    assert not pitfalls_in(command)


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_a_real_zsh_agrees_and_its_words_teach_the_lesson(story):
    def zsh(command):
        done = subprocess.run(["zsh", "-fc", command], capture_output=True, text=True)
        return done.stderr, done.returncode

    assert [command for command in HARMLESS if zsh(command)[0]] == []
    for command, pitfall in PITFALLS:
        story.new_session()
        story.run(command, *zsh(command))
        assert story.store.bank.find(f"dialect {pitfall}").seq == story.last.seq, command


def test_one_refused_word_foretells_the_others_once_in_a_context(story):
    assert not story.run("pip install shop[dev]", "zsh: no matches found: shop[dev]", 1)
    for command, word in (("curl a.example/x?y=1", "x?y=1"), ("echo ====", "===="), ("grep -r a --include=*.c", "*.c")):
        story.new_session()
        assert not story.run("ls *.md; pip install 'shop[dev]'", "ok")
        assert word in (said := story.propose(command)) and "quotes" in said
        story.coach.batch_over()
        assert not story.propose("cat app/[id]/a.ts")


def test_a_shell_that_takes_the_word_ends_it(story):
    story.run("curl a.example/x?y=1", "(eval):1: no matches found: a.example/x?y=1", 1)
    story.new_session()
    story.run("curl a.example/x?y=2", "hello")
    story.new_session()
    assert not story.propose("curl a.example/x?y=3")


def test_backticks_are_a_lesson_in_bash_too_and_no_program_is_missing(story):
    story.run('git commit -m "Drop `retries`"', "bash: line 1: retries: command not found\n1 file changed")
    story.new_session()
    assert not story.entries("missing") and not story.propose("curl a.example/x?y=1")
    assert "Single quotes" in story.propose('gh pr create --body "Adds `limit`."')
