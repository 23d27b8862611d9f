from support.tui import browsing, record, recording, repairs, showing

from coachtui.tui.session.project import ProjectScreen


async def test_why_quotes_the_evidence_and_enter_goes_to_it():
    async with browsing("second", 4) as person:
        await person.press("w")
        assert "HELD" in person.text and "│ bash: jq: command not found" in person.text
        await person.press("enter")
        await person.reaches("first", 3)
        await person.press("up", "w")
        assert "Silent: nothing in memory matches" in person.text


async def test_why_follows_the_chosen_one_of_several_entries():
    missing = [(f"tool{n} go", f"bash: tool{n}: command not found", 127) for n in range(5)]
    record(recording("first", "Try the tools.", *missing))
    record(recording("second", "Again.", "tool0 go; tool1 go; tool2 go; tool3 go; tool4 go"))
    async with showing(ProjectScreen(repairs(), "second", 2)) as person:
        await person.press("w", "G")
        last = person.screen.page.current
        assert "another reminder came first" in person.text and last.text in person.text
        await person.press("enter")
        await person.reaches("first", last.number)


async def test_why_tells_what_became_of_a_failure():
    busy = ("curl -f example.org", "curl: (22) error: 503 try again", 22)
    record(recording("s", "Fetch it.", busy, ("jq . a.json", "bash: jq: command not found", 127)))
    async with showing(ProjectScreen(repairs(), "s", 2)) as person:
        await person.press("w")
        await person.sees("Not stored: it reads as trouble that passes")
        await person.press("escape", "down", "w")
        await person.sees("Kept for the project")
        assert "Not stored" not in person.text
