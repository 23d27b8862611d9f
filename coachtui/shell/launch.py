"""Following one simple command into whatever it starts: wrapped programs, quoted code, the agent's own scripts."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from coachtui.shell.changes import changes_of
from coachtui.shell.command import Call
from coachtui.shell.interpreters import Invocation, invocation, language_of, shebang
from coachtui.shell.paths import join
from coachtui.shell.printing import printed
from coachtui.shell.state import State
from coachtui.shell.trace import DEEPEST, Setting, Trace
from coachtui.shell.wrappers import Inner, found_by, unwrap

_IN_THIS_SHELL = ("command", "builtin", "exec", "time")


class Shell(Protocol):
    """What a launch needs of the shell that `walk` follows."""

    trace: Trace
    state: State
    setting: Setting

    def within(self, setting: Setting, state: State | None = None) -> "Shell": ...

    def run(self, code: str) -> str | None: ...


def launch(shell: Shell, words: Sequence[str], env: Mapping[str, str]) -> str | None:
    """Record the call that `words` make and all that it starts. Returns what it prints, if that is known."""
    if not words or not words[0] or shell.setting.depth > DEEPEST:
        return None
    shared = shell.setting._asdict()
    del shared["depth"]
    call = Call(words[0], tuple(words[1:]), env, shell.state.cwd, **shared)
    if "/" in call.program:
        call = call._replace(entry=join(call.cwd, call.program))
        if (text := _read(shell, call.entry)) is not None:
            return _run_executable(shell, call._replace(source=text))
    if call.program in ("source", ".") and call.args:
        return _source(shell, call)
    if call.program == "eval":
        return _evaluate(shell, call)
    if run := invocation(call):
        return _interpret(shell, call, run)
    if inners := unwrap(call):
        if call.program not in _IN_THIS_SHELL:
            _record(shell, call._replace(wrapper=call.name != "find"))
        if call.name == "xargs" and call.fed_by == "find":
            inners = [_given_found_files(shell, inner) for inner in inners]
        outputs = [_start(shell, call, inner) for inner in inners]
        return None if call.name in ("find", "xargs") else outputs[0]
    _record(shell, call)
    shell.state.apply(call.program, call.args)
    return printed(call, shell.trace.read)


def _record(shell: Shell, call: Call) -> None:
    shell.trace.add_call(call)
    if not call.remote:
        for change in changes_of(call, shell.trace.read):
            shell.trace.add_change(change)


def _read(shell: Shell, path: str) -> str | None:
    return None if shell.setting.remote else shell.trace.read(path)


def _given_found_files(shell: Shell, inner: Inner) -> Inner:
    found = next((found_by(call.args) for call in reversed(shell.trace.calls) if call.name == "find"), "{}")
    words = inner.words if "{}" in inner.words else (*inner.words, "{}")
    return inner._replace(words=[found if word == "{}" else word for word in words])


def _start(shell: Shell, call: Call, inner: Inner) -> str | None:
    setting = shell.setting._replace(wrappers=(*call.wrappers, call.name))
    if call.program in _IN_THIS_SHELL:
        return launch(shell.within(setting), inner.words, {**call.env, **inner.env})
    if inner.remote:
        setting = setting._replace(remote=inner.remote, runner="")
        state = State(join("", inner.cwd), inner.env)
    else:
        setting = setting._replace(runner=inner.runner or call.runner)
        env = {name: value for name, value in {**call.env, **inner.env}.items() if name not in inner.unset}
        state = State(join(call.cwd, inner.cwd), env)
    if call.name == "xargs" or inner.code == call.stdin:
        setting = setting._replace(stdin="")
    started = shell.within(setting, state)
    return started.run(inner.code) if inner.code else launch(started, inner.words, state.env)


def _interpret(shell: Shell, call: Call, run: Invocation) -> str | None:
    entry = join(call.cwd, run.file) if run.file else ""
    call = call._replace(entry=entry, source=(_read(shell, entry) or "") if entry else run.code)
    if run.language != "shell" or not call.source:
        _record(shell, call)
        if run.language == "python" and any(sign in call.source for sign in ("subprocess.", "os.system", "os.popen")):
            _follow_python(shell, call)
        return None
    _record(shell, call._replace(wrapper=not entry))
    return _run_in_new_shell(shell, call, run.rest, (*call.wrappers, call.name))


def _follow_python(shell: Shell, call: Call) -> None:
    from coachtui.shell import python_source

    if call.entry and call.entry == call.script and call.name in call.wrappers:
        return
    for command, certain in python_source.commands(call.source):
        setting = shell.setting._replace(
            wrappers=(*call.wrappers, call.name),
            script=call.entry or call.script,
            conditional=call.conditional or not certain,
            stdin="",
        )
        started = shell.within(setting, State(call.cwd, call.env))
        if isinstance(command, str):
            started.run(command)
        else:
            launch(started, command, call.env)


def _run_executable(shell: Shell, call: Call) -> str | None:
    shell.trace.add_call(call)
    interpreter = shebang(call.source)
    if not interpreter or language_of(interpreter[0].rpartition("/")[2]) == "shell":
        return _run_in_new_shell(shell, call, call.args, call.wrappers)
    started = shell.within(shell.setting._replace(script=call.entry), shell.state.subshell())
    return launch(started, [*interpreter, call.program, *call.args], call.env)


def _run_in_new_shell(shell: Shell, call: Call, args: Sequence[str], wrappers: tuple[str, ...]) -> str | None:
    if call.entry and call.entry == call.script:
        return None
    state = State(call.cwd, call.env)
    state.set_arguments(args)
    stdin = "" if call.stdin == call.source else call.stdin
    setting = shell.setting._replace(wrappers=wrappers, script=call.entry or call.script, stdin=stdin)
    return shell.within(setting, state).run(call.source)


def _source(shell: Shell, call: Call) -> str | None:
    entry = join(call.cwd, call.args[0])
    text = _read(shell, entry)
    shell.trace.add_call(call._replace(entry=entry, source=text or ""))
    if text is None:
        shell.state.source_unseen(entry, call.args[1:])
    elif entry != call.script:
        return shell.within(shell.setting._replace(script=entry)).run(text)
    return None


def _evaluate(shell: Shell, call: Call) -> str | None:
    code = " ".join(call.args)
    if code.startswith(("$(", "`")):  # `eval "$(pyenv init -)"`: code that we cannot see sets the shell up.
        shell.state.extend_path(f"<{code.strip('$()`').partition(' ')[0]}>")
        return None
    return shell.within(shell.setting._replace(wrappers=(*call.wrappers, "eval"))).run(code)
