"""Which files each host loads. tests/live/test_instruction_files.py holds the same records against the real clients."""

import json
from pathlib import Path

import pytest
from support.commands import attempt, git

from coachtui.instructions import conventions, document, loader, of_project
from coachtui.instructions.conventions import CLAUDE_CODE, CODEX, COPILOT, CURSOR, GEMINI, OPENCODE, PI


def write(*paths, text="Never run ls.\n"):
    for path in paths:
        path = Path(path).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def load(host, start=".", visited=(), root="."):
    root = Path(root).resolve()
    files = loader(host)(str(root), str(root / start), visited)
    return {file.path.replace(str(Path.home()), "~").replace(str(root.parent), ".."): file for file in files}


EVERYWHERE = (
    "AGENTS.md CLAUDE.md GEMINI.md CLAUDE.local.md .github/copilot-instructions.md .claude/rules/a/b.md "
    "../AGENTS.md web/AGENTS.md web/GEMINI.md other/AGENTS.md ~/.claude/CLAUDE.md ~/.claude/rules/c.md "
    "~/.codex/AGENTS.md ~/.gemini/GEMINI.md ~/.copilot/copilot-instructions.md ~/.pi/agent/AGENTS.md"
)


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        (
            CLAUDE_CODE,
            "~/.claude/CLAUDE.md ~/.claude/rules/c.md ../AGENTS.md CLAUDE.md CLAUDE.local.md AGENTS.md "
            ".claude/rules/a/b.md web/AGENTS.md",
        ),
        (CODEX, "~/.codex/AGENTS.md AGENTS.md"),
        (GEMINI, "~/.gemini/GEMINI.md GEMINI.md web/GEMINI.md"),
        (
            COPILOT,
            "~/.copilot/copilot-instructions.md AGENTS.md CLAUDE.md GEMINI.md .github/copilot-instructions.md "
            ".claude/rules/a/b.md web/AGENTS.md web/GEMINI.md",
        ),
        (OPENCODE, "~/.claude/CLAUDE.md AGENTS.md web/AGENTS.md"),
        (PI, "~/.pi/agent/AGENTS.md ../AGENTS.md AGENTS.md"),
        (CURSOR, "AGENTS.md CLAUDE.md web/AGENTS.md"),
    ],
)
def test_each_host_loads_its_own_files(host, expected):
    write(*EVERYWHERE.split())
    assert list(load(host, visited=["web/src"])) == expected.split()


def test_a_files_folder_is_where_it_applies_and_an_import_inherits_that(project):
    write("web/.claude/CLAUDE.md", text="@../../docs/style.md")
    write("docs/style.md", ".claude/CLAUDE.md", "~/.claude/CLAUDE.md")
    assert {path: file.folder for path, file in load(CLAUDE_CODE, "web").items()} == {
        "~/.claude/CLAUDE.md": "",
        ".claude/CLAUDE.md": "",
        "web/.claude/CLAUDE.md": "web",
        "docs/style.md": "web",
    }


def test_an_override_replaces_the_file_beside_it_and_a_fallback_stands_in():
    write("AGENTS.md", "AGENTS.override.md", "web/TEAM.md", "TEAM.md")
    write("~/.codex/config.toml", text='project_doc_fallback_filenames = ["TEAM.md"]')
    assert list(load(CODEX, "web")) == ["AGENTS.override.md", "web/TEAM.md"]


def test_the_hosts_settings_add_and_exclude_files():
    write("AGENTS.md", "GEMINI.md", "docs/a.md", "docs/b.md", "CLAUDE.md")
    write("~/.gemini/settings.json", text='{ // mine\n"context": {"fileName": ["AGENTS.md",]}, "url": "a://b"}')
    write("opencode.json", text='{"instructions": ["docs/*.md", "https://example.com/a.md", 7]}')
    write(".claude/settings.json", text='{"claudeMdExcludes": ["**/AGENTS.md"]}')
    assert list(load(GEMINI)) == ["GEMINI.md", "AGENTS.md"] and list(load(CLAUDE_CODE)) == ["CLAUDE.md"]
    assert list(load(OPENCODE)) == ["AGENTS.md", "docs/a.md", "docs/b.md"]
    write("~/.gemini/settings.json", text='{"context": {"fileName": ')
    assert list(load(GEMINI)) == ["GEMINI.md"]


def test_imports_are_followed_once_each_and_not_out_of_code_or_comments():
    text = "See @a.md, (@my\\ b.md#top), @package.json and me@c.md.\n`@c.md`\n```\n@c.md\n```\n<!-- @c.md -->\n@README"
    write("CLAUDE.md", text=text)
    write("a.md", text="@CLAUDE.md @missing.md")
    write("my b.md", "c.md", "package.json", "README")
    assert list(load(CLAUDE_CODE)) == ["CLAUDE.md", "a.md", "my b.md", "README"]


def test_imports_end_at_the_hosts_depth():
    for number, name in enumerate(["CLAUDE.md", *(f"{n}.md" for n in range(1, 8))]):
        write(name, text=f"@{number + 1}.md")
    assert list(load(CLAUDE_CODE))[-1] == "4.md"


def test_a_project_cannot_lead_to_the_users_other_files_and_doctor_says_so(project):
    write("CLAUDE.md", text="@~/diary.md @~/.claude/mine.md")
    write("~/diary.md", "~/.claude/mine.md", "~/dotfiles/claude.md")
    (project / "AGENTS.md").symlink_to(Path.home() / "diary.md")
    (Path.home() / ".claude/CLAUDE.md").symlink_to(Path.home() / "dotfiles/claude.md")
    assert list(load(CLAUDE_CODE)) == ["~/.claude/CLAUDE.md", "CLAUDE.md", "~/.claude/mine.md"]
    assert "AGENTS.md gives no rules" in attempt("doctor").out


@pytest.mark.parametrize("folder", ["node_modules/pad", "vendor/x/y", "env/lib/site-packages/z"])
def test_a_dependencys_file_is_never_read(project, folder):
    write(f"{folder}/CLAUDE.md")
    write("CLAUDE.md", text=f"@{folder}/CLAUDE.md")
    assert list(load(CLAUDE_CODE, folder, [folder])) == [file.path for file in of_project(project)] == ["CLAUDE.md"]


def test_a_worktree_inside_the_checkout_and_the_checkout_keep_their_files_apart(project):
    git(project, "init", "-q")
    git(project, "-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "Begin")
    git(project, "worktree", "add", "trees/one")
    write("CLAUDE.md", "trees/one/AGENTS.md")
    assert list(load(CLAUDE_CODE, root="trees/one")) == ["AGENTS.md"]
    assert (
        list(load(CLAUDE_CODE, visited=["trees/one"])) == [file.path for file in of_project(project)] == ["CLAUDE.md"]
    )


@pytest.mark.parametrize(
    ("front", "globs"),
    [
        ('paths:\n  - "src/**/*.{ts,tsx}"  # code\n\n  - ./lib/**\nname: a', ("src/**/*.ts", "src/**/*.tsx", "lib/**")),
        ("paths: [a/*, 'app/[id]/*']", ("a/*", "app/[id]/*")),
        ("paths: *.py, docs/**", ("*.py", "docs/**")),
        ('paths: "**"', ()),
        ("name: a", ()),
    ],
)
def test_a_rules_files_globs(front, globs):
    write(".claude/rules/a.md", text=f"---\n{front}\n---\nNever run ls.\n")
    assert load(CLAUDE_CODE)[".claude/rules/a.md"].globs == globs


def test_cursor_loads_a_rule_that_always_applies_or_has_globs():
    for name, front in {
        "a": "globs: *.ts\nalwaysApply: true",
        "b": "globs: *.ts",
        "c": "globs:\nalwaysApply: false",
    }.items():
        write(f".cursor/rules/{name}.mdc", text=f"---\n{front}\n---\nNever run ls.")
    assert [(path[-5:], file.globs) for path, file in load(CURSOR).items()] == [("a.mdc", ()), ("b.mdc", ("*.ts",))]


def test_lines_keep_their_numbers_however_the_file_was_saved(project):
    text = "\ufeff---\nname: a\n---\n<!-- old\nNever run cat.\n-->\nNever run ls. <!-- why -->\n`<!-- kept -->`"
    (project / "CLAUDE.md").write_bytes(text.replace("\n", "\r\n").encode())
    assert load(CLAUDE_CODE)["CLAUDE.md"].text.split("\n") == [""] * 6 + ["Never run ls. ", "`<!-- kept -->`"]


def test_a_ruled_line_at_the_top_is_no_front_matter():
    write("CLAUDE.md", text="---\nNever run ls.\n---\n")
    assert "Never run ls." in load(CLAUDE_CODE)["CLAUDE.md"].text


def test_a_long_file_is_read_whole_and_past_the_limit_doctor_says_so():
    write("CLAUDE.md", text="a" * document.MAX_BYTES)
    write("web/AGENTS.md", text="a" * (document.MAX_BYTES + 1))
    assert [len(file.text) for file in load(CLAUDE_CODE, "web").values()] == [document.MAX_BYTES]
    (found,) = [found for found in attempt("doctor", "--json").records if found["state"] != "ok"]
    assert found["detail"].startswith("web/AGENTS.md gives no rules: it has more than")


def test_the_project_has_what_any_host_loads_anywhere_in_it_and_each_file_once(project):
    write(*EVERYWHERE.split(), "a/b/AGENTS.override.md", "a/b/AGENTS.md", "a/NOTES.md", "dist/AGENTS.md")
    write(".gitignore", text="dist/\nCLAUDE.local.md\n")
    write(".gemini/settings.json", text=json.dumps({"context": {"fileName": "NOTES.md"}}))
    (project / "other/CLAUDE.md").symlink_to("AGENTS.md")
    inside = [path for path in EVERYWHERE.split() if not path.startswith(("~", ".."))]
    found = [file.path for file in of_project(str(project))]
    assert sorted(found) == sorted([*inside, "a/b/AGENTS.override.md", "a/b/AGENTS.md", "a/NOTES.md"])


def test_a_hosts_variable_moves_its_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    assert (conventions.GEMINI_HOME.path(), conventions.CODEX_HOME.path()) == (f"{tmp_path}/.gemini", str(tmp_path))
