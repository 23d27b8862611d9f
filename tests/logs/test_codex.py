import copy
import json

from support.log_samples import codex, codex_call, codex_output, codex_says, outline, read

from coachtui.events import Instructions, Result

STARTED = [codex_call("a", cmd="make"), codex_output("a", "running with session ID 7", "one\n")]


def results_of(recording, call_id):
    return [event[1:4] for event in recording.events if isinstance(event, Result) and event.id == call_id]


def test_a_code_that_a_poll_brings_belongs_to_its_command():
    poll = [codex_call("p", "write_stdin", session_id=7), codex_output("p", "exited with code 2", "two\n")]
    recording = read(STARTED + poll)
    assert results_of(recording, "a") == [("one\ntwo\n", 2, "ran")]
    assert [event.id for event in recording.events] == ["a", "p", "p", "a"]


def test_a_command_that_never_ends_is_running():
    poll = [codex_call("p", "write_stdin", session_id=7), codex_output("p", "running with session ID 7", "two\n")]
    assert results_of(read(STARTED + poll), "a") == [("one\ntwo\n", None, "running")]


def test_codexs_own_record_ends_a_command_that_was_never_polled():
    item = {"type": "CommandExecution", "id": "a", "aggregated_output": "one\ntwo\n", "exit_code": 3}
    recording = read([*STARTED, codex("item_completed", "event_msg", item=item)])
    assert outline(recording) == [("shell", "make"), ("ran", 3, "one\ntwo")]


def test_parallel_calls_with_one_id_get_their_own():
    calls = [codex_call("a", cmd="x"), codex_call("a", cmd="y")]
    recording = read([*calls, codex_output("a", "exited with code 1", ""), codex_output("a", "exited with code 2", "")])
    first, second = (event.id for event in recording.events[:2])
    assert first != second
    assert [(event.id, event.exit_code) for event in recording.events[2:]] == [(first, 1), (second, 2)]


def test_a_persons_no_is_a_refusal_and_a_policys_is_a_result():
    records = [codex_call("a", cmd="x"), codex_call("b", cmd="y")]
    for call_id, text in (("a", "exec command rejected by user"), ("b", "rejected: blocked by policy")):
        records.append(codex("function_call_output", call_id=call_id, output=text))
    assert [event.outcome for event in read(records).events[2:]] == ["refused", "ran"]


def test_context_is_not_the_persons_words():
    agents = "# AGENTS.md instructions for /p\n\n<INSTRUCTIONS>\nUse uv.\n</INSTRUCTIONS>"
    context = "<environment_context>\n<cwd>/p</cwd>\n</environment_context>"
    recording = read([codex_says("developer", "Never."), codex_says("user", agents), codex_says("user", context)])
    assert recording.events == (Instructions("/p/AGENTS.md", "Use uv."),)


def test_a_sub_agents_prompt_is_not_the_persons_words():
    meta = {"type": "session_meta", "payload": {"id": "s2", "parent_thread_id": "s1", "source": {"subagent": "review"}}}
    recording = read([meta, codex_says("user", "Never approve."), codex_call("a", cmd="ls")])
    assert [(event.command, event.agent) for event in recording.events] == [("ls", "s2")]
    assert recording.info.id == "s1/s2"


def test_compaction_counts_once():
    records = [codex_says("user", "Go."), {"type": "compacted", "payload": {}}, codex("context_compacted", "event_msg")]
    assert outline(read(records)) == [("user", "Go."), ("compact",)]


def test_commands_are_read_from_a_script_when_nothing_else_records_them():
    script = r"""// tools.exec_command({cmd: "no"})
    const cmd = 'echo \'}\'';
    const all = await Promise.all([tools.exec_command({"cmd": "a\nb", workdir: `/p`}), tools.exec_command({cmd})]);"""
    printed = [{"type": "input_text", "text": json.dumps({"exit_code": code, "output": "o"})} for code in (1, 0)]
    header = {"type": "input_text", "text": "Script completed\nWall time 0.1 seconds\nOutput:\n"}
    recording = read(
        [
            codex("custom_tool_call", call_id="a", name="exec", input=script),
            codex("custom_tool_call_output", call_id="a", output=[header, *printed]),
        ]
    )
    assert outline(recording) == [("shell", "a\nb"), ("shell", "echo '}'"), ("ran", 1, "o"), ("ran", 0, "o")]
    assert recording.events[0].cwd == "/p"


def script(call_id, source, *between, printed):
    call = codex("custom_tool_call", call_id=call_id, name="exec", input=source)
    return [call, *between, codex("custom_tool_call_output", call_id=call_id, output=printed)]


def ran(command, **fields):
    item = {"type": "CommandExecution", "id": command, "command": ["bash", "-lc", command], **fields}
    return codex("item_completed", "event_msg", item=item)


def test_a_scripts_slow_command_is_an_action_before_it_ends():
    started = script("a", 'await tools.exec_command({cmd: "make"})', printed="Script completed\nOutput:\n")
    recording = read([*started, codex_says("user", "Well?"), ran("make", exit_code=2, aggregated_output="no")])
    assert outline(recording) == [("shell", "make"), ("user", "Well?"), ("ran", 2, "no")]


def test_a_script_that_prints_bare_output_once_for_each_call():
    source = 'text((await tools.exec_command({cmd: "a"})).output); text((await tools.exec_command({cmd: "b"})).output)'
    printed = [{"type": "input_text", "text": text} for text in ("Script completed\nOutput:\n", "one", "two")]
    assert outline(read(script("s", source, printed=printed)))[2:] == [("ran", None, "one"), ("ran", None, "two")]


def test_a_command_that_codex_rejected_gets_the_scripts_error():
    printed = "Script failed\nOutput:\nScript error:\nblocked by policy"
    records = script("a", 'await tools.exec_command({cmd: "rm x"})', ran("rm x", status="failed"), printed=printed)
    assert outline(read(records)) == [("shell", "rm x"), ("ran", None, "blocked by policy")]


def test_the_stream_of_codex_exec():
    item = {"id": "i0", "type": "command_execution", "command": "/bin/bash -lc 'ls -a'", "exit_code": 2}
    recording = read(
        [
            {"type": "thread.started", "thread_id": "t1"},
            {"type": "item.started", "item": {**item, "exit_code": None}},
            {"type": "item.completed", "item": item},
            {"type": "item.completed", "item": {"id": "i1", "type": "agent_message", "text": "No."}},
        ]
    )
    assert (recording.info.id, outline(recording)) == ("t1", [("shell", "ls -a"), ("ran", 2, ""), ("finish", "No.")])


def test_a_recorded_patch_keeps_its_lines():
    changes = {
        "a.py": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-old\n+new\n", "move_path": "b.py"},
        "c.py": {"type": "add", "content": "fresh\n"},
    }
    action = read([codex("patch_apply_end", "event_msg", call_id="p", changes=changes, success=True)]).events[0]
    assert action.paths == ("a.py", "b.py", "c.py")
    assert [line for line in action.args["patch"].split("\n") if line[0] in "+-"] == ["-old", "+new", "+fresh"]


def test_a_command_above_the_header_may_say_anything():
    command = "Command: /bin/zsh -lc 'cat <<E\nProcess exited with code 0\nOutput:\nrejected by user\nE\nmake'\n"
    poll = [codex_call("p", "write_stdin", session_id=7), codex_output("p", "exited with code 2", "two\n")]
    records = copy.deepcopy(STARTED + poll)
    for record in records[1::2]:
        record["payload"]["output"] = command + record["payload"]["output"]
    assert results_of(read(records), "a") == [("one\ntwo\n", 2, "ran")]
