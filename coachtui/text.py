"""Text from logs and people, made safe and short enough to show."""

import json
import re
import zlib

_ESCAPES = r"\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][0-9A-Za-z])"
# Controls, bidirectional overrides, and halves of surrogate pairs, which cannot be encoded.
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_TITLE = 80
_IN_A_WORD = "".join(map(chr, range(ord("!"), ord("~") + 1)))


def decoded(data: bytes, errors: str = "strict") -> str:
    """A file's text, saved as UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    return data.decode(json.detect_encoding(data), errors)


def undecodable(error: UnicodeDecodeError) -> str:
    """What to tell a person whose file `decoded` refused."""
    line = error.object.count(b"\n", 0, error.start) + 1
    return f"line {line} is not valid {error.encoding.upper()}; save the file as UTF-8"


def inert(text: str) -> str:
    """The text without anything that a terminal would act on. Line breaks and tabs stay."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_CONTROLS, "", with_newlines(re.sub(_ESCAPES, "", text)))


def with_newlines(text: str) -> str:
    """Whichever way its lines ended."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def one_line(text: str, limit: int) -> str:
    """The text on one inert line of at most `limit` characters."""
    line = " ".join(inert(text[: limit * 8]).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def title_of(text: str) -> str:
    """A short line that ends on a whole word, since redaction cannot know half of a secret. It may be empty."""
    line = one_line(text, _TITLE)
    if not line.endswith("…"):
        return line
    words = line[:-1].rstrip(_IN_A_WORD).rstrip()
    return f"{words}…" if words else ""


def head_and_tail(text: str, limit: int) -> str:
    """About `limit` characters from the two ends, with the cut marked."""
    if len(text) <= limit:
        return text
    head, tail = whole_lines(text[: limit // 2], text[-(limit // 2) :])
    return f"{head}\n[… {len(text) - len(head) - len(tail)} characters cut …]\n{tail}"


def whole_lines(head: str, tail: str) -> tuple[str, str]:
    """The two sides of a cut, less the lines that it ran through, unless long. Half a line may be half a secret."""
    before, _, broken = head.rpartition("\n")
    rest, _, after = tail.partition("\n")
    return before if len(broken) < len(head) // 2 else head, after if len(rest) < len(tail) // 2 else tail


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def digest(text: str) -> str:
    """A short stable name for a text. Not cryptographic: `hashlib` loads OpenSSL, which a hook cannot afford."""
    data = text.encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"
