"""Plain facts that a person states about the project: where something is, and how it is set."""

from collections.abc import Iterator
from typing import NamedTuple

from coachtui.english.clauses import finds, is_conditional, starts, without_filler
from coachtui.english.places import read_path
from coachtui.english.sentences import SPAN, Sentence, unmask

_THING = r"(?:(?:the|our|my|all|your) )?((?:[\w-]+ ){0,3}?[\w-]+)"
_PASSING = r"\b(?:bug|error|problem|issue|crash|failure|typo|fix|it|this|that|they|there|which|what|mistake|change)\b"


class Fact(NamedTuple):
    key: str
    """Names the thing and not its value, so that a later statement replaces an earlier one."""
    quote: str
    entities: tuple[str, ...]


def read_paths(sentence: Sentence) -> Iterator[Fact]:
    verb = r"(?:(?:is|are)(?: (?:located|kept|stored|defined|found))?|lives?|can be found|sits?)"
    said = starts(rf"{_THING} {verb} (?:in|at|under) (?:the )?", without_filler(sentence.text))
    path = read_path(said.string[said.end() :])[0] if said else ""
    if said and path and not finds(_PASSING, said[1]) and not is_conditional(sentence.text):
        yield Fact(f"path:{said[1].lower()}", sentence.quote, (f"path:{path.rstrip('/')}",))


def read_settings(sentence: Sentence) -> Iterator[Fact]:
    text = without_filler(sentence.text)
    if is_conditional(text):
        return
    port = starts(
        rf"{_THING} (?:runs|listens|is (?:running|listening|served)|is) (?:on|at) (?:port |localhost:)(\d+)", text
    )
    if port and not finds(_PASSING, port[1]):
        yield Fact(f"port:{port[1].lower()}", sentence.quote, (f"port:{port[2]}",))
    if setting := starts(rf"(?:set|export|use|(?:[\w-]+ ){{1,3}}(?:needs?|requires?)) ({SPAN}|\w+=\S+)", text):
        name, equals, _ = unmask(setting[1]).strip("`\"'").partition("=")
        if equals and name.isupper() and name.isidentifier():
            yield Fact(f"env:{name}", sentence.quote, (f"env:{name}",))
    version = r"(?:we|this (?:repo|project)) (?:uses?|targets?|requires?|(?:is|are) on) (python|node|go|java|ruby) v?\d"
    if language := starts(version, text):
        name = language[1].lower()
        yield Fact(f"version:{name}", sentence.quote, (f"program:{name}",))
