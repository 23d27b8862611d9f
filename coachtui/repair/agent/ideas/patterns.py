"""Edits to regular expressions: a wording mined from text that none matched, or an alternative that misfired."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from coachtui.repair.agent.ideas.conditions import sequence
from coachtui.repair.agent.ideas.idea import Idea
from coachtui.repair.agent.tracing import Trace
from coachtui.repair.code import Code
from coachtui.steps.quoting import reported
from coachtui.steps.step import Step

_NAME = r"([\w./+-]{0,200}[\w+])"
_PUNCTUATION = ".,:;()[]<>!?'\"`‘’"
_MOST_WORDS = 6


def mined(trace: Trace) -> Iterator[Idea]:
    code, searched = trace.code, _searched(trace)
    failed = {step.failure.line: step for step in reversed(trace.steps) if step.failure}
    for node in trace.covered():
        if isinstance(node, ast.Tuple) and node in code.constants.values() and _are_patterns(node):
            patterns = ast.literal_eval(node)
            naming = all(re.compile(pattern).groups == 1 for pattern in patterns)
            texts = [*failed, *(text for pattern in patterns for text in searched[pattern])]
            for new, from_error in _wordings(patterns, texts, failed, naming):
                yield Idea(node, sequence(code, node, node.elts, raw(new)), "Add a pattern", from_error, gist(new))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and searched.get(node.value):
            if isinstance(code.parent[node], ast.Tuple):
                continue
            for new, from_error in _wordings([node.value], searched[node.value], failed, naming=False):
                yield Idea(
                    node, _rewritten(code, node, f"{node.value}|{new}"), "Widen a pattern", from_error, gist(new)
                )


def gist(pattern: str) -> str:
    words = re.sub(r"\\(.)", r"\1", pattern.replace(_NAME, "").replace(r"\b", ""))
    return f"It now recognises the words “{words.strip(_PUNCTUATION + ' ')}”, wherever they come up."


def reshaped(trace: Trace) -> Iterator[Idea]:
    """A pattern less one alternative or one constraint, where that changes what it finds in a text that it met."""
    searched = _searched(trace)
    lines = [step.failure.line for step in trace.steps if step.failure]
    for node in trace.covered():
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            continue
        old, parent = node.value, trace.code.parent[node]
        if searched.get(old) or (isinstance(parent, ast.Tuple) and _are_patterns(parent)):
            for new, title in _variants(old):
                if _compiles(new) and any(_found(new, text) != _found(old, text) for text in searched[old] or lines):
                    yield Idea(node, _rewritten(trace.code, node, new), title)


def phrases(line: str, step: Step) -> list[str]:
    """Patterns for the parts of an error that would read the same for another command, the longest first."""
    line = reported(line).removesuffix(" …")
    runs = [run.strip(_PUNCTUATION + " ") for part in _fixed_parts(line, step) for run in re.split(r"[:.;] ", part)]
    telling = [" ".join(run.split()[:_MOST_WORDS]) for run in runs if " " in run or len(run) > 8]
    codes = [rf"\b{number}\b" for number in re.findall(r"(?<![\w.:/])[45]\d\d\b", line)]
    return [*map(_escaped, sorted(telling, key=len, reverse=True)[:3]), *codes]


def _wordings(
    patterns: list[str], texts: list[str], failed: dict[str, Step], naming: bool
) -> Iterator[tuple[str, bool]]:
    """Each with whether it comes from an error. Of a command or a name, only the first few words are tried."""
    for text in list(dict.fromkeys(texts))[:8]:
        if any(re.search(pattern, text) for pattern in patterns):
            continue
        if text not in failed:
            words = re.findall(r"[A-Za-z]{3,20}", text[:200])[:4]
            yield from ((word if text.isidentifier() else rf"\b{word}\b", False) for word in words)
            continue
        if naming:
            yield from ((pattern, True) for pattern in _naming(text, failed[text]))
        if not (naming and patterns):
            yield from ((pattern, True) for pattern in phrases(text, failed[text]))


def _naming(line: str, step: Step) -> Iterator[str]:
    """Patterns whose group takes the place of a program or module that the command called for."""
    line = reported(line).removesuffix(" …")
    wanted = [entity.partition(":")[2] for entity in step.entities if entity.startswith(("module:", "program:"))]
    for match in (m for name in wanted for m in re.finditer(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", line)):
        before = " ".join(_fixed_parts(line[: match.start()], step)[-1].split(" ")[-_MOST_WORDS - 1 :]).lstrip()
        after = " ".join(_fixed_parts(line[match.end() :], step)[0].split(" ")[: _MOST_WORDS + 1]).rstrip()
        sides = [(before, ""), ("", after)]
        for left, right in sorted(sides, key=lambda side: -len("".join(side))):
            if len(re.findall(r"\w+", left + right)) > 1:
                yield _escaped(left) + _NAME + _escaped(right)


def _fixed_parts(text: str, step: Step) -> list[str]:
    """The text between the words that come from the command, and between numbers, paths and quoted names."""
    own = {word for call in step.command.calls for word in (call.program, call.name, *call.args)}
    own |= {entity.partition(":")[2] for entity in step.entities}
    parts = [""]
    for token in re.split(r"(\s+)", text):
        word = token.strip(_PUNCTUATION)
        if word and (word in own or re.search(r"[\d/]|^['\"`‘]", token)):
            parts.append("")
        else:
            parts[-1] += token
    return parts


def _variants(pattern: str) -> Iterator[tuple[str, str]]:
    alternative = r"(?:\\.|\[[^\]]*\]|[^|()\\\[])+"
    for piece in re.finditer(rf"(?:^(?:\(\?i\))?|\(\?:|\|)({alternative})(?=$|[|)])", pattern):
        start, end = piece.span(1)
        if pattern[start - 1 : start] == "|" or pattern[end : end + 1] == "|":
            start, end = (start - 1, end) if pattern[start - 1 : start] == "|" else (start, end + 1)
            yield pattern[:start] + pattern[end:], "Narrow a pattern"
    for anchor in re.finditer(r"(?<![\[\\])[$^]|\\b", pattern):
        yield pattern[: anchor.start()] + pattern[anchor.end() :], "Loosen a pattern"
    yield f"(?i){pattern}", "Loosen a pattern"


def _searched(trace: Trace) -> dict[str, list[str]]:
    """The texts in which each pattern was looked for, the latest first."""
    found: dict[str, list[str]] = defaultdict(list)
    for node in list(trace.values):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="re")), args=[pattern, *_, text]):
                for pair in zip(trace.values.get(pattern, []), trace.values.get(text, []), strict=False):
                    if all(isinstance(part, str) for part in pair):
                        found[pair[0]].insert(0, pair[1])
    return found


def _are_patterns(node: ast.Tuple) -> bool:
    values = [item.value if isinstance(item, ast.Constant) else None for item in node.elts]
    return all(isinstance(value, str) and not value.isidentifier() and _compiles(value) for value in values)


def _compiles(pattern: str) -> bool:
    try:
        re.compile(pattern)
    except re.error:
        return False
    return True


def _found(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text))


def _escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", text)


def raw(pattern: str) -> str:
    return f'r"{pattern}"' if '"' not in pattern and pattern.isprintable() else repr(pattern)


def _rewritten(code: Code, node: ast.Constant, pattern: str) -> str:
    """Keeps a pattern's lines as they are when the change is at its end."""
    text, old = code.text(node), str(node.value)
    longer = text[:-1] + pattern[len(old) :] + text[-1]
    try:
        return longer if ast.literal_eval(f"({longer})") == pattern else raw(pattern)
    except (SyntaxError, ValueError):
        return raw(pattern)
