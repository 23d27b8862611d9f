"""Gemini CLI as a model."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from coachtui.models.names import CLIENTS
from coachtui.models.programs.launch import Launcher, located
from coachtui.models.programs.text_model import ROLE, for_client
from coachtui.models.replies import Draft

# It has no flag for "none", so these name an extension and a server that do not exist.
_FLAGS = ("--extensions=none", "--allowed-mcp-server-names=coachtui-none", "--output-format=stream-json", "--prompt=")
_SETTINGS = {
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    # `@path` in a prompt would send a file of the user's `includeDirectories`. Only this clears that list.
    "context": None,
}
_POLICY = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'


class Gemini:
    def __init__(self, model: str) -> None:
        self._command = [located(CLIENTS["gemini"].program), *_FLAGS, *([f"--model={model}"] if model else [])]

    def ask(self, prompt: str, launcher: Launcher, draft: Draft) -> None:
        settings = _prepare(launcher.folder)
        variables = {
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_SYSTEM_MD": str(settings / "system.md"),
            "GEMINI_CLI_IDE_WORKSPACE_PATH": "",  # more included folders
            "TMPDIR": str(launcher.scratch),  # its error reports quote the prompt
        }
        try:
            ended = launcher.run([*self._command, f"--policy={settings}/none.toml"], for_client(prompt), variables)
        finally:
            _remove_logs(launcher.folder)
        for event in ended.events():
            if event.get("type") == "message" and event.get("role") == "assistant":
                draft.text += event["content"]
            elif event.get("type") == "result":
                if event.get("status") != "success":
                    raise ended.failure((event.get("error") or {}).get("message"))
                usage = event.get("stats") or {}
                draft.input_tokens, draft.output_tokens = usage.get("input_tokens"), usage.get("output_tokens")
                return
        raise ended.failure()


def _home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())


def _prepare(folder: Path) -> Path:
    """Most of what we switch off has no flag, but a folder's settings beat the user's."""
    settings = folder / ".gemini"
    settings.mkdir()
    (settings / "settings.json").write_text(json.dumps(_SETTINGS))
    (settings / "none.toml").write_text(_POLICY)
    (settings / "system.md").write_text(ROLE)
    # It loads the nearest .env above its folder, and anyone can put one in /tmp. Let the user's own be the nearest.
    nearest = folder.parent / ".env"
    own = next((path for path in (_home() / ".gemini/.env", _home() / ".env") if path.exists()), os.devnull)
    nearest.symlink_to(own)
    return settings


def _remove_logs(folder: Path) -> None:
    """It always keeps a session log, in a folder that names the project which it belongs to."""
    for marker in _home().glob(f".gemini/*/{folder.name}*/.project_root"):
        with suppress(OSError):
            if marker.read_bytes().strip() == bytes(folder):
                shutil.rmtree(marker.parent)


PROGRAM = Gemini
