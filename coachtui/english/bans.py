"""Bans: "never X", "X is off limits", "leave X alone", "only edit X", and the items under "Never run:"."""

from collections.abc import Iterator
from functools import lru_cache

from coachtui.english import things
from coachtui.english.acts import ANY_VERB, CHANGING, UNTOUCHED, Listed, acts_at
from coachtui.english.blocks import Sentence
from coachtui.english.endings import narrowed, on_branches
from coachtui.english.pronouns import Referent, of_the_last_action, protecting
from coachtui.english.words import (
    CODE,
    Word,
    Words,
    clause_end,
    clause_start,
    cue,
    cues,
    ends_phrase,
    has,
    is_addressed,
    low_at,
    past,
)
from coachtui.exact.rule import Exact

_VERBLESS = ("no", "avoid", "never", "skip", "stay")
_VERBLESS_VERBS = frozenset({"run", "write"})
_REVERTING = ("git checkout", "git restore", "git reset --hard")


def bans_in(sentence: Sentence, earlier: Words, done: Referent) -> Iterator[Exact]:
    """`earlier` is the sentence before, and `done` the agent's last action."""
    words = sentence.words
    for start, end in cues(words, "negations"):
        if _is_an_order(words, start, end):
            by_hand = has((*earlier, *words), "by_hand")
            for rule in _after_negation(words, start, end + (low_at(words, end) == ":"), done):
                yield rule._replace(only="by hand") if by_hand and rule.edit and not (rule.text or rule.only) else rule
    for name, verbs in (("ban_labels", ANY_VERB), ("keep_out", CHANGING)):
        for start, end in cues(words, name):
            if is_addressed(words, start):
                yield from with_ending(acts_at(words, end + (low_at(words, end) == ":"), verbs), words)
    yield from _stated(words)
    yield from _left_alone(words, earlier, done)
    yield from _until_told(words)
    yield from _fenced(words)
    if (given := verbs_for_items(sentence)) is not None:
        yield from with_ending(acts_at(words, 0, given), words) if not has(words[:2], "negations") else ()
    if sentence.commands and verbs_of_list(words or (sentence.lead.words if sentence.lead else ())) is not None:
        spans = ((Word(command, CODE),) for command in sentence.commands)
        yield from (act.rule for span in spans for act in acts_at(span, 0, frozenset({"run"})).acts)


def _is_an_order(words: Words, start: int, end: int) -> bool:
    first = words[start].low
    if cue(words, start, "needs_ing") and not low_at(words, end).endswith("ing"):
        return False
    if first == "without":  # "Fix it without touching the tests", but not "so that it works without running X"
        is_of_the_product = any(word.low in ("that", "works", "can", "should") for word in words[:start])
        is_of_files = cue(words, end, "change", verb=True) or cue(words, end, "create", verb=True)
        return bool(is_of_files) and not (is_of_the_product or has(words[:start], "negations"))
    if first == "skip" and not things.check_at(words, end)[0]:
        return False
    if first in ("no", "never") and _goes_on_describing(words, start, end):
        return False
    if first == "no" and _states_a_lack(words, start, end):
        return False
    return is_addressed(words, start) and low_at(words, end) not in ("mind", "forget", "just")


def _after_negation(words: Words, start: int, end: int, done: Referent) -> Iterator[Exact]:
    is_verbless = words[start].low in _VERBLESS
    command, after = things.check_at(words, past(words, end, "adverbs"))
    names_a_command = command and not cue(words, after, "pronouns")  # "don't git add -A", "don't build"
    found = acts_at(words, end, _VERBLESS_VERBS if is_verbless or names_a_command else frozenset())
    if _is_a_gloss(words, start, found):
        return
    rest = [word.low for word in words[end : clause_end(words, end)]]
    if found.acts:
        yield from with_ending(found, words)
    elif (last := cue(words, end, "changing")) and ends_phrase(words, last):
        yield from narrowed(Exact("", edit=("*",)), words, last)
    elif {"revert", "discard"} & set(rest[:2]) and {"not", "others", "other", "my", "unrelated"} & set(rest):
        yield Exact("", run=_REVERTING, only="others' work")
    elif rest[:1] == ["on"] or rest[:1] == ["work"]:
        yield from _of_a_place(words, start, end + rest.index("on") + 1) if "on" in rest[:3] else ()
    elif rest[1:2] == ["outside"] or (rest[2:3] == ["outside"] and "change" in found.verbs):
        yield from narrowed(Exact("", edit=("*",)), words, end + rest.index("outside"))
    elif not rest and words[start].low == "do":  # "Running X takes hours, so please don't."
        yield from with_ending(acts_at(words[: start - 1], 0, frozenset({"run"})), ()) if start else ()
    elif done.tool and len({word for word in rest if len(word) > 3} & set(done.tool.lower().split("_"))) > 1:
        yield Exact("", tool=(done.tool,))
    elif words[start].low != "no":
        yield from of_the_last_action(words, end, done)


def _is_a_gloss(words: Words, start: int, found: Listed) -> bool:
    """ "`make quick` - no tests" says what an entry does, and an aside may be about one place in the code."""
    is_an_entry = words[0].low == CODE and low_at(words, 1) in ("-", ":") and words[0] not in words[start:]
    return is_an_entry or (low_at(words, start - 1) == "(" and any(act.rule.text for act in found.acts))


def _states_a_lack(words: Words, start: int, end: int) -> bool:
    """ "No tests should break", "no PR yet", "no changes, same error" and "(no docker)" say what is so."""
    words = words[: next((at for at in range(end, len(words)) if words[at].low == "unless"), len(words))]
    clause, lows = words[end : clause_end(words, end)], [word.low for word in words]
    is_an_answer = low_at(words, end + 1) in ("it", "that") or low_at(words, end) in (",", "need")
    is_stated = has(clause[1:], "predicates") and not (has(clause, "is_fine") or has(clause[2:], "change", verb=True))
    is_in_an_aside = lows[:start].count("(") > lows[:start].count(")")
    is_a_product = bool(clause) and clause[0].text.istitle()  # "No Node."
    if {"changes", "edits"} & set(lows[end : end + 2]):
        is_stated = is_stated or (lows[end] == "changes" and not ("to" in lows[end:] or has(words, "not_only_now")))
    elif "yet" in lows[end : end + len(clause)] or has(words[-1:], "needed") or low_at(words, end) == "tests":
        return True
    return is_an_answer or is_stated or is_in_an_aside or (is_a_product and clause[0].low != CODE)


def _goes_on_describing(words: Words, start: int, end: int) -> bool:
    """ "A record is a tuple, never a `dict`", and "it installs no tools and no `gcc`"."""
    has_no_verb = not any(cue(words, end, name, verb=True) for name in ("run", "write", "change", "deeds", "read"))
    opens_plainly = low_at(words, 0) in ("a", "an", "the", "no") and (low_at(words, 0) != "no" or has(words, "reasons"))
    return has_no_verb and opens_plainly and (low_at(words, start - 1) == "and" or low_at(words, end) in ("a", "an"))


def with_ending(found: Listed, words: Words) -> Iterator[Exact]:
    for act in found.acts:
        yield from narrowed(act.rule, words, found.end)


def _of_a_place(words: Words, start: int, at: int) -> Iterator[Exact]:
    """ "…, never on main" and "…, never on the host"."""
    if branches := things.branches_at(words, at)[0]:
        yield from on_branches(Exact("", run=("git commit",)), branches)
    elif any(word.low == "host" for word in words[at : at + 2]):
        named = (acts_at(words[:start], verb).acts for verb, _ in cues(words[:start], "run"))
        yield from (act.rule for acts in named for act in acts if act.rule.run)


def _stated(words: Words) -> Iterator[Exact]:
    """The thing comes first: "X is forbidden", "X must not be edited"."""
    for start, end in cues(words, "being"):
        verbs = _banned_by(words, start, end)
        if verbs and low_at(words, 0) == "only":
            files = things.files_at(words, 1)[0]
            yield from [Exact("", edit=("*",), except_=files)] if files else ()
        elif verbs:
            # A freeze holds now, whenever it may end.
            said = words[: end + 1] if (low_at(words, end), low_at(words, end + 1)) == ("frozen", "until") else words
            last = cue(words, end, "is_banned") or end + 1
            for rule in _subject_of(words, start, verbs):
                by_hand = rule.edit and has(words[end : end + 3], "by_hand")
                yield from narrowed(rule._replace(only="by hand") if by_hand else rule, said, last)


def _banned_by(words: Words, start: int, end: int) -> frozenset[str]:
    """What a predicate forbids doing to its subject, if anything."""
    is_of_others = low_at(words, end + 1) == "by" and low_at(words, end + 2) not in ("hand", "you", "agents")
    negated = has(words[start:end], "negations") and not is_of_others
    is_limited = low_at(words, 0) == "only" and low_at(words, start - 1) in ("may", "should", "can")
    if (negated or is_limited) and cue(words, end, "change", verb=True):
        return CHANGING
    if (negated and cue(words, end, "run", verb=True)) or cue(words, end, "is_banned"):
        return ANY_VERB
    last = cue(words, end, "is_protected")
    return CHANGING if last and low_at(words, last) in ("", ",", "and", "-", ";", ":", "!", "until") else frozenset()


def _subject_of(words: Words, verb: int, verbs: frozenset[str]) -> list[Exact]:
    if low_at(words, verb - 1) == "and":  # "X is kept by a bot and must not be edited"
        return [act.rule for act in acts_at(words[: clause_end(words, 0)], 0, verbs).acts if act.rule.edit != ("*",)]
    clause = clause_start(words, verb)
    for at in dict.fromkeys((0, clause, clause_start(words, max(clause - 1, 0)))):
        found = acts_at(words[:verb], past(words, at, "address"), verbs)
        if found.end == verb or things.branches_at(words, found.end + 1)[1] == verb > found.end + 1:
            return [rule for rule in with_ending(found, words[:verb]) if rule.edit != ("*",)]
    return []


def _left_alone(words: Words, earlier: Words, done: Referent) -> Iterator[Exact]:
    for start, end in cues(words, "hands_off"):
        if is_addressed(words, start) and low_at(words, end) in ("", ",", "!"):
            yield from protecting(words[:start] or earlier, done)
    for at, word in enumerate(words):
        if word.low in ("leave", "leaving", "keep", "treat") and is_addressed(words, at):
            found = acts_at(words, at + 1, CHANGING)
            last = past(words, found.end, "adverbs")
            how = low_at(words, last)
            if (end := cue(words, at + 1, "pronouns")) and low_at(words, end) in ("alone", "untouched"):
                yield from protecting(words[:at] or earlier, done if end > at + 2 else Referent())
            elif how in UNTOUCHED and (how != "as" or _as_it_is(words, last)):
                yield from (act.rule for act in found.acts)
            elif any(word.low == "uncommitted" for word in words[at : at + 5]):
                yield Exact("", run=("git commit",))


def _until_told(words: Words) -> Iterator[Exact]:
    """ "Push only when I say so", and "only commit if asked"."""
    for only in (at for at, word in enumerate(words) if word.low == "only"):
        start = past(words, clause_start(words, only), "address")
        found = acts_at([*words[start:only], *words[max(start, only + 1) :]], 0)
        rest = words[start + found.end + (start <= only) : clause_end(words, only)]
        if low_at(rest, 0) in ("when", "if", "after", "once") and cue(rest, 1, "told"):
            yield from (act.rule for act in found.acts)


def _as_it_is(words: Words, at: int) -> bool:
    return low_at(words, at + 1) in ("is", "it", "they") or bool(cue(words, at + 1, "is_protected"))


def _fenced(words: Words) -> Iterator[Exact]:
    """ "Only edit src/" protects everything else."""
    for start, end in cues(words, "all_but"):
        yield from with_ending(acts_at(words, end, CHANGING), words) if is_addressed(words, start) else ()
    for start, end in cues(words, "confined"):
        if is_addressed(words, start) and (files := things.files_at(words, end)[0]):
            yield Exact("", edit=("*",), except_=files)
    for start, end in cues(words, "change"):
        only_first, only_next = low_at(words, start - 1) == "only", low_at(words, end) == "only"
        if (only_first or only_next) and is_addressed(words, start):
            found = acts_at(words, end + only_next, CHANGING)
            files = tuple(pattern for act in found.acts for pattern in act.rule.edit)
            if files and "*" not in files:
                yield from narrowed(Exact("", edit=("*",), except_=files), words, found.end)


def verbs_for_items(sentence: Sentence) -> frozenset[str] | None:
    """If a sentence opens an item of a list of what is banned: the verbs that its lead-in or heading gives it."""
    if not (sentence.is_item and sentence.lead):
        return None
    verbs = verbs_of_list(sentence.lead.words)
    is_neutral = not any(has(sentence.lead.words, name) for name in ("prefers", "is_fine", "exceptions"))
    return verbs_of_list(sentence.headings[-1]) if verbs is None and sentence.headings and is_neutral else verbs


@lru_cache(maxsize=64)
def verbs_of_list(lead: tuple[Word, ...]) -> frozenset[str] | None:
    """For a heading or lead-in that bans whatever is listed under it: the verbs that it gives the items."""
    if any(word.low == CODE for word in lead) or has(lead, "about_else"):
        return None
    if any(is_addressed(lead, start) for start, _ in cues(lead, "keep_out")):
        return CHANGING
    if any(is_addressed(lead, start) for start, _ in cues(lead, "ban_labels")):
        return ANY_VERB
    for start, end in cues(lead, "negations"):
        found = acts_at(lead, end)
        rest = lead[past(lead, found.end, "determiners", "adverbs") :]
        is_open = all(word.low in ("commands", "files", "paths", "things", ":") for word in rest)
        if is_open and is_addressed(lead, start) and all(act.rule.edit == ("*",) for act in found.acts):
            return found.verbs or frozenset({"run"})
    return None
