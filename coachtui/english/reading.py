"""Everything worth keeping from one message or instruction file."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from coachtui.english.asks import read_requirements
from coachtui.english.bans import read_bans
from coachtui.english.clauses import finds, starts
from coachtui.english.facts import Fact, read_paths, read_settings
from coachtui.english.habits import read_orders, read_preferences
from coachtui.english.paraphrases import plainly
from coachtui.english.reconciling import reconciled
from coachtui.english.requirement import Requirement
from coachtui.english.rule import Rule
from coachtui.english.sections import is_for_one_part, readings
from coachtui.english.sentences import Sentence, sentences
from coachtui.text import one_line

_MOST_SENTENCES = 600
_STANDING = (
    r"\b(?:(?:in|for|on) (?:this|our) (?:repo|repository|project|codebase|team)|from now on|going forward|from here on"
    r"|in (?:the )?future|ever again|as a (?:general )?rule|(?:house|project|team|repo|standing|permanent) rules?"
    r"|for (?:next time|the future|good)|(?:future|every|all) (?:sessions?|work|tasks)"
    r"|we (?:only |always |never )?(?:use"
    r"|prefer)|we (?:never|always|(?:don't|do not)(?! need| want| have| know))"
    r"|this (?:repo|repository|project|codebase) (?:uses|is)|we(?:'re"
    r"| are) (?:on|using)|we(?:'ve| have)? (?:moved|switched|migrated)|around here|our (?:policy|convention))\b"
)


class Words(NamedTuple):
    rules: tuple[Rule, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    paths: tuple[Fact, ...] = ()
    settings: tuple[Fact, ...] = ()


def read_words(text: str, *, instructions: bool = False) -> Words:
    """`instructions`: the text is an AGENTS.md or the like, so all that it says is standing."""
    rules: dict[str, Rule] = {}
    requirements: dict[str, Requirement] = {}
    paths: dict[str, Fact] = {}
    settings: dict[str, Fact] = {}
    found = list(sentences(text))
    if len(found) > _MOST_SENTENCES:
        found = found[: _MOST_SENTENCES // 2] + found[-_MOST_SENTENCES // 2 :]
    for previous, sentence in pairwise([Sentence("", ""), *found]):
        said = _read_sentence(sentence, previous, instructions)
        for rule in said.rules:
            rules.setdefault(rule.key, rule)
        for asked in said.requirements:
            _keep(requirements, asked)
        paths.update((fact.key, fact) for fact in said.paths)
        settings.update((fact.key, fact) for fact in said.settings)
    outputs = [asked.target for asked in requirements.values() if asked.kind == "file"]
    kept = reconciled(list(rules.values()), found, outputs, instructions=instructions)
    return Words(tuple(kept), tuple(requirements.values()), tuple(paths.values()), tuple(settings.values()))


@lru_cache(maxsize=2048)  # a harness wraps every task in the same sentences
def _read_sentence(sentence: Sentence, previous: Sentence, instructions: bool) -> Words:
    rules, requirements = [], []
    for words, quote in readings(sentence):
        said = plainly(words)
        standing = instructions or finds(_STANDING, f"{sentence.lead} {said}") is not None
        for rule in _rules(said, quote, previous):
            rules.append(rule._replace(standing=standing or rule.standing))
        for asked in read_requirements(said, previous.text, manual=instructions):
            every_task = standing or finds(r"\balways\b", said) is not None
            requirements.append(asked._replace(quote=quote, standing=every_task))
    if instructions and is_for_one_part(sentence):
        rules, requirements = [rule for rule in rules if rule.kind != "order"], []
    return Words(tuple(rules), tuple(requirements), tuple(read_paths(sentence)), tuple(read_settings(sentence)))


def _rules(text: str, quote: str, previous: Sentence) -> Iterator[Rule]:
    alone = [*read_preferences(text), *read_bans(text), *read_orders(text)]
    yield from (rule._replace(quote=quote) for rule in alone)
    # Some rules take two sentences: "Don't use npm. Use pnpm." and "gen/ is generated. Never edit it."
    pair = [*read_bans(text, previous.text)] if finds(r"\b(?:it|them|th[a-z]{2,3})\b|^[\w' ]{1,30}$", text) else []
    if finds(r"^(?:\w+ )?use |instead", text) or starts(r"(?:\w+ )?use ", previous.text):
        pair += read_preferences(f"{plainly(previous.text)}; {text}")
    both = one_line(f"{one_line(previous.quote, 100)} {quote}", 200)
    yield from (rule._replace(quote=both, standing=bool(finds(_STANDING, previous.text))) for rule in pair)


def _keep(requirements: dict[str, Requirement], asked: Requirement) -> None:
    known = requirements.get(asked.key)
    if known is None or (asked.must_pass and not known.must_pass):
        requirements[asked.key] = asked
