import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from coachtui import places
from coachtui.errors import CoachError
from coachtui.events import SessionInfo
from coachtui.memory import schema
from coachtui.memory.store import Store


def test_a_new_store_is_versioned_in_wal_mode_and_private(project):
    path = places.project_at().store_path
    with Store.open(path) as store:
        assert store._db.execute("SELECT * FROM pragma_user_version, pragma_journal_mode").fetchone() == (
            schema.VERSION,
            "wal",
        )
        folder = os.path.dirname(path)
        paths = [folder, places.data_folder(), *(entry.path for entry in os.scandir(folder))]
        assert not any(os.stat(each).st_mode & 0o077 for each in paths)
    assert not os.listdir(project)


def test_migrations_run_in_order_and_a_failed_one_changes_nothing(tmp_path, monkeypatch):
    path = str(tmp_path / "memory.db")
    with Store.open(path) as store:
        store.journal.begin(SessionInfo("kept"), 1.0)
    released = schema.MIGRATIONS
    monkeypatch.setattr(schema, "VERSION", len(released) + 2)
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, "CREATE TABLE later (a)", "NOT SQL"))
    with pytest.raises(CoachError):
        Store.open(path)
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, "CREATE TABLE later (a)", "INSERT INTO later VALUES (1)"))
    with Store.open(path) as store:
        assert store._db.execute("SELECT a FROM later").fetchall() == [(1,)]
        assert store.journal.session("kept")


def newer(path):
    with Store.open(str(path)) as store:
        store._db.execute("PRAGMA user_version = 99")


def foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "upgrade coachtui"),
        (foreign, "not a coachtui store"),
        (lambda path: path.write_text("x" * 999), "damaged"),
    ],
)
def test_a_store_that_cannot_be_used_is_named_and_left_as_it_is(tmp_path, make, cause):
    path = tmp_path / "memory.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(CoachError, match=cause):
        Store.open(str(path))
    assert path.read_bytes() == before


def test_subfolders_and_worktrees_share_a_project_and_namesakes_do_not(tmp_path):
    one, namesake = tmp_path / "a/shop", tmp_path / "b/shop"
    (one / "src").mkdir(parents=True)
    namesake.mkdir(parents=True)
    (tmp_path / ".git").mkdir()  # empty, so no repository
    before_git = places.project_at(str(one)).folder
    git = ["git", "-C", str(one), "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", "-b", "side", str(tmp_path / "side")], check=True)
    assert {places.project_at(str(folder)).folder for folder in (one, one / "src", tmp_path / "side")} == {before_git}
    assert places.project_at(str(tmp_path / "side")).branch == "side"
    assert places.project_at(str(namesake)).folder != before_git
