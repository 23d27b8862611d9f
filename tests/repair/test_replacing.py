import ast

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.repair_world import SOURCE

from coachtui.repair.checks import checks
from coachtui.repair.code import Code
from coachtui.repair.deriving import edit_between
from coachtui.repair.patch import Edit
from coachtui.repair.replacing import BadEdit, replace


def test_only_the_matched_node_changes_and_comments_never_match():
    after = replace(SOURCE, Edit("MAX_AGE   =   1000", "MAX_AGE = 5"))
    assert after == SOURCE.replace("\nMAX_AGE = 1000\n", "\nMAX_AGE = 5\n")
    assert "# MAX_AGE = 1000 is applied" in after


def test_comments_around_a_statement_stay():
    assert '"x"  # errors worth' in replace(SOURCE, Edit("ERRORS = 'command not found'", 'ERRORS = "x"'))


def test_statements_are_indented_for_their_place():
    old = 'return Drop(entry.id, "too old")'
    after = replace(SOURCE, Edit(old, f"if entry.pinned:\n    return None\n{old}"))
    assert f"        if entry.pinned:\n            return None\n        {old}\n" in after


def test_an_expression_keeps_its_meaning_among_its_neighbours():
    assert replace("x = a * b\n", Edit("a", "c + d")) == "x = (c + d) * b\n"
    assert replace("x = f(a)\n", Edit("a", "c + d")) == "x = f(c + d)\n"
    assert replace("x = y.a\n", Edit("a", "b")) == "x = y.b\n"


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("entry.id", "entry.key", "not unique"),
        ("MAX_AGE = 7", "MAX_AGE = 8", "not in the provider"),
        ("# errors worth remembering", "x = 1", "no code|not in the provider"),
        ("", "x = 1", "no code"),
        ("MAX_AGE = 1000", "MAX_AGE = (", "not valid Python"),
        ("if step.at >", "pass", "not valid Python"),
    ],
)
def test_an_edit_that_is_not_one_unique_replacement_is_refused(old, new, why):
    with pytest.raises(BadEdit, match=why):
        replace(SOURCE, Edit(old, new))


CODE = Code(SOURCE)
NODES = [n for n in CODE.behaviour() if isinstance(getattr(n, "ctx", ast.Load()), ast.Load)]


@settings(derandomize=True, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(NODES), st.sampled_from(["other", "a or b", "not x", "f(\n1)", "x if y else z", "'‘é’'"]))
def test_any_change_of_one_node_becomes_an_edit_that_makes_that_change(node, text):
    after = CODE.swapped(node, text)
    replayed = replace(SOURCE, edit_between(SOURCE, after))
    assert ast.dump(ast.parse(replayed)) == ast.dump(ast.parse(after))
    assert replayed.count("#") == SOURCE.count("#")


WITH_CLASS = f"{SOURCE}\n\nclass Tip:\n    def age(self, now):\n        return now\n"


@pytest.mark.parametrize(
    ("old", "new", "check"),
    [
        ("MAX_AGE = 1000\n", "MAX_AGE = 1000\n" + "FILLER = 1\n" * 60, "change budget"),
        ("return now", "return now +", "syntax"),
        ("return now", "return now  # \u202e", "syntax"),
        ('"tiny"', '"other"', "provider id"),
        ("MAX_AGE = 1000\n", "if True:\n    SCHEMA_VERSION = 2\n", "schema version"),
        ("def gate(step, entry)", "def gate(step, entry, more=1)", "public signatures"),
        ("def age(self, now)", "def age(self, now, then)", "public signatures"),
        ("class Tip:", "use = write\n\n\nclass Tip:", "public signatures"),
        *(
            ("step.at - entry.at > MAX_AGE", condition, "no constant condition")
            for condition in (
                "False",
                "entry.against - entry.against > 1",
                "entry.at == entry.at",
                "MAX_AGE > 5",
                "entry.pinned or True",
                "entry.pinned and not entry.pinned",
                "0 * step.at > entry.at",
                "len(entry.text) >= 0",
                "entry.kind in ()",
                "entry.scope != 'projetc'",
            )
        ),
        ('r"command not found"', 'r"command not found|"', "no constant condition"),
        *(
            ("MAX_AGE = 1000\n", f"MAX_AGE = {number}\n", "thresholds in range")
            for number in ("3100000", "-1000", "1000 * 86_400", "9**9**9", "float('inf')", "0.5")
        ),
        ('{"times": 1}', '{"times": 5000}', "thresholds in range"),
        ("return now", "import os\n        return now", "no new import"),
        *(
            ("return now", f"return {reach}", "no I/O or dynamic execution")
            for reach in (
                "open('f')",
                "[eval][0]('1')",
                "__import__('os')",
                "now._store.db",
                "().__class__",
                "re.enum.sys",
                "[re][0]",
                "(x for x in ()).gi_frame",
            )
        ),
    ],
)
def test_each_check_refuses_its_kind(old, new, check):
    assert old in WITH_CLASS
    assert check in [found.name for found in checks(WITH_CLASS, WITH_CLASS.replace(old, new, 1)) if not found.passed]


def test_an_ordinary_edit_passes_every_check():
    after = WITH_CLASS.replace("return now", "return re.search(ERRORS, now._replace(text='').text)")
    assert [check.passed for check in checks(WITH_CLASS, after)] == [True] * 9


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("MAX_AGE = 1000\n", "MAX_AGE = 40_000\n"),
        ("entry.text)", 'entry.text or "it failed")'),
        ('r"command not found"', 'r"command not found|^$"'),
    ],
)
def test_a_sensible_edit_is_not_taken_for_nonsense(old, new):
    assert all(check.passed for check in checks(SOURCE, SOURCE.replace(old, new)))


def test_statements_may_be_copied_from_their_first_word_on():
    old = SOURCE[SOURCE.index("if step.at") :].rstrip()
    new = old.replace("    return Speak", "    if entry.muted:\n        return None\n    return Speak")
    assert replace(SOURCE, Edit(old, new)) == SOURCE.replace(old, new)


def test_a_condition_that_is_constant_already_may_not_just_be_turned_round():
    broken = SOURCE.replace("step.at - entry.at >", "entry.at - entry.at <")
    turned = broken.replace("entry.at <", "entry.at >=")
    assert [check.name for check in checks(broken, turned) if not check.passed] == ["no constant condition"]
    assert all(check.passed for check in checks(broken, SOURCE))
