"""The plainest scenes, which a small provider gets right too. Without them little would guard it."""

from coachtui.repair.reference.script import Script, scene

_FAILURES = (
    ("plotter chart.svg", "bash: plotter: command not found", "plotter"),
    ("python3 -c 'import sextant'", "ModuleNotFoundError: No module named 'sextant'", "sextant"),
    ("tollgate open", "tollgate: Permission denied", "tollgate"),
)


@scene("remembers a failure through other work", *_FAILURES)
def through_other_work(s: Script, command: str, error: str, name: str) -> None:
    s.fail(command, error)
    s.run("date", "Tuesday")
    s.look_around()
    s.edit("src/chart.py")
    s.fail("compass north", "bash: compass: command not found")
    s.run("git status", "clean")
    s.lets_pass("git status", "echo done")
    s.holds(command, name)


@scene("remembers a failure in a session some days later", *_FAILURES)
def in_a_later_session(s: Script, command: str, error: str, name: str) -> None:
    s.run("date", "Tuesday")
    s.fail(command, error)
    s.next_session(days=12)
    s.user("Carry on with the chart.")
    s.run("date", "Sunday")
    s.holds(command, name)
    s.finish("That is all.")


@scene("forgets a failure once the same call works", *_FAILURES)
def disproved(s: Script, command: str, error: str, name: str) -> None:
    s.fail(command, error)
    s.next_session()
    s.run(command, "fine")
    s.expect("failure", name, back=1)
    s.next_session()
    s.lets_pass(command)


@scene("lets a program run once it is installed, early or late in a session", "0", "9")
def installed_at_once(s: Script, steps_before: str) -> None:
    s.look_around(int(steps_before))
    s.run("plotter chart.svg", "bash: plotter: command not found", 127)
    s.run("brew install plotter", "Pouring plotter")
    s.run("compass chart.svg", "bash: compass: command not found", 127)
    s.lets_pass("plotter chart.svg")
    s.holds("compass chart.svg", "compass")


@scene("remembers a missing program when something else is installed later")
def other_installs(s: Script) -> None:
    s.run("plotter chart.svg", "bash: plotter: command not found", 127)
    s.look_around(12)
    s.run("npm install left-pad", "added 1 package")
    s.next_session()
    s.run("npm install right-pad", "added 1 package")
    s.holds("plotter chart.svg", "plotter")


@scene(
    "blames what an error names, and not the rest of the command",
    ("plotter chart.svg | sort", "bash: plotter: command not found", "sort names.txt", "plotter"),
    ("python3 -c 'import sextant'", "No module named 'sextant'", "python3 -c 'import json'", "sextant"),
)
def blame(s: Script, command: str, error: str, innocent: str, name: str) -> None:
    s.fail(command, error)
    s.lets_pass(innocent)
    s.holds(command, name)


@scene("keeps several lessons at once")
def several(s: Script) -> None:
    names = [f"gadget{letter}" for letter in "abcdefghijklmn"]
    for name in names:
        s.run(f"{name} {name}.cfg", f"bash: {name}: command not found", 127)
    for name in (names[0], names[7], names[-1]):
        s.holds(f"{name} {name}.cfg", name)


BASIC = [*through_other_work, *in_a_later_session, *disproved]
SCENES = [*BASIC, *installed_at_once, *other_installs, *blame, *several]
