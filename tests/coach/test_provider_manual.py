import re
from pathlib import Path

from support.story import Story

from coachtui import provider
from coachtui.coach import loading

MANUAL = (Path(__file__).parents[2] / "docs/providers.md").read_text()


def test_the_example_works():
    story = Story(provider=loading.from_source(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]))
    assert not story.run("make world", "", None, outcome="timeout")
    story.new_session()
    assert not story.run("make docs")
    assert "timed out" in story.propose("make world")


def test_every_public_function_is_in_the_manual():
    functions = [name for name in provider.__all__ if name.islower()]
    assert [name for name in functions if f"`{name}`" not in MANUAL] == []
