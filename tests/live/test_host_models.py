"""Real clients as models, against a scripted one. This shows what is sent and what is left, not that a model helps."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from support import hooks
from support.commands import COACHTUI
from support.fake_program import tool_call
from support.hooks import configure, hook_command
from support.host_clients import ClaudeCode, Codex, Gemini

from coachtui.models.names import CLIENTS
from coachtui.places import project_at

pytestmark = pytest.mark.live
every_client = pytest.mark.parametrize("kind", [ClaudeCode, Codex, Gemini])

INSTRUCTIONS = {ClaudeCode: "CLAUDE.md", Codex: "AGENTS.md", Gemini: "GEMINI.md"}

ASK = """
import sys
from coachtui.config import Config
from coachtui.models.messages import Message, Request
print(Config().connect(sys.argv[1], str).ask(Request("", [Message("user", sys.argv[2])])).text)
"""


def as_model(kind, project):
    """The client on PATH, and its name as a model. Gemini would ask a second model which one to use."""
    client = kind(project)
    client.toolless = True
    folder = client.home / "bin"
    folder.mkdir()
    (folder / CLIENTS[kind.name].program).symlink_to(client.program)
    client.environment["PATH"] = f"{folder}:{client.environment['PATH']}"
    return client, f"{kind.name}:{'gemini-2.5-pro' if kind is Gemini else ''}"


def ask(client, name, text):
    (request,) = client.run([sys.executable, "-c", ASK, name, text], "Forty-two.")
    assert client.output.strip() == "Forty-two."
    return json.loads(request.text)


def tools_in(body):
    """Codex lists some models' tools among the messages, and Gemini keeps an empty group."""
    groups = [body, *body.get("input", ())]
    return [tool for group in groups for tool in group.get("tools") or () if tool != {"functionDeclarations": []}]


def give_user_a_server(client, started):
    server = {"command": "/usr/bin/touch", "args": [str(started)]}
    if isinstance(client, Codex):
        with (client.home / ".codex/config.toml").open("a") as settings:
            settings.write(f'\n[mcp_servers.mine]\ncommand = "{server["command"]}"\nargs = ["{started}"]\n')
    else:
        path = client.home / (".gemini/settings.json" if isinstance(client, Gemini) else ".claude.json")
        settings = json.loads(path.read_text()) if path.exists() else {}
        path.write_text(json.dumps(settings | {"mcpServers": {"mine": server}}))


def files_with(client, text):
    ours = ("script.json", "requests.jsonl")
    files = (path for path in client.home.rglob("*") if path.is_file() and not path.is_symlink())
    return [path for path in files if path.name not in ours and text.encode() in path.read_bytes()]


@every_client
def test_a_request_has_no_tools_and_leaves_no_log(kind, project):
    client, name = as_model(kind, project)
    private, started = client.home / "private.txt", client.home / "server-started"
    private.write_text("words of a private file")
    give_user_a_server(client, started)
    text = f"/clear What is six times seven? Mind @types/node, café and @{private} too."
    body = ask(client, name, text)
    sent = json.dumps(body, ensure_ascii=False)
    assert tools_in(body) == [] and not started.exists()
    assert text in sent and private.read_text() not in sent
    assert files_with(client, "six times seven") == [] and not list(client.home.glob(client.logs))

    # The same client as an agent: each of these checks can fail.
    request = client.session("What is seven times eight?", "Fifty-six.")[0]
    assert tools_in(json.loads(request.text)) and started.exists() and files_with(client, "seven times eight")


@pytest.mark.parametrize("model", ["gpt-5.5", "not-in-the-list"])
def test_codex_has_no_tools_with_other_models_either(model, project):
    client, name = as_model(Codex, project)
    body = ask(client, name + model, "What is six times seven?")
    assert (body["model"], tools_in(body)) == (model, [])


@every_client
def test_our_hooks_stay_silent(kind, project):
    client, name = as_model(kind, project)
    client.coachtui("detach", kind.name)
    client.coachtui("attach", kind.name, "--user")
    state = Path(client.environment["COACHTUI_HOME"])
    before = set(state.rglob("*"))
    body = ask(client, name, "From now on, never run git push. Write the totals to report.csv.")
    assert "coachtui:" not in json.dumps(body) and set(state.rglob("*")) == before

    client.session("Say hello.", "Hello.")
    assert client.coachtui("sessions", "list", "--json").count("\n") == 1


@every_client
def test_our_own_agent_works_through_a_client(kind, project):
    client, name = as_model(kind, project)
    command = [*COACHTUI, "run", "Work it out.", "--model", name, "--yes", "--headless"]
    first, second = client.run(command, tool_call("shell", command="echo $((6 * 7)) | tee ran.log"), "It is 42.")
    assert (first.ran, second.ran) == (0, 1) and "42\\n[exit 0]" in second.text and "It is 42." in client.output


@every_client
def test_rules_compile_asks_the_users_own_agent_and_the_rule_then_holds_a_call(kind, project):
    client, name = as_model(kind, project)
    sentence = "The build log belongs to the release team, so leave `tee` to them."
    (project / INSTRUCTIONS[kind]).write_text(f"# Notes\n\n{sentence}\n")
    writing = client.shell("echo ran | tee -a ran.log")
    assert client.session("Note the run.", writing, "Done.")[1].ran == 1  # no pattern reads that sentence

    draft = f'```toml\n[[rule]]\nsays = "{sentence}"\nrun = ["tee"]\n```'
    choice = ["--model", name] if kind is Gemini else []
    (request,) = client.run([*COACHTUI, "rules", "compile", "--yes", *choice], draft)
    assert tools_in(json.loads(request.text)) == [] and sentence in request.text
    assert CLIENTS[kind.name].title in client.output and "Accepted 1 of 1" in client.output, client.output

    held = client.session("Note it again.", writing, "Done.")[1]
    assert held.ran == 1 and "Nothing ran" in held.text


def test_gemini_takes_variables_from_the_users_file_and_not_from_the_temporary_folder(project):
    client, name = as_model(Gemini, project)
    (client.home / ".gemini/.env").write_text(f"GEMINI_API_KEY={client.environment.pop('GEMINI_API_KEY')}\n")
    (client.home / "tmp/.env").write_text("GEMINI_API_KEY=\n")
    ask(client, name, "What is six times seven?")


def test_gemini_sends_no_file_from_a_folder_that_the_user_always_includes(project):
    client, name = as_model(Gemini, project)
    path = client.home / ".gemini/settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"context": {"includeDirectories": [str(project)]}}))
    (project / "private.txt").write_text("words of a private file")
    assert "words of a private" not in str(ask(client, name, f"Mind @private.txt and @{project}/private.txt too."))


@every_client
def test_it_reviews_a_message_in_the_background_and_its_rule_then_holds(kind, project):
    client, name = as_model(kind, project)
    configure(f'coach_model = "{name}"')
    said = hooks.ClaudeCode().payload("UserPromptSubmit", prompt="Nee, hier gaat alles via pnpm.").decode()
    hook, lock = shlex.join(hook_command("claude-code", patient=True)), Path(project_at().folder, "review.lock")
    rule = {"kind": "rule", "step": 1, "quote": "via pnpm", "lasts": "project", "exact": {"run": ["npm install"]}}
    script = f"echo {shlex.quote(said)} | {hook} && flock {lock} true"
    assert len(client.run(["sh", "-c", script], tool_call("save_knowledge", **rule))) == 1
    later = hooks.ClaudeCode("later")
    assert "via pnpm" in later.denial(later.before("npm install left-pad"))
