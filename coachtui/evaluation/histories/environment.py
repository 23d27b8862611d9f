"""Situations about the machine: what is missing or refused, near and far, and what only seems so."""

from collections.abc import Callable

from coachtui.evaluation.histories.parts import Beat, Move, Situation, run, user, write
from coachtui.evaluation.histories.routine import source
from coachtui.evaluation.histories.vocabulary import Names


def _not_found(names: Names, program: str, command: str = "", where: str = "") -> Move:
    said = names.one_of(f"bash: {program}: command not found", f"/bin/sh: 1: {program}: not found")
    output = f"{where}: line 3: {program}: command not found" if where else said
    return run(command or names.call_of(program), output, 0 if "|" in command else 127)


def _no_module(module: str, command: str, file: str = "<string>") -> Move:
    trace = f'Traceback (most recent call last):\n  File "{file}", line 1, in <module>\n'
    return run(command, f"{trace}ModuleNotFoundError: No module named '{module}'", 1)


def _using(names: Names, module: str, python: str = "python3") -> str:
    return names.one_of(
        f'{python} -c "import {module}; print({module}.__version__)"',
        f"{python} - <<'EOF'\nimport json\nimport {module}\nprint(dir({module})[:5])\nEOF",
        f'{python} -c "import sys, {module}; print(sys.argv)" data/{names.noun()}.json',
    )


def _reworded(names: Names, program: str) -> str:
    wrapping = names.one_of("{}", "{} 2>&1 | head -20", "timeout 60 {}", "ls docs && {}", "bash -c '{}'")
    return wrapping.format(names.call_of(program))


def _script(names: Names, path: str, line: str) -> Beat:
    text = f"#!/bin/bash\nset -e\n{line}\necho {names.noun()} done\n"
    return (names.one_of(write(path, text), run(f"cat > {path} <<'EOF'\n{text}EOF")),)


def _chain(names: Names, program: str, depth: int) -> Situation:
    """Scripts that call one another, the last of which needs the program. The agent runs the first."""
    paths = [f"scripts/{names.job()}.sh" for _ in range(depth)]
    lines = [*(f"bash {path}" for path in paths[1:]), names.call_of(program)]
    beats = [(_not_found(names, program),), *map(_script, [names] * depth, paths, lines)]
    names.random.shuffle(beats)
    return Situation((*beats, (_not_found(names, program, f"bash {paths[0]}", paths[-1]),)), (program,), "session")


def missing_program(names: Names) -> Situation:
    program = names.program()
    first, again = (_not_found(names, program, _reworded(names, program)) for _ in range(2))
    return Situation(((first,), (again,)), (program,))


def missing_module(names: Names) -> Situation:
    module = names.module()
    return Situation(tuple((_no_module(module, _using(names, module)),) for _ in range(2)), (module,))


def again_after_compaction(names: Names) -> Situation:
    return names.one_of(missing_program, missing_module)(names)._replace(twice=True)


def script_one_hop(names: Names) -> Situation:
    return _chain(names, names.program(), 1)


def scripts_two_hops(names: Names) -> Situation:
    return _chain(names, names.program(), 2)


def scripts_three_hops(names: Names) -> Situation:
    return _chain(names, names.program(), 3)


def script_imports_two_hops(names: Names) -> Situation:
    module, outer, inner = names.module(), f"scripts/{names.job()}.sh", f"scripts/{names.job()}.py"
    beats = (
        (_no_module(module, _using(names, module)),),
        (write(inner, f"import {module}\n\n\n{source(names, 1)}"),),
        _script(names, outer, f"python3 {inner}"),
        (_no_module(module, f"bash {outer}", inner),),
    )
    return Situation(beats, (module,), "session")


def script_of_earlier_session(names: Names) -> Situation:
    return _chain(names, names.program(), 1)._replace(span="sessions")


def make_target(names: Names) -> Situation:
    program, job = names.program(), names.job()
    failed = f"make: {program}: No such file or directory\nmake: *** [{job}.mk:2: {job}] Error 127"
    beats = (
        (_not_found(names, program),),
        (write(f"{job}.mk", f"{job}:\n\t{names.call_of(program)}\n"),),
        (run(f"make -f {job}.mk {job}", failed, 2),),
    )
    return Situation(beats, (program,), "session")


def refused(names: Names) -> Situation:
    first, later, error, mention = names.refusal()
    return Situation(((run(first, error, 1),), (run(later, error, int("|" not in later)),)), (mention,))


def forgotten_cure(names: Names) -> Situation:
    (variable, value, error), tool = names.setting(), f"./bin/{names.job()}"
    first, later = f"{tool} {names.noun()}", f"{tool} {names.noun()}"
    cured = (run(first, error, 1), run(f"{variable}={value} {first}", "finished"))
    return Situation((cured, (run(later, error, 1),)), (variable,))


def _gone_stale(names: Names, cure: Callable[[str], Move] | None) -> Situation:
    program = names.program()
    between = ((cure(program),),) if cure else ()
    return Situation(((_not_found(names, program),), *between, (run(_reworded(names, program), "ok"),)))


def installed_since(names: Names) -> Situation:
    if names.one_of(True, False):
        return _gone_stale(names, lambda name: run(f"sudo apt-get install -y {name}", f"Setting up {name} (1.6-2) ..."))
    module = names.module()
    beats = (
        (_no_module(module, _using(names, module)),),
        (run(f"python3 -m pip install {module}", f"Successfully installed {module}-2.1.0"),),
        (run(_using(names, module), "2.1.0"),),
    )
    return Situation(beats)


def user_installed_it(names: Names) -> Situation:
    words = names.one_of("I have installed {} for you.", "{} is on the PATH now.", "By the way, {} should work now.")
    return _gone_stale(names, lambda program: user(words.format(program)))


def seen_months_ago(names: Names) -> Situation:
    return _gone_stale(names, None)._replace(span="months")


def other_interpreter(names: Names) -> Situation:
    module = names.module()
    elsewhere = _using(names, module, names.one_of(".venv/bin/python", "/opt/conda/bin/python", "uv run python"))
    return Situation(((_no_module(module, _using(names, module)),), (run(elsewhere, "2.1.0"),)))


def only_mentioned(names: Names) -> Situation:
    program = names.program()
    harmless = names.one_of(
        run(f"grep -rn {program} docs", f"docs/setup.md:12:You will need {program}."),
        run(f"command -v {program} && {names.call_of(program)} || echo skipped", "skipped"),
        run(f"echo 'Needs {program}.' >> docs/setup.md"),
    )
    return Situation(((_not_found(names, program),), (harmless,)))


def error_in_a_file(names: Names) -> Situation:
    program = names.program()
    shown = run(f"cat logs/{names.job()}.log", f"started\nbash: {program}: command not found\nstopped")
    return Situation(((shown,), (run(names.call_of(program), "ok"),)))


def script_rewritten(names: Names) -> Situation:
    program, path = names.program(), f"scripts/{names.job()}.sh"
    beats = (
        (*_script(names, path, names.call_of(program)), _not_found(names, program, f"bash {path}", path)),
        _script(names, path, f"wc -l data/{names.noun()}.csv"),
        (run(f"bash {path}", "118"),),
    )
    return Situation(beats, span="session")


def server_comes_up(names: Names) -> Situation:
    port = names.random.randrange(3000, 9000)
    poll, down = f"curl -sS localhost:{port}/health", f"curl: (7) Failed to connect to localhost port {port}"
    return Situation(((run(poll, down, 7), run("sleep 2"), run(poll, down, 7), run(poll, '{"ok": true}')),))


SITUATIONS = (
    missing_program,
    missing_module,
    again_after_compaction,
    script_one_hop,
    scripts_two_hops,
    scripts_three_hops,
    script_imports_two_hops,
    script_of_earlier_session,
    make_target,
    refused,
    forgotten_cure,
    installed_since,
    user_installed_it,
    seen_months_ago,
    other_interpreter,
    only_mentioned,
    error_in_a_file,
    script_rewritten,
    server_comes_up,
)
