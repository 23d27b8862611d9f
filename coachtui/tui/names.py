"""Plain words for the names that memory uses among itself."""

_KINDS = {
    "argument": "bad tool call",
    "asked": "often asked",
    "barred": "blocked",
    "dialect": "shell pitfall",
    "missing": "not installed",
    "operand": "bad command",
    "refusal": "refused",
    "rejected": "futile fix",
    "remedy": "known fix",
    "setback": "still failing",
}
KIND_WIDTH = max(map(len, _KINDS.values()))

_VERY_SAME = "this very action"
# An entity is a prefix and a name. These are whole ones, or whole ones but for a name that tells a person nothing.
_WHOLE = {
    "act:any": "any action",
    "act:change": "changing a file",
    "act:finish": "finishing",
    "act:run": "running a command",
    "act:test": "running the tests",
    "act:user": "a message of yours",
    "call": _VERY_SAME,
    "same": _VERY_SAME,
    "error": "the same error",
    "form": "how the command is built",
    "step": "the same step",
    "pitfall:backticks": "text in backticks",
    "pitfall:equals": "a word that begins with =",
    "pitfall:glob": "an unquoted ? or [ ]",
    "pitfall:status": "the variable `status`",
    "shape:and": "commands joined by &&",
    "shape:or": "commands joined by ||",
    "shape:background": "a background job",
    "shape:branch": "an if or a case",
    "shape:heredoc": "a here-document",
    "shape:lines": "several lines",
    "shape:sequence": "commands joined by ;",
    "trigger:edit *": "changing a file",
    "trigger:read": "reading a file",
    "trigger:run *": "running a command",
    "trigger:tool": "calling a tool",
}
_NAMED = {
    "trigger:run ": "{}",
    "trigger:edit ": "changing {}",
    "file:": "the file {}",
    "id:": "the record {}",
    "install:": "installing with {}",
    "module:": "module {}",
    "quotes:": "the file {}",
    "read:": "reading {}",
    "shape:": "a {}",
    "tool:": "the tool {}",
}


def kind_in_words(kind: str) -> str:
    return _KINDS.get(kind, kind)


def entity_in_words(entity: str, folder: str = "") -> str:
    """Paths under `folder` are shortened. A program, a flag, a path or a provider's own entity goes by its name."""
    prefix, _, name = entity.partition(":")
    if whole := _WHOLE.get(entity) or _WHOLE.get(prefix):
        return whole
    for opening, words in _NAMED.items():
        if entity.startswith(opening):
            return words.format(entity.removeprefix(opening))
    return name.removeprefix(f"{folder}/") if folder else name


def shared_in_words(entity: str, entry_id: str, folder: str) -> str:
    """An entity that another entry has too."""
    words = entity_in_words(entity, folder).replace(_VERY_SAME, "the same command").removeprefix("the ")
    return f"{words} as {entry_id}" if words.startswith("same ") else f"{words}, as in {entry_id}"
