"""Turns ideas into providers. Only the changed function is compiled again, since a search tries hundreds."""

import ast
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from coachtui.coach.loading import Provider
from coachtui.repair.agent.ideas import additions, conditions, narrower, patterns, values
from coachtui.repair.agent.ideas.idea import Idea
from coachtui.repair.agent.tracing import Trace, provider_of
from coachtui.repair.code import Code

Source = Callable[[Trace], Iterator[Idea]]

Tiers = Sequence[Sequence[Source]]
"""Among edits that replay equally well, the earlier tier wins, then the diagnosed place, then the earlier source."""

BY_NAME: Tiers = ((additions.exemptions_by_name,),)
"""For one entry that was unwanted. Any other way to silence it would silence its whole kind."""
NARROW: Tiers = ((patterns.mined, patterns.reshaped, values.thresholds), (narrower.named_parts, additions.exemptions))
"""They tune the provider's policy and leave its logic alone."""
BROAD: Tiers = (
    (conditions.flips, conditions.operators, values.words, values.names, values.measures, values.thresholds),
    (additions.lost_branches, additions.wirings),
    (patterns.reshaped, patterns.mined),
    (conditions.removals, additions.early_returns, additions.exemptions),
)
"""For a provider that is broken, where a narrow edit would only paper over the examples."""
_TUNING = (narrower.named_parts, patterns.mined, patterns.reshaped, values.thresholds, additions.exemptions_by_name)


class Candidate(NamedTuple):
    idea: Idea
    source: str
    provider: Provider
    reached: int
    """The position in the trace before which it cannot differ from the provider as it is."""
    changes_logic: bool


class Workshop:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._compiled = {top: compile(ast.Module([top], []), "<candidate>", "exec") for top in code.tree.body}
        self._made: set[str] = set()

    def candidates(self, trace: Trace, tiers: Tiers) -> Iterator[list[Candidate]]:
        """Those of each tier in turn."""
        self._made = {self._code.source}
        for sources in tiers:
            made = (self._make(idea, trace, ideas not in _TUNING) for ideas in sources for idea in ideas(trace))
            yield list(filter(None, made))

    def _make(self, idea: Idea, trace: Trace, changes_logic: bool) -> Candidate | None:
        code, top = self._code, self._code.top(idea.node)
        start, end = code.span(top)
        names: dict[str, Any] = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                source = code.swapped(idea.node, idea.text)
                if source in self._made:
                    return None
                self._made.add(source)
                changed = compile(source[start : end + len(source) - len(code.source)], "<candidate>", "exec")
            for statement, compiled in self._compiled.items():
                exec(changed if statement is top else compiled, names)
        except Exception:  # ideas are not checked for sense
            return None
        return Candidate(idea, source, provider_of(names), trace.reached(idea.node) or 0, changes_logic)
