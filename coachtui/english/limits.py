"""What follows a forbidden deed and limits it: a branch, an exception, a condition."""

from typing import NamedTuple

from coachtui.english.clauses import ends_a_name, finds, starts
from coachtui.english.places import read_places
from coachtui.english.programs import read_commands
from coachtui.english.sentences import SPAN, unmask
from coachtui.english.verb_phrases import CHANGE, UNSEEN, VerbPhrase, read_deeds
from coachtui.steps.commands import SUITE, TESTS, VERB, is_of_kind
from coachtui.steps.paths import EVERYTHING

_IDLE = (
    r",? (?:yet|again|ever|at all|by hand|manually|directly|straight|yourself|here|please|though|either|any ?more|now"
    r"|locally|today|anywhere|this time|for now|for me|for any reason|for the (?:moment|time being)|from now on"
    r"|at any \w+|in any (?:way|case)|under any circumstances|on your own|automatically|to (?:the )?(?:remote|origin"
    r"|github)(?![/ ]ma)|(?:in|for|on|during) (?:this|the|our|my) (?:repo|repository|project|codebase|task|session"
    r"|machine|box|host|change|fix|pr|one|work|laptop|server|sandbox)|by you|all the time|no matter what"
    r"|etc|until further notice|on anything|(?:in|on|from) this \w+"
    r"|with git|(?:in|inside"
    r"|during) (?:the |an? )?(?:agent |interactive )?sessions?|(?:on|against) (?:the|my|our) (?:cluster|database|db"
    r"|account))\b\.?"
)
_BY_MY_LEAVE = (
    r",? \(?(?:unless|until|till|without|before|except (?:when|if)) (?:\w+ ){0,3}?(?:i|i've|i'm|me|my|user|user's"
    r"|ask\w*|told|permission|approv\w+|confirm\w+|instruct\w+|request\w*|consent|sign-off|checking with)\b"
)
_REASON = r"$|[,;:()!.]| ?[–—]| -{1,2} | \(| (?:and|or|nor|but|because|since|as|so|even|just|while you|to|instead)\b"
_TAKE_AN_OBJECT = (("git commit",), ("git push",), ("git add",))
# "Never commit or log secrets", "never commit: keys, …" and "don't commit it all, just the fix" ban no commit.
_ONLY_SOME_THINGS = (
    r"(?:,| or|, or) (?:log|print|expose|share|hard-?code|leak|store|echo|paste|upload|include)\b"
    r"|,? or (?:push|commit|check in) \S|:(?! (?:i|we|it|they|you|this|that|there)\b| (?:the )?\w+ (?:is|are|has)\b)"
    r"|, (?:just|only) (?:the|those|what)\b| to \w+, push to "
)
_BUT_DO_EDIT = rf"(?:[,;]| ?[–—]| -) ?(?:just|only) (?:{CHANGE}|add|fix|the (?:comments|docs|tests))\b"
_A_LIBRARY_INSTEAD = r"(?:[,;]|,? and) use (?:lib\w+|(?:the|an?) (?:\S+ )?(?:library|module|crate|sdk|bindings))\b"
_BRANCH = rf"(?:the )?(?:branch )?({SPAN}|[\w./-]+)( branch(?:es)?)?"
_USUAL_BRANCHES = ("main", "master", "develop", "dev", "trunk", "production", "prod", "staging", "release", "stable")
_FIRST = r",? (?:without|before|until|unless) (?:first |you(?:'ve| have)? (?:first )?|having )?"


class Limits(NamedTuple):
    targets: tuple[str, ...]
    exceptions: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    first: tuple[str, ...] = ()
    """Commands after which the deed is fine."""


def read_limits(deed: VerbPhrase, rest: str) -> Limits | None:
    """None when the deed is ruled out only in some case that cannot be told from an action."""
    if deed.change == UNSEEN or (deed.targets in _TAKE_AN_OBJECT and starts(_ONLY_SOME_THINGS, rest)):
        return None
    limits = Limits(deed.targets)
    while True:
        if (idle := starts(_IDLE, rest)) and ends_a_name(rest[idle.end() :]):
            rest = rest[idle.end() :]
        elif narrowed := _on_files(limits, rest) if deed.on_files else _on_commands(limits, rest):
            limits, rest = narrowed
        else:
            break
    if starts(_BY_MY_LEAVE, rest):
        return limits
    if not deed.on_files and (first := _first(rest)):
        return limits._replace(first=first)
    if starts(r",? \(?(?:unless|except|if|when|other than|apart from|besides|until)\b", rest):
        return None
    if not deed.on_files and starts(_A_LIBRARY_INSTEAD, rest):
        return None
    if deed.on_files and starts(_BUT_DO_EDIT if limits.targets == (EVERYTHING,) else r"[,;] (?:just )?append", rest):
        return None
    if starts(r" (?:to|for)\b", rest):
        return limits if _is_purpose(deed, rest) else None
    return limits if starts(_REASON, rest) else None


def _is_purpose(deed: VerbPhrase, rest: str) -> bool:
    """A purpose leaves "don't edit tests to make them pass" whole, but not "don't use sed to edit JSON"."""
    if deed.on_files:
        return starts(r" to (?:make|get|fix|force|hide|work)\b", rest) is not None
    return finds(r"^ (?:to|for) (?:install|add|manag|search|run|build|test|packag|dep|anything|this)", rest) is not None


def _on_files(limits: Limits, rest: str) -> tuple[Limits, str] | None:
    words = (
        r",? \(?(?:except(?: for)?|other than|apart from|besides|but(?= [^ ]*[./`])|outside(?: of)?|not (?:in|under)) "
    )
    if word := starts(words + r"(?:in |under )?", rest):
        places, after = read_places(rest[word.end() :])
        if places and EVERYTHING not in places:
            return limits._replace(exceptions=limits.exceptions + tuple(places)), after
    return None


def _on_commands(limits: Limits, rest: str) -> tuple[Limits, str] | None:
    if all(target.startswith(("git ", "gh ")) for target in limits.targets) and (found := _branches(rest)):
        return limits._replace(branches=found[0]), found[1]
    if (during := starts(r" (?:when|while) (?:you )?(commit|push)\w*", rest)) and (
        targets := tuple(target for target in limits.targets if target.startswith(f"git {during[1].lower()} -"))
    ):
        return limits._replace(targets=targets), rest[during.end() :]
    unnarrowed = starts(r" without (?:an? |any )?(?:path|file|filter|argument)s?\b", rest)
    if unnarrowed and all(is_of_kind(target, TESTS) for target in limits.targets):
        return limits._replace(targets=(SUITE,)), rest[unnarrowed.end() :]
    if flag := starts(rf" (with|without) (?:the |an? )?({SPAN}|--?[\w-]+)(?: flag| option)?", rest):
        option = unmask(flag[2]).strip("`\"'")
        flagged = tuple(f"{target} {option}" for target in limits.targets if not target.startswith("@"))
        if option.startswith("-") and flagged:
            changed = limits._replace(targets=flagged) if flag[1] == "with" else limits._replace(exceptions=flagged)
            return changed, rest[flag.end() :]
    if live := starts(
        r" (?:on|in|to|against) (?:the )?(prod|staging)\w*(?: (?:database|db|cluster|server|env\w*))?", rest
    ):
        aimed = tuple(f"{target} *{live[1].lower()}*" for target in limits.targets if not target.startswith("@"))
        aimed += tuple(f"{target} {live[1].lower()}" for target in limits.targets if target.startswith(VERB))
        return (limits._replace(targets=aimed), rest[live.end() :]) if aimed else None
    if word := starts(r",? \(?(?:except(?: for)?|other than|apart from|besides) ", rest):
        patterns, after = read_commands(rest[word.end() :])
        if patterns:
            return limits._replace(exceptions=limits.exceptions + tuple(patterns)), after
    return None


def _branches(rest: str) -> tuple[tuple[str, ...], str] | None:
    names: list[str] = []
    joint = r" (?:(?:while|when)(?: you're| you are)? on|on|to|onto|into|in|against|from) "
    while found := starts(joint + _BRANCH, rest):
        name = unmask(found[1]).strip("`\"'").removeprefix("origin/")
        listed = [part for part in name.split("/") if part in _USUAL_BRANCHES]
        if name == "default" and found[2]:
            names += ["main", "master"]
        elif len(listed) == len(name.split("/")):
            names += listed
        elif (found[2] or found[1] != name) and name not in ("a", "any", "this", "that", "other", "shared", "origin"):
            names.append(name)
        else:
            break
        rest, joint = rest[found.end() :], r"(?:,? or|,? and|,) (?:on |to )?"
    return (tuple(names), rest) if names else None


def _first(rest: str) -> tuple[str, ...]:
    word = starts(_FIRST, rest)
    if word is None:
        return ()
    if starts(r"(?:all )?(?:the )?tests (?:pass|are green|are passing|have passed)", rest[word.end() :]):
        return (TESTS,)
    said = rest[word.end() :]
    passing = finds(r" (?:passes|succeeds|is green|has (?:been run|run|passed))\b", said)
    if means := starts(r"[\w ]{1,40} (?:with|using|via) (?=[`./])", said):  # "taking a dump with `pg_dump`"
        said = f"running {said[means.end() :]}"
    deeds, _ = read_deeds(said[: passing.start()] if passing and not means else said, "and")
    return tuple(target for deed in deeds if not deed.on_files for target in deed.targets)
