"""Whether a value can be a secret. The less a name says, the more the value must look like one."""

import re

FAINT, MAYBE, LIKELY, SURE = 1, 2, 3, 4
"""How strongly a name or a place says that it holds a secret."""

_NO_SECRET = "none null nil true false undefined yes no on off str string int bool bytes any required optional redacted"
_PLACEHOLDERS = (
    "test tests testing dummy fake example sample foo bar baz x xxx abc my your the a an some not very so for only "
    "here secret key password pass token api insecure temp temporary dev development change me changeme"
)
# Amounts, constants, addresses, and the names of algorithms and types.
_SETTING = (
    r"\d++[A-Za-z]{1,7}|[A-Z]++(?:_[A-Z\d]++)++|[\w.+-]++@[\w-]++\.[\w.-]++|0x[\dA-Fa-f]{1,16}"
    r"|(?i:(?:sha|md|base|utf|aes|rsa|ed|[hre]s|argon|pbkdf|oauth|u?int|float|bytes?|v|tls|ipv|http)-?\d++[a-z]{0,3})"
)
_WORD = r"(?<![^\W_])(?:[a-z]{2,}+|[A-Z]{3,}+)\d{0,2}+(?![^\W_])|[A-Z](?=[a-z]?[a-z]?[aeiouy])[a-z]{3,}+"


def is_reference(value: str) -> bool:
    """A variable, a blank to fill in, a mask or a keyword."""
    if value.startswith("$"):
        return not value[1:2].isdigit() or len(value) < 4  # `$2b$…` is a password hash.
    starts = ("<", "{", "%s", "%(", "[redacted", "`", "***", "...", "…")
    is_abridged = len(value) < 10 and value.endswith("...")
    return is_abridged or not value.strip() or value.startswith(starts) or value.lower() in _NO_SECRET.split()


def is_secret(value: str, strength: int) -> bool:
    """For a value that is known to be literal text."""
    if not strength or is_reference(value):
        return False
    if strength == SURE:
        return not set(re.split(r"[ _-]+", value.lower())).issubset(_PLACEHOLDERS.split())
    if strength == FAINT:  # Hashes and ids are random too, but have one case.
        return _looks_random(value) and not value.islower() and not value.isupper()
    return _looks_random(value) or (strength == LIKELY and _looks_like_password(value))


def _looks_random(value: str) -> bool:
    if len(value) < 12 or value.startswith(("/", "./", "../", "~")) or not re.fullmatch(r"[\w.+/=~!#$%^&*@-]+", value):
        return False
    start = value[:200]
    if _is_words(start):
        return False
    if re.fullmatch(r"[A-Za-z]++\d{4,}+[A-Za-z]*+", value):
        return True
    if len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", start)) >= (2 if len(value) >= 16 else 3):
        return True
    # camelCase has far fewer capitals.
    humps, capitals = len(re.findall("[a-z][A-Z]", start)), sum(map(str.isupper, start))
    return "." not in start and humps >= max(4, len(start) / 7) and capitals > 0.35 * len(start)


def _is_words(value: str) -> bool:
    """A path, a host or an identifier: most of it is whole words."""
    words = re.findall(_WORD, value)
    return len(words) > 1 and sum(map(len, words)) > 0.6 * len(value)


def _looks_like_password(value: str) -> bool:
    """As people make them up: letters with digits or marks, and no structure."""
    if not re.fullmatch(r"[^\W_][^\s/\\()\[\]{}<>\"'`]{5,99}", value) or re.fullmatch(_SETTING, value):
        return False
    if not any(map(str.isalpha, value)):
        return False
    if re.search(r"[!#$%^&*@]", value):
        return any(map(str.isdigit, value)) or not value.islower()
    is_mixed = not value.islower() and not value.isupper()
    return any(map(str.isdigit, value)) and (value.isalnum() or (is_mixed and not re.search("[.:=,]", value)))
