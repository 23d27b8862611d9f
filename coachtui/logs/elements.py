"""The tagged blocks that hosts, editors and orchestrators put around a person's words.

There is no end to such tools, so a block is known by where it stands and by how its name is made.
"""

import re

_OPENING = r"<([A-Za-z][\w:-]{0,60})( [^<>\n]{0,1000})?>|(?<![^\n])\[([A-Z][A-Z_ -]{2,40})\]"
_NAME_WORD = r"[A-Z]{2,}|[A-Za-z][a-z]*"

# A name of several words with one of these is a program's, wherever the block stands.
_PROGRAM_WORDS = (
    "system reminder notification context hook ide environment command bash shell skill skills session snapshot "
    "teammate aborted plugins files attachment attachments memory metadata info action"
)
# One of these alone is a program's at the start of a line. Other single words are HTML, or a person's own headings.
_PROGRAM_NAMES = "system context skill image file attachment attachments timestamp channel heartbeat automation"
# What follows such a block is more of the same notice, which may also quote a stranger's closing tag.
_NOTICES = ("task notification", "teammate message", "channel", "heartbeat", "scheduled task")
# Some wrappers mark the person's words instead of their own.
_CARRIERS = ("user query", "user request", "user message", "user prompt", "user input")
# Benchmarks quote the task itself in `<pr_description>` or `<problem_statement>`.
_TASK_ENDINGS = ("description", "statement")
_MOST_UNCLOSED = 50


def outside_elements(text: str) -> str:
    """The text less the blocks that a program wrote."""
    if "<" not in text and "[/" not in text:
        return text
    opening = re.compile(_OPENING)
    kept: list[str] = []
    unclosed: set[str] = set()
    position, leading = 0, True
    while (tag := opening.search(text, position)) and len(unclosed) < _MOST_UNCLOSED:
        before = text[position : tag.start()]
        kept.append(before)
        leading = leading and not before.strip()
        starts_line = leading or before.rstrip(" \t").endswith("\n")
        words = [word.lower() for word in re.findall(_NAME_WORD, tag[1] or tag[3])]
        name = " ".join(words)
        carries = starts_line and name in _CARRIERS and text.count("```", 0, tag.start()) % 2 == 0
        wanted = carries or _by_a_program(tag, words, leading=leading, starts_line=starts_line)
        ends = _ends(text, tag, unclosed) if wanted else None
        if ends is None:
            kept.append(tag[0])
            position, leading = tag.end(), False
        elif carries:
            return outside_elements(text[tag.end() : ends[0]])
        elif leading and name in _NOTICES:
            return ""
        else:
            position = ends[1]
    return "".join(kept) + text[position:]


def _by_a_program(tag: re.Match[str], words: list[str], *, leading: bool, starts_line: bool) -> bool:
    if len(words) == 1:
        return (starts_line and words[0] in _PROGRAM_NAMES.split()) or (leading and bool(tag[2]))
    if leading:
        return words[-1] not in _TASK_ENDINGS
    return not set(words).isdisjoint(_PROGRAM_WORDS.split())


def _ends(text: str, tag: re.Match[str], unclosed: set[str]) -> tuple[int, int] | None:
    """Where the block's content ends, and where the block does. None for a tag that the person only mentions."""
    if tag[0].endswith("/>") or tag[0] == text:
        return tag.end(), tag.end()
    closing = f"</{tag[1]}>" if tag[1] else f"[/{tag[3]}]"
    end = -1 if closing in unclosed else text.find(closing, tag.end())
    if end < 0:
        unclosed.add(closing)
        return None
    return end, end + len(closing)
