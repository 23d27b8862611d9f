"""Names that say that they hold a secret: `API_TOKEN`, `passwordForAdmin`, `--client-secret`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from coachtui.memory.secrets.values import LIKELY, MAYBE, SURE

KEYWORDS = ("pass", "pw", "secret", "token", "key", "cred", "auth", "_pat", "psk", "salt")
"""Every such name has one of these in it."""

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-"
_LONGEST_NAME = 80

_PASSWORDS = (
    *("password", "passwd", "passphrase", "secret", "apikey", "secretkey", "privatekey"),
    *("authtoken", "accesstoken", "apitoken", "storepass", "keypass", "requirepass", "masterauth", "sshpass"),
)
_KINDS_OF_KEY = "api secret access private signing encryption license master auth account client app deploy shared"
_KINDS_OF_TOKEN = "api access auth refresh bearer secret session private bot oauth id github gh gitlab npm slack"
_SHORT_FORMS = ("pass", "pwd", "pw", "psk", "pat", "passcode")
_VAGUE = ("auth", "credential", "credentials", "cred", "creds", "secrets", "tokens", "salt")
_NEGATIONS = ("public", "pub", "ask", "has", "use", "is", "show", "publishable")
_QUALIFIERS = "base value string data prod production live dev staging old new b"
"""After a telling name, these leave it as telling."""
_PLACES = "host server provider source store region index owner"
"""After a telling name, these say either where the secret is kept or what it is for."""
_ABOUT = """
    file files filename path paths dir directory folder location url uri endpoint port address name names id ids uuid
    arn ref env var variable header field param prefix suffix type kind format scheme algorithm alg method mode length
    len size count min max limit ttl age timeout expiry expires expiration lifetime at time date version hash hasher
    digest sha checksum fingerprint etag commit label hint prompt message error text pattern regex policy command cmd
    class enabled required stdin fd alias issuer audience scope
"""
"""After a telling name, these say that the value is about the secret, and not the secret."""


class Name(NamedTuple):
    text: str
    start: int
    end: int
    strength: int


def telling_names(text: str, lowered: str, keywords: Iterable[str]) -> Iterator[Name]:
    """In order. `lowered` spells `text` in lower case, and `keywords` are those that occur in it."""
    end = 0
    for at in sorted(_places(lowered, keywords)):
        if at < end:
            continue
        before, after = lowered[max(end, at - _LONGEST_NAME) : at], lowered[at : at + _LONGEST_NAME]
        start = at - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        end = at + len(after) - len(after.lstrip(_NAME_CHARACTERS))
        if text[start - 1 : start + 1] in ("\\n", "\\t"):
            start += 1
        name = text[start:end]
        found = strength(name)
        if found < LIKELY and text[start - 1 : start] in (" ", ".") and name.lower() in ("key", "token"):
            # `API key` and `api.key`, which may be prose or an attribute too.
            before = lowered[max(0, start - 12) : start - 1]
            word = before[len(before.rstrip(_NAME_CHARACTERS)) :]
            found = max(found, min(strength(f"{word}_{name.lower()}"), LIKELY))
        if found > MAYBE or (found and not _is_prose(text[end : end + 12])):
            yield Name(name, start, end, found)


def _is_prose(after: str) -> bool:
    """Most of the vague names in a text are words of a sentence."""
    word = after[1:].partition(" ")[0] if after.startswith(" ") else ""
    return word.isalpha() and word.islower() and word not in ("is", "for", "string", "value")


def _places(lowered: str, keywords: Iterable[str]) -> Iterator[int]:
    for keyword in keywords:
        at = lowered.find(keyword)
        while at >= 0:
            yield at
            at = lowered.find(keyword, at + len(keyword))


@lru_cache(maxsize=4096)
def strength(name: str) -> int:
    if not any(keyword in name.lower() for keyword in KEYWORDS):
        return 0
    words = _words(name)
    if "no" in words or name in ("PWD", "OLDPWD"):
        return 0
    return max((_at_word(words, index, name) for index in range(len(words))), default=0)


def _at_word(words: list[str], index: int, name: str) -> int:
    """What one word says, with those around it."""
    word, kind = words[index], words[index - 1] if index else ""
    found = 0 if kind in _NEGATIONS else _of_word(word, kind, name)
    suffix = [later for later in words[index + 1 :] if later not in _QUALIFIERS.split()] if found else []
    if not suffix:
        return found
    if not set(suffix).isdisjoint(_ABOUT.split()):
        return 0
    if not set(suffix).isdisjoint(_PLACES.split()) or (found == MAYBE and word in ("token", "key")):
        return MAYBE
    return 0 if found == MAYBE else found - 1


def is_about(name: str) -> bool:
    """True for `name`, `client_id` or `mountPath`: fields that describe a secret."""
    return not set(_words(name)).isdisjoint(_ABOUT.split())


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[-2 * _LONGEST_NAME :])]


def _of_word(word: str, kind: str, name: str) -> int:
    if word.endswith(_PASSWORDS):
        return SURE
    if word.removesuffix("s").endswith((*_PASSWORDS, "accesskey")) and word != "secrets":
        return LIKELY
    if word in _SHORT_FORMS:
        if not kind:  # `PASS: TestLogin2`
            return MAYBE if word == "pass" else LIKELY
        return SURE if name.isupper() and word != "pat" else LIKELY
    if word in ("key", "keys"):
        if kind in _KINDS_OF_KEY.split():
            return SURE if word == "key" else LIKELY
        return MAYBE if name.isupper() or name.lstrip("-") == "key" else 0
    if word == "token":
        return SURE if kind in _KINDS_OF_TOKEN.split() or name.isupper() or name == "--token" else MAYBE
    if word.startswith(("password", "apikey")) and not word.endswith(("less", *_ABOUT.split())):
        return MAYBE
    return MAYBE if word in _VAGUE or (name.isupper() and word.endswith(("token", "pass", "pwd"))) else 0
