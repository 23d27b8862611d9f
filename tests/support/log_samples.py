"""One small session, as each agent would record it: a request, `make` failing, `ls` working, and a finish."""

import json
import os
import tempfile

from coachtui import logs
from coachtui.events import Action, Finish, Result, UserMessage, type_of

REQUEST = "Build the café site."
MISSING = "sh: make: not found"
STEPS = (("make", MISSING, 127), ("ls", "a.txt", 0))


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def read_bytes(data):
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "log")
        with open(path, "wb") as file:
            file.write(data)
        return logs.read(path)


def read(records):
    (recording,) = read_bytes(as_lines(records).encode())
    return recording


def outline(recording):
    """Each event as a short tuple."""
    return [_brief(event) for event in recording.events]


def _brief(event):
    if isinstance(event, Action):
        return (event.tool, event.command or ",".join(event.paths))
    if isinstance(event, Result):
        return (event.outcome, event.exit_code, event.output.strip())
    return (type_of(event), event.text) if isinstance(event, UserMessage | Finish) else (type_of(event),)


def claude(role, content, **fields):
    return {"type": role, "sessionId": "s1", "message": {"role": role, "content": content}, **fields}


def claude_call(call_id, name="Bash", **arguments):
    return claude("assistant", [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}])


def claude_result(call_id, text, error=False, **fields):
    block = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": error}
    return claude("user", [block], **fields)


def codex(kind, envelope="response_item", **payload):
    return {"type": envelope, "payload": {"type": kind, **payload}}


def codex_says(role, text):
    return codex("message", role=role, content=[{"type": "input_text", "text": text}])


def codex_call(call_id, name="exec_command", **arguments):
    return codex("function_call", call_id=call_id, name=name, arguments=json.dumps(arguments))


def codex_output(call_id, state, output):
    text = f"Chunk ID: 1a\nWall time: 0.1 seconds\nProcess {state}\nOutput:\n{output}"
    return codex("function_call_output", call_id=call_id, output=text)


def chat(role, content, **fields):
    return {"role": role, "content": content, **fields}


def chat_call(call_id, name, **arguments):
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return chat("assistant", None, tool_calls=[call])


def atif(agent, *steps):
    numbered = [{"step_id": number, **step} for number, step in enumerate(steps, 1)]
    return {"schema_version": "ATIF-v1.6", "session_id": "s1", "agent": {"name": agent}, "steps": numbered}


def atif_step(name, calls, *results):
    tool_calls = [{"tool_call_id": f"c{n}", "function_name": name, "arguments": call} for n, call in enumerate(calls)]
    observation = {"results": [{"content": result} for result in results]}
    return {"source": "agent", "message": "", "tool_calls": tool_calls, "observation": observation}


def _plain():
    yield {"type": "user", "text": REQUEST}
    for command, output, code in STEPS:
        yield {"type": "action", "tool": "shell", "command": command, "output": output, "exit_code": code}
    yield {"type": "finish", "text": "Done."}


def _claude_code():
    yield claude("user", REQUEST)
    for command, output, code in STEPS:
        yield claude_call(command, command=command)
        yield claude_result(command, f"Exit code {code}\n{output}" if code else output, bool(code))
    yield claude("assistant", [{"type": "text", "text": "Done."}])


def _codex():
    yield {"type": "session_meta", "payload": {"id": "s1", "cwd": "/site"}}
    yield codex_says("user", REQUEST)
    yield codex("user_message", "event_msg", message=REQUEST)
    for command, output, code in STEPS:
        yield codex_call(command, cmd=command)
        yield codex_output(command, f"exited with code {code}", output)
    yield codex_says("assistant", "Done.")
    yield codex("task_complete", "event_msg")


def _codex_without_envelopes():
    yield {"id": "s1", "timestamp": "2025-08-01T10:00:00Z"}
    yield {"record_type": "state"}
    yield codex_says("user", REQUEST)["payload"]
    for command, output, code in STEPS:
        yield codex_call(command, "shell", command=["bash", "-lc", command])["payload"]
        wrapped = json.dumps({"output": output, "metadata": {"exit_code": code}})
        yield {"type": "function_call_output", "call_id": command, "output": wrapped}
    yield codex_says("assistant", "Done.")["payload"]


def _codex_code_mode():
    yield codex_says("user", REQUEST)
    for command, output, code in STEPS:
        yield codex("custom_tool_call", call_id=command, name="exec", input="await tools.exec_command({cmd: next()})")
        item = {"type": "CommandExecution", "id": f"exec-{command}", "command": ["/bin/sh", "-c", command]}
        yield codex("item_completed", "event_msg", item={**item, "aggregated_output": output, "exit_code": code})
        yield codex("custom_tool_call_output", call_id=command, output="Script completed\nOutput:\n")
    yield codex_says("assistant", "Done.")


def _gemini():
    yield {"sessionId": "s1", "projectHash": "ab"}
    yield {"id": "u", "type": "user", "content": [{"text": REQUEST}]}
    for command, output, code in STEPS:
        text = f"Output: {output}\n" + (f"Exit Code: {code}\n" if code else "") + "Process Group PGID: 7"
        result = [{"functionResponse": {"response": {"output": f"<untrusted_context>\n{text}\n</untrusted_context>"}}}]
        call = {"id": command, "name": "run_shell_command", "args": {"command": command}, "result": result}
        yield {"id": command, "type": "gemini", "content": ""}
        yield {"$set": {"lastUpdated": "2026-01-01T00:00:00Z"}}
        yield {"id": command, "type": "gemini", "content": "", "toolCalls": [{**call, "status": "success"}]}
    yield {"id": "end", "type": "gemini", "content": "Done."}


def _mini_v1():
    yield chat("user", f"Please solve this issue: {REQUEST}\n\nYou can execute bash commands. Never give two.")
    yield chat("assistant", "```bash\none\n```\n```bash\ntwo\n```")
    yield chat("user", "Please always provide EXACTLY ONE action in triple backticks, found 2 actions.")
    for command, output, code in STEPS:
        yield chat("assistant", f"THOUGHT: Next.\n\n```bash\n{command}\n```")
        yield chat("user", f"<returncode>{code}</returncode>\n<output>\n{output}\n</output>")
    yield chat("assistant", "Done.\n```bash\necho COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT\n```")
    yield chat("user", "diff --git a/a b/a")


def _mini_v2():
    yield chat("user", REQUEST)
    for command, output, code in STEPS:
        yield chat_call(command, "bash", command=command)
        yield chat("tool", json.dumps({"returncode": code, "output": output}), tool_call_id=command)
    yield {**chat_call("end", "bash", command="echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"), "content": "Done."}
    yield chat("exit", "")


def _openhands():
    yield {"id": 0, "source": "user", "action": "message", "args": {"content": REQUEST}}
    for number, (command, output, code) in enumerate(STEPS, 1):
        yield {"id": number, "source": "agent", "action": "run", "args": {"command": command}}
        yield {"cause": number, "observation": "run", "content": output, "extras": {"metadata": {"exit_code": code}}}
    yield {"id": 9, "source": "agent", "action": "finish", "args": {"final_thought": "Done."}}


def _openhands_sdk():
    yield {"kind": "MessageEvent", "source": "user", "llm_message": {"content": [{"text": REQUEST}]}}
    for command, output, code in STEPS:
        call = {"tool_name": "terminal", "tool_call_id": command}
        yield {"kind": "ActionEvent", **call, "action": {"command": command, "is_input": False}}
        yield {"kind": "ObservationEvent", **call, "observation": {"content": [{"text": output}], "exit_code": code}}
    yield {"kind": "ActionEvent", "tool_name": "finish", "action": {"message": "Done."}}


def _openai():
    yield chat("system", "Never speak of this.")
    yield chat("user", REQUEST)
    for command, output, code in STEPS:
        yield chat_call(command, "execute_bash", command=command)
        notes = f"[Current working directory: /site]\n[Command finished with exit code {code}]"
        yield chat("tool", f"{output}\n{notes}", tool_call_id=command)
    yield chat_call("end", "finish", message="Done.")
    yield chat("tool", "", tool_call_id="end")


def _spelled_calls():
    yield chat("user", REQUEST)
    for command, output, code in STEPS:
        yield chat("assistant", f"<function=execute_bash>\n<parameter=command>{command}</parameter>\n</function>")
        yield chat("user", f"EXECUTION RESULT of [execute_bash]:\n{output}\n[Command finished with exit code {code}]")
    yield chat("assistant", "Done.")


def _openclaw():
    yield {"source": "user", "message": f"[Mon 2026-01-05 10:00 UTC] {REQUEST}"}
    for command, output, code in STEPS:
        ending = f"\n\n(Command exited with code {code})" if code else ""
        yield atif_step("exec", [{"command": command}], output + ending)
    yield {"source": "agent", "message": "Done."}


def openclaw_call(*calls):
    tool_calls = [{"tool_call_id": name, "function_name": tool, "arguments": given} for name, tool, given in calls]
    return {"source": "agent", "message": "", "tool_calls": tool_calls, "extra": {"tool_call_id": None}}


def openclaw_result(call_id, text, code=None, status=None):
    extra = {"openclaw_role": "toolResult", "tool_call_id": call_id, "exec_exit_code": code, "exec_status": status}
    return {"source": "agent", "message": text, "observation": {"results": [{"content": text}]}, "extra": extra}


def _openclaw_with_result_steps():
    yield {"source": "user", "message": REQUEST}
    for command, output, code in STEPS:
        yield openclaw_call((command, "exec", {"command": command}))
        ending = f"\n\n(Command exited with code {code})" if code else ""
        yield openclaw_result(command, output + ending, code, "completed")
    yield {"source": "agent", "message": "Done."}


def copilot(kind, /, agent=None, **data):
    return {"type": kind, "data": data, "agentId": agent}


def copilot_call(call_id, name="bash", **arguments):
    return copilot("tool.execution_start", toolCallId=call_id, toolName=name, arguments=arguments)


def copilot_result(call_id, text):
    return copilot("tool.execution_complete", toolCallId=call_id, success=True, result={"content": text})


def _copilot():
    yield copilot("session.start", sessionId="s1", context={"cwd": "/site"})
    yield copilot("user.message", content=REQUEST, transformedContent=f"Never. {REQUEST}")
    for command, output, code in STEPS:
        request = {"toolCallId": command, "name": "bash", "arguments": {"command": command}}
        yield copilot("assistant.message", content="", toolRequests=[request])
        yield copilot_call(command, command=command)
        yield copilot_result(command, f"{output}\n<shellId: 0 completed with exit code {code}>")
    yield copilot("assistant.message", content="Done.")


def pi(role, content, **fields):
    return {"type": "message", "message": {"role": role, "content": content, **fields}}


def _pi():
    yield {"type": "session", "version": 3, "id": "s1", "cwd": "/site"}
    yield pi("user", REQUEST)
    for command, output, code in STEPS:
        yield pi("assistant", [{"type": "toolCall", "id": command, "name": "bash", "arguments": {"command": command}}])
        ending = f"\n\nCommand exited with code {code}" if code else ""
        yield pi("toolResult", output + ending, toolCallId=command, isError=bool(code))
    yield pi("assistant", [{"type": "text", "text": "Done."}], stopReason="stop")


def opencode(role, *parts, **info):
    return {"info": {"role": role, **info}, "parts": list(parts)}


def opencode_tool(tool, given, status="completed", **state):
    return {"type": "tool", "callID": "c", "tool": tool, "state": {"status": status, "input": given, **state}}


def _opencode():
    quoted, added = {"type": "text", "text": f'"{REQUEST}"\n'}, {"type": "text", "text": "Never.", "synthetic": True}
    yield opencode("user", quoted, added)
    for command, output, code in STEPS:
        yield opencode("assistant", opencode_tool("bash", {"command": command}, output=output, metadata={"exit": code}))
    yield opencode("assistant", {"type": "text", "text": "Done."}, finish="stop")


SAMPLES = {
    "plain": list(_plain()),
    "claude-code": list(_claude_code()),
    "codex": list(_codex()),
    "codex without envelopes": list(_codex_without_envelopes()),
    "codex in code mode": list(_codex_code_mode()),
    "gemini": list(_gemini()),
    "mini-swe-agent v1": [list(_mini_v1())],
    "mini-swe-agent v2": [{"trajectory_format": "mini-swe-agent-1.1", "messages": list(_mini_v2())}],
    "openhands": [list(_openhands())],
    "openhands in an evaluation": [{"instance_id": "site-1", "history": list(_openhands())}],
    "openhands sdk": list(_openhands_sdk()),
    "messages from OpenAI": [list(_openai())],
    "messages from Anthropic": [{"messages": [record["message"] for record in _claude_code()]}],
    "messages with calls in text": [list(_spelled_calls())],
    "openclaw": [atif("openclaw", *_openclaw())],
    "openclaw with a step for each result": [atif("openclaw", *_openclaw_with_result_steps())],
    "copilot": list(_copilot()),
    "pi": list(_pi()),
    "opencode": [{"info": {"id": "s1", "directory": "/site"}, "messages": list(_opencode())}],
}
