"""Known fixes, carried from one session to the next."""

# ruff: noqa: E501 (a scene reads best on one line)

import pytest

WATCHING = "4 passed\n\nWaiting for file changes...\nCommand timed out after 2m 0s"
NO_REDIS = (
    "FAILED test_cache.py - ConnectionError: Error 111 connecting to localhost:6379. Connection refused.\n1 failed"
)

FIXES = [
    ("go test ./...", "pattern ./...: directory prefix . does not contain main module", "cd api && go test ./...", "in `api`"),
    ("npm run build", "npm error code ENOENT\nnpm error enoent Could not read package.json", "cd web && npm run build", "in `web`"),
    ("npm run build", "npm error enoent Could not read package.json", "npm --prefix web run build", "--prefix web"),
    ("make", "make: *** No targets specified and no makefile found.  Stop.", "make -C src", "make -C src"),
    ("docker compose up -d", "no configuration file provided: not found", "cd ops && docker compose up -d", "in `ops`"),
    ("pytest", "E   ModuleNotFoundError: No module named 'shop'\n1 error in 0.1s", "cd backend && pytest", "in `backend`"),
    ("cargo build -p tax", "error: package ID specification `tax` did not match any packages", "cargo build -p shop-tax", "shop-tax"),
    ("npm test -w ui", "npm error No workspaces found:\nnpm error   --workspace=ui", "npm test -w @shop/ui", "@shop/ui"),
    ("pnpm --filter ui test", 'No projects matched the filters in "/shop"', "pnpm --filter @shop/ui test", "@shop/ui"),
    ("docker compose up db", "no such service: db", "docker compose up postgres", "postgres"),
    ("cargo run", "error: `cargo run` could not determine which binary to run.", "cargo run --bin shop", "--bin shop"),
    ("npm test", WATCHING, "npm test -- --watchAll=false", "--watchAll=false"),
    ("go test ./...", "pattern ./...: no main module found\nFAIL\t./... [setup failed]", "cd srv && go test ./...", "in `srv`"),
    ("make ship", "Makefile:7: *** REGION is not set.  Stop.", "make ship REGION=eu", "REGION=eu"),
    ("git diff main", "fatal: ambiguous argument 'main': unknown revision or path", "git diff master", "git diff master"),
    ("xcodebuild -destination 'name=Old One'", "xcodebuild: error: Unable to find a destination matching", "xcodebuild -destination 'name=New One'", "'name=New One'"),
    ("npm test", WATCHING, "CI=1 npm test", "CI=1"),
    ("npx vitest", WATCHING, "npx vitest run", "vitest run"),
    ("yarn test", WATCHING, "yarn test:once", "test:once"),
    ("git rebase --continue", "Command timed out after 2m 0s", "GIT_EDITOR=true git rebase --continue", "GIT_EDITOR"),
]  # fmt: skip


@pytest.mark.parametrize(("failing", "error", "fixed", "cure"), FIXES, ids=[row[2] for row in FIXES])
def test_a_fix_is_passed_on_until_the_command_works_without_it(story, failing, error, fixed, cure):
    story.new_session(keeps_cwd=False)
    story.run(failing, error, 0 if "No projects" in error else 1)
    story.run("ls", "api web")
    assert not story.run(fixed, "4 passed")
    story.new_session(keeps_cwd=False)
    assert not story.run(fixed, "4 passed")
    assert cure in story.run(failing, "4 passed")
    story.new_session()
    assert not story.propose(failing)


@pytest.mark.parametrize(
    ("failing", "error", "then"),
    [
        ("pytest", "Command timed out after 2m 0s", "pytest -x tests/unit"),
        ("timeout 5 npm start", "listening\ntimed out", "timeout 5 npm start -- --port 1"),
        ("npm run build", "src/a.ts(1,1): error TS2304: Cannot find name 'x'.", "cd ../b && npm run build"),
        ("cargo build", "Command timed out after 2m 0s", "cargo build -q"),
        ("git diff topic", "fatal: ambiguous argument 'topic': unknown revision or path", "git diff topic2"),
        ("jobs-cli show alpha", "no job found matching 'alpha'", "jobs-cli show beta"),
        ("cat a.md", "cat: a.md: No such file or directory", "cd docs && cat a.md"),
    ],
)
def test_another_job_is_no_fix(story, failing, error, then):
    story.run(failing, error, 1)
    story.run(then, "4 passed")
    story.new_session()
    assert not story.propose(failing)


@pytest.mark.parametrize(
    "error",
    ["ModuleNotFoundError: No module named 'shop'", "FAILURE: Build failed.\n\n* What went wrong:\nIt needs Java 17."],
)
def test_only_an_option_that_steers_may_stand_in_for_a_variable(story, error):
    story.run("./build all", error, 1)
    story.run("SHOP_HOME=/opt/shop ./build all", "done")
    story.new_session()
    assert not story.propose("./build all --shop-home /opt/shop")
    assert "SHOP_HOME=/opt/shop" in (said := story.propose("./build all --info")) and "FAILURE" not in said


def test_a_folder_with_no_project_is_wrong_for_every_job(story):
    story.new_session(keeps_cwd=False)
    story.run("npm test", "npm error enoent Could not read package.json", 1)
    story.run("cd web && npm test", "4 passed")
    story.new_session(keeps_cwd=False)
    assert not story.run("npm install -g a && cd web && npm run build")
    assert "in `web`" in story.propose("npm run build")


def test_a_cd_that_failed_says_nothing_of_what_came_after_it(story):
    story.run("cd api")
    story.run("cd api && go vet ./...", "bash: cd: api: No such file or directory", 1)
    story.run("go vet ./...")
    assert not story.entries("remedy")


def test_a_success_after_an_edit_proves_no_fix(story):
    story.run("npm test", WATCHING, 1)
    story.edit("vite.config.ts")
    story.run("npm test -- --run", "4 passed")
    story.new_session()
    assert not story.propose("npm test")


def test_a_fix_ends_when_the_script_is_changed(story):
    story.run("npm test", WATCHING, 1)
    story.run("npm test -- --run", "4 passed")
    story.edit("package.json", old='"test": "vitest"', new='"test": "vitest run"')
    story.new_session()
    assert not story.propose("npm test")


def start_redis(story):
    story.run("docker compose up -d redis", "Started")
    story.run("sleep 2")
    story.run("pytest", "9 passed")
    story.new_session()


def test_a_setup_is_told_with_the_error_and_held_for_once_it_has_been_needed_twice(story):
    story.run("pytest", NO_REDIS, 1)
    start_redis(story)
    assert "docker compose up -d redis" in story.coach.brief().text
    assert not story.run("pytest", NO_REDIS, 1)
    assert "after `docker compose up -d redis`" in story.after
    start_redis(story)
    assert not story.run("pytest tests/unit", "3 passed")
    assert "docker compose up -d redis" in story.propose("pytest")
    story.new_session()
    assert not story.propose("docker compose up -d && pytest")


def test_a_setup_is_not_told_for_another_error_or_when_it_has_been_done(story):
    story.run("pytest", NO_REDIS, 1)
    start_redis(story)
    story.run("pytest", "FAILED test_sum.py - assert 1 == 2\n1 failed", 1)
    assert not story.after
    story.run("docker compose up -d redis", "Started")
    story.run("pytest", NO_REDIS, 1)
    assert not story.after


def test_a_connection_that_came_back_by_itself_has_no_fix(story):
    story.run("pytest", NO_REDIS, 1)
    story.run("ruff check .", "All checks passed")
    story.run("pytest", "9 passed")
    assert not story.entries("remedy")
