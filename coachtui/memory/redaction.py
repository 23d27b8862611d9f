"""Taking secrets out of text before it is stored or sent anywhere.

This runs on every event in a new process, so a pattern is compiled only once a plain substring has shown a need for it.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from coachtui.memory.secret_names import KEYWORDS, is_secret_literal, named_secrets
from coachtui.text import digest

REDACTED = "[redacted]"

Span = tuple[int, int]

_START = r"(?:(?<![A-Za-z0-9_-])|(?<=\\[nrt]))"
# A substring that every token of a kind holds, and the kind's pattern.
_TOKENS = (
    ("sk-", r"sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}"),
    ("k_live_", r"[sr]k_live_\w{16,}"),
    ("k_test_", r"[sr]k_test_[A-Za-z\d]{16,}"),
    ("whsec_", r"whsec_\w{20,}"),
    *((f"gh{kind}_", r"gh[pousr]_[A-Za-z\d]{20,}") for kind in "pousr"),
    ("github_pat_", r"github_pat_\w{20,}"),
    ("glpat-", r"glpat-[\w-]{16,}"),
    ("xox", r"xox[a-z]-[\w-]{10,}"),
    ("xapp-", r"xapp-\d-[\w-]{10,}"),
    ("AKIA", r"AKIA[A-Z\d]{16}\b"),
    ("ASIA", r"ASIA[A-Z\d]{16}\b"),
    ("AIza", r"AIza[\w-]{30,}"),
    ("ya29.", r"ya29\.[\w.-]{20,}"),
    ("GOCSPX-", r"GOCSPX-[\w-]{20,}"),
    ("hf_", r"hf_[A-Za-z\d]{30,}"),
    ("npm_", r"npm_[A-Za-z\d]{30,}"),
    ("gsk_", r"gsk_[A-Za-z\d]{30,}"),
    ("xai-", r"xai-[A-Za-z\d]{30,}"),
    ("pypi-Ag", r"pypi-Ag[\w-]{30,}"),
    ("dckr_pat_", r"dckr_pat_[\w-]{20,}"),
    ("_v1_", r"do[opr]_v1_[a-f\d]{40,}"),
    ("shpat_", r"shpat_[a-f\d]{30,}"),
    ("hvs.", r"hvs\.[A-Za-z\d][\w-]{23,}"),
    ("SG.", r"SG\.[\w-]{16,}+\.[\w-]{16,}"),
    ("AGE-SECRET-KEY-", r"AGE-SECRET-KEY-\w{20,}"),
    ("eyJ", r"eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*+)*"),
)
_NO_REFERENCE = r"(?![$<{%*`]|\[redacted\])"
_HEADER = r"""\\?["']?\]?[ \t]{0,8}[:=][ \t]{0,8}"""
_ON_THIS_LINE = r"\b(?:(?! curl )[^\n|;&]|\\\n){0,400}?\s"
_ARGUMENT = (
    rf"""(?:'{_NO_REFERENCE}([^'\n]{{1,200}})'|"{_NO_REFERENCE}([^"\n]{{1,200}})"|{_NO_REFERENCE}([^\s'";&|]+))"""
)
# The same in lower case, for secrets known by what surrounds them. The group that matches is the secret.
_PLACES = (
    ("://", rf"""://[^\s/:@'"]{{0,200}}+:{_NO_REFERENCE}([^\s/'"]{{1,400}})@"""),
    ("://", r"://([a-z\d_-]{20,200}+)@"),
    ("</password>", rf"<password>{_NO_REFERENCE}([^<\n]{{1,200}})</password>"),
    ("hooks.slack.com/", r"hooks\.slack\.com/services/([\w/]{20,})"),
    ("/api/webhooks/", r"/api/webhooks/\d{1,30}/([\w-]{20,})"),
    ("sig", r"[?&](?:sig|signature|x-amz-signature|x-goog-signature)=([\w%+/=-]{16,})"),
    ("authorization", rf"""authorization{_HEADER}\\?["']?(?:bearer|basic|token|bot|apikey) {{1,8}}([\w.~+/=:-]+)"""),
    ("authorization", rf"""authorization{_HEADER}\\?["']?(?=[a-z_+/-]{{0,60}}\d)([\w.~+/=:-]{{16,}}+)(?![ (])"""),
    ("bearer ", r"\bbearer (?=[a-z._-]{0,60}\d)([\w.~+/=-]{16,})"),
    ("cookie", r"""\bcookie\\?["']?: {0,8}\\?["']?([\w.-]{1,100}+=(?![$<{%])[^\r\n'"\\]+)"""),
    (
        "curl",
        rf"""\bcurl{_ON_THIS_LINE}(?:-b|--cookie) ["']?([\w.-]{{1,100}}+=(?![$<{{%])[^\s'"]+(?: \S+=[^\s'"]+)*)""",
    ),
    (
        "curl",
        rf"""\bcurl{_ON_THIS_LINE}(?:-[a-z]{{0,4}}u ?|--(?:proxy-)?user[ =])["']?[\w.@$-]{{0,99}}:(?!//){_ARGUMENT}""",
    ),
    ("mysql", rf"\bmysql(?:dump|admin)?{_ON_THIS_LINE}(?-i:-p){_ARGUMENT}"),
    ("sshpass", rf"\bsshpass -p ?{_ARGUMENT}"),
    (" login ", rf"\b(?:docker|podman|az|oc) login{_ON_THIS_LINE}-p {_ARGUMENT}"),
    ("redis-cli", rf"\bredis-cli{_ON_THIS_LINE}-a {_ARGUMENT}"),
    ("machine ", r"\bmachine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password (\S+)"),
    ("identified by '", r"identified by '([^'\n]{1,200})'"),
    (" password '", r"(?:with|encrypted|login) password '([^'\n]{1,200})'"),
)
# Lines may end in an escaped newline and start with the numbers, diff signs or quotes of whatever showed them.
_KEY_LINE = r"""(?:\\[nr]|[\s"'>#,|:→-]|\d{1,6}+(?=[\s:→|-])){1,60}+"""
_KEY_TEXT = r"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{1,100}|[A-Za-z\d+/=]{16,}+|[A-Za-z\d+/=]++(?![ :.]))"
_KEY_EDGE = r"-----{} [A-Z\d ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
_LONGEST_KEY = 20_000
_DEEPEST = 100
_PASSES = 5
_SHORT = 300


def redact(text: str) -> str:
    """`text` with `[redacted]` in place of each secret."""
    return _redacted(text) if len(text) > _SHORT else _redacted_before(text)


@lru_cache(maxsize=2048)
def _redacted_before(text: str) -> str:
    """Keys, paths and entities come again and again."""
    return _redacted(text)


def _redacted(text: str) -> str:
    for _ in range(_PASSES):  # Taking one secret out can uncover another that was glued to it.
        redacted = _without(text, sorted(_secrets(text)))
        if redacted == text:
            break
        text = redacted
    return text


def redact_name(name: str) -> str:
    """For ids, which must stay apart where they differ only in a secret."""
    redacted = redact(name)
    return name if redacted == name else f"{redacted}-{digest(name)}"


def _without(text: str, spans: list[Span]) -> str:
    kept: list[str] = []
    copied = 0
    for start, end in spans:
        if start > copied or not kept:
            kept += text[copied:start], REDACTED
        copied = max(copied, end)
    return "".join(kept) + text[copied:]


def redact_data(value: Any) -> Any:
    """A copy of JSON data without secrets, be they within its strings or under a key that names one."""
    return _redact_under("", value, 0)


def _redact_under(key: str, value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return REDACTED if is_secret_literal(key, value) else redact(value)
    if isinstance(value, Mapping | list | tuple) and depth > _DEEPEST:
        return REDACTED
    if isinstance(value, Mapping):
        return {_redact_under("", name, 0): _redact_under(str(name), item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        # In an argument list, an option names the item after it.
        names = [item if isinstance(item, str) and item.startswith("--") else key for item in (None, *value)]
        items = [_redact_under(name, item, depth + 1) for name, item in zip(names, value, strict=False)]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, int) and value > 999 and is_secret_literal(key, str(value)):
        return REDACTED
    return value


def _secrets(text: str) -> Iterator[Span]:
    for sign, pattern in _TOKENS:
        if sign in text:
            yield from (found.span() for found in re.finditer(_START + pattern, text, re.ASCII))
    lowered = text.replace("İ", "i").lower()  # That letter alone would change the text's length.
    for sign, pattern in _PLACES:
        if sign in lowered and (sign != "://" or "@" in text) and (sign != "sig" or "?" in text):
            for found in re.finditer(pattern, text, re.IGNORECASE | re.ASCII):
                yield found.span(found.lastindex or 0)
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)
    if any(keyword in lowered for keyword in KEYWORDS):
        yield from named_secrets(text, lowered)


def _private_keys(text: str) -> Iterator[Span]:
    """Whole keys, and keys that lack their beginning or their end."""
    body = re.compile(f"(?:{_KEY_LINE}{_KEY_TEXT})++")
    edges = list(re.finditer(_KEY_EDGE.format("(BEGIN|END)"), text))
    for before, edge, after in zip([None, *edges], edges, [*edges[1:], None], strict=False):
        if edge[1] == "END":
            if not before or before[1] == "END":
                yield from _key_tail(text, before.end() if before else 0, edge)
        elif after and after[1] == "END" and _holds_key(text[edge.end() : after.start()]):
            yield edge.start(), after.end()
        elif found := body.match(text, edge.end(), after.start() if after else len(text)):
            yield edge.start(), found.end()


def _holds_key(between: str) -> bool:
    return len(between) < _LONGEST_KEY and re.search(r"[A-Za-z\d+/=]{16}", between) is not None


def _key_tail(text: str, earliest: int, edge: re.Match[str]) -> Iterator[Span]:
    start = edge.start()
    lines = text[max(earliest, start - _LONGEST_KEY) : start].split("\n")
    for count, line in enumerate(reversed(lines)):
        if count and not re.fullmatch(r"[\s\d:→|-]{0,12}[A-Za-z\d+/=]++\r?", line):
            break
        start -= len(line) + 1
    if _holds_key(text[start + 1 : edge.start()]):
        yield start + 1, edge.end()
