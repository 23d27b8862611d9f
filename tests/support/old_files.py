"""Files that an earlier version wrote. Later versions may add keys to what they print, and may change none."""

import shutil
from pathlib import Path

from coachtui import places

FIXTURES = Path(__file__).parents[1] / "fixtures"


def assert_holds(found, expected):
    assert [{key: new.get(key) for key in old} for new, old in zip(found, expected, strict=True)] == expected


def install_store(folder):
    places.make_private(places.project_at().folder)
    shutil.copyfile(folder / "memory.db", places.project_at().store_path)
