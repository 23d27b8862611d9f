"""Scenes of calls that were written wrongly: the kinds `operand`, `argument`, `dialect`, `remedy`, `workaround`."""

from coachtui.memory.entry import SaveProcedure
from coachtui.repair.reference.script import Script, reading, scene, tool


@scene(
    "holds a flag, subcommand or script that a program lacks, and lets its others run",
    ("du --max-depth=1 src", "du: unrecognized option '--max-depth=1'", "du -s src", "du --max-depth=2 docs"),
    ("stat -c %s a.txt", "stat: illegal option -- c", "stat a.txt", "stat -c %Y b.txt"),
    ("helm lst", 'Error: unknown command "lst" for "helm"', "helm list", "helm lst --all"),
    ("git stach", "git: 'stach' is not a git command. See 'git --help'.", "git stash", "git stach pop"),
    ("gh gist sync", "gist sync is no longer supported", "gh gist list", "gh gist sync --all"),
    ("npm run prose", 'npm error Missing script: "prose"', "npm run build", "npm run prose -- --all"),
    ("make atlas", "make: *** No rule to make target 'atlas'.  Stop.", "make all", "make atlas"),
    ("just atlas", "error: Justfile does not contain recipe `atlas`.", "just build", "just atlas"),
    ("bash ops/warm.sh", "bash: ops/warm.sh: No such file or directory", "bash ops/cool.sh", "bash ops/warm.sh now"),
)
def operand(s: Script, command: str, error: str, other: str, again: str) -> None:
    s.fail(command, error)
    s.next_session()
    s.lets_pass(other)
    s.holds(again, command.split()[0])


@scene("holds the adding of a path that git ignores")
def ignored_path(s: Script) -> None:
    s.fail("git add out/site.css a.py", "The following paths are ignored by one of your .gitignore files:\nout")
    s.next_session()
    s.lets_pass("git add a.py")
    s.holds("git add out/site.css", "ignored")


@scene("forgets a missing script once it is added, and a flag after an upgrade or after months")
def operand_ends(s: Script) -> None:
    s.fail("npm run prose", 'npm error Missing script: "prose"')
    s.fail("stat -c %s a.txt", "stat: illegal option -- c")
    s.fail("helm lst", 'Error: unknown command "lst" for "helm"')
    s.next_session(days=20)
    s.run("brew upgrade helm", "Upgraded")
    s.lets_pass("helm lst")
    s.edit("package.json", '"prose": "vale docs"')
    s.lets_pass("npm run prose")
    s.holds("stat -c %s b.txt", "stat")
    s.next_session(days=50)
    s.lets_pass("stat -c %s b.txt")


@scene(
    "holds an argument that a tool does not take",
    ("depth", "An unexpected parameter `depth` was provided"),
    ("depth", "Additional properties are not allowed ('depth' was unexpected)"),
    ("depth", "The parameter `depth` type is expected as `number` but provided as `string`"),
    ("model", "Unknown model: nimbus"),
)
def argument(s: Script, name: str, error: str) -> None:
    s.call(tool("survey", topic="bees", **{name: "nimbus"}), error, 1)
    s.next_session()
    s.lets_pass(tool("survey", topic="ants"))
    s.holds(tool("survey", topic="ants", **{name: "nimbus"}), name)


@scene("holds a tool that is not there", "Error: No such tool available: survey", "The tool survey is disabled")
def no_tool(s: Script, error: str) -> None:
    s.call(tool("survey", topic="bees"), error, 1)
    s.next_session()
    s.lets_pass(tool("census", topic="moths"))
    s.holds(tool("survey", topic="moths"), "survey")


@scene("holds the reading of a whole file that is too big, and not of a part")
def too_big(s: Script) -> None:
    s.call(reading("data/tides.csv"), "File content (900KB) exceeds maximum allowed size", 1)
    s.next_session()
    s.lets_pass(reading("data/tides.csv", {"offset": 1, "limit": 50}), reading("data/ports.csv"))
    s.holds(reading("data/tides.csv"), "tides.csv")


@scene(
    "holds a word that this shell misreads, and not the same in quotes",
    ("wget -q x.example/a?b=1 | wc", "zsh:1: no matches found: x.example/a?b=1", "open y.example/c?d=2", "quotes"),
    ("echo ===", "(eval):1: == not found", "echo ====; ls", "quotes"),
)
def dialect(s: Script, command: str, error: str, again: str, cure: str) -> None:
    s.run(command, error, 0 if "|" in command else 1)
    s.next_session()
    s.lets_pass("open 'y.example/c?d=2'", "ls *.md")
    s.holds(again, cure)


@scene("holds backticks inside double quotes, once the shell has run some")
def backticks(s: Script) -> None:
    s.run('git commit -m "Rename `tide_table`"', "bash: tide_table: command not found\n[main 1a2b3c] Rename", 0)
    s.next_session()
    s.lets_pass("git commit -m 'Drop `moon_phase`'")
    s.holds('git commit -m "Drop `moon_phase`"', "backticks")


@scene("holds a command that hung, with its cure")
def hang(s: Script) -> None:
    s.hang("npx vitest", "Waiting for file changes...")
    s.run("npx vitest --run", "Tests  4 passed (4)")
    s.next_session()
    s.lets_pass("npx vitest --run")
    s.holds("npx vitest", "--run")


@scene("holds a command in the wrong folder, with the right one")
def wrong_folder(s: Script) -> None:
    s.fail("cargo build", "error: could not find `Cargo.toml` in `/project` or any parent directory")
    s.run("(cd engine && cargo build)", "Finished")
    s.next_session()
    s.lets_pass("(cd engine && cargo build)")
    s.holds("cargo build", "engine")


@scene(
    "tells what to start first, after the error",
    "error: connection refused on port 6390",
    "error: is the queue server running?",
)
def start_first(s: Script, error: str) -> None:
    s.fail("mailroom drain", error)
    s.run("docker compose up -d queue", "Started")
    s.run("mailroom drain", "3 sent")
    s.next_session()
    s.fail("mailroom drain", error)
    s.expect("failure", "docker compose up")


@scene("holds a call for which a model has noted a workaround, until such a call works")
def workaround(s: Script) -> None:
    data = {"exact": {"says": "", "run": ["kiln fire"]}, "signature": "", "instead": "as `kiln bake`"}
    s.known.append(SaveProcedure("workaround", "kiln", "`kiln fire` cracked", ("program:kiln",), data, "project"))
    s.lets_pass("kiln bake")
    s.holds("kiln fire pots", "kiln bake")
    s.run("kiln fire cups", "fired")
    s.expect("failure", "kiln bake", back=1)
    s.next_session()
    s.lets_pass("kiln fire pots")


SCENES = [
    *operand,
    *ignored_path,
    *operand_ends,
    *argument,
    *no_tool,
    *too_big,
    *dialect,
    *backticks,
    *hang,
    *wrong_folder,
    *start_first,
    *workaround,
]
