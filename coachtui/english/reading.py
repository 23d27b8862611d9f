"""All the rules of an instruction file, and all that is worth keeping from a message."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from coachtui.english import things
from coachtui.english.bans import bans_in, verbs_for_items, verbs_of_list
from coachtui.english.blocks import Sentence, sentences
from coachtui.english.duties import duties_in, is_a_check
from coachtui.english.endings import outside_tests, sparing_new_files
from coachtui.english.forms import forms_in
from coachtui.english.preferences import preferences_in, recommended_in, sparing
from coachtui.english.pronouns import Referent, spelt_out
from coachtui.english.requests import facts_in, files_asked_for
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
    listed,
    low_at,
    meaning,
    past,
)
from coachtui.exact.commands import NODE_MANAGERS
from coachtui.exact.rule import MAX_SAYS, Exact
from coachtui.text import one_line

_SECRET = r"(?i)\.env|secret|credential|password|token|\bkeys?\b|\.pem|private|sensitive|\bgrep\b.* on "

_SEVERAL = 3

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
    for sentence, earlier, later in _binding(found):
        for rule, _ in _rules_in(sentence, earlier, later, None, standing=True):
            # In a file, a ban on every path is about one role or one kind of task.
            if "*" not in rule.paths and not _is_gainsaid(rule, recommended):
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
    for sentence, earlier, later in _binding(found):
        if plan and not (_bans_in_a_plan(sentence) or _may_name_a_check(sentence)):
            continue
        if sentence.text.endswith("?") and not has(sentence.words[:3], "permissions"):
            continue
        # How long another order lasts says nothing of this one.
        around = [each for each in found if each is sentence or not _is_an_order(each.words)] if is_short else ()
        context = [word for each in around or [sentence] for word in each.words]
        standing = not plan and has(sentence.words, "standing") and has(sentence.words, "firmly")
        for rule, is_swap in _rules_in(sentence, earlier, later, done if is_short else Referent(), standing):
            binds = not plan or (is_a_check(rule.needs[0]) if rule.needs else _bans_in_a_plan(sentence))
            if not binds:
                continue
            lasts = _lasts(rule, sentence.words, context, is_swap and not plan, corrects=is_short and not opens)
            lasts = "session" if plan and lasts == "project" else lasts
            if lasts == "project" or rule._replace(says="") not in rules:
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


def _rules_in(
    sentence: Sentence, earlier: Sentence, later: Sentence, done: Referent | None, standing: bool
) -> Iterator[tuple[Exact, bool]]:
    """Each rule, with whether it swaps one tool for another. In a file, nothing has just been `done`."""
    written = sentence
    words = spelt_out(sentence.words, earlier.words, chat=done is not None)
    sentence, done = sentence._replace(words=words), done or Referent()
    rules = [(rule, False) for rule in duties_in(sentence, standing=standing)]
    if not _is_conditional(words) and words[:1] != (Word("//", "//"),):
        offers_another = any(word.low in ("use", "instead") for word in words[2:]) and any(recommended_in(words))
        rules += [(rule, offers_another) for rule in bans_in(sentence, earlier.words, done)]
        rules += [(rule, _is_a_swap(rule, words)) for rule in preferences_in(words, done)]
        rules += [(rule, False) for rule in forms_in(sentence, earlier.words)]
        rules = [(each, is_swap) for rule, is_swap in rules for each in _as_code_too(rule, words)]
        rules = [(each, is_swap) for rule, is_swap in rules for each in _qualified(rule, (*words, *later.words))]
    elif cue(words, past(words, 0, "address"), "places") and not _names_a_moment(words[: clause_end(words, 0)]):
        return  # "For UI work, run X before committing"
    for rule, is_swap in rules:
        # A file that is only too big may still be searched.
        if rule.read and not rule.text and not re.search(_SECRET, f"{earlier.text} {sentence.text}"):
            rule = rule._replace(only="whole")
        if rule.only == "while red" and rule.edit and not standing:  # said of this task, whose tests are red already
            rule = rule._replace(only="")
        yield sparing_new_files(rule)._replace(says=_quote(written, earlier), loose=True), is_swap


def _is_a_swap(rule: Exact, words: Words) -> bool:
    """ "Try curl, not wget" and "use git diff, not git log" only steer."""
    program, _, subcommand = "".join(rule.run[:1]).partition(" ")
    is_the_same = subcommand and [each.split()[0] for each in recommended_in(words)] == [program]
    return bool(program) and not has(words[:2], "steering") and (not is_the_same or has(words, "subjects"))


def _as_code_too(rule: Exact, words: Words) -> Iterator[Exact]:
    """A word that must not be used, and is no program that we know, may be a library, a function or an example."""
    name = rule.run[0] if rule.run and rule == Exact("", run=rule.run[:1], tool=rule.tool) else ""
    is_run = any(word.low.startswith(("run", "execut", "invok")) for word in words)
    if not re.fullmatch(r"[a-z][\w-]+", name) or is_run or things.is_program(name, wordy=True):
        yield rule
    elif not any(word.low in ("e.g", "example", "names") for word in words):
        text = rf"\b{name}\b" if "_" in name and Word(name, CODE) in words else things.imported(name)
        yield from (rule, Exact("", edit=listed("code_files"), text=text))


def _qualified(rule: Exact, words: Words) -> Iterator[Exact]:
    """A ban on code is often followed by its exception: "Never use `unwrap()`. In tests it is fine." """
    at = next((start for start, _ in cues(words, "excuses")), 0) if rule.text and rule.edit else 0
    excuse = words[clause_start(words, at) : clause_end(words, at)] if at else ()
    if has(excuse, "in_tests"):
        yield outside_tests(rule)
    elif not excuse or (has(excuse, "is_fine") and not has(excuse, "places")):  # "`unknown` is fine"
        yield rule


def _binding(found: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence, Sentence]]:
    """The sentences that no heading or lead-in sets aside, each with its neighbours in its paragraph."""
    none = Sentence("", ())
    for earlier, sentence, later in zip([none, *found], found, [*found[1:], none], strict=False):
        lead = sentence.lead.words if sentence.lead else ()
        is_aside = any(_sets_aside(heading, "occasions") for heading in sentence.headings[1:][-2:] or sentence.headings)
        is_aside = is_aside or (lead not in sentence.headings and _sets_aside(lead, "about_else"))
        is_quoted = _is_introduced(sentence.words) or (earlier.line == sentence.line and _is_introduced(earlier.words))
        if not (is_aside or is_quoted):
            follows, goes_on = _are_neighbours(earlier, sentence), _are_neighbours(sentence, later)
            yield sentence, earlier if follows else none, later if goes_on else none


def _are_neighbours(first: Sentence, second: Sentence) -> bool:
    return second.line - first.line <= 1 and not second.is_item


@lru_cache(maxsize=64)
def _sets_aside(frame: tuple[Word, ...], cues_of_it: str) -> bool:
    if verbs_of_list(frame) is not None:
        return False
    return not _names_a_moment(frame) and (has(frame, cues_of_it) or _is_conditional((*frame, Word(",", ","))))


def _names_a_moment(words: Words) -> bool:
    ends = (end for _, end in cues(words, "after"))
    is_a_gate = low_at(words, 0).startswith("pre-") and bool(cue(words, 1, "checklist"))
    return (
        is_a_gate
        or has(words, "before")
        or any(cue(words, end, "finishing") or cue(words, end, "any_change") for end in ends)
    )


def _is_introduced(words: Words) -> bool:
    """ "Translate to French: Do not run npm install", and "hint: Use `git pull` before pushing"."""
    colon = next((at for at, word in enumerate(words) if word.low == ":"), 0)
    label = words[:colon]
    end = cue(words, 0, "log_labels")
    is_pasted = bool(end) and (end > 1 or end == colon)
    return is_pasted or (has(label, "about_else") and not has(label, "negations"))


def _is_conditional(words: Words) -> bool:
    """Whether a sentence opens with an occasion or a place that an action cannot show."""
    start = past(words, 0, "address")
    is_the_order = cue(words, start, "negations") or cue(words, start - 1, "prefers")  # "we are on vitest, not jest"
    if low_at(words, clause_end(words, start)) not in (",", ":") or is_the_order:
        return False
    is_limit = cue(words, start, "places") or low_at(words, start) in ("if", "when", "while", "unless", "after", "once")
    at = start + 1 + (low_at(words, start + 1) == "you")
    opening = words[start:]
    is_any_time = cue(opening, 1, "here") or has(opening[:5], "standing") or has(opening[:4], "passing")
    is_the_deed = meaning(words, at, "deeds", verb=True)[0] or low_at(words, at) in ("working", "writing", "coding")
    return bool(is_limit) and not (is_any_time or (is_the_deed and clause_end(words, at) <= at + 3))


def _lasts(rule: Exact, words: Words, context: Words, is_swap: bool, corrects: bool) -> Lasts:
    lows = {word.low for word in words}
    is_firm = bool({"never", "nevr", "always", "banned"} & lows)
    is_stressed = is_firm and ("again" in lows or cue(context, len(context) - 1, "standing"))  # "Never do X. Ever."
    is_stressed = is_stressed or (low_at(words, len(words) - 2) == "," and has(words[-1:], "for_ever"))
    is_standing = has(words, "standing") or (corrects and has(context, "standing")) or is_stressed
    is_fenced_in = rule.edit == ("*",) and all(re.search(r"\w\.\w+$", name) for name in rule.except_ or ("",))
    is_skipped = low_at(words, past(words, 0, "address")) == "skip" and not has(words, "passing")
    if (rule.finish or is_fenced_in or is_skipped) and not (is_standing or "always" in lows):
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


def _is_gainsaid(rule: Exact, recommended: Callable[[], dict[str, list[int]]]) -> bool:
    """A file that bans a package manager, and gives several commands of it, means that for a part of the project."""
    is_of_a_program = not (rule.needs or rule.text or rule.only) and "".join(rule.run[:1]) in (*NODE_MANAGERS, "poetry")
    return is_of_a_program and sum(form.startswith(f"{rule.run[0]} ") for form in recommended()) >= _SEVERAL


def _spared(rule: Exact, sentence: Sentence, recommended: Callable[[], dict[str, list[int]]]) -> Exact:
    """A list of commands further off may well have the banned one, so it excepts only from a ban on a whole program."""
    if not rule.run:
        return rule
    is_whole = " " not in rule.run[0]
    near = {sentence.line - 1, sentence.line, sentence.line + 1}
    return sparing(rule, [form for form, lines in recommended().items() if is_whole or near & set(lines)])


def _quote(sentence: Sentence, earlier: Sentence | None = None) -> str:
    """With as much of what comes before or after it as it needs to be understood."""
    text = sentence.text
    lead = sentence.lead.words if sentence.lead and sentence.is_item else ()
    if sentence.lead and lead and (verbs_for_items(sentence) is not None or _names_a_moment(lead)):
        text = f"{one_line(sentence.lead.text, 80).rstrip(':')}: {text}"
    elif earlier and earlier.text and has(sentence.words, "pronouns") and len(text) < 60:
        text = f"{one_line(earlier.text, 120)} {text}"
    shown = sentence.commands[:4] if text.endswith(":") or not sentence.words else ()
    commands = ", ".join(f"`{command}`" for command in shown)
    return one_line(f"{text} {commands}".replace("**", "") if "/**" not in text else text, MAX_SAYS)
