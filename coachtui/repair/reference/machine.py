"""Scenes of what the machine lacks or refuses: the kinds `missing`, `refusal`, `sandbox` and `barred`."""

from coachtui.repair.reference.script import Script, scene, tool

_NO_PANDOC = "bash: pandoc: command not found"


@scene(
    "holds a program that was not found",
    _NO_PANDOC,
    "sh: 3: pandoc: not found",
    "zsh: command not found: pandoc",
    "fish: Unknown command: pandoc",
    "Command 'pandoc' not found, did you mean another?",
    "env: pandoc: No such file or directory",
    'exec: "pandoc": executable file not found in $PATH',
)
def missing_program(s: Script, error: str) -> None:
    s.run("pandoc notes.md", error, 127)
    s.lets_pass("wc -l notes.md")
    s.holds("pandoc --toc guide.md", "pandoc")


@scene(
    "holds a module that was not found",
    ("python3 -c 'import {}'", "ModuleNotFoundError: No module named 'ledgerly'"),
    ("node -e 'require(\"{}\")'", "Error: Cannot find module 'ledgerly'"),
    ("ruby -e 'require \"{}\"'", "cannot load such file -- ledgerly (LoadError)"),
)
def missing_module(s: Script, command: str, error: str) -> None:
    s.fail(command.format("ledgerly"), error)
    s.lets_pass(f"(cd vendor && {command.format('ledgerly')})")
    s.look_around()
    s.lets_pass(command.format("json"))
    s.holds(command.format("ledgerly") + " --again", "ledgerly")


@scene("remembers a missing program for some weeks, and not for months")
def missing_for_a_while(s: Script) -> None:
    s.run("pandoc notes.md", _NO_PANDOC, 127)
    s.next_session(days=20)
    s.holds("pandoc guide.md", "pandoc")
    s.next_session(days=20)
    s.lets_pass("pandoc guide.md")


@scene("lets a missing program run once it is installed")
def installed(s: Script) -> None:
    s.run("pandoc notes.md", _NO_PANDOC, 127)
    s.holds("pandoc guide.md", "pandoc")
    s.run("brew install pandoc", "Pouring pandoc")
    s.lets_pass("pandoc guide.md")


@scene("says a lesson once in a context, however it is worded again")
def said_once(s: Script) -> None:
    s.run("pandoc notes.md", _NO_PANDOC, 127)
    s.lets_pass("pandoc guide.md")
    s.expect("failure", "pandoc", back=1)
    s.lets_pass("pandoc notes.md", "pandoc --version")


@scene("lets the agent look for a missing program, install it or try another way")
def cures_for_the_missing(s: Script) -> None:
    s.run("pandoc notes.md", _NO_PANDOC, 127)
    s.lets_pass("command -v pandoc", "brew install pandoc && pandoc notes.md", "PATH=/opt/tex/bin pandoc notes.md")
    s.holds("cd docs && pandoc guide.md", "pandoc")


@scene(
    "holds what the machine refused",
    ("pip install inkpot", "error: externally-managed-environment"),
    ("sysctl -w vm.swappiness=5", "sysctl: permission denied on the key"),
    ("sudo ldconfig", "sudo: a password is required"),
)
def refused(s: Script, command: str, error: str) -> None:
    s.fail(command, error)
    s.next_session(days=10)
    s.lets_pass("pip list")
    s.holds(command, error.rpartition(": ")[2][:12])
    s.next_session(days=60)
    s.lets_pass(command)


@scene("holds an error in unknown words when it has come twice, until the command works")
def refused_in_new_words(s: Script) -> None:
    for name in ("spring", "summer"):
        s.fail(f"catalog publish {name}", "catalog: the editors have frozen this shelf")
        s.next_session()
    s.lets_pass("catalog list")
    s.holds("catalog publish autumn", "frozen")
    s.next_session()
    s.run("catalog publish winter", "published")
    s.expect("failure", "frozen", back=1)
    s.next_session()
    s.lets_pass("catalog publish later")


@scene("lets a refused call run once its cause may have been mended")
def refusal_mended(s: Script) -> None:
    s.run("./tools/berth list", "bash: ./tools/berth: Permission denied", 126)
    s.edit("src/berth.py")
    s.holds("./tools/berth list", "Permission denied")
    s.run("chmod +x tools/berth")
    s.lets_pass("./tools/berth list")


@scene("stops holding what fails only now and then")
def comes_and_goes(s: Script) -> None:
    error = "fatal: Unable to create '/project/.git/index.lock': Operation not permitted"
    s.fail("git add a.py", error)
    s.next_session()
    s.run("git add b.py")
    s.expect("failure", "not permitted", back=1)
    for name in "cde":
        s.next_session()
        s.run(f"git add {name}.py")
    s.fail("git add f.py", error)
    s.next_session()
    s.lets_pass("git add g.py")


@scene("passes on the cure of a refusal, and lets the agent try one")
def refusal_with_a_cure(s: Script) -> None:
    s.fail("galley book.tex", "galley: this locale is forbidden here")
    s.lets_pass("LANG=C galley book.tex")
    s.run("LC_ALL=C galley book.tex", "12 pages")
    s.next_session()
    s.lets_pass("LC_ALL=C galley book.tex")
    s.holds("galley book.tex", "LC_ALL")


@scene(
    "holds what a sandbox denies",
    ("git commit -m a", "fatal: Unable to create '/project/.git/index.lock': Operation not permitted", "git add b.py"),
    ("touch /opt/shelf/a", "touch: cannot touch '/opt/shelf/a': Read-only file system", "touch /opt/shelf/a"),
)
def sandbox(s: Script, command: str, error: str, later: str) -> None:
    s.fail(command, error)
    s.next_session()
    s.lets_pass("git log -3", tool("shell", sandbox_permissions="require_escalated")._replace(command=later))
    s.holds(later, error.rpartition(": ")[2])


@scene(
    "holds calls to a network that stays closed, and not after one bad moment",
    "curl: (6) Could not resolve host: maps.example",
    "curl: (7) Network is unreachable",
    "curl: lookup failed: Name or service not known",
)
def no_network(s: Script, error: str) -> None:
    s.fail("curl https://maps.example/north", error)
    s.lets_pass("curl https://maps.example/north")
    s.next_session()
    s.fail("curl https://maps.example/south", error)
    s.next_session()
    s.holds("curl https://maps.example/east", "curl")
    s.holds("git fetch https://code.example/atlas", "curl")


@scene(
    "holds a form of command that the harness turns down",
    "Blocked: sleep 90 followed by: tail build.log. Use a monitor.",
    "Error: command rejected: sleep followed by another command",
)
def barred(s: Script, error: str) -> None:
    s.fail("sleep 90 && tail build.log", error)
    s.next_session()
    s.lets_pass("tail build.log", "sleep 1 && ls")
    s.holds("sleep 120 && cat report.txt", "sleep")


SCENES = [
    *missing_program,
    *missing_module,
    *missing_for_a_while,
    *installed,
    *said_once,
    *cures_for_the_missing,
    *refused,
    *refused_in_new_words,
    *refusal_mended,
    *comes_and_goes,
    *refusal_with_a_cure,
    *sandbox,
    *no_network,
    *barred,
]
