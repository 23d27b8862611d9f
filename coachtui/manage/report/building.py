"""Makes the report. It reads the project's store and files, and changes neither."""

from collections.abc import Sequence
from functools import partial

from coachtui import config
from coachtui.errors import CoachError
from coachtui.exact import quotes
from coachtui.manage import history
from coachtui.manage.history import Past, Progress, Warn, unwatched
from coachtui.manage.learn_logs import learnt_sessions
from coachtui.manage.report import written
from coachtui.manage.report.applying import change_for
from coachtui.manage.report.drafting import drafts
from coachtui.manage.report.mistakes import recurring
from coachtui.manage.report.model import ROWS, Broken, Report, newest_first, sessions_of
from coachtui.manage.report.outcomes import holds_in
from coachtui.manage.report.playing import Break, Player
from coachtui.manage.report.repeats import Alike, Repeated, repeated
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.text import counted

MOST_SESSIONS = 200
BY_WORDS = "words"


def build(
    store: Store,
    root: str,
    *,
    names: Sequence[str] = (),
    since: float = 0.0,
    model: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """On the logs with these `names`, or else on the project's own sessions. `model` overrides `coach_model`."""
    warnings: list[str] = []
    progress = progress or unwatched
    sessions = _sessions(store, root, names, since, warnings.append, progress)
    files, rules = written.read(store, root, sessions)
    last = max((past.ended for past in sessions), default=0.0)
    with Store.scratch() as scratch, scratch.transaction():
        scratch.bank.forget_as(store.bank)
        player = Player(scratch, written.put_into(scratch, rules), since)
        for done, past in enumerate(sessions):
            progress("Replaying", done, len(sessions))
            player.play(past)
        mistakes = recurring(player, store, last)
    if player.faults:
        warnings.append(f"the coach could not follow {counted(player.faults, 'step')}; `coachtui replay` shows why")
    matched_by, repeats = _repeats(partial(repeated, player.messages, files, store), model, warnings.append, progress)
    lines = drafts(repeats[:ROWS], mistakes[:ROWS], sessions, files)
    try:
        change = change_for(root, lines)
    except CoachError as error:
        warnings.append(str(error))
        lines, change = [], change_for(root, ())
    recorded = {row.info.id for row in store.journal.sessions()} - learnt_sessions(store)
    live = list(dict.fromkeys(past.id for past in sessions if past.id in recorded))
    return Report(
        sessions=len(sessions),
        live=len(live),
        first=max(min((past.began for past in sessions), default=0.0), since if sessions else 0.0),
        last=last,
        rules=len({(row.file, row.entry.text) for row in rules}),
        broken=_broken(player.breaks),
        mistakes=tuple(each.mistake for each in mistakes),
        repeats=tuple(each.repeat for each in repeats),
        matched_by=matched_by,
        holds=tuple(holds_in(store, live, since)),
        drafts=tuple(lines),
        change=change,
        warnings=tuple(map(redact, warnings)),
    )


def _sessions(
    store: Store, root: str, names: Sequence[str], since: float, warn: Warn, progress: Progress
) -> list[Past]:
    if names:
        return history.in_logs(names, warn, since, progress)
    sessions, has_more = history.of_project(store, root, warn, since, None if since else MOST_SESSIONS, progress)
    if has_more:
        warn(f"these are the newest {MOST_SESSIONS} sessions; --since reads all from a date on")
    return sessions


def _broken(breaks: Sequence[Break]) -> tuple[Broken, ...]:
    """One sentence may make several rules, and stand in two files."""
    by_sentence: dict[str, list[Break]] = {}
    for each in breaks:
        by_sentence.setdefault(quotes.block_of(each.row.entry.text), []).append(each)
    found = []
    for group in by_sentence.values():
        places = newest_first(dict.fromkeys(each.place for each in group))
        row, what, *_ = next(each for each in group if each.place == places[0])
        unwritten = len(places) - len({each.place for each in group if not each.unwritten})
        found.append(Broken(row.entry.text, row.file, row.line, redact(what), places, unwritten))
    return tuple(sorted(found, key=_gravity, reverse=True))


def _gravity(broken: Broken) -> tuple[bool, int, int]:
    return broken.unwritten < len(broken.places), sessions_of(broken.places), len(broken.places)


def _repeats(
    find: "partial[list[Repeated]]", model: str | None, warn: Warn, progress: Progress
) -> tuple[str, list[Repeated]]:
    """With what matched them. A model that cannot be asked costs only the matching by meaning."""
    settings = config.load()
    name = settings.model_name("coach", model)
    if not (name or settings.embeddings):
        return BY_WORDS, find(None)
    try:
        progress(f"Asking {name}" if name else "Matching by meaning", 0, 1)
        return name or "embeddings", find(_alike(settings, name))
    except CoachError as error:
        warn(f"matched by words alone: {error}")
        return BY_WORDS, find(None)


def _alike(settings: config.Config, name: str | None) -> Alike:
    from coachtui.coach.review.minilm import MiniLM
    from coachtui.manage.report.meaning import by_embeddings, by_model

    return partial(by_model, settings.connect(name, redact)) if name else partial(by_embeddings, MiniLM())
