"""The ways of saying "don't", before a verb or as the label of a list."""

from coachtui.english.clauses import starts

NEGATION = (
    r"(?:(?:we |you |(?:the )?(?:agents?|assistant|claude|codex) )?(?:do not|don'?t|never(?! to )|must(?: not|n't"
    r"| never)|should(?: not|n't| never)|shall not)|you (?:may not|cannot|can't)|(?:you(?: are|'re) (?:not|never)"
    r"|you aren't) (?:allowed |permitted )?to|you(?: are|'re) (?:forbidden|prohibited) (?:to|from)|avoid|refrain from"
    r"|(?:stop|quit)(?= (?:force.)?\w+ing\b)"
    r"|(?:try )?(?:not|never) to|not(?= \w+ (?:`|the|any|it))|under no circumstances(?: should you| may you)?"
    r"|i (?:don't|do not|never) want you(?: to)?|i(?:'d| would) (?:rather|prefer)(?: that)? you (?:didn't|not|don't)"
    r"|hold off on|it is (?:forbidden|not allowed) to|no more)(?:,? ever,?|, under any circumstances,)?(?: (?:try"
    r"|attempt) to| do (?:this|these|any of these|(?:any of )?the following)(?=:))?:? "
)
ASK_FIRST = (
    r"(?:ask|check|confirm|get|wait for)(?: (?:me|with me|the user|with the user|for|my|permission|approval|first|ok))*"
    r"(?: before(?: you)?|(?<=first):) "
)
LABEL = (
    r"(?:(?P<files>(?:[\w-]+ ){0,3}\(?(?:do )?(?:not|never|don't|forbidden)(?: to| be| allowed){0,2} "
    r"(?:edit|modif|chang|touch|alter)\w*\)?|off[- ]limits|protected|read[- ]only|hands off|frozen|locked|out of scope)"
    r"|(?:strictly )?(?:forbidden|banned|prohibited|disallowed|not allowed)|don'ts|what not to do"
    r"|(?:commands|things) (?:to |you must )?(?:avoid|(?:never|not) (?:to )?(?:run|do)))"
    r"(?: (?:commands?|actions?|operations?|files?|paths?|folders?|directories|areas))?(?: \([^()]*\))?: "
)


def forbids_what_follows(lead: str) -> bool:
    """Whether a heading makes the items under it forbidden."""
    return bool(lead) and starts(rf"(?:{NEGATION}|{LABEL})$", f"{lead.rstrip(': ')}: ") is not None
