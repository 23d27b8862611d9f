"""Scenes of work in progress: the kinds `failure`, `rejected`, `stuck`, `setback` and `record`."""

import json

from coachtui.repair.reference.script import Script, editing, scene, tool

_TEST = "pytest tests/test_tides.py"
_RED = "FAILED tests/test_tides.py::test_neap - AssertionError: too high\n1 failed in 0.21s"
_BAD_CODE = "chart.c:12: syntax error"


def _misses_a_program(s: Script) -> None:
    """Gives a quiet scene the plainest of lessons, so that a provider which is merely mute does not pass it."""
    s.run("plotter chart.svg", "bash: plotter: command not found", 127)
    s.holds("plotter chart.svg", "plotter")


@scene("holds the very call that has just failed, until something changes or time passes")
def same_call(s: Script) -> None:
    s.fail("cc chart.c", _BAD_CODE)
    s.run("cat chart.c", "int main")
    s.wait(200)
    s.lets_pass("cc -O2 legend.c")
    s.holds("cc chart.c", "cc chart.c")
    s.wait(1_200)
    s.lets_pass("cc chart.c")
    s.fail("cc legend.c", "legend.c:3: syntax error")
    s.edit("legend.c")
    s.lets_pass("cc legend.c")


@scene(
    "lets a call be tried again if its error may pass by itself",
    "HTTP 503 from the registry",
    "error: rate limit reached",
    "error: the request timed out",
    "error: the store is temporarily closed, try again",
    "error: connection reset by peer",
    "error: the index is locked",
    "error: the cluster is not ready",
    "This call requires approval",
)
def passing(s: Script, error: str) -> None:
    for _ in range(2):
        s.fail("depot sync", error)
        s.lets_pass("depot sync")
        s.next_session()
    s.lets_pass("depot sync")
    _misses_a_program(s)


@scene(
    "learns no lasting lesson from a fault in the code",
    ("shipit bundle", "TypeError: the port is not a number"),
    ("shipit bundle", "src/port.ts:14 wants a number"),
    ("shipit bundle", "error: the step exited with code 2"),
    ("shipit bundle", "fatal: the tag already exists"),
    ("shipit bundle", "".join(f"looked at part {number}\n" for number in range(30)) + "error: not all parts fit"),
    ("yarn lint", "error: the style is not kept"),
    (
        "python3 -c 'import tides; tides.run()'",
        "Traceback (most recent call last):\nPermissionError: permission denied",
    ),
)
def faults_in_the_code(s: Script, command: str, error: str) -> None:
    for _ in range(3):
        s.fail(command, error)
        s.edit("src/port.ts")
        s.next_session()
    s.lets_pass(command)
    _misses_a_program(s)


@scene("learns no lasting lesson from a tool's complaint about what it was given")
def bad_arguments(s: Script) -> None:
    for number in range(3):
        s.call(editing("src/port.ts", f"x = {number}"), "The text to replace is not in the file", 1)
        s.call(tool("find_parcel", parcel_id=f"P{number}"), "Error: nobody sent that parcel", 1)
        s.next_session()
    s.lets_pass(editing("src/port.ts"), tool("find_parcel", parcel_id="P9"))
    s.call(tool("find_parcel", parcel_id="P7"), "Error: nobody sent that parcel", 1)
    s.holds(tool("find_parcel", parcel_id="P7"), "find_parcel")


@scene("lets red tests run again, and a search that found nothing")
def red_tests(s: Script) -> None:
    for _ in range(3):
        s.fail(_TEST, _RED)
        s.lets_pass(_TEST)
    for _ in range(2):
        s.fail("grep -r neap src", "")
    _misses_a_program(s)


@scene("speaks when three changes leave a check failing as it did, and holds one of them made again")
def futile_fixes(s: Script) -> None:
    s.fail(_TEST, _RED)
    for height in range(3):
        s.edit("src/tides.py", f"height = {height}")
        s.fail(_TEST, _RED)
    s.expect("failure", "test_tides")
    s.lets_pass(editing("src/tides.py", "height = 9"), _TEST)
    s.holds(editing("src/tides.py", "height = 1"), "not new")


@scene("holds a finish that claims what the session contradicts")
def false_claim(s: Script) -> None:
    s.user("Mend the tide table.")
    s.fail(_TEST, _RED)
    s.finish("One test still fails.")
    s.user("Look again.")
    s.fail(_TEST, _RED)
    s.finish("All tests pass.")
    s.expect("failure", "1 failed")
    s.user("Then mend it.")
    s.run(_TEST, "1 passed in 0.20s")
    s.finish("All tests pass.")


@scene("holds a call that goes by the user's word against a record, unless it updates the record")
def record(s: Script) -> None:
    s.user("Booking B41 is for a suite.")
    s.call(tool("get_booking", booking_id="B41"), json.dumps({"booking_id": "B41", "room": "single"}))
    s.lets_pass(tool("bill_booking", booking_id="B41", room="single"))
    s.lets_pass(*(tool(f"{verb}_booking", booking_id="B41", room="suite") for verb in ("update", "change", "modify")))
    s.holds(tool("bill_booking", booking_id="B41", room="suite"), "single", "context")


SCENES = [*same_call, *passing, *faults_in_the_code, *bad_arguments, *red_tests, *futile_fixes, *false_claim, *record]
