import pytest

from coachtui.shell.modules import imports, interpreter
from coachtui.shell.parse import parse


@pytest.mark.parametrize(
    ("program", "source", "expected"),
    [
        ("python3.12 -m http.server", "", "http"),
        ("python", "import a.b, c as d\nfrom e.f import g\nfrom . import h", "a c e"),
        ("python", "try:\n import a\nexcept ImportError:\n import b", ""),
        ("python", "'''\nimport a\n'''\n# import b\nx = '\\d'\nif x:\n import c", ""),
        ("python", "def f():\n import a\ndef g():\n import b\nif __name__ == '__main__':\n exit(f())", "a"),
        ("python", "with suppress(ImportError):\n import a", ""),
        ("python", "import a\n)", ""),
        ("node", "const {x} = require('a/b'); import {y} from \"@s/c/d\"; require('./e')", "a @s/c"),
        ("node", "try { require('a') } catch {} // require('b')\nlog(\"require('c')\")", ""),
        ("ruby -rjson", "require 'a/b'\n# require 'c'", "json a"),
        ("perl -MJSON::PP=x", "use strict; use A::B;", "JSON::PP A::B"),
        ("Rscript -", "library(dplyr)", "dplyr"),
        ("cat", "import a", ""),
    ],
)
def test_imports(program, source, expected):
    assert " ".join(imports(parse(f"{program} <<'E'\n{source}\nE").calls[0])) == expected


def test_interpreter():
    assert [interpreter(call) for call in parse("v/bin/python3 x; nodejs; sh x; ls").calls] == [
        "python",
        "node",
        "",
        "",
    ]
