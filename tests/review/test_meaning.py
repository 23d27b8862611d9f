"""Matching by meaning, with a table in place of the model. tests/live has the real one."""

import sys

import pytest
from support.reviewing import Session

from coachtui.coach.advisers import waiting_adviser
from coachtui.coach.review.meaning import Meaning, label
from coachtui.coach.setup import Setup
from coachtui.config import Config
from coachtui.errors import CoachError
from coachtui.models.meter import Meter

COSINES = {("docker compose", "dockercompose"): 0.9, ("podman", "dockercompose"): 0.6}


class Table:
    def cosines(self, left, right):
        return [[COSINES.get((one, other), 0.1) for other in right] for one in left]


class Widening:
    def __init__(self, link):
        self.link = link

    def advise(self, store, case):
        return lambda: Meaning(Table()).widen(store, case, self.link)


def routes(record):
    return [(weighed.route, weighed.via) for weighed in record.decision.weighed]


def test_a_label_is_the_name_in_words():
    assert [label("path:/a/user_table.sql"), label("program:docker-compose")] == ["user table", "docker compose"]


def test_a_close_entity_recalls_and_a_far_one_does_not(store):
    session = Session(store, Widening(link=False))
    session.run("dockercompose up", "bash: dockercompose: command not found", 127)
    assert routes(session.propose("podman ps")) == [("hop", ("program:podman", "program:dockercompose"))]
    assert routes(session.propose("make")) == []


def test_a_synonym_edge_serves_a_coach_that_has_no_model(store):
    session = Session(store, Widening(link=True))
    session.run("dockercompose up", "bash: dockercompose: command not found", 127)
    session.run("docker-compose --version; podman ps")
    plain = Session(store)
    assert ("hop", ("program:docker-compose", "program:dockercompose")) in routes(plain.propose("docker-compose up"))
    assert routes(plain.propose("podman images")) == []


def test_without_the_extra_the_setting_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(CoachError, match=r"install .\.\[embeddings\]"):
        waiting_adviser(Setup(embeddings=True), Config(), Meter())
