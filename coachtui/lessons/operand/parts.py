"""The part of a command that an error names, and the later commands that have that part too."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.lessons import traps
from coachtui.shell import paths, programs
from coachtui.shell.command import Call
from coachtui.steps import effects, entities
from coachtui.steps.step import Step
from coachtui.text import digest

_WORD = r"[A-Za-z][\w:.-]{0,40}"
_FLAG = r"--?[A-Za-z][\w-]{0,40}"
_QUOTED = r"""(?<!\w)['"`‘“]([^'"`’”]{1,80})['"`’”]"""
# The speaker's own name, and what it would have taken.
_BESIDE_THE_POINT = r"^[^:]{1,80}: error: |(?i:\(choose from|did you mean|\[possible|expected one of).*"
_RUN = ("run", "run-script", "-s", "--silent")
_SELECTS = r"-[wrCFf]$|--(?:workspaces?|ws|filter|recursive|prefix|cwd|dir|if-present)\b"
_UNDER_WORK = ("go run", "cargo run", "dotnet run", "swift run")
_SOURCE_FILE = r"(?!.*\b(?:dist|build|out|target|node_modules|tmp|\.?venv)/)[\w./-]+\.(?:sh|py|[cm]?[jt]s|rb|pl)"


class Wordings(NamedTuple):
    """The provider's patterns, by what they say of the part that the line names."""

    no_part: Sequence[str]
    no_script: Sequence[str]
    no_file: Sequence[str]
    broken: Sequence[str]
    ignored: Sequence[str]


class Part(NamedTuple):
    role: str
    """`flag`, `value`, `word`, `text` (inside an argument), `script`, `file` (to be run), `ignored` or `command`."""
    subject: str
    """The program, with the subcommands that stand before the part."""
    name: str
    place: str = ""
    """Stands for the runner, machine and search path, and for a script also the folder and the packages chosen."""
    option: str = ""
    """Of which it is the value."""


def named(step: Step, wordings: Wordings) -> Iterator[tuple[Part, Call, str]]:
    """The parts that a failure blames, each with its call and the line that names it."""
    for find, patterns in zip((_parts, _script, _file, _command, _ignored), wordings, strict=True):
        for line in traps.lines_saying(step, patterns):
            for call in _suspects(step, line):
                if found := list(find(call, line, step)):
                    yield from ((part._replace(place=_place(part, call, step)), call, line) for part in found[:3])
                    return


def _suspects(step: Step, line: str) -> list[Call]:
    """The likeliest first. The agent's own code, and the program that it is writing, teach nothing."""
    calls = [call for call in step.command.calls[:60] if not (programs.is_builtin(call.tool) or call.source)]
    speaking = [call for call in calls if line.startswith((f"{call.name}:", f"{call.program}:"))]
    blamed = effects.blamed_call(step)
    likely = speaking or sorted(calls, key=lambda call: (call is not blamed, call.wrapper))
    return [call for call in likely if programs.head(call) not in _UNDER_WORK]


def _subject(call: Call, index: int) -> str:
    """What follows `--` is for another program."""
    return programs.head(Call(call.program, call.args[:index])) + " --" * ("--" in call.args[:index])


def _parts(call: Call, line: str, step: Step) -> Iterator[Part]:
    if known := _unnamed(call, line):
        yield from known
        return
    complaint = re.sub(_BESIDE_THE_POINT, "", line)
    quoted = re.findall(_QUOTED, complaint)
    said = quoted or ([] if " -" in complaint else re.findall(r": (\S+)$", complaint))
    values, flags, words = [], [], []
    for index, arg in enumerate(call.args[:40]):
        if wrong := [(option, value) for option, value in _values(call, index) if value in said]:
            values += [Part("value", _subject(call, index), value, option=option) for option, value in wrong]
        elif flag := _flag_named(arg, complaint, quoted):
            flags.append(Part("flag", _subject(call, index), flag))
        elif index < 3 and _is_word_named(call, index, complaint):
            words.append(Part("word", _subject(call, index), arg))
    if values:  # a path or a sentence will not come again, and the option itself is sound
        yield from (part for part in values[:1] if re.fullmatch(r"[\w:.@+-]{1,40}", part.name))
        return
    texts = [Part("text", call.program, text) for text in quoted if _has_text(call, text) and not text.isalnum()]
    yield from flags or words[-1:] or texts[:1]


def _values(call: Call, index: int) -> list[tuple[str, str]]:
    """If an argument is an option: itself with each item of its value."""
    option, equals, value = call.args[index].partition("=")
    value = value if equals else "".join(call.args[index + 1 : index + 2])
    is_given = re.fullmatch(_FLAG, option) and not value.startswith("-")
    return [(option, item) for item in dict.fromkeys((*value.split(",")[:20], value))] if is_given else []


def _flag_named(arg: str, line: str, quoted: list[str]) -> str:
    flag = arg.partition("=")[0]
    if not re.fullmatch(_FLAG, flag):
        return ""
    # getopt and others leave out the dashes, and name one letter of a bundle.
    bare = [name.lstrip("-").partition("=")[0] for name in (*quoted, *re.findall(r"(?:--|:) (\S+)$", line))]
    if traps.mentions(line, flag) or flag.lstrip("-") in bare:
        return flag
    if flag.startswith("--"):
        return flag if line.endswith("-- -") else ""
    letter = next((name for name in bare if len(name) == 1 and name in flag[1:]), "")
    is_a_word = len(flag) > 5 or (len(flag) == 5 and flag[1] == letter)  # as `-name` is
    return letter and (flag if is_a_word else f"-{letter}")


def _is_word_named(call: Call, index: int, line: str) -> bool:
    leading = all(re.fullmatch(_WORD, arg) for arg in call.args[: index + 1])
    return leading and "." not in call.args[index] and traps.mentions(line.partition(" for ")[0], call.args[index])


def _has_text(call: Call, text: str) -> bool:
    return any(re.search(rf"(?<![\\^]){re.escape(text)}", arg) and arg != text for arg in call.args[:40])


def _unnamed(call: Call, line: str) -> list[Part]:
    """A few common errors name what was misread, or nothing at all, and not the part at fault."""
    if call.name == "sed" and re.search(r'^sed: (?:\d+: "|-I or -i)', line) and _has_flag(call, "sed", "-i"):
        return [Part("flag", "sed", "-i")]
    if line.startswith("head: illegal line count -- -"):
        return [Part("text", "head", "-n -")]
    groups = re.findall(r"\(\?<?[=!]", " ".join(call.args)) if "look-around" in line else []
    return [Part("text", call.program, group) for group in groups[:1]]


def _script(call: Call, line: str, step: Step) -> Iterator[Part]:
    said = re.findall(_QUOTED, line) or line.rstrip(".").split()[-2:]
    for index, arg in enumerate(call.args[:12]):
        if arg in said and re.fullmatch(_WORD, arg) and arg not in _RUN:
            yield Part("script", _runner(call, index), arg)


def _runner(call: Call, index: int) -> str:
    """`npm run lint` is `npm lint` to us. To bun, though, `test` and `build` are commands of its own."""
    is_buns_own = call.name == "bun" and call.args[index] in ("test", "build") and "run" in call.args[:index]
    return f"{call.program} run" if is_buns_own else call.program


def _file(call: Call, line: str, step: Step) -> Iterator[Part]:
    path = programs.head(call).rpartition(" ")[2].removeprefix("./")
    if call.entry and path in line and re.fullmatch(_SOURCE_FILE, path) and "/" in path[1:] and path[0] != "/":
        yield Part("file", "", path)


def _command(call: Call, line: str, step: Step) -> Iterator[Part]:
    if call is effects.blamed_call(step) and effects.is_brief(step) and " " in programs.head(call) and not call.entry:
        flags = [part for part in _parts(call, line, step) if part.role == "flag"]
        yield from flags or [Part("command", programs.head(call), "")]


def _ignored(call: Call, line: str, step: Step) -> Iterator[Part]:
    listed = step.diagnostics.partition(line)[2].split("\n")[1:6]
    yield from (Part("ignored", "git add", path) for path in listed if path and _adds(call, path))


def _adds(call: Call, path: str) -> bool:
    given = (paths.join(call.cwd, arg) for arg in call.args)
    return "add" in call.args[:4] and any(f"/{path.strip('/')}/" in f"/{each}/" for each in given)


def _place(part: Part, call: Call, step: Step) -> str:
    found = [call.remote, call.runner, call.env.get("PATH", "")] if part.role != "ignored" else []
    if part.role in ("script", "file"):
        found.append(traps.folder_of(call, step))
    if part.role == "script":
        index = call.args.index(part.name)
        own = call.args[index + 1 : (*call.args, "--").index("--")]
        found += [arg for arg in call.args[:index] if arg not in _RUN]
        found += own if any(re.match(_SELECTS, arg) for arg in own) else ()
    return digest(repr(found)) if any(found) else ""


def _has_flag(call: Call, subject: str, flag: str) -> bool:
    for index, arg in enumerate(call.args[:40]):
        bundled = len(flag) == 2 and re.fullmatch(r"-[A-Za-z]{2,4}", arg) and flag[1] in arg
        if (bundled or arg.partition("=")[0] == flag) and _subject(call, index) == subject:
            return call.args[index + 1 : index + 2] != ("",)  # BSD's `sed -i ''`
    return False


def has(call: Call, part: Part, step: Step) -> bool:
    """Whether a call has a part that failed, in the same position and place."""
    places = [index for index, arg in enumerate(call.args[:40]) if arg == part.name]
    match part.role:
        case "flag":
            found = _has_flag(call, part.subject, part.name)
        case "value":
            given = (i for i, _ in enumerate(call.args[:40]) if (part.option, part.name) in _values(call, i))
            found = any(_subject(call, index) == part.subject for index in given)
        case "word":
            found = any(_subject(call, index) == part.subject for index in places[:1])
        case "text":
            found = call.program == part.subject and _has_text(Call("", (f"{' '.join(call.args)} ",)), part.name)
        case "script":
            found = any(_runner(call, index) == part.subject for index in places[:1])
        case "file":
            found = bool(call.entry) and programs.head(call).rpartition(" ")[2].removeprefix("./") == part.name
        case "ignored":
            found = _adds(call, part.name) and not {"-f", "--force"}.intersection(call.args)
        case _:
            found = programs.head(call) == part.subject and "--help" not in call.args
    return found and _place(part, call, step) == part.place


def entities_of(part: Part, call: Call) -> list[str]:
    """As narrow as they can be, so that most commands recall nothing."""
    flag = f"flag:{call.name} {part.option or part.name}"
    if flag in entities.flags(call):
        return [flag]
    if part.role in ("flag", "text") or programs.head(call).startswith(f"{part.subject} {part.name} "):
        return [f"program:{call.name}"]
    heads = [programs.head(call), part.subject if part.role == "ignored" else ""]
    if part.role == "script":
        heads += [f"{call.name} {part.name}", f"{call.name} run {part.name}"]
    return [f"run:{head}" for head in heads if head]


def in_words(part: Part, call: Call) -> str:
    if part.role == "script":
        return " ".join((call.program, *call.args[: call.args.index(part.name) + 1]))
    if part.role == "text":
        return f"{part.subject} …{part.name}…"
    return " ".join(filter(None, (part.subject, part.option, part.name)))
