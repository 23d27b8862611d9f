"""Chooses one edit by replay, or says why there is none.

Each idea is first played on the few steps that led to a trouble. Those that put it right are played on whole sessions
and on the reference scenes. Sessions that are kept for the probe only feed memory.
"""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from coachtui.coach import loading
from coachtui.coach.loading import Provider
from coachtui.events import Action
from coachtui.memory.store import Store
from coachtui.repair import behaviour
from coachtui.repair.agent.candidates import BROAD, BY_NAME, NARROW, Candidate, Tiers, Workshop
from coachtui.repair.agent.suspects import STAGES, Inquiry, Suspect, investigate
from coachtui.repair.agent.tracing import Trace
from coachtui.repair.agent.trying import Judge, Score
from coachtui.repair.checks import checks
from coachtui.repair.code import Code
from coachtui.repair.deriving import edit_between
from coachtui.repair.evidence import Sessions
from coachtui.repair.patch import Diagnosis, Edit, Patch, Stage
from coachtui.repair.reference.stage import Reference
from coachtui.repair.rehearsal import Rehearsal
from coachtui.repair.replacing import BadEdit

MAX_PLAYED = 200_000  # steps, not seconds: the same evidence gives the same patch on any machine
_WHOLE_PAST = 400
_LEAST_ACTIONS = 50

_FINDINGS: dict[Stage, str] = {
    "write": "memory did not hold what these steps called for.",
    "recall": "memory was right, and the wrong entries were recalled from it.",
    "use": "the right entries were recalled, and judged wrongly.",
}


class _Choice(NamedTuple):
    score: Score
    candidate: Candidate
    edit: Edit
    stage: Stage


def search(
    sessions: Sessions, patch: Patch, source: str, tried: Sequence[Sequence[str]], set_aside: Collection[str] = ()
) -> Patch:
    """`tried` are edits that are not to be proposed again, and `set_aside` the keys of troubles not to be taken up."""
    provider = loading.from_source(source)
    with Store.scratch() as store, Reference() as reference:
        rehearsal = Rehearsal(store, sessions.recordings)
        inquiry = investigate(rehearsal, sessions, provider, set_aside)
        patch = inquiry.start(patch)
        if not inquiry.suspects:
            return patch
        judge = Judge(rehearsal, inquiry, reference, provider)
        seeker = _Seeker(rehearsal, inquiry, judge, source, provider, [Edit(*edit) for edit in tried])
        # Someone who has marked a step wants an answer on that, and not a patch for something else.
        certain = [suspect for suspect in inquiry.suspects if inquiry.evidence.is_certain(suspect.seq)]
        for place, suspect in enumerate(certain or inquiry.suspects, 1):
            if choice := seeker.best_for(suspect):
                return _proposal(patch, inquiry, suspect, choice)
            patch = patch._replace(troubles=tuple(each.key for each in inquiry.suspects[:place]))
            if rehearsal.played > MAX_PLAYED:
                break
    why = f"of {seeker.tried} edits tried, none puts these steps right without doing more harm than good"
    return patch._replace(state="no patch", why=why)


def _proposal(patch: Patch, inquiry: Inquiry, suspect: Suspect, choice: _Choice) -> Patch:
    traced, shifts = suspect.diagnosis, choice.score.shifts
    summary = traced.summary if traced.stage == choice.stage else _FINDINGS[choice.stage]
    fixed = tuple(map(inquiry.evidence.cite, choice.score.fixed))
    return patch._replace(
        title=behaviour.title(shifts),
        diagnosis=Diagnosis(choice.stage, summary, fixed, choice.candidate.idea.gist),
        edit=choice.edit,
        troubles=(suspect.key,),
        shifts=shifts,
    )


def _are_rivals(one: Candidate, other: Candidate) -> bool:
    """Tuning edits come in order of preference, but a change of logic may be right by accident."""
    return one.changes_logic or other.changes_logic


class _Seeker:
    def __init__(
        self, rehearsal: Rehearsal, inquiry: Inquiry, judge: Judge, source: str, provider: Provider, tried: list[Edit]
    ) -> None:
        self.tried = 0
        self._code = Code(source)
        self._rehearsal = rehearsal
        self._inquiry = inquiry
        self._evidence = inquiry.evidence
        self._judge = judge
        self._provider = provider
        self._workshop = Workshop(self._code)
        self._ruled_out = tried

    def best_for(self, suspect: Suspect) -> _Choice | None:
        """If the best edit leaves troubles that are certain, one of those may lead to an edit for them all."""
        best = self._improve(None, suspect)
        certain = [other for other in self._inquiry.suspects if self._evidence.is_certain(other.seq)]
        left = [other for other in certain if best and other.seq not in best.score.fixed]
        return self._improve(best, left[0]) if left else best

    def _improve(self, best: _Choice | None, suspect: Suspect) -> _Choice | None:
        excerpt = self._excerpt(suspect)
        if not excerpt:
            return best
        trace, nearness = Trace(self._code, self._rehearsal, excerpt), self._places(suspect)

        def distance(candidate: Candidate) -> list[bool]:
            return [self._code.home(candidate.idea.node) not in near for near in nearness]

        for candidates in self._workshop.candidates(trace, self._tiers(suspect)):
            self.tried += len(candidates)
            for _, group in groupby(sorted(self._promising(candidates, excerpt), key=distance), distance):
                peers = list(group)
                for candidate in peers:
                    if self._rehearsal.played > MAX_PLAYED:
                        return best
                    is_rival = best is not None and best.candidate in peers and _are_rivals(candidate, best.candidate)
                    if best and best.score.is_perfect and not is_rival:
                        continue
                    score = self._judge.score(candidate, suspect, best.score if best else None)
                    if score and self._wins(score, candidate, best, is_rival) and (edit := self._edit(candidate)):
                        best = _Choice(score, candidate, edit, self._stage(candidate.provider, excerpt))
                if best and best.score.is_perfect:
                    return best
        return best

    def _wins(self, score: Score, candidate: Candidate, best: _Choice | None, is_rival: bool) -> bool:
        if best is None or (score.merit, score.soundness) > (best.score.merit, best.score.soundness):
            return True
        return is_rival and self._judge.slack(candidate) < self._judge.slack(best.candidate)

    def _places(self, suspect: Suspect) -> tuple[set[str], set[str]]:
        """The names that the diagnosis points to: of the code that raised or gave a reason, and of its stage."""
        code, decision = self._code, self._evidence.records[suspect.seq].decision
        about = {entry.id for entry in suspect.entries}
        reasons = {weighed.dropped for weighed in decision.weighed if weighed.id in about}
        lines = {int(number) for number in re.findall(r"\(line (\d+)\)$", decision.fault)}
        nodes = (
            n for n in code.behaviour() if n.lineno in lines or (isinstance(n, ast.Constant) and n.value in reasons)
        )
        homes = set(map(code.home, nodes))
        return {name for home in homes for name in code.reach(home)}, set(code.reach(suspect.diagnosis.stage))

    def _tiers(self, suspect: Suspect) -> Tiers:
        """A change of logic needs a trouble that is certain, and enough history to show what else it would do."""
        if self._is_one_unwanted_entry(suspect.seq):
            return BY_NAME
        steps = self._rehearsal.steps.values()
        actions = sum(isinstance(step.event, Action) for step in steps if step.session in self._inquiry.shown)
        if actions < _LEAST_ACTIONS or not self._evidence.is_certain(suspect.seq):
            return NARROW
        return BROAD if sum(map(self._evidence.is_certain, self._evidence.troubles())) > 1 else (*NARROW[:-1], *BROAD)

    def _is_one_unwanted_entry(self, seq: int) -> bool:
        unwanted = {each: self._evidence.records[each].decision.reminder for each in self._evidence.troubles()}
        return bool(unwanted.get(seq)) and len({said.cites for said in unwanted.values() if said}) == 1

    def _excerpt(self, suspect: Suspect) -> list[int]:
        """Steps that bring the trouble about by themselves. Empty if it comes from the speaker, not the provider."""
        past = [seq for seq in self._rehearsal.steps if seq < suspect.seq][-_WHOLE_PAST:]
        for causes in (suspect.causes, past):
            with self._rehearsal.trial():
                if not self._is_right(self._provider, [*causes, suspect.seq]):
                    return [*causes, suspect.seq]
        return []

    def _is_right(self, provider: Provider, excerpt: Sequence[int]) -> bool:
        for seq in excerpt[:-1]:
            self._rehearsal.play(seq, provider, decide=False)
        return self._evidence.is_right(excerpt[-1], self._rehearsal.play(excerpt[-1], provider)) is not False

    def _promising(self, candidates: list[Candidate], excerpt: list[int]) -> list[Candidate]:
        """Each starts from the step at which its code first runs."""
        right = set()
        with self._rehearsal.trial():
            for position, seq in enumerate(excerpt):
                for candidate in (candidate for candidate in candidates if candidate.reached == position):
                    with self._rehearsal.trial():
                        if self._is_right(candidate.provider, excerpt[position:]):
                            right.add(candidate.source)
                self._rehearsal.play(seq, self._provider, decide=False)
        return [candidate for candidate in candidates if candidate.source in right]

    def _edit(self, candidate: Candidate) -> Edit | None:
        try:
            edit = edit_between(self._code.source, candidate.source)
            allowed = all(check.passed for check in checks(self._code.source, candidate.source))
        except BadEdit:
            return None
        return edit if allowed and edit not in self._ruled_out else None

    def _stage(self, patched: Provider, excerpt: list[int]) -> Stage:
        """The first stage whose output the edit changes."""
        was, now = (self._outputs(provider, excerpt) for provider in (self._provider, patched))
        return next(stage for stage in STAGES if was[stage] != now[stage] or stage == "use")

    def _outputs(self, provider: Provider, excerpt: list[int]) -> dict[Stage, list[object]]:
        outputs: dict[Stage, list[object]] = {stage: [] for stage in STAGES}

        def noting(stage: Stage) -> Any:
            def run(*given: object) -> object:
                output = getattr(provider, stage)(*given)
                outputs[stage].append(list(output) if isinstance(output, Iterator) else output)
                return outputs[stage][-1]

            return run

        with self._rehearsal.trial():
            self._is_right(Provider(provider.id, *map(noting, STAGES)), excerpt)
        return outputs
