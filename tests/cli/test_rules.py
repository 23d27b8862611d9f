"""`coachtui rules`, and what hooks then do."""

import os
from pathlib import Path

import pytest
from support.commands import attempt, coachtui
from support.fake_program import FakeProgram
from support.hooks import ClaudeCode
from support.terminal_user import TerminalUser

FILE = "# Shop\n\n- Releases go out from CI alone.\n- Never run `make wipe`.\n- Always name things well.\n"
RELEASE = '[[rule]]\nsays = "Releases go out from CI alone."\nrun = ["make release"]\n'
WIPE = '[[rule]]\nsays = "Never run `make wipe`."\nrun = ["make wipe all"]\n'


@pytest.fixture(autouse=True)
def instructions():
    Path("CLAUDE.md").write_text(FILE)


def held(command):
    return ClaudeCode(os.urandom(4).hex()).before(command) is not None


def compiled(reply, *flags):
    model = FakeProgram(reply, named=f"model-{os.urandom(4).hex()}")
    return coachtui("rules", "compile", "--model", model.name, *flags), model


def test_the_list_has_each_rule_with_its_line_and_counts_and_the_lines_that_are_not_checked():
    host = ClaudeCode()
    assert host.before("make wipe") and not host.before("make wipe")
    assert held("make wipe")
    out = coachtui("rules").out
    assert "CLAUDE.md:4" in out and "holds running `make wipe`" in out and "held 2, obeyed 1, overridden 1" in out
    assert "CLAUDE.md:5  Always name things well." in out.partition("Not checked")[2]
    assert "CLAUDE.md:4" in coachtui("rules", "test", "sudo make wipe").out
    assert "No rule" in coachtui("rules", "test", "make all").out


def test_a_rule_by_flags_can_be_switched_and_only_a_person_relaxes_a_strict_one():
    (rule,) = coachtui("rules", "add", "--says", "No seeds.", "--run", "make seed", "--json").records
    coachtui("rules", "off", rule["id"])
    assert not held("make seed") and [row["says"] for row in coachtui("rules", "list", "--json").records] != [
        "No seeds."
    ]
    coachtui("rules", "strict", rule["id"])
    host = ClaudeCode()
    assert host.before("make seed") and host.before("make seed")
    for line in ("rules off", "rules on", "rules remove", "memory mute", "memory retire", "memory forget --yes"):
        assert "only you" in attempt(*line.split(), rule["id"]).err
    assert "only you" in attempt("memory", "undo").err and host.before("make seed")


def test_one_bad_rule_adds_nothing_of_its_file():
    Path("more.toml").write_text(RELEASE + '[[rule]]\nsays = "No trigger."\n')
    assert "No trigger" in attempt("rules", "add", "more.toml").err
    assert not held("make release")


@pytest.mark.parametrize("flag", ["--team", "--user"])
def test_the_two_files_are_followed_as_they_change(flag):
    (added,) = coachtui("rules", "add", flag, "--says", "No seeds.", "--run", "make seed", "--json").records
    file, host = Path(added["path"]), ClaudeCode()
    assert host.before("make seed")
    file.write_text("[[rule]\n")
    assert host.before("ls") is None and "not valid TOML" in host.notice and held("make seed")
    assert "not valid TOML" in attempt("doctor").out
    file.write_bytes(RELEASE.replace("release", "d\xe9ploie").encode("latin-1"))
    assert host.before("ls") is None and "not valid UTF-8" in host.notice
    file.write_text(RELEASE)
    assert host.before("make release") and not held("make seed")


def test_compile_drops_bad_drafts_replaces_what_patterns_read_and_lapses_with_its_sentence():
    invented = '[[rule]]\nsays = "Never use vim."\nrun = ["vim"]\n'
    said, model = compiled(
        f"Here:\n```toml\n{invented}{RELEASE}[[rule]]\nsays = oops\n{WIPE}```\nThat is all.", "--yes"
    )
    assert said.out.index("will be sent") < said.out.index("Reading") and "Accepted 2 of 2" in said.out
    assert "not in CLAUDE.md" in said.err and "not valid TOML" in said.err and len(model.calls) == 1
    assert held("make release") and held("make wipe all") and not held("make wipe") and not held("vim")
    assert not Path(".coachtui").exists()
    Path("CLAUDE.md").write_text(
        FILE.replace("Releases go out from CI alone.", "Be brief.") + "\nKeep `make tidy` for Fridays.\n"
    )
    assert not held("make release")
    assert "has changed since it was compiled" in coachtui("rules").err
    assert "has changed since it was compiled" in attempt("doctor").out


def test_only_new_text_is_compiled():
    compiled(RELEASE, "--yes")
    assert not (compiled(RELEASE, "--yes")[1].folder / "calls.jsonl").exists()
    Path("CLAUDE.md").write_text(FILE + "\nKeep `make tidy` for Fridays.\n")
    (call,) = compiled("# none", "--yes")[1].calls
    assert "Fridays" in str(call) and "from CI alone" not in str(call)


def test_yes_leaves_out_what_would_hold_in_most_sessions_and_team_writes_the_file():
    for number in range(3):
        ClaudeCode(f"earlier-{number}").run("make release")
    said, _ = compiled(RELEASE + WIPE, "--yes", "--team")
    assert "NOISY" in said.out and "in 3 of 3 past sessions" in said.out and "most sessions" in said.out
    assert "make wipe all" in (text := Path(".coachtui/rules.toml").read_text()) and "release" not in text


def test_a_person_accepts_edits_or_drops_each_draft(monkeypatch):
    Path("editor").write_text('#!/bin/sh\nsed "s/make release/make ship/" "$1" > "$1.new" && mv "$1.new" "$1"\n')
    Path("editor").chmod(0o700)
    monkeypatch.setenv("VISUAL", os.path.abspath("editor"))
    user = TerminalUser("rules", "compile", "--model", FakeProgram(RELEASE + WIPE).name)
    for prompt, answer in (
        ("Send it?", "y"),
        ("[d]rop?", "e"),
        ("now holds running `make ship`", "a"),
        ("wipe all", "d"),
    ):
        user.sees(prompt)
        user.press(f"{answer}\r")
    assert user.ended() == 0
    assert held("make ship") and not held("make release") and not held("make wipe all")


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_lines_are_counted_however_they_end(ending):
    Path("CLAUDE.md").write_text(FILE, newline=ending)
    assert "CLAUDE.md:4" in coachtui("rules", "test", "make wipe").out


def test_what_patterns_read_holds_until_the_drafts_are_reviewed():
    compiled(WIPE, "--later")
    assert held("make wipe")
    compiled("# none", "--yes")
    assert held("make wipe all") and not held("make wipe")
