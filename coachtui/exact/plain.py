"""What a rule checks, in plain words."""

import re
from collections.abc import Sequence

from coachtui.exact import commands
from coachtui.exact.rule import Exact
from coachtui.text import one_line

_SHOWN = 3
_ONLY = {
    "by hand": "by hand",
    "removal": "if that removes it",
    "while red": "while the tests fail",
    "others' work": "on work that is not the agent's own",
    "outside an environment": "outside a virtual environment",
    "unfed": "on files",
    "whole": "whole",
}


def described(rule: Exact) -> str:
    """Such as "holds running `git commit` after a change to *.rs, until `cargo test` has run"."""
    if rule.finish and rule.only == "while red":
        return "holds a finish while the tests fail"
    if rule.changed == ("*",):  # what is excepted from that is prose
        rule = rule._replace(except_=())
    occasions = [
        rule.run and f"running {some_commands(rule.run)}",
        rule.edit and f"changing {_some_paths(rule.edit)}",
        rule.create and f"creating {_some_paths(rule.create)}",
        rule.modify and f"changing existing {_some_paths(rule.modify)}",
        rule.read and f"reading {_some_paths(rule.read)}",
        rule.tool and f"the tool {_some(rule.tool)}",
        rule.finish and "a finish",
    ]
    conditions = [
        _ONLY.get(rule.only, ""),
        rule.text and f"with {_some_text(rule.text)}",
        rule.lacks and f"without {_some_text(rule.lacks)}",
        rule.branch and f"on branch {_some(rule.branch)}",
        rule.under and f"in {_some(rule.under)}",
        rule.not_under and f"outside {_some(rule.not_under)}",
        rule.changed and f"after a change to {_some_paths(rule.changed)}",
    ]
    ways_out = [
        rule.needs and f"until {some_commands(rule.needs)} has run".replace("tests has", "tests have"),
        rule.needs_edit and f"until {_some_paths(rule.needs_edit)} has changed",
        rule.unless and f"but not {some_commands(rule.unless)}",
        rule.except_ and f"but not for {_some(rule.except_)}",
        rule.asked and "unless you ask for it",
    ]
    held = " ".join(map(str, filter(None, [" or ".join(map(str, filter(None, occasions))), *conditions])))
    return ", ".join([f"holds {held}", *map(str, filter(None, ways_out))])


def some_commands(patterns: Sequence[str], shown: int = _SHOWN) -> str:
    return _some([_command(pattern) for pattern in patterns], shown)


def _command(pattern: str) -> str:
    if pattern.startswith(commands.FAMILY):
        from coachtui.exact.families import VERB, WORDS

        return WORDS.get(pattern) or f"a command to {pattern.removeprefix(VERB)}"
    if pattern.startswith("* -"):
        return f"anything with `{pattern[2:]}`"
    return f"bare `{pattern[:-2]}`" if pattern.endswith(f" {commands.END}") else f"`{pattern}`"


def _some_paths(patterns: Sequence[str]) -> str:
    return "any file" if "*" in patterns else _some([pattern.removeprefix("**/") for pattern in patterns])


def _some(names: Sequence[str], shown: int = _SHOWN) -> str:
    if len(names) > shown:
        return f"{', '.join(names[:shown])} or {len(names) - shown} more"
    return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _some_text(expression: str) -> str:
    """An expression that only lists some words is shown as those words."""
    bare = re.sub(r"\(\?<?![^()]*\)|\(\?i\)|\\b", "", re.sub(r"\\s[*+]?", " ", expression))
    if re.fullmatch(r"(?:[^\\.^$*+?{}\[\]()]|\\[^\w|])+", bare):
        return _some([f"`{words.strip()}`" for words in re.sub(r"\\(.)", r"\1", bare).split("|")])
    return f"text like /{one_line(expression, 40)}/"
