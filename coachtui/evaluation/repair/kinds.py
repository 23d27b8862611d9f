"""What a kind of fault is. This file and `repair/code.py` are all that the writer of one needs to read.

A kind is a function that is shown one node of a provider at a time, and yields each text that could stand in the
node's place as a fault of that kind; most nodes get none. Its name is the one that reports give it:

    def off_by_one(code: Code, node: Node) -> Iterator[str]:
        if isinstance(node, ast.Constant) and type(node.value) is int:
            yield str(node.value + 1)

The nodes are the expressions and statements of function bodies and of the module's constants. `code.text(node)` is a
node's source and `code.parent[node]` its parent. A statement's text may have several lines, written without the
statement's own indentation, or be empty. Brackets are added to an expression where it needs them.

The benchmark does the rest. It keeps a fault only if it loads and changes what the coach says, and it knows the stage
from where the node is. A half is a module with a tuple `KINDS`, listed in `halves.py`.
"""

import ast
from collections.abc import Callable, Iterator

from coachtui.repair.code import Code

Node = ast.expr | ast.stmt
Kind = Callable[[Code, Node], Iterator[str]]
