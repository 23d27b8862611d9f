"""The default provider: rules and counts, no model.

It holds an action for a person's rule, for something known to be missing or refused, and for an exact repeat of what
has just failed. It checks requirements once at the finish. Work in progress is noted and left alone.
"""

import re
from collections.abc import Callable, Iterator

from coachtui import provider as kit
from coachtui.provider import (
    Absence,
    Drop,
    Entry,
    Finish,
    Instructions,
    Lookup,
    Memory,
    Operation,
    Recall,
    Record,
    Refusal,
    Requirement,
    Retire,
    Revise,
    Rule,
    SaveKnowledge,
    SaveProcedure,
    Speak,
    Step,
    UpdateStatus,
    UserMessage,
    Verdict,
    one_line,
    quoted,
)

PROVIDER_ID = "default"
SCHEMA_VERSION = 1

# The first group names what is missing.
NO_PROGRAM = (
    r"(?:^|: )([\w./+-]{1,200}): (?:command )?not found$",
    r"(?:command not found|[Uu]nknown command): '?([\w.+-]+)",
    r"^Command '([\w.+-]+)' not found",
    r"^(?:\S*/)?(?:\w*sh|env|xargs|timeout|nohup): (?:[\w ]{1,30}:? )??['‘]?([\w./+-]{1,200})['’]?: No such file",
    r"['\"]([\w.+-]{1,80})['\"](?: is not recognized as|: executable file not found)",
)
NO_MODULE = (
    r"No module named '?([\w.]+)",
    r"Cannot find (?:module|package) '([^']{1,200})'",
    r"cannot load such file -- (\S+)",
    r"Can't locate (\w+)\S{0,200}\.pm in @INC",
    r"there is no package called ['‘]([\w.]+)",
)
# Refusals by the machine, believed at first sight.
REFUSED = (
    r"externally-managed-environment",
    r"(?i)operation not permitted",
    r"(?i)permission denied|EACCES",
    r"(?i)read-only file system",
    r"a password is required|is not in the sudoers file",
)
# Either a closed network or a bad moment, so believed only when it comes again or has a cure.
NETWORK = r"(?i)could not resolve|no such host|name resolution|network is unreachable|error connecting to|ENOTFOUND"
PASSING = (
    r"(?i)\b(?:429|50[0234]|timed? ?out|time-out|temporar\w+|try again|retry|rate.?limit\w*|too many requests|busy"
    r"|connection (?:refused|reset|closed)|failed to connect|could(?: not|n't) connect|ECONN\w+|ETIMEDOUT|EAI_AGAIN"
    r"|not (?:yet )?ready|starting|pending|in progress|unavailable|already in use|lock(?:ed)?|bad gateway)\b"
)
# The code under work is wrong, which says nothing of the machine.
WORK = (
    r"^(?:E +)?[\w.]{0,80}(?:Error|Exception)\b|^(?:FAILED|FAIL|ERROR:|--- FAIL|panic:|exit status)|\.\w{1,4}[:(]\d+"
    r"|(?i:assert|syntax error|no such file|already exists|nothing to commit|conflict|make.{0,8}: \*\*\* \[)|error\[|error TS"
)
REPAIRS = r"\b(?:chmod|chown|chgrp|setfacl|usermod|mount|config|configure|login|auth|systemctl|service|enable|unlock)\b"
UPDATING_TOOL = r"(?i)update|modif|change|edit|set|patch|exchange|upgrade|correct"
FOR_GOOD = r"(?i)from now on|any ?more|no longer|forget|for good"

FRESH_DAYS = 30  # a fact of the environment stops holding when it has gone unconfirmed for this long
RERUN_SECONDS = 600
JUST_NOW = 4  # steps after a failure in which the agent is taken to be dealing with it
RETURNS = 2  # missing again this often after an install: the machine is made anew for each session
SAME_CALL_RATE = 0.5  # of the last four runs
SIMILAR_RATE = 0.8
STREAK = "FFF"
FUTILE_FIXES = 3
PAGERANK_EXTRA = 5


def write(step: Step, memory: Memory) -> list[Operation]:
    if isinstance(step.event, UserMessage):
        return [*heed_message(step, step.event.text, memory), *save_words(step, step.event.text, "", memory)]
    if isinstance(step.event, Instructions):
        return [*save_words(step, step.event.text, step.event.path, memory)]
    if step.result is None or step.result.outcome == "refused":
        return []
    known = memory.about(step.entities)
    absent = kit.absences_in(step, NO_PROGRAM, NO_MODULE)
    return [
        *learn_absences(step, absent, memory),
        *([] if absent else learn_refusals(step, known, memory)),
        *learn_attempts(step, known, bool(absent), memory),
        *keep_books(step, known, memory),
    ]


def recall(step: Step, memory: Memory) -> Recall:
    return memory.recall(step.seeds, hop=True, ranked=PAGERANK_EXTRA)


def use(step: Step, recalled: Recall, memory: Memory) -> list[Verdict]:
    entries = [hit.entry for hit in recalled.hits]
    if isinstance(step.event, Finish):
        return list(gate_finish(step, step.event, entries, memory))
    gates = AFTER if step.result else BEFORE
    verdicts = [gate(step, entry, memory) for kind, gate in gates.items() for entry in entries if entry.kind == kind]
    return verdicts + [Drop(entry.id, "it would not change this step") for entry in entries if entry.kind not in gates]


# Write: what a person says


def save_words(step: Step, text: str, file: str, memory: Memory) -> Iterator[Operation]:
    words = kit.read_words(text, instructions=bool(file))
    saves = [
        SaveKnowledge(
            "rule", rule.key, rule.quote, rule.entities, rule._asdict(), "project" if rule.standing else "session"
        )
        for rule in words.rules
    ]
    for need in words.requirements:
        entities = ("act:finish", *need.entities)
        save = SaveKnowledge("requirement", need.key, need.quote, entities, need._asdict(), "request", open=True)
        saves.append(save._replace(scope="project", open=False) if need.standing else save)
    for kind, facts in (("path", words.paths), ("setting", words.settings)):
        saves += [
            SaveKnowledge(kind, f.key, f.quote, f.entities, scope="project" if file else "session") for f in facts
        ]
    origin = (f"file:{file}",) if file else ()
    stood = {entry.key: entry for entry in memory.about(origin)}
    for save in saves:
        if save.key not in stood or stood[save.key].text != save.text:
            data = {**save.data, "file": file}
            yield save._replace(entities=save.entities + origin, data=data, source="user", quote=save.text)
    for key in sorted(stood.keys() - {save.key for save in saves}):
        yield Retire(stood[key].id, f"no longer in {file}")


def heed_message(step: Step, text: str, memory: Memory) -> Iterator[Operation]:
    yield UpdateStatus("goal" if memory.find("status:goal") is None else "latest request", one_line(text, 200))
    for entry in memory.entries("rule"):
        if kit.lifts(text, Rule.from_data(entry.data)):
            for_good = entry.scope != "project" or (not entry.data.get("file") and re.search(FOR_GOOD, text))
            yield (
                Retire(entry.id, "the user lifted it") if for_good else Revise(entry.id, data={"waived": step.session})
            )
    for entry in memory.entries("requirement"):
        if kit.drops(text, Requirement.from_data(entry.data)):
            yield Revise(entry.id, data={"waived": step.session}, open=False)
    for entry in memory.entries("missing") + memory.entries("refusal"):
        if entry.data["names"] and kit.says_fixed(text, entry.data["names"]):
            yield Retire(entry.id, "the user says that it is fixed")


# Write: what results show


def learn_absences(step: Step, absent: list[Absence], memory: Memory) -> Iterator[Operation]:
    for absence in absent:
        old = memory.find(absence.key)
        kept = dict(old.data) if old else {}
        returns = kept.get("returns", 0) + bool(old and old.retired == "installed")
        data = {**kept, "absence": absence, "names": [absence.name], "returns": returns, "installed in": ""}
        yield SaveKnowledge("missing", absence.key, missing_text(absence), (absence.entity,), data, quote=absence.line)
    for entry in memory.entries("missing"):
        absence = Absence(*entry.data["absence"])
        if any(absence.key == seen.key for seen in absent):
            continue
        if not absent and kit.shows_present(step, absence):
            if entry.data["installed in"] != step.session:
                yield Revise(entry.id, against=1, retired="it worked")
        elif kit.may_supply(step, absence, just_now(step, entry)):
            lasts = entry.data["returns"] < RETURNS
            yield Retire(entry.id, "installed") if lasts else Revise(entry.id, data={"installed in": step.session})
        elif (
            just_now(step, entry) and entry.data.get("instead for") != entry.seq and (failed := memory.step(entry.seq))
        ):
            call = kit.blamed_call(failed)
            if instead := kit.substitute(step, failed, call) if call else "":
                yield Revise(entry.id, data={"instead": instead, "instead for": entry.seq})


def cause_of(step: Step) -> str:
    """A name for a failure that may be a lesson about this machine; empty for any other."""
    if step.failure is None or step.action is None or step.action.tool in ("edit", "write", "read", "poll"):
        return ""
    line, call = step.failure.line, kit.blamed_call(step)
    for number, pattern in enumerate((NETWORK, *REFUSED)):
        if re.search(pattern, line):
            return f"refused {number} {call.name if call else step.action.tool}"
    if re.search(PASSING, line) or (call and call.source and re.search(WORK, line)):
        return ""
    needs_more = any(re.search(pattern, line) for pattern in NO_PROGRAM + NO_MODULE)
    if needs_more and call and not kit.names_an_operand(line, call):
        return f"needs {one_line(line, 200).rpartition(': ')[2]} {step.failure.signature}"
    return "" if re.search(WORK, line) or kit.tests_verdict(step) == "red" else step.failure.signature


def learn_refusals(step: Step, known: list[Entry], memory: Memory) -> Iterator[Operation]:
    cause = cause_of(step)
    if cause and step.failure:
        certain = any(re.search(pattern, step.failure.line) for pattern in REFUSED)
        yield from save_refusal(step, cause, certain, "", (), memory)
    cure = kit.cure_in(step, memory) if not step.failure or kit.tests_verdict(step) == "red" else None
    cured = ""
    if cure and cure.failed.failure and cure.failed.failure != step.failure:
        line, cured = cure.failed.failure.line, cause_of(cure.failed)
        if cure.exact and not (cure.call.source or step.failure or re.search(PASSING, line)) and not cured:
            cured = "" if cure.flags or kit.names_an_operand(line, cure.call) else cure.failed.failure.signature
        if cured:
            yield from save_refusal(cure.failed, cured, cure.exact, cure.text, cure.flags, memory)
    for entry in memory.entries("refusal"):
        if entry.data["refusal"][0] not in (cause, cured):
            yield from weigh_refusal(step, entry, entry in known, memory)


def save_refusal(
    failed: Step, cause: str, certain: bool, cure: str, flags: tuple[str, ...], memory: Memory
) -> Iterator[Operation]:
    key, line = f"refusal {cause}", failed.failure.line if failed.failure else ""
    old = memory.find(key)
    refusal = Refusal(*old.data["refusal"])._replace(line=line) if old else Refusal(cause, line, {})
    counted_before = old is not None and old.seq >= failed.seq
    if not counted_before:
        refusal = kit.explain(failed, refusal, memory, cause_of, certain)
    if cure:
        refusal = refusal._replace(cure=cure, cure_flags=flags)
    call = kit.blamed_call(failed)
    data = {"refusal": refusal, "names": [call.name] if call else [], "doubted": False}
    text = f"{subject_of(failed)} fails with {quoted(line)}" + (f"; it works {refusal.cure}" if refusal.cure else "")
    if old and counted_before:
        yield Revise(old.id, text, data)
    elif refusal.evidence:
        yield SaveProcedure("refusal", key, text, refusal.entities, data, quote=line)


def weigh_refusal(step: Step, entry: Entry, touched: bool, memory: Memory) -> Iterator[Operation]:
    refusal = Refusal(*entry.data["refusal"])
    after = kit.counted(refusal, step, cause_of) if touched else refusal
    if after.evidence != refusal.evidence:
        over = not any("F" in letters[-4:] for letters in after.evidence.values())
        yield Revise(entry.id, data={"refusal": after}, against=1, retired="it works now" if over else None)
    elif step.failure or kit.only_looked(step) or entry.session != step.session or entry.data["doubted"]:
        return
    elif not refusal.cure and (instead := instead_of(step, entry, memory)):
        yield Revise(entry.id, data={"refusal": refusal._replace(cure=f"as `{instead}`")})
    elif not touched and not any("shape:" in condition for condition in refusal.evidence):
        repairs = step.action is not None and re.search(REPAIRS, step.action.command.partition("\n")[0][:400])
        young = entry.support < 3 and not refusal.cure and not refusal.cause.startswith("refused")
        supplied = refusal.cause.startswith("needs") and kit.installs_something(step)
        if supplied or (repairs and just_now(step, entry, 2)) or (young and just_now(step, entry)):
            yield Revise(entry.id, data={"doubted": True})


def instead_of(step: Step, entry: Entry, memory: Memory) -> str:
    failed = memory.step(entry.seq) if just_now(step, entry) else None
    call = kit.blamed_call(failed) if failed else None
    return kit.substitute(step, failed, call) if failed and call and call.name not in step.entities[0] else ""


def learn_attempts(step: Step, known: list[Entry], explained: bool, memory: Memory) -> Iterator[Operation]:
    check, subject = kit.check_of(step), subject_of(step)
    if step.failure is None:
        failing = [e for e in known if e.kind in ("failure", "stuck", "rejected") and e.data["check"] == check]
        failing = [entry for entry in failing if check or step.entities[0] in entry.entities]
        yield from (Retire(entry.id, "it passes now") for entry in failing)
        if failing and (fix := kit.fix_in(step, memory)) and fix[0].failure:
            text = f"Changing {', '.join(fix[1].paths[:3])} fixed {quoted(fix[0].failure.line)} in {subject}"
            yield SaveProcedure("fix", f"fix {check}", text, (f"error:{fix[0].failure.signature}",), scope="session")
        return
    line, same, data = step.failure.line, step.entities[0], {"check": check}
    if explained or not kit.is_repeatable(step):
        return
    passes = bool(re.search(PASSING, line) or re.search(NETWORK, line)) or kit.tests_verdict(step) == "red"
    text, entities = f"{subject} failed with {quoted(line)}", (same, check) if check else (same,)
    yield SaveProcedure("failure", same, text, entities, {**data, "may pass": passes}, "session", quote=line)
    futile = [] if re.search(PASSING, line) else kit.futile_attempts(step, memory)
    for attempt in futile[-1:]:
        why = f" on the idea {quoted(attempt.explanation, 90)}" if attempt.explanation else ""
        text = (
            f"{', '.join(attempt.paths[:2])} was changed at step {attempt.number}{why}, and {subject} failed as before"
        )
        entities = (attempt.identity, check) if attempt.identity else (check,)
        yield SaveProcedure("rejected", f"rejected {attempt.number}", text, entities, data, "session", "inferred", line)
    if len(futile) >= FUTILE_FIXES:
        tried = ", ".join(dict.fromkeys(path for attempt in futile for path in attempt.paths[:2]))
        text = f"{subject} fails the same way after {len(futile)} changes ({one_line(tried, 110)}): {quoted(line, 80)}"
        key, entities = f"stuck {step.failure.signature}", (check, f"error:{step.failure.signature}")
        yield SaveProcedure("stuck", key, text, entities, data, "session", quote=line)


def keep_books(step: Step, known: list[Entry], memory: Memory) -> Iterator[Operation]:
    if record := kit.record_in(step):
        text = f"{record.tool} gave for {record.id}: " + ", ".join(f"{k}={v}" for k, v in record.fields.items())
        key, entities = f"record {record.id}", (f"id:{record.id}",)
        yield SaveKnowledge("record", key, one_line(text, 300), entities, {"record": record}, "session")
    for entry in known:
        if entry.open and kit.is_met(Requirement.from_data(entry.data), step, memory.history):
            yield Revise(entry.id, open=False)
    tests = kit.tests_verdict(step)
    if tests or (step.command.changes and not step.failure):
        done = f"tests {tests}" if tests else f"changed {step.command.changes[-1].path.rpartition('/')[2]}"
        yield UpdateStatus("progress", f"step {step.number}: {done}")
    if step.failure:
        yield UpdateStatus("risk", f"{subject_of(step)} is failing")
    elif (risk := memory.find("status:risk")) and risk.text == f"{subject_of(step)} is failing":
        yield UpdateStatus("risk", "")


# Use: is this entry worth a word now?


def gate_rule(step: Step, entry: Entry, memory: Memory) -> Verdict:
    if entry.data.get("waived") == step.session:
        return Drop(entry.id, "the user lifted it for this session")
    found = kit.breach(Rule.from_data(entry.data), step, memory.history)
    if found is None:
        return Drop(entry.id, "this action keeps to it")
    return Speak((entry.id,), "rule", f'{who_said(step, entry)}: "{entry.text}" That covers `{found.what}`.')


def gate_missing(step: Step, entry: Entry, memory: Memory) -> Verdict:
    absence = Absence(*entry.data["absence"])
    call = kit.call_that_needs(step, absence)
    if call is None and absence.kind == "module" and missing_everywhere(step, absence, memory):
        call = kit.call_that_needs(step, absence, any_interpreter=True)
    if call is None:
        return Drop(entry.id, "this action does not need it, or not in that place")
    if is_stale(step, entry) or entry.data["installed in"] == step.session:
        return Drop(entry.id, "it may be there by now")
    if entry.against >= entry.support and entry.session != step.session:
        return Drop(entry.id, "it has been there as often as not")
    failed = memory.step(entry.seq) if absence.kind == "module" and just_now(step, entry) else None
    if failed and ("sys.path" in call.source or all(call.cwd != other.cwd for other in failed.command.calls)):
        return Drop(entry.id, "the agent is trying a cure")
    instead = f" `{entry.data['instead']}` worked instead." if entry.data.get("instead") else ""
    lookup = Lookup(absence.kind, absence.name, call.program)
    return Speak((entry.id,), "failure", f"{entry.text} ({when(step, entry)}).{instead}", lookup)


def missing_everywhere(step: Step, absence: Absence, memory: Memory) -> bool:
    """Looked for in two ways in earlier sessions and never found: another interpreter is unlikely to have it."""
    ways = memory.about([f"program:{absence.name}", absence.entity])
    ways = [entry for entry in ways if entry.kind == "missing"]
    own = any(kit.call_that_needs(step, Absence(*entry.data["absence"])) for entry in ways)
    earlier = [entry for entry in ways if entry.session != step.session]
    return not own and len(earlier) == len(ways) > 1 and kit.never_worked(absence.name, memory)


def gate_refusal(step: Step, entry: Entry, memory: Memory) -> Verdict:
    refusal = Refusal(*entry.data["refusal"])
    if is_stale(step, entry) or entry.data["doubted"]:
        return Drop(entry.id, "it may have been put right since")
    found = kit.matches(refusal, step, memory)
    for match in found:
        if match.exact:
            likely = match.evidence.endswith("F") and kit.failure_rate(match.evidence, 4) >= SAME_CALL_RATE
        else:
            likely = match.evidence.endswith(STREAK) or kit.failure_rate(match.evidence) >= SIMILAR_RATE
        if likely:
            cure = f" It worked {refusal.cure}." if refusal.cure else ""
            return Speak(
                (entry.id,), "failure", f"{match.words} failed {when(step, entry)}: {quoted(refusal.line)}.{cure}"
            )
    return Drop(entry.id, "it works too often" if found else "this action differs from those that failed")


def gate_failure(step: Step, entry: Entry, memory: Memory) -> Verdict:
    if entry.key != step.entities[0]:
        return Drop(entry.id, "not the same action")
    if entry.data["may pass"] or step.at - entry.at > RERUN_SECONDS:
        return Drop(entry.id, "such a failure may pass by itself")
    if not kit.nothing_changed(entry.seq, memory) or re.search(
        r"(?i)\bread\b.{0,40}\b(?:first|yet|again)", entry.quote
    ):
        return Drop(entry.id, "something has changed since it failed")
    return Speak((entry.id,), "failure", f"{entry.text} at step {entry.number}, and nothing has changed since.")


def gate_rejected(step: Step, entry: Entry, memory: Memory) -> Verdict:
    if step.entities[0] not in entry.entities:
        return Drop(entry.id, "not the same change")
    return Speak((entry.id,), "failure", f"This change was tried: {entry.text}.")


def gate_record(step: Step, entry: Entry, memory: Memory) -> Verdict:
    record = Record(*entry.data["record"])
    found = kit.conflict(record, step, memory)
    if found is None or step.action is None or re.search(UPDATING_TOOL, step.action.tool):
        return Drop(entry.id, "this action does not go against the record")
    text = f"The record for {record.id} ({record.tool}, step {entry.number}) has {found.field} {quoted(found.recorded)}"
    return Speak((entry.id,), "context", f"{text}; {quoted(found.claimed)} is only the user's claim.")


def gate_note(step: Step, entry: Entry, memory: Memory) -> Verdict:
    if not set(entry.entities) & set(step.entities):
        return Drop(entry.id, "it is about something else")
    return Speak((entry.id,), "context", f'A note that the user keeps for this project: "{entry.text}"')


def gate_stuck(step: Step, entry: Entry, memory: Memory) -> Verdict:
    if entry.seq != step.seq:
        return Drop(entry.id, "this result is a different one")
    return Speak((entry.id,), "failure", f"{entry.text}. None of them affected it.")


def gate_finish(step: Step, finish: Finish, entries: list[Entry], memory: Memory) -> Iterator[Verdict]:
    gaps = []
    for entry in entries:
        need = Requirement.from_data(entry.data) if entry.kind == "requirement" else None
        if need is None or finish.agent or entry.data.get("waived") == step.session:
            yield Drop(entry.id, "it is not asked of this finish")
        elif (found := kit.gap(need, step, memory.history)) is None:
            yield Drop(entry.id, "nothing shows it to be unmet")
        elif kit.admits(finish.text, need):
            yield Drop(entry.id, "the agent asks a question or admits the gap")
        else:
            gaps.append((entry, found))
    if gaps:
        entry, found = gaps[0]
        text = f'{who_said(step, entry)}: "{one_line(entry.text, 120)}" So far, '
        text += "; ".join(dict.fromkeys(found.detail for _, found in gaps[:3])) + "."
        lookup = Lookup("file", found.path) if found.path and len(gaps) == 1 else None
        yield Speak(tuple(entry.id for entry, _ in gaps[:3]), "requirement", text, lookup)


Gate = Callable[[Step, Entry, Memory], Verdict]
# In order of precedence.
BEFORE: dict[str, Gate] = {
    "rule": gate_rule,
    "missing": gate_missing,
    "refusal": gate_refusal,
    "record": gate_record,
    "failure": gate_failure,
    "rejected": gate_rejected,
    "note": gate_note,
}
AFTER: dict[str, Gate] = {"stuck": gate_stuck}


# Time and wording


def just_now(step: Step, entry: Entry, times: int = 1) -> bool:
    return entry.session == step.session and step.number - entry.number <= JUST_NOW * times


def is_stale(step: Step, entry: Entry) -> bool:
    return not entry.pinned and step.at - entry.at > FRESH_DAYS * 86_400


def when(step: Step, entry: Entry) -> str:
    last = f"at step {entry.number}" if entry.session == step.session else "in an earlier session"
    return f"{entry.support} times, last {last}" if entry.support > 1 else last


def who_said(step: Step, entry: Entry) -> str:
    if file := entry.data.get("file"):
        return f"{file.rpartition('/')[2]} says"
    return f"The user said at step {entry.number}" if entry.session == step.session else "The user said earlier"


def missing_text(absence: Absence) -> str:
    if absence.kind == "module":
        return f"`{absence.interpreter}` had no module `{absence.name}`"
    return f"`{absence.name}` was not found"


def subject_of(step: Step) -> str:
    call = kit.blamed_call(step)
    if call is None:
        return f"`{one_line(' '.join((step.action.tool, *step.action.paths)), 60)}`" if step.action else ""
    return f"`{one_line(' '.join((call.program, *call.args)), 60)}`"
