"""A verb with what it is done to, and lists of such: "edit `a.py` or the tests, force push, or run `make clean`"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coachtui.english import things
from coachtui.english.words import (
    CODE,
    JOINERS,
    PAUSES,
    Words,
    clause_end,
    clause_start,
    cue,
    ends_phrase,
    listed,
    low_at,
    meaning,
    past,
    words_of,
)
from coachtui.exact.commands import NODE_MANAGERS
from coachtui.exact.rule import Exact

ANY_VERB = frozenset({"run", "write", "change"})
"""For a thing that is banned with no verb."""
CHANGING = frozenset({"change"})
_VERBS = ("run", "write", "change", "remove", "create", "read")
_NO_OBJECT = ("anything", "changes", "it", "them", "this", "that", "code", "work", "yet")
_KEYWORDS = ("print", "assert", "require", "import", "let", "class", "global", "exec", "new", "await", "for", "str")
_VERSION = r'^\s*"?version"?\s*[:=]\s*"\d[^"]*'
_CODE_NOUNS = ("comments", "calls", "statements", "syntax", "casts", "assertions", "directives", "macro", "blocks")
UNTOUCHED = ("alone", "untouched", "unchanged", "as", "intact")
_TASKS = ("install", "add", "run", "test", "build", "exec")
_READERS = ("cat", "grep", "head", "tail", "less", "sed")


class Act(NamedTuple):
    rule: Exact
    """Only its triggers are set."""
    end: int
    is_bare: bool = False
    """A lone verb such as "commit", whose object may come after the other verbs of its list."""


class Listed(NamedTuple):
    acts: tuple[Act, ...]
    end: int
    verbs: frozenset[str]
    """Those in force at the end, for a pronoun or for the items of a list that follows."""


def acts_at(words: Words, at: int, verbs: frozenset[str] = frozenset(), *, any_object: bool = False) -> Listed:
    """As many acts as are listed from here on. An item that cannot be read is passed over."""
    found: list[Act] = []
    end, has_object, is_run = at, True, False
    while (at := past(words, at, "adverbs")) < len(words):
        act = _deed(words, at)
        ends = {name: last for name in _VERBS if (last := cue(words, at, name, verb=True))}
        if act is None and ends and not (is_run and things.is_program(words[at].low)):
            end = at = max(ends.values())
            named = frozenset(name for name in ends if ends[name] == at)
            verbs, has_object = named if has_object else verbs | named, False
            is_run = words[at - 1].low.startswith(("run", "execut", "invok"))
            while low_at(words, at) in (":", ")"):
                at += 1
            act = _object(words, at, verbs, surely=is_run)
        elif act is None and verbs:
            act = _object(words, at, verbs, is_run and _is_named(words, at), found[-1].rule if found else None)
        if act and act.is_bare and not (any_object or ends_phrase(words, act.end)):
            act = _with_object(words, act)
        if act:
            found.append(act)
            end = at = act.end
            has_object = True
        elif not (found or ends_phrase(words, at)) and (means := _by_means_of(words, at)):
            return Listed((means,), means.end, verbs)
        elif "write" in verbs and not found and (examples := _by_example(words, at)):
            return Listed(examples, examples[-1].end + 1, verbs)
        elif low_at(words, at) not in JOINERS:
            # "Never commit, log or print tokens": the verbs before an unknown item may share its object.
            while found and found[-1].is_bare and not any_object and low_at(words, found[-1].end) in JOINERS:
                if cue(words, at, "reasons") and low_at(words, at - 1) == ",":
                    break
                found.pop()
            if cue(words, at, "reasons") or not (skipped := _next_item(words, at)):
                break
            at = skipped
        found += _in_aside(words, at, verbs) if not verbs & {"run", "write"} else ()
        at = _past_aside(words, at)
        if low_at(words, at) not in JOINERS or _is_new_clause(words, at, found, verbs):
            break
        at += 1 + (low_at(words, at + 1) in JOINERS)
    return Listed(tuple(found), end, verbs)


def _is_named(words: Words, at: int) -> bool:
    return words[at].low == CODE or things.is_program(words[at].low, wordy=True)


def _by_means_of(words: Words, at: int) -> Act | None:
    """ "reset the database with `rake db:reset`" ."""
    for place in range(at + 1, min(at + 4, clause_end(words, at))):
        if words[place].low in ("with", "via", "using") and low_at(words, place + 1) == CODE:
            text = words[place + 1].text
            command, end = things.command_at(words, place + 1, surely=" " in text)
            # A flag that belongs to no program must say by itself what it is for.
            if place == at + 1 and not text.startswith("--no-"):
                return None
            if command and (command[0] != "*" or text.startswith("--no-")):
                return Act(Exact("", run=things.spellings(command)), end)
            code = things.code_at(words, place + 1)[0] if text.endswith("()") or text[0] in "#@" else ""
            return Act(Exact("", edit=listed("code_files"), text=code), place + 2) if code else None
    return None


def _by_example(words: Words, at: int) -> tuple[Act, ...]:
    """ "log statements (`console.log`, `debugger`)". With any other word in the brackets, they explain something."""
    start = clause_end(words, at)
    close = _closing(words, start)
    if not close or start - at > 2 or low_at(words, start - 1) not in _CODE_NOUNS:
        return ()
    named = [things.code_at(words, place)[0] for place in range(start + 1, close) if words[place].low not in JOINERS]
    return tuple(Act(Exact("", edit=listed("code_files"), text=text), close) for text in named if all(named))


def _in_aside(words: Words, at: int, verbs: frozenset[str]) -> Iterator[Act]:
    """ "configuration files (tox.ini, setup.cfg)"."""
    if low_at(words, at) == "(" and things.files_at(words, at + 1)[0] and low_at(words, at + 2) in (",", ")"):
        end = at + 2 if low_at(words, at + 2) == ")" else None
        yield from acts_at(words[:end], at + 1, verbs).acts


def _closing(words: Words, at: int) -> int:
    """Where the bracket closes, if one opens here; otherwise 0."""
    return next((end for end in range(at, len(words)) if words[end].low == ")"), 0) if low_at(words, at) == "(" else 0


def _past_aside(words: Words, at: int) -> int:
    close = _closing(words, at)
    return close + 1 if close and low_at(words, close + 1) in JOINERS else at


def _next_item(words: Words, at: int) -> int:
    for place in range(at, min(at + 4, len(words))):
        if words[place].low in JOINERS:
            return place
        if words[place].low in PAUSES or cue(words, place, "places") or cue(words, place, "conditions"):
            break
    return 0


def _is_new_clause(words: Words, at: int, found: list[Act], verbs: frozenset[str]) -> bool:
    """After "and" or a comma, an order or a statement is no longer under the negation, unless a list goes on."""
    if words[at].low not in (",", "and"):
        return False
    rest = [word.low for word in words[at + 1 : at + 13]]
    if "or" in rest and (found or rest.index("or") <= 1 or rest[rest.index("or") - 1] == ","):
        return False
    if not found and verbs != CHANGING and rest[:1] != [CODE]:
        return True  # "no problem, commit it"
    start = past(words, at + 1, "address")
    is_order = any(cue(words, start, name) for name in (*_VERBS, "work", "negations", "deeds", "talk"))
    is_stated = bool({"is", "are", "has"} & set(rest[:3]))
    return bool(cue(words, at + 1, "negations")) or (is_order and not (found and "," in rest[:4])) or is_stated


def _deed(words: Words, at: int) -> Act | None:
    patterns, end = meaning(words, at, "deeds", verb=True)
    if patterns:
        return Act(Exact("", run=tuple(patterns)), end, is_bare=end == at + 1)
    if end := cue(words, at, "bump", verb=True):
        return Act(Exact("", modify=listed("manifests"), text=_VERSION), end)
    name = past(words, at + 1, "determiners")
    if low_at(words, at) in ("restart", "restarting") and name < len(words) and words[name].text.isalnum():
        end = name + 1 + (low_at(words, name + 1) in ("container", "service", "server"))
        return Act(Exact("", run=(f"@verb restart {words[name].text}",)), end)
    numbers = [word.text for word in words[at + 1 : at + 4] if word.text.isdigit()]
    if low_at(words, at) == "kill" and numbers:
        end = at + 2 + (words[at + 1].text not in numbers)
        return Act(Exact("", run=(f"kill * {numbers[0]}", f"kill {numbers[0]}")), end)
    return None


def _with_object(words: Words, act: Act) -> Act | None:
    """ "Never commit secrets" does not cover every commit."""
    start = past(words, act.end, "determiners")
    if low_at(words, start) in _NO_OBJECT and ends_phrase(words, start + 1) and "@verb migrate" not in act.rule.run:
        return Act(act.rule, start + 1)
    files, end = things.files_at(words, act.end)
    if act.rule.run in (("git commit",), ("git add",)) and len(files) == 1 and files != ("*",):
        name = files[0].removeprefix("**/").rstrip("/")
        return Act(Exact("", run=(f"git add {name}", f"git add */{name}", f"git add {name}/*")), end)
    return None


def _object(
    words: Words, at: int, verbs: frozenset[str], surely: bool = False, after: Exact | None = None
) -> Act | None:
    at = past(words, at, "adverbs")
    if "run" in verbs and (act := _run(words, at, surely, after)):
        return act
    name = at + (low_at(words, at) == "from")
    if low_at(words, at - 1).startswith("import") and low_at(words, name) == CODE and words[name].text.islower():
        return Act(Exact("", edit=listed("code_files"), text=things.imported(words[name].text)), name + 1)
    files, end = things.files_at(words, at)
    is_wordless = verbs == ANY_VERB and files == ("*",)
    is_a_new_file = files and "create" in verbs and "." in files[0][1:] and low_at(words, at) != CODE
    if "write" in verbs and (not is_a_new_file or meaning(words, at, "code")[0]):
        for start in dict.fromkeys((at, past(words, at, "determiners"))):
            code = things.code_at(words, start)
            is_fed_up = low_at(words, code[1]) == "everywhere" and low_at(words, 0) in ("stop", "quit")
            if code[0] and (is_fed_up or ends_phrase(words, code[1]) or low_at(words, code[1]) in _CODE_NOUNS):
                return Act(Exact("", edit=listed("code_files"), text=code[0]), code[1])
    is_over = ends_phrase(words, end) or cue(words, end, "being") or low_at(words, end) in UNTOUCHED
    if not files or is_wordless or not is_over:
        return None
    if verbs == ANY_VERB and not any(mark in files[0] for mark in "./") and len(files) == 1 and files[0].islower():
        return None
    if low_at(words, end - 1) == "dependencies" and not cue(words, clause_start(words, at), "after"):
        return None  # a ban on changing them is not one on every edit of the manifest
    if "change" in verbs:
        spared = listed("prose_files") if low_at(words, end - 1) == "code" and files == ("*",) else ()
        return Act(Exact("", edit=files, except_=spared), end)
    if "remove" in verbs:
        return Act(Exact("", edit=files, only="removal"), end)
    if "read" in verbs and files != ("*",):
        return Act(Exact("", read=files), end)
    is_plain = "write" not in verbs or low_at(words, at) in ("new", "any")
    return Act(Exact("", create=files), end) if "create" in verbs and is_plain else None


def _run(words: Words, at: int, surely: bool, after: Exact | None) -> Act | None:
    start = past(words, at, "determiners", "adverbs")
    if low_at(words, start) == "system" and low_at(words, start + 1) == "python":
        return Act(Exact("", run=things.spellings("python"), only="outside an environment"), start + 2)
    family, end = things.check_at(words, at) if meaning(words, start, "checks")[0] else ("", at)
    if family and ends_phrase(words, end):
        return Act(Exact("", run=things.spellings(family)), end)
    if after and len(parts := (after.run or ("",))[0].split()) > 1 and start == at < len(words):
        # "git checkout, reset or clean"
        word, is_deed = words[start].text, not any(each.text.startswith(parts[0]) for each in words[:start])
        is_verb = re.fullmatch(r"[a-z:]+", word) and not (things.is_program(word) or cue(words, start, "stop_words"))
        if is_verb and not parts[0].startswith(("@", "*")) and not is_deed and ends_phrase(words, start + 1):
            return Act(Exact("", run=(f"{parts[0]} {word}",)), start + 1)
    if len(names := low_at(words, start).split("/")) > 1 and all(things.is_program(n, wordy=True) for n in names):
        task = low_at(words, start + 1) if low_at(words, start + 1) in _TASKS else ""  # "npm/yarn install"
        run = (each for name in names for each in things.spellings(f"{name} {task}".strip()))
        return Act(Exact("", run=tuple(run)), start + 1 + bool(task))
    is_span = low_at(words, start) == CODE
    if is_span and re.fullmatch(r"[a-z]+(?::[a-z-]+)+", words[start].text):  # a script of package.json
        return Act(Exact("", run=tuple(f"{manager} {words[start].text}" for manager in NODE_MANAGERS)), start + 1)
    command, end = things.command_at(words, start, surely=surely and (is_span or start == at))
    tool, tool_end = things.tool_at(words, start)
    if command and " " not in command and not (ends_phrase(words, end) or cue(words, end, "predicates")):
        return None  # "never `cat` a key", "no `npm` scripts"
    if command:
        text = things.exactly(words[start].text)
        return Act(Exact("", run=things.spellings(command), tool=(tool,) * bool(tool), text=text), end)
    is_an_item = start == 0 and is_span and " " in words[0].text
    is_used = is_an_item or (is_span and low_at(words, start - 1) in ("use", "using", "of", "not"))
    if is_used and not (tool or things.code_at(words, start)[0]) and _is_plain_command(words[start].text):
        return Act(Exact("", run=(things.command_at(words, start, surely=True)[0],)), start + 1)
    # "the dev server (`npm run dev`)"
    aside = next((place + 1 for place in range(start + 1, min(start + 4, len(words))) if words[place].low == "("), 0)
    if aside and not is_span and low_at(words, aside + 1) == ")" and (command := things.command_at(words, aside)[0]):
        return Act(Exact("", run=things.spellings(command)), aside + 2)
    return Act(Exact("", run=(tool,), tool=(tool, f"*__{tool}")), tool_end) if tool else None


def _is_plain_command(text: str) -> bool:
    is_plain = all(word.low.replace("-", "").isalnum() and word.text.islower() for word in words_of(text))
    return is_plain and text[0].isalpha() and text not in (*_KEYWORDS, *_TASKS)


def only_reads(rule: Exact) -> bool:
    return bool(rule.run) and all(pattern in _READERS for pattern in rule.run)
