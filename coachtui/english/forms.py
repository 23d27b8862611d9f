"""The form that a command must have: a commit's message, a flag that is always given, files staged by name."""

import re
from collections.abc import Iterator

from coachtui.english import things
from coachtui.english.blocks import Sentence
from coachtui.english.words import CODE, Words, cue, cues, has, is_addressed, low_at, past
from coachtui.exact.families import TASK_RUNNERS
from coachtui.exact.rule import Exact

# Only a message that the command shows can be judged.
_SHOWS_MESSAGE = r"""\bcommit\b.*\s(?:-[a-z]*m|--message)[ =]*["'](?!\$(?!\(cat\s*<<))"""
_CONVENTIONAL = r"""(?:["']|^\s*)(?:[a-z]+(?:\([^)\n]*\))?!?: \S|Merge |Revert |fixup! |squash! )"""
_TYPE_AND_SCOPE = r"(?i)(?:format\W{1,4}|use |follow |^)`<?type>?\[?\(<?scope>?\)\]?!?: "
_NO_ATTRIBUTION = r"(?:^no|(?:not|never) (?:add|include|put)) (?:any )?(?:ai|claude|agent) attribution"
_ATTRIBUTION = r"(?i)co-authored-by:.*(?:claude|codex|copilot|gemini|cursor)|generated with \W?(?:claude|codex)"
_TRAILERS = r"(?i)co-authored-by|signed-off-by|generated with"


def forms_in(sentence: Sentence, earlier: Words) -> Iterator[Exact]:
    words = sentence.words
    lows = [word.low for word in words]
    said, negated = " ".join(lows), has(words, "negations")
    context = " ".join(word.low for heading in sentence.headings[-1:] for word in heading)
    is_of_titles = re.search(r"\bprs?\b|pull request|title|changelog|release", said) or "pull request" in context
    is_of_titles = is_of_titles and not re.search(r"\bcommits? (?:messages? |subjects? )?(?:and|or)\b", said)
    shows_the_form = "commit" in f"{said} {context}" and re.search(_TYPE_AND_SCOPE, sentence.text)
    if (re.search(r"conventional[ -]commits?\b", said) or shows_the_form) and not (
        negated or is_of_titles or has(words, "optional")
    ):
        yield Exact("", run=("git commit",), text=_SHOWS_MESSAGE, lacks=_CONVENTIONAL)
    trailer = re.search(_TRAILERS, sentence.text)
    is_banned = any(is_addressed(words, start) for start, _ in cues(words, "negations"))
    if trailer and is_banned and not has(words, "conditions"):
        yield Exact("", run=("git commit",), text=f"(?i){trailer[0]}")
    if is_banned and "commit" in said and re.search(_NO_ATTRIBUTION, said) and not trailer:
        yield Exact("", run=("git commit",), text=_ATTRIBUTION)
    yield from _usual_form(words)
    if negated or not (has(words, "firmly") or cue(words, 0, "deeds") or lows[:1] == ["sign"]):
        return
    yield from _launched(words)
    by_flag = lows[:1] == ["sign"] and re.search(r"commit (?:-s|--signoff)`", sentence.text)
    if by_flag or re.search(r"\bcommits? .*\bsigned[ -]off|\bsign[ -]off .*\bcommits?\b", said):
        yield Exact("", run=("git commit",), unless=("git commit -s", "git commit --signoff"), lacks="Signed-off-by")
    if re.search(r"\bstage (?:\w+ ){0,2}(?:by name|explicitly|individually)", said):
        yield Exact("", run=("git add -A", "git add --all", "git add ."))
    if re.search(r"\b(?:prs?|pull requests?)\b.*(?:as (?:a )?drafts?|--draft)", said) and not has(words, "conditions"):
        yield Exact("", run=("gh pr create",), unless=things.spellings("gh pr create --draft"))
    yield from _required_flag(words, earlier)


def _usual_form(words: Words) -> Iterator[Exact]:
    """ "Always use `cargo update --precise`" rules out the same command without its flag."""
    for at, word in enumerate(words):
        if word.low == "always" and low_at(words, at + 1) == "use" and low_at(words, at + 2) == CODE:
            *command, flag = things.command_at(words, at + 2)[0].split() or [""]
            is_plain = len(command) > 1 and flag.startswith("-") and not any(part[0] in "-*" for part in command)
            is_limited = has(words, "conditions") or low_at(words, at + 3) == "for"
            if is_plain and is_addressed(words, at) and not is_limited:
                yield Exact("", run=(" ".join(command),), unless=things.spellings(" ".join([*command, flag])))


def _launched(words: Words) -> Iterator[Exact]:
    """ "Run all Python commands through `uv run`"."""
    lows = {word.low for word in words}
    named = [word.text for word in words if word.low == CODE]
    is_ordered = "must" in lows or any(is_addressed(words, start) for start, _ in cues(words, "run"))
    is_for_all = "python" in lows and {"all", "always", "every"} & lows and {"commands", "command", "scripts"} & lows
    is_hedged = has(words, "conditions") or has(words, "optional")
    if is_ordered and is_for_all and named in (["uv run"], ["poetry run"]) and not is_hedged:
        yield Exact("", run=("python", "python3", "pytest"), unless=(named[0], "uvx"), only="outside an environment")


def _required_flag(words: Words, earlier: Words) -> Iterator[Exact]:
    """ "Always pass `--locked` to `cargo build`", "always run `vitest` with `--run`"."""
    flags = [at for at, word in enumerate(words) if re.match(r"--?[A-Za-z]", word.text)]
    if len(flags) != 1 or not any(word.low == "always" and is_addressed(words, at) for at, word in enumerate(words)):
        return
    at, flag = flags[0], words[flags[0]].text.split()[0]
    after = at + 1 + (low_at(words, at + 1) == "flag")
    if low_at(words, at - 1) == "with":
        command = next((name for _, end in cues(words[:at], "run") if (name := things.check_at(words, end)[0])), "")
        command = command or things.command_at(words, at - 2)[0]
    elif low_at(words, after) in ("to", "with", "when", "for"):
        start = past(words, after + 1, "address")
        start = cue(words, start, "run", verb=True) or start
        command = things.check_at(words, start)[0]
    else:  # the command was shown just before, with its flag
        shown = (word.text.partition(f" {flag}") for word in earlier if word.low == CODE)
        command = next((before for before, found, _ in shown if found and not has(words, "conditions")), "")
    if command and not command.startswith("*"):
        unless = TASK_RUNNERS * command.startswith("@")
        yield Exact("", run=things.spellings(command), unless=unless, lacks=things.flag_given(flag))
