import networkx
import pytest

from coachtui.memory.entry import Origin, Retire, SaveKnowledge
from coachtui.memory.pagerank import hub_factor, personalized_pagerank
from coachtui.memory.retrieval import recall
from coachtui.memory.store import Store


@pytest.fixture
def store():
    with Store.scratch() as store:
        yield store


def save(store, key, *entities, seq=1, session="s", **fields):
    return store.bank.apply([SaveKnowledge("fact", key, key, entities, **fields)], Origin("provider", seq, 0, session))[
        0
    ]


def routes(store, *seeds, session="s", **options):
    return {hit.entry.key: hit.route for hit in recall(store.bank, store.graph, seeds, session, **options).hits}


@pytest.mark.parametrize("seed", range(4))
def test_the_push_agrees_with_networkx(seed):
    graph = networkx.barabasi_albert_graph(400, 3, seed=seed)
    graph = networkx.relabel_nodes(graph, str)
    reference = networkx.Graph()
    for number, (a, b, edge) in enumerate(graph.edges(data=True)):
        edge["weight"] = 1 + number % 3
        reference.add_edge(a, b, weight=edge["weight"] * hub_factor(graph.degree[a]) * hub_factor(graph.degree[b]))
    assert max(degree for _, degree in graph.degree) > 25
    expected = networkx.pagerank(reference, alpha=0.5, personalization={"7": 1, "300": 1}, tol=1e-12)
    found = personalized_pagerank(graph.adj, ["7", "300"], tolerance=1e-8)
    assert found == pytest.approx(expected, abs=1e-5)


def test_the_stored_graph_and_networkx_rank_alike(store):
    for number in range(30):
        save(store, f"e{number}", f"path:{number % 7}", f"program:{number % 4}")
    stored = personalized_pagerank(store.graph.seen_from("s"), ["path:1"], tolerance=1e-9)
    assert stored == pytest.approx(
        personalized_pagerank(store.graph.to_networkx("s").adj, ["path:1"], tolerance=1e-9), abs=1e-6
    )


def test_match_then_one_hop_then_pagerank(store):
    store.graph.link("path:b", ["path:a", "path:c"], "", 1)
    for seq, name in enumerate("abcz", 1):
        save(store, name, f"path:{name}", seq=seq)
    assert routes(store, "path:a") == {"a": "match", "b": "hop", "c": "pagerank"}
    assert routes(store, "path:a", ranked=0) == {"a": "match", "b": "hop"}
    assert routes(store, "path:a", hop=False, ranked=0) == {"a": "match"}
    assert routes(store, "path:unknown") == {}


def test_an_open_loop_outranks_its_equal(store):
    save(store, "closed", "path:a")
    save(store, "open", "path:a", open=True)
    assert list(routes(store, "path:a")) == ["open", "closed"]


def test_nothing_from_the_future_or_another_session_is_seen(store):
    early = save(store, "early", "path:a", seq=1)
    save(store, "late", "path:a", seq=5)
    save(store, "private", "path:a", seq=1, session="other", scope="session")
    store.bank.apply([Retire(early.id, "over")], Origin("provider", 7, 0))
    assert [set(routes(store, "path:a", at=at)) for at in (0, 4, 6, 7)] == [
        set(),
        {"early"},
        {"early", "late"},
        {"late"},
    ]
