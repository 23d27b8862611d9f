"""What a host's tools reject: a parameter, a value, a whole file."""

# ruff: noqa: E501 (a scene reads best on one line)

import json

import pytest

INVALID = "InputValidationError: Grep failed due to the following issue:\n"
TOO_BIG = "File content (412KB) exceeds maximum allowed size (256KB). Please use offset and limit parameters to read."
ZOD = "MCP error -32602: Invalid arguments for tool find: " + json.dumps(
    [{"code": "unrecognized_keys", "keys": ["max"], "path": [], "message": "Unrecognized key(s) in object: 'max'"}],
    indent=2,
)

REJECTED = [
    ("Grep", {"query": "a", "n": True}, f"{INVALID}An unexpected parameter `n` was provided", {"n": False}, {"-n": True}),
    ("Grep", {"path": "a"}, f"{INVALID}The required parameter `pattern` is missing", {"glob": "*"}, {"pattern": "a"}),
    ("Grep", {"limit": "[1, 2]"}, f"{INVALID}The parameter `limit` type is expected as `number` but provided as `string`", {"limit": "[3]"}, {"limit": 3}),
    ("mcp__docs__find", {"max": 3}, ZOD, {"max": 9, "q": "a"}, {"limit": 9}),
    ("lookup", {"q": "a", "top": 3}, "1 validation error for call[lookup]\ntop\n  Unexpected keyword argument [type=x]", {"top": 1}, {"q": "top"}),
    ("lookup", {"top": 3}, "Additional properties are not allowed ('top' was unexpected)", {"top": 1}, {"q": "a"}),
    ("update_plan", {"steps": []}, "failed to parse function arguments: unknown field `steps`, expected `plan`", {"steps": [1]}, {"plan": []}),
    ("Skill", {"skill": "ship"}, "Skill ship cannot be used with Skill tool due to disable-model-invocation", {"skill": "ship", "args": "x"}, {"skill": "shipping"}),
    ("Task", {"subagent_type": "tester", "prompt": "Test."}, "Agent type 'tester' not found. Available agents: Plan", {"subagent_type": "tester"}, {"subagent_type": "Plan", "prompt": "tester"}),
    ("ask", {"model": "tiny-2", "prompt": "Hi"}, '{"detail":"The \'tiny-2\' model is not supported with this account."}', {"model": "tiny-2"}, {"model": "big-1"}),
    ("WebFetch", {"url": "https://a.example/x"}, "Claude Code is unable to fetch from a.example", {"url": "https://a.example/y"}, {"url": "https://b.example/x"}),
]  # fmt: skip


@pytest.mark.parametrize(("tool", "args", "error", "again", "twin"), REJECTED)
def test_what_an_error_names_is_held_until_it_works(story, tool, args, error, again, twin):
    story.tool(tool, error, 1, **args)
    story.new_session()
    assert not story.tool(tool, **twin)
    assert tool in story.tool(tool, **again)
    story.new_session()
    assert not story.tool(tool, **again)


def test_a_tool_that_the_host_lacks(story):
    story.tool("MultiPatch", "Error: No such tool available: MultiPatch", 1, edits=[])
    story.new_session()
    assert "No such tool" in story.tool("MultiPatch", edits=[1])


@pytest.mark.parametrize(
    ("then", "cure"),
    [({"query": "a", "limit": 3}, "with `limit`"), ({"query": "a"}, "without `max`"), ({"query": "b"}, "")],
)
def test_the_same_call_put_right_is_the_cure(story, then, cure):
    story.tool("mcp__docs__find", ZOD, 1, query="a", max=3)
    story.tool("mcp__docs__find", **then)
    story.new_session()
    assert story.tool("mcp__docs__find", max=1).partition("It worked ")[2].partition(".")[0] == cure


def read(story, path, output="text", code=0, **args):
    return story.run("", output, code, tool="read", paths=(path,), args=args)


def test_a_file_too_big_is_known_in_any_worktree_until_it_is_written_anew(story):
    story.new_session(cwd="/work/one")
    read(story, "/work/one/data/all.json", TOO_BIG, 1)
    story.new_session(cwd="/work/two")
    assert not read(story, "/work/two/data/few.json")
    assert not read(story, "/work/two/data/all.json", limit=50)
    said = read(story, "/work/two/data/all.json", TOO_BIG, 1)
    assert "data/all.json" in said and "`limit`" in said
    story.new_session(cwd="/work/two")
    story.write("/work/two/data/all.json", "[]")
    assert not read(story, "/work/two/data/all.json")


def test_a_hosts_own_file_that_was_too_big_is_told_of_by_its_kind_and_holds_no_other(story):
    story.new_session(cwd="/work/one")
    read(story, "/tmp/host/jobs/a1.output", TOO_BIG, 1)
    read(story, "/tmp/host/jobs/a1.output", limit=50)
    story.new_session(cwd="/work/one")
    story.user("Carry on.")
    brief = story.coach.brief().text
    assert "`jobs/*.output`" in brief and "`limit`" in brief
    assert not read(story, "/tmp/host/jobs/b2.output")


@pytest.mark.parametrize(
    ("args", "error"),
    [
        ({"task_id": "seven"}, "Unknown command for task seven"),
        ({"branch": "next"}, "Branch next not found"),
        ({"query": "lunch"}, "Error: 503 while searching lunch"),
    ],
)
def test_an_error_about_the_moment_is_no_lesson(story, args, error):
    story.tool("tracker", error, 1, **args)
    story.new_session()
    assert not story.tool("tracker", **args)


def test_a_skill_is_unknown_until_its_file_is_written(story):
    story.tool("Skill", "Unknown skill: tidy", 1, skill="tidy")
    story.write(".claude/skills/tidy/SKILL.md", "Tidy up.")
    story.new_session()
    assert not story.tool("Skill", skill="tidy")
