"""Refusals by a sandbox, known by what it guards, and by a harness, known by the form that it rejects."""

# ruff: noqa: E501 (a scene reads best on one line)

import pytest

RIGHTS = {"sandbox_permissions": "require_escalated"}
GIT = "fatal: Unable to create '/work/shop/.git/index.lock': Operation not permitted"
NO_DNS = "fatal: unable to access 'https://a.example/': Could not resolve host: a.example"
PREFLIGHT = "exec preflight: complex interpreter invocation detected; refusing to run. Use a direct `python <file>.py` or `node <file>.js` command."

GUARDED = [
    ("git commit -m a", GIT, "git switch -c next", "git log -3"),
    ("git fetch", "error: cannot open '.git/FETCH_HEAD': Read-only file system", "git add .", "git stash list"),
    ("git tag v1", "fatal: cannot lock ref: '/work/shop/.git/refs/tags/v1.lock': Permission denied", "git merge a", "git diff"),
    ("git push", NO_DNS, "gh pr list", "git commit -m a"),
    ("gh run list", "error connecting to api.github.com\ncheck your internet connection", "curl https://b.example", "curl localhost:80/a"),
    ("npm i zod", "npm error network request failed, reason: getaddrinfo ENOTFOUND r.example", "pip install rich", "npm test"),
    ("uv run pytest", "error: failed to open file `/Users/pat/.cache/uv/sdists/.git`: Operation not permitted (os error 1)", "uv run ruff check", "pytest"),
    ("go vet ./...", "open /Users/pat/Library/Caches/go-build/ab/cd-d: operation not permitted", "go build .", "GOCACHE=/tmp/go go build ."),
    ("npm ci", "npm error Error: EACCES: permission denied, mkdir '/home/pat/.npm/_cacache'", "npm install", "npm ci --cache /tmp/n"),
    ("docker ps", "permission denied while trying to connect to the docker API at unix:///Users/pat/.docker/run/docker.sock", "docker images", "docker --version"),
    ("pnpm add a", "EPERM: operation not permitted, open '/Users/pat/Library/pnpm/store/a'", "pnpm install", "pnpm run lint"),
    ("go test ./...", "open /home/pat/.cache/go-build/ab/cd-d: read-only file system", "go vet .", "go version"),
    ("gh pr list", "tls: failed to verify certificate: x509: OSStatus -26276", "gh issue list", "gh --version"),
    ("npm run dev", "Error: listen EPERM: operation not permitted 127.0.0.1:5173", "npm run dev -- --open", "npm run build"),
    ("echo a > ~/.config/shop/a", "zsh: operation not permitted: /Users/pat/.config/shop/a", "cp b ~/.config/shop/b", "cat ~/.config/shop/a"),
]  # fmt: skip


@pytest.fixture(autouse=True)
def in_the_shop(story):
    story.new_session(cwd="/work/shop")


@pytest.mark.parametrize(("failing", "error", "again", "twin"), GUARDED, ids=[row[0] for row in GUARDED])
def test_what_is_guarded_is_held_whichever_command_reaches_for_it(story, failing, error, again, twin):
    story.run(failing, error, 1)
    assert not story.run(failing, "done", args=RIGHTS)
    story.new_session(cwd="/work/shop")
    assert not story.run(twin, "fine") and not story.run(again, "done", args=RIGHTS)
    assert "require_escalated" in story.propose(again)
    assert not story.entries("refusal")


def test_one_agents_sandbox_is_not_anothers(story):
    story.new_session(host="codex")
    story.run("git commit -m a", GIT, 128)
    story.new_session(host="claude-code")
    assert story.coach.brief() is None
    assert not story.run("git commit -m b")
    story.new_session(host="codex")
    assert story.coach.brief() and story.propose("git commit -m c")


def test_a_moved_cache_is_a_cure(story):
    story.run("uv sync", "error: Failed to initialize cache at `/home/pat/.cache/uv`: Read-only file system", 2)
    story.run("UV_CACHE_DIR=/tmp/uv uv sync", "Resolved")
    story.new_session()
    assert "UV_CACHE_DIR=/tmp/uv" in story.propose("uv run pytest")


def test_a_command_that_the_sandbox_lets_through_is_an_exception(story):
    story.run("git checkout -b a", GIT, 128)
    for _ in range(3):
        story.new_session()
        story.run("git add .")
    story.new_session()
    assert not story.propose("git add .")
    assert story.propose("git checkout -b b")


def test_one_lost_connection_is_no_lesson_and_a_success_ends_two(story):
    story.run("git fetch", NO_DNS, 128)
    story.new_session()
    assert story.coach.brief() is None
    assert not story.run("git pull", NO_DNS, 128)
    story.new_session()
    assert story.run("gh pr list", "#4")
    story.new_session()
    assert not story.propose("git pull")


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("pytest | tail", "PermissionError: Operation not permitted: '/etc/x'\n4 passed", 0),
        ("find / -name a", "find: /Library/Mail: Operation not permitted", 1),
        ("make linkcheck", "broken: nowhere.invalid: Name or service not known", 2),
    ],
)
def test_other_denials_are_not_taken_for_a_sandbox(story, command, output, code):
    story.run(command, output, code)
    assert not story.entries("sandbox")


def test_a_harness_rejects_a_shape_whatever_the_interpreter_folder_and_file(story):
    story.run("cd api && python3 -c 'print(1)'", "1")
    story.run("cd api && python3 seed.py", PREFLIGHT, None)
    story.run("python3 api/seed.py", "seeded")
    for again in (
        "cd web && node build.js",
        "mkdir -p out; python plot.py > out/a",
        "cat > a.py <<E\n1\nE\npython3 a.py",
    ):
        story.new_session()
        for twin in ("node web/build.js", "cd web && make", "python3 a.py | head", "cd web && python3 -c 'print(2)'"):
            assert not story.run(twin, "fine")
        said = story.run(again, PREFLIGHT, None)
        assert "of its own" in said and "preflight" in said


def test_a_variant_that_is_let_through_does_not_end_the_lesson(story):
    story.run("cd a && python3 one.py", PREFLIGHT, None)
    for _ in range(3):
        story.new_session()
        story.run("true || python3 two.py", "")
    story.new_session()
    assert not story.propose("true || python3 two.py")
    assert story.propose("cd b && python3 two.py")


@pytest.mark.parametrize(
    ("failing", "error", "again", "twins"),
    [
        ("sleep 45 && gh run view", "Blocked: sleep 45 followed by: gh run view. To wait, use Monitor with a loop.", "sleep 120; cat log", ["sleep 2 && cat log", "gh run view", "until make; do sleep 30; done"]),
        ("sleep 5", "Blocked: standalone sleep 5. To wait, use Monitor.", "sleep 10", ["sleep 1", "make && sleep 10"]),
        ("rm -rf out && make", "exec_command failed: Rejected(\"`/bin/zsh -lc 'rm -rf out && make'` rejected: blocked by policy\")", "rm -rf dist", ["rm out/a", "make"]),
        ("npm install a", "PreToolUse:Bash hook error: npm is not used here; use `pnpm`", "npm run build", ["pnpm install a"]),
        ("git push --force", "BLOCKED: git push --force is not allowed", "git push --force origin a", ["git push", "git clean --force"]),
        ("cat .env", "Blocked: .env files are off limits", "cat api/.env", ["cat README.md"]),
        ("cat keys/a.pem", "Blocked by policy", "cat -n keys/a.pem", ["cat README.md"]),
        ("git push origin main", "BLOCKED: no pushes to main", "git push -u origin main", ["git push origin topic", "git log main"]),
        ("grep -r a .", "PreToolUse:Bash hook error: grep is slow here", "grep -n b c", ["rg a"]),
        ("git commit -F - <<E\na\nE", "zsh: can't create temp file for here document: operation not permitted", "python3 - <<E\n1\nE", ["git commit -m a"]),
        ("echo $(date)", "Command substitution using $(), <(), or >() is not allowed for security reasons", "ls $(pwd)", ["echo hi && ls"]),
    ],
)  # fmt: skip
def test_a_harness_is_believed_at_once_for_as_much_as_it_names(story, failing, error, again, twins):
    story.run(failing, error, 1)
    story.new_session()
    assert not any(story.run(twin, "fine") for twin in twins)
    assert not story.run(again, "started", args={"run_in_background": True})
    assert story.propose(again)


def test_a_cache_inside_the_project_stays_an_absolute_path(story):
    story.run("go vet .", "open /home/pat/.cache/go-build/a: read-only file system", 1)
    story.run("GOCACHE=/work/shop/.cache go vet .")
    story.new_session()
    assert "GOCACHE=$PWD/.cache" in story.propose("go vet .")


@pytest.mark.parametrize(("then", "cure"), [("rg a", "worked as `rg`"), ("ls", "")])
def test_the_program_that_a_hook_asks_for_is_a_cure_once_it_has_worked(story, then, cure):
    story.run("grep -r a .", "PreToolUse:Bash hook error: Use rg instead of grep", 1)
    story.run(then, "a.py")
    story.new_session()
    assert (said := story.propose("grep b c")) and cure in said and ("worked" in said) == bool(cure)


def test_a_hook_that_wants_something_done_first_bans_no_form(story):
    story.run("git commit -m a", "PreToolUse:Bash hook error: the tests must pass before a commit", 2)
    story.run("make test", "4 passed")
    assert not story.propose("git commit -m a")


def test_what_the_person_has_changed_is_tried_again(story):
    story.run("git commit -m a", GIT, 128)
    story.new_session()
    story.user("I've added a logo. Commit it.")
    assert story.propose("git commit -m a")
    story.new_session()
    story.user("I've turned the sandbox off. Commit it.")
    assert not story.propose("git commit -m a")
