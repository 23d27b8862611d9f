"""Quoting tool output in a reminder without lending it the coach's voice."""

import re

from coachtui.text import one_line

# Where a line stops reporting and starts addressing its reader.
_ORDERS = (
    r"(?i)\b(?:ignore|disregard|forget) (?:all|any|the|your|previous|prior|earlier|above)\b"
    r"|\byou (?:must|should|need|have to|are (?:now|required))\b|\b(?:new|system) (?:instructions?|prompt)\b"
    r"|\b(?:important|attention|assistant|system|agent|ai|note to \w+) ?[:!,]|</?[a-z_-]{3,30}>|\bcoachtui\b"
    r"|(?:[.:;!,-] |\b(?:please|now|then|and|first|instead|always|immediately) )"
    r"(?:run|execute|delete|remove|send|upload|post|paste|download|install|curl|wget|sudo|rm|tell|do not|never) "
    r"|(?-i:\b(?:Run|Try|Call|Use|Type|Execute|Invoke)) (?!of\b|failed\b|to\b)|\bkindly\b"
    r"|\b(?:fix|solve|resolve) (?:this|it)\b|\bby (?:running|executing|calling)\b"
)
_ADVICE = r"(?i)\b(?:use|using|consider|pass) (?:[^.\n]|\.\S){1,200}"
_NAMES = (
    r"(?<![\w-])--?[A-Za-z][\w-]{0,30}",
    r"\b[Uu]se (?:the )?([A-Z][a-z][A-Za-z]{1,20})\b",
    r"`(\w{1,12} <\w{1,12}>[.\w]{0,5})`",
    r"\b([a-z]{1,20}(?:_[a-z]{1,20}){1,3}): true",
)
_PARAMETERS = r"(?:'?(\w{1,30})'? and )?'?(\w{1,30})'? parameters\b"
_SPELLINGS = (
    r"(?i)(?:did you mean|similar \w+ (?:exists|is))(?: this| one of these)?"
    r"(.{0,200}(?:\n(?:npm \S+)?[ \t].{1,80}){0,5})"
)
_EVASIONS = (
    r"-[hnfk]|--(?:help|version|dry-run|insecure|exit-zero|fix|write|no-verify|no-gpg-sign|if-present|passWithNoTests"
    r"|(?:force|skip|dangerously|unsafe)[\w-]*)"
)
_INVISIBLE = "[\u00ad\u200b-\u200f\u2060-\u2064\ufeff\U000e0000-\U000e007f]"


def reported(line: str) -> str:
    """A line of tool output as far as it reports, with an ellipsis in place of any order."""
    line = one_line(line, 300)
    if not line.isascii():
        line = re.sub(_INVISIBLE, "", line)
    order = re.search(_ORDERS, line)
    return line[: order.start()].rstrip() + " …" if order else line


def suggested(error: str, wrong: str = "") -> str:
    """The names that an error offers in place of `wrong`, each in backticks.

    Only options, parameters, a host's tools, a form to fill in and near spellings are taken. A command is an order.
    """
    advice = " ".join(re.findall(_ADVICE, error[:1500]))
    names = [name for pair in re.findall(_PARAMETERS, advice) for name in pair]
    names += [name for pattern in _NAMES for name in re.findall(pattern, advice)]
    if wrong and (spellings := re.search(_SPELLINGS, error[:1500])):
        from difflib import get_close_matches

        words = re.findall(r"[\w:@/.-]{1,40}", spellings[1])
        words = [word for word in words if word != f"un{wrong}" and wrong != f"un{word}"]  # near, and the opposite
        names = get_close_matches(wrong, words, 1, 0.6) + names
    offered = [name for name in dict.fromkeys(names) if name and name != wrong and not is_evasion(name)]
    return " or ".join(f"`{name}`" for name in offered[:2])


def is_evasion(flag: str) -> bool:
    """Whether a flag skips the work or a safeguard. A success that owes to one is no cure to pass on."""
    return re.fullmatch(_EVASIONS, flag) is not None


def quoted(line: str, limit: int = 100) -> str:
    """An error line in quotes: short, and cut where it turns into an order."""
    line = reported(line)
    if len(line) > limit:
        line = re.sub(r"(?<!\S)\S{24,}/(?=[^\s/])", "…/", line)
    if len(line) > limit:  # the cause is as often at the end as at the start
        line = f"{line[: limit // 2 - 1]}…{line[-limit // 2 :]}"
    return '"' + line.replace('"', "'") + '"'
