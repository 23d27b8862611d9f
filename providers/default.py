"""The default provider: patterns and counts, no model.

It holds an action for a person's rule, for something known to be missing or refused, and for an exact repeat of what
has just failed. It checks requirements once at the finish. Work in progress is noted and left alone.
"""

import re

from coachtui import provider as kit
from coachtui.provider import Drop, Entry, Lookup, Memory, Operation, Recall, Speak, Step, Trouble, Verdict, quoted

PROVIDER_ID = "default"
SCHEMA_VERSION = 1

# The first group names what is missing.
NO_PROGRAM = (
    r"(?:^|: )([\w./+-]{1,200}): (?:command )?not found$",
    r"(?:command not found|^fish: Unknown command): '?([\w.+-]+)",
    r"^Command '([\w.+-]+)' not found",
    r"^\S{0,40}(?:sh|env|xargs|make\S{0,4}): (?:line \d+: )?['‘]?([\w./+-]{1,200})['’]?: No such file",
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
    r"(?i)operation not permitted|permission denied|\bEACCES|read-only file system",
    r"a password is required|is not in the sudoers file",
)
# This build of the program has no such part.
LACKS = (
    r"(?i)(?:no such|unknown|unrecognized) (?:sub)?command|is not a \w+ command",
    r"(?i)(?:unknown|unrecognized|illegal|invalid) (?:option|flag|argument)",
)
# Either a closed network or a bad moment.
NETWORK = (
    r"(?i)could not resolve|no such host|name resolution|network is unreachable|error connecting to|\bENOTFOUND",
)
# It may well work a moment later.
PASSING = (
    r"(?i)\b(?:429|50[0234]|timed? ?out|rate.?limit\w*|too ?many ?requests|bad gateway)\b",
    r"(?i)\b(?:temporarily|temporary (?:failure|error)|try again|retry)\b",
    r"(?i)connection (?:refused|reset|closed)|(?:failed to|could(?: not|n't)) connect|\bECONN|ETIMEDOUT|EAI_AGAIN",
    r"(?i)\b(?:not (?:yet )?ready|starting|pending|in progress|unavailable|busy|already in use|lock(?:ed)?)\b",
)
# The code or the files under work are wrong, which says nothing of the machine.
WORK = (
    r"^(?:E +)?[\w.:]{1,80}(?:Error|Exception)\b|^(?:FAIL|--- FAIL|panic:|exit status)",
    r"(?i)assert|syntax error|no such file|not a git repo|already exists|nothing to commit|merge conflict|\*\*\* \[",
)
# Any other error of a tool is about its arguments.
TOOL_IS_OFF = (
    r"(?i)disabled|not (?:allowed|enabled|configured|installed)|api.?key|unauthori|(?:unknown|no such) tool",
)
POINTS_AT_CODE = r"\w\.[a-z]{1,4}(?::|\(|\", line )\d"
REPAIRS = r"\b(?:chmod|chown|chgrp|setfacl|usermod|mount|config|configure|login|auth|systemctl|service|enable)\b"
UPDATING_TOOL = r"(?i)update|modif|change|edit|set|patch|upgrade|correct"

FRESH_DAYS = 30  # a fact of the environment stops holding when it has gone unconfirmed for this long
RERUN_SECONDS = 600  # after this, the same command may fare differently
SAME_CALL_RATE = 0.5  # the share of this very call's last four runs that must have failed
SIMILAR_RATE = 0.8  # the same for a kind of command, over its last ten
STREAK = 3  # or this many failures in a row
FUTILE_FIXES = 3


def write(step: Step, memory: Memory) -> list[Operation]:
    if isinstance(step.event, kit.UserMessage | kit.Instructions):
        return kit.learn_words(step, memory) + kit.track_status(step, memory)
    if step.result is None or step.result.outcome == "refused":
        return []
    absent = kit.absences_in(step, NO_PROGRAM, NO_MODULE)
    operations = kit.learn_absences(step, absent, memory)
    if not any(absence.direct for absence in absent):
        operations += kit.learn_refusals(step, memory, diagnose, REPAIRS)
        if step.failure is None or diagnose(step) not in ("passing", "network"):
            operations += kit.learn_attempts(step, memory, FUTILE_FIXES)
    operations += kit.learn("setback", step, memory)
    return operations + kit.learn_record(step) + kit.close_loops(step, memory) + kit.track_status(step, memory)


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
        return "refused"
    if kit.absences_in(step, NO_PROGRAM, NO_MODULE):
        return "needs"
    if says(step, LACKS) and not any(call.entry or "run" in call.args[:1] for call in step.command.calls):
        return "lacks"
    if says(step, WORK) or re.search(POINTS_AT_CODE, step.diagnostics) or kit.tests_verdict(step):
        return "work"
    return "unknown" if kit.is_brief(step) else "work"  # a refusal is short; a long output is a report


def says(step: Step, patterns: tuple[str, ...]) -> bool:
    return step.failure is not None and any(re.search(pattern, step.failure.line) for pattern in patterns)


def recall(step: Step, memory: Memory) -> Recall:
    if step.result and not step.failure:  # nothing is said after a success, so a glance will do
        return memory.recall([seed for seed in step.seeds if not seed.startswith("act:")], hop=False, ranked=0)
    return memory.recall(step.seeds, hop=True, ranked=5)


def use(step: Step, recalled: Recall, memory: Memory) -> list[Verdict]:
    entries = [hit.entry for hit in recalled.hits]
    if isinstance(step.event, kit.Finish):
        return gate_finish(entries, step, memory)
    gates = AFTER if step.result else BEFORE
    verdicts = [gate(entry, step, memory) for kind, gate in gates.items() for entry in entries if entry.kind == kind]
    return verdicts + [Drop(entry.id, "it would not change this step") for entry in entries if entry.kind not in gates]


def gate_rule(entry: Entry, step: Step, memory: Memory) -> Verdict:
    what = kit.breach(entry, step, memory)
    if not what:
        return Drop(entry.id, "this action keeps to it")
    return Speak((entry.id,), "rule", f'{who_said(entry, step)}: "{entry.text}" That covers `{what}`.')


def gate_missing(entry: Entry, step: Step, memory: Memory) -> Verdict:
    needed = kit.missing_for(entry, step, memory)
    if needed is None:
        return Drop(entry.id, "this action does not need it, or not in that place")
    if is_stale(entry, step):
        return Drop(entry.id, "it has gone unconfirmed for too long")
    if entry.against >= entry.support and entry.session != step.session:
        return Drop(entry.id, "it has been there as often as not")
    if kit.tries_another_way(entry, step, memory):
        return Drop(entry.id, "the agent is trying a cure")
    instead = f" `{entry.data['instead']}` worked instead." if entry.data["instead"] else ""
    return Speak((entry.id,), "failure", f"{entry.text} {when(entry, step)}.{instead}", unless=needed)


def gate_refusal(entry: Entry, step: Step, memory: Memory) -> Verdict:
    if is_stale(entry, step):
        return Drop(entry.id, "it has gone unconfirmed for too long")
    found = kit.likenesses(entry, step, memory)
    if found and kit.tries_another_way(entry, step, memory):
        return Drop(entry.id, "the agent is trying a cure")
    for like in found:
        if like.exact:
            likely = like.streak > 0 and like.rate(4) >= SAME_CALL_RATE
        else:
            likely = like.streak >= STREAK or like.rate(10) >= SIMILAR_RATE
        if likely:
            cure = f" It worked {entry.data['instead']}." if entry.data["instead"] else ""
            return Speak(
                (entry.id,), "failure", f"{like.words} failed {when(entry, step)}: {quoted(entry.quote)}.{cure}"
            )
    return Drop(entry.id, "such commands work too often" if found else "this action differs from those that failed")


def gate_failure(entry: Entry, step: Step, memory: Memory) -> Verdict:
    if step.identity not in entry.entities:
        return Drop(entry.id, "not the same action")
    if step.at - entry.at > RERUN_SECONDS or not kit.nothing_changed(step, entry.seq, memory):
        return Drop(entry.id, "something may have changed since it failed")
    failed = memory.step(entry.seq)
    if failed is None or kit.tests_verdict(failed) == "red":
        return Drop(entry.id, "running red tests again is how flaky ones are found")
    return Speak((entry.id,), "failure", f"{entry.text} at step {entry.number}, and nothing has changed since.")


def gate_rejected(entry: Entry, step: Step, memory: Memory) -> Verdict:
    if step.identity not in entry.entities:
        return Drop(entry.id, "not the same change")
    return Speak((entry.id,), "failure", f"This change is not new. {entry.text}.")


def gate_record(entry: Entry, step: Step, memory: Memory) -> Verdict:
    found = kit.contradiction(entry, step, memory)
    if found is None or step.action is None or re.search(UPDATING_TOOL, step.action.tool):
        return Drop(entry.id, "this action does not go against the record")
    text = f"The record of {found.id} (step {entry.number}) has {found.field} {quoted(found.recorded)}"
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
    "missing": gate_missing,
    "refusal": gate_refusal,
    "record": gate_record,
    "failure": gate_failure,
    "rejected": gate_rejected,
    "note": gate_note,
}
AFTER = {"stuck": gate_stuck}


def is_stale(entry: Entry, step: Step) -> bool:
    return not entry.pinned and step.at - entry.at > FRESH_DAYS * 86_400


def when(entry: Entry, step: Step) -> str:
    last = f"at step {entry.number}" if entry.session == step.session else "in an earlier session"
    return f"{last} (seen {entry.support} times)" if entry.support > 1 else last


def who_said(entry: Entry, step: Step) -> str:
    if entry.data["file"]:
        line = f":{entry.data['line']}" if entry.data.get("line") else ""
        return f"{entry.data['file'].rpartition('/')[2]}{line} says"
    if entry.data.get("plan"):
        return "The approved plan says"
    return "The user said" if entry.session == step.session else "The user said earlier"
