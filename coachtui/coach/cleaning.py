"""Events as they may be written or sent: bounded, without secrets, and without echoes of our own holds."""

from typing import Any

from coachtui.events import Action, Event, Finish, Instructions, Result, SessionInfo, UserMessage
from coachtui.memory.redaction import redact, redact_data, redact_name
from coachtui.own_holds import refused_if_held, without_holds
from coachtui.text import with_newlines

MAX_OUTPUT = 12_000
MAX_TEXT = 100_000
MAX_FILE = 2_000_000
MAX_DEPTH = 20
# Redaction sees this much more than is kept, so that a cut cannot part a secret from the name that gives it away.
_MARGIN = 4_000


def _cleaned(text: str, limit: int) -> str:
    if len(text) <= limit:
        return redact(text)
    half = limit // 2
    head, tail = redact(text[: half + _MARGIN])[:half], redact(text[-half - _MARGIN :])[-half:]
    return f"{head}\n[… {len(text) - limit} characters cut …]\n{tail}"


def _bounded(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return value if len(value) <= MAX_TEXT else _cleaned(value, MAX_TEXT)
    if depth > MAX_DEPTH:
        return "…"
    if isinstance(value, dict):
        return {str(key): _bounded(item, depth + 1) for key, item in list(value.items())[:1000]}
    if isinstance(value, list | tuple):
        return [_bounded(item, depth + 1) for item in value[:1000]]
    return value if value is None or isinstance(value, int | float) else str(value)


def clean_info(info: SessionInfo) -> SessionInfo:
    texts: dict[str, Any] = {key: redact(getattr(info, key)) for key in ("host", "title", "cwd", "machine", "branch")}
    return info._replace(id=redact_name(info.id), **texts)


def clean(event: Event) -> Event:
    """The event as it may be written or sent: bounded, and without secrets."""
    event = event._replace(agent=redact_name(event.agent))
    match event:
        case Action():
            return event._replace(
                id=redact_name(event.id),
                tool=redact_name(event.tool),
                command=_cleaned(event.command, MAX_TEXT),
                paths=tuple(redact(path) for path in event.paths),
                args=redact_data(_bounded(dict(event.args))),
                cwd=redact(event.cwd),
                thought=_cleaned(event.thought, MAX_OUTPUT),
            )
        case Result():
            event = refused_if_held(event)
            output = _cleaned(event.output, MAX_OUTPUT)
            return event._replace(
                id=redact_name(event.id), output=output, cut=event.cut or len(event.output) > MAX_OUTPUT
            )
        case UserMessage():
            return event._replace(text=without_holds(_cleaned(event.text, MAX_TEXT)))
        case Instructions():
            return event._replace(path=redact_name(event.path), text=_cleaned(with_newlines(event.text), MAX_FILE))
        case Finish():
            return event._replace(text=_cleaned(event.text, MAX_TEXT))
    return event
