"""`coachtui hook HOST`: one payload in, at most one answer out, and exit status 0 whatever happens."""

import gc
import os
import time

from coachtui.hosts.guard import Failed, guarded, read_all

# Seconds from the start. They leave room, within two seconds, for the interpreter's own start on a busy machine.
_INPUT_BY = 1.2
_ANSWER_BY = 1.45
_RESCUE_BY = 1.8


def main(arguments: list[str]) -> None:
    """Never returns. Skipping the interpreter's clean-up saves a tenth of a hook's time."""
    try:
        gc.disable()
        _serve(arguments)
    finally:
        os._exit(0)


def _serve(arguments: list[str]) -> None:
    started, at = time.monotonic(), time.time()
    data = b""

    def respond() -> str:
        from coachtui.hosts import worker

        return worker.respond(arguments, data, at, started + _ANSWER_BY)

    def rescue(cause: str) -> str:
        from coachtui.hosts import worker

        worker.rescue(arguments, data, at, cause)
        return ""

    try:
        data = read_all(0, started + _INPUT_BY)
        answer = guarded(respond, started + _ANSWER_BY)
    except (Failed, TimeoutError) as error:
        cause = str(error) or "the hook's input did not end in time"
        answer = guarded(lambda: rescue(cause), started + _RESCUE_BY)
    if answer:
        os.write(1, answer.encode())
