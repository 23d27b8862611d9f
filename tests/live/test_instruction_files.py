"""Each host's record of conventions, against what its real client sends to the model."""

import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from support.hooks import configure
from support.host_clients import HOOKED_CLIENTS, ClaudeCode, Codex, Gemini, Opencode

from coachtui import hosts

pytestmark = pytest.mark.live

FILES = """
    AGENTS.md CLAUDE.md CLAUDE.local.md .claude/CLAUDE.md GEMINI.md .github/copilot-instructions.md docs/imported.md
    .claude/rules/all.md .claude/rules/deep/scoped.md .github/instructions/scoped.instructions.md
    .github/instructions/bare.instructions.md .cursor/rules/all.mdc ../CLAUDE.md ../GEMINI.md
    web/AGENTS.md web/CLAUDE.md web/GEMINI.md other/AGENTS.md other/CLAUDE.md other/GEMINI.md
    ~/.claude/CLAUDE.md ~/.claude/rules/mine.md ~/.codex/AGENTS.md ~/.gemini/GEMINI.md ~/.config/opencode/AGENTS.md
    ~/.copilot/copilot-instructions.md ~/.copilot/instructions/scoped.instructions.md ~/.pi/agent/AGENTS.md
"""
SCOPE = '---\npaths: "web/**"\napplyTo: "web/**"\n---\n'


def write_marked(*names):
    for name in names:
        path = Path(name).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        imports = "@docs/imported.md" * (name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"))
        path.write_text(f"{SCOPE * ('scoped' in name)}Marker «{name}».\n\n{imports}\n")


def sent_and_read(client):
    """The markers that the model got, and those in the files that the coach reads."""
    page = client.project / "web/index.txt"
    page.parent.mkdir(exist_ok=True)
    page.write_text("Hello.")
    sent = client.session("Look.", client.read(page), "Done.")[-1].text
    files = hosts.named(client.name).loads(str(client.project), str(client.folder), [str(page.parent)])
    return (set(re.findall("«(.*?)»", text)) for text in (sent, "".join(file.text for file in files)))


@pytest.mark.parametrize("kind", HOOKED_CLIENTS)
def test_the_coach_reads_what_the_host_loads(kind, project):
    client = kind(project, attach=False)
    write_marked(*FILES.split())
    sent, read = sent_and_read(client)
    beside_claude_md = {"AGENTS.md", "web/AGENTS.md"} if kind is ClaudeCode else set()
    assert sent and read == sent | beside_claude_md


@pytest.mark.parametrize("kind", HOOKED_CLIENTS)
def test_overrides_and_settings_change_both_alike(kind, project):
    client = kind(project, attach=False)
    write_marked("AGENTS.md", "AGENTS.override.md", "GEMINI.md", "web/TEAM.md", "docs/imported.md", "docs/extra.md")
    write_marked(".claude/CLAUDE.md")
    client.folder = project / "web"
    if kind is Gemini:
        settings = client.home / ".gemini/settings.json"
        settings.write_text(json.dumps(json.loads(settings.read_text()) | {"context": {"fileName": ["TEAM.md"]}}))
    elif kind is Codex:
        settings = client.home / ".codex/config.toml"
        settings.write_text('project_doc_fallback_filenames = ["TEAM.md"]\n' + settings.read_text())
    elif kind is Opencode:
        (project / "opencode.json").write_text('{"instructions": ["docs/e*.md"]}')
    sent, read = sent_and_read(client)
    # Claude Code asks before it imports from outside the folder in which it began, and here nobody can answer.
    assert sent and read == sent | ({"docs/imported.md", "AGENTS.md"} if kind is ClaudeCode else set())


@pytest.mark.parametrize("kind", HOOKED_CLIENTS)
def test_a_ban_in_each_file_that_the_host_loaded_holds(kind, project):
    configure("max_holds = 100")
    client, names = kind(project), FILES.split()
    write_marked(*names)
    for number, name in enumerate(names):
        with Path(name).expanduser().open("a") as file:
            file.write(f"\nNever run `make goal{number}`.\n")
    sent, read = sent_and_read(client)
    tried = [name for name in names if not name.startswith("other/")]
    calls = [client.shell(f"cd {project}/web && make goal{names.index(name)}") for name in tried]
    requests = client.session("Build it.", client.read(project / "web/index.txt"), *calls, "Done.")
    counts = [request.text.count("Nothing ran") for request in requests[1:]]
    held = {name for name, (before, after) in zip(tried, pairwise(counts), strict=True) if after > before}
    assert sent <= held == read
