"""How the rest of a message or instruction file narrows a rule, or does away with it."""

from coachtui.english.clauses import starts
from coachtui.english.drafts import draft
from coachtui.english.permissions import (
    bans_all_changes,
    commands_called_fine,
    files_to_work_on,
    rules_out,
    tools_moved_to,
)
from coachtui.english.rule import Rule
from coachtui.english.sentences import Sentence
from coachtui.steps.paths import covers

_SET_UP = r"(?:npm ci|nvm use|\S+ (?:install|sync|setup|bootstrap|(?:compose )?up))\b|.*\bactivate\b"


def reconciled(rules: list[Rule], found: list[Sentence], outputs: list[str], *, instructions: bool) -> list[Rule]:
    """`outputs` are the files that the same text asks for."""
    kinds = {rule.kind for rule in rules}
    instead = {target for rule in rules if rule.kind == "instead" for target in rule.targets}
    rules = [rule for rule in rules if not _is_restated(rule, instead)]
    if instructions:
        rules = [rule for rule in rules if not _is_for_another_time(rule)]
    elif "instead" in kinds:
        tools = tools_moved_to(found)
        rules = [rule for rule in rules if not rules_out(rule, tools)]
    if "command" in kinds:
        fine = commands_called_fine(found)
        rules = [_less_what_is_fine(rule, fine) for rule in rules]
    if "path" in kinds:
        files = [] if instructions else files_to_work_on(found)
        rules = [_sparing(rule, outputs + files) for rule in rules if not _is_overruled(rule, found, files)]
    return rules


def _is_for_another_time(rule: Rule) -> bool:
    """No project is never to be changed, and its set-up was done before this session."""
    return bans_all_changes(rule) or (rule.kind == "order" and any(starts(_SET_UP, first) for first in rule.wanted))


def _is_overruled(rule: Rule, found: list[Sentence], files: list[str]) -> bool:
    """The last word counts where a message protects a file and goes on to ask for a change to it."""
    if rule.kind != "path" or not all(target in files for target in rule.targets):
        return False
    said = max((at for at, sentence in enumerate(found) if sentence.quote in rule.quote), default=len(found))
    return set(rule.targets) <= set(files_to_work_on(found[said + 1 :]))


def _is_restated(rule: Rule, instead: set[str]) -> bool:
    """Whether a ban only repeats the second half of an "X, not Y", which knows better what is allowed."""
    if rule.kind == "command":
        return set(rule.targets) <= instead
    # "We use pnpm" rules out its rivals' installs, which says less than "not npm" in the next sentence.
    return rule.kind == "instead" and any(target.split()[0] in instead - {target} for target in rule.targets)


def _less_what_is_fine(rule: Rule, fine: list[str]) -> Rule:
    """In "never force-push; `--force-with-lease` is fine", one form of the command is let through."""
    forms = tuple(form for form in fine if any(form.startswith(target) and form != target for target in rule.targets))
    if not forms or rule.kind != "command" or rule.branches:
        return rule
    narrower = draft("command", rule.targets, exceptions=rule.exceptions + forms)
    return narrower._replace(quote=rule.quote, standing=rule.standing)


def _sparing(rule: Rule, files: list[str]) -> Rule:
    """A file that the same message asks for may be written."""
    asked = tuple(path for path in files if rule.kind == "path" and _lies_inside(path, rule))
    return rule._replace(exceptions=rule.exceptions + asked)


def _lies_inside(path: str, rule: Rule) -> bool:
    return any(covers(place, path) and not covers(path, place) for place in rule.targets)
