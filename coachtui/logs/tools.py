"""What any host's tool call means, as an Action."""

import re

from coachtui.events import EDIT, POLL, READ, SHELL, WRITE, Action
from coachtui.logs.values import Json, embedded, first_string, label, listed, string


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


SHELL_NAMES = _names(
    "bash sh shell powershell terminal exec exec_command shell_command local_shell container.exec unified_exec "
    "run_shell_command execute_bash bash_command execute_command run_command run_terminal_cmd run_terminal_command "
    "run_in_terminal run_bash run_shell execute_shell execute_shell_command"
)
QUESTIONS = _names("askuserquestion askquestion request_user_input ask_user question")
PLANS = _names("exitplanmode exit_plan_mode")
ASKS = QUESTIONS | PLANS
"""The tools whose result is a person's answer."""
_POLLS = _names(
    "write_stdin bashoutput taskoutput killshell killbash taskstop read_background_output read_bash write_bash "
    "stop_bash read_powershell write_powershell stop_powershell awaitshell"
)
_EDITORS = _names("str_replace_editor str_replace_based_edit_tool file_editor text_editor edit_tool")
_FILE_TOOLS = {
    **dict.fromkeys(
        _names("read read_file readfile view view_file view_image open_file notebookread read_many_files"), READ
    ),
    **dict.fromkeys(_names("write write_file create_file write_to_file"), WRITE),
    **dict.fromkeys(
        _names("edit multiedit notebookedit replace edit_file str_replace replace_in_file search_replace delete_file"),
        EDIT,
    ),
    **dict.fromkeys(_names("strreplace editnotebook"), EDIT),
}
_PATH_KEYS = (
    "file_path",
    "path",
    "filePath",
    "absolute_path",
    "notebook_path",
    "target_file",
    "target_notebook",
    "filename",
    "file",
)
_PATCH_TOOLS = ("apply_patch", "applypatch")
# Arguments that change how a command runs. Time-outs, descriptions and justifications do not.
_MANNERS = _names(
    "sandbox_permissions with_escalated_permissions additional_permissions dangerouslyDisableSandbox elevated "
    "run_in_background is_background background"
)


def to_action(call_id: str, name: str, arguments: object) -> Action:
    """The action that a call stands for. `arguments` is an object, its JSON text, or a free-form tool's input."""
    args = embedded(arguments)
    if not args and isinstance(arguments, str) and arguments.strip(" \n{}"):
        args = {"input": arguments}
    tool = name.strip().lower().removeprefix("functions.")
    action = None
    if tool in SHELL_NAMES:
        action = _shell(call_id, args)
    elif name == "Monitor":
        action = _shell(call_id, {**args, "run_in_background": True})
    elif tool in _POLLS or (tool == "process" and "action" in args) or (tool == "wait" and "cell_id" in args):
        action = Action(call_id, POLL, args=args)
    elif tool in _PATCH_TOOLS or (tool == "patch" and "patchText" in args):
        action = patch_action(call_id, first_string(args, "input", "patch", "command", "patchText"))
    elif tool == "create" and "file_text" in args:
        action = _file(call_id, WRITE, args)
    elif name == "Delete":
        action = _file(call_id, EDIT, args)
    elif tool in _EDITORS:
        action = _file(call_id, {"view": READ, "create": WRITE}.get(string(args.get("command")), EDIT), args)
    elif tool in _FILE_TOOLS:
        action = _file(call_id, _FILE_TOOLS[tool], args)
    return action or Action(call_id, name or "unknown", args=args)


def command_line(command: object) -> str:
    """A command as it would be typed. Of `bash -lc SCRIPT` that is the script."""
    if not isinstance(command, list):
        return string(command)
    words = [str(word) for word in command]
    if len(words) >= 3 and all(word.startswith("-") for word in words[1:-2]):
        program = words[0].replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
        if program in ("bash", "sh", "zsh", "dash", "pwsh", "powershell") and re.fullmatch(
            r"(?i)-[a-z]{0,3}c|-command", words[-2]
        ):
            return words[-1]
    import shlex

    return words[0] if len(words) == 1 else shlex.join(words)


def polled_handle(action: Action) -> str:
    """The host's name for the running command that a poll asks about. Empty where there is one terminal."""
    keys = ("session_id", "sessionId", "bash_id", "task_id", "shell_id", "shellId", "cell_id", "pid")
    return next((label(action.args[key]) for key in keys if key in action.args), "")


def _shell(call_id: str, args: Json) -> Action | None:
    given = next((args[key] for key in ("command", "cmd", "keystrokes", "commands") if key in args), None)
    if not isinstance(given, str | list):
        return None
    cwd = first_string(args, "workdir", "cwd", "working_directory", "dir_path", "directory")
    if isinstance(given, list) and len(given) == 2 and given[0] in _PATCH_TOOLS:
        return patch_action(call_id, string(given[1]))._replace(cwd=cwd)
    command = "\n".join(map(str, listed(given))) if given is args.get("commands") else command_line(given)
    if args.get("is_input") in (True, "true") or not command.strip() or _is_key(command.strip()):
        return Action(call_id, POLL, args={"input": command})
    if "keystrokes" in args:
        command = command.removesuffix("\n")
    manner = {key: args[key] for key in args if key in _MANNERS and args[key] not in (None, False, "use_default")}
    return Action(call_id, SHELL, command, args=manner, cwd=cwd)


def _is_key(text: str) -> bool:
    """Whether the text is a key press, as tmux names them or as a control character."""
    return len(text) < 7 and bool(re.fullmatch(r"[CM]-.|\^[A-Z]|ctrl\+.|Enter|Escape|Up|Down|[\x00-\x1f]+", text))


def _file(call_id: str, tool: str, args: Json) -> Action | None:
    path = first_string(args, *_PATH_KEYS)
    paths = (path,) if path else tuple(filter(None, map(string, listed(args.get("paths")))))
    if not paths:
        return None
    rest = {key: value for key, value in args.items() if key not in (*_PATH_KEYS, "security_risk", "summary")}
    if tool == WRITE:
        rest = {"content": first_string(args, "content", "file_text", "contents", "text")}
    return Action(call_id, tool, paths=paths, args=rest)


def patch_action(call_id: str, patch: str) -> Action:
    """What a patch in the form of `apply_patch` does."""
    changes = re.findall(r"(?m)^\*\*\* (Add File|Update File|Delete File|Move to): (.+)", patch)
    paths = tuple(dict.fromkeys(path.strip() for _, path in changes))
    if [kind for kind, _ in changes] == ["Add File"]:
        content = "".join(line[1:] + "\n" for line in patch.split("\n") if line.startswith("+"))
        return Action(call_id, WRITE, paths=paths, args={"content": content})
    return Action(call_id, EDIT, paths=paths, args={"patch": patch})
