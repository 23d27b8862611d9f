"""A patch as far as it has come: what it holds or lets through, the probe's word on that, and then its code."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile

from rich.text import Text

from coachtui.repair import behaviour
from coachtui.repair.labels import place_of
from coachtui.repair.patch import Check, Patch, Shift
from coachtui.text import one_line
from coachtui.tui.lines import BLANK, clip, diff, field, heading, line, shortened, spread, wrap
from coachtui.tui.repairs import Known
from coachtui.tui.widgets.choices import Sheet

_STATES = {"active": "good", "proposed": "coach", "probing": "name", "reverted": "bad", "refused": "bad"}
_OUTCOMES = {"better": ("✓ ", "good"), "worse": ("✗ ", "bad"), "unknown": ("? ", "muted")}
_UNDER_WAY: dict[str, str] = {
    "starting": "Starting…",
    "carried": "Probing earlier patches again…",
    "evidence": "Looking for an edit…",
    "diagnosis": "Choosing an edit…",
    "diff": "Checking…",
    "check": "Checking…",
    "commit": "Probing on a copy…",
    "probe": "Deciding…",
}


def state_of(patch: Patch) -> str:
    return "unconfirmed" if patch.lacks_evidence else patch.state


def draw_patch(patch: Patch, width: int) -> Text:
    left = line((f"#{patch.id} " if patch.id else "", "muted"), patch.title or patch.why)
    return spread(left, line((state_of(patch), _STATES.get(state_of(patch), "muted"))), width)


def under_way(known: Known, width: int) -> list[Text]:
    if known.trouble:
        return wrap(known.trouble, width, "bad")
    return wrap(_UNDER_WAY[known.phase], width, "name") if known.phase != "done" else []


def glance(known: Known, width: int, roomy: bool) -> list[Text]:
    """For the side pane."""
    page = [clip(text, width) for text in under_way(known, width)[:1]]
    page += [draw_patch(patch, width) for patch in known.patches[-2:]]
    if roomy and (patch := known.latest) and patch.diagnosis:
        page += [*summary(patch, width), *diff([text for text in hunks(patch) if text.startswith(("+", "-"))], width)]
    return page or [clip(line(("None yet.", "muted")), width)]


def summary(patch: Patch, width: int) -> list[Text]:
    """What it does, without the steps."""
    groups = behaviour.grouped(patch.shifts).items()
    return _note(patch, width) + [text for sentence, shifts in groups for text in _sentence(sentence, shifts[0], width)]


def at_a_step(patch: Patch, shift: Shift, width: int) -> list[Text]:
    """For the step's own pane."""
    does = {True: "speak here" if shift.after else "hold this step", False: "keep quiet here"}[shift.speaks]
    text = f"With patch #{patch.id} ({patch.state}) the coach would {does}. p shows the patch."
    return wrap(text, width, "", ("┃ ", "name"), ("┃ ", "name"))


def hunks(patch: Patch) -> list[str]:
    """The lines of its diff, without the file names."""
    return list(dropwhile(lambda text: not text.startswith("@@"), patch.diff.rstrip("\n").split("\n")))


def patch_in_full(patch: Patch, steps: Sequence[Shift], names: Mapping[str, str], width: int) -> Sheet[Shift]:
    """Each step can be chosen. `names` are the sessions' titles."""
    sheet = Sheet[Shift](wrap(patch.title or "No patch", width, "bold"))
    sheet.add([*_standing(patch, width), *_note(patch, width)])
    groups = behaviour.grouped(steps) if patch.shifts else {}
    for sentence, shifts in groups.items():
        sheet.add([BLANK, *_sentence(sentence, shifts[0], width)])
        for shift in shifts:
            sheet.add(_step(shift, width, names), shift)
    if steps and not groups:
        sheet.add([BLANK, heading("Meant for" if patch.edit else "Looked at", width, steps[0].about)])
        for shift in steps:
            sheet.add(_step(shift, width, names), shift)
    sheet.add(_proof(patch, width))
    return sheet


def _standing(patch: Patch, width: int) -> list[Text]:
    if patch.lacks_evidence:
        text = f"Not in force, for {patch.why}. Press a to probe it again when there are more sessions."
        return wrap(text, width, "coach")
    if patch.state == "proposed":
        text = behaviour.UNCONFIRMED if patch.unconfirmed else "Press a, and it is tried on your other sessions."
        return wrap(f"Not in force yet. {text}", width, "coach")
    if patch.state == "active":
        return wrap("In force. Press r to take it back.", width, "good")
    return wrap(patch.why[:1].upper() + patch.why[1:], width, _STATES.get(patch.state, "")) if patch.why else []


def _note(patch: Patch, width: int) -> list[Text]:
    note = patch.diagnosis.note if patch.diagnosis and patch.edit else ""
    return wrap(f"{'The model says: ' * patch.by_model}{note}", width) if note else []


def _sentence(sentence: str, shift: Shift, width: int) -> list[Text]:
    return wrap(sentence, width, "", _OUTCOMES[shift.outcome])


def _step(shift: Shift, width: int, names: Mapping[str, str]) -> list[Text]:
    name = names.get(shift.session)
    place = f"{one_line(name, 30)}, step {shift.number}" if name else place_of(shift)
    action, _, error = shift.label.partition(" → ")
    rows = [spread(line("  ", action), line((place, "muted")), width)]
    return rows + (shortened(error, width, 1, "muted", "    → ") if error else [])


def _proof(patch: Patch, width: int) -> list[Text]:
    page = []
    if probe := patch.probe:
        page += [BLANK, heading("Probe", width, probe.verdict), *_checks(probe.checks, width)]
    if patch.diff:
        page += [BLANK, heading("Code", width, f"{patch.change:.1%} of {patch.provider}, by {patch.author}")]
        if patch.diagnosis:
            page += wrap(f"The {patch.diagnosis.stage} stage: {patch.diagnosis.summary}", width, "muted")
        page += diff(hunks(patch), width)
    if patch.checks:
        failed = tuple(check for check in patch.checks if not check.passed)
        page += _checks(failed or (Check(f"{len(patch.checks)} checks of the code", True),), width)
    if patch.commit:
        page += [BLANK, *field("Commit", patch.commit[:10], width, "name")]
    return page + (field("Revert", patch.revert[:10], width, "bad") if patch.revert else [])


def _checks(checks: tuple[Check, ...], width: int) -> list[Text]:
    return [
        text
        for name, passed, detail in checks
        for text in wrap(f"{name}: {detail}" if detail else name, width, "", _OUTCOMES["better" if passed else "worse"])
    ]
