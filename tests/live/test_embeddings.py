"""The real MiniLM model, through the `embeddings` extra."""

import fcntl

import pytest
from support.llama import LIVE
from support.reviewing import Session

from coachtui.coach.advisers import background_adviser
from coachtui.coach.review import background
from coachtui.coach.review.meaning import MATCH, SYNONYM
from coachtui.coach.review.minilm import MiniLM
from coachtui.coach.setup import Setup
from coachtui.memory.store import Store
from coachtui.places import project_at

pytestmark = pytest.mark.live


@pytest.fixture(autouse=True)
def private_cache(monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(LIVE / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_the_thresholds_tell_a_synonym_from_a_neighbour_from_a_stranger():
    [[synonym, neighbour, stranger]] = MiniLM().cosines(["customer list"], ["list of customers", "client list", "jq"])
    assert synonym >= SYNONYM > neighbour >= MATCH > stranger


def test_a_worker_links_synonyms_that_a_later_hook_walks():
    with Store.open(project_at().store_path) as store:
        session = Session(store, background_adviser(Setup(embeddings=True)))
        session.run("list-customers", "bash: list-customers: command not found", 127)
        session.run("customer-list")
        assert not session.propose("customer-list --all").decision.weighed
        session.result()
        session.finish()
        with open(background.lock_path(store)) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
        decision = session.propose("customer-list --new").decision
        assert not decision.fault
        assert ("program:customer-list", "program:list-customers") in [weighed.via for weighed in decision.weighed]
