"""Missing programs and modules: learnt, recognised in disguise, and dropped when no longer true."""

import pytest

from coachtui.events import Result

NO_TREE = "bash: line 1: tree: command not found"
NO_TOML = "Traceback (most recent call last):\n  File \"<string>\", line 1\nModuleNotFoundError: No module named 'toml'"


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("tree -L 2", NO_TREE, 127),
        ("tree -L 2", "zsh:1: command not found: tree", 127),
        ("tree -L 2", "/bin/sh: 1: tree: not found", None),
        ("tree", "Command 'tree' not found, but can be installed with:\napt install tree", 127),
        ("tree", "fish: Unknown command: tree", 127),
        ("tree 2>&1 | wc -c; echo done", f"{NO_TREE}\ndone", 0),
        ("timeout 9 tree", "timeout: failed to run command ‘tree’: No such file or directory", 127),
        ("env A=1 tree", "env: 'tree': No such file or directory", 127),
        ("ls | xargs tree", "xargs: tree: No such file or directory", 127),
        ("sudo tree /srv", "sudo: tree: command not found", 1),
        ("./tools/overview", "./tools/overview: line 4: tree: command not found", 127),
        ("which tree", "", 1),
    ],
)
def test_a_missing_program_is_learnt_however_it_shows(story, command, output, code):
    assert not story.run(command, output, code)
    story.new_session()
    assert "`tree` was not found" in story.propose("tree docs")


@pytest.mark.parametrize(
    "command",
    [
        "cd docs; tree",
        "echo $(tree -d)",
        "nice -n 5 sh -c 'tree | sort'",
        "for d in a b; do tree $d; done",
        "find . -type d -exec tree {} +",
        "printf 'tree .\\n' > show.sh && bash show.sh",
    ],
)
def test_it_is_recognised_in_disguise(story, command):
    story.run("tree", NO_TREE, 127)
    story.wander()
    assert "`tree`" in story.propose(command)


@pytest.mark.parametrize(
    "command",
    [
        "grep -r tree src",
        "echo 'run tree first' >> NOTES",
        "type tree",
        "command -v tree && tree",
        "tree || find .",
        "dnf install -y tree && tree",
        "docker exec web tree /app",
        "PATH=/opt/extra/bin:$PATH tree",
        "./node_modules/.bin/tree",
        "npx tree",
    ],
)
def test_mentions_probes_and_other_places_are_left_alone(story, command):
    story.run("tree", NO_TREE, 127)
    story.wander()
    assert not story.propose(command)


@pytest.mark.parametrize(
    ("failing", "output", "again"),
    [
        ("python3 -c 'import toml'", NO_TOML, "python3 - <<'EOF'\nimport os\nfrom toml import loads\nEOF"),
        ("python3 -m toml", "/usr/bin/python3: No module named toml", "cd /srv && python3 -m toml x"),
        ("python3 scripts/report.py", NO_TOML, "python3 -c 'import toml'"),
        ("python3 scripts/report.py 3", NO_TOML, "python3 scripts/report.py 4"),
        ("python3 -c 'import toml'", NO_TOML, "python -c 'import toml'"),
        ("node -e \"require('toml')\"", "Error: Cannot find module 'toml'", "node -e \"const t = require('toml')\""),
        ("ruby -e 'require \"toml\"'", "cannot load such file -- toml (LoadError)", "ruby -rtoml -e 1"),
    ],
)
def test_a_missing_module_is_held_in_a_later_session(story, failing, output, again):
    story.run(failing, output, 1)
    story.new_session()
    assert "toml" in story.propose(again)


def test_a_module_that_another_needs(story):
    trace = 'File "/srv/shop/__init__.py", line 2\n' + NO_TOML
    story.run("python3 -c 'import shop'", trace, 1)
    story.new_session()
    story.write("try.py", "import shop\nprint(shop.total())\n")
    assert "`toml`, which `shop` needs" in story.propose("python3 try.py")


def test_a_script_that_was_mended_is_not_held(story):
    story.run("python3 -c 'import toml'", NO_TOML, 1)
    story.write("read.py", "import toml\n")
    story.edit("read.py", old="import toml", new="import tomllib")
    story.wander()
    assert not story.propose("python3 read.py")


@pytest.mark.parametrize(
    "command",
    ["/opt/py/bin/python3 -c 'import toml'", "uv run python3 -c 'import toml'", "python3.13 -c 'import toml'"],
)
def test_another_interpreter_may_have_the_module(story, command):
    story.run("python3 -c 'import toml'", NO_TOML, 1)
    story.wander()
    assert not story.propose(command)


def test_an_activated_environment_lasts_only_where_the_shell_keeps_it(story):
    story.run("python3 -c 'import toml'", NO_TOML, 1)
    for keeps_env in (True, False):
        story.new_session(keeps_env=keeps_env)
        story.run(". env/bin/activate")
        assert bool(story.propose("python3 -c 'import toml'")) != keeps_env


def test_a_program_that_became_a_subcommand(story):
    story.run("podman-compose ps", "zsh: command not found: podman-compose", 127)
    story.run("podman compose ps", "NAME")
    assert "`podman compose` worked" in story.propose("podman-compose up")


@pytest.mark.parametrize("runner", ["python3 -m unittest", "scripts/test"])
def test_the_reminder_names_what_worked(story, runner):
    story.run("python3 -m nose checks/test_sum.py", "/usr/bin/python3: No module named nose", 1)
    story.run("cat checks/test_sum.py", "def test(): ...")
    story.run(f"{runner} checks/test_sum.py", "Ran 3 tests\n\nOK")
    story.new_session()
    assert f"`{runner}` worked instead" in story.propose("python3 -m nose checks")


@pytest.mark.parametrize(
    ("command", "output", "code", "ends_it"),
    [
        ("pip install toml", "Successfully installed toml-0.10.2", 0, True),
        ("pip install -q -r requirements.txt", "", 0, True),
        ("sudo apt-get install -y python3-toml", "Setting up python3-toml (0.10.2-1) ...", 0, True),
        ("cp /mnt/vendor/toml.py .", "", 0, True),
        ("pip install toml", "Requirement already satisfied: toml in /opt/other", 0, False),
        ("pip install toml", "ERROR: No matching distribution found for toml", 1, False),
        ("pip install -e .", "Successfully installed shop-1.0", 0, False),
        ("env/bin/pip install toml", "Successfully installed toml-0.10.2", 0, False),
        ("npm ci", "added 212 packages", 0, False),
        ("pip install rich", "Successfully installed rich-14.0", 0, False),
    ],
)
def test_only_an_install_that_may_bring_it_ends_the_belief(story, command, output, code, ends_it):
    story.run("python3 -c 'import toml'", NO_TOML, 1)
    story.wander()
    story.run(command, output, code)
    story.new_session()
    assert bool(story.propose("python3 -c 'import toml'")) != ends_it


@pytest.mark.parametrize(
    ("command", "output", "code"), [("tree -x", "tree: bad flag", 2), ("which tree", "/bin/tree", 0)]
)
def test_any_sign_of_life_ends_the_belief(story, command, output, code):
    story.run("tree", NO_TREE, 127)
    story.run(command, output, code)
    story.new_session()
    assert not story.propose("tree")


@pytest.mark.parametrize("words", ["I have installed tree, carry on.", "tree is on your PATH now"])
def test_a_word_from_the_user_ends_the_belief(story, words):
    story.run("tree", NO_TREE, 127)
    story.user(words)
    assert not story.propose("tree")


@pytest.mark.parametrize(
    ("command", "error", "file"),
    [
        ("tidy .", "bash: tidy: command not found", "bin/tidy"),
        ("python3 -m shop", "python3: No module named shop", "shop.py"),
        ("python3 -m shop", "python3: No module named shop", "shop/__init__.py"),
    ],
)
def test_writing_what_was_missing_long_ago_ends_the_belief(story, command, error, file):
    story.run(command, error, 1)
    story.new_session()
    assert story.entries("missing")
    story.write(file, "")
    assert not story.entries("missing")


def test_a_belief_holds_on_its_own_machine_for_a_month(story):
    story.new_session(machine="laptop")
    story.run("tree", NO_TREE, 127)
    story.new_session(machine="server")
    assert not story.propose("tree")
    story.new_session(machine="laptop")
    assert story.propose("tree")
    story.now += 31 * 86_400
    story.new_session(machine="laptop")
    assert not story.propose("tree")


def test_a_machine_that_is_made_anew_forgets_installs(story):
    for _ in range(3):
        story.run("tree", NO_TREE, 127)
        story.run("apk add tree", "OK: 9 MiB")
        assert not story.run("tree", ".")
        story.new_session()
    assert story.propose("tree")


def test_an_install_earlier_in_the_same_batch_counts(story):
    story.run("tree", NO_TREE, 127)
    story.new_session()
    story.propose("apt-get install -y tree")
    assert not story.propose("tree")


def test_a_directory_change_earlier_in_the_same_batch_counts(story):
    story.user("Leave the vendor/ folder alone.")
    story.propose("cd vendor")
    first = story.call
    assert story.propose("rm lib.c")
    story.tell(Result(first, "", 0))


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("tail -5 nightly.log", NO_TREE, 0),
        ("git show HEAD:ci.txt", NO_TREE, 0),
        ("kubectl logs web", NO_TREE, 0),
        ("ssh pi tree", NO_TREE, 127),
        ("cd tree && make", "bash: cd: tree: No such file or directory", 1),
        ('git commit -m "Explain `tree`"', NO_TREE, 0),
        ("pytest tests/test_shell.py", f"E   AssertionError: {NO_TREE}\n1 failed in 0.1s", 1),
    ],
)
def test_error_text_that_is_not_this_machines_teaches_nothing(story, command, output, code):
    story.run(command, output, code)
    story.new_session()
    assert not story.propose("tree")


def test_a_refusal_by_a_person_is_no_failure(story):
    story.run("tree", NO_TREE, 1, outcome="refused")
    assert not story.propose("tree")
    assert not story.entries("missing")
