"""Turns an event into a step: redacts it, understands it, journals it, and follows the session's state."""

import time
from typing import Any

from coachtui import events
from coachtui.events import Action, Event, Finish, Instructions, Result, SessionInfo, UserMessage
from coachtui.memory.journal import Run
from coachtui.memory.redaction import redact, redact_data
from coachtui.memory.store import Store
from coachtui.shell import git, paths
from coachtui.shell.command import Change, Command
from coachtui.shell.output import diagnostics_of, failure_of
from coachtui.shell.parse import parse
from coachtui.signals import entities
from coachtui.signals.step import Scene, Step
from coachtui.signals.stored import findings_of, scene_data
from coachtui.text import head_and_tail

MAX_OUTPUT = 12_000
MAX_TEXT = 100_000
MAX_DEPTH = 20
# Redaction sees this much more than is kept, so that a cut cannot part a secret from the name that gives it away.
_MARGIN = 4_000


def _cleaned(text: str, limit: int) -> str:
    if len(text) <= limit:
        return redact(text)
    half = limit // 2
    head, tail = redact(text[: half + _MARGIN])[:half], redact(text[-half - _MARGIN :])[-half:]
    return f"{head}\n[… {len(text) - limit} characters cut …]\n{tail}"


def _bounded(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return head_and_tail(value, MAX_TEXT)
    if depth > MAX_DEPTH:
        return "…"
    if isinstance(value, dict):
        return {str(key): _bounded(item, depth + 1) for key, item in list(value.items())[:1000]}
    if isinstance(value, list | tuple):
        return [_bounded(item, depth + 1) for item in value[:1000]]
    return value if value is None or isinstance(value, int | float) else str(value)


def clean(event: Event) -> Event:
    """The event as it may be written or sent: bounded, and without secrets."""
    match event:
        case Action():
            return event._replace(
                command=_cleaned(event.command, MAX_TEXT),
                paths=tuple(redact(path) for path in event.paths),
                args=redact_data(_bounded(dict(event.args))),
                cwd=redact(event.cwd),
                thought=_cleaned(event.thought, MAX_OUTPUT),
            )
        case Result():
            output = _cleaned(event.output, MAX_OUTPUT)
            return event._replace(output=output, cut=event.cut or len(event.output) > MAX_OUTPUT)
        case UserMessage() | Instructions() | Finish():
            return event._replace(text=_cleaned(event.text, MAX_TEXT))
    return event


class Intake:
    """Keeps nothing between events: all that it knows of the session is in the store."""

    def __init__(self, store: Store, info: SessionInfo) -> None:
        self._store = store
        self._journal = store.journal
        self._info = info._replace(title=redact(info.title))

    def take(self, event: Event) -> Step:
        """Journal a cleaned event, inside the caller's transaction."""
        info, journal = self._info, self._journal
        session = journal.session(info.id)
        at = event.at or (session.updated if session and info.started else info.started) or time.time()
        if session is None:
            journal.begin(info, at)
        known = session.info if session else info
        if isinstance(event, UserMessage) and not known.title:
            journal.begin(known._replace(title=" ".join(event.text[:400].split())[:80]), at)
        step = Step(0, info.id, (session.steps if session else 0) + 1, at, event, self._scene(event.agent, known))
        if isinstance(event, Action):
            cwd = paths.join(step.scene.cwd, event.cwd) if event.cwd else step.scene.cwd
            step = self._understand(step._replace(scene=step.scene._replace(cwd=cwd)), event)
        elif isinstance(event, Result):
            step = self._understand_result(step, event)
        elif isinstance(event, Finish):
            step = step._replace(entities=(entities.FINISH,), seeds=(entities.FINISH,))
        error = step.failure.line if step.failure else ""
        step = step._replace(seq=journal.append(info.id, step.number, event, at, findings_of(step), error))
        self._follow(step)
        return step

    def _scene(self, agent: str, known: SessionInfo) -> Scene:
        kept = self._journal.state(known.id, f"scene:{agent}")
        scene = Scene(**kept) if kept else Scene(known.cwd, known.cwd, machine=known.machine, branch=known.branch)
        # A hook looks the branch up afresh for each event; a log knows only the first.
        return scene._replace(branch=self._info.branch) if self._info.machine and self._info.branch else scene

    def _understand(self, step: Step, action: Action) -> Step:
        scene = step.scene
        if action.tool == events.SHELL:
            command = parse(action.command, scene.cwd, scene.env, self._script)
        else:
            command = Command(changes=tuple(self._changes(action, scene.cwd)), cwd=scene.cwd, env=scene.env)
        seeds = entities.in_view(action, command, scene)
        return step._replace(
            action=action,
            command=command,
            own=frozenset(change.path for change in command.changes if self._file(change.path).get("own")),
            entities=tuple(dict.fromkeys([*seeds, *entities.behind_scripts(command)])),
            seeds=seeds,
        )

    def _understand_result(self, step: Step, result: Result) -> Step:
        proposed = self._journal.call(step.session, result.id)
        if proposed is None or not isinstance(proposed.event, Action):
            return step
        scene = Scene(**self._journal.findings(proposed.seq)["scene"])
        step = self._understand(step._replace(number=proposed.number, scene=scene), proposed.event)
        diagnostics = diagnostics_of(step.command, result)
        failure = failure_of(step.command, result, diagnostics)
        error = (f"error:{failure.signature}",) if failure else ()
        return step._replace(
            result=result,
            diagnostics=diagnostics,
            failure=failure,
            entities=step.entities + error,
            seeds=step.seeds + error,
        )

    def _file(self, path: str) -> dict[str, Any]:
        return self._journal.state(self._info.id, f"file:{path}") or {}

    def _script(self, path: str) -> str | None:
        return self._file(path).get("text")

    def _changes(self, action: Action, cwd: str) -> list[Change]:
        files = [paths.join(cwd, path) for path in action.paths]
        if action.tool == events.WRITE:
            content = action.args.get("content")
            return [Change(path, "write", content if isinstance(content, str) else None) for path in files]
        if action.tool == events.EDIT:
            return [Change(path, "edit", _edited(self._script(path), action)) for path in files]
        return []

    def _follow(self, step: Step) -> None:
        run = Run(step.seq, step.session, step.failure.signature if step.failure else "")
        if isinstance(step.event, UserMessage):
            self._journal.count([entities.USER], run)
        elif isinstance(step.event, Action):
            for script, used in entities.script_links(step.command):
                self._store.graph.link(script, used, step.session, step.seq)
        elif step.action and step.result and step.result.outcome != "refused":
            if step.action.tool == events.SHELL:
                self._move(step, step.action, step.result)
            if step.action.tool == events.SHELL or not step.failure:
                self._remember_files(step)
            self._journal.count([*entities.acts(step.command), *step.entities], run)

    def _move(self, step: Step, action: Action, result: Result) -> None:
        before = self._scene(action.agent, self._info)
        lost = step.failure is not None and "cd: " in step.failure.line
        moved = self._info.keeps_cwd and not lost and step.command.cwd != step.scene.cwd
        after = before._replace(
            root=step.scene.root,
            cwd=step.command.cwd if moved else before.cwd,
            env=step.command.env if self._info.keeps_env else before.env,
            branch=git.branch_after(step.command, result.output, result.exit_code, before.branch),
        )
        if after != before:
            self._journal.keep(step.session, f"scene:{action.agent}", scene_data(after))

    def _remember_files(self, step: Step) -> None:
        for path, how, content in step.command.changes[:200]:
            old = self._file(path)
            if not old and how != "write":
                continue
            if how == "append":
                content = old["text"] + content if content and old.get("text") is not None else None
            # A file that the agent wrote without ever having named it before is taken to be new.
            own = old["own"] if old else not self._journal.runs(f"path:{path}", step.seq, 1, step.session)
            self._journal.keep(step.session, f"file:{path}", {"own": own, "text": content and content[:MAX_TEXT]})


def _edited(text: str | None, action: Action) -> str | None:
    """A known file's text after a replacing edit, whatever the host calls the two arguments."""
    old = next((value for name, value in action.args.items() if name.startswith("old")), None)
    new = next((value for name, value in action.args.items() if name.startswith("new")), None)
    if text is not None and isinstance(old, str) and isinstance(new, str) and old in text:
        return text.replace(old, new)
    return None
