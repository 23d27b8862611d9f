"""What 0.1.0 made public stays as it was. A later version may add names, and parameters that have a default."""

import ast
import inspect
from pathlib import Path

import pytest

import coachtui
from coachtui import provider


class Released:
    """`coachtui.Session` in 0.1.0."""

    def __init__(
        self, task="", *, folder=".", state=None, id="", host="api", one_shell=False, remote=False, shadow=False
    ): ...
    def user(self, text): ...
    def before(self, action, args=None, *, call="", cwd="", thought=""): ...
    def after(self, result, exit_code=None, *, call="", outcome="ran", cut=False): ...
    def compact(self): ...
    def finish(self, text=""): ...
    def close(self): ...
    def __enter__(self): ...


METHODS = [name for name, value in vars(Released).items() if inspect.isfunction(value)]
MANUAL = (Path(__file__).parents[1] / "docs/api.md").read_text()


PROVIDER_NAMES = """
    Action Compact Drop Entry Finish Hit Instructions Lookup Memory Operation Recall Result Retire Revise
    SaveKnowledge SaveProcedure Speak Step Trouble UpdateStatus UserMessage Verdict absences_in admitted breach
    close_loops contradiction is_brief learn_absences learn_attempts learn_record learn_refusals learn_words
    likenesses missing_for nothing_changed one_line quoted runs_own_code tests_verdict track_status
    tries_another_way unmet
"""
MEMORY_METHODS = "about at_hand entries find history recall runs search step"


def parameters(function):
    return [(one.name, one.kind, one.default) for one in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("method", METHODS)
def test_a_call_that_worked_still_does(method):
    old, new = (parameters(getattr(version, method)) for version in (Released, coachtui.Session))
    assert new[: len(old)] == old
    assert all(default is not inspect.Parameter.empty for _, _, default in new[len(old) :])


def test_a_provider_finds_every_name_that_it_did():
    assert set(PROVIDER_NAMES.split()) <= {name for name in provider.__all__ if hasattr(provider, name)}
    assert set(MEMORY_METHODS.split()) <= set(vars(provider.Memory))


def test_a_session_offers_nothing_that_the_manual_lacks():
    with coachtui.Session(id="one") as session:
        offered = [name for name in dir(session) if not name.startswith("_")]
        assert session.id == "one"
    assert [name for name in offered if f"`{name}" not in MANUAL] == []
    assert coachtui.__all__ == ["Session"]


@pytest.mark.parametrize(
    ("module", "names"), [("mini", {"CoachedAgent", "CoachedEnvironment"}), ("terminus", {"CoachedTerminus"})]
)
def test_the_classes_that_hosts_load_by_name_are_where_they_were(module, names):
    """Read, not imported: their extras need not be installed."""
    tree = ast.parse((Path(coachtui.__file__).parent / "hosts" / f"{module}.py").read_text())
    assert names <= {node.name for node in tree.body if isinstance(node, ast.ClassDef)}
