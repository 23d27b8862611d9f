import os
import subprocess

import pytest

from coachtui.shell.git import branch_after, branch_during
from coachtui.shell.parse import parse


@pytest.fixture
def run(tmp_path):
    def run(text):
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1"}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(text, shell=True, cwd=tmp_path, env=env, check=False, **options)

    run(
        "git init -b trunk && git config user.name A && git config user.email a@example.com && touch a.txt"
        " && git add . && git commit -m a && git branch other"
    ).check_returncode()
    return run


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("git status", ""),
        ("git status -sb", ""),
        ("git branch -v", ""),
        ("git branch --show-current", ""),
        ("git commit --allow-empty -m b", ""),
        ("git switch -c fix/a.b", "trunk"),
        ("git checkout -q other", "trunk"),
        ("git status && git checkout -q other", "trunk"),
        ("git switch nowhere", "trunk"),
        ("git switch new || git switch -c new", "trunk"),
        ("git checkout a.txt", "trunk"),
        ("git checkout --detach", "trunk"),
        ("git branch -m renamed", "trunk"),
        ("git switch other && false", "trunk"),
        ("echo 'On branch other'", "trunk"),
        ("git init -q -b inner sub && git -C sub status", "trunk"),
    ],
)
def test_the_branch_is_the_one_that_git_is_on(run, text, known):
    done = run(text)
    assert (
        branch_after(parse(text), done.stdout, done.returncode, known)
        == run("git branch --show-current").stdout.strip()
    )


def test_the_branch_within_a_command():
    command = parse("git add . && git checkout -b topic && git commit && git switch - && git push")
    assert [branch_during(command, index, "trunk") for index in (0, 2, 4)] == ["trunk", "topic", ""]
