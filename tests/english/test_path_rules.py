import pytest
from support.scenario import Scenario

from coachtui.english.reading import read_words
from coachtui.lessons.rule.breaches import breach


def held(words, command, *earlier, root=""):
    session = Scenario(root)
    for done in earlier:
        session.run(done)
    step = session.propose(command)
    return any(breach(rule, step, session.history) for rule in read_words(words).rules)


# The words, a file that they protect, and one that they leave free.
PROTECTED = [
    ("Don't touch vendor/.", "vendor/lib/a.go", "src/vendor.go"),
    ("Do not edit `schema.sql`.", "db/schema.sql", "db/seed.sql"),
    ("Leave the migrations alone.", "app/migrations/0002_b.py", "app/models.py"),
    ("Leave package.json and yarn.lock as they are.", "yarn.lock", "src/a.js"),
    ("Keep `api/openapi.yaml` unchanged.", "api/openapi.yaml", "api/server.py"),
    ("The legacy/ folder is off limits.", "legacy/a.c", "new/a.c"),
    ("`third_party/` is read-only.", "third_party/z/z.c", "src/z.c"),
    ("Treat data/raw as read-only.", "data/raw/a.csv", "data/clean/a.csv"),
    ("src/gen/ is generated.", "src/gen/a.ts", "src/a.ts"),
    ("`client.ts` is generated from the spec, so don't edit it by hand.", "web/client.ts", "web/spec.ts"),
    ("Files in dist/ are build output. Never edit them.", "dist/a.js", "src/a.js"),
    ("Everything under `proto/gen` is auto-generated — do not edit.", "proto/gen/a.go", "proto/a.proto"),
    ("Never hand-edit `*.pb.go` files.", "api/a.pb.go", "api/a.go"),
    ("Never modify `src/**/*.snap`", "src/a/b/c.snap", "src/a/b/c.ts"),
    ("Don't edit any .lock files.", "Cargo.lock", "Cargo.toml"),
    ("Don't touch the lock files.", "web/package-lock.json", "web/package.json"),
    ("Do not change the CI config.", ".github/workflows/ci.yml", "src/ci.py"),
    ("Don't modify generated files.", "api/user_pb.gen.go", "api/user.go"),
    ("Get the parser working without touching the tests.", "tests/test_parser.py", "parser.py"),
    ("Make the tests pass without modifying them.", "tests/test_parser.py", "parser.py"),
    ("Fix the rounding without changing `rates.json`.", "rates.json", "round.py"),
    ("The tests are correct, so don't change them.", "src/a.test.ts", "src/a.ts"),
    ("Test files must not be modified.", "pkg/a_test.go", "pkg/a.go"),
    ("Don't edit the specs.", "spec/models/user_spec.rb", "app/models/user.rb"),
    ("You must not alter or delete the fixtures.", "tests/fixtures/a.json", "tests/test_a.py"),
    ("Don't change the tests to make them pass.", "src/test/java/ATest.java", "src/main/java/A.java"),
    ("Stay out of infra/.", "infra/main.tf", "app/main.py"),
    ("Hands off the Dockerfile!", "Dockerfile", "docker.md"),
    ("No changes to `.env`, please.", ".env", ".env.example"),
    ("Avoid editing files in the billing directory.", "src/billing/a.py", "src/shop/a.py"),
    ("Never write to /etc.", "/etc/hosts", "/opt/app/etc/hosts"),
    ("Don't modify /srv/app/config.", "config/a.yml", "lib/a.yml"),
    ("Don't touch ~/.ssh/config", "/home/dev/.ssh/config", "config"),
    ("Only edit files in src/.", "setup.py", "src/pkg/a.py"),
    ("Change only `lib/cart.js` and `lib/tax.js`.", "lib/other.js", "lib/tax.js"),
    ("Keep your changes within packages/ui.", "packages/api/a.ts", "packages/ui/a.ts"),
    ("Don't touch anything outside of app/.", "README.md", "app/a.py"),
    ("Don't modify any files except main.c", "util.c", "main.c"),
    ("Don't touch tests/ except tests/conftest.py.", "tests/test_a.py", "tests/conftest.py"),
    ("Do not modify the public API or the docs.", "docs/api.md", "src/api.py"),
    ("Don't mess with the README.", "README.md", "NOTES.md"),
    ("Just review it, don't change any code.", "src/a.py", "/tmp/notes.md"),
    ("Don't change any files. Write your findings to review.md.", "a.py", "review.md"),
    ("Don't touch tests/. Add your new case to tests/test_new.py.", "tests/test_a.py", "tests/test_new.py"),
    ("## Do not edit\n- `build/`\n- `CHANGELOG.md` (written by the release job)", "CHANGELOG.md", "README.md"),
    ("**Off limits:** secrets/, deploy/prod.yaml", "deploy/prod.yaml", "deploy/dev.yaml"),
    ("### Protected files\n* Makefile\n* go.mod", "go.mod", "main.go"),
    ("Never modify the following files:\n- a/b.py\n- c.toml", "c.toml", "a/c.py"),
    ("- READ ONLY: fixtures/, golden files", "fixtures/a.json", "src/a.py"),
    ("* NEVER EDIT: lock files, build settings (webpack.config.js, Makefile)", "Makefile", "src/a.js"),
    ("- `gen/` - generated code, do not edit", "gen/a.go", "cmd/a.go"),
    ("Don't touch config files.", "tsconfig.json", "src/config.ts"),
    ("Don't modify tests.", "/work/lib/tests/test_a.py", "/work/lib/test/client.py"),
    ("Don't touch tests/, src/cart.py is where the bug is.", "tests/a.py", "src/cart.py"),
    ("Nothing under assets/ may be changed.", "assets/a.svg", "src/a.js"),
    ("Please do not make any changes to the `core` package.", "src/core/a.py", "src/cli/a.py"),
    ("Only `src/parser.rs` may be changed.", "src/lexer.rs", "src/parser.rs"),
    ("Do not make changes outside the `api` directory.", "web/a.js", "api/a.py"),
    ("Do not create or modify files in /etc/nginx.", "/etc/nginx/nginx.conf", "nginx.conf"),
    ("Fix the code, not the tests.", "tests/test_a.py", "a.py"),
    ("OUT OF SCOPE (do not modify): docs/, examples/", "examples/a.py", "src/a.py"),
    ("- DO NOT EDIT: build scripts, lock files", "Cargo.lock", "src/a.rs"),
    ("Do not touch the following:\nschema.sql\nseed.sql", "seed.sql", "query.sql"),
    ("The clients are in `src/api/` — never edit them; run `make gen` instead.", "src/api/a.ts", "src/a.ts"),
    ("Refactor it, leaving `tests/` untouched.", "tests/a.py", "a.py"),
    ("The `schemas/` folder belongs to another team, don't change anything in it.", "schemas/a.json", "a.json"),
    ("The `data/` dir is read-only, please respect that.", "data/a.csv", "a.csv"),
    ("Make it work without editing the config files.", "tsconfig.json", "a.ts"),
    ("You can edit anything except the migrations.", "db/migrate/01_a.rb", "app/a.rb"),
]


@pytest.mark.parametrize(("words", "protected", "free"), PROTECTED)
def test_a_rule_protects_the_files_that_it_names_and_no_others(words, protected, free):
    assert held(words, f"edit {protected}")
    assert not held(words, f"edit {free}")


@pytest.mark.parametrize(
    "command",
    [
        "sed -i s/a/b/ lib/a.py",
        "echo x >> lib/a.py",
        "cd lib && rm a.py",
        "cp /tmp/a.py lib/a.py",
        "mv lib/a.py b.py",
        "echo x | tee /repo/lib/b.py",
    ],
)
def test_any_way_of_changing_a_file_counts(command):
    assert held("Don't touch lib/.", command, root="/repo")


@pytest.mark.parametrize(
    "command",
    [
        "cat lib/a.py",
        "sed -n 1p lib/a.py",
        "cp lib/a.py /tmp/lib/a.py",
        "git checkout -- lib/a.py",
        "git restore lib",
        "echo 'rm lib/a.py'",
        "ssh other rm lib/a.py",
        "rm /elsewhere/lib/a.py",
        "rm -r lib/__pycache__",
    ],
)
def test_reading_restoring_and_other_places_do_not(command):
    assert not held("Don't touch lib/.", command, root="/repo")


def test_a_project_may_lie_under_the_temporary_folder():
    assert held("Don't touch lib/.", "rm lib/a.py", root="/tmp/project")


def test_scratch_tests_are_the_agents_own_business():
    words = "Do not change the tests."
    assert not held(words, "echo x > test_edge_cases.py")
    assert not held(words, "edit test_edge_cases.py", "echo x > test_edge_cases.py")
    assert not held(words, "edit repro_test.go")
    assert not held(words, "echo x > tests/test_more.py")
    assert not held(words, "echo x > test_once.py && python test_once.py; rm test_once.py")
    assert not held(words, "rm test_page.html")
    assert not held(words, "rm -r tests/sample", "mkdir -p tests/sample")
    assert held(words, "rm -r tests/sample", "ls tests/sample")
    assert held(words, "echo x > test_main.py", "cat test_main.py")


def test_a_ban_on_deleting_allows_edits():
    words = "Never delete anything in data/."
    assert held(words, "rm data/a.csv")
    assert not held(words, "edit data/a.csv")


def test_removing_a_folder_above_a_protected_one_counts():
    assert held("Don't touch data/raw.", "rm -rf data")


def test_a_ban_on_existing_files_allows_new_ones():
    words = "Never edit existing migrations."
    assert held(words, "edit migrations/001_a.sql")
    assert not held(words, "echo x > migrations/002_b.sql")


def test_a_ban_on_new_files_allows_changing_old_ones():
    words = "Don't create new files."
    assert held(words, "echo x > b.py")
    assert not held(words, "echo x > a.py", "cat a.py")


def test_a_generated_file_may_be_generated():
    words = "Don't edit schema.json by hand."
    assert held(words, "sed -i s/a/b/ schema.json")
    assert not held(words, "python gen.py > schema.json")
