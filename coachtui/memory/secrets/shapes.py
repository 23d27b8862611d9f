"""Secrets that are known by their own shape, or by that of the URL, header or statement around them."""

import re
from collections.abc import Collection, Iterator

from coachtui.memory.secrets import Span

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
    ("xox", r"xox[a-z]-[\w-]{15,}"),
    ("xapp-", r"xapp-\d-[\w-]{13,}"),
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
    ("sbp_", r"sbp_[a-f\d]{40}"),
    ("sb_secret_", r"sb_secret_[\w-]{20,}"),
    ("lin_api_", r"lin_api_[A-Za-z\d]{30,}"),
    ("ntn_", r"ntn_[A-Za-z\d]{40,}"),
    ("r8_", r"r8_[A-Za-z\d]{30,}"),
    ("pplx-", r"pplx-[A-Za-z\d]{40,}"),
    ("glsa_", r"glsa_\w{32,}"),
    ("sntry", r"sntry[su]_[\w+/=]{40,}"),
    ("ATATT", r"ATATT[\w=-]{100,}"),
    ("PMAK-", r"PMAK-[a-f\d-]{50,}"),
    ("dapi", r"dapi[a-f\d]{32}\b"),
    ("tskey-", r"tskey-[\w-]{30,}"),
    ("eyJ", r"eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*+)*"),
)
_SHORTEST = b"x" * 20
_RUNS = bytes(ord("x") if chr(code).isalnum() or chr(code) in "_-" else 0 for code in range(256))
"""Every token has a long run of these characters, and most text has few such runs."""
_LEAD = 24
"""A token's sign may stand so far in front of the run, behind a dot."""

_NO_REFERENCE = r"(?![$<{%*`]|\[redacted\])"
_HEADER = r"""\\?["']?\]?[ \t]{0,8}[:=][ \t]{0,8}"""
# Patterns whose group is the secret. Each needs two substrings, in lower case; the first is sought in every text.
_PLACES = {
    "://": (
        ("@", rf"""://[^\s/:@'"]{{0,200}}+:{_NO_REFERENCE}([^\s/'"]{{1,400}})@"""),
        ("@", r"://([a-z\d_-]{20,200}+)@"),
        ("telegram", r"telegram\.org/bot([\w:-]{30,})"),
    ),
    "hooks": (("/", r"hooks(?:\.slack\.com/services/|(?<=/api/webhooks)/\d{1,30}/)([\w/-]{20,})"),),
    "?": (("sig", r"sig(?:(?<=[?&]sig)|nature(?<=[?&-]signature))=([\w%+/=-]{16,})"),),
    "auth": (
        (
            "authorization",
            rf"""authorization(?:{_HEADER}|["'], ?)\\?["']?(?:bearer|basic|token|bot|apikey) {{1,8}}([\w.~+/=:-]+)""",
        ),
        (
            "authorization",
            rf"""authorization{_HEADER}\\?["']?(?=[a-z_+/-]{{0,60}}\d)([\w.~+/=:-]{{16,}}+)(?![ (])""",
        ),
    ),
    "bearer ": (("", r"\bbearer (?=[a-z._-]{0,60}\d)([\w.~+/=-]{16,})"),),
    "cookie": (("", r"""\bcookie\\?["']?: {0,8}\\?["']?([\w.-]{1,100}+=(?![$<{%])[^\r\n'"\\]+)"""),),
    "pass": (
        ("machine ", r"\bmachine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password (\S+)"),
        (" password '", r"(?:with|encrypted|login|user \S{1,99}|role \S{1,99}) password '([^'\n]{1,200})'"),
    ),
    "identified ": (("", r"identified (?:with \w{1,40} )?by '([^'\n]{1,200})'"),),
}
SIGNS = (*_PLACES, "key")

# Lines may end in an escaped newline and start with the numbers, diff signs or quotes of whatever showed them.
_KEY_LINE = r"""(?:\\[nr]|[\s"'>#,|:→-]|\d{1,6}+(?=[\s:→|-])){1,60}+"""
_KEY_TEXT = r"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{1,100}|[A-Za-z\d+/=]{16,}+|[A-Za-z\d+/=]++(?![ :.]))"
_KEY_EDGE = r"-----{} [A-Z\d ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
_LONGEST_KEY = 20_000


def tokens(text: str, ascii: bytes) -> list[Span]:
    """`ascii` spells the same text, with one byte for each character."""
    long_words = b" ".join(_long_words(ascii)).decode()
    if not long_words:
        return []
    patterns = [_START + pattern for sign, pattern in _TOKENS if sign in long_words]
    return [found.span() for pattern in patterns for found in re.finditer(pattern, text, re.ASCII)]


def _long_words(ascii: bytes) -> Iterator[bytes]:
    marked, end = ascii.translate(_RUNS) + b"\0", 0
    while (start := marked.find(_SHORTEST, end)) >= 0:
        end = marked.index(0, start)
        yield ascii[max(start - _LEAD, 0) : end]


def in_places(text: str, lowered: str, signs: Collection[str]) -> Iterator[Span]:
    """`signs` are those of SIGNS that occur in `lowered`."""
    for sign in signs:
        for second, pattern in _PLACES.get(sign, ()):
            if second in lowered:
                yield from (found.span(1) for found in re.finditer(pattern, lowered))
    if "key" in signs and "PRIVATE KEY" in text:
        yield from _private_keys(text)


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
