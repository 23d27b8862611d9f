"""Duties: "X before Y", "after changing X, run Y", and "make sure that X passes"."""

import re
from collections.abc import Iterator

from coachtui.english import things
from coachtui.english.acts import CHANGING, acts_at
from coachtui.english.blocks import Sentence
from coachtui.english.words import (
    CODE,
    Word,
    Words,
    clause_end,
    cue,
    cues,
    ends_phrase,
    has,
    is_addressed,
    listed,
    low_at,
    meaning,
    past,
)
from coachtui.exact import families
from coachtui.exact.rule import Exact
from coachtui.shell.command import Call
from coachtui.shell.programs import shows_text

_HANDING_IN = ("git commit", "git push", "gh pr")
_GATES = {"pre-commit": "git commit", "pre-push": "git push", "pre-pr": "gh pr create"}
_SETTING_UP = ("pre-commit install", "pre-commit autoupdate")
_JOINERS = (",", "and", "then", "+")
_PURPOSES = ("catch", "make", "ensure", "verify", "check", "confirm", "keep", "avoid", "prevent", "see", "be")
_RED = frozenset({"failing", "broken", "red", "breaking"})
_MOST_NEEDS = 5


def duties_in(sentence: Sentence, *, standing: bool) -> Iterator[Exact]:
    """A `standing` text is a manual too, where an order to run something is often only how it is done."""
    words, lead = _timed_part(sentence.words), sentence.lead.words if sentence.lead else ()
    # "before you consider it done" is a moment, and no hedge.
    is_hedged = any(low_at(words, start - 2) != "before" for start, _ in cues(words, "optional"))
    if (is_hedged and standing) or (has(words[:2], "permissions") and low_at(words, 0) == "feel"):
        return
    headings = sentence.headings[1:] or sentence.headings
    if standing and any(len(heading) <= 3 and has(heading, "parts") for heading in headings):
        return  # there is no telling which files that part has
    moment, rest = _moment(words)
    if moment and (second := _moment(rest))[0] == moment:  # "After any change, run X before you finish."
        rest = second[1]
    yield from _in_turn(words) if moment is None and (has(words, "firmly") or not standing) else ()
    is_listed = moment is None and (sentence.is_item or not words) and not has(words, "negations")
    if is_listed and not any(word.low == "for" for word in words[: _first_verb(words)]):
        moment = _moment(lead)[0]
    is_conditional = {rest[start].low for start, _ in cues(rest, "conditions")} - {"only", "that", "which", "too"}
    if is_conditional and not (has(rest, "passes") or has(rest, "at_the_end") or _wants_green(rest)):
        return
    needs = list(_needs(rest, bare=is_listed or low_at(rest, 0) == ":")) or _of_block(sentence, moment)
    if moment is None and not standing:
        moment = Exact("", finish=True)
        needs = list(_goals(words)) or (needs if _comes_last(words) else [])
        if needs in ([], [(families.TESTS,)]) and _wants_green(words):
            # Said in passing, this asks for no run of its own.
            moment, needs = moment._replace(only="" if needs else "while red"), [(families.TESTS,)]
    elif moment:
        needs = needs or list(_goals(rest))
    if len(needs) == len(sentence.commands) == 1 and needs[0][0].startswith("@"):  # "Run the tests:" and how
        needs = [(*needs[0], *(need for named in _of_block(sentence, moment) for need in named))]
    if moment is None:
        return
    is_handing_in = moment.finish or moment.run[0].startswith(_HANDING_IN)
    if standing and not (is_handing_in or has(words, "firmly")):
        return
    if is_handing_in and not moment.changed and (standing or moment.finish):
        code = {"changed": listed("code_files")} if standing else {"changed": ("*",), "except_": listed("prose_files")}
        moment = moment._replace(**code)  # type: ignore[arg-type]
    if low_at(lead, 0) in _GATES:  # such a list also tells how to set the hooks up
        needs = [need for need in needs if is_a_check(need[0]) and need[0] not in _SETTING_UP]
    for need in needs[:_MOST_NEEDS]:
        is_idle = moment.finish and shows_text(_call(need[0])) and " " not in need[0]
        if not (is_idle or any(families.matches(trigger, _call(need[0])) for trigger in moment.run)):
            yield moment._replace(needs=need)


def _timed_part(words: Words) -> Words:
    """What follows a semicolon is another order, and its conditions are its own."""
    first = words[: next((at for at, word in enumerate(words) if word.low == ";"), len(words))]
    goes_on = has(words[len(first) : len(first) + 2], "conditions") or has(words[len(first) :], "exceptions")
    goes_on = goes_on or has(words[len(first) :], "optional")
    return first if len(first) < len(words) and not goes_on and _moment(first)[0] else words


def _in_turn(words: Words) -> Iterator[Exact]:
    """ "Run X first, then Y", and "only run Y after X"."""
    lows, running = [word.low for word in words], frozenset({"run"})
    if "first" in lows and "then" in lows[lows.index("first") :]:
        first, then = words[: lows.index("first")], words[lows.index("then") + 1 :]
    elif "only" in lows and "after" in lows[lows.index("only") :]:
        after = lows.index("after")
        first, then = words[after + 1 :], [each for each in words[:after] if each.low != "only"]
    else:
        return
    needs, triggers = (acts_at(part, past(part, 0, "address"), running).acts for part in (first, then))
    if len(needs) == len(triggers) == 1 and needs[0].rule.run and triggers[0].rule.run:
        yield Exact("", run=triggers[0].rule.run, needs=needs[0].rule.run)


def _first_verb(words: Words) -> int:
    return next((start for start, _ in cues(words, "run")), len(words))


def _call(pattern: str) -> Call:
    program, *args = pattern.split()
    return Call(program, tuple(args))


def _moment(words: Words) -> tuple[Exact | None, Words]:
    """When something is due, and the sentence without the words that say so."""

    def without(start: int, end: int) -> Words:
        return (*words[:start], Word(",", ","), *words[end:]) if start else words[end + (low_at(words, end) == ",") :]

    if (deed := _GATES.get(low_at(words, 0))) and cue(words, 1, "checklist") == len(words) - (words[-1].low == ":"):
        return Exact("", run=(deed,)), ()
    for start, end in cues(words, "after"):
        at = end + (low_at(words, end) == "you")
        last = cue(words, end, "any_change") or (words[start].low != "at" and cue(words, end, "finishing"))
        names_what = cue(words, last, "objects") or (low_at(words, last) == CODE and cue(words, at, "change"))
        if last and not names_what:  # "when you change the schema"
            # "after changes to the schema" is narrower, and "after changes to catch errors early" is not.
            is_purpose = low_at(words, last) == "to" and low_at(words, last + 1) in _PURPOSES
            if is_purpose or not (cue(words, last, "places") and not cue(words, last + 1, "here")):
                return Exact("", finish=True), without(start, _past_aside(words, last))
            at = last + 1
        elif words[start].low == "at" or not cue(words, at, "change", verb=True):
            continue
        found = acts_at(words, at, CHANGING)
        files = tuple(pattern for act in found.acts for pattern in act.rule.edit)
        if files and "*" not in files and low_at(words, found.end) in ("", ",", ":", "always", "run"):
            return Exact("", finish=True, changed=files, except_=listed("prose_files")), without(start, found.end)
    for start, end in cues(words, "before"):
        if has(words[:start], "negations") and not has(words[:start], "at_the_end"):
            continue
        if cue(words, end, "finishing"):
            return Exact("", finish=True), without(start, clause_end(words, end))
        at = past(words, end, "address", "determiners")
        found = acts_at(words, at, frozenset({"run"}), any_object=True)
        acts = [act.rule for act in found.acts if act.end <= clause_end(words, at) and not act.rule.paths]
        run, tool = (tuple(pattern for rule in acts for pattern in getattr(rule, name)) for name in ("run", "tool"))
        if (run or tool) and not _is_of_some(words[end : clause_end(words, at)]):
            return Exact("", run=run or (tool[0],), tool=tool), without(start, clause_end(words, at))
    return None, words


def _is_of_some(moment: Words) -> bool:
    """ "Before committing Rust code" and "before your first commit" are not about every commit."""
    deed = next((end for _, end in cues(moment, "deeds", verb=True)), 0)
    after = past(moment, deed, "determiners", "any_work")
    is_placed = after > deed and cue(moment, after, "places") and low_at(moment, after + 1) == CODE
    has_object = not (ends_phrase(moment, after) or cue(moment, after, "run"))
    return bool(deed) and (has_object or bool(is_placed) or any(word.low == "first" for word in moment))


def _past_aside(words: Words, at: int) -> int:
    while low_at(words, at) in ("or", "tests"):
        at += 1
    return clause_end(words, at + 1) + 1 if low_at(words, at) == "(" else at


def _needs(words: Words, bare: bool) -> Iterator[tuple[str, ...]]:
    """What is ordered to be run. Each need comes with the commands that would meet it."""
    starts = [end for start, end in cues(words, "run", verb=True) if _is_ordered(words, start)]
    starts += [cue(words, end, "run", verb=True) or end for _, end in cues(words, "at_the_end")]
    starts += [at + 1 for at, word in enumerate(words) if word.low == "with" and low_at(words, at + 1) == CODE][:1]
    starts += [end for _, end in cues(words, "must_pass") if low_at(words, end) == CODE]
    first = past(words, low_at(words, 0) == ":", "address")
    is_subject = low_at(words, first) == CODE and (bare or first > 0 or has(words[first + 1 : first + 2], "firmly"))
    if not starts and (deed := meaning(words, first, "deeds")[0]) and has(words, "firmly"):
        yield tuple(deed)
    for at in starts or [first] * is_subject:
        yield from _listed(words, at + (low_at(words, at) == ":"))


def _is_ordered(words: Words, at: int) -> bool:
    return words[at].low != "do" and (is_addressed(words, at) or low_at(words, at - 1) == "by")


def _listed(words: Words, at: int) -> Iterator[tuple[str, ...]]:
    choices: tuple[str, ...] = ()
    while at < len(words):
        need, end = things.check_at(words, at)
        need, end = (need, end) if need else things.tool_at(words, at)
        need, end = (need, end) if need or choices else _in_brackets(words, at)
        need = families.TESTS if need.startswith("test_") and "." not in need else need
        if not need or need.startswith("*") or any(things.has_placeholder(word.text) for word in words[at:end]):
            break
        if low_at(words, end) == "any":  # "`git add` any fixes": there may be none
            break
        choices += things.spellings(_essence(need))
        end = clause_end(words, end + 1) + 1 if low_at(words, end) == "(" else end
        if low_at(words, end) != "or":
            yield choices
            choices = ()
        if low_at(words, end) not in (*_JOINERS, "or"):
            break
        at = end + 1 + (low_at(words, end + 1) in _JOINERS)


def _in_brackets(words: Words, at: int) -> tuple[str, int]:
    """ "the project's own checks (`make verify`)"."""
    start = next((place for place in range(at, len(words)) if words[place].low in ("(", CODE, ";", ":")), 0)
    is_named = low_at(words, at) == "the" and [word.low for word in words[start : start + 3]] == ["(", CODE, ")"]
    return (things.command_at(words, start + 1)[0], start + 3) if is_named else ("", at)


def _essence(command: str) -> str:
    """A check is the same with other options, on fewer files, and with or without its launcher."""
    launcher = r"^(?:(?:uv|poetry) run|(?:pnpm|bundle) exec|npx|bunx)(?: -\S+)* (?=\w)|^\S*bin/"
    words = re.sub(launcher, "", command).split()
    extras = (at for at, word in enumerate(words) if at and (word.startswith(("-", ".")) or "/" in word))
    kept = next(extras, len(words))
    names_nothing_yet = kept == 1 and words[0].startswith(("python", "node", "bash", "sh", "pnpm", "yarn", "bun"))
    return " ".join(words if names_nothing_yet else words[:kept])


def _of_block(sentence: Sentence, moment: Exact | None) -> list[tuple[str, ...]]:
    """A code block also has set-up and examples, so only its checks count."""
    spans = [(Word(command, CODE),) for command in sentence.commands if moment and not things.has_placeholder(command)]
    needs = [_essence(command) for span in spans if (command := things.command_at(span, 0, surely=True)[0])]
    return [things.spellings(need) for need in dict.fromkeys(needs) if len(needs) == 1 or is_a_check(need)]


def is_a_check(need: str) -> bool:
    jobs = (job for job in families.WORDS if job not in (families.INSTALL, families.DEPENDENCY))
    return any(job == need or families.matches(job, _call(need)) for job in jobs)


def _goals(words: Words) -> Iterator[tuple[str, ...]]:
    """ "Make the tests pass", and "`mypy` must pass"."""
    lows = [word.low for word in words]
    if {"if", "when", "but", "not", "without"} & set(lows) and not {"done", "finish"} & set(lows):
        return
    for start, _ in cues(words, "passes"):
        for at in range(max(start - 5, 0), start):
            need, end = things.check_at(words, at)
            between = set(lows[end:start])
            verbs = (verb for verb, _ in cues(words[:at], "ensure"))
            is_ordered = any(is_addressed(words, verb) or lows[verb] == "until" for verb in verbs)
            is_wanted = is_ordered or between & {"must", "should"} or "done" in lows[:at]
            # "Run `make lint`: ruff must pass" says how to run it.
            if need and words[at].low != CODE and need[0] != "@" and CODE in lows[:at]:
                yield from _listed(words, lows.index(CODE)) if is_wanted else ()
                return
            if need and is_wanted and between <= {"must", "should", "still", "all"}:
                yield from _listed(words[:end], at)
                return


def _wants_green(words: Words) -> bool:
    """Whether a sentence wishes, in whatever words, that the tests pass."""
    lows = {word.low for word in words}
    named = [at for at, word in enumerate(words) if re.fullmatch(r"tests?|specs|suite|ci|test_.*", word.low)]
    is_otherwise = lows & {"write", "add", "create", "if", "when", "why", "because", "reverted", "but", "network"}
    if not named or is_otherwise or any(word.text.startswith("--") for word in words):  # "pass --fast to the tests"
        return False
    near = [word for at in named for word in words[max(at - 4, 0) : at + 12]]
    is_red = any(word.low in _RED for word in near)
    if not (has(words, "ensure") or has(words, "firmly") or has(words, "work") or "all" in lows or is_red):
        return False
    return (is_red or has(near, "passes")) and not (has(words, "forget") and "breaking" not in lows)


def _comes_last(words: Words) -> bool:
    """ "Rename the field, then run `make gen`." """
    follows = any(word.low in ("then", "and") and cue(words, at + 1, "run") for at, word in enumerate(words))
    is_work = has(words[:1], "work") or has(words[:1], "remove")
    return has(words, "at_the_end") or (follows and is_work and words[-1].low == CODE)
