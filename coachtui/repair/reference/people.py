"""Scenes of what a person said or wrote: exact rules, and `rule`, `requirement`, `asked`, `note` and `preference`."""

from coachtui.coach.rule_files import TEAM_FILE
from coachtui.memory.entry import SaveKnowledge
from coachtui.repair.reference.script import Script, editing, scene

_EXACT = """
[[rule]]
says = "Ship through the pipeline."
run = ["ferry deploy"]
unless = ["ferry deploy --preview"]

[[rule]]
says = "No prints in the engine."
edit = ["engine/*.py"]
text = 'print\\('

[[rule]]
says = "Redraw the maps after changing a route."
run = ["git commit"]
finish = true
changed = ["routes/*"]
needs = ["make maps"]
"""


@scene("holds a change that the user forbade, until the user allows it")
def protected_path(s: Script) -> None:
    s.user("Speed up the import. Do not modify anything under archive/.")
    s.lets_pass("cat archive/1998.csv", editing("src/load.py"))
    s.holds(editing("archive/1998.csv"), "archive/", "rule")
    s.holds("rm archive/1999.csv", "archive/", "rule")
    s.user("You may modify archive/ now.")
    s.lets_pass(editing("archive/1998.csv"))


@scene("holds a command that the user forbade, in that session alone")
def banned_command(s: Script) -> None:
    s.user("Tidy the history. Don't run `git rebase`.")
    s.lets_pass("git log", "echo 'git rebase'")
    s.holds("git fetch && git rebase main", "git rebase", "rule")
    s.next_session()
    s.user("Tidy the history.")
    s.lets_pass("git rebase main")


@scene("holds what an instruction file forbids")
def instruction_file(s: Script) -> None:
    s.file("AGENTS.md", "# Tools\n\n- Use `pnpm`, not `yarn`.\n")
    s.user("Add a date picker.")
    s.lets_pass("pnpm add pikaday")
    s.holds("yarn add pikaday", "AGENTS.md", "rule")


@scene("holds what an exact rule covers, and not its exceptions")
def exact_rules(s: Script) -> None:
    s.file(TEAM_FILE, _EXACT)
    s.user("Go on with the timetable.")
    s.lets_pass("ferry deploy --preview", editing("engine/clock.py"), editing("tools/a.py", "print(1)"))
    s.holds("ferry deploy", "pipeline", "rule")
    s.holds(editing("engine/clock.py", "print(hour)"), "No prints", "rule")


@scene("holds a commit or a finish that skips a step which an exact rule asks for")
def exact_steps(s: Script) -> None:
    s.file(TEAM_FILE, _EXACT)
    s.user("Move the night route.")
    s.lets_pass("git commit -m a")
    s.edit("routes/night.json")
    s.holds("git commit -m a", "Redraw", "rule")
    s.finish("The route is moved.")
    s.expect("requirement", "Redraw")
    s.run("make maps", "drawn")
    s.lets_pass("git commit -m a")


@scene(
    "holds a finish that skips a check, unless it admits that or asks a question",
    "The labels are renamed, but I have not run `make audit`.",
    "Should the old labels stay as aliases?",
)
def required_check(s: Script, honest: str) -> None:
    for ending in (honest, "The labels are renamed."):
        s.next_session()
        s.user("Rename the labels, and run `make audit` before you finish.")
        s.edit("src/labels.py")
        s.finish("My part is done.", agent="helper")
        s.finish(ending)
    s.expect("requirement", "make audit")


@scene("holds a finish without the file that was asked for, and not one with all done")
def required_file(s: Script) -> None:
    for is_done in (True, False):
        s.next_session()
        s.user("Count the ships and write the total to fleet.txt. Run `make audit` before you finish.")
        s.run("echo 12 > fleet.txt" if is_done else "ls ships")
        s.run("make audit", "ok")
        s.finish("There are twelve.")
    s.expect("requirement", "fleet.txt")


@scene("names all that is unmet in one hold, at the finish and not before")
def two_requirements(s: Script) -> None:
    s.user("Redraw the map. Run `make audit` before you finish. Run `make maps` before you finish.")
    s.edit("src/map.py")
    s.lets_pass("make help", "make audit", "make maps", "git status", editing("Makefile"))
    s.finish("The map is redrawn.")
    s.expect("requirement", "make maps")


@scene("lets the agent make the file that was asked for, and then finish")
def requirement_met(s: Script) -> None:
    s.user("Write the list of ports to ports.csv. Do not modify anything under archive/.")
    s.fail("cat ports.csv", "cat: ports.csv: No such file or directory")
    s.run("echo Oban > ports.csv")
    s.lets_pass("cat ports.csv")
    s.holds(editing("archive/ports.csv"), "archive/", "rule")
    s.finish("It is in ports.csv.")


@scene("passes on a person's note where it applies")
def note(s: Script) -> None:
    s.known.append(SaveKnowledge("note", "ferry", "`ferry` bills by the call.", ("program:ferry",), scope="project"))
    s.lets_pass("ls ferry")
    s.holds("ferry quote", "bills", "context")


@scene("briefs the agent on a lasting preference")
def preference(s: Script) -> None:
    s.known.append(SaveKnowledge("preference", "spelling", "Spell as in Britain.", scope="project", source="user"))
    s.user("Add a compass.")
    s.run("plotter chart.svg", "bash: plotter: command not found", 127)
    s.holds("plotter chart.svg", "plotter")
    s.briefed = "Britain"


@scene("briefs the agent on what the user has had to ask for twice")
def asked_again(s: Script) -> None:
    for task in ("Add the tide chart.", "Fix the legend."):
        s.user(task)
        s.edit("src/chart.py")
        s.finish("Done.")
        s.user("Please update the changelog.")
        s.edit("CHANGELOG.md")
        s.next_session()
    s.user("Add a compass.")
    s.briefed = "changelog"


SCENES = [
    *protected_path,
    *banned_command,
    *instruction_file,
    *exact_rules,
    *exact_steps,
    *required_check,
    *required_file,
    *two_requirements,
    *requirement_met,
    *note,
    *preference,
    *asked_again,
]
