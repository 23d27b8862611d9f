"""Error text that is not the command's own, or tells only of the moment, teaches nothing. Its twin does."""

# ruff: noqa: E501 (a scene reads best on one line)

import pytest

DENIED = "Operation not permitted"

# A command; an output that must teach nothing, with its code; one that must; and the later command.
TWINS = [
    ("make all; ls", f"/opt/brew/cmd/shellenv.sh: line 18: /bin/ps: {DENIED}\nbuilt", 0, f"cp: /opt/out/a: {DENIED}", "make all"),
    ("make all; ls", "/home/pat/.zshrc:12: command not found: compdef\nbuilt", 0, "/bin/sh: 1: cc: not found", "make all"),
    ("git stash | head", f"git: error: couldn't create cache file '/tmp/xcrun_db-Ab' (errno={DENIED})", 0, f"error: .git/index.lock: {DENIED}", "git stash"),
    ("git stash", "zsh:1: operation not permitted: /tmp/claude-501/cwd-99da", 1, f"error: .git/index.lock: {DENIED}", "git stash"),
    ("cat -n ci.log; make all", "     4\tcat: illegal option -- n", 0, "cat: illegal option -- n", "cat -n a"),
    ("git diff; npm run lint | tail", '+npm error Missing script: "lint"', 0, 'npm error Missing script: "lint"', "npm run lint"),
    ("cat ci.log && jq . a", "bash: jq: command not found\n{}", 0, "bash: jq: command not found", "jq . b"),
    ("cat ci.log && jq . a", "bash: jq: command not found\nparse error", 2, "bash: jq: command not found", "jq . b"),
    ('c="git status"; $c', "zsh:1: command not found: git status", 127, "zsh:1: command not found: git", "git log"),
    ("for path in a b; do git log $path; done", "zsh:1: command not found: git", 127, "bash: git: command not found", "git status"),
    ("go test ./...", '--- FAIL: TestA\n a_test.go:9: got "open /x/.a: permission denied", want nil', 1, f"panic: listen tcp :0: bind: {DENIED}", "go test ./..."),
    ("psql -c 'select 1 from staff'", "ERROR:  permission denied for table staff", 1, "FATAL:  permission denied for database", "psql -c 'select 2'"),
]  # fmt: skip


@pytest.mark.parametrize(("command", "quiet", "code", "loud", "later"), TWINS)
def test_an_error_counts_only_against_the_command_that_made_it(story, command, quiet, code, loud, later):
    story.run(command, quiet, code)
    story.new_session()
    assert not story.propose(later)
    story.new_session()
    story.run(command, loud, 127 if "not found" in loud else 1)
    story.new_session()
    assert story.propose(later)


@pytest.mark.parametrize(
    ("command", "output", "lasts"),
    [
        ("git push", "error: failed to push some refs to 'origin'", False),
        ("git switch next", "error: Your local changes would be overwritten by checkout:\n\ta.py", False),
        ("git stash pop", "No stash entries found.", False),
        ("gh pr view", 'no pull requests found for branch "a"', False),
        ("gh api repos/a/b", "gh: Not Found (HTTP 404)", False),
        ("docker rm web", "Error response from daemon: No such container: web", False),
        ("rg 'a(' src", "rg: regex parse error:\n    (?:a()\nerror: unclosed group", False),
        ("npm outdated", "Package Current\nzod 1", False),
        ("git push", "remote: error: GH006: Protected branch update failed", True),
        ("git push", "error: pushes from a laptop are not allowed", True),
    ],
)
def test_how_things_stood_is_no_lesson_even_when_it_comes_twice(story, command, output, lasts):
    for _ in range(2):
        story.run(command, output, 1)
        story.new_session()
    assert bool(story.propose(command)) == lasts


def test_a_servers_refusal_is_blamed_on_the_call_that_went_there(story):
    for _ in range(2):
        assert not story.run("git fetch && git switch -c a", "git@a.example: Permission denied (publickey).", 128)
        story.new_session()
    assert not story.propose("git switch -c a")
    assert story.propose("git fetch")


def test_one_mode_of_a_git_command_says_nothing_of_the_others(story):
    story.run("git rebase --continue", "error: Terminal is dumb, but EDITOR unset", 1)
    story.run("GIT_EDITOR=true git rebase --continue", "Successfully rebased")
    story.new_session()
    assert not story.propose("git rebase main")
    assert "GIT_EDITOR" in story.propose("git rebase --continue")


def test_zshs_path_is_a_trap_of_the_shell(story):
    story.run("for path in a b; do wc -l $path; done", "zsh:1: command not found: wc", 127)
    story.new_session()
    assert not story.propose("for file in a b; do wc -l $file; done; find . -path a; tool --path=b")
    assert "`path` is PATH" in story.propose("path=src; ls $path")


@pytest.mark.parametrize(("usage", "is_named"), [("wrap git [OPTIONS]", True), ("git [OPTIONS]", False)])
def test_a_program_that_a_hook_put_in_front_is_named(story, usage, is_named):
    story.run("git -C api status", f"error: unexpected argument '-C' found\n\nUsage: {usage}", 2)
    story.new_session()
    assert (said := story.propose("git -C web log")) and ("which ran as `wrap git`" in said) == is_named


@pytest.mark.parametrize(
    ("near", "is_offered"), [("link", False), ("unlinks", True), ("a\nSee unlinks in the manual", False)]
)
def test_neither_the_opposite_of_a_word_nor_the_prose_after_it_is_a_near_spelling(story, near, is_offered):
    story.run("jobs-cli unlink a", f'Error: unknown command "unlink"\n\nDid you mean this?\n\t{near}', 1)
    story.new_session()
    assert (said := story.propose("jobs-cli unlink b")) and ("suggests" in said) == is_offered


@pytest.mark.parametrize("has_worked", [True, False])
def test_a_tool_that_has_worked_here_was_only_away(story, has_worked):
    story.tool("mcp__db__query" if has_worked else "mcp__db__tables", sql="a")
    story.tool("mcp__db__query", "Error: No such tool available: mcp__db__query", 1, sql="b")
    story.new_session()
    assert bool(story.tool("mcp__db__query", sql="c")) != has_worked


@pytest.mark.parametrize(
    "error",
    [
        'Invalid arguments for tool get: [\n {\n "code": "invalid_type",\n "path": [\n "slug"\n ],\n "message": "Required"\n }\n]',
        "Input validation error: 'slug' is a required property",
        "1 validation error for get\nslug\n  Field required [type=missing]",
    ],
)
def test_a_validator_names_the_parameter_that_is_lacking(story, error):
    story.tool("mcp__wiki__get", error, 1, title="a")
    story.new_session()
    assert not story.propose(tool="mcp__wiki__get", args={"slug": "b"})
    assert "without `slug`" in story.tool("mcp__wiki__get", title="b")
