"""Lines for AGENTS.md. An agent obeys that file, so no word of a tool's output may reach it."""

import json
import re
from collections.abc import Iterator, Sequence

from coachtui.events import Instructions, Result
from coachtui.exact import quotes
from coachtui.manage.history import Past
from coachtui.manage.report.mistakes import Recurring, words_in
from coachtui.manage.report.model import Draft, Mistake, Repeat
from coachtui.manage.report.repeats import Repeated
from coachtui.manage.views import as_markdown
from coachtui.memory.redaction import REDACTED

_SPAN = r"`([^`]*)`"
_PLAIN_COMMAND = r"[\w ./:=@+,'~*…\\-]{1,100}"
_HOME = r"(?<![\w/])/(?:home|Users)/[^/\s]+/"
_TODAY = {
    "failed": "fails here",
    "worked": "works",
    "was not found": "is not found here",
    "was blocked": "is blocked here",
    "had no": "has no",
    "ran text": "runs text",
    "rejected": "rejects",
    "would not": "will not",
    "kept": "keeps",
}
_PASTED_WORDS = 5
"""A shorter phrase turns up in some output by chance."""


def drafts(
    repeats: Sequence[Repeated], mistakes: Sequence[Recurring], sessions: Sequence[Past], files: Sequence[Instructions]
) -> list[Draft]:
    by_name = {(past.id, past.log): past for past in sessions}

    def behind(row: Repeat | Mistake) -> list[Past]:
        return [by_name[name] for name in dict.fromkeys((place.session, place.log) for place in row.places)]

    said = [each.repeat for each in repeats if each.is_standing and not each.repeat.written]
    found = [Draft(_of_repeat(repeat, behind(repeat)), repeat.places) for repeat in said]
    found += [Draft(_of_mistake(each, behind(each.mistake), files), each.mistake.places) for each in mistakes]
    lines = {draft.line: draft for draft in found if draft.line and REDACTED not in draft.line.replace("\\", "")}
    return [draft for line, draft in lines.items() if not any(quotes.line_of(line, file.text) for file in files)]


def _of_repeat(repeat: Repeat, sessions: Sequence[Past]) -> str:
    """The person's own words, unless a tool had printed them."""
    is_long = len(repeat.quote.split()) >= _PASTED_WORDS
    if is_long and any(repeat.quote.casefold() in output.casefold() for output in _outputs(sessions)):
        return ""
    return _bullet(re.sub(r"(?<![\w`])@([\w./-]*\w)", r"`\1`", repeat.quote.removeprefix("and ")))


def _of_mistake(recurring: Recurring, sessions: Sequence[Past], files: Sequence[Instructions]) -> str:
    """A fact in our words, with code spans that the agent itself wrote. The error and its advice are left out."""
    subject, quote, _ = recurring.mistake.text.partition(' with "')
    cure = recurring.mistake.cure
    written = " ".join(_calls(sessions))
    if '"' in subject or not _is_the_agents(subject if quote else subject.partition(" was ")[0], written):
        return ""
    spans = re.findall(_SPAN, subject)
    if spans and any(all(span in line for span in spans) and " " in spans[0] for line in _lines(files)):
        return ""
    is_seen_to_work = "worked" in re.sub(_SPAN, "", cure)
    if (is_seen_to_work and not _is_own_cure(cure, subject, written, recurring)) or cure.startswith("the error"):
        cure = ""
    if "…" in subject and not cure:  # a shape of command, which says little without its error
        return ""
    pieces = re.split(r"(`[^`]*`)", "; ".join(filter(None, (subject, cure))))
    pieces[::2] = [re.sub("|".join(_TODAY), lambda past: _TODAY[past[0]], piece) for piece in pieces[::2]]
    return _bullet(re.sub(_HOME, "~/", "".join(pieces)))


def _is_the_agents(text: str, written: str) -> bool:
    spans = re.findall(_SPAN, text)
    words = (word for span in spans for word in re.findall(r"\w+", span))
    return all(re.fullmatch(_PLAIN_COMMAND, span) for span in spans) and all(word in written for word in words)


def _is_own_cure(cure: str, subject: str, written: str, recurring: Recurring) -> bool:
    """An agent may have done as an error told it, and then the cure is the error's."""
    code = " ".join([*re.findall(_SPAN, cure), *re.findall(r"\S+=\S+", cure)])
    is_dictated = not recurring.printed.isdisjoint(words_in(code) - words_in(subject))
    return _is_the_agents(cure, written) and not is_dictated and not re.search(r"://|[$;|]", code)


def _bullet(text: str) -> str:
    opens_with_a_word = re.match(r"[a-z']*[aeiouy][a-z']* ", text) is not None  # and not with a name, as zsh or npm
    sentence = text[0].upper() + text[1:] if opens_with_a_word else text
    is_open = sentence[-1].isascii() and not sentence.rstrip('"').endswith((".", "?"))
    return f"- {as_markdown(sentence)}{'.' if is_open else ''}"


def _lines(files: Sequence[Instructions]) -> Iterator[str]:
    return (line for file in files for line in file.text.split("\n"))


def _outputs(sessions: Sequence[Past]) -> Iterator[str]:
    return (event.output for past in sessions for event in past.recording.events if isinstance(event, Result))


def _calls(sessions: Sequence[Past]) -> Iterator[str]:
    for call in (call for past in sessions for call in past.calls):
        yield f"{call.tool} {call.command} {call.cwd} {' '.join(call.paths)} {json.dumps(dict(call.args))[:2000]}"
