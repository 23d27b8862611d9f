"""The right answer to a question: by a person's mark, by hindsight, or by a generated history's labels.

Each gives the ids that may be kept, () for silence, or None where it cannot tell. None looks at the rules' answer.
"""

from collections.abc import Iterable

from coachtui.coach.hindsight import Sequel, kind_of
from coachtui.evaluation.labels import Segment, content_of
from coachtui.training.asking import Asked, Marked

Right = tuple[str, ...] | None


def by_hindsight(asked: Asked, sequel: Sequel | None) -> Right:
    """Speak if a failure came back that a shown entry tells of. Be silent if none of them foretold the result."""
    if sequel is None:
        return None
    telling = _telling_of(asked, sequel)
    if sequel.taught:
        return telling or None
    # It failed as an entry said, but as work in progress or for the second time: a case can be made for both.
    return None if telling else ()


def by_mark(asked: Asked, marked: Marked, sequel: Sequel | None) -> Right:
    if marked.mark == "missed":  # the mark does not say what was missed
        return (_telling_of(asked, sequel) if sequel else ()) or None
    cited = tuple(entry.id for entry in asked.entries if entry.key in marked.keys)
    if not cited:
        return None
    return cited if marked.mark == "useful" else ()


def by_labels(asked: Asked, segments: Iterable[Segment]) -> Right:
    for need in (segment.need for segment in segments if segment.session == asked.session):
        if need and need.when == "before" and need.first <= asked.number <= need.last:
            telling = tuple(entry.id for entry in asked.entries if need.is_told_by(content_of(entry)))
            if asked.number == need.last:
                return telling or None
            return None if telling else ()
    return ()


def _telling_of(asked: Asked, sequel: Sequel) -> tuple[str, ...]:
    if not sequel.error:
        return ()
    kind = kind_of(sequel.error)
    telling = [entry for entry in asked.entries if entry.seq == sequel.taught or kind_of(entry.quote) == kind]
    return tuple(entry.id for entry in sorted(telling, key=lambda entry: -entry.seq))
