"""What a command's output says of how it went. Exit codes mislead both ways, so the text counts too."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coachtui.events import Result
from coachtui.own_holds import without_holds
from coachtui.shell import programs
from coachtui.shell.command import Command
from coachtui.text import digest, inert, one_line

LINE_LIMIT = 300

# Best first: the machine's own refusals are root causes, and a test's summary is only their effect.
_ERROR_LINES = (
    r"command not found|: not found$|No module named|Cannot find (?:module|package)|[Oo]peration not permitted"
    r"|[Pp]ermission denied|[Rr]ead-only file system|[Cc]ould not resolve host|no such host|[Nn]etwork is unreachable",
    r"^(?:FAILED|FAIL:|ERROR:|--- FAIL:|panic:) |(?<=^\* What went wrong:\n)(?!Execution failed)\S",
    r"^(?:E +)?[\w.]{0,80}(?:Error|Exception)(?: \[\w+\])?(?::|$)",
    r"(?:^|: )(?:[Ee]rror|ERROR|[Ff]atal(?: error)?|FATAL|E)(?:\[\w+\]| TS\d+)?: |^npm (?:error|ERR!) |\*\*\* "
    r"|: No such file or directory$|syntax error|Segmentation fault|^FAIL\b",
    r"^\s?ERR_[A-Z_]+\s|^error (?:[A-Z]\w+ \"|connecting to )|^Usage Error: |^The following paths are ignored"
    r"|\A(?:PreToolUse\b|Blocked: |BLOCKED: )"
    r"|^(?:GraphQL|FAILURE): |^(?:\S{1,12} )?\[?ERROR\]? "
    r"|^(?:[Uu]nknown|[Uu]nrecognized) (?:\w+ )?(?:flag|command|option|argument|field)|^flag provided but not"
    r"|^no such service: |^the input device is not a TTY",
)
_EXCEPTION = 2  # of several, the last is the one that ended the program
_COMPLAINS = (
    r"(?i)\b(?:error|cannot|can't|unable|invalid|denied|refus\w+|reject\w+|forbid\w+|block\w+|disabled|disallowed"
    r"|unsupported|illegal|unknown|unrecognized"
    r"|prohibited|restricted|violat\w+|policy|needs|requires?|failed|must|please|instead|only|not|no)\b"
)
# These exit with 1 to answer "no".
_ANSWERING = frozenset(
    {"grep", "egrep", "fgrep", "rg", "ag", "diff", "cmp", "test", "[", "[[", "which", "type", "command", "pgrep"}
    | {
        "ps",
        "pkill",
        "lsof",
        "false",
        "git grep",
        "git diff",
        "git check-ignore",
        "git merge-base",
        "git config",
        "xargs",
    }
)
_MASKING = frozenset({"pipe", "sequence", "or", "lines", "loop", "substitution", "background"})
_BROKEN_PIPE = 141
_REJECTS = (
    r'(?i)^(?!warning).*\b(?:illegal|invalid|unknown|unrecognized|bad|parse|not (?:a|allowed|supported))\b|^\d+: "'
)
_DID_NOTHING = ("No projects matched the filters",)  # and says so with exit code 0
# A shell's start-up files, and what the host or Xcode runs around every command. Their troubles are not the command's.
_AROUND_EVERY_COMMAND = (
    r"(?m)^(?:(?:/etc/[\w./-]{1,80}|/\S{1,200}/(?:\.\w{0,8}(?:rc|profile|shenv)|(?:shellenv|nvm)\.sh|[\w-]{1,40}\.zsh))"
    r":(?: line )?\d+: .*|.{0,200}/(?:claude[\w-]{0,12}[/-]cwd|xcrun_db)\b.*)\n?"
)
# The marks that `cat -n`, `grep`, and a diff put before a line of a file.
_OF_A_FILE = r"\d+[ :-]|[\w./-]+\.\w+(?:[:-]\d+[:-]|:\S)|[+-]"
_ERROR_FIELD = r'\{[^{}]{0,200}?"(?:error|detail)": ?"((?:[^"\\]|\\.){1,1000})'


class Failure(NamedTuple):
    line: str
    """The line of output that says best what went wrong."""
    signature: str
    """Equal for failures that differ only in operands, quoted names, numbers and paths."""


def hides_exit_codes(command: Command) -> bool:
    return not _MASKING.isdisjoint(command.shapes)


def _is_brief(text: str) -> bool:
    """Whether an output is a message, and not a report or a file."""
    return len(text) <= 1000 and text.count("\n") < 6


def diagnostics_of(command: Command, result: Result) -> str:
    """The part of the output that may be the command's own complaint, and not a file that it showed."""
    if result.outcome == "refused" or (not command.calls and result.exit_code == 0):
        return ""
    text = without_holds(inert(result.output)).strip()
    if any(words in text for words in ("not permitted", "not found", "ermission denied")):
        text = re.sub(_AROUND_EVERY_COMMAND, "", text).strip()
    speakers = [call for call in command.calls if not programs.is_builtin(call.tool) or programs.shows_text(call)]
    if not speakers or not all(programs.shows_text(call) for call in speakers):
        return text
    if (result.exit_code != 0 and _is_brief(text)) or _opens_with_a_rejection(command, text):
        return text
    names = {call.name for call in command.calls} | {call.program for call in command.calls}
    if not any(f"{name}: " in text for name in names):
        return ""
    return "\n".join(
        line
        for line in text.split("\n")
        if (parts := line[:LINE_LIMIT].split(": ", 3)[:-1])
        and (parts[0] in names or (parts[0].endswith("sh") and names.intersection(parts[1:])))
    )


def is_shown(line: str, command: Command) -> bool:
    """Whether a line comes from a file that one of the calls displayed, going by the marks before it."""
    readers = (call for call in command.calls if not (call.fed_by or programs.is_builtin(call.tool)))
    return re.match(_OF_A_FILE, line) is not None and any(map(programs.shows_text, readers))


def complains(line: str) -> bool:
    return re.search(_COMPLAINS, line[:LINE_LIMIT]) is not None


def _opens_with_a_rejection(command: Command, text: str) -> bool:
    """Whether the output of a command that shows text is a message of its own instead."""
    opening = text[:LINE_LIMIT].partition("\n")[0]
    if len(text) > 1500:
        return False
    if not re.match(r"(?i)error\b|fatal: |unknown |GraphQL: |no such service: ", opening):
        return bool(_own_complaint(command, opening))
    if any(call.name in ("git", "gh") or "compose" in call.args[:1] for call in command.calls[:1]):
        return True  # what these show never begins so
    options = re.findall(r"""['"](-[\w-]{1,40})['"]""", opening)
    return any(option in call.args for call in command.calls for option in options)


def _own_complaint(command: Command, diagnostics: str) -> str:
    """One of the first lines, if in it a program says by its name that something is wrong."""
    names = {call.program for call in command.calls}
    for line in diagnostics[: LINE_LIMIT * 3].split("\n")[:3]:
        speaker, _, words = line.partition(": ")
        if speaker.count(" ") < 2 and speaker.partition(" ")[0] in names and re.search(_REJECTS, words):
            return one_line(line, LINE_LIMIT)
    return ""


def _tool_error(diagnostics: str) -> str:
    """A tool's error comes first, and what it was given may follow. A heading is joined to the next line."""
    heading, *rest = diagnostics[: LINE_LIMIT * 2].split("\n")
    return one_line(" ".join([heading, *rest[: heading.endswith(":")]]), LINE_LIMIT)


def error_line(diagnostics: str) -> str:
    """The line that looks most like the cause of a failure; empty if none looks like one."""
    for rank, pattern in enumerate(_ERROR_LINES):
        starts = [match.start() for match in matches_in(diagnostics, pattern)]
        for start in reversed(starts) if rank == _EXCEPTION else starts:
            line = line_at(diagnostics, start)
            if rank or not re.search(r"(?i)warning\b", line):
                return line
    return ""


def matches_in(output: str, pattern: str) -> Iterator[re.Match[str]]:
    """As `re.finditer`, with `^` and `$` for each line, and quick where there is none."""
    from coachtui.shell.wordings import may_match

    return re.finditer(pattern, output, re.MULTILINE) if may_match(pattern, output) else iter(())


def line_at(text: str, position: int) -> str:
    """The line around a position. A very long one is cut so that the position stays in it."""
    start = max(text.rfind("\n", 0, position) + 1, position - LINE_LIMIT + 80)
    return one_line(text[start : start + LINE_LIMIT].partition("\n")[0], LINE_LIMIT)


def failure_of(command: Command, result: Result, diagnostics: str) -> Failure | None:
    line = _reason(command, result, diagnostics)
    return Failure(line, signature_of(line, command)) if line else None


def _reason(command: Command, result: Result, diagnostics: str) -> str:
    code = result.exit_code
    if result.outcome == "timeout":
        return "timed out"
    if diagnostics.startswith(_DID_NOTHING):
        return line_at(diagnostics, 0)
    if result.outcome != "ran" or (code == 0 and not hides_exit_codes(command)):
        return ""
    if code != 0 and (field := re.match(_ERROR_FIELD, diagnostics)):
        return one_line(re.sub(r"\\(.)", r"\1", field[1].replace("\\n", " ")), LINE_LIMIT)
    if code and diagnostics and not command.calls:
        return _tool_error(diagnostics)
    if line := error_line(diagnostics) or _own_complaint(command, diagnostics):
        return line
    if code in (0, _BROKEN_PIPE):
        return ""
    if code is None:
        # With no code to go by, only a short message in negative words is taken for a refusal.
        first = one_line(diagnostics.partition("\n")[0], LINE_LIMIT)
        is_prose = first.count(" ") > 1 and not re.match(r"(?i)[(#]|warning|note\b", first)
        return first if is_prose and _is_brief(diagnostics) and complains(first) else ""
    asked = any(call.tool in _ANSWERING or programs.head(call) in _ANSWERING for call in command.calls)
    if asked and code in (1, 123) and all(programs.only_looks(call) for call in command.calls[-1:]):
        return ""
    lines = [line for line in diagnostics.split("\n") if line.strip()]
    complaints = [line for line in lines[-6:] if complains(line)]
    return one_line((complaints[:1] or lines[-1:] or [f"exit status {code}"])[0], LINE_LIMIT)


def signature_of(line: str, command: Command) -> str:
    operands = {arg for call in command.calls for arg in call.args if len(arg) > 2}
    line = re.sub(r"(?<!\w)(?:'[^']*'|\"[^\"]*\"|`[^`]*`)", "_", line)
    words = ("_" if word.strip(":,.") in operands or "/" in word else word for word in line.split())
    return digest(re.sub(r"\w*\d\w*", "0", " ".join(words)))
