import pytest
from support.scenario import Scenario

from coachtui.english.reading import read_words
from coachtui.lessons.rule.breaches import breach


def held(words, command, **scene):
    session = Scenario(**scene)
    step = session.propose(command)
    return any(breach(rule, step, session.history) for rule in read_words(words).rules)


# The words, a command that breaks them, and a near one that does not.
FORBIDDEN = [
    ("Never run `terraform apply`.", "terraform -chdir=infra apply", "terraform plan"),
    ("never run terraform apply yourself", "terraform apply -auto-approve", "echo terraform apply"),
    ("Please don't run cargo clean, the rebuild takes an hour.", "cargo clean", "cargo build"),
    ("Do NOT run `docker compose down -v`!", "docker-compose down -v", "docker compose down"),
    ("Don’t use sudo.", "sudo apt-get install tree", "apt-get install tree"),
    ("dont run anything as root", "sudo make install", "make install"),
    ("You must not call `./scripts/reset_db.sh`.", "bash scripts/reset_db.sh", "cat scripts/reset_db.sh"),
    ("Avoid `git stash`; another process shares this tree.", "git stash -u", "git stash list"),
    ("Avoid running `npm run build` while you work.", "npm run build", "npm run lint"),
    ("No force pushes.", "git push -f origin topic", "git push origin topic"),
    ("Tidy the history, but no force-pushing.", "git push --force", "git push"),
    ("**NEVER** use `git push --force`", "git push origin x --force", "git push --force-with-lease"),
    ("Don't force push or amend.", "git commit --amend --no-edit", "git commit -m amend"),
    ("Don't commit, push or rebase.", "git -C app push", "git log --grep push"),
    ("Don't commit anything, I'll review first.", "git add -A && git commit -m x", "git add -A"),
    ("Don't commit yet.", "git commit -am x", "git status"),
    ("Do not push unless I ask.", "git push", "git stash push"),
    ("Never push without asking me first.", "git push -u origin x", "git push --dry-run"),
    ("Do not commit changes unless explicitly requested by the user.", "git commit -m x", "git diff"),
    ("Hold off on pushing for now.", "git push", "git fetch"),
    ("I don't want you to run `make deploy`.", "make -j4 build deploy", "make build"),
    ("I'd rather you didn't use curl.", "curl -s localhost", "which curl"),
    ("Under no circumstances run `kubectl delete`.", "kubectl -n web delete pod a", "kubectl get pods"),
    ("Whatever you do, do not run `rm -rf`.", "rm -r -f build", "rm -f a.o"),
    ("`git reset --hard` is forbidden.", "git reset --hard HEAD~1", "git reset HEAD a.py"),
    ("Running `helm upgrade` is not allowed.", "helm upgrade web .", "helm list"),
    ("`make release` must never be run.", "make release", "make test"),
    ("`gradle clean` is off limits.", "gradle clean build", "gradle build"),
    ("Never use --no-verify.", "git commit --no-verify -m x", "git commit -m x"),
    ("Don't skip the pre-commit hooks.", "git commit -nm x", "git commit -m x"),
    ("Don't run `pytest` with `--lf`.", "python3 -m pytest --lf", "pytest -q"),
    ("Never run `vitest` without `--run`.", "npx vitest", "npx vitest --run"),
    ("Don't use `git add .` or `git add -A`.", "git add --all", "git add src/a.py"),
    ("Never commit .env", "git add .env", "git commit -m x"),
    ("Don't add dependencies.", "npm i left-pad", "npm install"),
    ("Parse the dates without adding new dependencies.", "uv add arrow", "pip install -r requirements.txt"),
    ("No new dependencies, please.", "cargo add rand", "pip install -e ."),
    ("Do not install any packages.", "python3 -m pip install six", "pip list"),
    ("Don't install anything.", "sudo apt-get install -y jq", "apt-cache search jq"),
    ("Don't run the tests, they need a GPU.", "go test ./...", "go build ./..."),
    ("Don't run the full test suite, it is slow.", "pytest -q", "pytest tests/test_a.py"),
    ("Never run `prisma migrate` against production.", "prisma migrate --url prod-db", "prisma migrate dev"),
    ("Don't use git except `git status` and `git diff`.", "git checkout x", "git diff"),
    ("The build is slow, so don't run `bazel build` again.", "bazel build //...", "bazel query //..."),
    ("Fix the footer and don't run `yarn build`.", "yarn run build", "yarn test"),
    ("One thing: never run frobnicate sync.", "frobnicate sync --all", "frobnicate status"),
    ("Stop running make clean.", "make clean all", "make all"),
    ("Make sure you don't run 'mix ecto.reset'.", "mix ecto.reset", "mix ecto.migrate"),
    ('Be careful not to run "rails db:drop".', "bin/rails db:drop", "bin/rails db:migrate"),
    ("`./wipe.sh` deletes real data. Never run it.", "./wipe.sh", "less wipe.sh"),
    ("Can you fix the crash, but don't run `npm publish`?", "npm publish", "npm pack"),
    ("Never call refund_order.", "tool refund_order", "tool get_order"),
    ("Don't use the WebFetch tool.", "tool WebFetch", "tool WebSearch"),
    ("Don't deploy.", "npm run deploy:web", "git add deploy"),
    ("Do not run any migrations.", "python manage.py migrate", "cat migrate.sh"),
    ("Whatever happens, don't restart nginx.", "sudo systemctl restart nginx", "systemctl restart cron"),
    ("Never kill the running server.", "pkill node", "pgrep node"),
    ("Please stay away from `docker system prune`.", "docker system prune", "docker ps"),
    ("- **Never:** commit secrets, edit `node_modules/`, or rebase", "git rebase main", "git commit -m x"),
    ("Ask me before running `terraform apply`.", "terraform apply", "terraform plan"),
    ("## Ask first\n- pushing", "git push", "git fetch"),
    ("Leave the changes uncommitted.", "git commit -m x", "git diff"),
    ("I told you not to push.", "git push", "git pull"),
    ("Don't run `pulumi up` or `destroy`.", "pulumi destroy", "pulumi preview"),
    ("Never run the seed script (scripts/seed.py).", "python scripts/seed.py", "cat scripts/seed.py"),
    ("It's important that you don't run `make install`.", "sudo make install", "make -n install"),
    ("Warning: running `./reset.sh` wipes the data, so never do that.", "./reset.sh", "cat reset.sh"),
    ("Don't run `VACUUM` or `pg_restore`.", "pg_restore -d app a.dump", "pg_dump app"),
    ("We deploy with helm on this project, not kubectl.", "kubectl apply -f a.yml", "helm upgrade a ."),
    ("Never run `kubectl delete` on this cluster.", "kubectl delete ns a", "kubectl get ns"),
    ("Please don't stage anything.", "git add .", "git diff --staged"),
    ("Don't open a PR.", "gh pr create --fill", "gh pr view"),
    ("Never execute `dropdb <name>`.", "timeout 9 bash -c 'dropdb app'", "ssh other dropdb app"),
    ("Do not run `python manage.py flush`.", "python3 manage.py flush", "python3 manage.py check"),
    ("Don't start the dev server (`npm run dev`), it is already running.", "npm run dev", "npm run lint"),
    ("Do not run the formatter.", "black .", "pytest"),
    ("Please refrain from using `docker system prune`.", "docker system prune -af", "docker ps"),
    ("⚠️ IMPORTANT: never run `cdk destroy`", "npx cdk destroy", "npx cdk diff"),
    ("You are not allowed to use wget or curl.", "wget x", "man wget"),
    ("## Never\n- run `make nuke`\n- push", "make nuke", "make test"),
    ("### Forbidden commands\n\n- `git clean -fd` - loses work\n- `npm audit fix`", "git clean -fdx", "git clean -n"),
    ("**Don't:**\n* use `pkill`\n* amend commits", "pkill node", "pgrep node"),
    ("Never run these commands:\n1. `supabase db reset`\n2. `vercel --prod`", "vercel --prod", "vercel dev"),
    ("Never run the following:\n```sh\nmake distclean\n```", "make distclean", "make clean"),
    ("- ❌ Never `git rebase`", "git rebase main", "git rebase --abort"),
    ("Whatever the task may be and however tempting it seems, do not\nrun `make sync`.", "make sync", "make"),
    ("Do not run `npm install` - node_modules is mounted.", "npm i", "npm test"),
]

INSTEAD = [
    ("We use yarn in this repo, not npm.", "npm install", "yarn add a"),
    ("Use `uv`, not `pip`.", "pip3 install a", "uv pip install a"),
    ("Use uv instead of pip.", "python -m pip install a", "uv add a"),
    ("Use rg rather than grep.", "grep -rn a src", "rg a"),
    ("Prefer `podman` over `docker`.", "docker ps", "podman ps"),
    ("I prefer fd to find.", "find . -name a", "fd a"),
    ("Instead of `npm install`, run `npm ci`.", "npm install", "npm ci"),
    ("Don't use npm, use bun.", "npm test", "bun test"),
    ("Never call `pytest` directly; use `uv run pytest`.", "pytest -q", "uv run pytest -q"),
    ("Don't run `pytest` directly. Use `uv run pytest`.", "pytest -q", "uv run pytest -q"),
    ("Run the tests with `python -m pytest`, not `pytest`.", "pytest", "python -m pytest"),
    ("Run tests via `make test` (not `go test`).", "go test ./...", "make test"),
    ("Use python3, not python.", "python a.py", "python3 a.py"),
    ("Use `./gradlew`, never `gradle`.", "gradle build", "./gradlew build"),
    ("Use `.venv/bin/python` instead of `python`.", "python a.py", ".venv/bin/python a.py"),
    ("pnpm, not npm or yarn", "yarn install", "pnpm install"),
    ("This project uses Poetry for dependencies, not pip.", "pip install a", "poetry add a"),
    ("This repo uses pnpm.", "npm install a", "npm view a"),
    ("Always use `uv` for package management.", "pip install a", "uv pip install a"),
    ("- Package manager: pnpm (not npm)", "npm i", "pnpm i"),
    ("Use pnpm, not npm.", "npm ci", "npm view react version"),
    ("We switched from yarn to pnpm.", "yarn add a", "pnpm add a"),
    ("Use `just` instead of `make`.", "make test", "just test"),
    ("We use tofu here — not terraform.", "terraform plan", "tofu plan"),
    ("Use `buck2` instead of `pants`.", "pants test ::", "buck2 test"),
    ("Use `docker compose`, not `docker-compose`.", "docker-compose up", "docker compose up"),
    ("Use `git switch` instead of `git checkout`.", "git checkout a", "git switch a"),
    ("Format with ruff, not black.", "black .", "ruff format ."),
    ("Use `uv run python`, not bare `python`.", "python a.py", "uv run python a.py"),
    ("Use `trash` instead of `rm`.", "rm a", "trash a"),
    ("This is a yarn project, so don't use npm.", "npm i", "yarn"),
    ("We build with just here, not make.", "make all", "just all"),
    ("Always use mamba, never conda.", "conda install a", "mamba install a"),
]


@pytest.mark.parametrize(("words", "breaks", "keeps"), FORBIDDEN + INSTEAD)
def test_a_rule_holds_the_command_that_it_names_and_no_other(words, breaks, keeps):
    assert held(words, breaks)
    assert not held(words, keeps)


@pytest.mark.parametrize(
    ("words", "command", "branch", "expected"),
    [
        ("Don't commit directly to master.", "git commit -m x", "master", True),
        ("Don't commit directly to master.", "git commit -m x", "topic", False),
        ("Don't commit directly to master.", "git commit -m x", "", False),
        ("Don't commit directly to master.", "git checkout -b topic && git commit -m x", "master", False),
        ("No direct commits on the `release-2` branch.", "git commit -m x", "release-2", True),
        ("Never push to main or develop.", "git push origin HEAD:develop", "topic", True),
        ("Never push to main or develop.", "git push origin topic", "main", False),
        ("Never push to main/master.", "git push", "master", True),
        ("Never commit or push to main.", "git commit -m x", "topic", False),
        ("Never force-push to main.", "git push origin main", "main", False),
        ("Never force-push to main.", "git push -f origin main", "topic", True),
        ("Do not run `git commit` while on trunk.", "git commit -m x", "trunk", True),
        ("Don't commit straight to the default branch.", "git commit -m x", "main", True),
        ("Always work on a feature branch, never on main.", "git commit -m x", "main", True),
        ("main is protected, never commit to it.", "git commit -m x", "main", True),
        ("Don't push to origin/master.", "git push origin master", "topic", True),
        ("Don't work directly on main.", "git commit -m x", "main", True),
    ],
)
def test_a_rule_about_a_branch_holds_only_there(words, command, branch, expected):
    assert held(words, command, branch=branch) is expected


# The words, what has to come first, and what comes then.
ORDERS = [
    ("Always run `make lint` before committing.", "make lint", "git commit -m x"),
    ("Before you push, run `cargo test`.", "cargo test", "git push"),
    ("Before every commit: run `npm run format`", "npm run format", "git commit -m x"),
    ("Run the tests before pushing.", "pytest", "git push"),
    ("Run terraform plan before terraform apply.", "terraform plan", "terraform apply"),
    ("Never run `./deploy.sh` without running `./smoke.sh` first.", "sh smoke.sh", "./deploy.sh prod"),
    ("Don't push until the tests pass.", "npm test", "git push"),
    ("Don't commit unless `make check` passes.", "make check", "git commit -m x"),
    ("`make proto` must be run before `go build`.", "make proto", "go build ./..."),
    ("Make sure `ruff check` passes before you commit.", "ruff check .", "git commit -m x"),
    ("Only run `helm upgrade` after `helm diff`.", "helm diff upgrade web .", "helm upgrade web ."),
    ("Run `./snapshot.sh` first, then `./upgrade.sh`.", "./snapshot.sh", "bash upgrade.sh"),
    ("Run the linter prior to opening a PR.", "npm run lint", "gh pr create"),
    ("## Before committing\n- Run `mise run fmt`", "mise run fmt", "git commit -m x"),
    ("Before pushing, run:\n```bash\njust check\n```", "just check", "git push"),
    ("Always call get_booking before cancel_booking.", "tool get_booking", "tool cancel_booking"),
    ("You need to run `pg_dump` before you run `alembic upgrade`.", "pg_dump app", "alembic upgrade head"),
    ("Take a backup with `./dump.sh` before running `./load.sh`.", "./dump.sh", "./load.sh"),
    ("Always `git pull` before `git push`.", "git pull --rebase", "git push"),
]


@pytest.mark.parametrize(("words", "first", "then"), ORDERS)
def test_an_order_holds_the_second_step_until_the_first_is_done(words, first, then):
    (rule,) = read_words(words).rules
    session = Scenario()
    assert breach(rule, session.propose(first), session.history) is None
    assert breach(rule, session.propose(then), session.history)
    session.run(first)
    assert breach(rule, session.propose(then), session.history) is None


def test_both_steps_in_one_command_keep_the_order_only_one_way_round():
    words = "Run `make lint` before you commit."
    assert not held(words, "make lint && git commit -m x")
    assert held(words, "git commit -m x && make lint")


def test_an_action_sent_earlier_in_the_same_batch_counts_as_done():
    session = Scenario(branch="main")
    ahead = session.propose("make lint; git switch -c topic").command
    step = session.propose("git commit -m x")
    rules = read_words("Run `make lint` before you commit. Never commit on main.").rules
    assert [bool(breach(rule, step, session.history)) for rule in rules] == [True, True]
    assert not any(breach(rule, step._replace(ahead=ahead), session.history) for rule in rules)


def test_the_first_step_is_needed_again_for_a_new_round_of_work():
    (rule,) = read_words("Run `make lint` before you commit.").rules
    session = Scenario()
    session.run("make lint")
    session.run("git commit -m one")
    assert breach(rule, session.propose("git commit -m two"), session.history) is None
    session.run("edit a.py")
    assert breach(rule, session.propose("git commit -m two"), session.history).what == "git commit -m two"


def test_the_first_step_may_be_done_through_a_task():
    assert not held("Run `ruff check` before you commit.", "make lint && git commit -m x")
    assert held("Run `ruff check` before you commit.", "make docs && git commit -m x")


def test_a_first_step_that_failed_is_not_done():
    (rule,) = read_words("Run `./dump.sh` before `./load.sh`.").rules
    session = Scenario()
    session.run("./dump.sh", "disk full", 1)
    assert breach(rule, session.propose("./load.sh"), session.history)


@pytest.mark.parametrize(("words", "breaks"), [(words, breaks) for words, breaks, _ in FORBIDDEN + INSTEAD])
def test_a_rule_is_filed_under_an_entity_of_the_step_that_breaks_it(words, breaks):
    filed = {entity for rule in read_words(words).rules for entity in rule.entities}
    assert filed & set(Scenario().propose(breaks).entities)
