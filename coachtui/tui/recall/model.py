"""The nodes and edges behind a decision, already in plain words."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from coachtui.events import Result
from coachtui.manage.shelving import cure_of, folded
from coachtui.memory.browsing import sightings
from coachtui.memory.decision import Decision, Weighed
from coachtui.memory.entry import Entry
from coachtui.memory.graph import ENTRY
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.tui.bank.entries import file_of
from coachtui.tui.names import entity_in_words, shared_in_words
from coachtui.tui.wording import day

Paths = Mapping[str, tuple[str, ...]]
"""For entries that only PageRank reached: the nodes that lead there from a seed."""
Trail = tuple[str, ...]
"""Something that the step names, then each link from there."""

MOST_ORIGINS = 3
_START = "start"
_NO_SEED = {"pagerank": "something related", "search": "similar words", "listed": "any step"}


class Origin(NamedTuple):
    """What an entry rests on: a step, a line of a file, or the person."""

    label: str
    title: str = ""
    """The day and title of the step's session, if that is another one."""
    session: str = ""
    number: int = 0


class Recalled(NamedTuple):
    entry: Entry
    dropped: str
    """Why it was not said; empty if it was."""
    cure: str
    twins: int
    trails: tuple[Trail, ...]
    """First the one by which it was found."""
    origins: tuple[Origin, ...]


def telling(records: Sequence[Journalled]) -> Journalled:
    """Of an action and its result, the one whose decision says most."""
    return max(records, key=lambda r: (bool(r.decision.reminder), bool(r.decision.fault), bool(r.decision.weighed)))


def needs_paths(decision: Decision) -> bool:
    return any(weighed.route == "pagerank" for weighed in decision.weighed)


def paths_of(store: Store, record: Journalled) -> Paths:
    """PageRank keeps no paths, so the shortest one from a seed stands for them all."""
    import networkx

    graph = store.graph.to_networkx(record.session, record.seq)
    seeds = {seed for seed in record.decision.seeds if seed in graph}
    graph.add_node(_START)
    graph.add_edges_from((_START, seed) for seed in sorted(seeds))
    paths = {}
    for weighed in record.decision.weighed:
        if weighed.route == "pagerank":
            with suppress(networkx.NetworkXException):
                paths[weighed.id] = tuple(networkx.shortest_path(graph, _START, ENTRY + weighed.id)[1:-1])
    return paths


def recalled_at(store: Store, record: Journalled, paths: Paths) -> list[Recalled]:
    """What was said comes first. Entries that have been forgotten since are left out."""
    weighed = {each.id: each for each in record.decision.weighed}
    entries = store.bank.get_all(list(weighed), record.seq)
    entries.sort(key=lambda entry: (bool(weighed[entry.id].dropped), bool(entry.owner)))
    session = store.journal.session(record.session)
    folder = session.info.cwd if session else ""
    return [
        Recalled(
            entry,
            weighed[entry.id].dropped,
            cure_of(entry),
            len(twins),
            _trails(weighed[entry.id], entry, record.decision.seeds, paths, folder),
            _origins(store, entry, record),
        )
        for entry, twins in folded(entries)
    ]


def _trails(weighed: Weighed, entry: Entry, seeds: Sequence[str], paths: Paths, folder: str) -> tuple[Trail, ...]:
    nodes = weighed.via or paths.get(weighed.id, ())
    found = [entity_in_words(node, folder) for node in takewhile(lambda node: not node.startswith(ENTRY), nodes)]
    # Entries on the way have boxes of their own, so the link is what this one has in common with the last of them.
    if passed := [node.removeprefix(ENTRY) for node in nodes if node.startswith(ENTRY)]:
        found.append(shared_in_words(nodes[-1], passed[-1], folder))
    first = tuple(found) or (_NO_SEED.get(weighed.route, _NO_SEED["listed"]),)
    others = ((entity_in_words(seed, folder),) for seed in seeds if seed in entry.entities)
    return tuple(dict.fromkeys((first, *others)))[:2]


def _origins(store: Store, entry: Entry, record: Journalled) -> tuple[Origin, ...]:
    found = []
    # A look-up before an action may confirm an entry, which is no step behind it.
    until = record.seq if isinstance(record.event, Result) else record.seq - 1
    for session, number, at, nth in sightings(store, entry.id, until, MOST_ORIGINS):
        if session == record.session:
            found.append(Origin("this step" if number == record.number else f"step {number}", "", session, number))
        else:
            row = store.journal.session(session)
            about = f"{day(at)}: {row.info.title}" if row and row.info.title else day(at)
            found.append(Origin(f"session {nth} step {number}", about, session, number))
    if file := file_of(entry):
        return ((found[0] if found else Origin(""))._replace(label=file.rpartition("/")[2], title=""),)
    return tuple(found) or (Origin("an old session" if entry.session else "added by you"),)
