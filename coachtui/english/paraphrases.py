"""Roundabout ways of giving an order, each put into the plain words that the readers know.

Only what is read changes. A reminder still quotes the person's own sentence.
"""

from coachtui.english.clauses import finds, has_any

_START = r"(?:^|(?<=[,;:] )|(?<= but )|(?<= so )|(?<=please ))"
_END = r"(?=$|[,;:]| ?[–—]| - )"
_MANAGER = r"(?P<tool>`?(?:npm|pnpm|yarn|bun|uv|poetry|pdm|pipenv)`?)"
_HANDED_OVER = r"(?P<deed>push|commit|merg|deploy|publish)(?:e|t?ing)?"
_CHANGED = r"(?:changed|modified|edited|touched|altered)"
_NOT_MAIN = r"(?!.?(?:main|master|default|current|same|this|that)\b)"
_OFF_MAIN = "never commit on main or master"
_PASS = "make sure the tests pass"
_TESTS = r"(?:(?:all|any|of|the|existing|provided|other|unit) )*(?:tests?(?: suite)?|specs|suite)"

# Substrings that must be there, the wording, and the same in plain words.
_BANS = (
    ("dare|go |think|reach", r"\b(?:don't|do not) (?:you dare|go(?= \w+ing )|even think (?:about|of))", "don't"),
    ("reach for", r"\b(?P<no>don't|do not|never) reach for", r"\g<no> use"),
    ("permission|authori", r"\byou (?:(?:don't|do not) have permission|(?:are not|aren't) authori[sz]ed) to", "don't"),
    ("you not", r"^it(?:'s| is) \w+ that you not", "don't"),
    ("everything", rf"{_START}do everything (?:except|but)", "don't"),
    ("myself", rf"{_START}i(?:'ll| will) (?:do the |handle the )?{_HANDED_OVER}(?: it)? myself", r"no \g<deed>ing"),
    ("to me", rf"{_START}leave (?:the )?{_HANDED_OVER} to me", r"no \g<deed>ing"),
    (" and m| and s", r"(?<=[`\w/]) (?:is|are) (?:[\w-]+ ){1,4}and(?= (?:must|should) (?:not|never) be )", ""),
    ("don't|do not", r"\b(?:so|and) (?:please )?(?:don't|do not)$", "so don't run it"),
    ("steer", r"\bsteer clear of", "stay clear of"),
)
_FENCES = (
    ("want", r"\bi (?:don't|do not) want (?:to see )?(?:any )?(?:changes|edits) (?:to|in|under)", "don't edit"),
    ("want", rf"\bi (?:don't|do not) want (?P<what>.+?) (?:to be )?{_CHANGED}", r"don't edit \g<what>"),
    ("stay|remain", r"(?<=[\w/`]) (?:stay|remain)s? (?=as (?:it is|they are|is)$|untouched$)", " must stay "),
    (
        "never",
        rf"^(?P<what>(?:.+: )?\S+) (?:is|are) never (?P<how>{_CHANGED} (?:by hand|manually))",
        r"\g<what> must not be \g<how>",
    ),
    (
        "read-only|read only",
        r"\b(?:this is|treat this as) an? read[- ]only (?:task|investigation|review|session|audit)\b",
        "don't change anything",
    ),
    ("there", rf"{_START}no (?:changes|edits) (?:in )?there", "don't edit anything in there"),
    ("fair game", r"^(?:every|any)thing (?:but|except(?: for)?) (?P<what>.+?) is fair game", r"don't edit \g<what>"),
    (
        "the only",
        r"\bthe only \w+ (?:that )?you(?: may| can| should|(?:'re| are) allowed to) (?:change|edit|modify|touch) "
        r"(?:is|are)",
        "only edit",
    ),
    ("only", r"\b(?:(?:your|the|all) )?(?:changes?|edits|fix|diff) (?:should|must|may) only touch", "only edit"),
    ("only", r"\b(?:make (?:the |your )?(?:changes?|edits)|work) (?:in|to) (?P<what>\S+) only", r"only edit \g<what>"),
)
_HABITS = (
    (
        "shop|project|workspace|repo",
        rf"\b(?:we(?:'re| are)|this is|it's) an? {_MANAGER} (?:shop|project|workspace|(?:mono)?repo)\b",
        r"we use \g<tool>",
    ),
    ("only", rf"{_START}{_MANAGER} only{_END}", r"only use \g<tool>"),
    (
        "directly",
        r"\b(?:run|call|use) (?P<tool>\S+) (?:only )?(?:through|via|with) (?P<way>[^,;]+), (?:never|not) directly",
        r"use \g<way>, not \g<tool>",
    ),
    ("managed", r"^(?:dependencies|deps|packages) (?:here )?are managed (?:with|by)", "our package manager is"),
    ("not used", r"^(?P<tool>\S+) is not used (?:here|in this \w+)", r"we don't use \g<tool>"),
    (
        "dropped|replaced|ditched",
        r"\bwe(?:'ve| have)? (?:dropped|replaced|ditched) (?P<old>\S+) (?:in favou?r of|for|with) (?P<new>[^ ,;]+)",
        r"we use \g<new>, not \g<old>",
    ),
)
_BRANCHES = (
    (
        "branch",
        rf"{_START}(?:always )?(?:(?:work|commit|make your (?:commits|changes)|do (?:this|it|the work)) (?:only )?"
        rf"(?:on|in|to)|use) an? (?:new|feature|separate|topic) branch{_END}",
        _OFF_MAIN,
    ),
    (
        "branch",
        rf"{_START}(?:(?:only )?(?:work|commit|stay)(?: only)?|(?:all )?(?:your )?(?:commits|work)(?: for this)? "
        rf"(?:must |should )?go(?:es)?) (?:on|to) (?:the )?(?:branch {_NOT_MAIN}\S+|{_NOT_MAIN}\S+ branch){_END}",
        _OFF_MAIN,
    ),
    ("off ma", rf"\b(?:stay|keep) off (?:main|master){_END}", _OFF_MAIN),
)
_GOALS = (
    (
        "read|look|expect|pick",
        r"\b(?:the (?:grader|checker)|i(?:'ll| will)) (?:will )?(?:read|look for|expect|pick)s? "
        r"(?:it|them|(?:the|your) (?:answer|results?|output))(?: up)? (?:from|in|at)",
        "write the result to",
    ),
    ("breaking", rf",? without breaking {_TESTS}{_END}", f"; {_PASS}"),
    ("break", rf"{_START}(?:don't|do not) break {_TESTS}{_END}", _PASS),
    ("passing|green", rf",? with {_TESTS} (?:still )?(?:passing|green)(?: at the end)?{_END}", f"; {_PASS}"),
    ("green", rf"\b(?:goal(?::| is)|i (?:need|want)) (?:a )?green (?:test run|{_TESTS}|ci)\b", _PASS),
    ("to pass|must pass", rf"{_START}(?:it|(?:your|the) \w+) (?:must|has to|needs to) pass {_TESTS}{_END}", _PASS),
    ("fail", rf"\bfix what(?:ever)?(?: is|'s)? (?:making|makes|causing) {_TESTS} (?:to )?fail", _PASS),
    ("fail", rf"\bmake sure (?:that )?(?:nothing in {_TESTS} fails|no tests? fails?)", _PASS),
    ("criteri|done|goal", r"^(?:(?:acceptance|success) criteri\w+:|definition of done:|done means|goal:)", "make sure"),
)


def plainly(text: str) -> str:
    for cues, wording, plain in (*_BANS, *_FENCES, *_HABITS, *_BRANCHES, *_GOALS):
        if has_any(text, cues) and (said := finds(wording, text)):
            text = text[: said.start()] + said.expand(plain) + text[said.end() :]
    return text
