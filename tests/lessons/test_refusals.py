"""Refusals: which part of a command brings them, what cures them, and when the counts say to stop."""

import pytest

from coachtui.provider import Memory, Step

MANAGED = "error: externally-managed-environment\n\nThis environment is externally managed"
POLICY = "Error: [policy 44] deployments are frozen until Monday"


@pytest.mark.parametrize("again", ["pip install rich", "pip3 install -q rich", "cd x && python3 -m pip install rich"])
def test_a_known_refusal_is_believed_at_once_in_every_spelling(story, again):
    story.run("pip install httpx", MANAGED, 1)
    story.new_session()
    assert "externally-managed" in story.propose(again)


@pytest.mark.parametrize(
    "other",
    ["pip list", "venv/bin/pip install rich", "pip install --break-system-packages rich", "uv pip install rich"],
)
def test_another_way_is_not_held(story, other):
    story.run("pip install httpx", MANAGED, 1)
    story.new_session()
    assert not story.propose(other)


def test_an_unknown_refusal_needs_two_sightings_and_blames_only_the_subcommand(story):
    story.run("shipit status", "all green")
    story.run("cd api && shipit release api", POLICY, 9)
    assert not story.run("cd web && shipit release web", POLICY, 9)
    story.new_session()
    assert not story.run("cd web && shipit status", "all green")
    assert not story.run("cd web && make", "ok")
    assert "policy 44" in story.propose("shipit release jobs")


@pytest.mark.parametrize(
    ("failing", "error", "fine", "again"),
    [
        ("git lfs pull", "git: 'lfs' is not a git command. See 'git --help'.", "git pull", "git lfs pull origin"),
        ("du --max-depth=1", "du: unrecognized option `--max-depth=1'", "du -s", "du -h --max-depth=2 src"),
        ("date -d yesterday", "date: illegal option -- d\nusage: date [-jnRu]", "date -u", "date -ud tomorrow"),
        ("pytest --cov", "pytest: error: unrecognized arguments: --cov", "pytest -q", "pytest tests --cov=shop"),
    ],
)
def test_a_part_that_a_program_lacks_is_learnt_at_once(story, failing, error, fine, again):
    story.run(failing, error, 2)
    story.new_session()
    assert not story.run(fine, "ok")
    assert story.propose(again)


def test_an_option_of_the_program_under_work_is_no_lesson(story):
    story.run("go run . --watch", "unknown flag: --watch", 1)
    story.new_session()
    assert not story.propose("go run . --watch")


@pytest.mark.parametrize(
    ("refused", "fine"),
    [("vault read payroll {}", "vault read menu"), ("curl https://a.example/{}", "curl https://b.example/")],
)
def test_what_a_command_is_aimed_at_can_be_the_culprit(story, refused, fine):
    story.run(refused.format(1), "gateway says: access is restricted", 2)
    story.run(fine, "ok")
    story.run(refused.format(2), "gateway says: access is restricted", 2)
    story.new_session()
    assert not story.run(fine, "ok")
    assert "restricted" in story.propose(refused.format(3))


def test_an_error_that_names_its_object_does_not_blame_the_subcommand(story):
    for year in (2025, 2026):
        story.run(f"vault read payroll {year}", "payroll is restricted", 2)
    story.new_session()
    assert not story.run("vault read menu", "soup")
    assert story.propose("vault read payroll 2027")


def test_a_script_that_has_been_rewritten_starts_afresh(story):
    story.run("ruby try.rb", "cannot load such file -- oj (LoadError)", 1)
    story.new_session()
    story.edit("try.rb")
    assert not story.propose("ruby try.rb")


def test_a_flag_can_be_the_culprit(story):
    complaint = "grep: invalid option -- P\nusage: grep [-abc] [pattern] [file ...]"
    story.run("grep -n total cart.py", "3:total")
    story.run("grep -P 'a\\d' cart.py", complaint, 2)
    story.run("grep -n tax cart.py", "4:tax")
    story.run("grep -P 'b\\d' tax.py", complaint, 2)
    story.new_session()
    assert not story.run("grep -n rate tax.py", "9:rate")
    assert "grep -P" in story.propose("grep -P '\\w+' shop.py")


@pytest.mark.parametrize(
    ("refused", "fine", "words"),
    [
        (["ls | wc -l", "cat a | sort", "ps | head"], ["ls", "cat a && ls"], "a pipe"),
        (["cd a && make", "mkdir b && ls", "touch c && pwd"], ["make", "ls | wc"], "`&&`"),
        (
            ["cat <<E > a\n1\nE\nls", "cat <<E > b\n2\nE\nmake", "cat <<E > c\n3\nE\nwc c"],
            ["cat <<E > d\n4\nE"],
            "lines",
        ),
        (["echo $(date)", "ls $(pwd)", "cat $(which x)"], ["echo hi", "ls"], "$(…)"),
    ],
)
@pytest.mark.parametrize("code", [None, -1, 1])
def test_a_harness_that_rejects_a_shape(story, refused, fine, words, code):
    message = "Gatekeeper: this form of command is not supported here."
    for command in refused[:2]:
        story.run(command, message, code)
        assert not any(story.run(other, "fine") for other in fine)
    story.new_session()
    assert not any(story.run(other, "fine") for other in fine)
    said = story.propose(refused[2])
    assert words in said
    assert "Gatekeeper" in said


def test_a_harness_that_rejects_one_program_in_one_shape(story):
    message = "preflight: will not start an interpreter in a compound command"
    story.run("cd a && ls", "x")
    story.run("cd a && python3 one.py", message, None)
    story.run("python3 a/one.py", "1")
    story.run("cd b && make", "ok")
    story.run("cd b && python3 two.py", message, None)
    story.new_session()
    assert not story.run("cd c && make", "ok")
    assert not story.run("python3 c/three.py", "3")
    assert "preflight" in story.propose("cd d && python3 four.py")


@pytest.mark.parametrize(
    ("failing", "error", "cured", "again", "cure"),
    [
        ("npm run build", "Error: error:0308010C:digital envelope routines::unsupported",
         "NODE_OPTIONS=--openssl-legacy-provider npm run build", "npm run build", "NODE_OPTIONS"),
        ("cargo build", "error: failed to create `/cache`: Read-only file system",
         "CARGO_HOME=/tmp/c cargo build", "cargo build -q", "CARGO_HOME=/tmp/c"),
        ("npm install", "npm error code ERESOLVE\nnpm error unable to resolve dependency tree",
         "npm install --legacy-peer-deps", "npm install left-pad", "--legacy-peer-deps"),
        ("docker ps", "permission denied while trying to connect to the Docker daemon socket",
         "sudo docker ps", "docker images", "sudo"),
        ("jekyll build", "Gem::LoadError: wrong version", "bundle exec jekyll build", "jekyll serve", "bundle exec"),
        ("sed -i s/a/b/ one.c", "sed: 1: bad code o", "sed -i '' s/a/b/ one.c", "sed -i s/x/y/ two.c", "-i ''"),
        ("./manage.py check", "KeyError: 'SITE'", "SITE=dev ./manage.py check", "./manage.py check", "SITE"),
    ],
)  # fmt: skip
def test_a_cure_is_learnt_the_first_time_and_passed_on(story, failing, error, cured, again, cure):
    story.run(failing, error, 1)
    assert not story.run(cured, "fine")
    story.new_session()
    assert not story.run(cured, "fine")
    assert cure in story.propose(again)


def test_an_exported_cure_counts_for_as_long_as_the_shell_keeps_it(story):
    story.run("./render intro", "UnicodeDecodeError: 'ascii' codec can't decode byte 0xe2", 1)
    story.run("export LANG=C.UTF-8")
    assert not story.run("./render intro", "done")
    assert not story.run("./render outro", "done")
    story.new_session()
    assert "LANG=C.UTF-8" in story.propose("./render credits")


def test_more_rights_are_a_cure_too(story):
    rights = {"sandbox_permissions": "require_escalated"}
    story.run("git push", "ssh: Could not resolve hostname example.org", 128)
    assert not story.run("git push", "done", args=rights)
    story.new_session()
    assert not story.run("git push", "done", args=rights)
    assert "require_escalated" in story.propose("git push")


def test_it_stops_once_the_counts_say_otherwise(story):
    story.run("./render intro", "UnicodeDecodeError: 'ascii' codec can't decode byte 0xe2", 1)
    story.run("LANG=C.UTF-8 ./render intro", "done")
    story.new_session()
    assert story.run("./render outro", "done")
    story.new_session()
    assert not story.propose("./render credits")


def test_one_failure_after_many_successes_is_not_enough(story):
    for number in range(6):
        story.run(f"./render part{number}", "done")
    story.run("./render intro", "listen: operation not permitted", 1)
    story.new_session()
    assert not story.propose("./render outro")


@pytest.mark.parametrize(
    ("command", "error", "repair"),
    [
        ("./deploy.sh", "bash: ./deploy.sh: Permission denied", "chmod +x deploy.sh"),
        ("git push", "git@example.org: Permission denied (publickey).", "gh auth login"),
        ("make docs", "/bin/sh: 1: mkdocs: not found", "pipx install mkdocs"),
        ("make docs", "/bin/sh: 1: mkdocs: not found", "sed -i s/mkdocs/pdoc/ Makefile"),
    ],
)
def test_a_repair_puts_a_refusal_in_doubt(story, command, error, repair):
    story.run(command, error, 2)
    story.run(repair)
    assert not story.propose(command)


def test_a_path_that_sounds_like_a_repair_is_none(story):
    story.run("go vet ./...", "open /cache/a: operation not permitted", 1)
    story.run("gofmt -w ./auth/config")
    story.new_session()
    assert story.propose("go vet ./...")


def test_a_repair_in_the_same_command_counts(story):
    story.run("./deploy.sh", "bash: ./deploy.sh: Permission denied", 126)
    assert not story.propose("chmod +x deploy.sh && ./deploy.sh")


def test_a_refusal_about_one_path_does_not_blame_the_program(story):
    story.run("mkdir /etc/shop", "mkdir: cannot create directory '/etc/shop': Permission denied", 1)
    story.wander()
    assert not story.propose("mkdir build")


@pytest.mark.parametrize(
    "error",
    [
        "E: Could not get lock /var/lib/dpkg/lock-frontend",
        "fatal: Unable to create '.git/index.lock': File exists.",
        "toomanyrequests: you have reached your pull limit",
        "Error: 429 Too Many Requests",
        "psql: error: the database system is starting up",
        "sqlite3.OperationalError: database is locked",
        "requests.exceptions.ConnectionError: [Errno 111] Connection refused",
        "Error: connect ECONNREFUSED 127.0.0.1:5432",
        "curl: (6) Could not resolve host: example.org",
        "curl: (28) Operation timed out",
        "error: server returned 502 Bad Gateway",
    ],
)
def test_what_passes_by_itself_is_no_lesson(story, error):
    assert not any(story.run("./sync all", error, 1) for _ in range(4))
    assert not story.run("./sync all", "synced")
    story.new_session()
    assert not story.propose("./sync all")


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cargo build {}", "error[E0425]: cannot find value `x`\n --> src/main.rs:4:5"),
        ("gcc {}.c", "{}.c:3:1: error: expected ';'"),
        ("python3 {}.py", "Traceback (most recent call last):\nKeyError: 'id'"),
        ("ruff check {}", "{}/a.py:1:1: F401 unused import\nFound 1 error."),
        ("./lint {}", "\n".join(["style: too long"] * 30) + "\nlint did not pass"),
    ],
)
def test_faults_in_the_work_are_no_lesson(story, command, output):
    for name in ("one", "two", "three"):
        assert not story.run(command.format(name), output.replace("{}", name), 1)
    story.new_session()
    assert not story.propose(command.format("one"))


def test_skipping_a_safeguard_is_not_passed_on_as_a_cure(story):
    story.run("publish docs", "refusing: the review is missing", 1)
    story.run("publish docs --force", "published")
    story.new_session()
    assert "--force" not in story.propose("publish docs")


@pytest.mark.parametrize(("error", "held"), [("the parcel has left the depot", False), ("no API key is set", True)])
def test_a_tool_is_blamed_only_for_errors_about_itself(story, error, held):
    for parcel in ("A1", "B2", "C3"):
        story.tool("reroute", f"Error: {error}", 1, parcel_id=parcel)
    story.new_session()
    assert bool(story.tool("reroute", parcel_id="D4")) == held


def test_a_result_reads_only_the_refusals_that_bear_on_it(story):
    for tool in ("alpha", "beta"):
        story.run(f"{tool} sync", "Operation not permitted", 1)
    story.new_session()
    story.run("gamma sync", "Operation not permitted", 1)

    def at_hand():
        step = Step(story.last.seq, story.session, story.last.number, story.now, story.last.event)
        found = Memory(story.store, step).at_hand("refusal", ["run:beta sync"])
        return [entry.data["names"][0] for entry in found]

    assert at_hand() == ["beta", "gamma"]
    story.wander()
    assert at_hand() == ["beta"]
