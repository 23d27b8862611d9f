"""Keeping the rules of a file as the file has them: an instruction file, or a file of exact rules."""

from collections.abc import Iterator

from coachtui.errors import CoachError
from coachtui.events import Instructions
from coachtui.exact import quotes
from coachtui.lessons.rule.entries import Data, data_of, saved
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Operation, Retire, Revise, SaveKnowledge
from coachtui.steps.step import Step, in_project, top_of
from coachtui.text import digest

EXACT_SUFFIX = ".toml"
# Raise it when the same text would now be read otherwise.
_READER = 2


def follow(step: Step, file: Instructions, memory: Memory) -> Iterator[Operation]:
    """Each working tree has its own copy of a file. A rule ends when no copy has it any more."""
    top, version = top_of(step.scene), digest(repr((_READER, file.text, file.folder, file.globs)))
    stood = {entry.key: (entry, data_of(entry)) for entry in memory._filed_under(f"file:{file.path}")}
    if any(data.trees.get(top) == version for _, data in stood.values()):
        return
    try:
        saves = {save.key: save for save in _read(step, file, {top: version})}
    except CoachError:  # a live coach tells the user. The rules stay as they last were
        return
    # The reader may have changed since a sentence was switched off.
    silenced = [entry for entry, data in stood.values() if entry.muted and not data.exact]
    silenced = [entry for entry in silenced if quotes.line_of(entry.text, file.text)]
    for key, (entry, data) in stood.items():
        others = {tree: copy for tree, copy in data.trees.items() if tree != top}
        if key in saves:
            now = Data(**saves.pop(key).data)
            place = {"line": now.line, "block": now.block, "folder": now.folder, "globs": now.globs}
            yield Revise(entry.id, data={**place, "trees": {**others, top: version}})
        elif entry not in silenced:
            yield Revise(entry.id, data={"trees": others}) if others else Retire(entry.id, f"no longer in {file.path}")
    yield from (save for save in saves.values() if not any(quotes.overlap(save.text, e.text) for e in silenced))


def _read(step: Step, file: Instructions, trees: dict[str, str]) -> Iterator[SaveKnowledge]:
    if file.path.endswith(EXACT_SUFFIX):
        from coachtui.exact.files import read_text

        for rule in read_text(file.text, file.path):
            data = Data(rule.source or file.path, origin="file", follows=file.path, trees=trees)
            yield saved(rule, data._replace(folder=folder_of(rule.source)))
        return
    from coachtui.english.reading import read_file

    # A log names a file in full, and does not say what it covers.
    folder = file.folder or (folder_of(in_project(file.path, step.scene) or "") if file.path.startswith("/") else "")
    lines = file.text.split("\n")
    for rule, line in read_file(file.text):
        data = Data(file.path, line, follows=file.path, trees=trees, folder=folder, globs=file.globs)
        yield saved(rule, data._replace(block=quotes.block_of(lines[line - 1])))


def folder_of(path: str) -> str:
    """The folder that an instruction file of this name is about. Others, such as imported ones, cover the project."""
    folder, _, name = path.rpartition("/")
    is_nested = name.partition(".")[0] in ("AGENTS", "CLAUDE", "GEMINI") and not path.startswith(("/", "~", ".."))
    return folder.removesuffix(".claude").rstrip("/") if is_nested else ""
