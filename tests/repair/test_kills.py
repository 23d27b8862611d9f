"""The transaction under `kill -9` and under any order of operations. The probe is played by a rule here."""

import itertools
import os
import re
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from coachtui.coach import active
from coachtui.repair import rebuilding
from coachtui.repair.patch import Check, Edit, Patch, Probe
from coachtui.repair.patch_list import PatchList
from coachtui.repair.repository import Repository
from coachtui.repair.transaction import Transaction

BASE = """PROVIDER_ID = "knobs"
SCHEMA_VERSION = 1
A = 0
B = 0
VERSION = 0
write = recall = use = lambda *given: []
"""
BAD = 13


class Knobs:
    """A provider with two settings. Its probe passes every value but one, and notes each source that it passed."""

    def __init__(self):
        self.root = Path(tempfile.mkdtemp(dir="."))
        self.base, self.folder = self.root.resolve() / "knobs.py", str(self.root.resolve() / "providers")
        self.base.write_text(BASE)
        (self.root / "passed").mkdir()
        self.transaction = Transaction(self.folder, str(self.base), self.probe, lambda progress: None)

    def probe(self, patch, before, after, carried):
        if f"= {BAD}" in after:
            return patch._replace(probe=Probe("failed", (Check("value", False, "it is the bad value"),)))
        (self.root / "passed" / str(hash(after))).write_text(after)
        return patch._replace(probe=Probe("passed", ()))

    def do(self, operation, *given):
        with self.transaction.locked():
            rebuilding.catch_up(self.transaction)
            source = self.transaction.probed().source
            if operation == "set":
                old = re.search(rf"^{given[0]} = \d+", source, re.MULTILINE)[0]
                self.transaction.apply(Patch(str(self.base), title="Set", edit=Edit(old, f"{given[0]} = {given[1]}")))
            elif operation == "revert" and (ids := self.transaction.probed().patches):
                rebuilding.revert(self.transaction, [PatchList(self.folder).get(ids[0])])

    def do_until_killed(self, moment, *operation):
        """In a child that gets SIGKILL at that one of its writes and git commands. Returns whether it came to that."""
        if child := os.fork():
            status = os.waitpid(child, 0)[1]
            assert status in (0, signal.SIGKILL)
            return status == signal.SIGKILL
        try:
            moments = itertools.count()

            def mortal(function):
                def run(*given):
                    if next(moments) == moment:
                        if function.__name__ == "_run":  # a git that is killed with us leaves its lock
                            Path(self.folder, ".git/index.lock").touch()
                        os.kill(os.getpid(), signal.SIGKILL)
                    return function(*given)

                return run

            os.replace, Repository._run = mortal(os.replace), mortal(Repository._run)
            self.do(*operation)
            os._exit(0)
        finally:
            os._exit(1)

    def upgrade(self):
        self.base.write_text(re.sub(r"\nVERSION = (\d+)", r"\nVERSION = 2\1", self.base.read_text()))

    def assert_only_probed_code_is_active(self):
        names = active.active_in(self.folder, str(self.base)).write.__globals__
        allowed = [self.base.read_text(), *(path.read_text() for path in (self.root / "passed").iterdir())]
        assert any(all(f"\n{knob} = {names[knob]}\n" in text for knob in ("A", "B", "VERSION")) for text in allowed)

    def assert_all_agree(self):
        self.do("nothing")
        probed, patches = self.transaction.probed(), PatchList(self.folder).patches()
        repository, file = self.transaction.repository, self.transaction.file
        assert repository.read(file) == probed.source and repository.is_committed(file)
        assert {patch.id for patch in patches if patch.state == "active"} == set(probed.patches)
        assert "probing" not in [patch.state for patch in patches]


@pytest.mark.parametrize("operation", [("set", "B", 2), ("set", "B", BAD), ("revert",), ("upgrade",), ("create",)])
def test_after_a_kill_at_any_point_the_active_provider_is_a_probed_one(operation):
    for moment in itertools.count():
        knobs = Knobs()
        if operation != ("create",):
            knobs.do("set", "A", 1)
        if operation == ("upgrade",):
            knobs.upgrade()
        if not knobs.do_until_killed(moment, *operation):
            break
        knobs.assert_only_probed_code_is_active()
        knobs.assert_all_agree()
        assert operation[0] in ("revert", "create") or "A = 1" in knobs.transaction.probed().source
        knobs.do("set", "B", 7)
        assert "B = 7" in knobs.transaction.probed().source
    assert moment > 5


def test_gits_locks_are_cleared_whichever_way_it_keeps_its_references():
    knobs = Knobs()
    knobs.do("nothing")
    locks = [Path(knobs.folder, ".git", name) for name in ("HEAD.lock", "reftable/tables.list.lock")]
    for lock in locks:
        lock.parent.mkdir(exist_ok=True)
        lock.touch()
    knobs.transaction.repository.clear_remains()
    assert not any(lock.exists() for lock in locks)


OPERATIONS = st.one_of(
    st.tuples(st.just("set"), st.sampled_from("AB"), st.sampled_from([1, 2, BAD])),
    st.sampled_from([("revert",), ("upgrade",)]),
)


@settings(derandomize=True, deadline=None, max_examples=10, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(OPERATIONS, st.integers(0, 25)), min_size=2, max_size=6))
def test_any_order_of_operations_and_kills_leaves_probed_code_and_one_story(plan):
    knobs = Knobs()
    for operation, moment in plan:
        if operation == ("upgrade",):
            knobs.upgrade()
        knobs.do_until_killed(moment, *operation)
        knobs.assert_only_probed_code_is_active()
    knobs.assert_all_agree()
