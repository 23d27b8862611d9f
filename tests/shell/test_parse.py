import os
import shutil
import subprocess

import pytest

from coachtui.shell.parse import parse
from coachtui.shell.paths import join


def programs(text, **options):
    return " ".join(call.program for call in parse(text, **options).calls)


def last(text, **options):
    return parse(text, **options).calls[-1]


@pytest.mark.parametrize(
    "text",
    [
        "one a 'b c' \"d e\" f\\ g && two $'x\\ty' {p,q}.c",
        "one 'it'\\''s' \"say \\\"hi\\\"\" a\\\nb",
        "one \\\n  --flag \\\n  x",
        'X=a; Y="$X b"; one $Y "$Y" "${X}z" "  $X  $X " ${Z:-fallback}',
        'one "line one\n\n  line two" "a\\b" "cost: 5$"',
        "one 2>/dev/null a >/dev/null b",
        "cat <<A >/dev/null; one\ntwo\nA\nthree",
        "cat <<A <<B >/dev/null && one\nit's\nA\n\"\nB\ntwo",
        "cat <<EOF >/dev/null\n`one a` $(two b) \\$(three)\nEOF",
        "cat <<'EOF' >/dev/null\n`one a` $(two b)\nEOF\nthree",
        "one \"$(cat <<'EOF'\nit's (odd\nEOF\n)\" && two",
        "one '<<EOF' # <<EOF\ntwo\nX=$((1 << 2))\nthree",
        "true | true | one\ntwo a\nthree && one 2>&1",
        "true | true | one # why\nfor x in a b; do two $x; done\nthree && one 2>&1",
        'f() { one "$1"; two "$@"; }; unused() { three; }; f a b',
        "(cd sub && one); two; cd sub; three",
        "pushd sub; one; popd; two; cd sub; cd -; three",
        "cd sub | one; two",
        "X=out; (X=in; one $X); two $X",
        "export X=1; Y=2; bash -c 'one $X; two $1' name first",
        "bash <<'EOF'\ncd sub\none\nEOF\ntwo",
        "echo 'one a' | sh",
        "eval 'cd sub; one'; two",
        "env A=1 nice -n 5 one -x",
        "printf '%s\\n' 'one a' 'two $1' > s.sh; echo three >> s.sh; bash s.sh b",
        "echo 'cd sub' > s.sh; . ./s.sh; one",
        "if one; then two; fi; { three; }",
        "time one a; ! two",
    ],
)
def test_calls_are_those_that_bash_makes(text, tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("one", "two", "three"):
        stub = tmp_path / name
        stub.write_text(f'#!/bin/sh\nprintf "%s\\037" {name} "$PWD" "$@" >> "$LOG"; printf "\\036" >> "$LOG"\n')
        stub.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.defpath}", "LOG": str(tmp_path / "log")}
    subprocess.run([shutil.which("bash"), "-c", text], cwd=tmp_path, env=env, capture_output=True, check=False)

    made = [record.split("\x1f")[:-1] for record in (tmp_path / "log").read_text().split("\x1e")[:-1]]
    calls = parse(text, str(tmp_path)).calls
    assert [[call.name, call.cwd, *call.args] for call in calls if call.name in ("one", "two", "three")] == made


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sudo -u www timeout -s KILL 5 sh -ec 'lsof -i | wc'", "sudo timeout sh lsof wc"),
        ("bash -euo pipefail -c 'tsc'", "bash tsc"),
        ("ls | xargs -I{} -P 4 convert {} {}.png", "ls xargs convert"),
        ("find . -exec gzip {} + -exec du {} \\;", "find gzip du"),
        ("watch -n 2 'df | tail'", "watch df tail"),
        ("exec stdbuf -oL nohup serve", "stdbuf nohup serve"),
        ("command -v rsync; which rsync; type rsync", "command which type"),
        ("echo 'rsync a b' \"or rsync\"", "echo"),
        ("diff <(sort a) <(sort b)", "sort sort diff"),
        ('V=$(uname) && [ -n "$(whoami)" ]', "uname whoami ["),
        ("case $1 in a) tic;; *) toc;; esac", "tic toc"),
        ("while read -r line; do ping $line; done < hosts", "read ping"),
        ("if true; then rake", "true rake"),
        ("uv pip list; npm test; docker ps; ssh box", "uv npm docker ssh"),
        ("bin/env up", "bin/env"),
        ("""python3 -c 'import subprocess; subprocess.run(["cmake", "."])'""", "python3 cmake"),
    ],
)
def test_programs_are_seen_through_syntax_and_wrappers(text, expected):
    assert programs(text) == expected


@pytest.mark.parametrize(
    ("text", "program", "runner", "remote"),
    [
        ("uv run --with rich -q mypy .", "mypy", "uv run --with rich", ""),
        ("uv run tool.py", "python", "uv run", ""),
        ("npx -y eslint@9 src", "eslint", "npx", ""),
        ("conda run -n lab python x.py", "python", "conda run -n lab", ""),
        ("pnpm --filter web exec vitest", "vitest", "pnpm exec", ""),
        ("bundle exec rspec", "rspec", "bundle exec", ""),
        ("nix-shell -p jq --run 'jq .'", "jq", "nix-shell", ""),
        ("ssh -p 22 me@box 'cd x && rm y'", "rm", "", "ssh box"),
        ("docker run --rm -v a:b -e A=1 alpine sh -c 'echo > y'", "echo", "", "docker alpine"),
        ("docker compose -f c.yml exec -T db psql", "psql", "", "docker db"),
        ("kubectl -n prod exec -it api -- rm -r y", "rm", "", "kubectl api"),
    ],
)
def test_runners_and_remotes(text, program, runner, remote):
    command = parse(text)
    first, inner = command.calls[0], command.calls[-1]
    assert (first.wrapper, first.runner, first.remote) == (True, "", "")
    assert (inner.program, inner.runner, inner.remote, inner.wrapper) == (program, runner, remote, False)
    assert command.changes == ()


def test_variables_reach_the_calls_that_they_are_set_for():
    command = parse("A=1 one; B=2; export C=3; two; unset C D", env={"D": "4"})
    seen = {call.program: dict(call.env) for call in command.calls}
    assert (seen["one"], seen["two"], command.env) == ({"D": "4", "A": "1"}, {"D": "4", "C": "3"}, {})


@pytest.mark.parametrize(
    "activation", [". env/bin/activate", "conda activate lab", "nvm use 22", "source ~/.profile", "PATH=/opt/b:$PATH"]
)
def test_an_activation_changes_the_path_once(activation):
    env = parse(activation).env
    assert env["PATH"].endswith(":$PATH")
    assert parse(activation, env=env).env == env


def test_deactivation_undoes_activation():
    assert parse("source v/bin/activate; conda activate a; deactivate; conda deactivate").env == {}


@pytest.mark.parametrize(
    ("text", "guarded"),
    [
        ("command -v fd >/dev/null && fd x", True),
        ("if which fd; then fd x; fi", True),
        ("fd x | head || find .", True),
        ("fd --version || echo 'not installed'", True),
        ("fd x || true", False),
        ("fd x || echo failed", False),
        ("find . || fd x", False),
        ("which rg; fd x", False),
    ],
)
def test_a_call_is_guarded_when_its_absence_is_expected(text, guarded):
    assert next(call for call in parse(text).calls if call.name == "fd").guarded is guarded


def test_fallbacks_and_branches_are_conditional():
    calls = parse("a && b || c && d; if e; then f; else g; fi").calls
    assert [call.program for call in calls if call.conditional] == ["c", "f", "g"]


@pytest.mark.parametrize(
    ("text", "silenced"), [("a 2>/dev/null", True), ("a >log 2>&1", True), ("a &>log", True), ("a 2>&1", False)]
)
def test_errors_that_go_nowhere(text, silenced):
    assert last(text).silenced is silenced


def test_the_agents_scripts_are_followed():
    files = {"t/go.sh": "#!/bin/sh\ncd ..\n./t/job\n", "t/job": "#!/usr/bin/env python3\nimport lxml\n"}
    command = parse("cd t && ./go.sh", read_script=files.get)
    assert [(call.program, call.script) for call in command.calls[2:]] == [
        ("cd", "t/go.sh"),
        ("./t/job", "t/go.sh"),
        ("python3", "t/job"),
    ]
    assert (command.calls[-1].source, command.cwd) == (files["t/job"], "t")


def test_an_interpreter_has_its_code_and_its_file():
    assert last("node -e 'f()'").source == "f()"
    assert last("python - <<E\nf()\nE").source == "f()\n"
    assert last("python -u ../x.py -c", cwd="/a/b").entry == "/a/x.py"
    assert last("sed -i s/a/b/ x.py; python x.py", read_script=lambda _: "stale").source == ""


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("a 'x; y | z'", ""),
        ("bash -c 'a && b'", ""),
        ("a;", ""),
        ("a; b", "sequence"),
        ("a | b | c\nd\ne && f 2>&1", "pipe lines and redirect"),
        ("a <<E\nx\nE", "heredoc"),
        ("a $(b) &", "substitution background"),
        ("for x in 1; do a; done", "loop"),
    ],
)
def test_shapes(text, shapes):
    assert parse(text).shapes == set(shapes.split())


@pytest.mark.parametrize(
    ("cwd", "path", "joined"),
    [("", "./a//b/", "a/b"), ("a", "..", ""), ("", "../a", "../a"), ("/r", "/x", "/x"), ("/r", "$HOME/x", "~/x")],
)
def test_join(cwd, path, joined):
    assert join(cwd, path) == joined
