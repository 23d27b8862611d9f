"""From the text of a command to its calls and changes."""

from collections.abc import Callable, Mapping

from coachtui.events import EMPTY
from coachtui.shell.command import Command


def parse(
    text: str, cwd: str = "", env: Mapping[str, str] = EMPTY, read_script: Callable[[str], str | None] | None = None
) -> Command:
    """Understand `text` as bash would run it in `cwd`, with the variables `env` that the agent has exported.

    `read_script` gives the text of a file that the agent wrote, by its normalised path, or None.
    Of a broken, huge or very deeply nested command, the part that was understood is returned.
    """
    # Many events hold no command, and each is a new process.
    from coachtui.shell.state import State
    from coachtui.shell.trace import Exhausted, Setting, Trace
    from coachtui.shell.walk import Shell

    trace, state = Trace(read_script), State(cwd, env)
    try:
        Shell(trace, state, Setting()).run(text)
    except (Exhausted, RecursionError):
        trace.cut = True
    return Command(tuple(trace.calls), tuple(trace.changes), frozenset(trace.shapes), state.cwd, state.env, trace.cut)
