"""The files that a message asks for, and the facts that it states."""

import re
from collections.abc import Iterator

from coachtui.english.words import CODE, Words, clause_start, cue, has, is_addressed, low_at, past

_PRODUCING = ("write", "save", "put", "store", "export", "output", "dump", "record", "extract", "create", "produce")
_PASSIVE = ("written", "saved", "stored", "goes", "go")
# With these, "in FILE" may as well be where something comes from.
_REPORTING = ("summarise", "summarize", "list", "document", "give", "need", "generate")
_SOURCES = ("that", "from", "described", "following", "according", "found", "for", "link", "exit")
_FILE = r"/?(?:[\w.@-]+/)*[\w@-][\w.@-]*\.[A-Za-z]\w{0,7}|(?:/[\w.-]+){2,}"


def files_asked_for(words: Words) -> Iterator[str]:
    if has(words, "negations") or any(word.low in ("if", "reproduce", "will") for word in words):
        return
    for at, word in enumerate(words):
        if re.fullmatch(_FILE, word.text) and not re.fullmatch(r"e\.g|i\.e", word.low) and _is_asked_for(words, at):
            yield word.text.removeprefix("./")


def _is_asked_for(words: Words, at: int) -> bool:
    lows = [word.low for word in words]
    if lows[:2] == ["deliverable", ":"]:
        return at == 2
    verbs = [place for place in range(at) if lows[place] in (*_PRODUCING, *_PASSIVE, *_REPORTING)]
    verbs = [place for place in verbs if lows[place] in _PASSIVE or _is_asked(words, place)]
    if not verbs or low_at(words, at + 1) in ("on", "when", "whenever") or has(words[at + 1 : at + 2], "being"):
        return False
    verb, link = verbs[-1], lows[at - 1]
    between, after = lows[verb + 1 : at], lows[at + 1 :]
    if link in ("called", "named") or (
        lows[verb] in ("create", "produce") and set(between) <= {"a", "the", "file", "new"}
    ):
        return "branch" not in between
    if lows[verb] in _PASSIVE:
        is_ordered = lows[verb] == "goes" or "be" in lows[:verb]
        return len(between) == 1 and is_ordered and has(words[:verb], "own_work")
    is_route = "." not in words[at].text and lows[verb] != "save"
    if is_route or (set(_SOURCES) & set(between) and link != "into"):
        return False
    if lows[verb] == "document":
        return link == "in"
    if link != "in":
        is_a_target = link in ("to", "into", "as", "at") and (link, lows[verb]) != ("to", "create")
        return is_a_target and lows[verb] not in _REPORTING
    is_last = not {"to", "into", "as", "in"} & set(after)
    is_own_work = has(words[verb + 1 : at], "own_work") or between[:1] == ["up"]
    return is_last and (lows[verb] in ("save", "store") or is_own_work)


def _is_asked(words: Words, at: int) -> bool:
    start = clause_start(words, at)
    if words[at].low == "need":
        return low_at(words, start) == "i" and at - start <= 2
    return is_addressed(words, at) or (
        has(words[start:at], "permissions") and past(words, start, "address", "permissions") >= at
    )


def facts_in(words: Words) -> Iterator[tuple[str, str, str]]:
    """Where something is, and how it is set: each as its kind, what it is about, and its entity."""
    start = past(words, 0, "determiners")
    for at, word in enumerate(words[start : start + 6], start):
        place = words[at + 2].text if at + 2 < len(words) else ""
        about = " ".join(each.low for each in words[start:at])
        is_passing = not about or cue(words, start, "pronouns") or re.search(r"bug|error|problem|issue|typo|fix", about)
        is_placed = word.low in ("is", "are", "lives", "live") and low_at(words, at + 1) in ("in", "at", "under")
        is_set = low_at(words, at - 1) in ("set", "export", "needs")
        if is_placed and not is_passing and ("/" in place or low_at(words, at + 2) == CODE):
            yield "path", f"path:{about}", f"path:{place.rstrip('/')}"
        elif word.low == "port" and low_at(words, at + 1).isdigit() and at > start + 2:
            yield "setting", f"port:{' '.join(about.split()[:-2])}", f"port:{low_at(words, at + 1)}"
        elif is_set and (name := re.match(r"([A-Z][A-Z_\d]+)=", word.text)):
            yield "setting", f"env:{name[1]}", f"env:{name[1]}"
