"""Scores a candidate on the sessions that are shown and on the reference scenes, and gives up once it has lost."""

from collections.abc import Collection
from typing import NamedTuple

from coachtui.coach.loading import Provider
from coachtui.repair import behaviour
from coachtui.repair.agent.candidates import Candidate
from coachtui.repair.agent.slack import Slack, slack_of
from coachtui.repair.agent.suspects import Inquiry, Suspect
from coachtui.repair.code import Code
from coachtui.repair.evidence import MARKED_MISSED
from coachtui.repair.patch import Shift
from coachtui.repair.reference.stage import ALL, BASIC, Reference
from coachtui.repair.rehearsal import Rehearsal


class Score(NamedTuple):
    merit: tuple[int, int]
    """What it gains, and then how few other steps it disturbs."""
    soundness: tuple[int, int]
    """The scenes that it puts right, and then how few names it leaves unused: those show that code is missing."""
    shifts: tuple[Shift, ...]
    fixed: tuple[int, ...]
    is_perfect: bool


class Judge:
    def __init__(self, rehearsal: Rehearsal, inquiry: Inquiry, reference: Reference, provider: Provider) -> None:
        self._rehearsal = rehearsal
        self._evidence = inquiry.evidence
        self._reference = reference
        self._judged = {seq for seq, step in rehearsal.steps.items() if step.session in inquiry.shown}
        self._troubles = [seq for seq in inquiry.evidence.troubles() if seq in self._judged]
        self._passed = reference.passed_by(provider)
        self._failed = [number for number in ALL if number not in self._passed]
        self._is_broken = not set(self._failed).isdisjoint(BASIC)
        self._slack: dict[str, Slack] = {}

    def score(self, candidate: Candidate, suspect: Suspect, best: Score | None) -> Score | None:
        """None unless it gains enough, spoils no scene and is as good as the best so far."""
        provider, certain = candidate.provider, self._evidence.is_certain(suspect.seq)
        aims = {seq for seq in self._troubles if not certain or self._evidence.is_certain(seq)}
        if certain:  # in a broken provider, an edit that puts only some of them right papers over the fault
            least = len(aims if candidate.changes_logic or self._is_broken else self._alike(suspect, aims))
        else:  # one example may be chance, unless the edit only adds a wording
            least = 1 if candidate.idea.mined else 2
        found = self._play(provider, aims, certain, max((least, -len(self._judged)), best.merit if best else (0, 0)))
        if found is None:
            return None
        merit, shifts = found
        listed = tuple(shifts.values())
        if behaviour.gain(listed) <= 0 or behaviour.is_mostly_unknown(listed):
            return None
        if certain and candidate.changes_logic and any(shift.outcome == "unknown" for shift in listed):
            return None
        soundness = len(self._reference.passed_by(provider, self._failed)), -Code(candidate.source).unused()
        if (best and (merit, soundness) < (best.merit, best.soundness)) or self._spoils_a_scene(provider):
            return None
        fixed = tuple(seq for seq, shift in shifts.items() if shift.outcome == "better")
        is_perfect = merit == (len(aims), 0) and soundness == (len(self._failed), 0)
        return Score(merit, soundness, listed, fixed, is_perfect)

    def slack(self, candidate: Candidate) -> Slack:
        if candidate.source not in self._slack:
            self._slack[candidate.source] = slack_of(candidate, self._rehearsal, self._judged, self._reference)
        return self._slack[candidate.source]

    def _alike(self, suspect: Suspect, aims: set[int]) -> Collection[int]:
        """Those of the aims that went wrong in the same way. Misses differ by their errors."""
        trouble = self._evidence.trouble_at(suspect.seq)
        return (
            suspect.seqs if trouble == MARKED_MISSED else [s for s in aims if self._evidence.trouble_at(s) == trouble]
        )

    def _play(
        self, provider: Provider, aims: set[int], certain: bool, floor: tuple[int, int]
    ) -> tuple[tuple[int, int], dict[int, Shift]] | None:
        """Where a person's marks or faults are the aim, the edit should put those right and do no more."""
        within_reach, disturbed, shifts = len(aims), 0, {}
        with self._rehearsal.trial():
            for seq in range(1, max(self._judged) + 1):
                decision = self._rehearsal.play(seq, provider, decide=seq in self._judged)
                shift = self._evidence.shift(seq, decision) if seq in self._judged else None
                if shift:
                    shifts[seq] = shift
                if shift and shift.outcome == "worse" and (certain or self._evidence.is_certain(seq) or decision.fault):
                    return None
                if seq in aims:
                    within_reach -= not (shift and shift.outcome == "better")
                elif shift:
                    within_reach += min(behaviour.worth(shift), 0)
                    disturbed += 1
                if (within_reach, -disturbed) < floor:
                    return None
        return (within_reach, -disturbed), shifts

    def _spoils_a_scene(self, provider: Provider) -> bool:
        for number in self._passed:
            if not self._reference.passes(provider, number):
                self._passed.sort(key=number.__ne__)  # the next candidate is likely to spoil the same one
                return True
        return False
