"""The fixed words of our holds, by which we know them when they come back.

They come as a tool's result, or as if the person had typed them. They are neither.
"""

from coachtui.events import Result

PREFIX = "coachtui: "
HELD = " Nothing ran; ask again and it will run."
HELD_FINISH = " Finish again to end as is."

_HOST_WORDS = 200


def _has_hold(line: str) -> bool:
    ending = line.partition(PREFIX)[2]
    # Codex drops the full stop.
    return HELD.rstrip(".") in ending or HELD_FINISH.rstrip(".") in ending


def without_holds(text: str) -> str:
    if PREFIX not in text:
        return text
    return "\n".join(line for line in text.split("\n") if not _has_hold(line)).strip()


def refused_if_held(result: Result) -> Result:
    if PREFIX in result.output[:_HOST_WORDS] and _has_hold(result.output[:1000].lstrip().partition("\n")[0]):
        return result._replace(exit_code=None, outcome="refused")
    return result
