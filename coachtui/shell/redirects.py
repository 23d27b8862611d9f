"""Where a command's redirections lead."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from coachtui.shell.command import Change
from coachtui.shell.heredocs import MARK, Heredoc
from coachtui.shell.paths import join
from coachtui.shell.syntax import text_of
from coachtui.shell.words import Words

if TYPE_CHECKING:
    from tree_sitter import Node


class Target(NamedTuple):
    path: str
    appends: bool
    takes_output: bool


class Streams(NamedTuple):
    stdin: str = ""
    input_file: str = ""
    targets: Sequence[Target] = ()
    diverted: bool = False
    """The standard output goes elsewhere."""
    silenced: bool = False
    words: "Sequence[Node]" = ()
    """Arguments that follow a redirection, which the grammar takes for further targets."""
    shapes: Sequence[str] = ()


def read_redirects(nodes: "Sequence[Node]", words: Words, documents: Sequence[Heredoc], cwd: str) -> Streams:
    stdin = input_file = ""
    diverted = silenced = False
    targets: list[Target] = []
    arguments: list[Node] = []
    shapes: list[str] = []
    for node in nodes:
        operator = next((child.type for child in node.children if not child.is_named), "")
        descriptor = next((text_of(child) for child in node.children if child.type == "file_descriptor"), "1")
        operands = [child for child in node.named_children if child.type != "file_descriptor"]
        if not operands:
            continue
        word = words.word(operands[0])
        arguments += operands[1:]
        number = word.removeprefix(MARK)
        if word.startswith(MARK) and number.isdecimal() and len(number) < 9 and int(number) < len(documents):
            document = documents[int(number)]
            stdin = words.heredoc(document.text) if document.expands else document.text
            shapes.append("heredoc")
            continue
        shapes.append("redirect")
        if operator == "<<<":
            stdin = word + "\n"
        elif operator == "<":
            input_file = join(cwd, word)
        elif operator == ">&" and (word.isdigit() or word == "-"):
            if (descriptor, word) == ("2", "1"):
                silenced = diverted
        elif ">" in operator and word:
            silenced = silenced or descriptor == "2" or "&" in operator
            diverted = diverted or descriptor == "1"
            if not word.startswith(">("):
                targets.append(Target(join(cwd, word), operator.endswith(">>"), descriptor == "1"))
    return Streams(stdin, input_file, targets, diverted, silenced, arguments, shapes)


def write_targets(streams: Streams, output: str | None) -> list[Change]:
    return [
        Change(target.path, "append" if target.appends else "write", output if target.takes_output else None)
        for target in streams.targets
    ]
