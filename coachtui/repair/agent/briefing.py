"""The evidence on one trouble as text, for a model. Only the provider as it is runs here."""

from collections.abc import Iterator

from coachtui.coach import loading
from coachtui.memory.journal import label_of
from coachtui.memory.store import Store
from coachtui.repair.agent.rehearsal import Rehearsal
from coachtui.repair.agent.search import no_trouble
from coachtui.repair.agent.suspects import Suspect, investigate
from coachtui.repair.evidence import Evidence, Sessions
from coachtui.repair.patch import Patch
from coachtui.steps.step import Step
from coachtui.text import one_line


def brief(sessions: Sessions, patch: Patch, source: str) -> tuple[Patch, str]:
    """The patch with the diagnosis that the trace points to, and the text. Sessions kept for the probe are left out."""
    with Store.scratch() as store:
        rehearsal = Rehearsal(store, sessions.recordings)
        evidence, suspects = investigate(rehearsal, sessions, loading.from_source(source))
    if not suspects:
        return no_trouble(sessions, patch), ""
    suspect = suspects[0]
    patch = patch._replace(diagnosis=suspect.diagnosis, chosen_on=suspect.chosen_on)
    return patch, "\n".join(_lines(rehearsal, evidence, suspect))


def _lines(rehearsal: Rehearsal, evidence: Evidence, suspect: Suspect) -> Iterator[str]:
    yield "Earlier steps that bear on it:"
    earlier = (rehearsal.steps[seq] for seq in suspect.causes)
    yield from (_told(step) for step in earlier if step.session in suspect.chosen_on)
    step, decision = rehearsal.steps[suspect.seq], evidence.records[suspect.seq].decision
    yield f"\nThe step that went wrong ({evidence.trouble_at(suspect.seq)}):\n{_told(step)}"
    yield f"Its entities: {one_line(', '.join(step.entities), 600)}"
    yield f"The coach: {decision.fault or (decision.reminder.text if decision.reminder else 'said nothing')}"
    if sequel := evidence.sequels.get(suspect.seq):
        yield f"The action then {f'failed with: {sequel.error}' if sequel.error else 'worked'}"
    yield "\nWhat memory held on it:"
    verdicts = {weighed.id: f"recalled; {weighed.dropped or 'spoken of'}" for weighed in decision.weighed}
    for entry in suspect.entries[:12]:
        counts = f"for {entry.support}, against {entry.against}, {verdicts.get(entry.id, 'not recalled')}"
        yield f"- {entry.id} ({entry.kind}; {counts}): {one_line(entry.text, 300)}"
    yield f"\nThe trace points to the {suspect.diagnosis.stage} stage: {suspect.diagnosis.summary}"


def _told(step: Step) -> str:
    ending = f" -> failed: {step.failure.line}" if step.failure else " -> worked" if step.result else ""
    return f"- {step.session} step {step.number}: {label_of(step.action or step.event)}{ending}"
