"""Codex's code mode, where the model calls its tools from JavaScript.

Newer logs record each command that a script ran. For the others, this reads the calls whose arguments are spelled out.
"""

import json
import re
from collections.abc import Iterator

from coachtui.logs.replies import Reply, codex_reply, data_reply
from coachtui.logs.values import embedded

# An unclosed string runs to the end, so that no text is scanned twice.
_TOKEN = r"""(?s)//[^\n]*|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|(?:String\.raw)?`(?:[^`\\]|\\.)*+`?|[\w$.]+|[^\s\w]"""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


def calls(script: str) -> list[tuple[str, object]]:
    """The name and arguments of each `tools.NAME(...)` in a script."""
    tokens = [token for token in re.findall(_TOKEN, script) if not token.startswith("//")]
    names: dict[str, object] = {}
    found = []
    for index, token in enumerate(tokens[:-2]):
        if tokens[index + 1] == "=":
            names[token] = _literal(tokens[index + 2], names)
        elif token.startswith("tools.") and tokens[index + 1] == "(":
            start = tokens[index + 2]
            arguments = dict(_fields(tokens, index + 3, names)) if start == "{" else _literal(start, names)
            found.append((token.removeprefix("tools."), arguments))
    return found


def replies(text: str, count: int) -> list[Reply]:
    """The answers to a script's calls, as far as what it printed can be shared out among them."""
    whole = codex_reply(text) or Reply(text)
    printed = [reply for line in whole.output.split("\n") if (reply := data_reply(embedded(line)))]
    if len(printed) == count:
        return printed
    if count == 1:
        return [data_reply(embedded(whole.output)) or codex_reply(whole.output) or whole]
    return [Reply(cut=True)] * count


def _fields(tokens: list[str], start: int, names: dict[str, object]) -> Iterator[tuple[str, object]]:
    depth = 0
    for index in range(start, min(len(tokens) - 1, start + 200)):
        token = tokens[index]
        depth += (token in "{[(") - (token in "}])")
        if depth < 0:
            return
        if depth == 0 and tokens[index - 1] in "{,":
            after = tokens[index + 1 : index + 4]
            if after[0] in ",}":
                yield token, names.get(token)
            elif len(after) == 3 and after[0] == ":" and after[2] in ",}":
                yield token.strip("\"'"), _literal(after[1], names)


def _literal(token: str, names: dict[str, object]) -> object:
    if token.startswith("String.raw`"):
        return token[11:-1]
    if token[0] in "\"'`":
        text = re.sub(r"(?s)\\(u[0-9a-fA-F]{4}|.)", _unescaped, token[1:-1])
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    try:
        return json.loads(token)
    except ValueError:
        return names.get(token)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if len(escape[1]) == 5 else _ESCAPES.get(escape[1], escape[1])
