import pytest

from coachtui.events import Action
from coachtui.logs.claude_code import claude_reply
from coachtui.logs.codex.replies import codex_reply
from coachtui.logs.gemini import gemini_reply
from coachtui.logs.replies import Reply
from coachtui.logs.speech import own_words
from coachtui.logs.tools import to_action

ADD = "*** Begin Patch\n*** Add File: a.py\n+x = 1\n*** End Patch"
MOVE = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n+*** Add File: no\n*** Delete File: c\n*** End Patch"


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("Bash", {"command": " ls ", "description": "List", "timeout": 5}, Action("i", "shell", " ls ")),
        ("shell", '{"command": ["zsh", "-lc", "a | b"], "workdir": "/p"}', Action("i", "shell", "a | b", cwd="/p")),
        ("shell", {"command": ["grep", "-c", "a b"]}, Action("i", "shell", "grep -c 'a b'")),
        (
            "exec_command",
            {"cmd": "x", "sandbox_permissions": "require_escalated", "justification": "Why"},
            Action("i", "shell", "x", args={"sandbox_permissions": "require_escalated"}),
        ),
        ("execute_bash", {"command": "C-c"}, Action("i", "poll", args={"input": "C-c"})),
        ("apply_patch", ADD, Action("i", "write", paths=("a.py",), args={"content": "x = 1\n"})),
        ("shell", {"command": ["apply_patch", MOVE]}, Action("i", "edit", paths=("a", "b", "c"), args={"patch": MOVE})),
        (
            "str_replace_editor",
            {"command": "create", "path": "a", "file_text": "x"},
            Action("i", "write", paths=("a",), args={"content": "x"}),
        ),
        ("read_file", {"absolute_path": "/a"}, Action("i", "read", paths=("/a",))),
        ("Refund", {"order": 7}, Action("i", "Refund", args={"order": 7})),
        ("Bash", {"restart": True}, Action("i", "Bash", args={"restart": True})),
    ],
)
def test_what_a_call_means(name, arguments, expected):
    assert to_action("i", name, arguments) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Command: x\nDirectory: (root)\nOutput: no\nError: (none)\nExit Code: 2\nSignal: (none)\n"
            "Background PIDs: (none)\nProcess Group PGID: 7",
            Reply("no", 2),
        ),
        ("Output: one\nError: mine\nExit Code: 1\nProcess Group PGID: 7", Reply("one\nError: mine", 1)),
        ("Output: (empty)\nProcess Group PGID: 7\n\n<hook_context>Mind.</hook_context>", Reply("", 0)),
        (
            "Output too large. Showing part.\n<untrusted_context>\nOutput: 1\nExit Code: 2\n</untrusted_context>",
            Reply("1", 2, cut=True),
        ),
        ("Command rejected: not parsed", Reply("Command rejected: not parsed")),
    ],
)
def test_geminis_labels_come_off(text, expected):
    assert gemini_reply(text, failed=False, shell=True) == expected


def test_cut_output_is_marked():
    codex = "Exit code: 1\nWall time: 1 seconds\nOutput:\nTotal output lines: 9\n\na…5 tokens truncated…z"
    assert codex_reply(codex) == Reply("a…5 tokens truncated…z", 1, cut=True)
    claude = "<persisted-output>\nOutput too large (60KB).\n\nPreview (first 2KB):\na\n...\n</persisted-output>"
    assert claude_reply(claude, failed=False, shell=True) == Reply("a\n", 0, cut=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<ide_selection>Never.</ide_selection>Fix <b>this</b>.", "Fix <b>this</b>."),
        ("What does <system-reminder> mean?", "What does <system-reminder> mean?"),
        ("<command-message>fix</command-message>\n<command-args>not the tests</command-args>", "not the tests"),
        ("# Context from my IDE setup:\n## Open tabs\n## My request for Codex:\nGo.", "Go."),
        ("This session is being continued from a previous conversation. Never.", ""),
    ],
)
def test_a_persons_own_words(text, words):
    assert own_words(text) == words


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("Edit", {"old_string": "a", "new_string": "b"}),
        ("MultiEdit", {"edits": [{"old_string": "a", "new_string": "b"}]}),
        ("StrReplace", {"old_string": "a", "new_string": "b"}),
        ("edit", {"old_str": "a", "new_str": "b"}),
        ("edit", {"oldString": "a", "newString": "b"}),
        ("edit", {"edits": [{"oldText": "a", "newText": "b"}]}),
    ],
)
def test_an_edit_keeps_its_old_and_new_text(name, change):
    assert to_action("i", name, {"path": "f", **change}) == Action("i", "edit", paths=("f",), args=change)
