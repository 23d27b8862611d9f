"""What an edit leaves that no step bears out. It tells apart edits that decide every step alike."""

import ast
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from coachtui.repair.agent.candidates import Candidate
from coachtui.repair.agent.ideas.conditions import is_condition
from coachtui.repair.agent.tracing import instrumented, provider_of
from coachtui.repair.code import Code
from coachtui.repair.reference.stage import Reference
from coachtui.repair.rehearsal import Rehearsal


class Slack(NamedTuple):
    """Less is better."""

    entries: int
    """An entry that changed no decision here may yet hold a call elsewhere."""
    idle_conditions: int
    """Those that never go both ways, as a fault leaves them. One on the edited line counts twice."""


def slack_of(candidate: Candidate, rehearsal: Rehearsal, judged: Collection[int], reference: Reference) -> Slack:
    code = Code(candidate.source)
    nodes = list(ast.walk(code.tree))
    conditions = [node for node in code.behaviour() if isinstance(node, ast.expr) and is_condition(code, node)]
    ways: dict[ast.AST, set[bool]] = defaultdict(set)

    def seen(number: int, value: Any) -> Any:
        ways[nodes[number]].add(bool(value))
        return value

    names = {"_seen": seen}
    exec(instrumented(code, conditions), names)
    provider = provider_of(names)
    reference.passed_by(provider)
    with rehearsal.trial():
        for seq in range(1, max(judged) + 1):
            rehearsal.play(seq, provider, decide=seq in judged)
        entries = len(rehearsal.store.bank.entries())
    idle = [node for node in conditions if len(ways[node]) < 2]
    return Slack(entries, len(idle) + any(node.lineno == candidate.idea.node.lineno for node in idle))
