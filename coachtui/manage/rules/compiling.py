"""From an instruction file to accepted rules. Drafts wait in the store, so that a review can be left and resumed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from coachtui import instructions
from coachtui.coach.lapsing import line_in
from coachtui.errors import CoachError
from coachtui.events import Instructions, Recording
from coachtui.exact import files
from coachtui.exact.rule import Exact
from coachtui.lessons.rule.entries import rules_of
from coachtui.lessons.rule.standing import DRAFTS
from coachtui.manage.rules import changing, drafting, listing, trial
from coachtui.manage.rules.trial import Tried
from coachtui.memory.redaction import redact_data
from coachtui.memory.store import Store
from coachtui.places import Project

if TYPE_CHECKING:
    from coachtui.models.model import Model


def to_compile(store: Store, root: str, again: bool) -> list[tuple[Instructions, list[int]]]:
    """Each of the project's files that has new text, with the numbers of those lines."""
    found = instructions.of_project(root)
    if not found:
        raise CoachError(f"found no instruction file, such as AGENTS.md or CLAUDE.md, in {root}")
    with Store.scratch() as blank:
        work = [(file, listing.new_lines(blank if again else store, file)) for file in found]
    return [(file, new) for file, new in work if new]


def draft(
    store: Store, project: Project, model: "Model", file: Instructions, new: list[int], sessions: Sequence[Recording]
) -> list[str]:
    """Ask for one file's drafts, try them, and let them wait. Returns why each bad one was dropped."""
    replies = (model.ask(drafting.request(file, excerpt)).text for excerpt in drafting.excerpts(file, new))
    found = [drafting.drafts_in(reply, file, new) for reply in replies]
    known = [rule for entry in store.bank.owned_by("") for rule in rules_of(entry)] + [
        each.rule for each in waiting(store)
    ]
    rules = [rule for drafts in found for rule, _ in drafts.rules if rule not in known]
    tried = trial.against_recommended(project, trial.on_history(rules, sessions if rules else ()), file)
    with store.transaction():
        _keep(store, [*waiting(store), *tried])
        drafting.note_compiled(store, file)
    return [reason for drafts in found for reason in drafts.dropped]


def waiting(store: Store) -> list[Tried]:
    kept: list[dict[str, Any]] = store.journal.state("", DRAFTS) or []
    restored = (
        {**each, "rule": Exact.from_data(each["rule"]), "recommended": tuple(each["recommended"])} for each in kept
    )
    return [Tried(**fields) for fields in restored]


def _keep(store: Store, drafts: Sequence[Tried]) -> None:
    store.journal.keep("", DRAFTS, redact_data([{**each._asdict(), "rule": each.rule.as_data()} for each in drafts]))


def settle(store: Store, root: str, tried: Tried, rule: Exact | None, team: bool) -> None:
    """Accept a draft as `rule`, which may be edited, or with None drop it."""
    with store.transaction():
        if rule and team:
            changing.add_to_file(changing.team_file(root), [rule])
        elif rule:
            changing.add(store, [rule], "compiled", [line_in(root, rule.source, rule.says)])
        _keep(store, [each for each in waiting(store) if each != tried])


def edited(text: str, root: str) -> Exact:
    """A draft as the person has rewritten it."""
    rules = files.read_text(text, "your text")
    if len(rules) != 1:
        raise CoachError("your text must have exactly one [[rule]]")
    if rules[0].source and not line_in(root, rules[0].source, rules[0].says):
        raise CoachError(f"`says` is not in {rules[0].source}; quote that file, or take `source` out")
    return rules[0]


def place_of(tried: Tried, root: str) -> str:
    return f"{tried.rule.source}:{line_in(root, tried.rule.source, tried.rule.says)}"
