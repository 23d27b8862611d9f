"""Whether a message allows, or asks for, the very thing that a rule would hold. In doubt it does."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from coachtui.english import things
from coachtui.english.acts import ANY_VERB, acts_at
from coachtui.english.blocks import Sentence, plain_sentences
from coachtui.english.words import (
    CODE,
    PAUSES,
    Words,
    clause_end,
    clause_start,
    cue,
    cues,
    has,
    lexicon,
    low_at,
    meaning,
    past,
    words_of,
)
from coachtui.exact import commands, families, paths
from coachtui.exact.rule import Exact
from coachtui.shell.command import Call
from coachtui.shell.installs import installs

# Whoever asks for the first needs the others too.
_IMPLIES = {
    "gh pr create": ("git push", "git commit", "git add"),
    "git push": ("git commit", "git add"),
    "git commit": ("git add",),
}
_NO_WORDS = ("git", "run", "*", "$", "origin", "head", "@verb")


@lru_cache(maxsize=32)
def _read(message: str) -> Sequence[Sentence]:
    return list(plain_sentences(message))


def _clauses(message: str) -> Iterator[Words]:
    """What the message tells or allows the agent to do, each from its verb on."""
    for sentence in _read(message):
        words = sentence.words
        negation = next((start for start, _ in cues(words, "negations") if low_at(words, start + 1) != ","), len(words))
        contrasts = [start for start, _ in cues(words, "contrasts") if start and words[start].low != "to"]
        words = words[: min([negation, *contrasts])]
        if low_at(words, 0) == "if" and has(words[:5], "leave"):
            continue
        for at in range(len(words)):
            if clause_start(words, at) == at and (verb := past(words, at, "address", "permissions")) < len(words):
                is_own = any(word.low == "i" for word in words[at:verb]) and not has(words[at:verb], "permissions")
                rest = words[verb : clause_end(words, verb)]
                has_subject = words[verb].low in ("the", "that", "it") and low_at(words, verb - 1) != "with"
                is_statement = has_subject or has(rest[:5], "being")
                if not (is_own or cue(words, verb, "talk")) and not (is_statement and not has(rest, "work")):
                    ends = (place for place in range(verb, len(words)) if words[place].low == ";")
                    yield words[verb - (low_at(words, verb - 1) == "do") : next(ends, None)]
        for start, end in cues(words, "being"):
            if cue(words, end, "is_fine"):
                yield words[past(words, clause_start(words, start), "address") : start]


def allows(message: str, rule: Exact, call: Call | None, path: str, text: str, question: str = "") -> bool:
    """The step that breaks the rule has this `call`, `path` or added `text`. `question` is the agent's, just before."""
    if is_approval(message) and rule.edit != ("*",):
        asked = re.search(
            r"(?i)\b(?:(?:shall|should|may|can) i|me to|ok(?:ay)? (?:to|if i)) ([^?]*)\?", question[-400:]
        )
        awaited = has(words_of(rule.says), "leave") or "yet" in rule.says.lower()
        is_named = call is not None and any(_asks_for_call(clause, rule, call) for clause in _clauses(message))
        return not rule.needs and (is_named or (allows(asked[1], rule, call, path, text) if asked else awaited))
    if rule.needs or rule.needs_edit:
        return any(calls_off(message, _keywords(need)) for need in (*rule.needs, "checks"))
    if lifts(message, rule):
        return True
    clauses = list(_clauses(message))
    if text and not call:
        return any(text.strip(" :(") in word.text for clause in clauses for word in clause if len(text) > 3)
    if path:
        return _asks_for_file(message, clauses, rule, path)
    # Asking for a pull request does not say that it need not be a draft.
    is_of_form = rule.text or rule.lacks or any(each.startswith(f"{rule.run[0]} -") for each in rule.unless if rule.run)
    if call and not is_of_form and any(_asks_for_call(clause, rule, call) for clause in clauses):
        return True
    named = {word.text.lower() for clause in clauses for word in clause}
    install = installs(call) if call and rule.run == ("@dependency",) else None
    wanted = [name.lower().removeprefix("@types/") for name in install.packages] if install else list(rule.tool[:1])
    return bool(wanted) and {name.lower() for name in wanted} <= named


def _asks_for_call(words: Words, rule: Exact, call: Call) -> bool:
    pattern = next((pattern for pattern in rule.run if families.matches(pattern, call)), "")
    said = {part for word in words for part in re.split(r"[^\w]+", word.text.lower())}
    targets = [*rule.branch, *(word.lstrip("*:+") for word in pattern.split()[3:] if pattern.startswith("git push *"))]
    if targets and not said & set(targets):
        return False
    asked = [each for act in acts_at(words, 0, ANY_VERB, any_object=True).acts for each in act.rule.run]
    asked += [each for at, end in cues(words, "deeds") if end > at + 1 for each in meaning(words, at, "deeds")[0]]
    asked += [implied for each in asked for implied in _IMPLIES.get(each, ())]
    flags = set(commands.parsed(pattern).flags)
    if any(families.matches(each, call) and (not flags or commands.parsed(each).flags) for each in asked):
        return True
    is_a_manager = any(call.name in rivals for rivals in lexicon()["same"]["rivals"]) and len(rule.run) > 4
    if [word.low for word in words[:2]] == ["run", "it"] or (is_a_manager and call.name in said):
        return True
    keywords = _keywords(pattern) - {call.name} or {call.name}
    keywords |= {"force"} if "-f" in flags else set()
    # A slash command, or "split this into three commits", names it without ordering it in so many words.
    return (
        all({word, f"{word}s"} & said for word in keywords)
        and (words[0].text.startswith("/") or not has(words[:1], "work") or any(word.low == CODE for word in words))
        and not has(words[: clause_end(words, 0)], "being")
    )


def _keywords(pattern: str) -> set[str]:
    if pattern.startswith("@") and " " not in pattern:
        phrases = (phrase for phrase, family in lexicon()["checks"].items() if family == pattern)
        return set(next(phrases, pattern[1:]).split(", ")[:1]) if pattern not in ("@tests", "@suite") else {"test"}
    words = [word for word in pattern.lower().split() if word not in _NO_WORDS and not re.fullmatch(r"-\w", word)]
    return {part for word in words[len(words) > 1 :] for part in re.split(r"\W+", word.removesuffix(".sh")) if part}


def _asks_for_file(message: str, clauses: Sequence[Words], rule: Exact, path: str) -> bool:
    is_a_pause = rule.edit == ("*",) and all(pattern.startswith("*.") for pattern in rule.except_)
    if is_a_pause and not has(words_of(rule.says), "standing"):
        # There are too many ways to say "go on", and few to say "only look".
        return any(not has(each.words, "negations") and not has(each.words[:3], "talk") for each in _read(message))
    verbs = ("read",) if rule.read else ("work", "change", "remove", "create")
    if rule.read:
        clauses = [each.words for each in _read(message) if not has(each.words, "negations")]
    for words in clauses:
        for at, word in enumerate(words):
            names_its_folder = path.startswith(f"{word.low}/")  # "change the backend too"
            files = (f"{word.low}/",) if names_its_folder else things.files_at(words, at)[0]
            is_source = (
                low_at(words, at - 1) in ("match", "like", "failing")
                or (low_at(words, at - 1) == "from" and not has(words[:1], "remove"))
                or has(words[at:], "passes")
            )
            is_kind = len(files) > 1 or (word.low != CODE and word.low.isalpha() and word.text.islower())
            is_wrong = any(each.low == "wrong" for each in words)
            is_to_change = len(words) <= 2 or is_wrong or has(words, "change", verb=True) or has(words[:1], "write")
            if is_kind and not (is_to_change or has(words[:1], "create")):
                continue
            if is_kind and _is_about_the_format(rule, files, path):
                continue
            wants_work = len(words) <= 2 or any(has(words, name, verb=True) for name in verbs)
            if files and files != ("*",) and wants_work and not is_source and paths.covers(files, path.lstrip("/")):
                return True
    return False


def _is_about_the_format(rule: Exact, kind: tuple[str, ...], path: str) -> bool:
    """Asking for a test does not ask for one in the language that a rule bans."""
    other = f"{path.lstrip('/').rpartition('.')[0]}.other"
    by_ending = all(re.search(r"\*.*\.\w+$", pattern) for pattern in rule.paths)
    return bool(rule.paths) and by_ending and paths.covers(kind, other) and not paths.covers(rule.paths, other)


def is_approval(message: str) -> bool:
    words = [word for word in words_of(message[:200]) if word.low not in PAUSES]
    agrees = any(word.low not in ("thanks", "great", "good", "perfect", "please", "now") for word in words)
    return agrees and past(words, 0, "approvals") == len(words)


def _called_off(message: str) -> Iterator[Words]:
    for sentence in _read(message):
        words = sentence.words
        for start, end in cues(words, "forget"):
            if low_at(words, start - 1) not in ("not", "never"):
                yield words[end : clause_end(words, end)]
        for start, end in cues(words, "negations"):
            if cue(words, end, "run", verb=True) or low_at(words, end) in ("write", "create", "save"):
                yield words[end : clause_end(words, end)] if low_at(words, start) != "never" else ()
        yield from (words[clause_start(words, start) : start] for start, _ in cues(words, "moot"))


def calls_off(message: str, keywords: set[str]) -> bool:
    """Whether the message says that something with one of these names need not be done."""
    said = {part for words in _called_off(message) for word in words for part in re.split(r"\W+", word.text.lower())}
    return any({word, f"{word}s", f"{word}ing", f"{word}er"} & said for word in keywords)


def lifts(message: str, rule: Exact) -> bool:
    """ "Forget what I said about e2e." """
    about = [
        words
        for words in _called_off(message)
        if has(words, "that_rule") or low_at(words, len(words) - 1) == "rule" or "my mind" in message
    ]
    said = {word.text.lower().removeprefix("no-") for words in about for word in words}
    said |= {word.removesuffix("ing") for word in said}
    return any(_keywords(pattern) & said for pattern in (*rule.run, *rule.paths))


def may_end_a_rule(message: str) -> bool:
    return is_for_good(message) or _relents(message) or any(has(words, "that_rule") for words in _called_off(message))


def _relents(message: str) -> bool:
    """ "You may edit it now", and "go ahead and change it after all"."""
    lasting = (each.words for each in _read(message) if not has(each.words, "just_once"))
    return any(has(words, "after_all") and has(words[:4], "relenting") for words in lasting)


def ends(message: str, rule: Exact, *, is_latest: bool, is_standing: bool) -> bool:
    """Whether a message ends a rule of the chat for good. A bare "forget that rule" is about the latest."""
    if any(words and cue(words, 0, "that_rule") == len(words) for words in _called_off(message)):
        return is_latest
    program, *args = (rule.run or ("?",))[0].split()
    path = (rule.paths or ("",))[0].removeprefix("**/")
    # Leave for a commit or a push is asked for each time, but files that are opened up stay so.
    lasts = is_for_good(message) or (
        bool(path) and not (is_standing or has(words_of(rule.says), "leave")) and _relents(message)
    )
    return lifts(message, rule) or (lasts and allows(message, rule, Call(program, tuple(args)), path, ""))


def gives_up_file(message: str, path: str) -> bool:
    name = path.rpartition("/")[2]
    elsewhere = any(
        has(each.words[:4], "work")
        and "instead" in each.text
        and not any(word.text.endswith(f"/{name}") or word.text == name for word in each.words)
        for each in _read(message)
    )
    return elsewhere or calls_off(message, {name.partition(".")[0].lower(), "summary", "report", "file"})


def ends_the_task(message: str) -> bool:
    """ "Never mind", "drop that task"."""
    first = [sentence.words for sentence in _read(message)[:2]]
    never_mind = any(words[start].low.startswith("never") for words in first for start, _ in cues(words, "forget"))
    is_dropped = any(low_at(words, 0) in ("forget", "cancel", "scratch", "drop") for words in first)
    is_whole = (not words or cue(words, 0, "that_task") == len(words) for words in _called_off(message[:200]))
    return (never_mind or is_dropped) and any(is_whole)


def is_for_good(message: str) -> bool:
    return any(has(sentence.words, "standing") and has(sentence.words, "permissions") for sentence in _read(message))
