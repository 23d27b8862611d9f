import shutil

from support.host_path import CLIENTS, without_clients


def test_no_test_can_find_an_agents_client():
    assert not any(map(shutil.which, CLIENTS)) and shutil.which("git")


def test_the_other_programs_of_a_clients_folder_are_still_found(tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("codex", "make"):
        (tmp_path / "bin" / name).touch(0o700)
    path = without_clients(str(tmp_path / "bin"), tmp_path / "scratch")
    assert shutil.which("make", path=path) and not shutil.which("codex", path=path)
