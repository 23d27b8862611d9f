"""What a person's own words become in the bank: the provider's rules and requirements, or else a note."""

import re
from collections.abc import Iterable, Sequence

from coachtui import lessons
from coachtui.coach import loading
from coachtui.coach.deadline import Overdue, within
from coachtui.coach.loading import BrokenProvider, Provider
from coachtui.coach.replay import REPLAY_SECONDS
from coachtui.events import Instructions, UserMessage
from coachtui.exact.rule import Exact
from coachtui.lessons.rule.entries import Data, saved
from coachtui.memory.entry import Entry, Origin, SaveKnowledge
from coachtui.memory.store import Store
from coachtui.provider import Memory, Step
from coachtui.shell import paths, programs
from coachtui.shell.parse import parse

_NO_FILE = "(typed by a person)"
_ENTITY = r"(?:program|run|path|module|tool|id|act|flag):\S.*"
_PHRASES = {"program": "`{}` is run", "run": "`{}` is run", "module": "{} is imported", "tool": "the tool {} is called"}


def enforceable(store: Store, text: str, origin: Origin, provider: Provider, standing: bool) -> list[SaveKnowledge]:
    """The rules and requirements that the provider reads in a text, in its own layout."""
    event = Instructions(_NO_FILE, text) if standing else UserMessage(text)
    step = Step(origin.seq, origin.session, origin.number, origin.at, event)
    try:
        operations = within(REPLAY_SECONDS, lambda: list(provider.write(step, Memory(store, step, status=True))))
    except (Exception, SystemExit, Overdue) as error:
        raise BrokenProvider(f"{provider.id}.write: {loading.describe(error, provider.path)}") from error
    saves = [save for save in operations if isinstance(save, SaveKnowledge) and lessons.named(save.kind).occasion]
    # A lone rule keeps the reason that was given with it.
    return [_as_typed(save, text if len(saves) == 1 else save.text, text) for save in saves]


def _as_typed(save: SaveKnowledge, text: str, quote: str) -> SaveKnowledge:
    """As a rule of the chat, which follows no file."""
    if "exact" in save.data:
        save = saved(Exact.from_data(save.data["exact"]), Data(), save.scope)
    entities = tuple(entity for entity in save.entities if _NO_FILE not in entity)
    data = {name: "" if value == _NO_FILE else value for name, value in save.data.items()}
    return save._replace(text=text, quote=quote, entities=entities, data=data, source="user")


def subjects(text: str, about: Sequence[str], root: str) -> tuple[str, ...]:
    """The entities of a note: what `about` names, and what the text has in backticks."""
    names = [*about, *re.findall(r"`([^`\n]{1,300})`", text)]
    return tuple(dict.fromkeys(entity for name in names for entity in _entities(name.strip(), root)))


def _entities(name: str, root: str) -> list[str]:
    if re.fullmatch(_ENTITY, name) and not name.startswith("path:"):
        return [name]
    path = name.removeprefix("path:")
    if path != name or (" " not in name and re.search(r"/|\.[A-Za-z]|^[A-Z][a-z]+file$", name)):
        # Sessions that know their folder name files from the top; others, from the project's root.
        return [f"path:{paths.join(folder, path)}" for folder in ("", root)]
    calls = parse(name).calls if re.match(r"[\w./~]", name) else ()
    return [f"run:{head}" if (head := programs.head(call)) != call.name else f"program:{call.name}" for call in calls]


def when_said(entry: Entry) -> str:
    """When the default provider speaks of an entry that a person wrote."""
    if occasion := lessons.named(entry.kind).occasion:
        return occasion
    if not entry.entities:
        return "it is never said, since it names no command or file (put one in `backticks`)"
    return f"it is said once a session, when {' or '.join(_occasions(entry.entities))}"


def _occasions(entities: Iterable[str]) -> list[str]:
    named = [entity.partition(":")[::2] for entity in entities]
    relative = [name for kind, name in named if kind == "path" and not name.startswith("/")]
    return [
        _PHRASES.get(kind, "{} comes up").format(name)
        for kind, name in named
        if not (kind == "path" and name.startswith("/") and name.endswith(tuple(relative)))
    ]
