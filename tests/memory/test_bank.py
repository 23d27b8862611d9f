import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachtui.memory.bank import Refused
from coachtui.memory.entry import Origin, Retire, Revise, SaveKnowledge, SaveProcedure, UpdateStatus
from coachtui.memory.store import Store

PROVIDER = Origin("provider", 1, 100.0, "s", 1)
PERSON = PROVIDER._replace(author="person")


@pytest.fixture
def bank():
    with Store.scratch() as store:
        yield store.bank


def test_saving_again_confirms_and_revives(bank):
    save = SaveProcedure("failure", "k", "it failed", ("program:x",), quote="boom")
    (first,) = bank.apply([save], PROVIDER)
    bank.apply([Revise(first.id, against=1, retired="it worked")], PROVIDER)
    assert not bank.entries()
    assert not bank.search("failed")
    (again,) = bank.apply([save], Origin("provider", 9, 200.0, "t", 4))
    assert (again.id, again.support, again.against, again.retired) == (first.id, 2, 1, "")
    assert (again.session, again.number, again.quote) == ("t", 4, "boom")
    assert [entry.id for entry, _ in bank.search("what failed?")] == [first.id]


def test_only_a_person_pins_and_only_a_person_retires_what_is_pinned(bank):
    (entry,) = bank.apply([SaveKnowledge("fact", "k", "text")], PROVIDER)
    with pytest.raises(Refused):
        bank.apply([Revise(entry.id, pinned=True)], PROVIDER)
    bank.apply([Revise(entry.id, pinned=True)], PERSON)
    assert not bank.apply([Retire(entry.id, "stale")], PROVIDER)
    assert bank.apply([Retire(entry.id, "stale")], PERSON)


@pytest.mark.parametrize(
    "operation",
    [Revise("k7"), SaveKnowledge("fact", "", "text"), SaveKnowledge("fact", "k", "text", ("bare",)), ("a", "tuple")],
)
def test_a_malformed_operation_is_refused(bank, operation):
    with pytest.raises(Refused):
        bank.apply([operation], PROVIDER)


KEYS = st.sampled_from("abc")
TEXTS = st.text(min_size=1, max_size=12)
IDS = st.sampled_from(["k1", "k2", "p1", "p2", "s1", "k3"])
OPERATIONS = st.one_of(
    st.builds(lambda key, text: SaveKnowledge("fact", key, text, ("path:a",)), KEYS, TEXTS),
    st.builds(lambda key, text: SaveProcedure("fix", key, text, scope="session"), KEYS, TEXTS),
    st.builds(UpdateStatus, KEYS, st.text(max_size=4)),
    st.builds(lambda entry, text: Revise(entry, text, support=1), IDS, TEXTS),
    st.builds(Retire, IDS, TEXTS),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(OPERATIONS, max_size=15))
def test_the_bank_at_any_step_is_what_it_was_then(operations):
    with Store.scratch() as store:
        then = []
        for seq, operation in enumerate(operations, 1):
            if not hasattr(operation, "id") or store.bank.get(operation.id):
                store.bank.apply([operation], PROVIDER._replace(seq=seq))
            then.append(store.bank.entries("s", retired=True))
        assert [store.bank.entries("s", at=seq, retired=True) for seq in range(1, len(then) + 1)] == then
