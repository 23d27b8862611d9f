"""The steps that went wrong, by cause and by urgency, and the sessions that are kept for the probe."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from coachtui.coach.foretelling import kind_of
from coachtui.events import type_of
from coachtui.repair.evidence import Evidence
from coachtui.steps.step import Step
from coachtui.text import digest

_UNRATED = 0.5  # a needless hold counts as a repeat that one earlier failure foretold


class Trouble(NamedTuple):
    key: str
    """`CAUSE:COUNT`. It changes with each new example, and so a trouble that was set aside comes up again."""
    seqs: tuple[int, ...]


def ranked(evidence: Evidence, steps: Mapping[int, Step]) -> list[Trouble]:
    """A person's marks first, then faults, and then by how many steps could have been foretold, and how surely."""
    by_cause = defaultdict(list)
    for seq in evidence.troubles():
        by_cause[evidence.trouble_at(seq), _cause(evidence, steps[seq])].append(seq)

    def urgency(trouble: Trouble) -> tuple[bool, bool, float, int]:
        first = trouble.seqs[0]
        sequels = (evidence.sequels.get(seq) for seq in trouble.seqs)
        foreseeable = sum((sequel and sequel.sureness) or _UNRATED for sequel in sequels)
        return first in evidence.marks, evidence.is_certain(first), foreseeable, trouble.seqs[-1]

    troubles = (Trouble(f"{digest(repr(cause))}:{len(seqs)}", tuple(seqs)) for cause, seqs in by_cause.items())
    return sorted(troubles, key=urgency, reverse=True)


def _cause(evidence: Evidence, step: Step) -> object:
    decision, sequel = evidence.records[step.seq].decision, evidence.sequels.get(step.seq)
    if decision.fault or decision.reminder:
        return decision.reminder.cites if decision.reminder else decision.fault
    if sequel is None or not sequel.error:
        return type_of(step.event)
    if sequel.tell.startswith(("named:", "pitfall:")):
        return sequel.tell
    names = {call.name for call in step.command.calls}  # the same words from two programs are one cause
    return re.sub(r"[\w.+-]+", lambda word: "_" if word[0] in names else word[0], kind_of(sequel.error))


def sessions_to_show(
    troubles: Sequence[Trouble], evidence: Evidence, set_aside: Collection[str] = ()
) -> tuple[str, ...]:
    """About half of the sessions. Where it can be done, each trouble has an example in them and one in the others."""
    wanted = [trouble.seqs for trouble in troubles if trouble.key not in set_aside]
    every = sorted(seq for trouble in troubles for seq in trouble.seqs)
    certain = [seq for seq in every if evidence.is_certain(seq)]
    # A repair starts from what is certain, so the rest must not take the sessions that it needs.
    others = [] if wanted and evidence.is_certain(wanted[0][0]) else wanted[1:]
    groups = [*wanted[:1], certain, *others, every]
    is_shown: dict[str, bool] = {}
    for place, seqs in enumerate(groups):
        sessions = list(dict.fromkeys(evidence.records[seq].session for seq in seqs))
        for side in (True, False) if len(sessions) > 1 or place == 0 else ():
            free = [session for session in sessions if session not in is_shown]
            if free and side not in map(is_shown.get, sessions):
                is_shown[free[0] if side else free[-1]] = side
    in_order = list(dict.fromkeys(record.session for record in evidence.records.values()))
    return tuple(session for place, session in enumerate(in_order) if is_shown.get(session, place % 2 == 1))
