"""Steps as the journal keeps them: what was worked out once, without file contents, so that history needs no parser."""

from typing import Any

from coachtui.shell.command import Call, Change, Command
from coachtui.shell.output import Failure, diagnostics_of
from coachtui.steps.step import Scene, Step

_MAX_KEPT = 80
_MAX_CALLS = 1000


def scene_data(scene: Scene) -> dict[str, Any]:
    data = {**scene._asdict(), "env": dict(scene.env)}
    return {name: value for name, value in data.items() if value}


def scene_from(data: dict[str, Any]) -> Scene:
    trees = tuple((top, ours) for top, ours in data.get("trees", ()))
    return Scene(**{**data, "trees": trees})


def findings_of(step: Step) -> dict[str, Any]:
    found: dict[str, Any] = {"scene": scene_data(step.scene)}
    if step.result:
        found["calls"] = [_call_data(call) for call in step.command.calls[:_MAX_CALLS]]
        found["changes"] = [change[:2] for change in step.command.changes[:_MAX_CALLS]]
        found["shapes"] = sorted(step.command.shapes)
        found["own"] = sorted(step.own)
        found["entities"] = step.entities
        found["failure"] = step.failure
    return found


def _call_data(call: Call) -> dict[str, Any]:
    lean = call._replace(
        stdin="", source=call.source[:1], args=tuple(arg[:400] for arg in call.args[:_MAX_KEPT]), env=dict(call.env)
    )
    return {name: value for name, value in zip(Call._fields, lean, strict=True) if value or name == "program"}


def with_findings(step: Step, found: dict[str, Any]) -> Step:
    calls = []
    for data in found.get("calls", ()):
        fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in data.items()}
        calls.append(Call(**fields))
    changes = tuple(Change(*change) for change in found.get("changes", ()))
    command = Command(tuple(calls), changes, frozenset(found.get("shapes", ())))
    return step._replace(
        scene=scene_from(found.get("scene", {})),
        command=command,
        diagnostics=diagnostics_of(command, step.result) if step.result and found.get("failure") else "",
        own=frozenset(found.get("own", ())),
        entities=tuple(found.get("entities", ())),
        failure=Failure(*found["failure"]) if found.get("failure") else None,
    )
