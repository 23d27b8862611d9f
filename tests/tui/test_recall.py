from coachtui.events import SHELL, Action, Reminder
from coachtui.memory.decision import Decision, Weighed
from coachtui.memory.entry import Origin, SaveKnowledge
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.tui.session.recall import paths_of, recall_graph


def test_the_path_to_the_spoken_entry_is_lit_and_the_rest_dimmed():
    with Store.scratch() as store:
        saves = [
            SaveKnowledge("fact", "near", "near", ("program:make",)),
            SaveKnowledge("fact", "far", "far", ("module:yaml",)),
        ]
        store.bank.apply(saves, Origin("provider", 1, 0.0))
        store.graph.link("program:make", ["path:build.sh"], "", 1)
        store.graph.link("path:build.sh", ["module:yaml"], "", 1)
        store.graph.link("program:make", ["module:yaml"], "", 9)  # a short cut, made after the step
        weighed = (Weighed("k1", "match", 0.4, ("program:make",), "not now"), Weighed("k2", "pagerank", 0.2, (), ""))
        decision = Decision(Reminder("before", "context", "Far.", ("k2",)), seeds=("program:make",), weighed=weighed)
        record = Journalled(2, "s", 2, 0.0, Action("a", SHELL, "make"), decision)
        graph = recall_graph(store.bank, record, paths_of(store, record), 46)
    assert [line.plain for line in graph] == [
        "◆ program make",
        "├─◇ path build.sh",
        "│ ╰─◇ module yaml",
        "│   ╰─● k2 far                ━━━━━····· 0.200",
        "│       kept by the gate",
        "╰─○ k1 near                   ━━━━━━━━━━ 0.400",
        "    not now",
    ]
    assert [any("coach" in str(span.style) for span in line.spans) for line in graph] == [True] * 5 + [False] * 2
