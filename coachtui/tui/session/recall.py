"""Recall at a step, drawn as trees that grow from its seeds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from rich.text import Text

from coachtui.memory.bank import Bank
from coachtui.memory.decision import Decision, Weighed
from coachtui.memory.graph import ENTRY, EPISODE
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.tui.lines import clip, line, spread, wrap

Paths = Mapping[str, tuple[str, ...]]
"""For entries that only PageRank reached: the nodes that lead there from a seed."""

BAR = 10
_ORIGIN = "origin"
_ROUTES = {"pagerank": "by PageRank", "search": "by its words", "listed": "listed by the provider"}
_UNREADABLE = {"same": "this very action", "call": "this very call", "error": "this error"}


@dataclass
class _Node:
    name: str
    lit: bool = False
    entries: list[Weighed] = field(default_factory=list)
    children: dict[str, "_Node"] = field(default_factory=dict)

    def child(self, name: str) -> "_Node":
        return self.children.setdefault(name, _Node(name))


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
    graph.add_node(_ORIGIN)
    graph.add_edges_from((_ORIGIN, seed) for seed in sorted(seeds))
    paths = {}
    for weighed in record.decision.weighed:
        if weighed.route == "pagerank":
            with suppress(networkx.NetworkXException):
                paths[weighed.id] = tuple(networkx.shortest_path(graph, _ORIGIN, ENTRY + weighed.id)[1:-1])
    return paths


def silence_of(decision: Decision, width: int) -> list[Text]:
    if decision.reminder or decision.fault:
        return []
    return wrap(decision.silence or "no decision was recorded", width, "muted", ("Silent: ", "bold"), "")


def recall_graph(bank: Bank, record: Journalled, paths: Paths, width: int) -> list[Text]:
    """What the gate kept is lit and comes first; what it dropped is dimmed, with the reason."""
    decision, root = record.decision, _Node("")
    for weighed in sorted(decision.weighed, key=lambda weighed: bool(weighed.dropped)):
        node = root
        for name in weighed.via or paths.get(weighed.id) or (_ROUTES.get(weighed.route, weighed.route),):
            node = node.child(name)
            node.lit = node.lit or not weighed.dropped
        node.entries.append(weighed)
    roomy = width > 44
    bar = BAR if roomy else BAR // 2
    best = max((weighed.score for weighed in decision.weighed), default=0.0)

    def entry_lines(weighed: Weighed, branch: Text, trunk: Text) -> Iterator[Text]:
        entry, role = bank.get(weighed.id, record.seq), "muted" if weighed.dropped else "coach"
        filled = max(round(bar * weighed.score / best), 1) if best > 0 and weighed.score > 0 else 0
        score = line(("━" * filled, role), ("·" * (bar - filled), "faint"), (f" {weighed.score:.3f}", role))
        name = (f"{'○' if weighed.dropped else '●'} {weighed.id} ", "muted" if weighed.dropped else "coach.bold")
        about = (entry.text if entry else "(forgotten)") if roomy else entry.kind if entry else ""
        yield spread(line(branch, name, (about, role)), score, width)
        said = weighed.dropped or "kept by the gate"
        yield from wrap(said, width, "muted" if weighed.dropped else "coach", line(trunk, "  "), line(trunk, "  "))

    def grow(node: _Node, trunk: Text) -> Iterator[Text]:
        limbs: list[_Node | Weighed] = [*node.entries, *node.children.values()]
        for index, limb in enumerate(sorted(limbs, key=lambda limb: not _is_lit(limb)), 1):
            last = index == len(limbs)
            branch = line(trunk, ("╰─" if last else "├─", "coach" if _is_lit(limb) else "faint"))
            below = line(trunk, ("  " if last else "│ ", "faint"))
            if isinstance(limb, _Node):
                yield clip(line(branch, _name("◇", limb)), width)
                yield from grow(limb, below)
            else:
                yield from entry_lines(limb, branch, below)

    page = []
    for node in root.children.values():
        page += [clip(_name("◆" if ":" in node.name else "≈", node), width), *grow(node, line())]
    return page + [clip(_name("◆", _Node(seed)), width) for seed in decision.seeds if seed not in root.children]


def _is_lit(limb: _Node | Weighed) -> bool:
    return limb.lit if isinstance(limb, _Node) else not limb.dropped


def _name(sign: str, node: _Node) -> Text:
    kind, _, name = node.name.partition(":")
    if node.name.startswith(EPISODE):
        kind, name = "", "a step that both rest on"
    elif kind in _UNREADABLE:
        kind, name = "", _UNREADABLE[kind]
    role = "coach.bold" if node.lit else "name"
    return line((f"{sign} ", role), (f"{kind} " if kind else "", "coach" if node.lit else "muted"), (name, role))
