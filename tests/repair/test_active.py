import subprocess
import sys
from pathlib import Path

import pytest

from coachtui.coach import active, loading
from coachtui.coach.active import Probed
from coachtui.errors import CoachError
from coachtui.places import project_at
from coachtui.text import digest


def activate(marker):
    base = active.base_source("default")
    probed = Probed(digest(base), ("1",), f"{base}\nMARKER = {marker}\n")
    active.write_probed(project_at().providers_folder, "default", probed)
    return Path(active.probed_path(project_at().providers_folder, "default"))


def marker():
    return active.active_provider(project_at()).write.__globals__.get("MARKER")


def test_without_patches_the_shipped_provider_loads_and_nothing_is_written():
    assert active.active_provider(project_at(), "").path == loading.shipped().path
    assert not Path(project_at().folder).exists()


def test_two_patches_of_one_size_in_one_second_both_take_effect():
    for number in (1, 2):
        activate(number)
        assert marker() == number


def test_an_unchanged_provider_is_not_loaded_again():
    activate(1)
    assert active.active_provider(project_at()) is active.active_provider(project_at())


def test_a_source_that_was_changed_after_its_probe_is_not_loaded():
    path = activate(1)
    path.write_text(path.read_text().replace("MARKER = 1", "MARKER = 9"))
    assert marker() is None


def test_a_damaged_cache_is_made_anew():
    cache = Path(f"{activate(1)}.code")
    marker()
    cache.write_bytes(cache.read_bytes()[:-50])
    activate(1)
    assert marker() == 1


def test_the_hook_path_loads_neither_git_nor_libcst():
    activate(1)
    script = (
        "import sys; from coachtui.coach.active import *; from coachtui.places import project_at;"
        "print(active_provider(project_at()).write.__globals__['MARKER'], {'git', 'libcst'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "1 set()\n"


@pytest.mark.parametrize(("name", "said"), [("nope", "cheatsheet, default, lexical"), ("gone.py", "gone.py: No such")])
def test_an_unknown_provider_is_named(name, said):
    with pytest.raises(CoachError, match=said):
        active.active_provider(project_at(), name)
