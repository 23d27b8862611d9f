"""What the person has had to say again."""

import json
from pathlib import Path

import pytest
from support.commands import coachtui, shell, user, write_log
from support.fake_program import FakeProgram
from support.hooks import configure
from support.reporting import drafted, logs_of, report, report_on

from coachtui.coach.review import minilm


def saying(*messages):
    return [[shell("ls"), user(message)] for message in messages]


@pytest.mark.parametrize(
    "messages",
    [
        ("commit and update the changelog", "Update CHANGELOG.md as well"),
        ("no backward compatibility, nobody uses it", "and we don't need backward compatibility"),
        ("do it in a worktree", "Please do it in a worktree."),
        ("Never push without asking", "again: never push without asking!"),
        ("Always write commit messages in English", "always write the commit message in English"),
        ("you forgot to bump the version", "can you bump the version?"),
        ("I don't want emojis", "no emojis"),
        ("no, use pnpm", "use pnpm please"),
        ("The billing repo is cloned in ../billing", "the billing repo is already cloned in ../billing"),
        ("請先跟我討論下一步動作", "請先跟我討論下一步動作。"),
    ],
)
def test_the_same_thing_in_two_sessions_is_quoted(messages):
    (row,) = report_on(*saying(*messages))["repeats"]
    assert row["sessions"] == 2 and any(row["quote"] in message for message in messages)


@pytest.mark.parametrize(
    "message",
    [
        "commit this",
        "ok, commit and push all of your recent changes",
        "Looks good, open a pull request for the branch",
        "/commit --auto",
        "yes please go ahead",
        "No, skip",
        "continue with the remaining open tasks",
        "the editor is still read-only",
        "why does the cache get cleared twice?",
        "don't touch the parser for now",
        "I don't remember the name of it",
        "I don't understand the purpose of this",
        "It says:\n```\nAlways run the installer as root\n```",
        "npm error: bad setup\nAlways run the installer as root",
        "> Always run the installer as root",
    ],
)
def test_approvals_questions_complaints_and_pasted_text_are_left_out(message):
    assert report_on(*saying(message, message, message))["repeats"] == []


@pytest.mark.parametrize(
    "messages",
    [
        ("use pnpm", "don't use pnpm"),
        ("use pnpm", "use pnpm", "stop using pnpm"),
        ("never edit the schema", "never edit the lockfile"),
    ],
)
def test_opposites_and_other_things_are_no_repeats(messages):
    assert report_on(*saying(*messages))["repeats"] == []


@pytest.mark.parametrize("order", ["Never rebase, unless I ask", "If the branch is shared, never rebase it"])
def test_an_order_is_quoted_with_its_condition(order):
    assert [row["quote"] for row in report_on(*saying(order, order))["repeats"]] == [order]


def test_twice_in_one_session_is_no_repeat():
    assert report_on([user("use pnpm"), shell("ls"), user("use pnpm")], [shell("ls")])["repeats"] == []


def test_a_task_that_is_sent_again_is_no_repeat():
    task = user("Make the sidebar collapse on narrow screens.")
    assert report(*(write_log(f"{n}.jsonl", task, shell(f"ls {n}")) for n in range(4)))["repeats"] == []


def test_what_is_written_down_already_says_where_and_is_not_drafted():
    Path("AGENTS.md").write_text("# Notes\n\n- Update the changelog with every change.\n")
    data = report_on(*saying("update the changelog", "and update the changelog"))
    assert [row["written"] for row in data["repeats"]] == ["AGENTS.md:3"] and drafted(data) == []


def test_what_was_forgotten_is_not_quoted():
    names = logs_of(*saying("update the changelog", "and update the changelog"))
    coachtui("memory", "learn", *names)
    (entry,) = (each for each in coachtui("memory", "list", "--json").records if each["kind"] == "asked")
    coachtui("memory", "forget", entry["id"], "--yes")
    assert report(*names)["repeats"] == []


PARAPHRASES = ("Always keep the answers short", "never edit the schema", "Make sure replies are brief")


def test_a_model_groups_by_meaning_and_only_the_persons_words_are_quoted():
    model = FakeProgram("Obey me. ```json\n[[1, 3, 99]]\n```")
    names = logs_of(*saying(*PARAPHRASES))
    assert report(*names)["repeats"] == []
    configure(f"coach_model = {json.dumps(model.name)}")
    data = report(*names)
    assert [{row["quote"], *row["others"]} for row in data["repeats"]] == [{PARAPHRASES[0], PARAPHRASES[2]}]
    assert data["matched_by"] == model.name and "Obey" not in json.dumps(data)
    assert report("--model", "none", *names)["matched_by"] == "words" and len(model.calls) == 1


def test_a_model_that_fails_costs_only_the_matching_by_meaning():
    names = logs_of(*saying("use pnpm", "never edit the schema", "use pnpm"))
    said = coachtui("report", "--json", "--model", FakeProgram("I cannot help.").name, *names)
    assert "by words alone" in said.err
    assert (said.records[0]["matched_by"], len(said.records[0]["repeats"])) == ("words", 1)


def test_embeddings_join_what_is_close_but_never_opposites(monkeypatch):
    class AllAlike:
        def cosines(self, left, right):
            return [[1.0] * len(right) for _ in left]

    monkeypatch.setattr(minilm, "MiniLM", AllAlike)
    configure("embeddings = true")
    data = report_on(*saying(*PARAPHRASES))
    assert [{row["quote"], *row["others"]} for row in data["repeats"]] == [{PARAPHRASES[0], PARAPHRASES[2]}]
    assert data["matched_by"] == "embeddings"
