"""What 0.1.0 made public stays as it was. A later version may add names, and parameters that have a default."""

import ast
import inspect
from pathlib import Path

import pytest

import coachtui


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


def parameters(function):
    return [(one.name, one.kind, one.default) for one in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("method", METHODS)
def test_a_call_that_worked_still_does(method):
    old, new = (parameters(getattr(version, method)) for version in (Released, coachtui.Session))
    assert new[: len(old)] == old
    assert all(default is not inspect.Parameter.empty for _, _, default in new[len(old) :])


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
