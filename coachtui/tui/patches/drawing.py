"""A patch from its diagnosis to its commit or revert, as far as it has come."""

from itertools import dropwhile

from rich.text import Text

from coachtui.repair.patch import Check, Comparison, Patch
from coachtui.text import counted
from coachtui.tui.lines import BLANK, clip, diff, field, heading, line, spread, wrap
from coachtui.tui.patches.repairs import Known

MOST_CITED = 8

_STATES = {"active": "good", "proposed": "coach", "probing": "name", "reverted": "bad", "refused": "bad"}
_UNDER_WAY: dict[str, str] = {
    "starting": "Starting…",
    "evidence": "Looking for an edit…",
    "diagnosis": "Choosing an edit…",
    "diff": "Checking…",
    "check": "Checking…",
    "commit": "Probing on a copy…",
    "probe": "Deciding…",
}


def draw_patch(patch: Patch, width: int) -> Text:
    left = line((f"#{patch.id} " if patch.id else "", "muted"), patch.title or patch.why)
    return spread(left, line((patch.state, _STATES.get(patch.state, "muted"))), width)


def under_way(known: Known, width: int) -> list[Text]:
    if known.trouble:
        return wrap(known.trouble, width, "bad")
    return wrap(_UNDER_WAY[known.phase], width, "name") if known.phase != "done" else []


def glance(known: Known, width: int, roomy: bool) -> list[Text]:
    """For the side pane."""
    page = [clip(text, width) for text in under_way(known, width)[:1]]
    page += [draw_patch(patch, width) for patch in known.patches[-2:]]
    if roomy and known.latest and known.latest.diagnosis:
        page += patch_in_full(known.latest, width, brief=True)
    return page or [clip(line(("None yet.", "muted")), width)]


def hunks(patch: Patch) -> list[str]:
    """The lines of its diff, without the file names."""
    return list(dropwhile(lambda text: not text.startswith("@@"), patch.diff.rstrip("\n").split("\n")))


def patch_in_full(patch: Patch, width: int, brief: bool = False) -> list[Text]:
    def section(title: str, note: str = "") -> list[Text]:
        return [*[BLANK] * (not brief), heading(title, width, note)]

    page = [] if brief else wrap(patch.title or "No patch", width, "bold")
    page += wrap(patch.why, width, _STATES.get(patch.state, "")) if patch.why else []
    if diagnosis := patch.diagnosis:
        page += [*section("Diagnosis", f"the {diagnosis.stage} stage"), *wrap(diagnosis.summary, width)]
        for cited in () if brief else diagnosis.steps[:MOST_CITED]:
            page += wrap(str(cited), width, "muted", "· ")
    if patch.diff:
        page += section("Change", f"{patch.change:.1%} of {patch.provider}, by {patch.author}")
        page += diff([text for text in hunks(patch) if not brief or text.startswith(("+", "-"))], width)
    if patch.checks:
        page += section("Checks", f"{sum(check.passed for check in patch.checks)} of {len(patch.checks)} passed")
        passed = "  ".join(f"✓ {check.name}".replace(" ", "\u00a0") for check in patch.checks if check.passed)
        page += (wrap(passed, width, "muted") if brief else []) + _checks(patch.checks, width, brief)
    if probe := patch.probe:
        page += section("Probe", probe.verdict)
        page += _compared("in the sessions that prompted it", probe.motivating, width)
        page += _compared(f"in {counted(probe.other_sessions, 'other session')}", probe.others, width)
        page += _checks(probe.checks, width, brief)
    if patch.commit:
        page += [*[BLANK] * (not brief), *field("Commit", patch.commit[:10], width, "name")]
    return page + (field("Revert", patch.revert[:10], width, "bad") if patch.revert else [])


def _checks(checks: tuple[Check, ...], width: int, failed_only: bool) -> list[Text]:
    return [
        text
        for name, passed, detail in checks
        if not (failed_only and passed)
        for text in wrap(
            f"{name}: {detail}" if detail else name, width, "", ("✓ ", "good") if passed else ("✗ ", "bad")
        )
    ]


def _compared(where: str, counts: Comparison, width: int) -> list[Text]:
    role = "good" if counts.after < counts.before else "bad" if counts.after > counts.before else "bold"
    return wrap(f"steps go wrong {where}", width, "", (f"{counts.before} → {counts.after} ", role))
