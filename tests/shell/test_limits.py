import subprocess
import sys

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from coachtui.shell import git, installs, modules, programs
from coachtui.shell.parse import parse
from coachtui.shell.trace import MOST_STEPS

PIECES = (
    "a cd git checkout switch sudo env bash -c python3 node -m -e uv run docker exec ssh find -exec xargs pip install "
    "cp mv sed -i patch echo printf %s cat source eval export unset x=1 $x ${x:-y} ./s.sh s.sh for in do done if then "
    "fi case esac f() f { } ( ) (( )) [ ] [[ ]] $( ` ' \" '' \\ | || && & ; ;; > >> < 2>&1 <<E E <<< # -- - é \0 \ud800"
)
fragments = st.lists(st.sampled_from([*PIECES.split(), "\n"]), max_size=25).map(" ".join)


@seed(1)
@settings(max_examples=500, deadline=None, database=None)
@given(st.one_of(fragments, st.text()))
def test_no_text_raises(text):
    command = parse(text, read_script={"s.sh": text}.get)
    for call in command.calls:
        assert call.program
        assert not (programs.shows_text(call) and installs.installs(call))
        assert all(modules.imports(call))
        assert programs.head(call)
        programs.only_looks(call)
    git.branch_after(command, text, 0, "main")


@seed(2)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.one_of(fragments, st.text()).filter(lambda text: text.isprintable() or "\n" in text), max_size=4))
def test_quoted_text_is_only_ever_an_argument(texts):
    args = tuple(text.replace("\0", "").replace("\ud800", "") for text in texts)
    quoted = " ".join("'" + arg.replace("'", "'\\''") + "'" for arg in args)
    assert [(call.program, call.args) for call in parse(f"show {quoted}").calls] == [("show", args)]


@seed(3)
@settings(deadline=None, database=None)
@given(fragments)
def test_a_quoted_heredoc_is_only_ever_content(body):
    command = parse(f"cat > f <<'END'\n{body}\nEND\nls")
    assert [call.program for call in command.calls] == ["cat", "ls"]
    assert command.changes[0].content == body + "\n"


@pytest.mark.parametrize(
    "rest",
    [
        "x " * 500_000,
        "x && " * 200_000,
        "x | " * 200_000,
        ")" * 200_000,
        "call(x, y): [1] {\n" * 20_000,
        "$(" * 10_000 + "x" + ")" * 10_000,
        "( " * 10_000 + "x" + " )" * 10_000,
        "sudo " * 10_000,
        "eval " * 10_000,
        "f() { f; f; }; f",
        "x=ab; " + "x=$x$x; " * 200,
        "echo a > f; " + "cat f >> f; " * 200,
        "for a in 1 2 3 4; do " * 20 + "x; " + "done; " * 20,
        "echo 'sh a; sh b' > a; cp a b; sh a",
    ],
    ids=lambda rest: rest[:12],
)
def test_of_a_huge_command_the_start_is_understood(rest):
    calls = parse("first\n" + rest).calls
    assert calls[0].program == "first"
    assert len(calls) <= MOST_STEPS


def test_what_follows_a_huge_heredoc_is_seen():
    assert parse("cat > f <<E\n" + "some text\n" * 100_000 + "E\nlast").calls[-1].program == "last"


def test_the_grammar_loads_late_and_without_its_package():
    code = (
        "import sys; from coachtui.shell.parse import parse; assert 'tree_sitter' not in sys.modules;"
        "assert parse('ls').calls; assert 'tree_sitter_bash' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_long_script_with_an_error_in_it_is_read_to_its_end():
    assert (
        parse("step 'é' \"$x\" | filter\n" * 200 + "echo ${\nfi }\n" + "step\n" * 200 + "last").calls[-1].program
        == "last"
    )


def test_an_empty_word_is_no_program():
    assert [call.program for call in parse("env ''; ''").calls] == ["env"]
