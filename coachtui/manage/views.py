"""The memory for other readers: a list for people, Markdown for agents, GraphML for graph tools."""

import re
from collections.abc import Iterator

from coachtui import lessons
from coachtui.lessons.briefing import FRESH_SECONDS
from coachtui.lessons.kind import shared
from coachtui.manage.shelving import cure_of
from coachtui.memory.entry import Entry
from coachtui.memory.graph import ENTRY
from coachtui.memory.retention import DAY
from coachtui.memory.store import Store
from coachtui.text import one_line

_HEADINGS = ("Rules", "Before you finish", "Notes")
_OBSERVED = "Seen in earlier sessions"


def in_force(store: Store, now: float) -> list[Entry]:
    """The project's live entries, and those of the sessions of the last day. Never status."""
    updated = {session.info.id: session.updated for session in store.journal.sessions()}
    entries = (entry for entry in store.bank.entries() if entry.part != "status")
    return [entry for entry in entries if not entry.owner or updated.get(entry.owner, entry.at) > now - DAY]


def is_too_old(entry: Entry, now: float) -> bool:
    """Whether a lesson has gone unconfirmed for so long that it holds nothing."""
    is_a_lesson = entry.source != "user" and not entry.owner and not entry.retired
    return is_a_lesson and not entry.pinned and now - entry.at > FRESH_SECONDS


def with_cure(entry: Entry) -> str:
    return "; ".join(filter(None, (entry.text, cure_of(entry))))


def markdown(store: Store) -> Iterator[str]:
    """What lasts for the project and may be said, less what an instruction file says already."""
    sections: dict[str, list[str]] = {heading: [] for heading in (*_HEADINGS, _OBSERVED)}
    for entry in store.bank.owned_by(""):
        if not (entry.part == "status" or entry.muted or entry.votes < 0 or shared(entry).file):
            heading = lessons.named(entry.kind).heading if entry.source == "user" else _OBSERVED
            sections[heading].append(f"- {as_markdown(lessons.line(entry))}")
    yield "## Project memory"
    for heading, bullets in sections.items():
        if bullets:
            yield from ("", f"### {heading}", "", *dict.fromkeys(bullets))


def as_markdown(text: str) -> str:
    """A line that Markdown shows as it is, code spans apart. `@` would import a file into CLAUDE.md."""
    pieces = re.split(r"((?<!`)`[^`]+`(?!`))", one_line(text, 2000))
    pieces[::2] = [
        re.sub(r"\[(?! \])|[<@*`~\\]|&(?=[#\w]+;)|(?<!\w)_|_(?!\w)", r"\\\g<0>", piece) for piece in pieces[::2]
    ]
    return re.sub(r"^\d*(?=[.)] )|^(?=[#>+-])", r"\g<0>\\", "".join(pieces))


def graphml(store: Store) -> Iterator[str]:
    import networkx

    graph = store.graph.to_networkx()
    for node, attributes in graph.nodes(data=True):
        kind, _, name = node.partition(":")
        entry = store.bank.get(name) if node.startswith(ENTRY) else None
        attributes.update(type=kind, label=_for_xml(entry.text if entry else name))
        if entry:
            attributes.update(part=entry.part, kind=entry.kind, scope=entry.scope)
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield from networkx.generate_graphml(networkx.relabel_nodes(graph, _for_xml), named_key_ids=True)


def _for_xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "", one_line(text, 4000))
