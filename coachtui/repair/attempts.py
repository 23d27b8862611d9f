"""What has been tried for each trouble, so that a repair moves on and a model hears how its edits fared."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence

from coachtui.coach.active import state_folder, write_whole
from coachtui.repair import behaviour
from coachtui.repair.patch import Edit, Patch
from coachtui.text import digest

TRIES = 3
"""Failed edits, after which their trouble is set aside."""
TURNED_DOWN = "a person turned it down"
TAKEN_BACK = "a person reverted it"
_MOST_DECLINED = 500


class Attempts:
    def __init__(self, folder: str, history: Iterable[Patch], patch: Patch, source: str) -> None:
        """For the provider and the author of `patch`, which is yet to be made."""
        self._path = os.path.join(state_folder(folder), "declined.json")
        self._failed = [
            old for old in history if old.provider == patch.provider and old.state in ("refused", "reverted")
        ]
        self._author = patch.author
        self._occasion = digest(f"{patch.author} {source}")

    def ruled_out(self) -> list[Edit]:
        """By a check, a failed probe or a person. An interruption or a lack of sessions says nothing of the edit."""
        return [old.edit for old in self._failed if old.edit and not _is_undecided(old)]

    def set_aside(self) -> list[str]:
        """The keys of the troubles that this author is not to take up again."""
        own = [old for old in self._failed if old.author == self._author]
        failures = Counter(key for old in own if not _is_undecided(old) for key in old.troubles)
        closed = [old for old in own if old.lacks_evidence or old.why.startswith((TURNED_DOWN, TAKEN_BACK))]
        return [
            *(key for key, count in failures.items() if count >= TRIES),
            *(key for old in closed for key in old.troubles),
            *(key for occasion, key in self._declined() if occasion == self._occasion),
        ]

    def decline(self, keys: Sequence[str]) -> None:
        """The author found no edit for these troubles in this source."""
        if keys:
            declined = [*self._declined(), *((self._occasion, key) for key in keys)]
            write_whole(self._path, json.dumps(declined[-_MOST_DECLINED:]).encode())

    def bearing_on(self, keys: Sequence[str]) -> list[Patch]:
        """The latest failed patches for any of these troubles, however many examples those had then."""
        causes = {key.partition(":")[0] for key in keys}
        return [old for old in self._failed if any(key.partition(":")[0] in causes for key in old.troubles)][
            -2 * TRIES :
        ]

    def _declined(self) -> list[tuple[str, str]]:
        try:
            with open(self._path, encoding="utf-8") as file:
                return [(occasion, key) for occasion, key in json.load(file)]
        except (OSError, ValueError, TypeError):  # losing it costs one more try
            return []


def _is_undecided(patch: Patch) -> bool:
    return patch.state == "reverted" and (patch.probe is None or patch.lacks_evidence)


def verdict_of(patch: Patch) -> str:
    """How an edit fared, for its author."""
    edit = patch.edit or Edit("", "")
    lines = [f"## Patch {patch.id} was {patch.state}: {patch.why}", "old:", edit.old, "new:", edit.new]
    return "\n".join([*lines, *(f"- {sentence}" for sentence in behaviour.grouped(patch.shifts))])
