import os
import subprocess
import sys
from pathlib import Path

SCRIPT = r"""
import re, sys, typing
from coachtui.hosts.hook.head_start import HeadStart
head_start = HeadStart()
if sys.argv[1] == "kept":
    re._parser.parse = None
class Pair(typing.NamedTuple):
    left: str
    right: int = 2
print(Pair(re.search(r"(?P<word>é\w+)", "an Été", re.I)["word"]), re.search(r"(?P<word>é\w+)", "an Été"))
if sys.argv[1] != "kept":
    re.search(rf"\b{re.escape('folder-path')}\b", "text")
    re.search(r"\bzqcanary\b", "text")
head_start.save()
"""
EXPECTED = "Pair(left='Été', right=2) None\n"


def run(mode):
    return subprocess.check_output([sys.executable, "-X", "utf8", "-c", SCRIPT, mode], encoding="utf-8")


def kept_file():
    (path,) = (Path(os.environ["COACHTUI_HOME"]) / "compiled").iterdir()
    return path


def test_the_second_process_compiles_no_pattern_and_matches_alike():
    assert run("fresh") == run("kept") == EXPECTED


def test_a_pattern_with_a_sessions_words_is_not_kept():
    run("fresh")
    kept = kept_file().read_bytes()
    assert b"word" in kept and b"folder" not in kept and b"zqcanary" not in kept


def test_a_damaged_file_is_replaced():
    run("fresh")
    kept_file().write_bytes(kept_file().read_bytes()[:-9] + b"123456789")
    assert run("fresh") == run("kept") == EXPECTED
