"""The selected step in full."""

import json
from collections.abc import Sequence

from rich.text import Text

from coachtui.events import SHELL, Action, Compact, Finish, Instructions, Result, UserMessage
from coachtui.memory.decision import Decision
from coachtui.memory.journal import Journalled
from coachtui.text import head_and_tail
from coachtui.tui.lines import BLANK, Piece, clip, diff, heading, line, wrap
from coachtui.tui.wording import changed_lines

SHORT_THOUGHT = 3
NEAR_THE_TOP = 4
# Wrapping more than this would be felt when stepping. The enlarged pane has it all.
GLANCE = 14_000

_ENDINGS = {"timeout": "timed out", "running": "still running", "refused": "did not run"}


def ending(records: Sequence[Journalled], failed: bool) -> Piece:
    """How a step ended, for the pane's title."""
    result = _result(records)
    if result is None:
        return ""
    if result.outcome != "ran":
        return f" · {_ENDINGS[result.outcome]}", "bad" if failed else ""
    if result.exit_code is None or getattr(records[0].event, "tool", "") != SHELL:
        return (" · failed", "bad") if failed else ""
    return f" · exit {result.exit_code}", "bad" if failed else ""


def _result(records: Sequence[Journalled]) -> Result | None:
    return next((record.event for record in reversed(records) if isinstance(record.event, Result)), None)


def verdict(decision: Decision, width: int) -> list[Text]:
    """A reminder, or the fault that kept the coach from deciding. Nothing for silence."""
    if decision.fault:
        return wrap(f"The coach could not tell: {decision.fault}", width, "bad", ("┃ ", "bad"), ("┃ ", "bad"))
    if decision.reminder is None:
        return []
    bar, (when, reason, text, cites) = ("┃ ", "coach"), decision.reminder
    tag = " SHADOW " if decision.shadow else " HELD " if when == "before" else " SAID "
    about = f" {reason} · cites {', '.join(cites)}{' · not delivered' * decision.shadow}"
    return [clip(line(bar, (tag, "coach.tag"), (about, "muted")), width), *wrap(text, width, "coach", bar, bar)]


def remarks(decision: Decision, width: int) -> list[Text]:
    """That the agent overrode a hold, and what the person was told."""
    page = []
    if decision.overrides:
        about = f" the hold of {', '.join(decision.overrides)}"
        page.append(clip(line(("┃ ", "bad"), (" OVERRODE ", "bad.tag"), (about, "muted")), width))
    if decision.notice:
        bar = ("┃ ", "person")
        page.append(clip(line(bar, (" NOTICE ", "person.tag"), (" for you, not the agent", "muted")), width))
        page += wrap(decision.notice, width, "", bar, bar)
    return page


def _brief(decision: Decision, width: int) -> list[Text]:
    if decision.brief is None:
        return []
    bar, (text, cites) = ("┃ ", "coach"), decision.brief
    title = line(bar, (" BRIEF ", "coach.tag"), (f" cites {', '.join(cites)}", "muted"))
    return [clip(title, width), *wrap(text, width, "coach", bar, bar)]


def step_in_full(records: Sequence[Journalled], error: str, width: int, whole: bool) -> list[Text]:
    def kept(text: str) -> str:
        return text if whole else head_and_tail(text, GLANCE)

    page = [text for record in records for part in (verdict, remarks) for text in part(record.decision, width)]
    event, result, thought = records[0].event, _result(records), []
    match event:
        case UserMessage() | Finish() | Instructions():
            page += wrap(kept(event.text), width) if event.text else wrap("(no words)", width, "muted")
        case Compact():
            page += wrap("The agent's context was cut down, so the coach may say things again.", width, "muted")
        case Action():
            thought = wrap(event.thought, width, "muted") if event.thought.strip() else []
            if len(thought) <= (1 if page else SHORT_THOUGHT):
                page, thought = page + thought, []
            page += proposal(event._replace(command=kept(event.command)), width, None if whole else GLANCE)
    held = records[0].decision.reminder is not None and not records[0].decision.shadow
    if result and held and result.outcome != "refused":
        page += wrap("In the recording it ran:", width, "muted")
    if result:
        page += _output(result.output, error, width)
    page += [text for record in records for text in _brief(record.decision, width)]
    return [*page, BLANK, heading("The agent's words before it", width), *thought] if thought else page


def _output(output: str, error: str, width: int) -> list[Text]:
    """The line that makes it a failure is coloured, and repeated at the top if it is far down."""
    if not output.strip():
        return wrap("(no output)", width, "muted")
    start = output.rfind(error[:40].rstrip("…")) if error else -1
    if start < 0:
        return wrap(output, width)
    before, _, opening = output[:start].rpartition("\n")
    closing, _, after = output[start:].partition("\n")
    head, cause = wrap(before, width) if before else [], wrap(opening + closing, width, "bad")
    summary = [clip(line((f"✗ {error}", "bad")), width)] if len(head) > NEAR_THE_TOP else []
    return [*summary, *head, *cause, *(wrap(after, width) if after.strip() else [])]


def proposal(action: Action, width: int, limit: int | None = None) -> list[Text]:
    """An action with all its arguments; a change to a file as a diff."""
    if action.tool == SHELL:
        page = wrap(action.command, width, "bold", ("$ ", "key"))
    else:
        page = wrap(" ".join((action.tool, *action.paths, action.command)), width, "bold", ("▸ ", "key"))
    texts = {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in action.args.items()
    }
    texts = {name: head_and_tail(text, limit or len(text)) for name, text in texts.items()}
    old, new = (next((name for name in texts if name.startswith(side)), "") for side in ("old", ("new", "content")))
    changes: list[str] = []
    if new and action.paths:
        changes = changed_lines(texts.pop(old, ""), texts.pop(new))
    for name, text in texts.items():
        if text not in action.paths:
            page += wrap(text, width, first=(f"  {name[:20]}: ", "muted"), rest="    ")
    return page + diff(changes, width)
