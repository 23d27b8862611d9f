"""A text as sentences, each with its heading, its lead-in and the commands of the code block that follows it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from coachtui.english.words import Word, words_of
from coachtui.text import inert

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# A full stop inside a code span or a quotation ends no sentence.
_PIECE = (
    r"""`+[^`]{1,400}`+|"[^"\n]{1,400}"|(?P<end>(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<![ .])[.!?]+[*_)]*(?:\s+|$)|\n)"""
)
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console")
_LONGEST = 1000
"""What runs on for longer without a full stop is data, and no sentence."""


class Sentence(NamedTuple):
    text: str
    words: tuple[Word, ...]
    line: int = 1
    headings: tuple[tuple[Word, ...], ...] = ()
    """Those above it, the nearest last."""
    lead: "Sentence | None" = None
    """What introduces its list or paragraph."""
    is_item: bool = False
    """It opens an item of a list."""
    commands: tuple[str, ...] = ()


def plain_sentences(text: str) -> Iterator[Sentence]:
    """For a message whose layout does not matter."""
    unfenced = re.sub(r"(?s)```.*?(?:```|$)", "\n", inert(text))
    return (Sentence(piece, words_of(piece)) for _, piece in _pieces(unfenced))


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for end in [*(found.end() for found in re.finditer(_PIECE, text) if found["end"]), len(text)]:
        if len(piece := text[start:end].strip()) <= _LONGEST and any(map(str.isalnum, piece)):
            yield start, " ".join(piece.split())
        start = end


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "lheading"])
    parser.parse("x")  # it sorts its rules at first use, which two threads must not do at once
    return parser


def sentences(text: str, *, chat: bool) -> list[Sentence]:
    """In the chat, a line's end is a sentence's too, and what is quoted is somebody else's."""
    text = inert(text)
    if text[:1].isalpha() and "\n" not in text.rstrip():  # most messages, which need no parser loaded
        return list(_of_paragraph(text.rstrip(), Sentence("", ()), chat))
    found: list[Sentence] = []
    headings: dict[int, tuple[Word, ...]] = {}
    leads: list[Sentence | None] = []
    intro: Sentence | None = None
    quoted, lines = 0, text.split("\n")
    tokens = _parser().parse(text)
    for place, token in enumerate(tokens):
        opener = tokens[place - 1]
        quoted += token.nesting if token.tag == "blockquote" else 0
        if token.type.endswith(("_list_open", "_list_close")):
            leads, intro = ([*leads, intro], None) if token.nesting > 0 else (leads[:-1], None)
        elif token.type == "fence" and intro and found and token.info.strip().lower() in _SHELLS:
            commands = tuple(_commands_in(token.content))
            found[-1] = found[-1]._replace(commands=found[-1].commands + commands)
            intro = intro if leads else None
        elif token.type == "inline" and opener.type == "heading_open" and token.map:
            level = int(opener.tag[1])
            headings = {above: words for above, words in headings.items() if above < level}
            intro = Sentence(token.content, words_of(token.content), token.map[0] + 1, tuple(headings.values()))
            headings[level] = intro.words
            found.append(intro._replace(words=(), lead=intro))
        elif token.type == "tr_open" and token.map and not chat:
            frame = Sentence("", (), token.map[0] + 1, tuple(headings.values()))
            found += _of_paragraph(_entry_of(lines[token.map[0]]), frame, chat)
        elif token.type == "inline" and opener.type == "paragraph_open" and token.map and not (chat and quoted):
            lead = leads[-1] if leads else intro if intro and intro.text.rstrip("*_").endswith(":") else None
            is_item = tokens[place - 2].type == "list_item_open"
            frame = Sentence("", (), token.map[0] + 1, tuple(headings.values()), lead, is_item)
            found += _of_paragraph(token.content, frame, chat)
            intro = found[-1] if found else None
    return found


def _of_paragraph(source: str, frame: Sentence, chat: bool) -> Iterator[Sentence]:
    # A line that was only wrapped goes on in lower case, after a long one.
    source = re.sub(r"(?<=[:.!])\*\*(?=\s|$)", "", source)
    joined = re.sub(r"(?<=[^\n]{50}[^:.])\n(?=[a-z`])" if chat else r"(?<!:)\n(?![-*] )", " ", source)
    line, counted = frame.line, 0
    for start, piece in _pieces(joined):
        line, counted = line + source.count("\n", counted, start), start
        piece = re.sub(r"^\[[ x]\] ", "", piece)
        sentence = frame._replace(text=piece, words=words_of(piece), line=line)
        yield sentence
        if piece.rstrip("*").endswith(":"):
            frame = frame._replace(lead=sentence, is_item=True)
        elif frame.lead is None or joined[start + len(piece) : start + len(piece) + 1] != "\n":
            frame = frame._replace(is_item=False)


def _entry_of(row: str) -> str:
    """Of a table, only the last word on a command or a path is read: "`vendor/` | never modify"."""
    found = re.search(r"(`[^`|]+`) *\|(?:[^|]*\|)??([^|`]+)\|?$", row.strip()) if len(row) <= _LONGEST else None
    return f"{found[1]} - {found[2].strip()}" if found else ""


def _commands_in(block: str) -> Iterator[str]:
    for line in block.split("\n"):
        if command := re.sub(r"^\$ |(?:^|\s)#.*", "", line.strip()).strip():
            yield command
