"""The JavaScript that opencode and pi load, run in Node beside a stand-in for the host and one for the hook."""

import json
import shutil
import subprocess

import pytest

from coachtui import hosts

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

CALL = {
    "opencode": """
        const client = { session: { get: async () => ({ data: {} }) } };
        const hooks = await shim.Coachtui({ client, directory: "/" });
        const every = Object.values(hooks);
        const call = (args) => hooks["tool.execute.before"]({ tool: "bash", sessionID: "s", callID: "c" }, { args })
            .then(() => null, (error) => error.message);
    """,
    "pi": """
        const handlers = {};
        shim.default({ on: (name, handler) => (handlers[name] = handler) });
        const every = Object.values(handlers);
        const ctx = { cwd: "/", hasUI: true, sessionManager: { getSessionId: () => "s" } };
        const call = async (input) => (await handlers.tool_call({ toolName: "bash", input }, ctx))?.reason ?? null;
    """,
}
both = pytest.mark.parametrize("name", CALL)


def run_shim(name, project, command, script="console.log(JSON.stringify(await call({ command: 'x'.repeat(3e5) })))"):
    path = project / "shim.mjs"
    hosts.named(name).setup.add(str(path), command, dry_run=False)
    path.write_text(
        path.read_text().replace("DEADLINE_MS = 5000", f"DEADLINE_MS = {200 if 'sleep' in command else 5e4}")
    )
    program = f"import * as shim from './shim.mjs'; {CALL[name]} {script}"
    done = subprocess.run(["node", "--input-type=module", "-e", program], capture_output=True, text=True, timeout=50)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@both
def test_a_hold_denies_the_call_even_if_the_notice_cannot_be_shown(name, project):
    assert run_shim(name, project, """echo '{"hold": "Wait.", "notice": "Held."}'""") == "Wait."


@both
@pytest.mark.parametrize("command", ["exit 2", "echo noise", "echo null", """echo '{"hold": 1}'""", "exec sleep 90"])
def test_a_hook_that_fails_babbles_or_hangs_denies_nothing(name, project, command):
    assert run_shim(name, project, command) is None


@both
def test_no_handler_throws_at_an_event_of_a_shape_that_it_does_not_know(name, project):
    script = "console.log(JSON.stringify(await Promise.all(every.map((handler) => handler()))))"
    assert set(run_shim(name, project, "true", script)) == {None}
