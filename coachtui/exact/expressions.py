"""A rule's regular expressions, under a limit on processor time."""

import re
import signal
import sys

SECONDS = 0.15


class Runaway(Exception):
    """An expression did not end in time."""


def complaint(expression: str) -> str:
    try:
        re.compile(expression)
    except (re.error, RecursionError, OverflowError) as error:
        return str(error)
    return ""


def found(expression: str, text: str, *, any_case: bool = False) -> list[str]:
    """Every match. `^` and `$` match at each line."""
    flags = re.MULTILINE | (re.IGNORECASE if any_case else 0)
    threading = sys.modules.get("threading")
    in_main = threading is None or threading.current_thread() is threading.main_thread()
    try:
        return (_until_a_signal if in_main else _in_a_thread)(expression, text, flags)
    except (TimeoutError, MemoryError):
        raise Runaway(expression) from None


def _until_a_signal(expression: str, text: str, flags: int) -> list[str]:
    def ring(*_: object) -> None:
        raise TimeoutError

    handler = signal.signal(signal.SIGVTALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
        return [match[0] for match in re.finditer(expression, text, flags)]
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler or signal.SIG_DFL)


def _in_a_thread(expression: str, text: str, flags: int) -> list[str]:
    """No signal reaches it. `regex` has a limit of its own, and is too slow to load for a hook."""
    import regex

    return [match[0] for match in regex.finditer(expression, text, int(flags), timeout=SECONDS)]
