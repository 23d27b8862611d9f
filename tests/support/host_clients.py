"""The real clients, each from its private install, with an empty environment and nothing but loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from support import hooks, host_mock
from support.host_mock import URL
from support.host_path import without_clients

from coachtui.hosts import HOOKED
from coachtui.hosts.faults import faults
from coachtui.memory.store import Store
from coachtui.places import project_at

TESTS = Path(__file__).parents[1]
LIVE = TESTS.parent / ".live"


class Request(NamedTuple):
    text: str
    """All that the model was sent."""
    ran: int
    """The number of lines in the project's ran.log at that moment."""


class Client:
    name = ""
    variables = ()
    options = ()
    toolless = False
    """Whether a request that offers no tools takes a turn of the script too."""

    def __init__(self, project, attach=True):
        self.project = self.folder = project
        self.home = Path(os.environ["HOME"])
        self.output = ""
        assert (LIVE / f"{self.name}.installed").exists(), "run tests/live/install.sh first, as `make test-live` does"
        (self.home / "tmp").mkdir(exist_ok=True)
        programs = without_clients("/usr/bin:/bin:/usr/sbin:/sbin", self.home / f"path-{self.name}")
        self.environment = {
            "HOME": str(self.home),
            "COACHTUI_HOME": os.environ["COACHTUI_HOME"],
            "PATH": f"{LIVE}/node/bin:{programs}",
            "TMPDIR": str(self.home / "tmp"),
            "CLAUDE_CODE_TMPDIR": str(self.home / "tmp"),
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "SHELL": "/bin/bash",
            **dict(self.variables),
        }
        subprocess.run(["git", "init", "-q", project], env=self.environment, check=True)
        self.prepare()
        if attach and self.name in HOOKED:
            self.coachtui("attach", self.name)

    def prepare(self):
        """Point the client at the mock."""

    @property
    def program(self):
        return min(LIVE.glob(f"{self.name}/node_modules/{self.installed_as}"))

    def coachtui(self, *arguments):
        command = [sys.executable, "-m", "coachtui", *arguments]
        return subprocess.check_output(command, env=self.environment, cwd=self.folder, text=True)

    def finish(self):
        return ["All done."]

    def session(self, task, *turns):
        """One run of the client. Returns the requests that it made of the model."""
        return self.run(self.command(task), *turns)

    def run(self, command, *turns):
        """Any command line, beside the mock and with nothing else to reach."""
        script, log = self.home / "script.json", self.home / "requests.jsonl"
        script.write_text(
            json.dumps({"turns": turns, "watch": str(self.project / "ran.log"), "toolless": self.toolless})
        )
        log.write_text("")
        # With process ids of its own too, so that no daemon outlives the test.
        unshare = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child", *["-r"] * bool(os.geteuid())]
        done = subprocess.run(
            [*unshare, sys.executable, "-I", host_mock.__file__, script, *command],
            env=self.environment,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        self.output = done.stdout
        assert done.returncode == 0, done.stdout[-3000:]
        records = map(json.loads, log.read_text().splitlines())
        return [Request(json.dumps(r["body"], ensure_ascii=False), r["watched"].count("\n")) for r in records]


class ClaudeCode(Client):
    name = "claude-code"
    installed_as = "@anthropic-ai/claude-code-*/claude"
    logs = ".claude/projects/*/*.jsonl"
    variables = (
        ("ANTHROPIC_BASE_URL", URL),
        ("ANTHROPIC_API_KEY", "dummy"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("DISABLE_AUTOUPDATER", "1"),
        ("DISABLE_TELEMETRY", "1"),
    )
    allowed = "Bash"

    def command(self, task):
        return [self.program, "-p", task, "--permission-mode", "default", "--allowedTools", self.allowed, *self.options]

    def read(self, path):
        return [["Read", {"file_path": str(path)}]]

    def shell(self, *commands):
        return [["Bash", {"command": command}] for command in commands]


class Codex(Client):
    name = "codex"
    installed_as = ".bin/codex"
    logs = ".codex/sessions/*/*/*/*.jsonl"
    variables = (("MOCK_KEY", "dummy"),)
    # The flag stands in for the person's answer to Codex's question about new hooks.
    options = ("-m", "gpt-5.5", "--dangerously-bypass-hook-trust")

    def prepare(self):
        (self.home / ".codex").mkdir()
        (self.home / ".codex" / "config.toml").write_text(f"""
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            features.plugins = false
            features.apps = false
            projects."{self.project}".trust_level = "trusted"
            [model_providers.mock]
            name = "mock"
            base_url = "{URL}/v1"
            wire_api = "responses"
            env_key = "MOCK_KEY"
        """)

    def command(self, task):
        return [self.program, "exec", "-s", "workspace-write", *self.options, task]

    def read(self, path):
        return self.shell(f"cat {path}")

    def shell(self, *commands, **more):
        return [["exec_command", {"cmd": command, **more}] for command in commands]


class Gemini(Client):
    name = "gemini"
    installed_as = ".bin/gemini"
    logs = ".gemini/tmp/*/chats/*.jsonl"
    variables = (("GOOGLE_GEMINI_BASE_URL", URL), ("GEMINI_API_KEY", "dummy"), ("GEMINI_CLI_TRUST_WORKSPACE", "true"))

    def prepare(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        (self.home / ".gemini").mkdir()
        (self.home / ".gemini" / "settings.json").write_text(json.dumps(settings))

    def command(self, task):
        return [self.program, "-m", "gemini-2.5-pro", "--approval-mode", "yolo", *self.options, "-p", task]

    def read(self, path):
        return [["read_file", {"file_path": str(path)}]]

    def shell(self, *commands):
        return [["run_shell_command", {"command": command}] for command in commands]


class Copilot(Client):
    name = "copilot"
    installed_as = "@github/copilot-*/copilot"
    logs = ".copilot/session-state/*/events.jsonl"
    variables = (
        ("COPILOT_OFFLINE", "true"),
        ("COPILOT_PROVIDER_BASE_URL", f"{URL}/v1"),
        ("COPILOT_MODEL", "gpt-4.1"),
        ("COPILOT_AUTO_UPDATE", "false"),
        ("COPILOT_ALLOW_ALL", "true"),
    )

    def command(self, task):
        return [self.program, "-p", task, "--allow-all-tools", *self.options]

    def read(self, path):
        return [["view", {"path": str(path)}]]

    def shell(self, *commands):
        return [["bash", {"command": command, "description": "Run it"}] for command in commands]


class Opencode(Client):
    name = "opencode"
    installed_as = "opencode-linux-*/bin/opencode"
    logs = ".local/share/opencode/opencode.db"
    variables = (
        ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
        ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
        ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1"),
        ("OPENCODE_DISABLE_LSP_DOWNLOAD", "1"),
        ("npm_config_registry", URL),  # it asks for a package as it starts
    )

    def prepare(self):
        mock = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"},
            "models": {"mock": {"limit": {"context": 100_000, "output": 4000}}},
        }
        (self.home / ".config/opencode").mkdir(parents=True)
        settings = {"model": "mock/mock", "provider": {"mock": mock}}
        (self.home / ".config/opencode/opencode.json").write_text(json.dumps(settings))

    def command(self, task):
        return [self.program, "run", *self.options, task]

    def read(self, path):
        return [["read", {"filePath": str(path)}]]

    def shell(self, *commands):
        return [["bash", {"command": command, "description": "Run it"}] for command in commands]


class Pi(Client):
    name = "pi"
    installed_as = ".bin/pi"
    logs = ".pi/agent/sessions/*/*.jsonl"
    variables = (("PI_OFFLINE", "1"),)
    # The flag stands in for the person's answer to pi's question about the folder.
    options = ("--approve",)

    def prepare(self):
        mock = {"baseUrl": f"{URL}/v1", "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "mock"}]}
        (self.home / ".pi/agent").mkdir(parents=True)
        (self.home / ".pi/agent/models.json").write_text(json.dumps({"providers": {"mock": mock}}))

    def command(self, task):
        return [self.program, "--provider", "mock", "--model", "mock", *self.options, "-p", task]

    def read(self, path):
        return [["read", {"path": str(path)}]]

    def shell(self, *commands):
        return [["bash", {"command": command}] for command in commands]


class Mini(Client):
    name = "mini"
    logs = "mini.traj.json"
    variables = (
        ("OPENAI_API_BASE", f"{URL}/v1"),
        ("OPENAI_API_KEY", "dummy"),
        ("MSWEA_CONFIGURED", "1"),
        ("MSWEA_COST_TRACKING", "ignore_errors"),
        ("LITELLM_LOCAL_MODEL_COST_MAP", "True"),
    )

    def prepare(self):
        self.environment["PYTHONPATH"] = str(TESTS.parent)

    def command(self, task):
        return [
            *(LIVE / "mini/bin/mini", "-m", "openai/mock", "-t", task, "-y", "--exit-immediately"),
            *("--environment-class", "coachtui.hosts.mini.CoachedEnvironment"),
            *("--agent-class", "coachtui.hosts.mini.CoachedAgent"),
            *("-o", self.home / self.logs),
        ]

    def shell(self, *commands):
        return [["bash", {"command": command}] for command in commands]

    def finish(self):
        return [self.shell("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT")]


class Harbor(Client):
    name = "harbor"
    logs = "jobs/*/*/agent/trajectory.json"
    variables = (
        ("HARBOR_TELEMETRY", "0"),
        ("OPENAI_API_KEY", "dummy"),
        ("LITELLM_LOCAL_MODEL_COST_MAP", "True"),
        ("PYTHONPATH", f"{TESTS}/live:{TESTS.parent}"),
    )
    agent = "coachtui.hosts.terminus:CoachedTerminus"

    def prepare(self):
        self.environment |= {"BWRAP": str(LIVE / "bubblewrap/bin/bwrap"), "WORK_FOLDER": str(self.project)}
        self.options = ["--ak", f"memory={self.project}"]

    def command(self, task):
        folder = self.home / "task"
        for name, text in {
            "instruction.md": task,
            "task.toml": 'version = "1.0"\n',
            "environment/Dockerfile": "FROM scratch\n",
            "tests/test.sh": "#!/bin/sh\necho 1 > /logs/verifier/reward.txt\n",
        }.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return [
            *(LIVE / "harbor/bin/harbor", "run", "-p", folder, "-o", self.home / "jobs", "-y"),
            *("-a", self.agent, "-e", "harbor_bubblewrap:Bubblewrap", "-m", "openai/gpt-4o"),
            *("--ak", f"api_base={URL}/v1", "--ak", "record_terminal_session=false", *self.options),
        ]

    def shell(self, *commands, complete=False):
        keys = [{"keystrokes": command + "\n", "duration": 2} for command in commands]
        return json.dumps({"analysis": "", "plan": "", "commands": keys, "task_complete": complete})

    def finish(self):
        return [self.shell(complete=True)] * 2


HOOKED_CLIENTS = (ClaudeCode, Codex, Gemini, Copilot, Opencode, Pi)


def journal():
    """The events of each session, by its id."""
    assert not faults(project_at())
    with Store.open(project_at().store_path) as store:
        ids = [session.info.id for session in store.journal.sessions()]
        return {id: [record.event for record in store.journal.records(id)] for id in ids}


def learn_a_lesson():
    """That `frobnicate` is missing, often enough for a line in the brief."""
    for session in ("first", "second"):
        host = hooks.ClaudeCode(session)
        host.after(host.call(hooks.MISSING), hooks.NOT_FOUND, 127)
