"""One instruction file: its words, line for line, and what it says about itself."""

import re
from typing import NamedTuple

from coachtui.text import decoded, with_newlines

MAX_BYTES = 400_000
"""Ten times the size at which hosts begin to warn. A larger file is not read at all, and `doctor` says so."""

_FRONT_MATTER = r"---[ \t]*\n(?:[ \t]*(?:#[^\n]*)?\n)*+[\w-]+:.*?\n---[ \t]*(?=\n|\Z)"
# Code comes first, since a comment or an import inside it is only an example.
_MARKUP = (
    r"^[ \t]*(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+).*?(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]+`"
    r"|(?P<comment><!--.*?-->)|<!--.*"
    r"|(?<![^\s(*_])@(?P<path>(?:\\ |[^\s`<])+)"
)
_ALL_FILES = {"*", "**", "**/*"}
_MOST_GLOBS = 1000


class Document(NamedTuple):
    text: str
    """With blank lines where the front matter and the comments were, so that every line keeps its number."""
    front_matter: str
    imports: tuple[str, ...]

    def values(self, key: str) -> list[str]:
        """A text or a list in the front matter. Hosts take `*.ts, *.tsx` there, which a YAML reader would refuse."""
        found = self.front_matter and re.search(rf"(?m)^{key}:(.*(?:\n[ \t#-].*|\n$)*)", self.front_matter)
        if not found:
            return []
        value = re.sub(r"(?m)(?:^|\s)#.*|^[ \t]*- |^---.*|['\"]", "", found[1]).strip()
        if value.startswith("[") and value.endswith("]"):
            value = value[1:-1]
        return [item.strip() for item in re.findall(r"(?:\{[^{}\n]*\}|[^,\n])+", value) if item.strip()]


def read(path: str) -> Document:
    with open(path, "rb") as file:
        text = with_newlines(decoded(file.read(), "replace"))
    front = re.match(_FRONT_MATTER, text, re.DOTALL) if text.startswith("---") else None
    if front:
        text = _blank(front[0]) + text[front.end() :]
    imports = []

    def visit(found: re.Match[str]) -> str:
        if found["path"]:
            imports.append(found["path"].replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?)*_"))
        return _blank(found[0]) if found["comment"] else found[0]

    if "@" in text or "<!--" in text:
        text = re.sub(_MARKUP, visit, text, flags=re.DOTALL | re.MULTILINE)
    return Document(text, front[0] if front else "", tuple(imports))


def as_path_patterns(globs: list[str]) -> tuple[str, ...]:
    """As lines of a .gitignore, which has no braces. Empty where they cover every file."""
    waiting = [glob.removeprefix("./") for glob in reversed(globs)]
    patterns: list[str] = []
    while waiting:
        glob = waiting.pop()
        braces = re.search(r"\{([^{}]*)\}", glob) if len(waiting) + len(patterns) < _MOST_GLOBS else None
        if braces:
            waiting += [glob[: braces.start()] + part + glob[braces.end() :] for part in reversed(braces[1].split(","))]
        else:
            patterns.append(glob)
    return () if _ALL_FILES.intersection(patterns) else tuple(patterns)


def _blank(text: str) -> str:
    return "\n" * text.count("\n")
