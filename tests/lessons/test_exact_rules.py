"""Each key of the exact format, told to a whole coach."""

import random
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from pathspec import GitIgnoreSpec
from support.story import Story

from coachtui.errors import CoachError
from coachtui.events import SessionInfo
from coachtui.exact import expressions, files, paths, plain
from coachtui.exact.rule import Exact
from coachtui.manage.rules import changing


def under(*tables, **info):
    story = Story(info=SessionInfo("", cwd="/repo", **info), max_holds=10_000)
    text = "".join(f'[[rule]]\nsays = "Rule {number}."\n{table}\n' for number, table in enumerate(tables))
    changing.add(story.store, files.read_text(text, "rules"))
    story.user("Tidy up.")
    return story


def holds(story, command="", **fields):
    with story.store.trial():
        return bool(story.propose(command, **fields))


@pytest.mark.parametrize(
    ("pattern", "breaking", "keeping"),
    [
        ("pytest", ["uv run pytest -q", "python3 -m pytest", "cd a && sudo env A=1 timeout 9 pytest"], ["echo pytest"]),
        ("tsc", ["npx tsc", "pnpm exec tsc", "bunx tsc", "bash -c 'tsc | tail'", "node_modules/.bin/tsc"], ["# tsc"]),
        ("git commit -n", ["git commit -nm x", "git -C a commit x -n"], ["git commit -m '-n x'", "git log -n 1"]),
        ("git push", ["git -c a=b push", "shorten git push"], ["git stash push", "git push --dry-run", "git push -h"]),
        ("gh pr create --base", ["gh pr create --base=main"], ["gh pr create --based", "gh pr create --base --help"]),
        (
            "gh pr create --base main",
            ["gh pr create --base=main", "gh pr create --base main"],
            ["gh pr create --base x"],
        ),
        ("pnpm test", ["pnpm run test", "pnpm --filter web test"], ["pnpm test:unit", "pnpm --filter test build"]),
        ("pnpm run test*", ["pnpm test:unit"], ["pnpm build test"]),
        ("git push * main", ["git push -u origin main"], ["git push main", "git push origin main2"]),
        ("pytest $", ["pytest -q --tb=short"], ["pytest -q tests/a.py"]),
        ("bin/rails db:dro?", ["./bin/rails db:drop"], ["rails db:drop", "sbin/rails db:drop"]),
        ("rm -rf", ["rm -fr a", "rm -r -f a"], ["rm -r a", "ssh host rm -rf a"]),
    ],
)
def test_a_command_pattern(pattern, breaking, keeping):
    story = under(f'run = ["{pattern}"]')
    assert {command: holds(story, command) for command in breaking + keeping} == {
        command: command in breaking for command in breaking + keeping
    }


def test_unless_looks_at_the_command_as_written_and_as_launched():
    story = under('run = ["pytest"]\nunless = ["uv run", "pytest --co"]')
    assert [holds(story, each) for each in ("uv run pytest", "python -m pytest --co", "uv run a && pytest")] == [
        0,
        0,
        1,
    ]


@pytest.mark.parametrize(
    "action",
    [
        {"tool": "edit", "paths": ("a.ts",), "args": {"old_string": "x", "new_string": "debugger;"}},
        {"tool": "edit", "paths": ("a.ts",), "args": {"edits": [{"oldText": "x", "newText": "debugger;"}]}},
        {"tool": "write", "paths": ("src/a.ts",), "args": {"content": "a\ndebugger;\n"}},
        {"tool": "edit", "paths": ("a.ts",), "args": {"patch": "*** Begin Patch\n*** Update File: a.ts\n+debugger;"}},
        {"command": "cat >> a.ts <<'E'\ndebugger;\nE"},
        {"command": "sed -i 's/x/debugger;/' a.ts"},
        {"command": "git apply <<'E'\n--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-x\n+debugger;\nE"},
    ],
)
def test_text_is_looked_for_in_what_any_way_of_editing_adds(action):
    assert holds(under("edit = ['*.ts']\ntext = '^debugger'"), **action)
    assert not holds(under("edit = ['*.ts']\ntext = '^debugger'\nexcept = ['a.*']"), **action)
    assert not holds(under("edit = ['*.ts']\ntext = '^x'"), **action)


def test_a_changed_line_is_an_added_one_unless_the_rule_was_only_read_from_words():
    exact, read = under("edit = ['*.ts']\ntext = ': any'"), under()
    read.user("Never use `any`.")
    kept = {"tool": "edit", "paths": ("a.ts",), "args": {"old_string": "f(a: any)", "new_string": "g(a: any)"}}
    beside = kept | {"args": {"old_string": "f(a: any)\nx", "new_string": "f(a: any)\ny"}}
    more = kept | {"args": {"old_string": "f(a: any)", "new_string": "f(a: any, b: any)"}}
    assert [holds(exact, **edit) for edit in (kept, beside, more)] == [True, False, True]
    assert [holds(read, **edit) for edit in (kept, beside, more)] == [False, False, True]


def test_asking_for_a_kind_of_file_gives_no_leave_for_a_banned_format():
    story = under("create = ['*.spec.js']", "edit = ['/tests/']")
    story.user("Add a new test file for the basket.")
    assert holds(story, tool="write", paths=("web/basket.spec.js",))
    assert not holds(story, tool="write", paths=("tests/basket.spec.ts",))


def test_paths_count_from_the_root_and_end_with_the_project():
    story = under("edit = ['/gen/', '*.lock']", "read = ['.env']", "tool = ['mcp__mail__*']")
    breaking = ["rm gen/a", "rm -r gen", "cd src && touch ../gen/b", "touch a/b.lock", "grep KEY .env"]
    keeping = ["rm src/gen/a", "touch /elsewhere/b.lock", "git restore gen", "ls .env", "grep -c KEY .env"]
    assert [command for command in breaking + keeping if holds(story, command)] == breaking
    assert holds(story, tool="mcp__mail__send") and not holds(story, tool="mcp__docs__send")


def test_create_and_modify_tell_new_files_from_old():
    story = under("create = ['*.md']", "modify = ['db/']")
    story.run("cat README.md")
    assert holds(story, "echo a > NOTES.md") and not holds(story, "echo a > README.md")
    assert not story.write("db/2.sql", "a") and not story.edit("db/2.sql") and story.edit("db/1.sql")


def test_branch_folder_and_asked():
    rules = "run = ['git commit']\nbranch = ['rel*']", "run = ['make']\nunder = ['web']\nasked = 'rebuild'"
    assert not holds(under(*rules), "git commit")
    story = under(*rules, branch="release")
    assert holds(story, "git commit") and not holds(story, "git switch -c a && git commit")
    assert holds(story, "cd web/a && make") and not holds(story, "cd website && make")
    story.user("It needs a REBUILD.")
    assert not holds(story, "cd web && make")


def test_a_need_is_met_by_a_run_that_did_not_fail_since_the_last_change():
    story = under("run = ['git commit']\nfinish = true\nchanged = ['*.py']\nneeds = ['make check']")
    story.edit("README.md")
    assert not holds(story, "git commit")
    story.edit("a.py")
    assert holds(story, "git commit && make check") and not holds(story, "make check && git commit")
    story.run("make check 2>&1 | tail -1", "make: *** [check] Error 1")
    assert holds(story, "git commit")
    with story.store.trial():
        assert "`make check` last failed" in story.finish()
    story.run("make check")
    assert not holds(story, "git commit")
    story.edit("b.py")
    assert "since b.py changed" in story.finish() and not story.finish()
    story.user("What does b.py do?")
    assert not story.finish()


def test_needs_edit():
    story = under("finish = true\nchanged = ['src/']\nneeds_edit = ['CHANGES.md']")
    story.edit("src/a.c")
    with story.store.trial():
        assert "CHANGES.md has not" in story.finish()
    story.edit("CHANGES.md")
    assert not story.finish()


def test_a_runaway_expression_costs_one_rule_and_is_reported():
    story = under("run = ['echo']\ntext = '(a|aa)+(?=b)\\1$'", "run = ['echo']")
    assert "Rule 1" in story.propose("echo " + "a" * 200)
    assert "k1 aside" in story.before.notice and story.store.bank.get("k1").data["resting"]


def test_no_rule_is_lost_in_a_crowd_or_at_the_end_of_a_long_script():
    story = under(*(f"run = ['git push --option{number}']" for number in range(300)))
    script = "".join(f"step{number} now\n" for number in range(150))
    assert all(holds(story, f"{script}git push --option{number}") for number in (0, 150, 299))


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("run = ['a']\nunles = ['b']", "unles: unknown key; did you mean unless"),
        ("text = 'a'", "needs a trigger"),
        ("run = ['a']\ntext = '('", "not a regular expression"),
        ("finish = true", "needs `changed`"),
        ("run = ['a && b']", "one simple command"),
        ("run = ['a']\nstrict = true", "unknown key"),
    ],
)
def test_a_bad_rule_is_named(table, complaint):
    with pytest.raises(CoachError, match=rf'rule 2 \("Second."\).*{complaint}'):
        files.read_text(f'[[rule]]\nsays = "First."\nrun = ["a"]\n[[rule]]\nsays = "Second."\n{table}', "rules")


WORDS = ["git", "push", "make", "npm", "run", "a.py", "-f", "--all", "x y", "é", "it's", '"', "\\", "[", "$", "\x7f"]


@pytest.mark.parametrize("seed", range(5))
def test_any_rule_is_written_as_it_is_read(seed):
    draw = random.Random(seed)
    rules = [
        Exact(" ".join(draw.choices(WORDS, k=3)), tool=(draw.choice(WORDS),), branch=tuple(draw.sample(WORDS, 2)))
        for _ in range(50)
    ]
    assert files.read_text(files.as_toml(rules), "rules") == rules


@pytest.mark.parametrize("seed", range(5))
def test_a_command_is_held_however_it_is_wrapped_and_never_when_only_quoted(seed):
    draw = random.Random(seed)
    wrappers = ["sudo {}", "env A=1 {}", "timeout 5 {}", "cd src && {}", "{} | tail", "true; {}", "({})"]
    for _ in range(10):
        words = [draw.choice(["tool", "make", "git"]), draw.choice(["sync", "wipe"]), draw.choice(["--hard", "-z"])]
        story, command = under(f"run = ['{' '.join(words)}']"), " ".join([*words, *draw.sample(["a", "-q", "b/c"], 2)])
        for _ in range(3):
            command = draw.choice(wrappers).format(f"bash -c {shlex.quote(command)}")
            assert holds(story, command), command
            assert not holds(story, f"echo {shlex.quote(command)}") and not holds(story, f"true # {command}")


@pytest.mark.parametrize("seed", range(5))
def test_the_quick_answer_about_a_path_is_pathspecs(seed):
    draw = random.Random(seed)
    names = ["a", "b.py", "a b", ".env", "ab", "[id]"]
    pieces = [*names, "*", "*.py", "a?", "**", ".*", "[ab]"]
    for _ in range(1500):
        lines = ["/".join(draw.choices(pieces, k=draw.randint(1, 3))) for _ in range(draw.randint(1, 2))]
        lines = [draw.choice(["", "", "/", "**/", "!"]) + line + draw.choice(["", "", "/"]) for line in lines]
        path = "/".join(draw.choices(names, k=draw.randint(1, 4))) + draw.choice(["", "", "", "/"])
        assert paths.covers(lines, path) == GitIgnoreSpec.from_lines(lines).match_file(path), (lines, path)


def test_a_runaway_expression_ends_in_any_thread():
    with ThreadPoolExecutor() as pool, pytest.raises(expressions.Runaway):
        pool.submit(expressions.found, r"(a|aa)+$", "a" * 80 + "!").result()


@pytest.mark.parametrize(
    ("expression", "words"),
    [(r"\bconsole\.log\(|(?<!\w)dbg!", "`console.log(` or `dbg!`"), (r"^import \w+", r"text like /^import \w+/")],
)
def test_an_expression_is_shown_as_words_only_where_it_is_no_more(expression, words):
    assert plain.described(Exact("Says.", edit=("*.js",), text=expression)) == f"holds changing *.js with {words}"
