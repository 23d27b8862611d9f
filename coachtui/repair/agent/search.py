"""Chooses one edit by replay, or says why there is none.

Each idea is first played on the few steps that led to a trouble. Those that put it right are played on whole
sessions, where any step that gets worse rules them out. Sessions that are kept for the probe only feed memory.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from coachtui.coach import loading
from coachtui.coach.loading import Provider
from coachtui.events import Action
from coachtui.memory.store import Store
from coachtui.repair import checks
from coachtui.repair.agent.candidates import BROAD, BY_NAME, NARROW, Candidate, Source, Workshop
from coachtui.repair.agent.rehearsal import Rehearsal
from coachtui.repair.agent.suspects import STAGES, Suspect, investigate
from coachtui.repair.agent.tracing import Trace
from coachtui.repair.code import Code
from coachtui.repair.deriving import edit_between
from coachtui.repair.evidence import Evidence, Sessions
from coachtui.repair.patch import Diagnosis, Edit, Patch, Stage
from coachtui.repair.replacing import BadEdit

MAX_SUSPECTS = 8
MAX_PLAYED = 150_000  # steps, not seconds: the same evidence gives the same patch on any machine
_CERTAIN_WEIGHT = 100  # one step that is certain outweighs what hindsight finds
_WHOLE_PAST = 400
_LEAST_ACTIONS = 50

_FINDINGS: dict[Stage, str] = {
    "write": "memory did not hold what these steps called for.",
    "recall": "memory was right, and the wrong entries were recalled from it.",
    "use": "the right entries were recalled, and judged wrongly.",
}


class _Choice(NamedTuple):
    gain: int
    fixed: list[int]
    candidate: Candidate
    edit: Edit
    stage: Stage


def search(sessions: Sessions, patch: Patch, source: str, tried: Sequence[Sequence[str]]) -> Patch:
    """`tried` are edits that are not to be proposed again."""
    provider = loading.from_source(source)
    with Store.scratch() as store:
        rehearsal = Rehearsal(store, sessions.recordings)
        evidence, suspects = investigate(rehearsal, sessions, provider)
        if not suspects:
            return no_trouble(sessions, patch)
        seeker = _Seeker(rehearsal, evidence, source, provider, [Edit(*edit) for edit in tried])
        for suspect in suspects[:MAX_SUSPECTS]:
            if choice := seeker.best_for(suspect, suspects):
                return _proposal(patch, seeker.code, evidence, suspect, choice)
    why = f"of {seeker.tried} edits tried, none puts these steps right without making another worse"
    return patch._replace(state="no patch", why=why, diagnosis=suspects[0].diagnosis)


def no_trouble(sessions: Sessions, patch: Patch) -> Patch:
    why = "no failure came back unannounced, no hold proved needless, and no marked step goes wrong"
    return patch._replace(state="no patch", why=why if sessions.recordings else "no session is recorded")


def _proposal(patch: Patch, code: Code, evidence: Evidence, suspect: Suspect, choice: _Choice) -> Patch:
    idea, traced = choice.candidate.idea, suspect.diagnosis
    summary = traced.summary if traced.stage == choice.stage else _FINDINGS[choice.stage]
    return patch._replace(
        title=f"{idea.title} in {code.home(idea.node)}",
        diagnosis=Diagnosis(choice.stage, summary, tuple(map(evidence.cite, choice.fixed))),
        edit=choice.edit,
        chosen_on=suspect.chosen_on,
    )


class _Seeker:
    def __init__(self, rehearsal: Rehearsal, evidence: Evidence, source: str, provider: Provider, tried: list[Edit]):
        self.code = Code(source)
        self.tried = 0
        self._rehearsal = rehearsal
        self._evidence = evidence
        self._provider = provider
        self._workshop = Workshop(self.code)
        self._ruled_out = tried

    def best_for(self, suspect: Suspect, suspects: list[Suspect]) -> _Choice | None:
        """If the best edit leaves troubles as certain as this one, one of those may lead to an edit for them all."""
        steps = self._rehearsal.steps
        troubles = [seq for seq in self._evidence.troubles() if steps[seq].session in suspect.chosen_on]
        weights = {seq: _CERTAIN_WEIGHT if self._evidence.is_certain(seq) else 1 for seq in troubles}
        best = self._improve(None, suspect, weights)
        certain = [other for other in suspects if weights.get(other.seq) == _CERTAIN_WEIGHT]
        left = [other for other in certain if best and other.seq not in best.fixed]
        return self._improve(best, left[0]._replace(chosen_on=suspect.chosen_on), weights) if left else best

    def _improve(self, best: _Choice | None, suspect: Suspect, weights: dict[int, int]) -> _Choice | None:
        excerpt = self._excerpt(suspect)
        if not excerpt:
            return best
        enough = sum(weight for weight in weights.values() if weight == weights[suspect.seq])
        trace = Trace(self.code, self._rehearsal, excerpt)
        for candidates in self._workshop.candidates(trace, self._sources(suspect, list(weights))):
            self.tried += len(candidates)
            for candidate in self._promising(candidates, excerpt):
                if self._rehearsal.played > MAX_PLAYED:
                    return best
                # One example may be chance, unless a person vouches for it or the edit only adds a wording.
                to_beat = best.gain if best else 0 if candidate.idea.mined else 1
                fixed = self._fixed(candidate.provider, suspect, weights, to_beat)
                if fixed and (edit := self._edit(candidate)):
                    stage = self._stage(candidate.provider, excerpt)
                    best = _Choice(sum(weights[seq] for seq in fixed), fixed, candidate, edit, stage)
                    if best.gain >= enough:
                        return best
        return best

    def _sources(self, suspect: Suspect, troubles: list[int]) -> Sequence[Source]:
        """A change of logic needs a trouble that is certain, and enough history to show what else it would do."""
        if self._is_one_unwanted_entry(suspect.seq, troubles):
            return BY_NAME
        steps = self._rehearsal.steps.values()
        actions = sum(isinstance(step.event, Action) for step in steps if step.session in suspect.chosen_on)
        if actions < _LEAST_ACTIONS or not self._evidence.is_certain(suspect.seq):
            return NARROW
        return BROAD if sum(map(self._evidence.is_certain, troubles)) > 1 else (*NARROW[:-1], *BROAD)

    def _is_one_unwanted_entry(self, seq: int, troubles: list[int]) -> bool:
        records, wants = self._evidence.records, self._evidence.wants
        unwanted = {each: records[each].decision.reminder for each in troubles if not wants[each].speak}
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
        return self._evidence.wants[excerpt[-1]].is_met(self._rehearsal.play(excerpt[-1], provider))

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

    def _fixed(self, provider: Provider, suspect: Suspect, weights: dict[int, int], to_beat: int) -> list[int]:
        """The troubles that a provider puts right. Empty as soon as it breaks a step or cannot gain enough."""
        steps, within_reach, fixed = self._rehearsal.steps, sum(weights.values()), []
        last = max(seq for seq, step in steps.items() if step.session in suspect.chosen_on)
        with self._rehearsal.trial():
            for seq in range(1, last + 1):
                judged = steps[seq].session in suspect.chosen_on
                decision = self._rehearsal.play(seq, provider, decide=judged)
                if judged and self._evidence.wants[seq].is_met(decision):
                    fixed += [seq] if seq in weights else []
                elif judged:
                    within_reach -= weights.get(seq, within_reach)
                if within_reach <= to_beat:
                    return []
        return fixed

    def _edit(self, candidate: Candidate) -> Edit | None:
        try:
            edit = edit_between(self.code.source, candidate.source)
            allowed = all(check.passed for check in checks.checks(self.code.source, candidate.source))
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
