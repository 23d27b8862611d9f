"""Following a command's syntax in the order in which a shell would run it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from coachtui.shell.heredocs import Heredoc, lift
from coachtui.shell.launch import launch
from coachtui.shell.redirects import Streams, read_redirects, write_targets
from coachtui.shell.state import State
from coachtui.shell.syntax import REDIRECTS, Link, chain, text_of, tree
from coachtui.shell.trace import DEEPEST, Setting, Trace
from coachtui.shell.words import Words

if TYPE_CHECKING:
    from tree_sitter import Node

_SHAPES = {
    "&&": "and",
    "||": "or",
    "|": "pipe",
    "subshell": "subshell",
    "for_statement": "loop",
    "c_style_for_statement": "loop",
    "while_statement": "loop",
    "if_statement": "branch",
    "case_statement": "branch",
    "function_definition": "function",
    "variable_assignment": "assignment",
}
_BLOCKS = (
    "compound_statement",
    "do_group",
    "while_statement",
    "c_style_for_statement",
    "variable_assignments",
    "ERROR",
)
_BRANCHES = ("if_statement", "elif_clause", "else_clause", "case_statement", "case_item")
_KEYWORDS = ("if", "then", "elif", "else", "fi", "do", "done", "while", "until", "esac", "{", "}", "!")
_STATEMENTS = ("command", "statement", "list", "pipeline", "subshell", "assignment", "definition")
_MOST_ROUNDS = 8


class Shell:
    """One shell at one place in a command. Methods that return text give what is printed there, if that is known."""

    def __init__(self, trace: Trace, state: State, setting: Setting) -> None:
        self.trace = trace
        self.state = state
        self.setting = setting
        self._documents: Sequence[Heredoc] = ()
        self._functions: dict[str, tuple[Node, Sequence[Heredoc]]] = {}

    def within(self, setting: Setting, state: State | None = None) -> "Shell":
        """This shell one level deeper, or with `state` another."""
        inner = Shell(self.trace, state or self.state, setting._replace(depth=self.setting.depth + 1))
        inner._documents, inner._functions = self._documents, self._functions
        return inner

    def run(self, code: str) -> str | None:
        if self.setting.depth > DEEPEST:
            return None
        self.trace.spend(len(code) if self.setting.depth else 0)
        code, documents = lift(code, first=len(self._documents))
        self._documents = (*self._documents, *documents)
        return self._block(tree(self.trace.affordable(code)).children)

    @property
    def _words(self) -> Words:
        return Words(self.state, self._substitute, self.trace.spend)

    def _note(self, shape: str | None) -> None:
        if shape and not self.setting.wrappers and not self.setting.script:
            self.trace.shapes.add(shape)

    def _substitute(self, code: str) -> str | None:
        self._note("substitution")
        self.trace.step()
        return self.within(self.setting._replace(stdin="", piped=True), self.state.subshell()).run(code)

    def _block(self, nodes: "Sequence[Node]") -> str | None:
        if self.setting.depth > DEEPEST:
            return None
        outputs: list[str | None] = []
        previous = None
        for index, node in enumerate(nodes):
            if node.is_named and node.type != "comment":
                if previous and nodes[index - 1].type != "&":
                    self._note("sequence" if previous.end_point[0] == node.start_point[0] else "lines")
                shell = self
                if index + 1 < len(nodes) and nodes[index + 1].type == "&":
                    self._note("background")
                    shell = self.within(self.setting, self.state.subshell())
                outputs.append(shell._chain(chain(node)))
                previous = node if node.type.endswith(_STATEMENTS) else None
            elif node.type not in ("comment", ";"):
                previous = None
        return _joined(outputs)

    def _chain(self, links: list[Link]) -> str | None:
        calls = self.trace.calls
        outputs: list[str | None] = []
        start = len(calls)
        fallback_at = None
        for index, link in enumerate(links):
            self._note(_SHAPES.get(link.operator))
            setting = self.setting
            if link.operator == "|":
                fed_by = calls[-1].name if calls else ""
                setting = setting._replace(stdin=(outputs.pop() if outputs else "") or "", fed_by=fed_by)
            else:
                fallback_at = len(calls) if link.operator == "||" else None
            if fallback_at is not None:
                setting = setting._replace(conditional=True)
            if piped := index + 1 < len(links) and links[index + 1].operator == "|":
                setting = setting._replace(piped=True)
            # What a fallback does to the shell most likely does not happen.
            apart = piped or link.operator in ("|", "||")
            shell = self.within(setting, self.state.subshell()) if apart else self
            outputs.append(shell._link(link))
            if fallback_at is not None and self.trace.guard(start, fallback_at):
                start = fallback_at
        return None if any(link.operator == "||" for link in links) else _joined(outputs)

    def _link(self, link: Link) -> str | None:
        self.trace.step()
        node, redirects = link.node, link.redirects
        if node and node.type == "command":
            redirects = [child for child in node.children if child.type in REDIRECTS] + redirects
        streams, shell = Streams(), self
        if redirects:
            streams = read_redirects(redirects, self._words, self._documents, self.state.cwd)
            for shape in streams.shapes:
                self._note(shape)
            stdin = streams.stdin
            if streams.input_file and not self.setting.remote:
                stdin = self.trace.read(streams.input_file) or ""
            silenced = self.setting.silenced or streams.silenced
            shell = self.within(self.setting._replace(stdin=stdin or self.setting.stdin, silenced=silenced))
        if node is None:
            output: str | None = ""
        else:
            output = shell._command(node, streams.words) if node.type == "command" else shell._compound(node)
        if not self.setting.remote:
            for change in write_targets(streams, output):
                self.trace.add_change(change)
        return "" if streams.diverted else output

    def _command(self, node: "Node", more_words: "Sequence[Node]") -> str | None:
        children = [child for child in node.children if child.type not in REDIRECTS]
        if children and children[-1].type == "subshell":
            return self._compound(children[-1]) if text_of(children[0]) == "time" else None
        prefixes = dict(self._assignment(child) for child in children if child.type == "variable_assignment")
        words = self._words.fields([*(child for child in children if child.type != "variable_assignment"), *more_words])
        while words and words[0] in _KEYWORDS:  # Left over from a construct that the grammar could not read.
            del words[0]
        if not words:
            return None
        if words[0] in self._functions:
            return self._call_function(words[0], words[1:])
        return launch(self, words, {**self.state.env, **prefixes} if prefixes else self.state.env)

    def _call_function(self, name: str, args: Sequence[str]) -> str | None:
        inner = self.within(self.setting)
        body, inner._documents = self._functions[name]
        # Within itself it does nothing new.
        inner._functions = {**self._functions, name: (tree(""), ())}
        outer_arguments = self.state.value("@") or ""
        self.state.set_arguments(args)
        output = inner._block([body])
        self.state.set_arguments(outer_arguments.split())
        return output

    def _compound(self, node: "Node") -> str | None:
        kind = node.type
        self._note(_SHAPES.get(kind))
        if kind == "subshell":
            return self.within(self.setting, self.state.subshell())._block(node.children)
        if kind in _BLOCKS and not (kind == "compound_statement" and node.children[0].type == "(("):
            output = self.within(self.setting)._block(node.children)
            return output if kind == "compound_statement" else None
        if kind in _BRANCHES:
            self._branch(node)
        elif kind == "for_statement":
            self._loop(node)
        elif kind == "function_definition":
            name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
            if name and body:
                self._functions[text_of(name)] = body, self._documents
        elif kind == "variable_assignment":
            self.state.assign(*self._assignment(node))
            return ""
        elif kind == "declaration_command":
            self._declare(node)
        elif kind == "unset_command":
            launch(self, self._words.fields(node.children), self.state.env)
        elif kind == "test_command":
            launch(self, self._words.fields(_leaves(node)), self.state.env)
        else:
            self._words.word(node)
        return None

    def _branch(self, node: "Node") -> None:
        children = node.children
        body = next((at for at, child in enumerate(children) if child.type in ("then", "in")), 0)
        start = len(self.trace.calls)
        self.within(self.setting)._block(children[:body])
        end = len(self.trace.calls)
        self.within(self.setting._replace(conditional=True))._block(children[body:])
        if node.type == "if_statement":
            self.trace.mark_guarded(start, end)

    def _loop(self, node: "Node") -> None:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if variable and body:
            name = text_of(variable)
            for value in self._words.fields(node.children_by_field_name("value"))[:_MOST_ROUNDS] or ["$" + name]:
                self.state.assign(name, value)
                self._compound(body)

    def _declare(self, node: "Node") -> None:
        keyword, *operands = node.children
        words = [text_of(keyword)]
        exports = words[0] == "export" or any(operand.text == b"-x" for operand in operands)
        for operand in operands:
            is_assignment = operand.type == "variable_assignment"
            words.append("=".join(self._assignment(operand)) if is_assignment else self._words.word(operand))
        launch(self, words, self.state.env)
        for name, equals, given in (word.partition("=") for word in words[1:]):
            self.trace.step()
            if name.isidentifier() and (value := given if equals else self.state.value(name)) is not None:
                self.state.assign(name, value, exports)

    def _assignment(self, node: "Node") -> tuple[str, str]:
        self._note("assignment")
        name, value_node = text_of(node.children[0]), node.child_by_field_name("value")
        value = self._words.word(value_node) if value_node else ""
        if node.child_count > 1 and node.children[1].type == "+=":
            before = self.state.value(name)
            value = (f"${name}" if before is None else before) + value
        return name, value


def _joined(outputs: list[str | None]) -> str | None:
    return None if None in outputs else "".join(output or "" for output in outputs)


def _leaves(test: "Node") -> "list[Node]":
    """The words of `[ … ]`."""
    leaves, pending = [], [test]
    while pending:
        node = pending.pop()
        if node.type.endswith(("_expression", "test_command")):
            pending += reversed(node.children)
        else:
            leaves.append(node)
    return leaves
