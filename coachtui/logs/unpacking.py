"""A log's bytes, unpacked as they are read, up to a limit."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from coachtui.errors import CoachError, NotALog

MAX_LOG_BYTES = 512 * 2**20

_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_ARCHIVES = {b"PK\x03\x04": "zip", b"BZh": "bzip2", b"\xfd7zXZ": "xz"}
_PIECE = 2**16


@contextmanager
def opened(path: str, warnings: list[str]) -> Iterator["io.BufferedReader[Any]"]:
    """A file, or standard input for "-"."""
    with ExitStack() as stack:
        file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        stream = io.BufferedReader(_Bounded(file, "", warnings), _PIECE)
        if stream.peek(4).startswith(_GZIP):
            import gzip

            stream = io.BufferedReader(_Bounded(gzip.GzipFile(fileobj=stream), "gzip", warnings), _PIECE)
        elif stream.peek(4).startswith(_ZSTD):
            if sys.version_info >= (3, 14):
                from compression import zstd
            else:
                from backports import zstd

            stream = io.BufferedReader(_Bounded(zstd.ZstdFile(stream), "zstd", warnings), _PIECE)
        start = stream.peek(4)
        archive = next((kind for magic, kind in _ARCHIVES.items() if start.startswith(magic)), "")
        if archive or start[257:263] in (b"ustar\0", b"ustar "):
            raise NotALog(f"this is a {archive or 'tar'} file; unpack it first")
        yield stream


def check_size(size: int) -> None:
    if size > MAX_LOG_BYTES:
        raise CoachError(f"larger than the limit of {MAX_LOG_BYTES // 2**20} MiB; split the log")


class _Bounded(io.RawIOBase):
    """Refuses an endless stream or a bomb at the limit. Packed data ends where it is damaged."""

    def __init__(self, file: Any, packing: str, warnings: list[str]) -> None:
        self._file = file
        self._packing = packing
        self._warnings = warnings
        self._size = 0
        self._ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = b"" if self._ended else self._piece(len(buffer))
        self._size += len(piece)
        check_size(self._size)
        buffer[: len(piece)] = piece
        return len(piece)

    def _piece(self, size: int) -> bytes:
        try:
            # `read` fills the piece even from a pipe, but would lose what came before any damage.
            return bytes(self._file.read1(size) if self._packing else self._file.read(size))
        except (CoachError, MemoryError):
            raise
        except Exception:  # each library has errors of its own
            if not self._packing:
                raise
            if not self._size:
                raise CoachError(f"the {self._packing} data is damaged") from None
            self._ended = True
            self._warnings.append(f"the {self._packing} data is cut off or damaged; read up to there")
            return b""
