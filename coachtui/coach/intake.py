"""Turns an event into a step: understands it, journals it, and follows the session's state."""

import time
from typing import NamedTuple

from coachtui import events
from coachtui.coach.cleaning import clean_info
from coachtui.coach.files import Files, as_on_disk
from coachtui.coach.trees import Locate, by_name, trees_of
from coachtui.events import Action, Event, Finish, Instructions, Result, SessionInfo, UserMessage
from coachtui.exact import triggers
from coachtui.lessons.view import LOADED
from coachtui.memory.journal import Run
from coachtui.memory.store import Store
from coachtui.shell import git, paths
from coachtui.shell.command import Call, Command
from coachtui.shell.output import diagnostics_of, failure_of
from coachtui.shell.parse import parse
from coachtui.steps import entities
from coachtui.steps.step import Scene, Step, top_of
from coachtui.steps.stored import findings_of, scene_data, scene_from

_MAX_AHEAD = 12


class _Reading(NamedTuple):
    command: Command
    seeds: tuple[str, ...]
    scene: Scene
    action: Action
    scripts: dict[str, str | None]
    """The files that the parser asked for, and what they held."""


class Intake:
    """All that it knows of the session is in the store."""

    def __init__(self, store: Store, info: SessionInfo, locate: Locate | None = None) -> None:
        """`locate` is given where the session's files are on this machine."""
        self._store = store
        self._locate = locate
        self._journal = store.journal
        self._info = clean_info(info)
        self.session = self._info.id
        self._files = Files(store.journal, self._info.id)
        # Spares a long-lived process a second parse at the result. Checked before use, so it changes no decision.
        self._readings: dict[str, _Reading] = {}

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
            step = self._understand_action(step, event)
        elif isinstance(event, Result):
            step = self._understand_result(step, event)
        elif isinstance(event, Instructions | Finish):
            trees = trees_of([step.scene.root], self._locate or by_name(step.scene.root), step.scene.root)
            step = step._replace(scene=step.scene._replace(trees=trees))
        if isinstance(event, Finish):
            step = step._replace(entities=(entities.FINISH,), seeds=(entities.FINISH,))
        error = step.failure.line if step.failure else ""
        step = step._replace(seq=journal.append(info.id, step.number, event, at, findings_of(step), error))
        self._follow(step, known)
        return step

    def _scene(self, agent: str, known: SessionInfo) -> Scene:
        kept = self._journal.state(known.id, f"scene:{agent}")
        first = Scene(known.cwd, known.cwd, machine=known.machine, branch=known.branch, host=known.host)
        scene = scene_from(kept) if kept else first
        # A live host looks the branch up afresh for each event; a log knows only the first.
        return scene._replace(branch=self._info.branch) if self._info.machine and self._info.branch else scene

    def _scene_of(self, seq: int) -> Scene:
        return scene_from(self._journal.findings(seq).get("scene", {}))

    def _understand_action(self, step: Step, action: Action) -> Step:
        scene, ahead = step.scene, Command()
        for record in self._journal.unanswered(step.session, _MAX_AHEAD):
            if isinstance(record.event, Action) and record.event.agent == action.agent:
                began = self._scene_of(record.seq)
                command = self._read(record.event, began, ahead).command
                ahead = Command(ahead.calls + command.calls, ahead.changes + command.changes)
                scene = self._moved(scene, began, command)
        if action.cwd:
            scene = scene._replace(cwd=paths.join(scene.cwd, action.cwd))
        step = self._understand(step._replace(scene=scene, ahead=ahead), action)
        command = step.command
        if self._locate:
            command = command._replace(changes=tuple(map(as_on_disk, command.changes)))
        files = (*(change.path for change in command.changes), *(paths.join(scene.cwd, path) for path in action.paths))
        folders = (scene.root, scene.cwd, *map(_folder_of, command.calls), *(path.rpartition("/")[0] for path in files))
        trees = trees_of(folders, self._locate or by_name(scene.root), scene.root)
        seeds = (*step.seeds, *triggers.of_step(action, command))
        return step._replace(command=command, scene=scene._replace(trees=trees), seeds=seeds)

    def _understand_result(self, step: Step, result: Result) -> Step:
        number, action, found = self._journal.proposal(step.session, result.id) or (0, None, {})
        if not isinstance(action, Action):
            return step
        step = self._understand(step._replace(number=number, scene=scene_from(found.get("scene", {}))), action)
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

    def _understand(self, step: Step, action: Action) -> Step:
        command, seeds, *_ = self._read(action, step.scene, step.ahead)
        return step._replace(
            action=action,
            command=command,
            own=frozenset(change.path for change in command.changes if self._files.is_own(change.path)),
            entities=tuple(dict.fromkeys([*seeds, *entities.behind_scripts(command)])),
            seeds=seeds,
        )

    def _read(self, action: Action, scene: Scene, ahead: Command) -> _Reading:
        scripts: dict[str, str | None] = {}

        def script(path: str) -> str | None:
            coming = [change for change in ahead.changes if change.path == path][-1:]
            scripts[path] = coming[0].content if coming else self._files.text(path)
            return scripts[path]

        old = self._readings.pop(action.id, None)
        if action.tool != events.SHELL:
            command = Command((), self._files.changes_by_tool(action, scene.cwd), cwd=scene.cwd, env=scene.env)
            is_known = old and (old.action, old.scene, old.command) == (action, scene._replace(trees=()), command)
            seeds = old.seeds if old and is_known else entities.in_view(action, command, scene)
            reading = _Reading(command, seeds, scene, action, scripts)
        elif (
            old
            and (old.action, old.scene) == (action, scene._replace(trees=()))
            and all(script(p) == t for p, t in old.scripts.items())
        ):
            reading = old
        else:
            command = parse(action.command, scene.cwd, scene.env, script)
            reading = _Reading(command, entities.in_view(action, command, scene), scene, action, scripts)
        self._readings[action.id] = reading
        if len(self._readings) > _MAX_AHEAD * 2:
            del self._readings[next(iter(self._readings))]
        return reading

    def _follow(self, step: Step, known: SessionInfo) -> None:
        run = Run(step.seq, step.session, step.failure.signature if step.failure else "")
        if isinstance(step.event, UserMessage):
            self._journal.count([entities.USER], run)
        elif isinstance(step.event, Instructions):
            loaded = {**(self._journal.state(step.session, LOADED) or {}), step.event.path: top_of(step.scene)}
            self._journal.keep(step.session, LOADED, loaded)
        elif isinstance(step.event, Action):
            for script, used in entities.script_links(step.command):
                self._store.graph.link(script, used, step.session, step.seq)
        elif step.action and step.result and step.result.outcome != "refused":
            if step.action.tool == events.SHELL:
                self._follow_shell(step, step.action, step.result, known)
            if step.action.tool == events.SHELL or not step.failure:
                self._files.remember(step)
            self._journal.count([entities.ANY, *step.entities, *triggers.of_runs(step.command)], run)

    def _follow_shell(self, step: Step, action: Action, result: Result, known: SessionInfo) -> None:
        before = self._scene(action.agent, known)
        after = self._moved(before, step.scene, step.command)
        lost = step.failure is not None and "cd: " in step.failure.line
        after = after._replace(
            cwd=before.cwd if lost else after.cwd,
            branch=git.branch_after(step.command, result.output, result.exit_code, before.branch),
        )
        if after != before:
            self._journal.keep(step.session, f"scene:{action.agent}", scene_data(after))

    def _moved(self, scene: Scene, began: Scene, command: Command) -> Scene:
        """The session's scene after a command, as far as this host's shell remembers anything."""
        return scene._replace(
            cwd=command.cwd if self._info.keeps_cwd and command.cwd != began.cwd else scene.cwd,
            env=command.env if self._info.keeps_env and command.env != began.env else scene.env,
        )


def _folder_of(call: Call) -> str:
    return git.subcommand(call)[2] if call.name == "git" else call.cwd
