"""The modules that a call needs."""

import re

from coachtui.shell.command import Call
from coachtui.shell.interpreters import Invocation, invocation, language_of

# Unindented statements only: an indented one is most likely under a condition or a rescue.
_LOADS = {
    "ruby": r"""(?m)(?:^|; ?)require[ (]{1,3}['"]([\w/.-]+)['"]\)?(?! *(?:rescue|if|unless)\b|\))""",
    "perl": r"(?m)(?:^|; ?)(?:use|require) ([A-Z][\w:]*)",
    "r": r"""(?m)(?:^|; ?)library\(['"]?([\w.]+)""",
}
_RESCUED = {"ruby": "rescue LoadError", "perl": "eval", "r": "tryCatch"}


def interpreter(call: Call) -> str:
    """`python`, `node`, `ruby`, `perl`, `php` or `r`; "" for any other program, shells included."""
    language = language_of(call.name)
    return "" if language == "shell" else language


def imports(call: Call) -> tuple[str, ...]:
    """The top-level modules that a call surely loads, in order."""
    run = invocation(call)
    if not run:
        return ()
    if run.language == "python":
        names = [name.partition(".")[0] for name in _python(run, call.source)]
    elif run.language == "node":
        names = _node(run, call.source)
    elif run.language in _LOADS:
        names = [name.partition("=")[0].partition(" ")[0] for name in run.arguments.values("-r -M -m")]
        if _RESCUED[run.language] not in call.source:
            names += re.findall(_LOADS[run.language], call.source)
        names = [name.partition("/")[0] for name in names if not name.startswith(".")]
    else:
        return ()
    return tuple(dict.fromkeys(name for name in names if name))


def _python(run: Invocation, source: str) -> list[str]:
    if run.module or "import" not in source:
        return [run.module]
    from coachtui.shell import python_source

    return python_source.imports(source)


def _node(run: Invocation, source: str) -> list[str]:
    from coachtui.shell import node_source

    names = run.arguments.values("-r --require --import") + (node_source.imports(source) if source else [])
    packages = [name for name in names if not name.startswith((".", "/", "#", "node:"))]
    return ["/".join(name.split("/")[: 2 if name.startswith("@") else 1]) for name in packages]
