"""What follows a ban. Harmless endings are endless, but the words that open a condition or narrow a place are few."""

import re

from coachtui.english import things
from coachtui.english.acts import acts_at, only_reads
from coachtui.english.words import CODE, PAUSES, Words, clause_end, cue, has, listed, low_at, meaning, past, words_of
from coachtui.exact.rule import Exact


def narrowed(rule: Exact, words: Words, at: int) -> list[Exact]:
    """The ban as its ending leaves it: nothing, if an action cannot show whether it applies."""
    while (at := past(words, at, "adverbs")) < len(words):
        low = words[at].low
        if low == "," and low_at(words, at + 1) == "if" and has(words[at:], "is_fine"):
            break  # "…, if that's ok"
        if low in (",", "(", "-") and _opens_a_limit(words, at + 1):
            at += 1
        elif low in PAUSES or cue(words, at, "reasons"):
            break
        elif end := cue(words, at, "to_pass"):
            rule, at = rule._replace(only="while red"), end
        elif end := cue(words, at, "passing") if low != "until" else 0:
            at = end
        elif cue(words, at, "conditions") or cue(words, at, "places"):
            return _limited(rule, words, at)
        else:
            at += 1
    return [rule]


def _opens_a_limit(words: Words, at: int) -> bool:
    """After a pause, most words begin a reason or a remark."""
    is_a_place = low_at(words, at - 1) == "(" and low_at(words, at) in ("in", "on", "for")
    is_a_limit = is_a_place or cue(words, at, "conditions") or cue(words, at, "exceptions")
    return bool(is_a_limit) and low_at(words, at) not in ("that", "which", "like", "but")


def outside_tests(rule: Exact) -> Exact:
    """Rust keeps its tests in the file that they test, so added lines that look like one are spared too."""
    spared = (*rule.except_, *files_of("tests"), *listed("not_library_files"))
    return rule._replace(except_=spared, lacks=r"#\[.*test|\bassert\w*!")


def _limited(rule: Exact, words: Words, at: int) -> list[Exact]:
    opener, rest = words[at].low, words[at + 1 : clause_end(words, at)]
    if end := cue(words, at + 1, "here"):
        return narrowed(rule, words, end)
    is_particular = any(" -" in pattern and pattern[0] != "*" and pattern.count(" ") > 1 for pattern in rule.run)
    if opener == "for" and [word.low for word in rest] in (["this"], ["that"]) and is_particular:
        return [rule]
    if rule.edit and re.search(r"(?i)print|console", rule.text) and (end := cue(words, at, "to_log")):
        return narrowed(outside_tests(rule), words, end)
    if rule.text and rule.edit and cue(words, at, "in_the_product"):
        return [outside_tests(rule)]
    if end := cue(words, at, "exceptions"):
        return _excepting(rule, words, end)
    if opener in ("unless", "until", "till", "without", "before") and has(rest, "leave"):
        return [rule]
    if opener == "unless" and rule.run and cue(words, at + 1, "with_reason"):
        return [rule]
    if opener == "unless" and (end := cue(words, at + 2, "in_tests")):
        return _excepting(rule, words, at + 1)
    takes_a_branch = bool(rule.run) and rule.run[0].startswith(("git ", "gh pr create"))
    start = at + 1 + (opener == "while")
    branches, end = things.branches_at(words, start) if takes_a_branch else ((), at)
    if branches and low_at(words, start - 1) in ("to", "on", "into", "against", "in"):
        return [each for ban in on_branches(rule, branches) for each in narrowed(ban, words, end)]
    if rule.run and (limited := _of_a_command(rule, words, at)):
        return limited
    files, end = ((), at) if opener not in ("in", "inside", "under", "on") else things.files_at(words, at + 1)
    if files and only_reads(rule):
        return [Exact("", read=files)]
    if only_reads(rule) and cue(words, at, "to_read"):
        return [Exact("", read=("*",), text=rf"(?<![\w-])(?:{'|'.join(rule.run)})\s")]
    if files and rule.text:
        return [rule._replace(edit=files, modify=(), except_=listed("prose_files"))]
    # "when committing" only repeats what the ban is about.
    repeated = meaning(words, at + 1, "deeds", verb=True)[0] if opener == "when" else None
    return [rule] if repeated and rule.run and rule.run[0].startswith(("*", repeated[0])) else []


def _of_a_command(rule: Exact, words: Words, at: int) -> list[Exact]:
    opener, start = words[at].low, past(words, at + 1, "determiners")
    flag = words[start].text if start < len(words) and words[start].text.startswith("-") else ""
    flag = flag.partition(" ")[0] if opener == "without" else flag  # with any value
    with_flag = tuple(each for pattern in rule.run for each in things.spellings(f"{pattern} {flag}".strip()))
    if flag and opener == "with" and rule.run[0].startswith("@"):  # a family takes no flags
        return [rule._replace(text=things.flag_given(flag))]
    if rule.run in (("sed",), ("sed -i",)) and cue(words, at, "to_edit"):
        return [rule._replace(run=("sed -i",))]
    if flag and opener in ("with", "without") and not rule.run[0].startswith("@"):
        return [rule._replace(run=with_flag) if opener == "with" else rule._replace(unless=with_flag)]
    if opener == "without" and has(words[start : start + 2], "operands"):
        return [rule._replace(run=tuple(f"{pattern} $" for pattern in rule.run))]
    if opener == "against" and low_at(words, start).startswith("prod"):
        return [rule._replace(text="(?i)prod")]
    if opener in ("without", "until", "unless", "before"):
        start = past(words, at + 1, "address")
        start = next((place for place in range(start, clause_end(words, at)) if words[place].low == CODE), start)
        need, end = things.check_at(words, cue(words, start, "run", verb=True) or start)
        if need and (opener in ("without", "before") or has(words[end : end + 3], "passes")):
            return [rule._replace(needs=things.spellings(need))]
    return []


def _excepting(rule: Exact, words: Words, at: int) -> list[Exact]:
    at += low_at(words, at) in ("in", "for")
    spared = [act.rule for act in acts_at(words, at, frozenset({"run" if rule.run else "change"})).acts]
    unless = tuple(pattern for each in spared for pattern in each.run)
    files = tuple(pattern for each in spared for pattern in each.edit)
    is_unknown = not spared or "*" in files or (rule.text and any(map(str.isalpha, files)))  # "outside `main`"
    return [] if is_unknown else [rule._replace(unless=unless, except_=rule.except_ + files)]


def on_branches(rule: Exact, branches: tuple[str, ...]) -> list[Exact]:
    """A push goes to the branch that it names, and only otherwise to the one that it runs on."""
    if rule.run[0] == "gh pr create":
        return [rule._replace(text=rf"""(?:--base|-B)[ =]["']?(?:{"|".join(map(re.escape, branches))})(?![\w/-])""")]
    if not rule.run[0].startswith("git push"):
        return [rule._replace(branch=branches)]
    named = [f"{push} * {ref}{name}" for push in rule.run for name in branches for ref in ("", "*:", "+")]
    bare = [f"{push}{rest} $" for push in rule.run for rest in ("", " origin", " origin HEAD")]
    return [
        rule._replace(run=tuple(named)),
        rule._replace(run=tuple(bare), unless=("git push --tags",), branch=branches),
    ]


def files_of(phrase: str) -> tuple[str, ...]:
    """The patterns that the lexicon has for a kind of file."""
    return things.files_at(words_of(phrase), 0)[0]


def sparing_new_files(rule: Exact) -> Exact:
    """ "Don't change the tests" is about those that there are, and not about the agent's own `test_fix.py`."""
    is_of_a_kind = not rule.text and any(rule.edit == files_of(kind) for kind in ("tests", "migrations", "fixtures"))
    return rule._replace(edit=(), modify=rule.edit) if is_of_a_kind else rule
