"""Keeps, from one hook process to the next, two things that Python would compile anew in each.

They are regular expressions (reading a user's message takes some 250, and longer than all the rest of a hook) and
the constructors of named tuples. Python has no public way to keep either, so this stands in for private names of `re`
and `collections`, in a hook's own short-lived process only. Where those names are missing it does nothing.

A pattern with a session's words in it is never kept, since `memory forget` does not reach this file.
"""

import _sre  # type: ignore[import-not-found]
import collections
import marshal
import os
import re
import sys
import zlib
from types import SimpleNamespace
from typing import Any

from coachtui.places import data_folder, make_private
from coachtui.shipped import providers_folder

MAX_ITEMS = 2_000
_CHECKSUM = 4
_WORD = r"\\.|([^\W\d_]{3,}|\d{5,})"


class HeadStart:
    """In force from when it is made."""

    def __init__(self) -> None:
        self._path = os.path.join(data_folder(), "compiled", f"start-{zlib.crc32(sys.version.encode()):08x}")
        self._kept = _read(self._path)
        self._new: dict[Any, bytes] = {}
        self._quoted: list[str] = []
        self._escape = re.escape
        vars(collections)["eval"] = self._eval
        compiler = getattr(re, "_compiler", None)
        if hasattr(compiler, "compile") and hasattr(compiler, "_sre"):
            self._compile = vars(compiler)["compile"]
            engine = SimpleNamespace(**{**vars(_sre), "compile": self._keep_pattern})
            vars(compiler).update(compile=self._pattern, _sre=engine)
            vars(re)["escape"] = self._note_quoted

    def save(self) -> None:
        """If there is anything new. A lost race or a full disk only costs the next hook some time."""
        if not self._new:
            return
        try:
            if fresh := _without_strange_words(dict(self._new)):
                data = marshal.dumps(self._kept | fresh if len(self._kept) < MAX_ITEMS else fresh)
                make_private(os.path.dirname(self._path))
                with open(os.open(self._path, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "wb") as file:
                    file.write(zlib.crc32(data).to_bytes(_CHECKSUM) + data)
        except OSError:
            return

    def _eval(self, source: str, namespace: dict[str, Any]) -> Any:
        if (code := self._kept.get(source)) is None:
            code = self._new[source] = marshal.dumps(compile(source, "<string>", "eval"))
        return eval(marshal.loads(code), namespace)

    def _pattern(self, pattern: Any, flags: int = 0) -> Any:
        self._key = (pattern, int(flags))
        if isinstance(pattern, str) and self._key in self._kept:
            return _sre.compile(pattern, *marshal.loads(self._kept[self._key]))
        return self._compile(pattern, flags)

    def _keep_pattern(self, pattern: Any, flags: int, code: list[int], *groups: Any) -> Any:
        if isinstance(pattern, str) and pattern == self._key[0] and not any(text in pattern for text in self._quoted):
            self._new[self._key] = marshal.dumps((int(flags), list(map(int, code)), *groups))
        return _sre.compile(pattern, flags, code, *groups)

    def _note_quoted(self, text: Any) -> Any:
        escaped = self._escape(text)
        if isinstance(escaped, str) and escaped:
            self._quoted.append(escaped)
        return escaped


def _without_strange_words(items: dict[Any, bytes]) -> dict[Any, bytes]:
    """Catches words that went into a pattern without `re.escape`: they are not in the source that is running."""
    words = {key: set(re.findall(_WORD, key[0])) for key in items if isinstance(key, tuple)}
    source = _running_source()
    strange = {word for word in set().union(*words.values()) if word.encode() not in source}
    return {key: code for key, code in items.items() if strange.isdisjoint(words.get(key, ()))}


def _running_source() -> bytes:
    files = (str(getattr(module, "__file__", "")) for module in list(sys.modules.values()))
    loaded = [path for path in files if path.endswith(".py")]
    texts = []
    for path in (os.path.join(providers_folder(), "default.py"), *loaded):
        with open(path, "rb") as file:
            texts.append(file.read())
    return b"\n".join(texts)


def _read(path: str) -> dict[object, bytes]:
    try:
        with open(path, "rb") as file:
            checksum, data = file.read(_CHECKSUM), file.read()
    except OSError:
        return {}
    return marshal.loads(data) if data and zlib.crc32(data).to_bytes(_CHECKSUM) == checksum else {}
