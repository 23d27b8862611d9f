import ast
from pathlib import Path

import pytest

from coachtui.coach import loading
from coachtui.evaluation.repair.halves import HALVES
from coachtui.repair.code import Code


@pytest.mark.parametrize("name", loading.shipped_names())
@pytest.mark.parametrize("kind", HALVES["blind"], ids=lambda kind: kind.__name__)
def test_each_kind_changes_each_provider_into_one_that_loads(kind, name):
    code = Code(Path(loading.providers_folder(), f"{name}.py").read_text(encoding="utf-8"))
    original = ast.dump(code.tree)

    faulty = [code.swapped(node, text) for node in code.behaviour() for text in kind(code, node)]

    assert ast.dump(code.tree) == original
    assert faulty
    for source in faulty:
        assert ast.dump(ast.parse(source)) != original
        loading.from_source(source)
