import inspect
import re
from pathlib import Path

from support.story import Story

from coachtui import lessons, provider
from coachtui.coach import loading
from coachtui.lessons.kind import Kind

MANUAL = (Path(__file__).parents[2] / "docs/providers.md").read_text()


def test_the_example_works():
    story = Story(provider=loading.from_source(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]))
    assert not story.run("make world", "", None, outcome="timeout")
    story.new_session()
    assert not story.run("make docs")
    assert "timed out" in story.propose("make world")


def test_every_public_name_is_in_the_manual():
    methods = [name for name in vars(provider.Memory) if not name.startswith("_")]
    assert [name for name in (*provider.__all__, *methods) if not re.search(rf"[` ]{name}[`(]", MANUAL)] == []


def test_learn_tells_the_patterns_of_every_kind_that_takes_some():
    for name in lessons.NAMES:
        learn = lessons.named(name).learn
        needed = [one for one in inspect.signature(learn).parameters.values() if one.default is one.empty]
        if learn is not Kind(name).learn and len(needed) > 2:
            assert re.search(rf"^ *{name} ", provider.learn.__doc__, re.MULTILINE), name
