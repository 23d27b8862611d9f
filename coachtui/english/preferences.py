"""Preferences: "X, not Y", "instead of Y, use X", "this repo uses pnpm", and "no, use X" after an action."""

import re
from collections.abc import Iterator, Sequence

from coachtui.english import things
from coachtui.english.acts import CHANGING, acts_at
from coachtui.english.endings import narrowed, on_branches
from coachtui.english.pronouns import Referent
from coachtui.english.words import (
    CODE,
    Words,
    clause_start,
    cue,
    cues,
    has,
    is_addressed,
    lexicon,
    listed,
    low_at,
    past,
)
from coachtui.exact import families
from coachtui.exact.rule import Exact
from coachtui.shell.command import Call

_USING = frozenset({"run", "write"})
_SET_OFF = (",", "(", "-")


def preferences_in(words: Words, done: Referent) -> Iterator[Exact]:
    found = [rule for start, end in cues(words, "contrasts") for rule in _contrast(words, start, end)]
    for start, end in cues(words, "moved"):
        if low_at(words, start - 1) in ("we", "have"):
            for act in acts_at(words, end, _USING).acts[:1]:
                is_replaced = low_at(words, act.end) in ("to", "for") or low_at(words, act.end + 1).startswith("favo")
                found += ([act.rule] if is_replaced else narrowed(act.rule, words, act.end)) if act.rule.run else []
    yield from found or _by_naming_one(words, done)


def _contrast(words: Words, start: int, end: int) -> Iterator[Exact]:
    word = words[start].low
    is_set_off = low_at(words, start - 1) in (*_SET_OFF, CODE)
    if word == "not" and not (is_set_off or any(things.command_at(words, at)[1] == start for at in range(start))):
        return
    if word in ("over", "to") and not any(each.low == "prefer" for each in words[:start]):
        return
    order = words[:start] if start else words[end + 1 :]
    is_labelled = any(word.low in (":", "-") for word in order)
    openings = [at for at, _ in cues(order, "prefers") if start and clause_start(order, at) == at]
    order = order[max(openings, default=0) :]
    if not _is_an_order(order, fronted=not start):
        return
    is_work = has(order[:2], "work") or has(order[:2], "change")
    banned = acts_at(words, end, CHANGING if is_work else _USING)
    is_of_programs = any(things.is_program(word.text.split()[0], wordy=True) for word in order if word.text.strip())
    if not is_of_programs and low_at(words, end) == CODE and words[end].text in ("find", "make", "go", "head", "tail"):
        return  # "`rfind` instead of `find`"
    has_wanted = is_work or is_of_programs or any(word.low == CODE or word.text.startswith("./") for word in order)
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
    if not banned.acts and _are_libraries(order, words[end:]):
        yield Exact("", edit=listed("code_files"), text=things.imported(words[end].text))
    if not banned.acts and low_at(words, end) == "on" and (branches := things.branches_at(words, end + 1)[0]):
        yield from on_branches(Exact("", run=("git commit",)), branches)


def _are_libraries(order: Words, rest: Words) -> bool:
    """ "Use httpx, not requests"."""
    is_bare = low_at(order, 0) in ("use", "prefer") and sum(word.low not in _SET_OFF for word in order) == 2
    return is_bare and len(rest) == 1 and rest[0].text in listed("libraries")


def _in_its_place(rule: Exact) -> Exact:
    """After a pipe, `grep` filters, and the rule is about searching files."""
    return rule._replace(only="unfed") if rule.run == ("grep",) else rule


def _is_an_order(words: Words, fronted: bool) -> bool:
    """A contrast bans only inside an order, and not in a description or in a wish about the product."""
    if fronted:
        return any(is_addressed(words, start) for start, _ in cues(words, "prefers"))
    colon = next((at + 1 for at, word in enumerate(words[:6]) if word.low == ":"), 0)
    start = past(words, colon, "address", "subjects", "passing", "politely")
    start = past(words, start + 1, "address", "subjects") if low_at(words, start) == "," else start
    if end := cue(words, start, "it_is"):  # not "it is `userId`", or "it is failing in…"
        return bool(things.command_at(words, end)[0])
    if cue(words, start, "prefers") or cue(words, start - 1, "prefers") or low_at(words, start) in ("work", "fix"):
        return True
    # "Format with ruff, not black", and a bare "pnpm, not npm".
    end = things.command_at(words, start)[1]
    is_bare = end > start and all(word.low in _SET_OFF for word in words[end:])
    return is_bare or (low_at(words, start + 1) in ("with", "via") and words[start].low != CODE)


def _by_naming_one(words: Words, done: Referent) -> Iterator[Exact]:
    """Naming one package manager rules out its rivals, and naming a tool may rule out the one just run."""
    used = "".join(done.run[:1]).partition(" ")[0]
    is_refusal = low_at(words, 0) in ("no", "nope")
    for start, at in _offers(words, is_refusal):
        wanted, after = things.command_at(words, at)
        program = wanted.partition(" ")[0]
        rivals = next((group for group in lexicon()["same"]["rivals"] if program in group), ())
        stand_ins = {each for group in lexicon()["same"]["stand_ins"] if program in group for each in group}
        corrects = is_refusal or low_at(words, after) == "instead"
        is_replaced = used in stand_ins or (corrects and used in rivals)
        if wanted and is_replaced and used != program:
            spelt = tuple(each for each in things.spellings(used) if each != program)
            yield from narrowed(_in_its_place(Exact("", run=spelt)), words, after)
        elif rivals and wanted == program != "pip" and _is_for_all(words, start, after):
            verbs = lexicon()["same"]["installing"]
            others = [each for rival in rivals if rival != program for each in things.spellings(rival)]
            installs = [f"{other} {verb}" for other in others for verb in verbs]
            yield Exact("", run=tuple(installs), unless=tuple(f"{other} -g" for other in others))


def _offers(words: Words, is_refusal: bool) -> Iterator[tuple[int, int]]:
    """Where a tool may be offered, and where its name would be: "use X", "this is a X project", "no, X", "X only"."""
    for start, end in cues(words, "prefers"):
        opening = past(words, clause_start(words, start), "address", "subjects")
        if (opening >= start or low_at(words, opening) == "this") and words[start].low not in ("run", "with", "via"):
            yield start, end + (low_at(words, end) == ":")
    if is_refusal and low_at(words, 1) == "," and len(words) <= 5:
        yield 2, 2
    if [word.low for word in words[1:]] == ["only"]:
        yield 0, 0


def _is_for_all(words: Words, start: int, after: int) -> bool:
    rest = {word.low for word in words[after:]}
    if {"now", "migrate", "or", "/"} & rest and "for" in rest:
        return False
    is_said_of_packages = bool({"package", "packages", "dependency", "dependencies"} & rest) or rest == {"only"}
    is_of_the_project = has(words[: start + 1], "subjects") or bool({"workspace", "project", "repo", "monorepo"} & rest)
    is_firm = is_of_the_project or has(words[:start], "firmly") or words[start].low == "package"
    return is_said_of_packages or (is_firm and bool(narrowed(Exact("", run=("x",)), words, after)))


def sparing(rule: Exact, recommended: Sequence[str]) -> Exact:
    """A ban does not hold the more specific form that the same text recommends."""
    for text in recommended if rule.run and not (rule.needs or rule.only) else ():
        form, *args = text.split()
        call, launched = Call(form, tuple(args)), Call("".join(args[1:2]), tuple(args[2:]))
        hit = next((each for each in rule.run if families.matches(each, call) or _launches(each, args, launched)), None)
        is_only_launched = hit and form in ("pnpm", "yarn", "bun") and hit.split()[0] != form
        if hit is None or text in rule.run[:1] or hit.startswith(("@", "*")) or is_only_launched:
            continue
        banned, *words = rule.run[0].removesuffix(" $").split()
        if text in rule.run:  # "python3, not python"
            rule = rule._replace(run=tuple(each for each in rule.run if each != text))
        elif families.matches(text, Call(banned, tuple(words))):  # the two differ only in how they are written
            rule = rule._replace(text=r"(?<![\w/.-])" + r"\s+".join(map(re.escape, (banned, *words))) + r"(?![\w:-])")
        elif (form != banned or words or args) and len(rule.unless) < 20:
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
        elif word.low in (";", "but", "instead") or (cue(words, at, "prefers") and low_at(words, at - 1) in _SET_OFF):
            banned = False
        elif not banned and (word.low == CODE or cue(words, at - 1, "prefers") or not at):
            yield from filter(None, [things.command_at(words, at)[0]])
