"""Codex as a model. It has no one switch for its tools: they come from features, MCP servers and its list of models."""

import json
from collections.abc import Mapping
from typing import Any

from coachtui.models.errors import Rejected
from coachtui.models.names import CLIENTS
from coachtui.models.programs.launch import Launcher, located
from coachtui.models.programs.text_model import ROLE, for_client
from coachtui.models.replies import Draft

_FLAGS = ("exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only")
_FEATURES = """
    apps browser_use code_mode code_mode_only computer_use context_management current_time_reminder deferred_executor
    goals hooks image_generation memories multi_agent multi_agent_v2 plugins request_permissions_tool shell_snapshot
    shell_tool sleep_tool standalone_web_search token_budget tool_suggest unbounded_connection_retries unified_exec
    view_image
"""
_SETTINGS: Mapping[str, object] = {
    **{f"features.{name}": False for name in _FEATURES.split()},
    "agents.enabled": False,
    "tools.experimental_request_user_input.enabled": False,
    "tools.update_plan.enabled": False,
    "web_search": "disabled",
    "approval_policy": "never",
    "notify": [],
    "project_doc_max_bytes": 0,
    "skills.include_instructions": False,
    "include_environment_context": False,
    "include_permissions_instructions": False,
}
_MODEL_WITHOUT_TOOLS: Mapping[str, object] = {
    "tool_mode": "direct",
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}


class Codex:
    def __init__(self, model: str) -> None:
        self._program = located(CLIENTS["codex"].program)
        self._model = [f"--model={model}"] if model else []

    def ask(self, prompt: str, launcher: Launcher, draft: Draft) -> None:
        command = [self._program, *_FLAGS, *self._model, *_options(_SETTINGS), *self._without_tools(launcher), "-"]
        ended = launcher.run(command, for_client(prompt))
        for event in ended.events():
            kind = event.get("type")
            if kind == "item.completed" and event["item"].get("type") == "agent_message":
                draft.text = event["item"]["text"]
            elif kind == "turn.failed":
                raise ended.failure(event["error"].get("message"))
            elif kind == "turn.completed":
                usage = event.get("usage") or {}
                draft.input_tokens, draft.output_tokens = usage.get("input_tokens"), usage.get("output_tokens")
                return
        raise ended.failure()

    def _without_tools(self, launcher: Launcher) -> list[str]:
        catalogue, role = launcher.scratch / "models.json", launcher.scratch / "role.md"
        models = self._listed(launcher, "debug", "models")["models"]
        catalogue.write_text(json.dumps({"models": [model | _MODEL_WITHOUT_TOOLS for model in models]}))
        role.write_text(ROLE)
        # Tables are merged with the user's, so each server has to be named.
        servers = self._listed(launcher, "mcp", "list", "--json")
        switched_off = ", ".join(f"{_toml(server['name'])} = {{enabled = false}}" for server in servers)
        files = {"model_catalog_json": str(catalogue), "model_instructions_file": str(role)}
        return [*_options(files), "-c", f"mcp_servers={{{switched_off}}}"]

    def _listed(self, launcher: Launcher, *question: str) -> Any:
        ended = launcher.run([self._program, *question, *_options(_SETTINGS)])
        if ended.status:
            raise Rejected(f"`codex {' '.join(question)}` is needed to switch its tools off, but {ended.failure()}")
        return json.loads(ended.output)


def _options(settings: Mapping[str, object]) -> list[str]:
    return [word for name, value in settings.items() for word in ("-c", f"{name}={_toml(value)}")]


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


PROGRAM = Codex
