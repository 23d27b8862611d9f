"""Secrets that are known by their name: `API_TOKEN=…`, `"password": "…"`, `--password …`.

The same names fill ordinary source code, so the name, the way it is assigned and the value are weighed together.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

KEYWORDS = ("pass", "pwd", "secret", "token", "key", "credential", "auth")

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
_LONGEST_NAME = 80
_ASSIGNMENT = (
    r"""[a-z\d_-]{0,30}+(?:\\?["']\]?)?([ \t]{0,20}+(?:: str =|:=|=>|=(?!=)|:(?!:))[ \t]{0,20}+| is:? | (?=[^\s-]))"""
)
_BARE = r"""(?:[^\s"'`;&|\\]|[;&](?![\s&]|\w{1,40}=|$))"""
_ENOUGH = 100
"""So much of an unquoted value is read to judge it."""
_VALUE = (
    r"""\\"([^"\\\n]{0,8000}+)\\"|[br]?"((?:[^"\\\n]|\\.){0,8000}+)"|[br]?'([^'\n]{0,8000}+)'"""
    rf"""|["']?({_BARE}{{1,{_ENOUGH}}}+)"""
)
_PASSWORDS = ("password", "passwd", "passphrase", "secret", "apikey", "secretkey", "authtoken", "accesstoken")
_KINDS_OF_KEY = "api secret access private signing encryption license master auth account client app deploy"
_KINDS_OF_TOKEN = "api access auth refresh bearer secret session private bot oauth id github gh gitlab npm slack"
_QUALIFIERS = "base value prod production live dev staging old new b64 base64"
_NO_SECRET = "none null nil true false undefined yes no on off str string int bool bytes any required optional redacted"
_PLACEHOLDERS = (
    "test tests testing dummy fake example sample foo bar baz x xxx abc my your the a an some not very so for only "
    "here secret key password pass token api insecure temp temporary dev development change me changeme"
)


def named_secrets(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    """Where such values stand in `text`, which `lowered` spells in lower case."""
    end = 0
    for found in re.finditer(f"(?:{'|'.join(KEYWORDS)}){_ASSIGNMENT}", lowered):
        if found.start() < end:
            continue
        before = lowered[max(0, found.start() - _LONGEST_NAME) : found.start()]
        start = found.start() - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        name, sign = text[start : found.start(1)].rstrip("\\\"']"), found[1]
        if text[start - 2 : start] == "${":
            continue
        strength = _strength(name)
        if sign == " " and not name.startswith("--"):  # `configure set secret_key …`, or just a sentence.
            strength = int(strength == 2)
        if not strength or not (value := re.compile(_VALUE).match(text, found.end())):
            continue
        group = value.lastindex or 0
        if group == 4:
            secret = _bare_secret(name, sign, value[4], text[value.end() : value.end() + 1], strength)
        else:
            secret = value[group] if _quoted_is_secret(value[group], strength, name.startswith("--")) else ""
        if secret:
            end = value.start(group) + len(secret)
            if group == 4 and len(value[4]) == _ENOUGH and (whole := re.compile(_BARE + "++").match(text, end)):
                end = whole.end()
            yield value.start(group), end


def is_secret_literal(name: str, value: str) -> bool:
    """Whether a string in structured data is a secret, by the key that it stands under."""
    lowered = name.lower()
    if lowered in ("authorization", "proxy-authorization", "cookie", "set-cookie"):
        return not _is_reference(value)
    strength = _strength(name[-_LONGEST_NAME:]) if any(keyword in lowered for keyword in KEYWORDS) else 0
    return bool(strength) and _quoted_is_secret(value, strength, always=True)


@lru_cache(maxsize=256)
def _strength(name: str) -> int:
    """2 if the name says that it holds a secret, 1 if it may, 0 if not."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    while words[1:] and words[-1] in _QUALIFIERS.split():
        words.pop()
    last, kind = "".join(words[-1:]), "".join(words[-2:-1])
    if "no" in words or kind in ("public", "ask", "has", "use", "is", "show"):
        return 0
    if last.endswith(_PASSWORDS) or (last in ("pass", "pwd") and kind and name.isupper()):
        return 2
    if last == "key":
        return 2 if kind in _KINDS_OF_KEY.split() else int(name.isupper() or name == "key")
    if last == "token":
        return 2 if kind in _KINDS_OF_TOKEN.split() or name.isupper() or name == "--token" else 1
    return int(last in ("pass", "pwd", "auth", "credential", "credentials", "secrets") and name != "PWD")


def _is_reference(value: str) -> bool:
    """A variable, a blank to fill in, a mask or a keyword."""
    if value.startswith("$"):
        return not value[1:2].isdigit() or len(value) < 4  # `$2b$…` is a password hash.
    starts = ("<", "{", "%s", "%(", "[redacted", "`", "***", "...", "…")
    return not value.strip() or value.startswith(starts) or value.lower() in _NO_SECRET.split()


def _looks_random(value: str) -> bool:
    if len(value) < 12 or value.startswith(("/", "./", "~")) or not re.fullmatch(r"[\w.+/=~-]+", value):
        return False
    if re.fullmatch(r"[A-Za-z]++\d{4,}+[A-Za-z]*+", value):
        return True
    return len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", value[:200])) >= (2 if len(value) >= 16 else 3)


def _quoted_is_secret(value: str, strength: int, always: bool) -> bool:
    if _is_reference(value):
        return False
    if strength == 1:
        return _looks_random(value)
    return always or not set(re.split(r"[ _-]+", value.lower())).issubset(_PLACEHOLDERS.split())


def _bare_secret(name: str, sign: str, value: str, following: str, strength: int) -> str:
    """The part of an unquoted value that is secret. In source code, such a value is an expression."""
    if _is_reference(value) or re.match(r"[~.]{0,2}/[a-z.]+/", value):
        return ""
    is_variable_line = name.isupper() and sign == "=" and value[-1].isalnum() and following in ("", " ", "\n", "\r")
    if re.match(r"(?:[A-Za-z_][\w.]*+)?[(\[]", value) and not is_variable_line:
        return ""
    secret = re.split(r",(?=\w+=)", value, maxsplit=1)[0].rstrip(",.:)]}")
    if _is_reference(secret):
        return ""
    if strength == 1:
        return secret if _looks_random(secret) else ""
    if sign.startswith(" is"):
        return secret if len(secret) > 5 and any(character.isdigit() for character in secret) else ""
    if name.startswith("--"):
        is_prose = sign == " " and (secret.isupper() and secret.replace("_", "").isalpha())
        return "" if is_prose or secret in ("option", "flag", "is", "to", "and", "or", "for") else secret
    is_variable = re.fullmatch(r"[A-Za-z_][A-Za-z_.]*+\d?", secret) is not None
    in_call = value[len(secret) :].startswith((",", ")"))
    if is_variable and (in_call or any(keyword in secret.lower() for keyword in ("self.", *KEYWORDS))):
        return secret if name.isupper() and sign == "=" and not in_call else ""
    if sign == "=":
        return secret if name.isupper() or len(secret) > 3 else ""
    if secret.replace("_", "").replace(".", "").isalpha():
        ends_line = following in ("", "\n", "\r") and value == secret
        return secret if ":" in sign and ends_line and len(secret) > 5 and secret.isalpha() else ""
    return secret if len(secret) > 5 else ""
