"""What a call prints, where its arguments alone decide that."""

import re
from collections.abc import Callable

from coachtui.shell.command import Call
from coachtui.shell.paths import join
from coachtui.shell.words import unescape

_MOST_OPERANDS = 200


def printed(call: Call, read: Callable[[str], str | None]) -> str | None:
    name, args = call.tool, call.args
    if name == "echo":
        flags = args[0] if args and args[0] in ("-n", "-e", "-ne", "-en") else ""
        text = " ".join(args[1:] if flags else args)
        return (unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n")
    if name == "printf" and args and len(args) <= _MOST_OPERANDS:
        return _printf(args[1:] if args[0] == "--" and args[1:] else args)
    if name == "tee" or (name == "cat" and args in ((), ("-",))):
        return call.stdin or None
    if name == "cat" and len(args) == 1 and not call.remote:
        return read(join(call.cwd, args[0]))
    if name == "pwd":
        return call.cwd if call.cwd.startswith("/") else "."
    if name == "mktemp":
        return "/tmp/tmp.XXXXXX"
    return "" if name in (":", "true") else None


def _printf(args: tuple[str, ...]) -> str | None:
    pieces = re.split(r"(%.)", unescape(args[0])) if "%" in args[0] else [unescape(args[0])]
    if args[0].startswith("-v") or any(piece not in ("%s", "%d", "%b", "%%") for piece in pieces[1::2]):
        return None
    values, output = list(args[1:]), []
    while True:
        before = len(values)
        for index, piece in enumerate(pieces):
            if index % 2 == 0 or piece == "%%":
                output.append("%" if index % 2 else piece)
            elif values:
                output.append(unescape(values.pop(0)) if piece == "%b" else values.pop(0))
        if len(values) in (0, before):
            return "".join(output)
