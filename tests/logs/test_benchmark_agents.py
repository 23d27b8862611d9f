import json

from support.log_samples import SAMPLES, as_lines, atif, atif_step, chat, chat_call, outline, read, read_bytes

PROMPT = "root@box:/app# "


def typed(*keystrokes, screen):
    calls = [{"keystrokes": keys} for keys in keystrokes]
    return atif_step("bash_command", calls, "New Terminal Output:\n" + screen.replace("$ ", PROMPT) + "\n\n")


def test_terminus_screen_is_shared_out_without_echoes():
    step = typed("cat > a <<E\nx\nE\n", "tree\n", screen="$ cat > a <<E\n> x\n> E\n$ tree\nbash: tree: not found\n$ ")
    assert outline(read([atif("terminus-2", step)]))[2:] == [("ran", None, ""), ("ran", None, "bash: tree: not found")]


def test_terminus_waits_for_a_slow_command_and_what_was_typed_behind_it():
    steps = typed("make\n", "ls\n", screen="$ make\none"), typed("", screen="two\n$ ls\na.out\n$ ")
    assert outline(read([atif("terminus-2", *steps)]))[-2:] == [("ran", None, "one\ntwo"), ("ran", None, "a.out")]


def test_terminus_keys_for_a_program_are_no_commands():
    steps = typed("python\n", screen="$ python\n>>>"), typed("print(1)\n", "C-d", screen=">>> print(1)\n1\n>>>\n$ ")
    tools = [brief[0] for brief in outline(read([atif("terminus-2", *steps)])) if len(brief) == 2]
    assert tools == ["shell", "poll", "poll"]


def test_terminus_here_document_that_scrolled_is_not_output():
    step = typed("cat > a <<E\nerror: one\nerror: two\nE\n", screen="> error: two\n> E\n$ ")
    assert outline(read([atif("terminus-2", step)]))[1] == ("ran", None, "")


def test_terminus_prompt_raw_answers_and_confirmation():
    prompt = "Never use Markdown.\nTask Description:\nList it.\n\nCurrent terminal state:\n"
    answer = json.dumps({"analysis": "Seen.", "commands": [{"keystrokes": "ls\n"}], "task_complete": True})
    steps = [
        {"source": "user", "message": prompt},
        {**typed(screen="$ ls\nx\n$ "), "message": answer},
        atif_step("mark_task_complete", [{}], ""),
    ]
    briefs = outline(read([atif("terminus-2", *steps)]))
    assert briefs == [("user", "List it."), ("shell", "ls"), ("ran", None, "x"), ("finish", "Seen.")]


def test_openclaw_poll_brings_the_code():
    steps = (
        atif_step("exec", [{"command": "make"}], "Command still running (session calm-bay, pid 7). Use process."),
        atif_step("process", [{"action": "poll", "sessionId": "calm-bay"}], "boom\n\nProcess exited with code 2."),
    )
    assert outline(read([atif("openclaw", *steps)]))[-1] == ("ran", 2, "boom")


def test_atif_code_is_unknown_unless_recorded():
    step = atif_step("exec", [{"command": "a"}, {"command": "b"}], "one", "two")
    step["observation"]["results"][1]["extra"] = {"details": {"exitCode": 4}}
    assert outline(read([atif("openclaw", step)]))[2:] == [("ran", None, "one"), ("ran", 4, "two")]


def test_atif_sub_agent_acts_under_its_own_name():
    child = atif("helper", {"source": "user", "message": "Never ask."}, atif_step("bash", [{"command": "ls"}], "x"))
    parent = {**atif("main"), "subagent_trajectories": [{**child, "trajectory_id": "t2"}]}
    assert [event.agent for event in read([parent]).events] == ["t2", "t2"]


def test_mini_output_that_was_cut_or_timed_out():
    long = "<returncode>1</returncode>\n<warning>\nLong.\n</warning><output_head>\na\n</output_head>\n"
    long += "<elided_chars>\n9 characters elided\n</elided_chars>\n<output_tail>\nz\n</output_tail>"
    slow = (
        "The last command <command>b</command> timed out and has been killed.\n <output>\nhalf\n</output>\nTry again."
    )
    messages = [chat("assistant", "```bash\na\n```"), chat("user", long), chat("assistant", "```bash\nb\n```")]
    recording = read([[*messages, chat("user", slow)]])
    assert outline(recording)[1::2] == [("ran", 1, "a\nz"), ("timeout", None, "half")]
    assert recording.events[1].cut


def test_a_prompt_that_quotes_an_issue_keeps_its_rules_and_its_tags():
    prompt = "<pr_description>\nSums are wrong\n</pr_description>\nLeave the tests alone."
    recording = read([[chat("user", prompt)]])
    assert (outline(recording), recording.info.title) == ([("user", prompt)], "Sums are wrong")


def test_mini_submit_that_was_not_accepted_is_a_command():
    command = "false && echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
    messages = [chat("assistant", f"```bash\n{command}\n```"), chat("user", "<returncode>1</returncode>")]
    assert outline(read([messages])) == [("shell", command), ("ran", 1, "")]


def test_openhands_input_to_a_running_command():
    waiting = {"exit_code": -1, "suffix": "\n[The command has no new output after 30 seconds.]"}
    events = [
        {"id": 1, "action": "run", "args": {"command": "apt install x"}},
        {"cause": 1, "observation": "run", "content": "Continue?", "extras": {"metadata": waiting}},
        {"id": 3, "action": "run", "args": {"command": "n", "is_input": True}},
        {"cause": 3, "observation": "run", "content": "Abort.", "extras": {"metadata": {"exit_code": 1}}},
    ]
    briefs = outline(read([events]))
    assert (briefs[1], briefs[-1]) == (("poll", ""), ("ran", 1, "Continue?\nAbort."))


def test_swe_agent_tools_are_not_shell_commands():
    steps = [
        ("open a.py\n", "[File: /r/a.py (3 lines total)]\r\n1:x"),
        ("edit 1:1\ny\nend_of_edit", "Your proposed edit has introduced new syntax error(s)."),
        ("str_replace_editor create b.py --file_text 'x = 1'", "File created"),
        ("python a.py\n", "1\r\n2"),
        ("submit", "diff"),
    ]
    history = [chat("user", "Never.", is_demo=True), chat("user", "Here:\nISSUE:\nFix it.\n\nINSTRUCTIONS:\nNever.")]
    trajectory = [{"action": action, "observation": seen, "thought": "So."} for action, seen in steps]
    briefs = outline(read([{"trajectory": trajectory, "history": history}]))
    assert briefs[1::2] == [
        ("read", "a.py"),
        ("edit", "/r/a.py"),
        ("write", "b.py"),
        ("shell", "python a.py"),
        ("finish", "So."),
    ]
    assert (briefs[0], briefs[4][1], briefs[8]) == (("user", "Fix it."), 1, ("ran", None, "1\n2"))


def test_tau_holds_a_session_per_run():
    traj = [
        chat_call("a", "refund", order="7"),
        chat("tool", "Error: sent", tool_call_id="a"),
        chat("user", "###STOP###"),
    ]
    recordings = read_bytes(json.dumps([{"task_id": 1, "trial": trial, "traj": traj} for trial in (0, 1)]).encode())
    assert [outline(recording) for recording in recordings] == [[("refund", ""), ("ran", 1, "Error: sent")]] * 2
    assert len({recording.info.id for recording in recordings}) == 2


def test_tau2_leaves_out_the_customers_tools():
    messages = [
        chat("user", None, tool_calls=[{"id": "u", "name": "reboot", "arguments": {}}]),
        chat("tool", "ok", id="u", requestor="user", error=False),
        chat("assistant", None, tool_calls=[{"id": "a", "name": "refund", "arguments": {"order": "7"}}]),
        chat("tool", "Already sent", id="a", requestor="assistant", error=True),
    ]
    recording = read([{"simulations": [{"id": "r1", "task_id": "3", "reward_info": {}, "messages": messages}]}])
    assert (outline(recording), recording.warnings) == ([("refund", ""), ("ran", 1, "Already sent")], ())


def test_a_data_set_has_a_session_on_each_line():
    lines = as_lines(SAMPLES["messages from OpenAI"] + SAMPLES["openhands in an evaluation"])
    assert [recording.info.host for recording in read_bytes(lines.encode())] == ["messages", "openhands"]
