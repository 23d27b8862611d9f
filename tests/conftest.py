import os

import pytest
from support.host_path import without_clients
from support.story import Story

# Variables that would lead a test to a real model, a real client's settings or the developer's own git set-up.
FOREIGN = (
    "ANTHROPIC",
    "OPENAI",
    "GEMINI",
    "GOOGLE_",
    "CLAUDE",
    "CODEX",
    "AI_AGENT",
    "PLUGIN_",
    "COPILOT",
    "CURSOR",
    "OPENCODE",
    "PI_",
    "GH_",
    "GITHUB_TOKEN",
    "MSWEA",
    "COACHTUI",
    "XDG_",
    "GIT_",
    "NO_COLOR",
)


@pytest.fixture(scope="session", autouse=True)
def path_without_clients(tmp_path_factory):
    """coachtui can call an agent's client as a model, and no test may reach the developer's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", without_clients(os.environ["PATH"], tmp_path_factory.mktemp("path")))
        yield


@pytest.fixture(autouse=True)
def project(tmp_path_factory, monkeypatch):
    """Every test runs in an empty project folder, with a home and a state folder of its own."""
    for name in list(os.environ):
        if name.startswith(FOREIGN):
            monkeypatch.delenv(name)
    root = tmp_path_factory.mktemp("world").resolve()
    for name in ("home", "project"):
        (root / name).mkdir()
    monkeypatch.setenv("HOME", str(root / "home"))
    monkeypatch.setenv("COACHTUI_HOME", str(root / "state"))
    monkeypatch.chdir(root / "project")
    return root / "project"


@pytest.fixture
def story():
    story = Story()
    story.user("Get the nightly report working.")
    yield story
    story.store.close()
