import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.story import Story
from support.tui import LABEL

from coachtui.events import SHELL, Action, Reminder
from coachtui.memory.decision import Decision, Weighed
from coachtui.memory.entry import Entry, Origin, SaveKnowledge
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.tui.names import entity_in_words
from coachtui.tui.recall import model
from coachtui.tui.recall.model import Recalled, paths_of, recalled_at
from coachtui.tui.recall.pane import drawing

ENTRY = Entry("k1", "knowledge", "note", "key", "", (), {}, "project", "user", "", "", 0, 0, 0.0)


def plain(sheet):
    return [text.plain.rstrip() for text in sheet.lines]


def lit(text):
    return "".join(text.plain[span.start : span.end] for span in text.spans if "coach" in str(span.style))


@pytest.fixture
def near_and_far():
    with Store.scratch() as store:
        saves = [
            SaveKnowledge("fact", "near", "make is slow", ("program:make",)),
            SaveKnowledge("fact", "far", "yaml is missing", ("module:yaml",)),
        ]
        store.bank.apply(saves, Origin("provider", 1, 0.0))
        store.graph.link("program:make", ["path:build.sh"], "", 1)
        store.graph.link("path:build.sh", ["module:yaml"], "", 1)
        store.graph.link("program:make", ["module:yaml"], "", 9)  # a short cut, made after the step
        weighed = (Weighed("k1", "match", 0.4, ("program:make",), "not now"), Weighed("k2", "pagerank", 0.2, (), ""))
        decision = Decision(Reminder("before", "context", "Far.", ("k2",)), seeds=("program:make",), weighed=weighed)
        record = Journalled(2, "s", 2, 0.0, Action("a", SHELL, "make"), decision)
        return recalled_at(store, record, paths_of(store, record))


def test_the_path_to_the_chosen_entry_is_lit_and_the_rest_dimmed_with_why(near_and_far):
    sheet = drawing(near_and_far, 74, 17)
    assert plain(sheet) == [
        "This step names        which brings to mind                 learnt from",
        "┏━━━━━━┓               ╭ dropped · k1 fact ────────────╮",
        "┃ make ┣──────────────▷│ make is slow                  ├─┳━━■ added by you",
        "┗┳━━━━━┛               │ ↳ not now                     │ ┃",
        " ┃ ┏━━━━━━━━━━┓        ╰───────────────────────────────╯ ┃",
        " ┗━┫ build.sh ┃        ┏ chosen · k2 fact ━━━━━━━━━━━━━┓ ┃",
        "   ┗┳━━━━━━━━━┛    ┏━━▶┃ yaml is missing               ┣━┛",
        "    ┃ ┏━━━━━━━━┓   ┃   ┗━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━┛",
        "    ┗━┫ module ┣━━━┛",
        "      ┃ yaml   ┃",
        "      ┗━━━━━━━━┛",
    ]
    shining = " ".join(map(lit, sheet.lines))
    assert all(word in shining for word in ("make", "build.sh", "yaml", "chosen")) and "dropped" not in shining


def test_a_narrow_pane_has_the_same_from_top_to_bottom(near_and_far):
    assert plain(drawing(near_and_far, 28, 9)) == [
        "◆ make → build.sh → module",
        "  yaml",
        "┗━● yaml is missing",
        "  ┗━■ added by you",
        "◆ make",
        "╰─○ make is slow",
        "  │ ↳ not now",
        "  ╰─■ added by you",
    ]


def test_an_entry_that_is_reached_through_another_says_what_they_share():
    story = Story()
    story.run("tracker list --short", "Error: unknown flag: --short", 1)
    story.run("tracker show --brief", "Error: unknown flag: --brief", 1)
    story.new_session()
    story.propose("tracker list --short")
    chosen, other = recalled_at(story.store, story.last, paths_of(story.store, story.last))
    assert other.trails == (("tracker --short", f"same error as {chosen.entry.id}"),)


def test_each_sighting_is_a_step_behind_the_entry():
    story = Story()
    for _ in range(2):
        story.run("ls")
        story.run("jq . a.json", "bash: jq: command not found", 127)
        story.new_session()
    story.propose("jq . b.json")
    (recalled,) = recalled_at(story.store, story.last, {})
    assert [(origin.session, origin.number) for origin in recalled.origins] == [("session-2", 2), ("session-1", 2)]


def test_no_entity_of_a_step_shows_its_internal_label():
    story = Story()
    story.run("for f in a b; do pip install -q x?y=1 | tee $(date).log; done && python -c 'import yaml' &", "no", 1)
    entities = story.store.journal.findings(story.last.seq)["entities"]
    entities += ["trigger:run git push", "trigger:edit *", "trigger:edit .py", "trigger:read", "act:finish", "step:4"]
    assert len({entity.partition(":")[0] for entity in entities}) > 12
    assert [words for words in map(entity_in_words, entities) if LABEL.search(words) or not words] == []


WORDS = st.text("ab界 /", min_size=1, max_size=70).filter(str.strip)
TRAILS = st.lists(st.sampled_from(["git", "git push", "a/long/界/path/" * 3]), min_size=1, max_size=4).map(tuple)
ORIGINS = st.sampled_from([model.Origin("step 4"), model.Origin("step 120, 12 Jun", "A title " * 9), model.Origin("x")])
RECALLED = st.builds(
    Recalled,
    WORDS.map(lambda text: ENTRY._replace(text=text)),
    st.sampled_from(["", "this action differs from those that failed"]),
    st.just("it worked"),
    st.just(0),
    st.lists(TRAILS, min_size=1, max_size=2, unique=True).map(tuple),
    st.lists(ORIGINS, min_size=1, max_size=3, unique=True).map(tuple),
)


@settings(max_examples=60, deadline=None)
@given(st.lists(RECALLED, min_size=1, max_size=6), st.integers(20, 160))
def test_any_graph_fits_its_width_and_every_entry_can_be_chosen(recalled, width):
    sheet = drawing(recalled, width, 20)
    assert all(text.cell_len <= width for text in sheet.lines)
    assert len(sheet.spots) == len(recalled) and sheet.spots[-1].rows.stop <= len(sheet.lines)
