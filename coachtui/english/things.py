"""What a few words name: a command, some files, a piece of code or a tool."""

import re

from coachtui.english.words import CODE, Words, cue, lexicon, listed, low_at, meaning, past, stems, words_of
from coachtui.exact import commands
from coachtui.exact.paths import literal

Patterns = tuple[str, ...]

_PLACEHOLDER = r"<[^<>]+>|\[[^\[\]]+\]|\{[^{}]+\}|\.\.\.$|…|\$\w+"
_PROGRAM = r"[\w.~/][\w.+/-]*"
_FILE = r"[^\s]*[^\W\d][^\s]*\.[A-Za-z]\w{0,9}|\*?\.[A-Za-z][\w.*-]*|[A-Z][a-z]+file|LICEN[CS]E|CODEOWNERS|VERSION"
_FOLDER_NOUNS = ("directory", "folder", "dir", "package", "module", "tree")
_FILE_NOUNS = ("file", "files", "script", "tool", "command", "flag", *_FOLDER_NOUNS)
_AFTER_A_WORDY_ONE = ("", ",", "instead", "test", "build", "install", "exec")
_MOST_WORDS = 5


def has_placeholder(text: str) -> bool:
    samples = lexicon()["cues"]["placeholders"].split(", ")
    return bool(re.search(_PLACEHOLDER, text.replace("./...", ""))) or any(sample in text for sample in samples)


def is_program(word: str, *, wordy: bool = False) -> bool:
    words = words_of(re.sub(r"(?<=\d)\.\d+$", "", word))
    return bool(cue(words, 0, "programs") or (wordy and cue(words, 0, "wordy_programs")))


def command_at(words: Words, at: int, *, surely: bool = False) -> tuple[str, int]:
    """The command that is named here, and where its name ends. After a verb such as "run", it `surely` is one."""
    if at >= len(words):
        return "", at
    if words[at].low == CODE:
        return _written_command(words[at].text, surely), _past_noun(words, at + 1)
    first = words[at].text if "/" in words[at].text or words[at].text.startswith("-") else words[at].low
    is_script = re.fullmatch(r"\./\S+|\S+\.sh|\S+/\S+\.py|--\w[\w-]+", first)
    is_known = is_program(first, wordy=surely or low_at(words, at + 1) in _AFTER_A_WORDY_ONE)
    end = at + 1
    while end < min(len(words), at + _MOST_WORDS) and _goes_on(words, end, first):
        end += 1
    # An unknown word is a program only by the company that it keeps.
    is_likely = surely and end > at + 1 and words[at].text.islower() and not cue(words, at, "stop_words")
    if not (is_script or is_known or is_likely) or not re.fullmatch(rf"{_PROGRAM}|--\S+", first):
        return "", at
    return _written_command(" ".join([first, *(word.text for word in words[at + 1 : end])]), True), end


def _goes_on(words: Words, at: int, program: str) -> bool:
    word = words[at]
    if re.fullmatch(r"--?[A-Za-z][\w=-]*|\.", word.text):
        return True
    too_far = program == "git" and not is_program(words[at - 1].low)
    is_english = any(cue(words, at, name) for name in ("stop_words", "places", "conditions", "passes"))
    is_an_argument = bool(re.fullmatch(r"[a-z0-9][\w:./-]*", word.text))
    return is_an_argument and not (too_far or is_english or program.startswith("-"))


def _written_command(text: str, surely: bool) -> str:
    """As a pattern: without variables, placeholders, and whatever follows the first command."""
    text = re.sub(r"^(?:cd \S+ && |[A-Z_]+=\S* )+", "", text)
    text = re.split(r" (?:&&|\|\|?|;|2?>|#)", text)[0]
    parts = re.sub(_PLACEHOLDER, " ", text.replace(" ./...", "")).split()
    if parts and re.fullmatch(r"--\w[\w=-]+|-[a-z][\w=-]{4,}", parts[0]):
        return " ".join(["*", *parts])
    if not parts or not re.fullmatch(_PROGRAM, parts[0]) or re.search(r"[(){};]", text) or "=" in parts:
        return ""
    name = parts[0].rpartition("/")[2]
    has_flag = any(part.startswith("-") for part in parts[1:])
    is_script = name.endswith(".sh") or parts[0].startswith("./") or "bin/" in parts[0]
    if not (surely or has_flag or is_script or is_program(name, wordy=True)) or not name:
        return ""
    return " ".join([parts[0] if "bin/" in parts[0] else name, *parts[1:]])


def exactly(command: str) -> str:
    """An expression for what a pattern cannot say of a command: a pipe, a variable, a `*` that is meant as it is."""
    is_more = re.search(r" (?:&&|\|) |^[A-Z_]+=|^rm .* \*$", command)
    return ".*".join(map(re.escape, re.sub(_PLACEHOLDER, " ", command).split())) if is_more else ""


def called(commands: Patterns, words: Words, at: int) -> int:
    """Where a name for one of these commands ends, if it is in the command's own words: "applying", "debug builds"."""
    for command in (command.split() for command in commands if command[0] != "-"):
        verb, end = [word for word in command if word[0] != "-"][-1], at
        while f"--{low_at(words, end)}" in command:
            end += 1
        if verb in stems(low_at(words, end)) or (end > at and low_at(words, end) == f"{verb}s"):
            return end + 1
    return 0


def flag_given(flag: str) -> str:
    return rf"(?<!\S){re.escape(flag)}\b"


def imported(name: str) -> str:
    """An expression for an import of a library, in the common languages."""
    name = re.escape(name)
    return rf"""^\s*(?:import|from) {name}(?![\w-])(?! from)|(?:from |import |require\()["']{name}["'/]"""


def spellings(pattern: str) -> Patterns:
    """A pattern with the other usual ways to write it."""
    program, *rest = pattern.split()
    same = lexicon()["same"]
    found = [pattern]
    for group in same["programs"]:
        found += [" ".join([other, *rest]) for other in group if program in group]
    for group in same["flags"]:
        found += [pattern.replace(f" {flag}", f" {other}") for flag in group if flag in rest for other in group]
    if "--no-verify" in rest and (program == "*" or "commit" in rest):
        found.append("git commit -n")
    if program in commands.NODE_MANAGERS and rest[:1] == ["install"]:
        found.append(pattern.replace(" install", " i"))
    return tuple(dict.fromkeys(each for each in found if not re.fullmatch(r"\* -\w", each)))


def check_at(words: Words, at: int) -> tuple[str, int]:
    """As `command_at`, but "the tests" and "the linter" count too."""
    start = past(words, at, "determiners")
    family, end = meaning(words, start, "checks")
    if family is None:
        return command_at(words, at, surely=low_at(words, at) == CODE)
    bracketed = low_at(words, end) == "(" and low_at(words, end + 1) == CODE and low_at(words, end + 2) == ")"
    named = command_at(words, end + 1)[0] if bracketed else ""
    return (named, end + 3) if named else (family, end)


def files_at(words: Words, at: int) -> tuple[Patterns, int]:
    """The files that are named here, as path patterns, and where their name ends."""
    start = past(words, at, "determiners")
    if start >= len(words):
        return (), at
    word = words[start]
    text, noun = word.text.removeprefix("@").removeprefix("./"), low_at(words, start + 1)
    is_shaped = bool(re.fullmatch(_FILE, text)) or bool(re.search(r"[\w*]/|/[\w*]", text) and "://" not in text)
    if word.low == CODE and text and (is_shaped or re.search(r"\.\w+$", text) or re.fullmatch(r"[\w.*-]+", text)):
        is_call = re.search(r"\w\(.*\)$|\s-|=", text)
        if not is_call and (is_shaped or noun in _FILE_NOUNS or " " in text or text.isalpha()):
            return (_path_pattern(text, noun),), _past_noun(words, start + 1)
    kind, end = meaning(words, start, "files")
    if kind and not (word.text.isupper() and "." in word.text):
        return tuple(kind), _past_noun(words, end)
    is_named = noun in _FOLDER_NOUNS and not cue(words, start, "stop_words") and re.fullmatch(r"[\w.-]+", text)
    if word.low != CODE and (is_named or (is_shaped and not re.fullmatch(r"and/or|e\.g|i\.e", word.low))):
        return (_path_pattern(text, noun),), _past_noun(words, start + 1)
    return (), at


def _path_pattern(path: str, noun: str) -> str:
    pattern = literal(re.sub(r"<[^<>]+>", "*", path))
    if re.fullmatch(r"\.\w+", path) and (noun == "files" or (noun == "file" and path != ".env")):
        return f"{pattern}*" if path == ".env" else f"*{pattern}"
    # People name a path from wherever they are.
    return f"**/{pattern}" if "/" in pattern.rstrip("/") and not pattern.startswith(("/", "~", "**")) else pattern


def _past_noun(words: Words, at: int) -> int:
    return at + 1 if low_at(words, at) in _FILE_NOUNS else at


def code_at(words: Words, at: int) -> tuple[str, int]:
    """An expression for the piece of code that is named here, and where its name ends."""
    if at >= len(words):
        return "", at
    is_span = words[at].low == CODE
    noun = tuple(words[at + 1 : at + 2]) if words[at].text == "print" else ()
    own = (*words_of(words[at].text.lstrip("#/@ ")), *noun) if is_span else words
    known, end = meaning(own, 0 if is_span else at, "code")
    if known and is_span and end == len(own):
        end = at + 1 + (low_at(words, at + 1) in ("type", "types", "statements", "calls"))
    elif known and (is_span or (end == at + 1 and not _stands_alone(words, at))):
        known = None
    if not known:
        text = words[at].text.removeprefix("# ").removeprefix("// ")
        marks = (
            r"\w[.:]+ ?[A-Za-z*]|[(\[!#@]|[a-z][A-Z]|^[A-Z][a-z]+$|\w \w+:$|^<\w+>$|^from \S+ import \w"
            if is_span
            else r"\w\(\)$"
        )
        is_file = re.fullmatch(r"[\w./-]+\.(?:md|json|ya?ml|toml|[jt]sx?|py|rs|go|css|html|txt|lock|sh)|[^(]*/.*", text)
        if not re.search(marks, text) or is_file or len(text) < 3:
            return "", at
        known, end = [text], at + 1
    return "|".join(map(_expression, known)), end


def _stands_alone(words: Words, at: int) -> bool:
    """An everyday word such as "any" is code only where it governs nothing."""
    ends = low_at(words, at + 1) in ("", ",", "in", "here", "anywhere")
    return words[at].low not in ("any", "try", "except", "async") or (ends and words[at].low == "any")


def _expression(code: str) -> str:
    """The arguments of a call and the parameters of a type are only examples."""
    head = (
        re.sub(r"(?<=[\w!][(\[]).*|(?<=\.)\*$|\.\.\..*", "", code) if not code.startswith("#") else code.rstrip(".)]")
    )
    head = head.removesuffix(">") if head.startswith("<") and head != "<any>" else head
    body = re.escape(head).replace(r"\ ", r"\s*" if ":" in head else " ")
    return r"(?<![\w-])" * head[0].isalnum() + body + r"(?![\w-])" * head[-1].isalnum()


def tool_at(words: Words, at: int) -> tuple[str, int]:
    name = words[at].text if at < len(words) else ""
    is_tool = re.fullmatch(r"[a-z]+(?:_+[a-z]+)+", name) or (name[:1].isupper() and low_at(words, at + 1) == "tool")
    return (name, _past_noun(words, at + 1)) if is_tool else ("", at)


def branches_at(words: Words, at: int) -> tuple[Patterns, int]:
    found: list[str] = []
    end = at
    while (place := past(words, at, "determiners")) < len(words):
        names = words[place].text.removeprefix("origin/").split("/")
        is_called_one = low_at(words, place + 1) in ("branch", "branches")
        if words[place].low == "default" and is_called_one:
            names = list(listed("main_branches"))
        elif not (set(names) <= set(listed("branches")) or (is_called_one and words[place].low == CODE)):
            break
        found += names
        end = place + 1 + is_called_one
        if low_at(words, end) not in ("or", "and", ",", "/"):
            break
        at = end + 1
    return tuple(found), end
