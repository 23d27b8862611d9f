"""The part of a command that an error names, and the later commands that have that part too."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.lessons import traps
from coachtui.lessons.operand.places import MANY_TARGETS, RUN, addressed, as_written, place_of
from coachtui.shell import paths, programs
from coachtui.shell.command import Call
from coachtui.steps import effects, entities
from coachtui.steps.step import Step
from coachtui.text import one_line

_WORD = r"[A-Za-z][\w:.-]{0,40}"
_FLAG = r"--?[A-Za-z][\w-]{0,40}"
_QUOTED = r"""(?<!\w)['"`‘“]([^'"`’”]{1,80})['"`’”]"""
# The speaker's own name, and what it would have taken.
_BESIDE_THE_POINT = r"^[^:]{1,80}: error: |(?i:\(choose from|did you mean|\[possible|expected one of).*"
_TAKES_ANY_TEXT = ("-e", "--regexp")
_TOGETHER = r"\b(?:with|without|when|unless) \W?--?\w"
_NAMES_A_PART = r"--?\w[\w-]+|-[pwF]"
_OTHER_SPELLING = {"python": "python3", "python3": "python"}
_EMPTY_SUFFIX = "-i ''"
_UNDER_WORK = ("go run", "cargo run", "dotnet run", "swift run")  # the parts are those of a program being written
_SOURCE_FILE = r"(?!.*\b(?:dist|build|out|target|node_modules|tmp|\.?venv)/)[\w./-]+\.(?:sh|py|[cm]?[jt]s|rb|pl)"


class Wordings(NamedTuple):
    """The provider's patterns, by what they say of the part that the line names."""

    no_part: Sequence[str]
    no_script: Sequence[str]
    no_file: Sequence[str]
    broken: Sequence[str]
    ignored: Sequence[str]
    no_name: Sequence[str] = ()


class Part(NamedTuple):
    role: str
    """`flag`, `value`, `word`, `text` (inside an argument), `script`, `file` (to be run), `ignored`, `command`, or
    `name` (of a package, service, scheme or other thing that the project declares)."""
    subject: str
    """The program, with the subcommands that stand before the part."""
    name: str
    place: str = ""
    option: str = ""
    """Of which it is the value."""
    verb: str = ""
    """A further subcommand that the error's usage line shows it to be about."""


def named(step: Step, wordings: Wordings) -> Iterator[tuple[Part, Call, str]]:
    """The parts that a failure blames, each with its call and the line that names it."""
    for find, patterns in zip((_parts, _script, _file, _command, _ignored, _name), wordings, strict=True):
        for line in traps.lines_saying(step, patterns):
            for call in _suspects(step, line):
                if programs.head(call) in _UNDER_WORK and find is not _name:
                    continue
                if found := list(find(call if find is _file else addressed(call), line, step)):
                    yield from ((_placed(part, call, step), call, line) for part in found[:3])
                    return


def _placed(part: Part, call: Call, step: Step) -> Part:
    usage = rf"{re.escape(part.subject)} ([a-z][\w-]*) (?:[\[<]|--help)"
    verbs = re.findall(usage, step.diagnostics[:3000]) if part.role in ("flag", "value") else []
    verb = next((verb for verb in verbs if verb in call.args), "")
    return part._replace(place=place_of(part.role, part.name, call, step), verb=verb)


def _suspects(step: Step, line: str) -> list[Call]:
    """The likeliest first. The agent's own code teaches nothing."""
    calls = [call for call in step.command.calls[:60] if not (programs.is_builtin(call.tool) or call.source)]
    calls = [call for call in calls if not effects.is_cleared(step, call)]
    speaking = [call for call in calls if line.startswith((f"{call.name}:", f"{call.program}:"))]
    blamed = effects.blamed_call(step)
    return speaking or sorted(calls, key=lambda call: (call is not blamed, call.wrapper))


def _subject(call: Call, index: int) -> str:
    """What follows `--` is for another program."""
    return programs.head(Call(call.program, call.args[:index])) + " --" * ("--" in call.args[:index])


def _parts(call: Call, line: str, step: Step) -> Iterator[Part]:
    if known := _unnamed(call, line):
        yield from known
        return
    complaint = re.sub(_BESIDE_THE_POINT, "", line)
    if re.search(_TOGETHER, complaint):  # each of the two is sound
        return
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
    odd = [text for text in quoted if len(text) > 1 and not text.isalnum()]
    texts = [Part("text", call.program, text) for text in odd if _has_text(call, text)]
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
    if index and re.search(r"(?i)un(?:expected|recognized) argument", line):  # one too many, whatever it is
        return False
    leading = all(re.fullmatch(_WORD, arg) for arg in call.args[: index + 1])
    return leading and "." not in call.args[index] and traps.mentions(line.partition(" for ")[0], call.args[index])


def _spelt(call: Call) -> str:
    return " ".join(arg or "''" for arg in call.args[:40])


def _has_text(call: Call, text: str) -> bool:
    return any(re.search(rf"(?<![\\^]){re.escape(text)}", arg) and arg != text for arg in call.args[:40])


def _unnamed(call: Call, line: str) -> list[Part]:
    """A few common errors name what was misread, or nothing at all, and not the part at fault."""
    if call.name == "sed" and re.search(r'^sed: (?:\d+: "|-I or -i)', line) and _has_flag(call, "sed", "-i"):
        return [Part("flag", "sed", "-i")]
    if line.startswith("sed: can't read") and _EMPTY_SUFFIX in _spelt(call):  # GNU's, given BSD's `-i ''`
        return [Part("text", "sed", _EMPTY_SUFFIX)]
    if "not a TTY" in line and _has_flag(call, programs.head(call), "-t"):
        return [Part("flag", programs.head(call), "-t")]
    if line.startswith("rg: error parsing flag -E"):  # grep's flag for patterns is its flag for encodings
        return [Part("flag", "rg", "-E")]
    if line.startswith("head: illegal line count -- -"):
        return [Part("text", "head", "-n -")]
    groups = re.findall(r"\(\?<?[=!]", " ".join(call.args)) if "look-around" in line else []
    return [Part("text", call.program, group) for group in groups[:1]]


def _script(call: Call, line: str, step: Step) -> Iterator[Part]:
    said = re.findall(_QUOTED, line) or line.rstrip(".").split()[-2:]
    for index, arg in enumerate(call.args[:12]):
        if arg in said and re.fullmatch(_WORD, arg) and arg not in RUN:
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


def _name(call: Call, line: str, step: Step) -> Iterator[Part]:
    said = re.findall(_QUOTED, line) + re.findall(r": (\S+)$", line)
    named = [(option, name) for option, name in _names_in(call) if name in said and re.fullmatch(r"[\w:@/.-]+", name)]
    # An error names the package first, and then what that lacks.
    for option, name in sorted(named, key=lambda pair: said.index(pair[1]))[-1:]:
        yield Part("name", _family(call), name, option=option)


def _names_in(call: Call) -> list[tuple[str, str]]:
    """What may name a thing, each with the option that it follows, if any."""
    options = [index for index, arg in enumerate(call.args[:40]) if re.fullmatch(_NAMES_A_PART, arg.partition("=")[0])]
    values = [pair for index in options for pair in _values(call, index)]
    given = effects.operands(call).difference(value for _, value in values)
    operands = [("", arg) for arg in call.args[:40] if arg in given]
    return values + (operands[:1] if call.wrapper else operands)  # the rest is the wrapped command's


def _family(call: Call) -> str:
    """`docker compose logs` knows the same services as `docker compose up`."""
    return programs.head(call).rsplit(" ", 1)[0]


def _has_flag(call: Call, subject: str, flag: str) -> bool:
    for index, arg in enumerate(call.args[:40]):
        bundled = len(flag) == 2 and re.fullmatch(r"-[A-Za-z]{2,4}", arg) and flag[1] in arg
        is_text = index > 0 and call.args[index - 1] in _TAKES_ANY_TEXT
        if (bundled or arg.partition("=")[0] == flag) and not is_text and _subject(call, index) == subject:
            return call.args[index + 1 : index + 2] != ("",)  # BSD's `sed -i ''`
    return False


def has(written: Call, part: Part, step: Step) -> bool:
    """Whether a call has a part that failed, in the same position and place."""
    call = written if part.role == "file" else addressed(written)
    if part.verb and part.verb not in call.args:
        return False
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
            found = call.program == part.subject and _has_text(Call("", (f"{_spelt(call)} ",)), part.name)
        case "script":
            found = any(_runner(call, index) == part.subject for index in places[:1])
        case "name":
            found = _family(call) == part.subject and (part.option, part.name) in _names_in(call)
        case "file":
            found = bool(call.entry) and programs.head(call).rpartition(" ")[2].removeprefix("./") == part.name
        case "ignored":
            found = _adds(call, part.name) and not {"-f", "--force"}.intersection(call.args)
        case _:
            found = programs.head(call) == part.subject and "--help" not in call.args
    return found and place_of(part.role, part.name, written, step) == part.place


def entities_of(part: Part, written: Call) -> list[str]:
    """As narrow as they can be, so that most commands recall nothing."""
    call, flag = addressed(written), part.option or part.name
    if f"flag:{call.name} {flag}" in entities.flags(call):
        names = (call.name, written.name, *(() if programs.shows_text(call) else _OTHER_SPELLING))
        return [f"flag:{name} {flag}" for name in dict.fromkeys(names)]
    if part.role == "file":
        return [f"run:{programs.head(written)}"]
    if call is not written:
        head = programs.head(written)
        return [f"run:{head}", f"run:{_OTHER_SPELLING.get(written.name, written.name)} {head.partition(' ')[2]}"]
    is_deep = programs.head(call).startswith(f"{part.subject} {part.name} ")
    if part.role in ("flag", "text", "name") or is_deep or call.name in MANY_TARGETS:
        return [f"program:{call.name}"]
    heads = [programs.head(call), part.subject if part.role == "ignored" else ""]
    if part.role == "script":
        heads += [f"{call.name} {part.name}", f"{call.name} run {part.name}"]
    return [f"run:{head}" for head in heads if head]


def in_words(part: Part, written: Call, step: Step) -> str:
    """In backticks. A hook may have put another program in front, and then the usage line is that one's."""
    call = addressed(written)
    if part.role == "script":
        words = " ".join((call.program, *call.args[: call.args.index(part.name) + 1]))
    elif part.role == "text":
        words = f"{part.subject} …{part.name}…"
    else:
        subject = programs.head(call) if part.role == "name" else part.subject
        words = " ".join(filter(None, (subject, part.verb, part.option, part.name)))
    front = re.search(rf"(?m)^[Uu]sage: ([a-z][\w-]*) {re.escape(call.name)} ", step.diagnostics[:3000])
    is_hidden = front is not None and front[1] not in call.wrappers and front[1] not in call.args
    aside = f", which ran as `{front[1]} {call.name}`," if front and is_hidden else ""
    words = f"`{one_line(words, 80)}`"
    return words if part.role == "file" else as_written(words, written) + aside
