"""The plugin folders stay in step with the hosts' records and the commands."""

import json
import re
from pathlib import Path

import pytest
from support.commands import attempt

import coachtui
from coachtui import hosts
from coachtui.logs.speech import spoken

PLUGINS = Path(__file__).parents[2] / "plugins"


@pytest.mark.parametrize(
    ("name", "manifest"), [("claude-code", ".claude-plugin/plugin.json"), ("gemini", "gemini-extension.json")]
)
def test_a_plugin_has_the_hooks_that_attach_writes_and_the_packages_version(name, manifest, project):
    setup = hosts.named(name).setup
    setup.add(str(project / "hooks.json"), f"coachtui hook {name} 2>/dev/null || true", dry_run=False)
    assert json.loads((PLUGINS / name / "hooks/hooks.json").read_text()) == json.loads(Path("hooks.json").read_text())
    assert json.loads((PLUGINS / name / manifest).read_text())["version"] == coachtui.__version__


@pytest.mark.parametrize("path", sorted(PLUGINS.glob("*/commands/**/*.*")), ids=lambda path: path.name)
def test_a_slash_command_runs_a_command_that_exists_and_its_prompt_is_nobodys_words(path):
    prompt = re.split('---\n|"""', path.read_text())[-1 if path.suffix == ".md" else -2]
    assert re.search(rf"![`{{]coachtui {path.stem}[`}}]", prompt) and spoken(f"{prompt}\nNever run ls.") is None
    assert attempt(path.stem, "--help").status == 0
