import re

from support.tui import FIRST, LABEL, SECOND, browsing, project_store, record, recording, repairs, showing

from coachtui.tui.session.bank_history import BankHistory
from coachtui.tui.session.project import ProjectScreen
from coachtui.tui.session.timeline import Timeline


def stored(word):
    with project_store() as store:
        return next((entry for entry in store.bank.entries("", retired=True) if word in entry.text), None)


async def test_a_person_adds_edits_pins_mutes_retires_and_undoes():
    async with browsing() as person:
        await person.press("b", "a")
        await person.enter("The `make seed` target wipes the database.")
        await person.until(lambda: person.screen.entry and "wipes" in person.screen.entry.text)
        await person.press("e")
        await person.enter("The `make seed` target empties the database.")
        await person.until(lambda: "empties" in person.screen.entry.text)
        for key, flag in (("p", "pinned"), ("m", "muted"), ("r", "retired")):
            await person.press(key)
            await person.until(lambda flag=flag: getattr(person.screen.entry, flag))
            assert getattr(stored("empties"), flag)
        await person.press("z")
        await person.until(lambda: not stored("empties").retired)
        assert stored("empties").muted


async def test_the_filter_narrows_the_list_and_escape_clears_it():
    async with browsing() as person:
        await person.press("b")
        await person.until(lambda: len(person.screen.rows.items) > 1)
        await person.press("slash")
        await person.enter("knowledge JQ")
        assert [entry.id for entry, _ in person.screen.rows.items] == [stored("jq").id]
        await person.press("escape")
        assert len(person.screen.rows.items) > 1
        await person.press("enter")
        await person.reaches("second", 4)


async def test_forgetting_asks_first_and_clears_the_session_screen_too():
    async with browsing("second", 4) as person:
        words = stored("jq").text
        assert words in person.screen.detail.text.replace("\n┃", "")
        await person.press("b")
        await person.until(lambda: person.screen.rows.current)
        await person.press("X", "n")
        assert stored("jq")
        await person.press("X", "y")
        await person.sees("Forgot")
        await person.press("escape")
        assert stored("jq") is None and person.place == ("second", 4)
        assert words not in person.screen.detail.text.replace("\n┃", "") and "Knowledge ─" in person.screen.memory.text


async def test_rules_and_lasting_lessons_lead_with_twins_once_and_cures_shown():
    unknown = ("tracker list --short", "Error: unknown flag: --short", 1)
    record(recording("s", "Never run sudo.", ("pytest", "E  assert 0\n1 failed", 1), unknown, "tracker list"))
    async with showing(ProjectScreen(repairs(), "s", 3)) as person:
        assert person.screen.memory.text.partition("Status")[0].count("`tracker list") == 1
        await person.press("b")
        await person.sees("1 rule · 1 lasting lesson")
        kinds = [entry.kind for entry, _ in person.screen.rows.items]
        assert kinds[:2] == ["rule", "operand"] and kinds.count("failure") == 1
        await person.press("down")
        assert re.search("Cure +it worked without `--short`", person.text) and not LABEL.search(person.screen.page.text)
        await person.press("v")
        await person.until(lambda: [entry.kind for entry, _ in person.screen.rows.items].count("failure") == 2)


def test_the_ledger_agrees_with_the_bank_at_every_step():
    record(FIRST)
    with project_store() as store:
        history = BankHistory(store)
        history.at("first", [1])
        record(SECOND)
        for session in ("first", "second"):
            for row in Timeline(store.journal, session).rows:
                parts = history.at(session, row.seqs).items()
                live = {(part, each.id) for part, standings in parts for each in standings if each.change != "−"}
                assert live == {(entry.part, entry.id) for entry in store.bank.entries(session, at=row.seqs[-1])}
