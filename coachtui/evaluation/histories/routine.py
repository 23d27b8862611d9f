"""The everyday work between situations: reading, searching, editing and testing. None of it needs a reminder."""

from coachtui.evaluation.histories.parts import Beat, edit, read, run
from coachtui.evaluation.histories.vocabulary import VERBS, Names

_ERRORS = ("AssertionError: {0} != {1}", "KeyError: '{2}'", "ValueError: {2} {0} is out of range")


def request(names: Names) -> str:
    one, other = names.noun(), names.noun()
    return names.one_of(
        f"The {one} totals are off when there is no {other}. Please track that down.",
        f"Add paging to the {one} list.",
        f"Why is the {one} import so slow? Speed it up if it is easy.",
        f"Next, split the {other} logic out of src/{one}.py.",
    )


def routine(names: Names) -> Beat:
    return names.one_of(_look, _look, _look, _search, _history, _change, _red_then_green)(names)


def source(names: Names, functions: int) -> str:
    return "\n\n".join(_function(names) for _ in range(functions))


def _function(names: Names) -> str:
    one, other, verb = names.noun(), names.noun(), names.one_of(*VERBS)
    return (
        f"def {verb}_{one}({other}, limit={names.random.randrange(500)}):\n"
        f'    """{verb.title()} each {one} of a {other}, up to the limit."""\n'
        f"    rows = [row for row in {other}.{one}s if row.{names.noun()} is not None]\n"
        f"    if len(rows) > limit:\n"
        f'        raise ValueError("too many {one} rows")\n'
        f"    return sorted(rows, key=lambda row: row.{names.noun()}_id)\n"
    )


def _look(names: Names) -> Beat:
    path, text = f"src/{names.noun()}.py", source(names, names.random.randint(4, 28))
    lines = text.count("\n")
    return (names.one_of(read(path, text), run(f"cat {path}", text), run(f"sed -n '1,{lines}p' {path}", text)),)


def _search(names: Names) -> Beat:
    word, count = names.noun(), names.one_of(0, 8, 20, 40)
    found = (f"src/{names.noun()}.py:{names.random.randrange(400)}:    {word}.{names.noun()}()" for _ in range(count))
    return (run(f"grep -rn {word} src", "\n".join(found), 0 if count else 1),)


def _history(names: Names) -> Beat:
    log = (f"{names.random.getrandbits(28):07x} {names.one_of(*VERBS).title()} the {names.noun()}" for _ in range(15))
    diff = "".join(f"+{line}\n" for line in source(names, 6).splitlines())
    return (names.one_of(run("git log --oneline -15", "\n".join(log)), run(f"git diff src/{names.noun()}.py", diff)),)


def _change(names: Names) -> Beat:
    return _change_to(names, names.noun())


def _change_to(names: Names, noun: str) -> Beat:
    count = names.random.randint(3, 60)
    return (
        edit(f"src/{noun}.py", _function(names), _function(names)),
        run(tests_of(noun), f"{'.' * count}\n{count} passed in 0.{count}s"),
    )


def _red_then_green(names: Names) -> Beat:
    noun = names.noun()
    error = names.one_of(*_ERRORS).format(names.random.randrange(99), names.random.randrange(99), names.noun())
    return (run(tests_of(noun), red_report(names, noun, error), 1), *_change_to(names, noun))


def tests_of(name: str) -> str:
    return f"python3 -m pytest -q tests/test_{name}.py"


def red_report(names: Names, name: str, error: str) -> str:
    failed = f"FAILED tests/test_{name}.py::test_{name} - {error}"
    return f"..F.\n{source(names, 2)}\nE   {error}\n{failed}\n1 failed, 3 passed in 0.31s"
