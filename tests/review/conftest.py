import pytest
from support.mock_model import MockModel
from support.reviewing import MODEL, Session, quiet

from coachtui import places
from coachtui.coach.advisers import waiting_adviser
from coachtui.coach.setup import Setup
from coachtui.config import Config
from coachtui.memory.store import Store
from coachtui.models.meter import Meter


@pytest.fixture
def mock(project, monkeypatch):
    with MockModel() as mock:
        mock.fallback = quiet
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        yield mock


@pytest.fixture
def store(project):
    with Store.open(places.project_at().store_path) as store:
        yield store


@pytest.fixture
def coached(mock, store):
    """Makes a session whose coach waits for the mock."""

    def make(coach_model=MODEL, budget=None, timeout=20, id="s", **choices):
        setup = Setup(coach_model=coach_model, **choices)
        settings = Config(model_timeout=timeout, model_retries=0)
        return Session(store, waiting_adviser(setup, settings, Meter(budget)), setup.mode, id)

    return make
