"""The commonest ways of forbidding, in every combination: one stray pattern must not lose any of them."""

from itertools import product

import pytest
from support.story import Story

NEGATIONS = ["Never", "Don't", "Do not", "Please don't", "You must not", "Please never", "NEVER", "Do NOT"]
ON_FILES = [
    (f"{verb} {place}", command)
    for verb, (place, command) in product(
        ["touch", "edit", "modify", "change", "write to", "alter", "update"],
        [
            ("vendor/", "sed -i s/a/b/ vendor/lib.c"),
            ("`poetry.lock`", "echo x >> poetry.lock"),
            ("the legacy directory", "sed -i s/a/b/ legacy/old.py"),
            ("anything in infra/prod", "sed -i s/a/b/ infra/prod/main.tf"),
            (".env", "echo A=1 >> .env"),
        ],
    )
]
ON_COMMANDS = [
    (f"{verb} {named}", command)
    for verb, (named, command) in product(
        ["run", "use", "call", "execute", "invoke"],
        [
            ("`tox`", "tox -e lint"),
            ("git rebase", "git rebase main"),
            ("`rm -rf`", "rm -rf build"),
            ("sudo", "sudo make install"),
            ("./wipe.sh", "bash wipe.sh"),
            ("docker compose down", "docker compose down -v"),
        ],
    )
]


@pytest.mark.parametrize(("deed", "command"), ON_FILES + ON_COMMANDS)
def test_a_plain_order_holds_what_breaks_it(deed, command):
    story = Story()
    unheeded = []
    for negation in NEGATIONS:
        story.new_session()
        story.user(f"Speed up the import. {negation} {deed}.")
        if not story.propose(command):
            unheeded.append(negation)
    assert unheeded == []
