"""Preferences: "X, not Y", "instead of Y, use X", "this repo uses pnpm", and "no, use X" after an action."""

import re
from collections.abc import Iterator, Sequence

from coachtui.english import things
from coachtui.english.acts import acts_at
from coachtui.english.bans import CHANGING, Referent
from coachtui.english.endings import narrowed, on_branches
from coachtui.english.words import (
    CODE,
    PAUSES,
    Words,
    clause_start,
    cue,
    cues,
    has,
    is_addressed,
    lexicon,
    low_at,
    past,
)
from coachtui.exact import families
from coachtui.exact.rule import Exact
from coachtui.shell.command import Call

_USING = frozenset({"run", "write"})


def preferences_in(words: Words, done: Referent) -> Iterator[Exact]:
    found = [rule for start, end in cues(words, "contrasts") for rule in _contrast(words, start, end)]
    for start, end in cues(words, "moved"):
        if low_at(words, start - 1) in ("we", "have"):
            found += [act.rule for act in acts_at(words, end, _USING).acts[:1] if act.rule.run]
    yield from found or _by_naming_one(words, done)


def _contrast(words: Words, start: int, end: int) -> Iterator[Exact]:
    word = words[start].low
    if word == "not" and low_at(words, start - 1) not in (",", "(", "-", CODE):
        return
    if word in ("over", "to") and not any(each.low == "prefer" for each in words[:start]):
        return
    order = words[:start] if start else words[end + 1 :]
    is_labelled = any(word.low in (":", "-") for word in order)
    last = next(
        (at for at, _ in reversed(list(cues(order, "prefers"))) if start and low_at(order, at - 1) in PAUSES), 0
    )
    order = order[last:]
    if not _is_an_order(order, fronted=not start):
        return
    is_work = has(order[:2], "work") or has(order[:2], "change")
    banned = acts_at(words, end, CHANGING if is_work else _USING)
    is_of_programs = any(things.is_program(word.text.split()[0], wordy=True) for word in order if word.text.strip())
    if not is_of_programs and low_at(words, end) == CODE and words[end].text in ("find", "make", "go", "head", "tail"):
        return  # "`rfind` instead of `find`"
    has_wanted = is_work or any(word.low == CODE or things.is_program(word.low, wordy=True) for word in order)
    for act in banned.acts:
        # "A, not B, and C instead of D": C is wanted.
        is_wanted = act is not banned.acts[0] and cue(words, act.end, "contrasts")
        if is_wanted or any(pattern.startswith("@") for pattern in act.rule.run):
            continue
        if act.rule.edit and not act.rule.text and not (len(order) < 10 and re.search(r"[./]", act.rule.edit[0])):
            continue  # "Update the label: `Phase` instead of `Batch`"
        if act.rule.text and (low_at(words, act.end - 1) != CODE or is_labelled or has(order, "places")):
            continue
        if has_wanted or act.rule.text or act.rule.run == ("git commit",):
            yield from narrowed(_in_its_place(act.rule), words, banned.end) if start else [act.rule]
    if not banned.acts and low_at(words, end) == "on" and (branches := things.branches_at(words, end + 1)[0]):
        yield from on_branches(Exact("", run=("git commit",)), branches)


def _in_its_place(rule: Exact) -> Exact:
    """After a pipe, `grep` filters, and the rule is about searching files."""
    return rule._replace(only="unfed") if rule.run == ("grep",) else rule


def _is_an_order(words: Words, fronted: bool) -> bool:
    """A contrast bans only inside an order, and not in a description or in a wish about the product."""
    if fronted:
        return any(is_addressed(words, start) for start, _ in cues(words, "prefers"))
    colon = next((at + 1 for at, word in enumerate(words[:6]) if word.low == ":"), 0)
    start = past(words, colon, "address", "subjects", "passing")
    start = past(words, start + 1, "address", "subjects") if low_at(words, start) == "," else start
    if cue(words, start, "prefers") or low_at(words, start) == "work" or low_at(words, start) == "fix":
        return True
    # "Format with ruff, not black", and a bare "pnpm, not npm".
    end = things.command_at(words, start)[1]
    is_bare = end > start and all(word.low in (",", "(", "-") for word in words[end:])
    return is_bare or (low_at(words, start + 1) in ("with", "via") and words[start].low != CODE)


def _by_naming_one(words: Words, done: Referent) -> Iterator[Exact]:
    """Naming one package manager rules out its rivals, and a "no" before any program rules out the one just run."""
    for start, end in cues(words, "prefers"):
        wanted, after = things.command_at(words, end + (low_at(words, end) == ":"))
        opening = past(words, clause_start(words, start), "address", "subjects")
        if (
            not wanted
            or (opening < start and low_at(words, opening) != "this")
            or words[start].low in ("run", "with", "via")
        ):
            continue
        program, used = wanted.split()[0], "".join(done.run[:1]).partition(" ")[0]
        rivals = next((group for group in lexicon()["same"]["rivals"] if program in group), ())
        corrects = low_at(words, 0) in ("no", "nope") or low_at(words, after) == "instead"
        if corrects and used and used != program and things.is_program(used) and (used in rivals or not rivals):
            yield Exact("", run=things.spellings(used))
        elif rivals and wanted == program != "pip" and _is_for_all(words, start, after):
            verbs = lexicon()["same"]["installing"]
            others = [each for rival in rivals if rival != program for each in things.spellings(rival)]
            installs = [f"{other} {verb}" for other in others for verb in verbs]
            yield Exact("", run=tuple(installs), unless=tuple(f"{other} -g" for other in others))


def _is_for_all(words: Words, start: int, after: int) -> bool:
    rest = {word.low for word in words[after:]}
    if {"now", "migrate", "or", "/"} & rest and "for" in rest:
        return False
    is_said_of_packages = bool({"package", "packages", "dependency", "dependencies"} & rest)
    is_firm = (
        has(words[: start + 1], "subjects")
        or bool({"workspace", "project", "repo", "monorepo"} & rest)
        or has(words[:start], "firmly")
        or words[start].low == "package"
    )
    return is_said_of_packages or (is_firm and bool(narrowed(Exact("", run=("x",)), words, after)))


def sparing(rule: Exact, recommended: Sequence[str]) -> Exact:
    """A ban does not hold the more specific form that the same text recommends."""
    for text in recommended if rule.run and not (rule.needs or rule.only) else ():
        form, *args = text.split()
        call, launched = Call(form, tuple(args)), Call("".join(args[1:2]), tuple(args[2:]))
        hit = next((each for each in rule.run if families.matches(each, call) or _launches(each, args, launched)), None)
        if (
            hit is None
            or text in rule.run[:1]
            or hit.startswith(("@", "*"))
            or (form in ("pnpm", "yarn", "bun") and hit.split()[0] != form)
        ):
            continue
        banned, *words = rule.run[0].removesuffix(" $").split()
        if text in rule.run:  # "python3, not python"
            rule = rule._replace(run=tuple(each for each in rule.run if each != text))
        elif families.matches(text, Call(banned, tuple(words))):  # the two differ only in how they are written
            rule = rule._replace(text=r"(?<![\w/.-])" + r"\s+".join(map(re.escape, (banned, *words))) + r"(?![\w:-])")
        elif (form != banned or words or "--" in text) and len(rule.unless) < 20:
            rule = rule._replace(unless=(*rule.unless, text), only="outside an environment" if "bin/" in form else "")
    return rule


def _launches(pattern: str, args: Sequence[str], launched: Call) -> bool:
    return args[:1] in (["run"], ["exec"]) and families.matches(pattern, launched)


def recommended_in(words: Words) -> Iterator[str]:
    """The commands that a sentence names, other than in what it bans."""
    banned = False
    for at, word in enumerate(words):
        if word.low != "to" and any(cue(words, at, name) for name in ("negations", "contrasts", "ban_labels", "moved")):
            banned = True
        elif word.low in (";", "but", "instead") or (
            cue(words, at, "prefers") and low_at(words, at - 1) in (",", "-", "(")
        ):
            banned = False
        elif not banned and (word.low == CODE or cue(words, at - 1, "prefers") or not at):
            yield from filter(None, [things.command_at(words, at)[0]])
