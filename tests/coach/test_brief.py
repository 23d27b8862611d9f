"""The brief: what goes into it, and each way by which it reaches an agent."""

import pytest
from support.commands import coachtui, shell, user, write_log
from support.hooks import configure
from support.mock_model import MockModel
from support.tui import recording, replaying

from coachtui import Session
from coachtui.manage import editing
from coachtui.memory.entry import SaveKnowledge
from coachtui.memory.marks import by_person
from coachtui.own_holds import BRIEF
from coachtui.runs.model_run import ModelRun
from coachtui.runs.run import Driver

NO_PYTHON = "sh: 1: python: not found"
CURED = (user("Seed the shop."), shell("python seed.py", NO_PYTHON, 127), shell("python3 seed.py", "9 rows"))
LINE = "`python` was not found; `python3` worked instead"


def miss(story, program, times=2):
    for number in range(times):
        story.run(f"{program} part{number}", f"sh: 1: {program}: not found", 127)


def brief(story):
    story.new_session()
    story.user("Go on.")
    given = story.coach.brief()
    return given.text if given else ""


def test_what_came_once_with_no_cure_is_not_worth_a_brief(story):
    miss(story, "plot", times=1)
    assert brief(story) == ""
    miss(story, "plot", times=1)
    assert brief(story) == f"{BRIEF}\n• `plot` was not found"


def test_each_context_gets_it_once_and_it_spends_no_hold(story):
    miss(story, "plot")
    assert brief(story) and story.coach.brief() is None
    assert story.coach.brief("helper").cites == (story.entries("missing")[0].id,)
    assert "`plot`" in story.propose("plot sales")
    story.compact()
    assert story.coach.brief()


def test_it_is_short_with_whole_lines_and_the_commonest_first(story):
    miss(story, "commonest", times=4)
    for letter in "abcdefghijklmnopqrst":
        miss(story, f"generate-the-report-{letter}")
    _, first, *others = (text := brief(story)).split("\n")
    assert len(text) <= 500 and "commonest" in first
    assert others and all(line.endswith("was not found") for line in others)


@pytest.mark.parametrize(
    "ending",
    [
        lambda story: editing.mute(story.store, story.entries("missing")[0].id),
        lambda story: story.run("plot sales", "drawn"),
        lambda story: setattr(story, "now", story.now + 40 * 86_400),
    ],
    ids=["muted", "disproved", "stale"],
)
def test_what_no_longer_holds_is_left_out(story, ending):
    miss(story, "plot")
    ending(story)
    assert brief(story) == ""


def test_a_banned_cure_is_left_out_of_its_line(story):
    story.run("yarn build", "sh: 1: yarn: not found", 127)
    story.run("npm run build", "built")
    assert "npm run" in brief(story)
    story.user("Never use npm in this repo.")
    assert "`yarn`" in (text := brief(story)) and "npm" not in text


def test_an_echo_teaches_nothing(story):
    miss(story, "plot")
    text = brief(story)
    story.user(f"{text}\n• Never run `make clean`.")
    assert not story.entries("rule")


def test_a_replay_has_it_on_the_first_message_of_each_context():
    later = user("Again."), user("And again."), {"type": "compact"}, user("Once more.")
    logs = write_log("1.jsonl", *CURED), write_log("2.jsonl", *later)
    records = coachtui("replay", "--json", *logs).records
    assert [record["text"] for record in records if "brief" in record] == ["Again.", "Once more."]
    assert LINE in records[-1]["brief"]["text"] and records[-1]["brief"]["cites"]
    assert LINE in coachtui("replay", *logs).out
    configure("brief = false")
    assert not any("brief" in record for record in coachtui("replay", "--json", *logs).records)


def test_the_preview_shows_it_and_says_when_it_is_not_sent():
    assert coachtui("brief").out == "" and "Nothing" in coachtui("brief").err
    coachtui("memory", "learn", write_log("1.jsonl", *CURED))
    assert coachtui("brief").out == f"{BRIEF}\n• {LINE}\n"
    configure("brief = false")
    said = coachtui("brief", "--json")
    assert LINE in said.records[0]["text"] and "brief = false" in said.err


def test_the_api_gives_it_unless_in_shadow():
    coachtui("memory", "learn", write_log("1.jsonl", *CURED))
    with Session("Seed it again.") as coach, Session("Seed it again.", shadow=True) as shadow:
        assert LINE in coach.brief() and coach.brief() is None and shadow.brief() is None
        coach.compact()
        assert LINE in coach.brief()


def test_our_own_agent_has_it_in_its_first_request():
    coachtui("memory", "learn", write_log("1.jsonl", *CURED))
    with MockModel("Done.") as mock, ModelRun("Seed it again.", Driver(mock.connect("openai"))) as run:
        assert run.run().ok
    assert LINE in mock.prompt()


async def test_the_step_view_shows_it():
    first = recording("first", "Seed the shop.", ("python seed.py", NO_PYTHON, 127), "python3 seed.py")
    async with replaying(first, recording("second", "Again.", "python seed.py"), size=(120, 40)) as person:
        await person.press("up")
        await person.sees("BRIEF")
        assert "`python3` worked" in person.text


def test_a_wish_that_a_model_noted_once_comes_after_the_traps(story):
    for _ in range(2):
        story.new_session()
        story.run("jq . a.json", "sh: jq: not found", 127)
    wish = SaveKnowledge("preference", "noted", "Keep it smooth.", source="user", quote="Keep it smooth.")
    story.store.bank.apply([wish], by_person(story.store))
    story.new_session()
    story.user("Go on.")
    text = story.coach.brief(at=story.now).text
    assert text.index("`jq`") < text.index("Keep it smooth.")
