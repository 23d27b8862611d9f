"""Plays a host's side of the hooks, with payloads shaped like its own."""

import json
import os
import shlex
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from coachtui.hosts.hook import worker
from coachtui.memory.store import Store
from coachtui.places import project_at

MISSING = "frobnicate --all"
NOT_FOUND = "bash: line 1: frobnicate: command not found"
_calls = count(1)


_PATIENT = """
import runpy
from coachtui.hosts import hook
for limit in ("_INPUT_BY", "_ANSWER_BY", "_RESCUE_BY"):
    setattr(hook, limit, getattr(hook, limit) * 25)
runpy.run_module("coachtui", run_name="__main__")
"""


def patient_python():
    """A stand-in for this interpreter whose hooks are patient, for command lines that the product writes."""
    script = Path.home() / "patient-python"
    python, patient = shlex.quote(sys.executable), shlex.quote(_PATIENT)
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *"-m coachtui"*) ;; *) exec {python} "$@";; esac\n'
        'while [ "$1" != -m ]; do flags="$flags $1"; shift; done; shift 2\n'
        f'exec {python} $flags -c {patient} "$@"\n'
    )
    script.chmod(0o700)
    return str(script)


def hook_command(*arguments, patient=False):
    """A `patient` hook has time enough to answer on any machine. It is for tests that are not about the deadline."""
    return [sys.executable, "-I", *(("-c", _PATIENT) if patient else ("-m", "coachtui")), "hook", *arguments]


def run_hook(data, *arguments, patient=False, **options):
    """In a process of its own. Returns what it printed, having checked that it did not trouble the host."""
    idle, busy = os.pipe()
    with open(idle) as ended:
        with open(busy, "w"):
            command = hook_command(*arguments, patient=patient)
            done = subprocess.run(command, input=data, capture_output=True, timeout=60, pass_fds=[busy], **options)
        ended.read()  # on an overloaded machine, a hook's child may still be spooling
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def records(session="one"):
    with Store.open(project_at().store_path) as store:
        return list(store.journal.records(session))


def events(session="one"):
    return [record.event for record in records(session)]


def configure(text):
    home = Path(os.environ["COACHTUI_HOME"])
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text(text)


def use_provider(source):
    """A provider that says nothing, but for what the source adds or redefines."""
    configure('provider = "own.py"')
    (Path(os.environ["COACHTUI_HOME"]) / "own.py").write_text(
        "from coachtui.provider import *\nPROVIDER_ID = 'own'\nSCHEMA_VERSION = 1\n"
        "def write(step, memory): return []\ndef recall(step, memory): return Recall()\n"
        f"def use(step, recalled, memory): return []\n{source}"
    )


REMINDS_AFTER = """
def write(step, memory):
    return [SaveProcedure("hint", "hint", "Mind the gap", ("program:ls",))] if step.result else []
def recall(step, memory):
    return memory.recall(step.seeds)
def use(step, recalled, memory):
    return [Speak((hit.entry.id,), "context", hit.entry.text) for hit in recalled.hits if step.result]
"""


class Host:
    """Each method returns the hook's answer, or None. `apart` runs each hook in a real process, maybe `patient`."""

    name = ""
    names = ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
    shell = "Bash"
    instructions = "AGENTS.md"
    shows_notices = True

    def __init__(self, session="one", *flags, apart=False, patient=False, **common):
        self.common = {"session_id": session, "cwd": os.getcwd(), **common}
        self.arguments = [self.name, *flags]
        self.apart = apart
        self.patient = patient

    def payload(self, event, **fields):
        return json.dumps({**self.common, "hook_event_name": event, **fields}).encode()

    def send(self, event, **fields):
        data = self.payload(event, **fields)
        if self.apart:
            answer = run_hook(data, *self.arguments, patient=self.patient)
        else:
            answer = worker.respond(self.arguments, data, time.time(), time.monotonic() + 30)
        return json.loads(answer) if answer else None

    def call(self, command, **arguments):
        tool_input = {"command": command, **arguments}
        return {"tool_name": self.shell, "tool_input": tool_input, "tool_use_id": f"call_{next(_calls)}"}

    def prompt(self, text):
        return self.send(self.names[0], prompt=text)

    def begin(self, text):
        """The answer to whichever event opens a context."""
        return self.prompt(text)

    def compact(self):
        self.send("PostCompact")
        return self.send("SessionStart", source="compact")

    def unknown_result(self, call):
        return self.send(self.names[2], **call, outcome={"text": "?"})

    def before(self, call):
        """The hold, if there is one. A notice that comes alone is kept in `notice`."""
        answer = self.send(self.names[1], **(self.call(call) if isinstance(call, str) else call))
        if answer and set(answer) <= {"systemMessage", "notice"}:
            self.notice, answer = "".join(answer.values()), None
        return answer

    def run(self, command, output="", code=0):
        call = self.call(command)
        assert self.before(call) is None
        return self.after(call, output, code)

    def fail(self):
        return self.run(MISSING, NOT_FOUND, 127)

    def stop(self, text="Done.", again=False):
        return self.send("Stop", last_assistant_message=text, stop_hook_active=again)

    @staticmethod
    def denial(answer):
        specific = answer["hookSpecificOutput"]
        assert (specific["hookEventName"], specific["permissionDecision"]) == ("PreToolUse", "deny")
        return specific["permissionDecisionReason"]

    @staticmethod
    def sending_back(answer):
        assert answer["decision"] == "block"
        return answer["reason"]

    @staticmethod
    def context(answer):
        assert answer.keys() == {"hookSpecificOutput"}
        assert answer["hookSpecificOutput"].keys() == {"hookEventName", "additionalContext"}
        return answer["hookSpecificOutput"]["additionalContext"]

    @staticmethod
    def notice(answer):
        return answer["systemMessage"]


class ClaudeCode(Host):
    name = "claude-code"

    def after(self, call, output="", code=0):
        if code:
            return self.send("PostToolUseFailure", **call, error=f"Exit code {code}\n{output}", is_interrupt=False)
        return self.send("PostToolUse", **call, tool_response={"stdout": output, "stderr": "", "interrupted": False})


class Codex(Host):
    name = "codex"

    def __init__(self, session="one", *flags, **more):
        self.log = Path.home() / f"rollout-{session}.jsonl"
        super().__init__(session, *flags, transcript_path=str(self.log), **more)

    def write_log(self, kind, payload):
        with self.log.open("a") as file:
            file.write(json.dumps({"type": kind, "payload": payload}) + "\n")

    def log_end(self, call, output, code):
        item = {"type": "CommandExecution", "id": call["tool_use_id"], "aggregated_output": output, "exit_code": code}
        self.write_log("event_msg", {"type": "item_completed", "item": item})

    def after(self, call, output="", code=0):
        self.log_end(call, output, code)
        return self.send("PostToolUse", **call, tool_response=output)


class Gemini(Host):
    name = "gemini"
    names = ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")
    shell = "run_shell_command"
    instructions = "GEMINI.md"
    compact = None

    def call(self, command, **arguments):
        return {"tool_name": self.shell, "tool_input": {"command": command, **arguments}}

    def after(self, call, output="", code=0):
        trailer = f"Exit Code: {code}\n" * bool(code) + "Process Group PGID: 4242"
        content = f"<untrusted_context>\nOutput: {output or '(empty)'}\n{trailer}\n</untrusted_context>"
        return self.send("AfterTool", **call, tool_response={"llmContent": content, "returnDisplay": output})

    def stop(self, text="Done.", again=False):
        return self.send("AfterAgent", prompt_response=text, stop_hook_active=again)

    @staticmethod
    def denial(answer):
        assert answer["decision"] == "deny"
        return answer["reason"]


class Copilot(Host):
    name = "copilot"
    names = ("userPromptSubmitted", "preToolUse", "postToolUse", "agentStop")
    shows_notices = False

    def payload(self, event, **fields):
        common = {"sessionId" if key == "session_id" else key: value for key, value in self.common.items()}
        return json.dumps({"timestamp": 1_800_000_000_000 + next(_calls), **common, **fields}).encode()

    def call(self, command, **arguments):
        return {"toolName": "bash", "toolArgs": {"command": command, **arguments}}

    def after(self, call, output="", code=0):
        text = f"{output}\n<shellId: 1 completed with exit code {code}>"
        return self.send("postToolUse", **call, toolResult={"resultType": "success", "textResultForLlm": text})

    def unknown_result(self, call):
        return self.send("postToolUse", **call, toolResult={"text": "?"})

    def compact(self):
        return self.send("preCompact", trigger="auto")

    def stop(self, text="Done.", again=False):
        log = Path.home() / "events.jsonl"
        log.write_text(json.dumps({"type": "assistant.message", "data": {"content": text}}) + "\n")
        return self.send("agentStop", stopReason="end_turn", transcriptPath=str(log), stop_hook_active=again)

    @staticmethod
    def denial(answer):
        assert answer["permissionDecision"] == "deny"
        return answer["permissionDecisionReason"]

    @staticmethod
    def context(answer):
        assert answer.keys() == {"additionalContext"}
        return answer["additionalContext"]


class _Shim(Host):
    """What our own JavaScript sends. tests/hosts/test_shims.py runs that."""

    shell = "bash"

    def compact(self):
        return self.send("PostCompact")

    @staticmethod
    def denial(answer):
        return answer["hold"]

    sending_back = denial

    @staticmethod
    def context(answer):
        assert answer.keys() == {"context"}
        return answer["context"]

    @staticmethod
    def notice(answer):
        return answer["notice"]


class Opencode(_Shim):
    name = "opencode"

    def prompt(self, text):
        return self.send("UserPromptSubmit", parts=[{"type": "text", "text": text}])

    def after(self, call, output="", code=0):
        state = {"status": "completed", "output": output, "metadata": {"exit": code}}
        return self.send("PostToolUse", **call, tool_response=state)


class Pi(_Shim):
    name = "pi"

    def after(self, call, output="", code=0):
        text = f"{output}\n\nCommand exited with code {code}" if code else output
        response = {"content": [{"type": "text", "text": text}], "isError": bool(code), "exit_code": code}
        return self.send("PostToolUse", **call, tool_response=response)


class Cursor(Host):
    """From its documentation."""

    name = "cursor"
    names = ("beforeSubmitPrompt", "preToolUse", "postToolUse", "stop")
    shell = "Shell"

    def payload(self, event, **fields):
        common = {
            "conversation_id": self.common["session_id"],
            "workspace_roots": [self.common["cwd"]],
            "cursor_version": "2.6.0",
            "user_email": "robin@example.com",
        }
        return json.dumps({**common, "hook_event_name": event, **fields}).encode()

    def begin(self, text):
        answer = self.send("sessionStart")
        assert self.prompt(text) is None
        return answer

    def after(self, call, output="", code=0):
        return self.send("postToolUse", **call, tool_output=json.dumps({"exitCode": code, "stdout": output}))

    def compact(self):
        return self.send("preCompact", trigger="auto")

    def stop(self, text="Done.", again=False):
        self.send("afterAgentResponse", text=text)
        return self.send("stop", status="completed", loop_count=int(again))

    @staticmethod
    def denial(answer):
        assert answer["permission"] == "deny"
        return answer["agent_message"]

    @staticmethod
    def sending_back(answer):
        return answer["followup_message"]

    @staticmethod
    def context(answer):
        assert answer.keys() == {"additional_context"}
        return answer["additional_context"]

    @staticmethod
    def notice(answer):
        return answer["user_message"]


HOSTS = (ClaudeCode, Codex, Gemini, Copilot, Opencode, Pi, Cursor)
