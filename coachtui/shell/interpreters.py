"""Shells and interpreters: which language a program reads, and where a call takes its code from."""

from typing import NamedTuple

from coachtui.shell.command import Call
from coachtui.shell.options import Arguments, split

_LANGUAGES = {
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "ksh", "ash"), "shell"),
    **dict.fromkeys(("python", "pypy", "py"), "python"),
    **dict.fromkeys(("node", "nodejs", "tsx", "ts-node"), "node"),
    "ruby": "ruby",
    "perl": "perl",
    "php": "php",
    "Rscript": "r",
    "R": "r",
}
# The options that hold code, the others that take a value, and those whose value can only be glued on.
_OPTIONS = {
    "shell": ("", "-o -O --rcfile --init-file", ""),
    "python": ("-c", "-m -W -X", ""),
    "node": ("-e --eval -p --print -pe", "-r --require --import --loader --input-type --env-file -C", ""),
    "ruby": ("-e", "-r -I -C -E", "-i -F -W -0"),
    "perl": ("-e -E", "-I", "-i -M -m -F -C -x -d"),
    "php": ("-r", "-d -c -S -t", ""),
    "r": ("-e", "", ""),
}


class Invocation(NamedTuple):
    language: str
    arguments: Arguments
    code: str = ""
    """Given in an option or on stdin."""
    file: str = ""
    module: str = ""
    """The operand of `python -m`."""
    rest: tuple[str, ...] = ()
    """The arguments that the code receives."""


def language_of(name: str) -> str:
    return _LANGUAGES.get(name.removesuffix(".exe").rstrip("0123456789."), "")


def invocation(call: Call) -> Invocation | None:
    language = language_of(call.name)
    if not language:
        return None
    holds_code, valued, glued = _OPTIONS[language]
    final = "-c -m" if language == "python" else ""
    given = split(call.args, f"{holds_code} {valued}", mixed=False, glued=glued, final=final)
    if language == "shell" and given.has("-c"):
        return Invocation(language, given, code=given.verb, rest=given.operands[2:])
    if given.has(holds_code):
        return Invocation(language, given, code="\n".join(given.values(holds_code)), rest=given.operands)
    if language == "python" and given.has("-m"):
        return Invocation(language, given, module=given.value("-m"), rest=given.operands)
    if given.has("--version --help") or given.has({"shell": "-n", "node": "-c --check"}.get(language, "-c")):
        return Invocation(language, given)
    if language == "shell" and given.has("-s"):
        return Invocation(language, given, code=call.stdin, rest=given.operands)
    if given.verb in ("", "-", "/dev/stdin"):
        return Invocation(language, given, code=call.stdin, rest=given.operands[1:])
    return Invocation(language, given, file=given.verb, rest=given.operands[1:])


def shebang(text: str) -> list[str]:
    """The interpreter, with its options, that a script names in its first line."""
    words = text[2:300].partition("\n")[0].split() if text.startswith("#!") else []
    if words and words[0].endswith("/env"):
        return list(split(words[1:], mixed=False).operands)
    return words


def through_python(call: Call) -> Call:
    """`python -m pip install x` as `pip install x`. Any other call is returned as it is."""
    run = invocation(call) if "-m" in " ".join(call.args[:4]) else None
    return call._replace(program=run.module, args=run.rest) if run and run.module else call
