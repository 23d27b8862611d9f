import pytest
from support.story import Story


@pytest.fixture
def story():
    story = Story()
    story.user("Get the nightly report working.")
    yield story
    story.store.close()
