"""One line of `coachtui doctor`. Each that is not `ok` says the way forward."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    state: Literal["ok", "warn", "fail"]
    detail: str
    at: float | None = None
