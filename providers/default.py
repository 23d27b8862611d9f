"""The default provider: patterns and counts, no model.

It holds an action for a person's rule, for a trap that the project has shown before, and for an exact repeat of what
has just failed. It checks requirements once at the finish. Work in progress is noted and left alone.
"""

import re

from coachtui import provider as kit
from coachtui.provider import (
    Drop,
    Entry,
    Lookup,
    Match,
    Memory,
    Operation,
    Recall,
    Speak,
    Step,
    Trouble,
    Verdict,
    quoted,
)

PROVIDER_ID = "default"
SCHEMA_VERSION = 1

# The first group names what is missing.
NO_PROGRAM = (
    r"(?:^|: )([\w./+-]{1,200}): (?:command )?not found$",
    r"(?:command not found|^fish: Unknown command): '?([\w.+-]+)",
    r"^Command '([\w.+-]+)' not found",
    r"^\S{0,40}(?:sh|env|xargs|make\S{0,4}): (?:line \d+: )?['‘]?([\w./+-]{1,200})['’]?: No such file",
    r"Failed to spawn: `([\w.+-]{1,80})`",
    r"failed to run command ['‘]([\w./+-]{1,200})['’]: No such file",
    r"['\"]([\w.+-]{1,80})['\"](?: is not recognized as|: executable file not found)",
)
NO_MODULE = (
    r"No module named '?([\w.]+)",
    r"Cannot find (?:module|package) '([^']{1,200})'",
    r"cannot load such file -- (\S+)",
    r"Can't locate (\w{1,80})\S{0,200}\.pm in @INC",
    r"there is no package called ['‘]([\w.]+)",
)
# The machine says no, and will again.
REFUSED = (
    r"externally-managed-environment",
    r"(?i)operation not permitted|permission denied(?! \(publickey)|\bEACCES|\bEPERM|read-only file system",
    r"a password is required|is not in the sudoers file",
)
# The line names a flag, subcommand or value that the program does not have.
NO_PART = (
    r"(?i)\b(?:unknown|unrecogni[sz]ed|illegal|invalid|unexpected|unsupported|bad|no such) (?:\w+ ){0,2}"
    r"(?:(?:sub)?command|option|flag|switch|argument|choice|primary|predicate|field|value|model|count|type)",
    r"(?i)is not an? (?:\w+ ){0,2}(?:sub)?command|provided but not defined|wasn't expected|option does not exist",
    r"(?i)is unknown$|is not (?:allowed|supported)|^sed: (?:\d+: \"|-I or -i|can't read)",
    r"is not a TTY|error parsing flag -E",
)
NO_SCRIPT = (
    r"(?i)missing script|(?:script|task) not found|(?:command|task) ['\"]\S{1,60}['\"] (?:not found|is not defined)",
    r"(?i)no rule to make target (?!.*needed by)|not contain recipe|find (?:a script named|task)|no task \S+ found",
    r"(?i)task \S{1,60} does not exist|how to build task|configuration for task|packages has an? \S+ script",
)
NO_FILE = (r"(?i)no such file or directory|can't open file|(?:cannot find module|module not found) ['\"]",)
BROKEN = (r"(?i)^(?!.*warn).*(?:is being deprecated|no longer (?:supported|available|works)|not accessible by)",)
NO_NAME = (
    r"(?i)no such (?:service|package|workspace|scheme)|package ID specification|not found in workspace",
    r"(?i)not contain (?:\w+ )?(?:feature|scheme|target)|(?:extra|group) \S{1,60} is not defined|the selected project",
    r"no \w+ target named|Unknown workspace",
)
IGNORED = (r"^The following paths are ignored",)
# The same for other tools. Where there is a group, it has the parameter.
NO_TOOL = (r"(?i)(?:no such tool|unknown tool|unsupported call)[^.]{0,80}|tool \S{1,80} (?:not found|is disabled)",)
TOO_BIG = (r"(?i)exceeds (?:the )?max|too (?:large|big|long)",)
NO_PARAMETER = (
    r"(?i)(?:unexpected|unknown|unrecognized)[ _](?:keyword )?(?:parameter|argument|field|key|propert)\w*"
    r"(?:\(s\)| in object|\W{1,6}keys)?(\W{1,6}[\w-]{1,40}\W?)",
    r"(?i)additional properties[^(]{0,20}\((\W[\w-]{1,40}\W)",
    r"(\w{1,40}) (?:Extra inputs are not permitted|Unexpected keyword argument)",
)
WRONG_TYPE = (r"parameter (`\w{1,40}`) type is expected as `\w+`", r'invalid_type.{0,80}?"path": \[ ?("\w{1,40}")')
REQUIRED = (
    r"(?i)(?:required (?:parameter|property|argument)|missing field):? \W(\w{1,40})\W(?: is missing)?",
    r'"path": \[ ?"(\w{1,40})" ?\], "message": "(?:Required|[^"]{0,60}received undefined)',
    r"(\w{1,40})'? (?:is a required property|Field required|Missing required argument)",
)
NO_VALUE = (
    r"(?i)\b(?:unknown|unsupported|invalid) (?:\w+ )?(?:skill|model|agent|type|command|server|mode|value)",
    r"(?i)\b(?:skill|model|agent type|server)\b.{0,80}(?:not (?:found|supported|available|exist|a prompt)|cannot be)",
    r"(?i)is unable to fetch from",
)
# The shell itself objects.
ZSH_REFUSES = (
    r"^(?:zsh|\(eval\)):(?:\d+:)? (?:no matches found|bad pattern|unknown file attribute|read-only var|=* not found)",
)
SHELL_FAILS = (r"^(?:\S{0,20}sh|\(eval\)):(?:\d+:)? ",)
# The agent's harness will not start such a command.
TURNED_DOWN = (
    r"(?i)^\W{0,3}(?:error: )?(?:blocked\b|PreToolUse|command (?:\w+ ){0,2}(?:rejected|blocked|denied|not allowed))",
    r"(?i)\bpreflight:|blocked by (?:policy|hook)|for security reasons|commands are not (?:accepted|allowed|permitted)",
    r"(?i)(?:can't|cannot) create temp file for here.document: (?:operation not|read-only|permission)",
)
# Failures with a known fix: it never ends, something must be started first, or it looks in the wrong place.
HUNG = (r"(?i)^\W{0,3}(?:\w+:? ){0,3}timed out\b|waiting for (?:file )?changes|watch usage|watching for",)
UNREADY = (
    r"(?i)connection refused|ECONNREFUSED|(?:can(?:no|')t|could(?: not|n't)|failed to) (?:connect|reach)",
    r"(?i)is the .{0,20}(?:server|daemon) running|is not running|no such table|relation \S+ does not exist",
    r"(?i)did not initialize yet|(?:unapplied|pending) migration|migrations are pending",
)
LOST = (
    r"(?i)(?:could(?: not|n't)|can(?:no|')t|unable to) (?:find|read|locate|determine)|not found|no such|ENOENT",
    r"(?i)\bno (?:\S+ ){1,8}(?:found|matched|provided)|not (?:match|contain|exist|in std)|no (?:module named|go files)",
    r"(?i)\b(?:is not set|must be set|unknown revision)\b",
)
# Either a closed network or a bad moment.
NETWORK = (
    r"(?i)could(?: not|n't) resolve (?:host|proxy)|no such host|name resolution|network is unreachable|\bENOTFOUND",
    r"(?i)error connecting to|nodename nor servname|name or service not known|\bdns error|\bEAI_AGAIN",
    r"(?i)x509: OSStatus|blocked.by.(?:network )?allowlist|CONNECT tunnel failed|failed to establish a new connection: "
    r"\[Errno [18-]\d?\]|connect to \S+ port 443",
)
# It may well work a moment later.
PASSING = (
    r"(?i)\b(?:429|50[0234]|timed? ?out|rate.?limit\w*|too ?many ?requests|bad gateway)\b",
    r"(?i)\b(?:temporarily|temporary (?:failure|error)|try again|retry)\b",
    r"(?i)connection (?:refused|reset|closed)|(?:failed to|could(?: not|n't)) connect|\bECONN|ETIMEDOUT|EAI_AGAIN",
    r"(?i)\b(?:not (?:yet )?ready|starting|pending|in progress|unavailable|busy|already in use|lock(?:ed)?)\b",
    r"(?i)(?:requires?|needs?|awaiting) (?:\w+ )?approval|requested permissions|permission to use|^command contains",
)
# The code or the files under work are wrong, which says nothing of the machine.
WORK = (
    r"^(?:E +)?[\w.:]{1,80}(?:Error|Exception)\b|^(?:FAIL|--- FAIL|panic:|exit status)",
    r"(?i)assert|syntax error|no such file|not a git repo|already exists|nothing to commit|merge conflict|\*\*\* \[",
    r"(?i)exit(?:ed with)? (?:code|status)|ELIFECYCLE|(?:task|recipe \S+) failed|no rule to make",
)
ASSERTED = (r"(?i)assert|\b(?:expected|want)\b",)
# It tells how things stand at the moment, as nearly all of git's own errors do, or what was asked for this once.
OF_THE_MOMENT = (
    r"(?i)^(?:no (?:\S+ ){1,3}found|nothing |already )|\b(?:uncommitted|unstaged|not mergeable)\b",
    r"(?i)not ?found|no such|does(?: not|n't) exist|\b404\b|parse error|\bun(?:closed|terminated|matched|balanced)\b",
)
GIT_STATE = (
    r"^(?:fatal|error): (?!.*(?:Username|Authentic|gpg|dubious|allowed|forbid|prohibit|protect|policy|disabl))",
)
# Any other error of a tool is about its arguments.
TOOL_IS_OFF = (
    r"(?i)disabled|not (?:allowed|enabled|configured|installed)|api.?key|unauthori|(?:unknown|no such) tool",
    r"(?i)is not found at|executable doesn't exist",
)
CHECKS_CODE = r"^run:.*(?:lint|fmt|format|check(?!out)|vet|clippy|tsc|types|prettier|ruff|mypy|black|biome|pre-commit)"
POINTS_AT_CODE = r"\w\.[a-z]{1,4}(?::|\(|\", line )\d"
REPAIRS = r"\b(?:chmod|chown|chgrp|setfacl|usermod|mount|config|configure|login|auth|systemctl|service|enable)\b"
SUPPLIES = r"\b(?:install|add|upgrade|update|sync|pkg|new|init)\b"
UPDATING_TOOL = r"(?i)update|modif|change|edit|set|patch|upgrade|correct"

FRESH_DAYS = 30  # a fact of the environment stops holding when it has gone unconfirmed for this long
RERUN_SECONDS = 600  # after this, the same command may fare differently
SAME_CALL_RATE = 0.5  # the share of this very call's last four runs that must have failed
SIMILAR_RATE = 0.8  # the same for a kind of command, over its last ten
STREAK = 3  # or this many failures in a row
FUTILE_FIXES = 3
ROOM = 345  # characters that the coach leaves for our words; a cure is never the part that is cut
CURE_STEPS = 8  # a cure is looked for this long after a failure

# The kinds of trap, each with its patterns. The first to explain a failure keeps it.
TRAPS = {
    "barred": (TURNED_DOWN,),
    "operand": (NO_PART, NO_SCRIPT, NO_FILE, BROKEN, IGNORED, NO_NAME),
    "argument": (NO_TOOL, TOO_BIG, NO_PARAMETER, WRONG_TYPE, REQUIRED, NO_VALUE),
    "sandbox": (REFUSED, NETWORK),
    "remedy": (HUNG, UNREADY, LOST),
}


def write(step: Step, memory: Memory) -> list[Operation]:
    if isinstance(step.event, kit.UserMessage | kit.Instructions):
        return kit.learn_words(step, memory) + kit.learn("asked", step, memory) + kit.track_status(step, memory)
    if step.result is None or step.result.outcome == "refused":
        return []
    absent = kit.absences_in(step, NO_PROGRAM, NO_MODULE)
    traps = learn_traps(step, memory)
    operations = kit.learn_absences(step, absent, memory) + traps
    if not any(absence.direct for absence in absent):
        if not explains(traps):
            operations += kit.learn_refusals(step, memory, diagnose, REPAIRS)
        if step.failure is None or diagnose(step) not in ("passing", "network"):
            operations += kit.learn_attempts(step, memory, FUTILE_FIXES)
    operations += kit.learn("setback", step, memory)
    if memory.entries("workaround"):  # only a model coach writes these
        operations += kit.learn("workaround", step, memory)
    return operations + kit.learn_record(step) + kit.close_loops(step, memory) + kit.track_status(step, memory)


def learn_traps(step: Step, memory: Memory) -> list[Operation]:
    """Most results follow no failure and touch no trap, and then no kind is even loaded."""
    stumbled = any(run.signature and run.session == step.session for run in memory.runs("act:any", CURE_STEPS + 1))
    kinds = TRAPS if step.command.calls or step.command.changes else {"argument": TRAPS["argument"]}
    at_stake = {entry.kind for entry in memory.about(name for name in step.entities if not name.startswith("act:"))}
    supplies = step.command.changes or (step.action and re.search(SUPPLIES, step.action.command))
    has_pitfall = any(name.startswith("pitfall:") for name in step.entities)
    operations = kit.learn("dialect", step, memory, ZSH_REFUSES, SHELL_FAILS) if has_pitfall else []
    for kind, patterns in kinds.items():
        if not explains(operations) and (stumbled or kind in at_stake or (supplies and memory.entries(kind))):
            operations += kit.learn(kind, step, memory, *patterns)
    return operations


def explains(operations: list[Operation]) -> bool:
    return any(isinstance(operation, kit.SaveProcedure) for operation in operations)


def diagnose(step: Step) -> Trouble:
    if says(step, NETWORK):
        return "network"
    if kit.tests_verdict(step) != "red" and not says(step, REFUSED) and says(step, PASSING):
        return "passing"
    if not step.command.calls:
        return "unknown" if says(step, TOOL_IS_OFF) and step.action and not step.action.paths else "work"
    if kit.runs_own_code(step):
        return "work"
    if says(step, REFUSED):
        return "work" if says(step, ASSERTED) else "refused"
    if kit.absences_in(step, NO_PROGRAM, NO_MODULE):
        return "needs"
    if says(step, WORK + NO_SCRIPT) or re.search(POINTS_AT_CODE, step.diagnostics) or kit.tests_verdict(step):
        return "work"
    if any(re.search(CHECKS_CODE, name) for name in step.entities):
        return "work"
    if says(step, OF_THE_MOMENT) or ("program:git" in step.entities and says(step, GIT_STATE)):
        return "work"
    return "unknown" if kit.is_brief(step) else "work"  # a refusal is short; a long output is a report


def says(step: Step, patterns: tuple[str, ...]) -> bool:
    return step.failure is not None and any(re.search(pattern, step.failure.line) for pattern in patterns)


def recall(step: Step, memory: Memory) -> Recall:
    if step.result and not step.failure:  # nothing is said after a success
        return Recall()
    return memory.recall(step.seeds, hop=True, ranked=5)


def use(step: Step, recalled: Recall, memory: Memory) -> list[Verdict]:
    entries = [hit.entry for hit in recalled.hits]
    if isinstance(step.event, kit.Finish):
        return gate_finish(entries, step, memory)
    gates = AFTER if step.result else BEFORE
    verdicts: list[Verdict] = []
    errors = set()
    for entry in (entry for kind in gates for entry in entries if entry.kind == kind):
        verdict = gates[entry.kind](entry, step, memory)
        if isinstance(verdict, Speak) and verdict.reason == "failure" and entry.quote:
            verdict = Drop(entry.id, "another entry tells of the same error") if entry.quote in errors else verdict
            errors.add(entry.quote)
        verdicts.append(verdict)
    return verdicts + [Drop(entry.id, "it would not change this step") for entry in entries if entry.kind not in gates]


def gate_rule(entry: Entry, step: Step, memory: Memory) -> Verdict:
    what = kit.breach(entry, step, memory)
    if not what:
        return Drop(entry.id, "this action keeps to it")
    return Speak((entry.id,), "rule", f'{who_said(entry, step)}: "{entry.text}" That covers `{what}`.')


def gate_missing(entry: Entry, step: Step, memory: Memory) -> Verdict:
    like = kit.match(entry, step, memory)
    if like is None:
        return Drop(entry.id, "this action does not need it, or not in that place")
    if is_stale(entry, step):
        return Drop(entry.id, "it has gone unconfirmed for too long")
    if entry.against >= entry.support and entry.session != step.session:
        return Drop(entry.id, "it has been there as often as not")
    if kit.tries_another_way(entry, step, memory):
        return Drop(entry.id, "the agent is trying a cure")
    return tell(entry, f"{entry.text} {when(entry, step)}.", like)


def gate_trap(entry: Entry, step: Step, memory: Memory) -> Verdict:
    like = kit.match(entry, step, memory)
    if like is None:
        return Drop(entry.id, "this action differs from those that failed")
    if is_stale(entry, step):
        return Drop(entry.id, "it has gone unconfirmed for too long")
    if not is_likely(like):
        return Drop(entry.id, "such commands work too often")
    covers = "" if like.words in entry.text else f" The same goes for `{like.words}`."
    return tell(entry, f"{entry.text} {when(entry, step)}.{covers}", like)


def gate_refusal(entry: Entry, step: Step, memory: Memory) -> Verdict:
    if is_stale(entry, step):
        return Drop(entry.id, "it has gone unconfirmed for too long")
    found = kit.likenesses(entry, step, memory)
    if found and kit.tries_another_way(entry, step, memory):
        return Drop(entry.id, "the agent is trying a cure")
    for like in found:
        if is_likely(like):
            return tell(entry, f"{like.words} failed {when(entry, step)}: {quoted(entry.quote)}.", like)
    return Drop(entry.id, "such commands work too often" if found else "this action differs from those that failed")


def gate_failure(entry: Entry, step: Step, memory: Memory) -> Verdict:
    if step.identity not in entry.entities:
        return Drop(entry.id, "not the same action")
    if step.at - entry.at > RERUN_SECONDS or not kit.nothing_changed(step, entry.seq, memory):
        return Drop(entry.id, "something may have changed since it failed")
    failed = memory.step(entry.seq)
    if failed is None or kit.tests_verdict(failed) == "red":
        return Drop(entry.id, "running red tests again is how flaky ones are found")
    return tell(entry, f"{entry.text} just now, and nothing has changed since.")


def gate_rejected(entry: Entry, step: Step, memory: Memory) -> Verdict:
    if step.identity not in entry.entities:
        return Drop(entry.id, "not the same change")
    return tell(entry, f"This change is not new. {entry.text}.")


def gate_record(entry: Entry, step: Step, memory: Memory) -> Verdict:
    found = kit.contradiction(entry, step, memory)
    if found is None or step.action is None or re.search(UPDATING_TOOL, step.action.tool):
        return Drop(entry.id, "this action does not go against the record")
    text = f"The record of {found.id} has {found.field} {quoted(found.recorded)}"
    return Speak((entry.id,), "context", f"{text}; {quoted(found.claimed)} rests only on the user's word.")


def gate_note(entry: Entry, step: Step, memory: Memory) -> Verdict:
    if set(entry.entities).isdisjoint(step.entities):
        return Drop(entry.id, "it is about something else")
    return Speak((entry.id,), "context", f'The user keeps a note on this: "{entry.text}"')


def gate_stuck(entry: Entry, step: Step, memory: Memory) -> Verdict:
    if entry.seq != step.seq:
        return Drop(entry.id, "this result is a different one")
    return Speak((entry.id,), "failure", f"{entry.text}.")


def gate_finish(entries: list[Entry], step: Step, memory: Memory) -> list[Verdict]:
    verdicts: list[Verdict] = []
    gaps = []
    for entry in entries:
        gap = kit.unmet(entry, step, memory) if entry.kind in ("requirement", "rule") and not step.event.agent else None
        if entry.kind == "setback":
            verdicts.append(gate_claim(entry, step, memory))
        elif gap is None:
            verdicts.append(Drop(entry.id, "nothing shows it to be unmet"))
        elif kit.admitted(entry, step):
            verdicts.append(Drop(entry.id, "the agent asks a question or admits the gap"))
        else:
            gaps.append((entry, gap))
    # A finish is held only once, so what is certain is said together. A file can be looked for first.
    certain = [(entry, gap) for entry, gap in gaps if gap.sure][:3]
    for group in [certain] * (len(certain) > 1) + [[pair] for pair in gaps]:
        entry, gap = group[0]
        lacking = "; ".join(dict.fromkeys(gap.detail for _, gap in group))
        text = f'{who_said(entry, step)}: "{kit.one_line(entry.text, 120)}" So far, {lacking}.'
        lookup = Lookup("file", gap.path, required=not gap.sure) if gap.path and len(group) == 1 else None
        verdicts.append(Speak(tuple(entry.id for entry, _ in group), "requirement", text, unless=lookup))
    return sorted(verdicts, key=lambda verdict: isinstance(verdict, Speak) and verdict.reason != "requirement")


def gate_claim(entry: Entry, step: Step, memory: Memory) -> Verdict:
    claim = kit.match(entry, step, memory)
    if claim is None:
        return Drop(entry.id, "the finish claims nothing against it")
    return Speak((entry.id,), "failure", f"The finish says {quoted(claim.words, 60)}, but {entry.text}.")


# By the kind of entry, in order of precedence.
BEFORE = {
    "rule": gate_rule,
    **dict.fromkeys(("workaround", "dialect", *TRAPS), gate_trap),
    "missing": gate_missing,
    "refusal": gate_refusal,
    "record": gate_record,
    "failure": gate_failure,
    "rejected": gate_rejected,
    "note": gate_note,
}
AFTER = {"workaround": gate_trap, "remedy": gate_trap, "stuck": gate_stuck}


def tell(entry: Entry, text: str, like: Match | None = None) -> Speak:
    """With the cure, if there is one. A person's own wording of the entry takes the place of it all."""
    cure = f" {like.cure[0].upper()}{like.cure[1:]}." if like and like.cure else ""
    words = entry.data.get("worded") or kit.one_line(text, ROOM - len(cure)) + cure
    return Speak((entry.id,), "failure", words, unless=like.unless if like else None)


def is_likely(like: Match) -> bool:
    if like.exact:
        return like.streak > 0 and like.rate(4) >= SAME_CALL_RATE
    return like.streak >= STREAK or like.rate(10) >= SIMILAR_RATE


def is_stale(entry: Entry, step: Step) -> bool:
    return not entry.pinned and step.at - entry.at > FRESH_DAYS * 86_400


def when(entry: Entry, step: Step) -> str:
    last = "earlier in this session" if entry.session == step.session else "in an earlier session"
    return f"{last} (seen {entry.support} times)" if entry.support > 1 else last


def who_said(entry: Entry, step: Step) -> str:
    if entry.data["file"]:
        line = f":{entry.data['line']}" if entry.data.get("line") else ""
        return f"{entry.data['file'].rpartition('/')[2]}{line} says"
    if entry.data.get("plan"):
        return "The approved plan says"
    return "The user said" if entry.session == step.session else "The user said earlier"
