"""Asking a model for the exact rules of an instruction file, and checking what it writes."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from coachtui.errors import CoachError
from coachtui.events import Instructions
from coachtui.exact import files, quotes
from coachtui.exact.rule import Exact
from coachtui.lessons.rule.standing import COMPILED
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.models.messages import Message, Request
from coachtui.text import one_line

_MAX_TOKENS = 16_000
PART_CHARACTERS = 60_000
"""A longer file is sent in parts, so that no reply runs out of room."""


class Drafts(NamedTuple):
    rules: list[tuple[Exact, int]]
    """Each with its line."""
    dropped: list[str]
    """Why, for each draft that cannot be used."""


def prompt() -> str:
    with open(os.path.join(os.path.dirname(__file__), "prompt.md"), encoding="utf-8") as file:
        return file.read().replace("{keys}", files.keys_explained())


def excerpts(file: Instructions, new: Collection[int]) -> Iterator[str]:
    """The new lines of a file, with no more of the rest than their headings and their own paragraphs."""
    lines, wanted = redact(file.text).split("\n"), set(new)
    sent: list[str] = []
    heading: list[str] = []
    for block in _blocks(lines):
        text = "\n".join(lines[number - 1] for number in block)
        if text.startswith("#") and not wanted.intersection(block):
            heading = [text.partition("\n")[0]]
        elif wanted.intersection(block):
            if sum(map(len, sent)) > PART_CHARACTERS and text.startswith("#"):
                yield "\n\n".join(sent)
                sent = []
            sent += [*heading, text]
            heading = []
    if sent:
        yield "\n\n".join(sent)


def _blocks(lines: list[str]) -> Iterator[list[int]]:
    """The lines of each paragraph, list or code block, by number."""
    block: list[int] = []
    fenced = False
    for number, line in enumerate([*lines, ""], 1):
        fenced ^= line.lstrip().startswith("```")
        if line.strip() or (fenced and number <= len(lines)):
            block.append(number)
        elif block:
            yield block
            block = []


def request(file: Instructions, excerpt: str) -> Request:
    scope = f" It is about the folder {file.folder}/, and paths count from the project's root." if file.folder else ""
    scope += f" It applies only to these files: {', '.join(file.globs)}." if file.globs else ""
    text = f"This is from {file.path}.{scope}\n\n<instruction-file>\n{excerpt}\n</instruction-file>"
    return Request(prompt(), [Message("user", text)], max_tokens=_MAX_TOKENS)


def drafts_in(reply: str, file: Instructions, new: Collection[int]) -> Drafts:
    """Each rule is read apart, so that a bad one costs only itself."""
    found, text = Drafts([], []), redact(file.text)
    before, *tables = re.split(r"(?m)^[ \t]*\[\[rule\]\][ \t]*(?:#.*)?\r?$", reply)
    if not tables and re.sub(r"(?m)^\s*(?:#.*|```\w*)", "", before).strip():
        raise CoachError(f"the reply for {file.path} has no rules in TOML; it begins: {one_line(reply, 120)}")
    for number, table in enumerate(tables, 1):
        try:
            rule = checked_draft(re.split(r"(?m)^\s*```", table)[0], file.path, f"draft {number}")
        except CoachError as error:
            found.dropped.append(str(error))
            continue
        line = quotes.line_of(rule.says, text)
        if not line:
            found.dropped.append(f'draft {number} ("{one_line(rule.says, 50)}"): these words are not in {file.path}')
        elif _is_new(rule, line, text, new) and (rule, line) not in found.rules:
            found.rules.append((rule, line))
    return found


def _is_new(rule: Exact, line: int, text: str, new: Collection[int]) -> bool:
    """A paragraph is sent whole, and its old sentences have had their turn."""
    lines = text.split("\n")
    last = next(
        end for end in range(line, len(lines) + 1) if quotes.line_of(rule.says, "\n".join(lines[line - 1 : end]))
    )
    return any(number in new for number in range(line, last + 1))


def checked_draft(table: str, source: str, place: str) -> Exact:
    """One rule from the TOML below its `[[rule]]` line."""
    try:
        values = tomllib.loads(table)
    except (ValueError, RecursionError) as error:
        raise CoachError(f"{place}: not valid TOML: {error}") from None
    return files.checked({**values, "source": source}, place)


def note_compiled(store: Store, file: Instructions) -> None:
    """From now on, what patterns read in this text gives way."""
    with store.transaction():
        compiled = store.journal.state("", COMPILED) or {}
        blocks = {*compiled.get(file.path, ()), *map(quotes.block_of, redact(file.text).split("\n"))}
        store.journal.keep("", COMPILED, {**compiled, file.path: sorted(blocks - {""})})
