import pytest

from coachtui import lessons
from coachtui.coach import loading
from coachtui.coach.active import base_source
from coachtui.memory.store import Store
from coachtui.repair.evidence import replay_all
from coachtui.repair.reference.stage import ALL, SCENES, Reference


@pytest.fixture(scope="module")
def reference():
    with Reference() as made:
        yield made


def test_the_default_provider_gets_every_scene_right(reference):
    assert [SCENES[number].title for number in ALL if not reference.passes(loading.shipped(), number)] == []


def test_a_provider_that_never_speaks_gets_none_right(reference):
    assert reference.passed_by(loading.shipped()._replace(write=lambda *given: [], use=lambda *given: [])) == []


def test_every_kind_is_cited_in_a_scene():
    cited = set()
    for scene in SCENES:
        with Store.scratch() as store:
            said = (
                record.decision.reminder for record in replay_all(store, scene.recordings, loading.shipped()).values()
            )
            cited |= {store.bank.get(cite).kind for reminder in said if reminder for cite in reminder.cites}
            cited |= {entry.kind for entry in store.bank.entries() if scene.briefed and scene.briefed in entry.text}
            cited |= {saved.kind for saved in scene.known}
    assert set(lessons.NAMES) <= cited


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("default", "FRESH_DAYS = 30", "FRESH_DAYS = 300"),
        ("default", '"rule": gate_rule,', ""),
        ("default", ' + kit.learn("asked", step, memory)', ""),
        ("default", "NETWORK = (", 'NETWORK = (\n    r"syntax error",'),
        ("cheatsheet", 'r"command not found|', 'r"error|command not found|'),
    ],
)
def test_a_careless_edit_spoils_a_scene(reference, name, old, new):
    source = base_source(name)
    passed = reference.passed_by(loading.shipped(name))
    assert old in source and reference.passed_by(loading.from_source(source.replace(old, new, 1)), passed) != passed
