"""Finds the source's regular expressions, and texts on which one takes more than linear time."""

import ast
import importlib
import re
import runpy
import signal
import time
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from re import _constants as codes
from re import _parser
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
_REPEATS = (codes.MAX_REPEAT, codes.MIN_REPEAT, codes.POSSESSIVE_REPEAT)
_ANCHORED = ("match", "fullmatch")
_LOOKS_LIKE_ONE = re.compile(r"[\])\\.wsdWSD ][*+]|,\}")
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w", "NOT_DIGIT": r"\D", "NOT_SPACE": r"\S", "NOT_WORD": r"\W"}


class Pattern(NamedTuple):
    place: str
    text: str
    method: str


class Bait(NamedTuple):
    head: str
    unit: str

    def text(self, size):
        return f"{self.head}{self.unit * (size // len(self.unit))}\x01!"


def patterns():
    """Every string expression that can be worked out from its module's names, and compiles with a repeat in it."""
    for path in sorted([*ROOT.glob("coachtui/**/*.py"), *ROOT.glob("providers/*.py")]):
        place = path.relative_to(ROOT)
        if path.name == "__main__.py" or not _LOOKS_LIKE_ONE.search(source := path.read_text()):
            continue
        try:
            name = ".".join(place.with_suffix("").parts)
            names = runpy.run_path(path) if place.parts[0] == "providers" else vars(importlib.import_module(name))
        except ImportError:  # of an extra
            names = {}
        found = {}
        for node, method in _expressions(ast.parse(source), "search"):
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                text = eval(compile(ast.Expression(node), path, "eval"), dict(names))
                if _LOOKS_LIKE_ONE.search(text) and re.compile(text) and (text not in found or method in _ANCHORED):
                    found[text] = Pattern(f"{place}:{node.lineno}", text, method)
        yield from found.values()


def _expressions(node, method):
    is_text = isinstance(node, ast.Constant | ast.JoinedStr | ast.Name | ast.BinOp)
    if is_text and not any(isinstance(inner, ast.Call) for inner in ast.walk(node)):  # a call could do anything
        yield node, method
        return
    called = getattr(getattr(node, "func", None), "attr", "")
    for child in ast.iter_child_nodes(node):
        yield from _expressions(child, called if called in _ANCHORED else "search")


def _takes(code, value, letter):
    if code is codes.IN:
        inside = any(_takes(*item, letter) for item in value if item[0] is not codes.NEGATE)
        return inside != (value[0][0] is codes.NEGATE)
    if code is codes.CATEGORY:
        return bool(re.match(_CATEGORIES[str(value).removeprefix("CATEGORY_")], letter))
    if code is codes.RANGE:
        return value[0] <= ord(letter) <= value[1]
    return code is codes.ANY or (value == ord(letter)) == (code is codes.LITERAL)


def _examples(items, before, baits):
    """A text that a sequence matches. On the way, each open-ended repeat adds its baits."""
    text = ""
    for code, value in items:
        if code is codes.LITERAL:
            text += chr(value)
        elif code in (codes.IN, codes.ANY, codes.NOT_LITERAL):
            text += "".join(_letters(code, value)[:1])
        elif code is codes.BRANCH:
            text += [_examples(branch, before + text, baits) for branch in value[1]][-1]
        elif code in (codes.SUBPATTERN, codes.ATOMIC_GROUP):
            text += _examples(value[-1] if code is codes.SUBPATTERN else value, before + text, baits)
        elif code in (codes.ASSERT, codes.ASSERT_NOT):
            _examples(value[1], before + text, baits)
        elif code in _REPEATS:
            least, most, body = value
            head = before + text
            once = _examples(body, head, baits)
            single = len(body) == 1 and body[0][0] in (codes.IN, codes.ANY, codes.NOT_LITERAL)
            for unit in (_letters(*body[0]) if single else [once]) if most > 1000 else ():
                baits.update((Bait(head, unit), Bait("", head + unit), Bait("", head or unit)))
            text += once * least
    return text


def _letters(code, value):
    letters = [letter for letter in "a \n.-_/1A" if _takes(code, value, letter)][:6]
    return letters or [letter for letter in map(chr, range(9, 127)) if _takes(code, value, letter)][:2]


class _TooSlow(BaseException):
    pass


def cpu_seconds(work, most):
    def ring(*_):
        raise _TooSlow

    handler, began = signal.signal(signal.SIGVTALRM, ring), time.process_time()
    try:
        with suppress(_TooSlow):
            signal.setitimer(signal.ITIMER_VIRTUAL, most)
            work()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    return time.process_time() - began


def slow_baits(pattern, size, seconds):
    """The baits that take longer than this at this size, far longer than one pass over them would."""
    baits = set()
    _examples(_parser.parse(pattern.text), "", baits)
    compiled = re.compile(pattern.text)
    use = getattr(compiled, pattern.method if pattern.method in _ANCHORED else "findall")

    for bait in sorted(bait for bait in baits if bait.unit):
        if cpu_seconds(partial(use, bait.text(size)), 2 * seconds) > seconds:
            yield bait
