"""How a model is named in flags, variables and the configuration, and where each name leads."""

import os
from typing import NamedTuple

from coachtui.errors import CoachError


class Service(NamedTuple):
    """An API that we call ourselves."""

    module: str
    variable: str
    """Names a server in place of the vendor's."""
    address: str


class Client(NamedTuple):
    """An agent's client, which calls its own model."""

    module: str
    title: str
    program: str


SERVICES = {
    "openai": Service("openai_chat", "OPENAI_BASE_URL", "https://api.openai.com/v1"),
    "anthropic": Service("anthropic_messages", "ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
}
CLIENTS = {
    "claude-code": Client("claude_code", "Claude Code", "claude"),
    "codex": Client("codex", "Codex", "codex"),
    "gemini": Client("gemini", "Gemini CLI", "gemini"),
}
COMMAND = "command"

FORMS = ", ".join([*(f"{name}:" for name in CLIENTS), *(f"{name}:NAME" for name in SERVICES)]) + " or command:PROGRAM"


def split_name(name: str) -> tuple[str, str]:
    """`openai:llama3:8b` is the model `llama3:8b` at an OpenAI-compatible endpoint. A client needs no model."""
    vendor, _, model = name.strip().partition(":")
    model = model.strip()
    if vendor in CLIENTS or (model and vendor in (*SERVICES, COMMAND)):
        return vendor, model
    raise CoachError(f"{name!r} does not name a model; write {FORMS}")


def own_agent() -> str | None:
    """The first agent's client on PATH, as a model's name."""
    from shutil import which

    return next((f"{name}:" for name, client in CLIENTS.items() if which(client.program)), None)


def own_server(vendor: str, base_url: str) -> str:
    """The address that stands in for a service's own, if any. The SDK's variable beats the configured one."""
    return os.environ.get(SERVICES[vendor].variable) or base_url


def destination(name: str, base_url: str = "") -> str:
    """Where text for this model goes, in words that follow "sent to"."""
    vendor, model = split_name(name)
    if client := CLIENTS.get(vendor):
        chosen = f"the model {model}" if model else "its usual model"
        return f"{client.title}, which passes it to {chosen} under your own login"
    if vendor in SERVICES:
        address = own_server(vendor, base_url) or SERVICES[vendor].address
        server = address.split("://")[-1].split("/")[0].rpartition("@")[2]
        return f"the model {model} at {server}"
    return f"the program `{model}` on this machine, and wherever that sends it"
