"""Telling a program's options from its operands."""

from collections.abc import Sequence
from typing import NamedTuple


class Arguments(NamedTuple):
    options: tuple[tuple[str, str], ...]
    """Each option with its value, or with "". A cluster such as `-rf` is taken apart."""
    operands: tuple[str, ...]

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def values(self, names: str) -> list[str]:
        wanted = names.split()
        return [value for name, value in self.options if name in wanted]

    def value(self, names: str) -> str:
        return (self.values(names) or [""])[-1]

    @property
    def verb(self) -> str:
        return self.operands[0] if self.operands else ""


def split(args: Sequence[str], valued: str = "", *, mixed: bool = True, glued: str = "", final: str = "") -> Arguments:
    """Read `args` as getopt would. The three lists of options are separated by spaces.

    `valued` options take a value, `glued` ones only within the same word (`-i.bak`), and a `final` one ends the
    options (`python -m`). Unless `mixed`, so does the first operand.
    """
    takes_value, takes_rest, ends = valued.split(), glued.split(), final.split()
    options: list[tuple[str, str]] = []
    operands: list[str] = []
    words = iter(args)
    for word in words:
        if word == "--":
            break
        if word == "-" or not word.startswith("-"):
            operands.append(word)
            if not mixed:
                break
            continue
        name, equals, value = word.partition("=")
        if word.startswith("--") or (len(name) > 2 and name in takes_value):
            options.append((name, next(words, "") if name in takes_value and not equals else value))
        else:
            for end, letter in enumerate(word[1:_LONGEST_CLUSTER], 2):
                name = "-" + letter
                if name in takes_value or name in takes_rest:
                    options.append((name, word[end:] or (next(words, "") if name in takes_value else "")))
                    break
                options.append((name, ""))
        if name in ends:
            break
    return Arguments(tuple(options), (*operands, *words))


_LONGEST_CLUSTER = 24
