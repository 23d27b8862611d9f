import networkx
import pytest

from coachtui.memory.entry import Origin, Retire, Revise, SaveKnowledge
from coachtui.memory.pagerank import hub_factor, personalized_pagerank
from coachtui.memory.retrieval import recall
from coachtui.memory.store import Store
from coachtui.memory.surroundings import MAX_NEIGHBOURS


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
def test_the_push_agrees_with_networkx(store, seed):
    graph = networkx.barabasi_albert_graph(400, 3, seed=seed)
    graph = networkx.relabel_nodes(graph, str)
    reference = networkx.Graph()
    for number, (a, b) in enumerate(graph.edges):
        weight = 1 + number % 3
        store.graph.link(a, [b], "", 1, weight)
        reference.add_edge(a, b, weight=weight * hub_factor(graph.degree[a]) * hub_factor(graph.degree[b]))
    assert max(degree for _, degree in graph.degree) > 25
    expected = networkx.pagerank(reference, alpha=0.5, personalization={"7": 1, "300": 1}, tol=1e-12)
    found = personalized_pagerank(store.graph.seen_from("s"), ["7", "300"], tolerance=1e-8)
    assert found == pytest.approx(expected, abs=1e-5)


def test_the_push_agrees_with_networkx_on_the_banks_own_graph(store):
    for number in range(30):
        save(store, f"e{number}", f"path:{number % 7}", f"program:{number % 4}", seq=number)
    expected = networkx.pagerank(store.graph.to_networkx("s"), alpha=0.5, personalization={"path:1": 1}, tol=1e-12)
    found = personalized_pagerank(store.graph.seen_from("s"), ["path:1"], tolerance=1e-9)
    assert found == pytest.approx(expected, abs=1e-6)


def test_an_old_entry_on_two_common_entities_is_not_crowded_out(store):
    save(store, "both", "program:make", "path:src", seq=1)
    for number in range(2 * MAX_NEIGHBOURS + 20):
        save(store, f"e{number}", ("program:make", "path:src")[number % 2], seq=number + 2)
    assert next(iter(routes(store, "program:make", "path:src"))) == "both"


def test_what_a_hubs_neighbours_pass_to_another_hub_is_counted(store):
    for number in range(5 * MAX_NEIGHBOURS):
        store.graph.link(f"entry:p{number}", ["program:make", "path:src"], "", number)
    expected = networkx.pagerank(store.graph.to_networkx(), alpha=0.5, personalization={"program:make": 1}, tol=1e-12)
    found = personalized_pagerank(store.graph.seen_from("s"), ["program:make"], tolerance=1e-3)
    assert found["path:src"] == pytest.approx(expected["path:src"], rel=0.3)


def test_revising_an_entry_ends_only_the_edges_that_it_loses(store):
    entry = save(store, "fact", "path:kept", "path:0")
    for seq in range(2, 12):
        store.bank.apply(
            [Revise(entry.id, f"text {seq}", entities=("path:kept", f"path:{seq}"))], Origin("provider", seq, 0)
        )
    assert store._db.execute("SELECT count(*) FROM edges WHERE source = 'path:kept'").fetchone() == (1,)
    assert [bool(routes(store, "path:5", at=at)) for at in (4, 5, 6)] == [False, True, False]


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
