"""The fixed words of our holds and of the brief, by which we know them when they come back.

They come as a tool's result, or as if the person had typed them. They are neither.
"""

from coachtui.events import Result

PREFIX = "coachtui: "
HELD = " Nothing ran; ask again and it will run."
HELD_FINISH = " Finish again to end as is."
BRIEF = "coachtui: seen earlier in this project"
BRIEF_ITEM = "\n• "
COMMAND_OUTPUT = "coachtui: the user ran one of its commands."
"""Opens the prompt of each of the plugins' slash commands."""

_HOST_WORDS = 200


def _has_hold(line: str) -> bool:
    ending = line.partition(PREFIX)[2]
    # Codex drops the full stop.
    return HELD.rstrip(".") in ending or HELD_FINISH.rstrip(".") in ending


def _without_briefs(text: str) -> str:
    """What a host put before the first line stays. A brief inside JSON has become one line, and all of it goes."""
    kept, *rests = text.split(BRIEF)
    for rest in rests:
        last_item = 0
        while (end := rest.find("\n", last_item)) >= 0 and rest[end + 1 :].lstrip(" >").startswith(BRIEF_ITEM[1:]):
            last_item = end + 1
        kept += rest[end:] if end >= 0 else ""
    return kept


def without_holds(text: str) -> str:
    if PREFIX not in text:
        return text
    text = _without_briefs(text.partition(COMMAND_OUTPUT)[0])
    return "\n".join(line for line in text.split("\n") if not _has_hold(line)).strip()


def refused_if_held(result: Result) -> Result:
    if PREFIX in result.output[:_HOST_WORDS] and _has_hold(result.output[:1000].lstrip().partition("\n")[0]):
        return result._replace(exit_code=None, outcome="refused")
    return result._replace(output=_without_briefs(result.output)) if BRIEF in result.output else result
