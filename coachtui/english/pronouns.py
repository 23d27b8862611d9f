"""What "it" stands for: something that the text has named, or else what the agent has just done."""

from collections.abc import Iterator
from typing import NamedTuple

from coachtui.english import things
from coachtui.english.endings import narrowed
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
    low_at,
    past,
)
from coachtui.exact.rule import Exact

_UNKNOWN = (Word("thing", "thing"),)


class Referent(NamedTuple):
    """The agent's last action."""

    run: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    tool: str = ""


def spelt_out(words: tuple[Word, ...], earlier: Words, *, chat: bool) -> tuple[Word, ...]:
    """ "`gen/` is generated, so never edit it" as "…, so never edit `gen/`". `earlier` is the sentence before."""
    for start, end in cues(words, "acting_on", verb=True):
        opening = words[clause_start(words, start) : start]
        is_ruled = has(opening, "negations") or has(opening, "after") or cue(words, end + 1, "before")
        last = cue(words, end, "pronouns") or _left_out(words, start, end)
        if not (is_ruled and last and ends_phrase(words, last)):
            continue
        aside = max((at for at in range(start) if words[at].low == "(" and low_at(words, last) == ")"), default=0)
        named = _first_named(words[aside:start]) or _first_named(words[:start]) or _first_named(earlier)
        if cue(words, start, "deeds", verb=True):
            is_of_the_work = chat and not any(word.low == "never" for word in words)  # "don't commit it"
            named = () if is_of_the_work else named or _UNKNOWN
        if named and (named[0].low == CODE or not cue(words, start, "run", verb=True)):
            return (*words[:end], *named, *words[last:])
    return words


def _left_out(words: Words, start: int, end: int) -> int:
    """Where the object would be in "generated, do not edit" and "slow, don't run unless asked"."""
    after = past(words, end, "adverbs", "by_hand")
    goes_on = any(word.low == "or" for word in words[after:])
    is_over = low_at(words, after) in ("", ",", ")", ";", "!", "unless") and not goes_on
    return end if is_over and (cue(words, start, "change") or words[start].low in ("run", "delete")) else 0


def _first_named(words: Words) -> Words:
    for at, word in enumerate(words):
        files, end = things.files_at(words, at)
        if word.low == CODE and (at == 0 or things.command_at(words, at, surely=" " in word.text)[0]):
            return (word,)
        if files and files != ("*",):
            return words[at:end]
    return ()


def protecting(before: Words, done: Referent) -> Iterator[Exact]:
    """A ban on changing the files of which the words `before` speak, or else those that the agent has just changed."""
    start = past(before, 0, "address")
    files, end = things.files_at(before, start)
    # After a second clause, "it" may be anything.
    is_the_subject = files not in ((), ("*",)) and clause_end(before, end) >= len(before) - 1
    if files := files if is_the_subject else done.files * (start == len(before)):
        yield Exact("", edit=files)


def of_the_last_action(words: Words, at: int, done: Referent) -> Iterator[Exact]:
    """A ban, from its verb on, that points at what was just done: "never do that", "don't edit it", "don't apply"."""
    at = past(words, at, "adverbs")
    verb_end = cue(words, at, "acting_on", verb=True)
    end = cue(words, verb_end, "pronouns") if verb_end else 0
    changes, removes, reads, runs = (cue(words, at, name, verb=True) for name in ("change", "remove", "read", "run"))
    rule = Exact("", run=done.run, tool=(done.tool,) * bool(done.tool))
    if not end:
        name = verb_end if runs else at
        end = things.called(done.run, words, name)
    elif (changes or removes) and done.files:
        rule = Exact("", edit=done.files, only="removal" if removes else "by hand" if has(words, "by_hand") else "")
    elif reads and done.files:
        rule = Exact("", read=done.files)
    elif not (runs and has(words, "not_only_now")):  # a bare "don't do that" may only be steering
        return
    if end and rule != Exact("") and ends_phrase(words, end):
        yield from narrowed(rule, words, end)
