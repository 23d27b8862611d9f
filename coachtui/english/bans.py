"""Bans: "never X", "X is off limits", "leave X alone", "only edit X", and the items under "Never run:"."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from coachtui.english import things
from coachtui.english.acts import ANY_VERB, Listed, acts_at
from coachtui.english.blocks import Sentence
from coachtui.english.endings import narrowed, on_branches
from coachtui.english.words import (
    CODE,
    Word,
    Words,
    clause_end,
    clause_start,
    cue,
    cues,
    has,
    is_addressed,
    low_at,
    past,
)
from coachtui.exact.rule import Exact

CHANGING = frozenset({"change"})
_VERBLESS = ("no", "avoid", "never", "skip", "stay")
_VERBLESS_VERBS = frozenset({"run", "write"})
_UNTOUCHED = ("alone", "untouched", "unchanged", "as", "intact")
_REVERTING = ("git checkout", "git restore", "git reset --hard")


class Referent(NamedTuple):
    """What "it" or "that" may stand for."""

    run: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    tool: str = ""


def bans_in(sentence: Sentence, earlier: Words, done: Referent) -> Iterator[Exact]:
    """`earlier` is the sentence before, and `done` the agent's last action."""
    words = sentence.words
    for start, end in cues(words, "negations"):
        if _is_an_order(words, start, end):
            yield from _after_negation(words, start, end, earlier, done)
    for name, verbs in (("ban_labels", ANY_VERB), ("keep_out", CHANGING)):
        for start, end in cues(words, name):
            if is_addressed(words, start):
                yield from with_ending(acts_at(words, end + (low_at(words, end) == ":"), verbs), words)
    yield from _stated(words)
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
    is_an_answer = first == "no" and (low_at(words, end + 1) in ("it", "that") or low_at(words, end) == ",")
    return is_addressed(words, start) and not is_an_answer and low_at(words, end) not in ("mind", "forget")


def _after_negation(words: Words, start: int, end: int, earlier: Words, done: Referent) -> Iterator[Exact]:
    if words[start].low == "skip" and not things.check_at(words, end)[0]:
        return
    if low_at(words, end) == "just" or (low_at(words, end) == "need" and words[start].low == "no"):
        return
    end += low_at(words, end) == ":"
    found = acts_at(words, end, _VERBLESS_VERBS if words[start].low in _VERBLESS else frozenset())
    if low_at(words, start - 1) == "(" and any(act.rule.text for act in found.acts):
        return  # an aside on one place in the code
    rest = [word.low for word in words[end : clause_end(words, end)]]
    if words[start].low == "no" and _is_a_subject(words, start, end):
        return
    if words[start].low in ("no", "never") and _goes_on_describing(words, start, end):
        return
    if found.acts:
        by_hand = has(words, "by_hand")
        rules = with_ending(found, words)
        yield from (
            rule._replace(only="by hand") if by_hand and rule.edit and not rule.text else rule for rule in rules
        )
    elif rest[:1] in (["edits"], ["changes"]) or rest[:2] == ["code", "changes"]:
        yield from narrowed(Exact("", edit=("*",)), words, end + 1) if is_addressed(words, start) else ()
    elif {"revert", "discard"} & set(rest[:2]) and {"not", "others", "other", "my", "unrelated"} & set(rest):
        yield Exact("", run=_REVERTING, only="others' work")
    elif rest[:1] == ["on"] or rest[:1] == ["work"]:
        yield from _of_a_place(words, start, end + rest.index("on") + 1) if "on" in rest[:3] else ()
    elif rest[1:2] == ["outside"] or (rest[2:3] == ["outside"] and "change" in found.verbs):
        yield from narrowed(Exact("", edit=("*",)), words, end + rest.index("outside"))
    elif not rest and start and words[start].low == "do":  # "…, so please don't."
        yield from _of_a_pronoun(words, start, Listed((), end, frozenset({"run"})), end, (), Referent())
    elif found.end > end and (after := cue(words, found.end, "pronouns") or _is_left_out(words, found)):
        yield from _of_a_pronoun(words, start, found, after, earlier, done)
    elif done.tool and len({word for word in rest if len(word) > 3} & set(done.tool.lower().split("_"))) > 1:
        yield Exact("", tool=(done.tool,))


def _is_a_subject(words: Words, start: int, end: int) -> bool:
    """ "No tests should break" and "(no changes here, but worth a look)" state what is so."""
    clause = words[end : clause_end(words, end)]
    is_stated = has(clause[1:], "predicates") and not (has(clause, "is_fine") or has(clause[2:], "change", verb=True))
    return is_stated or (low_at(words, start - 1) == "(" and low_at(words, clause_end(words, end) + 1) == "but")


def _goes_on_describing(words: Words, start: int, end: int) -> bool:
    """ "A record is a tuple, never a `dict`", and "it installs no tools and no `gcc`"."""
    has_no_verb = not any(cue(words, end, name, verb=True) for name in ("run", "write", "change", "deeds", "read"))
    opens_plainly = low_at(words, 0) in ("a", "an", "the", "no") and (low_at(words, 0) != "no" or has(words, "reasons"))
    return has_no_verb and opens_plainly and (low_at(words, start - 1) == "and" or low_at(words, end) in ("a", "an"))


def _is_left_out(words: Words, found: Listed) -> int:
    """ "`gen/` is generated, do not edit." """
    return (
        found.end
        if "change" in found.verbs and low_at(words, past(words, found.end, "adverbs", "by_hand")) == ""
        else 0
    )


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


def _of_a_pronoun(
    words: Words, start: int, found: Listed, after: int, earlier: Words, done: Referent
) -> Iterator[Exact]:
    referent = next(filter(any, (_named_in(words[:start]), _named_in(earlier))), done)
    if found.verbs & {"change", "remove"} and referent.files:
        by_hand = has((*earlier, *words), "by_hand")
        rule = Exact(
            "", edit=referent.files, only="removal" if "change" not in found.verbs else "by hand" if by_hand else ""
        )
    elif "read" in found.verbs and referent.files:
        rule = Exact("", read=referent.files)
    elif "run" in found.verbs and (referent.run or referent.tool):
        # Of something just done, a bare "don't do that" may only be steering.
        if referent is done and not {"again", "never", "ever", "anymore", "stop"} & {word.low for word in words}:
            return
        rule = Exact("", run=referent.run, tool=(referent.tool,) * bool(referent.tool))
    else:
        return
    yield from narrowed(rule, words, after)


def _named_in(words: Words) -> Referent:
    """The first thing that some words name."""
    for at, word in enumerate(words):
        command = things.command_at(words, at, surely=" " in word.text)[0] if word.low == CODE else ""
        files = things.files_at(words, at)[0]
        if command or (files and files != ("*",)):
            return Referent(things.spellings(command) if command else (), files)
    return Referent()


def _stated(words: Words) -> Iterator[Exact]:
    """The thing comes first: "X is forbidden", "X must not be edited", "leave X alone"."""
    for start, end in cues(words, "being"):
        negated = has(words[start:end], "negations")
        is_limited = low_at(words, 0) == "only" and low_at(words, start - 1) in ("may", "should", "can")
        if (negated or is_limited) and cue(words, end, "change", verb=True):
            verbs = CHANGING
        elif (negated and cue(words, end, "run", verb=True)) or cue(words, end, "is_banned"):
            verbs = ANY_VERB
        elif (last := cue(words, end, "is_protected")) and low_at(words, last) in ("", ",", "and", "-", ";"):
            verbs = CHANGING
        else:
            continue
        starts = dict.fromkeys(
            (0, clause_start(words, start), clause_start(words, max(clause_start(words, start) - 1, 0)))
        )
        subjects = (acts_at(words[:start], past(words, at, "address"), verbs) for at in starts)
        subject = next((found for found in subjects if found.end == start), Listed((), 0, verbs))
        if low_at(words, start - 1) == "and":  # "X is kept by a bot and must not be edited"
            subject = acts_at(words[: clause_end(words, 0)], 0, verbs)
        is_fence = low_at(words, 0) == "only"
        if is_fence and (files := things.files_at(words, 1)[0]):
            yield Exact("", edit=("*",), except_=files)
        for act in subject.acts * (not is_fence):
            rule = act.rule._replace(only="by hand") if act.rule.edit and cue(words, end, "by_hand") else act.rule
            is_of_others = low_at(words, end + 1) == "by" and low_at(words, end + 2) not in ("hand", "you", "agents")
            if rule.edit != ("*",) and not (negated and is_of_others):
                yield from narrowed(rule, words, end + 1)
    for at, word in enumerate(words):
        if word.low in ("leave", "leaving", "keep", "treat") and is_addressed(words, at):
            found = acts_at(words, at + 1, CHANGING)
            if low_at(words, found.end) in _UNTOUCHED and (
                low_at(words, found.end) != "as" or _as_it_is(words, found.end)
            ):
                yield from (act.rule for act in found.acts)
            elif any(word.low == "uncommitted" for word in words[at : at + 5]):
                yield Exact("", run=("git commit",))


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
