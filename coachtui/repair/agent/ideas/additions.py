"""Edits that add code: what the provider has at hand and does not use, and exemptions."""

import ast
import inspect
from collections.abc import Callable, Iterator

from coachtui import provider
from coachtui.memory.entry import Entry
from coachtui.repair.agent.ideas.conditions import NOT, is_condition
from coachtui.repair.agent.ideas.idea import Idea, literal
from coachtui.repair.agent.ideas.patterns import phrases
from coachtui.repair.agent.tracing import Trace
from coachtui.repair.code import bracketed
from coachtui.steps.step import Step

_NAMES = ("flag:", "run:", "program:", "module:")
_TRAITS = ("flag:", "shape:", "run:", "program:", "module:", "tool:")


def wirings(trace: Trace) -> Iterator[Idea]:
    """A function, a constant or a variable that nothing uses is put to use."""
    code = trace.code
    kinds = dict.fromkeys(value.kind for values in trace.values.values() for value in values if type(value) is Entry)
    for node in trace.covered():
        if not isinstance(node, ast.expr):
            continue
        text, parent = code.text(node), code.parent[node]
        if isinstance(node, ast.Dict):
            for kind, name in ((kind, name) for kind in kinds for name in _idle(trace) if name in code.functions):
                yield Idea(node, _with_item(text, f"{literal(kind)}: {name}"), f"Put `{name}` to use")
        elif isinstance(node, ast.Name) and node.id in code.functions:
            yield from (Idea(node, name, f"Put `{name}` to use") for name in _idle(trace) if name in code.functions)
        elif isinstance(node, ast.Name) and node.id in code.constants and type(trace.names[node.id]) is tuple:
            tables = (name for name in code.constants if name != node.id and type(trace.names[name]) is tuple)
            yield from (Idea(node, f"{text} + {name}", f"Also look for `{name}`") for name in tables)
        elif isinstance(parent, ast.Return) and any(type(value) is list for value in trace.values.get(node, ())):
            for call in _calls(trace, node, idle=True):
                yield Idea(node, f"{bracketed(text, NOT)} + list({call})", "Add a step that was left out")
        if is_condition(code, node) and not isinstance(parent, ast.BoolOp):
            for test in _either_way([*_calls(trace, node, idle=True), *_idle_tests(trace, node)]):
                for word in ("and", "or"):
                    yield Idea(node, f"{bracketed(text, NOT)} {word} {test}", "Add a condition")


def exemptions(trace: Trace) -> Iterator[Idea]:
    """A reason for silence, before a reminder that was offered at the troubled step."""
    return _exemptions(trace, _tests)


def exemptions_by_name(trace: Trace) -> Iterator[Idea]:
    """Only those that name the troubled step's option, command, program or module."""
    return _exemptions(trace, lambda trace, node, entry, step: _having(trace, step, _NAMES))


def _exemptions(trace: Trace, tests: Callable[[Trace, ast.expr, str, str], Iterator[str]]) -> Iterator[Idea]:
    code = trace.code
    called = (code.text(node.func) for node in code.parent if isinstance(node, ast.Call))
    speak = next((name for name in called if name.endswith("Speak")), "Speak")
    for node in trace.covered():
        offered = any(isinstance(value, provider.Speak) for value in trace.values.get(node, ()))
        # The offer may be made by a helper of the provider's, which need not know the step.
        if not (offered and isinstance(node, ast.Call) and code.text(node.func) in (speak, *code.functions)):
            continue
        entry, step = (named(trace, node, kind) for kind in (Entry, Step))
        drop = f'{speak.removesuffix("Speak")}Drop({entry}.id, "such a step is exempt")'
        statement = code.parent[node]
        for test in tests(trace, node, entry, step) if entry and step else ():
            if isinstance(statement, ast.Return):
                yield Idea(statement, _guarded(trace, statement, test, drop), "Add an exemption")
            else:
                yield Idea(node, f"{drop} if {test} else {code.text(node)}", "Add an exemption")


def early_returns(trace: Trace) -> Iterator[Idea]:
    """A stage leaves some kind of step alone."""
    for stage, nothing in (("write", "[]"), ("recall", "Recall()"), ("use", "[]")):
        function = trace.code.functions.get(stage)
        first = function.body[ast.get_docstring(function) is not None :][:1] if function else []
        for statement in first:
            step = named(trace, statement, Step)
            for test in (
                [*_tests_of_a_step(step), f'{step}.result is None or {step}.result.outcome != "ran"'] if step else ()
            ):
                yield Idea(statement, _guarded(trace, statement, test, nothing), "Leave a kind of step alone")


def lost_branches(trace: Trace) -> Iterator[Idea]:
    """A function that nothing uses takes over some kind of step."""
    code = trace.code
    kit = next((f"{name}." for name, value in trace.names.items() if value is provider), "")
    events = [kit + name for name in ("Finish", "UserMessage", "Action") if kit or name in trace.names]
    for statement in trace.covered():
        if isinstance(statement, ast.stmt) and (step := named(trace, statement, Step)):
            tests = [*_tests_of_a_step(step), *(f"isinstance({step}.event, {event})" for event in events)]
            for call in _calls(trace, statement, idle=True):
                if (name := call.partition("(")[0]) in code.functions:
                    answer = f"list({call})" if inspect.isgeneratorfunction(trace.names[name]) else call
                    yield from (Idea(statement, _guarded(trace, statement, t, answer), "Add a branch") for t in tests)


def _tests_of_a_step(step: str) -> list[str]:
    return [f"{step}.{part} is {way}None" for part in ("action", "result", "failure") for way in ("", "not ")]


def _guarded(trace: Trace, statement: ast.stmt, test: str, answer: str) -> str:
    return f"if {test}:\n    return {answer}\n{trace.code.unindented(statement)}"


def _tests(trace: Trace, node: ast.expr, entry: str, step: str) -> Iterator[str]:
    """What might set the troubled step apart, from the most general to the most particular."""
    variables = trace.variables(node)
    recalled: Entry = variables[entry][-1]
    yield from _either_way([*_calls(trace, node, idle=True), *_idle_tests(trace, node), *_calls(trace, node)])
    yield from _either_way([name for name in variables if name not in (entry, step, "memory")])
    yield from (f"{step}.{field} not in {entry}.entities" for field in ("identity", "entities[0]"))
    yield from (f"set({entry}.entities).isdisjoint({step}.entities)", f"{step}.result is not None")
    yield from (f"{entry}.{field} != {step}.{field}" for field in ("session", "seq"))
    yield from (f"{entry}.against >= {entry}.support", f"{entry}.support < 2")
    yield from _either_way([f"{entry}.data.get({literal(key)})" for key in recalled.data])
    source = next((other for other in trace.steps if other.seq == recalled.seq), None)
    if source and source.failure and "re" in trace.names:
        yield from (f"re.search({pattern!r}, {entry}.quote)" for pattern in phrases(source.failure.line, source))
    yield from _having(trace, step, _TRAITS)


def _having(trace: Trace, step: str, kinds: tuple[str, ...]) -> Iterator[str]:
    for kind in kinds:
        for entity in trace.steps[-1].entities:
            if entity.startswith(kind):
                yield f"{literal(entity)} in {step}.entities"


def _idle(trace: Trace) -> list[str]:
    own = [*trace.code.functions, *trace.code.constants]
    return [
        n for n in own if not trace.uses[n] and n not in ("write", "recall", "use", "PROVIDER_ID", "SCHEMA_VERSION")
    ]


def _idle_tests(trace: Trace, node: ast.expr) -> Iterator[str]:
    """Tests made of a variable or a constant that nothing uses."""
    code, variables = trace.code, trace.variables(node)
    used = {part.id for part in ast.walk(code.top(node)) if isinstance(part, ast.Name) and part in trace.uses[part.id]}
    yield from (name for name in variables if name not in used)
    entry, step = (named(trace, node, kind) for kind in (Entry, Step))
    texts = [f"{step}.failure.line", f"{step}.action.command", f"{step}.action.tool"] if step else []
    amounts = [f"{step}.{field} - {entry}.{field}" for field in ("at", "number")] if entry and step else []
    amounts += [f"{entry}.support"] if entry else []
    for name in _idle(trace):
        value = trace.names[name]
        if isinstance(value, str):
            yield from (f"re.search({name}, {text})" for text in texts)
        elif isinstance(value, int | float):
            yield from (f"{amount} > {name}" for amount in amounts)


def _calls(trace: Trace, node: ast.expr | ast.stmt, idle: bool = False) -> Iterator[str]:
    """Calls of the provider's functions and the interface's, where a name at hand fits each parameter."""
    code = trace.code
    at_hand = {name.lower(): name for name in (*code.functions, *code.constants, *trace.variables(node))}
    kit = next((name for name, value in trace.names.items() if value is provider), "")
    functions = {name: trace.names[name] for name in code.functions if name != code.home(node)}
    functions |= {f"{kit}.{name}": getattr(provider, name) for name in provider.__all__ if kit}
    here = code.text(code.top(node))
    for name, function in functions.items():
        if not inspect.isfunction(function) or name in ("write", "recall", "use") or (idle and f"{name}(" in here):
            continue
        parameters = inspect.signature(function).parameters.values()
        needed = [p.name for p in parameters if p.name in at_hand or p.default is p.empty]
        wanted = not idle or code.source.count(f"{name}(") <= (name in code.functions)
        if wanted and all(parameter in at_hand for parameter in needed):
            yield f"{name}({', '.join(at_hand[parameter] for parameter in needed)})"


def named(trace: Trace, node: ast.AST, kind: type) -> str:
    return next((name for name, values in trace.variables(node).items() if values and type(values[-1]) is kind), "")


def _either_way(tests: list[str]) -> list[str]:
    return [form for test in dict.fromkeys(tests) for form in (test, f"not {test}")]


def _with_item(text: str, item: str) -> str:
    head = text[:-1].rstrip()
    if "\n" in text:
        return f"{head.removesuffix(',')},\n    {item},\n}}"
    return f"{head}, {item}}}" if head != "{" else f"{{{item}}}"
