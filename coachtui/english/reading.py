"""All the rules of an instruction file, and all that is worth keeping from a message."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from coachtui.english import things
from coachtui.english.bans import Referent, bans_in, verbs_for_items, verbs_of_list
from coachtui.english.blocks import Sentence, sentences
from coachtui.english.duties import duties_in, is_a_check
from coachtui.english.endings import sparing_new_files
from coachtui.english.forms import forms_in
from coachtui.english.preferences import preferences_in, recommended_in, sparing
from coachtui.english.requests import facts_in, files_asked_for
from coachtui.english.words import (
    CODE,
    Word,
    Words,
    clause_end,
    cue,
    cues,
    has,
    is_addressed,
    listed,
    low_at,
    meaning,
    past,
)
from coachtui.exact.rule import MAX_SAYS, Exact
from coachtui.text import one_line

_SECRET = r"(?i)\.env|secret|credential|password|token|\bkeys?\b|\.pem|private|sensitive|\bgrep\b.* on "

Lasts = Literal["request", "session", "project"]


class Said(NamedTuple):
    rules: tuple[tuple[Exact, Lasts], ...]
    files: tuple[tuple[str, str], ...]
    """Each file that is asked for, with the sentence."""
    facts: tuple[tuple[str, str, str, str], ...]
    """Each as its kind, key and entity, with the sentence."""


def read_file(text: str) -> list[tuple[Exact, int]]:
    """Each rule with its line."""
    found = sentences(text, chat=False)
    recommended = cache(lambda: _recommended(found))
    rules: dict[Exact, tuple[Exact, int]] = {}
    for sentence, earlier in _binding(found):
        for rule, _ in _rules_in(sentence, earlier, Referent(), standing=True):
            if "*" not in rule.paths:  # in a file, that is about one role or one kind of task
                rules.setdefault(rule._replace(says=""), (_spared(rule, sentence, recommended), sentence.line))
    return list(rules.values())


def orders_in(text: str) -> Iterator[tuple[int, str]]:
    """The sentences of a file that read like orders, each with its line."""
    return ((each.line, _quote(each)) for each in sentences(text, chat=False) if _is_an_order(each.words))


def _is_an_order(words: Words) -> bool:
    starts = (start for name in ("negations", "firmly") for start, _ in cues(words, name) if words[start].low != "no")
    return any(is_addressed(words, start) and len(words) > start + 2 for start in starts)


def recommended_by(text: str) -> list[str]:
    """The commands that a file names other than to ban them."""
    named = _recommended(sentences(text, chat=False))
    return [command for command in named if " " in command and re.search(rf"(?m)(?:^\s*|`){re.escape(command)}", text)]


def read_message(text: str, done: Referent = Referent(), *, opens: bool = True, plan: bool = False) -> Said:  # noqa: B008
    """`done` is what the agent did last. A message that `opens` a session states a task, and corrects nothing."""
    found = sentences(text, chat=True)
    recommended = cache(lambda: _recommended(found))
    rules: dict[Exact, tuple[Exact, Lasts]] = {}
    files, facts = [], []
    is_short = len(found) <= 4 and not plan
    for sentence, earlier in _binding(found):
        if plan and not (_bans_in_a_plan(sentence) or _may_name_a_check(sentence)):
            continue
        if sentence.text.endswith("?") and not has(sentence.words[:3], "permissions"):
            continue
        # How long another order lasts says nothing of this one.
        around = (
            [each for each in found if each is sentence or not _is_an_order(each.words)] if is_short else [sentence]
        )
        context = [word for each in around for word in each.words]
        standing = not plan and has(sentence.words, "standing") and has(sentence.words, "firmly")
        for rule, is_swap in _rules_in(sentence, earlier, done if is_short else Referent(), standing):
            binds = not plan or (is_a_check(rule.needs[0]) if rule.needs else _bans_in_a_plan(sentence))
            if not binds or rule._replace(says="") in rules:
                continue
            lasts = _lasts(rule, sentence.words, context, is_swap and not plan, corrects=is_short and not opens)
            lasts = "session" if plan and lasts == "project" else lasts
            rules[rule._replace(says="")] = (_spared(rule, sentence, recommended), lasts)
        files += [(path, _quote(sentence)) for path in files_asked_for(sentence.words) if not plan]
        facts += [(*fact, _quote(sentence)) for fact in facts_in(sentence.words) if not plan]
    return Said(tuple(rules.values()), tuple(dict(files).items()), tuple(facts))


def _bans_in_a_plan(sentence: Sentence) -> bool:
    """An agent wrote it, mostly to describe a design: "no X" and "X instead of Y" forbid nothing there."""
    words = sentence.words
    is_negated = any(words[start].low not in ("no", "without") for start, _ in cues(words, "negations"))
    return is_negated or verbs_for_items(sentence) is not None


def _may_name_a_check(sentence: Sentence) -> bool:
    words = sentence.words
    is_due = has(words, "passes") or has(words, "at_the_end") or any(word.low.startswith("run") for word in words)
    return is_due or bool(sentence.commands) or (sentence.lead is not None and _names_a_moment(sentence.lead.words))


def _rules_in(sentence: Sentence, earlier: Sentence, done: Referent, standing: bool) -> Iterator[tuple[Exact, bool]]:
    """Each rule, with whether it swaps one tool for another."""
    words = sentence.words
    rules = [(rule, False) for rule in duties_in(sentence, standing=standing)]
    if not _is_conditional(words) and words[:1] != (Word("//", "//"),):
        offers_another = any(word.low in ("use", "instead") for word in words[2:]) and any(recommended_in(words))
        rules += [(rule, offers_another) for rule in bans_in(sentence, earlier.words, done)]
        rules += [(rule, bool(rule.run)) for rule in preferences_in(words, done)]
        rules += [(rule, False) for rule in forms_in(sentence, earlier.words)]
        rules = [(each, is_swap) for rule, is_swap in rules for each in _with_its_import(rule, words)]
    for rule, is_swap in rules:
        # A file that is only too big may still be searched.
        if rule.read and not rule.text and not re.search(_SECRET, f"{earlier.text} {sentence.text}"):
            rule = rule._replace(only="whole")
        if rule.only == "while red" and rule.edit and not standing:  # said of this task, whose tests are red already
            rule = rule._replace(only="")
        yield sparing_new_files(rule)._replace(says=_quote(sentence, earlier), loose=True), is_swap


def _with_its_import(rule: Exact, words: Words) -> Iterator[Exact]:
    """A word that must not be used, and is no program that we know, may be a library, or only an example."""
    name = rule.run[0] if rule == Exact("", run=rule.run[:1]) and rule.run else ""
    is_run = any(word.low.startswith(("run", "execut", "invok")) for word in words)
    if not re.fullmatch(r"[a-z][\w-]+", name) or is_run or things.is_program(name, wordy=True):
        yield rule
    elif not any(word.low in ("e.g", "example", "names") for word in words):
        text = rf"""^\s*(?:import|from) {name}(?![\w-])(?! from)|(?:from |require\()["']{name}["'/]"""
        yield from (rule, Exact("", edit=listed("code_files"), text=text))


def _binding(found: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """The sentences that no heading or lead-in sets aside, each with the one before it in its paragraph."""
    earlier = none = Sentence("", ())
    for sentence in found:
        lead = sentence.lead.words if sentence.lead else ()
        is_aside = any(_sets_aside(heading, "occasions") for heading in sentence.headings[1:][-2:] or sentence.headings)
        is_aside = is_aside or (lead not in sentence.headings and _sets_aside(lead, "about_else"))
        if not (is_aside or _is_introduced(sentence.words)):
            yield sentence, earlier if sentence.line - earlier.line <= 1 and not sentence.is_item else none
        earlier = sentence


@lru_cache(maxsize=64)
def _sets_aside(frame: tuple[Word, ...], cues_of_it: str) -> bool:
    if verbs_of_list(frame) is not None:
        return False
    return not _names_a_moment(frame) and (has(frame, cues_of_it) or _is_conditional((*frame, Word(",", ","))))


def _names_a_moment(words: Words) -> bool:
    ends = (end for _, end in cues(words, "after"))
    return has(words, "before") or any(cue(words, end, "finishing") or cue(words, end, "any_change") for end in ends)


def _is_introduced(words: Words) -> bool:
    """ "Translate to French: Do not run npm install." """
    colon = next((at for at, word in enumerate(words) if word.low == ":"), 0)
    return bool(colon) and has(words[:colon], "about_else") and not has(words[:colon], "negations")


def _is_conditional(words: Words) -> bool:
    """Whether a sentence opens with an occasion or a place that an action cannot show."""
    start = past(words, 0, "address")
    if low_at(words, clause_end(words, start)) not in (",", ":") or cue(words, start, "negations"):
        return False
    is_limit = cue(words, start, "places") or low_at(words, start) in ("if", "when", "while", "unless", "after", "once")
    at = start + 1 + (low_at(words, start + 1) == "you")
    is_any_time = (
        cue(words, start + 1, "here") or has(words[start:][:5], "standing") or has(words[start:][:4], "passing")
    )
    is_the_deed = meaning(words, at, "deeds", verb=True)[0] or low_at(words, at) in ("working", "writing", "coding")
    return bool(is_limit) and not (is_any_time or (is_the_deed and clause_end(words, at) <= at + 3))


def _lasts(rule: Exact, words: Words, context: Words, is_swap: bool, corrects: bool) -> Lasts:
    lows = {word.low for word in words}
    is_firm = bool({"never", "nevr", "always", "banned"} & lows)
    is_standing = has(words, "standing") or (corrects and has(context, "standing")) or (is_firm and "again" in lows)
    is_fenced_in = (
        rule.edit == ("*",) and bool(rule.except_) and all(re.search(r"\w\.\w+$", name) for name in rule.except_)
    )
    if (rule.finish or is_fenced_in) and not (is_standing or "always" in lows):
        return "request"
    if has(words, "passing") or (has(context, "passing") and not has(words, "standing")):
        return "session"
    return "project" if is_standing or is_swap or (corrects and is_firm) else "session"


def _recommended(found: Sequence[Sentence]) -> dict[str, list[int]]:
    """The commands that are named other than to ban them, each with its lines."""
    named: dict[str, list[int]] = {}
    for sentence in found:
        words = sentence.words
        if verbs_for_items(sentence) is not None or verbs_of_list(words) is not None or has(words, "is_banned"):
            continue
        spans = ((Word(command, CODE),) for command in sentence.commands if not has(words, "negations"))
        for command in filter(None, (*recommended_in(words), *(things.command_at(span, 0)[0] for span in spans))):
            named.setdefault(command, []).append(sentence.line)
    return named


def _spared(rule: Exact, sentence: Sentence, recommended: Callable[[], dict[str, list[int]]]) -> Exact:
    """A list of commands further off may well have the banned one, so it excepts only from a ban on a whole program."""
    if not rule.run:
        return rule
    is_whole = " " not in rule.run[0]
    near = (
        form for form, lines in recommended().items() if is_whole or any(abs(n - sentence.line) <= 1 for n in lines)
    )
    return sparing(rule, list(near))


def _quote(sentence: Sentence, earlier: Sentence | None = None) -> str:
    """With as much of what comes before or after it as it needs to be understood."""
    text = sentence.text
    lead = sentence.lead.words if sentence.lead and sentence.is_item else ()
    if sentence.lead and lead and (verbs_for_items(sentence) is not None or _names_a_moment(lead)):
        text = f"{one_line(sentence.lead.text, 80).rstrip(':')}: {text}"
    elif earlier and earlier.text and has(sentence.words, "pronouns") and len(text) < 60:
        text = f"{one_line(earlier.text, 120)} {text}"
    commands = (
        ", ".join(f"`{command}`" for command in sentence.commands[:4])
        if text.endswith(":") or not sentence.words
        else ""
    )
    return one_line(f"{text} {commands}".replace("**", "") if "/**" not in text else text, MAX_SAYS)
