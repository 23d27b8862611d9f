"""Edits that keep a failure which the provider gave up on, under the part of the command that its error names.

A wider pattern alone would hold the whole program for one bad flag.
"""

import ast
from collections.abc import Iterator
from itertools import pairwise

from coachtui.repair.agent.ideas.additions import named
from coachtui.repair.agent.ideas.idea import Idea
from coachtui.repair.agent.ideas.patterns import gist, phrases, raw
from coachtui.repair.agent.tracing import Trace
from coachtui.steps.step import Step

_SECOND_CHANCE = """if {test}:
    words = re.findall(r"\\w[\\w-]*", {step}.failure.line)
    parts = [name for name in {step}.entities if name.startswith(("flag:", "run:")) and " " in name]
    {subject} = next((name for name in parts if name.split()[-1].lstrip("-") in words), "")
    if not {subject} or not re.search({pattern}, {step}.failure.line):
        return []"""


def named_parts(trace: Trace) -> Iterator[Idea]:
    code = trace.code
    wordings = [words for step in trace.steps if step.failure for words in phrases(step.failure.line, step)]
    for subject, guard in _giving_up(trace) if "re" in trace.names else ():
        for words in dict.fromkeys(reversed(wordings)) if (step := named(trace, guard, Step)) else ():
            text = _SECOND_CHANCE.format(test=code.text(guard.test), step=step, subject=subject, pattern=raw(words))
            does = f"{gist(words)} It remembers the option or subcommand that such an error names."
            yield Idea(guard, text, "Remember the part that an error names", True, does)


def _giving_up(trace: Trace) -> Iterator[tuple[str, ast.If]]:
    """Each variable that holds an entity, with the statement right after it that returns no operations."""
    entities = {entity for step in trace.steps for entity in step.entities}
    for function in trace.code.functions.values():
        for pair in pairwise(function.body):
            match pair:
                case ast.Assign([ast.Name(name)], value), ast.If(_, [ast.Return(ast.List([]))], []) as guard:
                    if any(isinstance(seen, str) and seen in entities for seen in trace.values.get(value, ())):
                        yield name, guard
