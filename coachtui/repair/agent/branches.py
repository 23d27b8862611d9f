"""Which way a provider's code went at some steps: the line at which each function returned, and the test before it."""

import sys
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any

from coachtui.coach.loading import Provider
from coachtui.repair.agent.suspects import STAGES
from coachtui.repair.rehearsal import Rehearsal
from coachtui.text import one_line

_MOST = 14


def branches(rehearsal: Rehearsal, provider: Provider, source: str, seqs: Collection[int]) -> dict[int, list[str]]:
    """Every step up to the last is played, so that each meets the memory that it did."""
    found = {}
    with rehearsal.trial():
        for seq in range(1, max(seqs, default=0) + 1):
            tracer = _Tracer(provider.path, source.split("\n"))
            traced = provider._replace(**{stage: tracer.around(getattr(provider, stage)) for stage in STAGES})
            rehearsal.play(seq, traced if seq in seqs else provider)
            if seq in seqs:
                found[seq] = list(tracer.returns)[-_MOST:]
    return found


class _Tracer:
    def __init__(self, path: str, lines: list[str]) -> None:
        self._path = path
        self._lines = lines
        self._passed: dict[FrameType, list[int]] = {}
        self.returns: dict[str, None] = {}

    def around(self, stage: Callable[..., Any]) -> Any:
        def run(*given: object) -> object:
            outer = sys.gettrace()
            sys.settrace(self._trace)
            try:
                return stage(*given)
            finally:
                sys.settrace(outer)

        return run

    def _trace(self, frame: FrameType, event: str, value: object) -> Any:
        code = frame.f_code
        if code.co_filename != self._path or code.co_name.startswith("<"):
            return None
        passed = self._passed.setdefault(frame, [])
        if event == "line" and passed[-1:] != [frame.f_lineno]:
            passed.append(frame.f_lineno)
        elif event == "return":
            last = [self._lines[number - 1].strip() for number in passed[-2:]]
            way = last if last and last[0].startswith(("if ", "elif ")) else last[-1:]
            plain = f" -> {value!r}" if isinstance(value, str | bool) else ""
            self.returns[f"{code.co_name}: {one_line(' … '.join(way), 240)}{plain[:80]}"] = None
        return self._trace
