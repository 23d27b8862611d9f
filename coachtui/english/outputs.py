"""The files that a request asks to be written."""

import re

from coachtui.english.clauses import ends_a_name, finds, read_list, starts
from coachtui.english.places import read_path
from coachtui.steps.paths import is_code, is_prose, name_of

SOFTWARE = (
    r"\b(?:script|program|function|tool|app|service|command|class|endpoint|option|flag|job|server|logger|cli|code"
    r"|it)s? (?:that|which|to|should|must|will|so)\b|\bso (?:that|it)\b|\b(?:should|would|when|if|whenever|make (?:it"
    r"|the))\b"
)
"""The sentence tells what some program is to do, and not the agent."""

_STORE = r"(?:save|store|put|dump|record|place|redirect|capture|document|deliver|hand in|submit|drop(?= it| them))\b"
_WRITE = r"(?:write|output|export|leave|create|produce|generate|draft|(?:make|compile) a list)\b"
# "Extract the names into a.txt" asks for a file; "extract the names in a.txt" does not.
_WRITE_TO = (
    r"(?:print|report|extract|log(?= the)|merge|combine|concatenate|send(?= the (?:output|result))"
    r"|convert(?= \S+\.\w+ (?:in)?to ))\b"
)
_TELL = r"(?:give me|list|summari[sz]e|describe|note(?! that)|collect|jot down)\b"
_NOT_WRITTEN_YET = (
    r"(?:give me|\w+)(?: up| down)? (?:it|them|your|what(?:ever)? you|an? |the (?:list|results?|findings|answer)$)"
)
# In "a client for the API in api.yaml", the file goes with the API and not with the verb.
_SECOND_THING = r" (?:for|from|on|of|about|to|like|as|with|against|\w+ing(?= the )|\w+ed$)\b"
_POINTS_AT = r"\b(?:according|similar|(?:sym)?links?|reply|response|reference|path)$"
# An absolute path without an extension is more often a route of a web app.
_ON_DISK = r"/(?:tmp|app|home|users|root|srv|var|etc|opt|usr|mnt|data|work\w*|out\w*|results?)/"
_A_FILE = r"(?:(?:an?|the|one) )?(?:(?:new|single|plain|short|[\w-]+) ){0,2}?"
_A_FILE += (
    r"(?:(?:(?:file|script|report|summary|program|document|write-?up|csv|table|list)[,:]? (?:(?:called|named|at|in) )?"
    r"|\w+ (?:called|named) ))"
)
_MAKE = (
    r"(?:create|write|produce|generate|save|(?:make|add|i(?: also)? (?:want|need|expect)|i'd(?: also)? like)(?= an? ))"
    rf"(?: me)? (?:{_A_FILE}|an? )?"
)
_RESULT = r"(?:(?:the|your|all) )?(?:final )?(?:answers?|results?|output|report|summary|solution|findings)(?: file)?"
_SAVED = r" (?:written|saved|stored|placed|put)"
_DELIVERED = (
    rf"(?:{_RESULT} (?:(?:should|must|needs? to|has to) (?:be(?: an? \w+(?: file)?)?|go|end up)|go(?:es)?|belongs?)"
    rf"|it (?:should|must) end up|i(?: want| need| expect|'d like) (?:{_RESULT}|(?:\w+ ){{0,2}}\w+(?={_SAVED}))"
    rf"|(?:the|your) (?:\w+ ){{1,2}}(?:must|needs to|has to) be(?= \w+(?:ed|en) ))(?:{_SAVED})? (?:to|in|into|as|at) "
    r"|there (?:should|must) be |(?:the |your )?(?:deliverables?|output file|answer file)(?::| is) |output: (?=\S+$)"
)
_NOT_FOR_SURE = (
    r",? (?:(?:only )?if|when(?! you| done)|whenever|unless|on (?:each|exit|start\w*|shutdown)|(?:on )?every|by default"
    r"|alone|as (?:it is|they are|is|a (?:table|list))|in (?:\w+ )?order(?! to)|(?:to|for) me$)\b"
)
_SEVERAL = r"(?:i (?:need|want|expect)|create|write|produce|deliver) (?:two|three|four|these|the following) files: "
_MUST_EXIST = r" (?:must|should|has to|needs to) (?:exist|be (?:created|written)|(?P<hold>contain|hold))\b"


def files_asked_for(clause: str) -> list[str]:
    if several := starts(_SEVERAL, clause):
        items = re.split(r",? and |[,;] ", clause[several.end() :])
        return [path for item in items for path in _files_at(re.sub(r"^(?:an?|the) ", "", item))]
    made = starts(_MAKE, clause)
    named = starts(rf"(?:{_DELIVERED})(?:{_A_FILE})?", clause)
    return (
        (_files_at(clause[made.end() :]) if made else [])
        or _destinations(clause)
        or (_files_at(clause[named.end() :]) if named else _must_exist(clause))
    )


def _destinations(clause: str) -> list[str]:
    # "Write the rows in a.csv to b.txt": a "to" says where it goes more surely than an "in".
    anywhere = starts(f"{_STORE}|{_WRITE}|{_TELL}", clause)
    ways = ("to|into", "in|as|at|under") if anywhere else ("to|into",) if starts(_WRITE_TO, clause) else ()
    for way in ways:
        for place in re.finditer(rf"(?i) (?P<way>{way}):? (?P<file>{_A_FILE})?", clause[:200]):
            said = clause[: place.start()]
            # "Put the check in cart.py" tells where code belongs, which is a matter of judgement.
            whole_file = finds(r"\b(?:script|solution|program|file|it|answer|implementation)\b", said + place[0])
            found = [path for path in _files_at(clause[place.end() :]) if whole_file or not is_code(path)]
            if place["way"].lower() == "in" and not place["file"]:
                found = [path for path in found if not _may_be_the_source(path, said)]
            if found and not finds(rf"{SOFTWARE}|{_POINTS_AT}|;|^\w+ (?:each|every) ", said):
                return found
    return []


def _may_be_the_source(path: str, said: str) -> bool:
    """Whether "`said` in `path`" may speak of what the file holds already: "summarise the points in NOTES.md"."""
    second = finds(_SECOND_THING, said)
    made = (said[: second.start()] if second else said).lower().split()[-1]
    # "Write a summary of the changes in SUMMARY.md" names the file after what is to be made.
    named_after_it = "summar" if starts("summari", said) else made[:5] if second and len(made) > 3 else None
    if starts(_STORE, said) or (named_after_it and named_after_it in name_of(path).lower()):
        return False
    if starts(_TELL, said) and not (is_prose(path) and starts(_NOT_WRITTEN_YET, said)):
        return True
    return second is not None


def _must_exist(clause: str) -> list[str]:
    said = None if finds(r"\b(?:otherwise|or else|but)\b", clause) else finds(_MUST_EXIST, clause)
    subject = re.sub(r"(?i)^(?:(?:the|a) )?(?:file )?", "", clause[: said.start()]) if said else ""
    found, left = read_list(subject, _read_file)
    # "settings.yml should contain a port" may be a bug report.
    return [path for path in found if said and not left and (is_prose(path) or not said["hold"])]


def _files_at(text: str) -> list[str]:
    found, rest = read_list(text, _read_file, ends=_ends_a_file)
    return [] if starts(_NOT_FOR_SURE, rest) else found


def _read_file(text: str) -> tuple[list[str], str]:
    path, rest = read_path(text)
    is_file = finds(r"\.\d*[a-z]", name_of(path)) or (starts(_ON_DISK, path) and not path.endswith("/"))
    return ([path], rest.removeprefix(" file")) if is_file and "*" not in path else ([], text)


def _ends_a_file(rest: str) -> bool:
    return ends_a_name(rest) or starts(r" (?:that|which|\w+ing|where|following)\b", rest) is not None
