"""`coachtui hook HOST`: one payload in, at most one answer out, and exit status 0 whatever happens."""

import gc
import os
import time

from coachtui.hosts.hook.guard import Failed, guarded, read_all

# Seconds from the start. They leave room, within two seconds, for the interpreter's own start on a busy machine.
_INPUT_BY = 1.2
_ANSWER_BY = 1.45
_RESCUE_BY = 1.8
_LEAST_RESCUE = 0.2
# On an overloaded machine the event is still spooled, after the host has been let go.
_RESCUE_OVERTIME = 10.0


def main(arguments: list[str]) -> None:
    """Never returns. The interpreter's clean-up would only keep the host waiting."""
    try:
        gc.disable()
        _serve(arguments)
    finally:
        os._exit(0)


def _serve(arguments: list[str]) -> None:
    started, at = time.monotonic(), time.time()
    try:
        data, cause = read_all(0, started + _INPUT_BY), ""
    except TimeoutError:
        data, cause = b"", "the hook's input did not end in time"

    # Each child loads what it needs itself: forking a process that has loaded it costs 5 ms more in copied pages.
    def respond() -> str:
        from coachtui.coach.switch import off_by_variable
        from coachtui.hosts.hook import worker

        return "" if off_by_variable() else worker.respond(arguments, data, at, started + _ANSWER_BY)

    def rescue() -> str:
        from coachtui.hosts.hook import worker

        worker.rescue(arguments, data, at, cause)
        return ""

    try:
        answer = "" if cause else guarded(respond, started + _ANSWER_BY)
    except Failed as error:
        cause = str(error)
    if cause:
        guarded(rescue, max(started + _RESCUE_BY, time.monotonic() + _LEAST_RESCUE), overtime=_RESCUE_OVERTIME)
    elif answer:
        os.write(1, answer.encode())
