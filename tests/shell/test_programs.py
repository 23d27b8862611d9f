import pytest

from coachtui.shell.parse import parse
from coachtui.shell.programs import head, is_builtin, only_looks, shows_text


def call(text):
    return parse(text).calls[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("git -c a=b --no-pager commit -m x", "git commit"),
        ("git stash pop", "git stash pop"),
        ("go test ./... -run X", "go test"),
        ("python3 -u -m pytest -q tests", "python3 -m pytest"),
        ("python3 -m pip install x", "python3 -m pip install"),
        ("python3 ./tools/check.py fast", "python3 tools/check.py"),
        ("npm --prefix web run lint:fix", "npm run lint:fix"),
        ("make -j 4 -C src V=1 html", "make html"),
        (".venv/bin/pip install x", "pip install"),
        ("ls docs", "ls"),
        ("bin/test a/b.py", "bin/test"),
        ("widgetctl restart api", "widgetctl restart"),
        ("widgetctl notes.txt", "widgetctl"),
    ],
)
def test_head(text, expected):
    assert head(call(text)) == expected


@pytest.mark.parametrize(
    ("text", "looks", "shows"),
    [
        ("/bin/cat a", True, True),
        ("sed -n 1p a", True, True),
        ("git log -p", True, True),
        ("gh run view 1 --log", True, True),
        ("docker compose logs db", True, True),
        ("ls -l", True, False),
        ("git status", True, False),
        ("git branch -a", True, False),
        ("git config user.name", True, False),
        ("python -m pip list", True, False),
        ("rustc --version", True, False),
        ("sed -i 1d a", False, False),
        ("git branch topic", False, False),
        ("git config user.name A", False, False),
        ("git stash", False, False),
        ("find . -delete", False, False),
        ("npm run list", False, False),
        ("make diff", False, False),
        ("go get x", False, False),
        ("bin/test", False, False),
    ],
)
def test_looking_and_showing(text, looks, shows):
    assert (only_looks(call(text)), shows_text(call(text))) == (looks, shows)


def test_builtins():
    assert is_builtin("cd")
    assert not is_builtin("ls")
