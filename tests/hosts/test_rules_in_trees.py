"""A file's rules hold in the sessions that loaded it, whatever goes on in other folders and worktrees."""

from pathlib import Path

import pytest
from support.commands import git
from support.hooks import ClaudeCode


@pytest.fixture
def worktree(project):
    git(project, "init", "-q")
    git(project, "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "Begin", "--allow-empty")
    git(project, "worktree", "add", "-qb", "side", str(project.parent / "side"))
    return project.parent / "side"


def edit(path):
    return {"tool_name": "Edit", "tool_input": {"file_path": str(path), "old_string": "a", "new_string": "b"}}


def test_each_worktree_has_the_rules_of_its_own_copy(project, worktree):
    (project / "CLAUDE.md").write_text("Never run `make wipe`.\n")
    (worktree / "CLAUDE.md").write_text("Never run `make seed`.\n")
    main, side = ClaudeCode("main"), ClaudeCode("side", cwd=str(worktree))
    for host in (main, side):
        host.prompt("Tidy up.")
    assert not main.before("make seed") and not side.before("make wipe")
    assert main.before("make wipe") and side.before("make seed")


def test_a_protected_folder_stays_protected_when_the_agent_moves_to_a_worktree(worktree):
    host = ClaudeCode()
    host.prompt("Fix the total. Do not modify anything under tests/.")
    host.common["cwd"] = str(worktree)
    assert host.before(edit(worktree / "tests/test_cart.py"))


def test_paths_in_a_nested_file_count_from_its_folder(project, worktree):
    Path("web").mkdir()
    Path("web/CLAUDE.md").write_text("Never edit anything under `assets/`.\n")
    host = ClaudeCode(cwd=str(project / "web"))
    assert not host.before(edit(project / "assets/logo.svg"))
    assert host.before(edit(project / "web/assets/logo.svg"))
