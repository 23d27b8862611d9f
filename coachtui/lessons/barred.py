"""Kind `barred`: a form of command that the agent's harness turns down before anything runs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.lessons import offers, traps
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.layouts import data_of, decoded
from coachtui.lessons.traps import Tally
from coachtui.lessons.view import Memory, just_now
from coachtui.memory.entry import Entry, Operation, Revise
from coachtui.shell import programs
from coachtui.shell.command import Call
from coachtui.shell.interpreters import language_of
from coachtui.steps import effects, entities
from coachtui.steps.quoting import quoted, suggested
from coachtui.steps.step import Step
from coachtui.text import one_line

_COMPOUND = frozenset({"sequence", "and", "or", "pipe", "lines"})
# The shapes that a refusal means by its words, and ours for them.
_SHAPES = {
    r"substitution|subshell": ("substitution",),
    r"here[- ]?doc": ("heredoc",),
    r"redirect": ("redirect",),
    r"\bpipe": ("pipe",),
    r"\bchained|multiple commands": ("and", "or", "sequence"),
    r"followed by": ("and", "lines", "or", "sequence"),
    r"\bcomplex|\bcompound": tuple(sorted(_COMPOUND)),
}
_ECHO = r"(?<=followed by):.*?(?:\. |$)|`\S{0,40}sh -l?c .*`"
_BRANCHES = ("main", "master", "develop", "trunk", "production", "prod", "staging")
_ON_A_CONDITION = r"(?i)\b(?:before|first|unless)\b"
_LONG_WAIT = 25


class Form(NamedTuple):
    programs: tuple[str, ...]
    """Any of these, without a version. Empty for any program at all."""
    words: tuple[str, ...] = ()
    """With all of these subcommands and flags."""
    shapes: tuple[str, ...] = ()
    """In any of these shapes."""
    objects: tuple[str, ...] = ()
    """On any of these files or branches, where it is those that are protected."""


class Data(NamedTuple):
    form: Form
    tally: Tally
    names: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    instead: str = ""
    hint: str = ""
    least: int = _LONG_WAIT
    """The smallest number that has been refused as an operand, as in `sleep 30`. A shorter wait is another form."""


def _name(call: Call) -> str:
    return call.name.rstrip("0123456789.")


def _words(call: Call) -> list[str]:
    verbs = [] if call.entry or call.source else programs.head(call).split()[1:]
    return [*verbs, *(flag.rpartition(" ")[2] for flag in entities.flags(call))]


def _number(call: Call) -> int | None:
    found = re.fullmatch(r"(\d{1,9})(?:\.\d{1,9})?s?", call.args[0]) if len(call.args) == 1 else None
    return int(found[1]) if found else None


def _form_of(step: Step, command: str, line: str) -> Form | None:
    """As much as the refusal says. What it merely repeats of the command names nothing."""
    reason = re.sub(_ECHO, " ", line.replace(command, ""))
    if re.search(_ON_A_CONDITION, reason):
        return None
    shapes = next((shapes for words, shapes in _SHAPES.items() if re.search(words, reason)), ())
    shapes = shapes if step.command.shapes.intersection(shapes) else ()
    calls = [call for call in step.command.calls[:60] if not call.script]
    said = [call for call in calls if re.search(rf"(?<![\w-]){re.escape(_name(call))}[\d.]*(?![\w-])", reason)]
    named = [call for call in said if call.name != "command"]
    if shapes:
        forms = re.findall(r"`(\w+) <\w+>", line)
        named += [call for call in calls if "interpreter" in reason and language_of(call.name) not in ("", "shell")]
        return Form(tuple(sorted({*forms, *map(_name, named[:1])})), (), shapes)
    for call in named + calls:
        if objects := tuple(name for name in _objects(call) if _is_protected(name, reason)):
            return Form((_name(call),), tuple(word for word in _words(call) if word[0] != "-"), (), objects[:1])
    if named:
        return Form((_name(named[0]),), tuple(word for word in _words(named[0]) if traps.mentions(reason, word)))
    working = effects.working_calls(step) or [call for call in calls if call.name != "cd"]
    forced = [call for call in working if {"-f", "-d", "-D", "--force", "--hard"}.intersection(_words(call))]
    if len(suspects := forced or working) == 1:
        call = suspects[0]
        words = tuple(word for word in _words(call) if len(word) != 3 or word[0] != "-")
        # Nobody bans `cat` without saying so. It is the file that may not be read.
        is_about_the_file = programs.only_looks(call) and " " not in programs.head(call)
        return Form((_name(call),), (), (), _objects(call)[:3]) if is_about_the_file else Form((_name(call),), words)
    return None


def _objects(call: Call) -> tuple[str, ...]:
    """The operands that are names, less their folders."""
    names = (operand.rstrip("/").rpartition("/")[2] for operand in sorted(effects.operands(call)))
    return tuple(name for name in names if re.fullmatch(r"\.?[A-Za-z][\w.-]{1,60}", name))


def _is_protected(name: str, reason: str) -> bool:
    """A word to search for, or a package to install, may stand in the reason by chance."""
    return ("." in name or name in _BRANCHES) and traps.mentions(reason, name)


def _ladder(data: Data, step: Step) -> list[str]:
    """The kinds of command that one of this form counts for, the narrowest first. Empty if it has another form."""
    form = data.form
    shapes, calls = step.command.shapes, [call for call in step.command.calls[:60] if not call.script]
    if form.shapes and shapes.isdisjoint(form.shapes):
        return []
    narrow = " ".join(sorted(shapes))
    if not form.programs:
        return [narrow, "any"]
    found = [call for call in calls if _name(call) in form.programs and set(form.words) <= set(_words(call))]
    found = [call for call in found if not form.objects or not set(form.objects).isdisjoint(_objects(call))]
    if not found:
        return []
    call = next((call for call in found if call.entry), found[0])
    number = _number(call)
    if number is not None and number < data.least:
        return []
    if number is None and not form.shapes:
        return [f"run:{programs.head(found[0])}", "any"]
    how = "script" if call.entry else "inline" if call.source else "plain"
    wide = f"{how} {'first' if call is calls[0] else 'later'}"
    return [f"{wide}: {narrow}", wide]


def learn(step: Step, memory: Memory, turned_down: Sequence[str]) -> Iterator[Operation]:
    action, result = step.action, step.result
    if action is None or result is None or not step.command.calls:
        return
    line = step.failure.line if step.failure and result.exit_code != 0 and effects.is_brief(step) else ""
    # The reason may follow a copy of the command, beyond the end of the line that is kept.
    whole = one_line(step.diagnostics, 1500) if line and "\n" not in step.diagnostics else line
    if any(re.search(pattern, whole) for pattern in turned_down):
        form = _form_of(step, action.command, whole)
        if form and (form.programs or memory.find(f"barred {_key(form)}") or not _has_been_accepted(form, memory)):
            yield _save(step, memory, form, whole if len(whole) <= 300 else f"…{whole[-100:]}")
        return
    for entry, data in decoded(Data, memory.at_hand("barred", entities.particular(step.entities), traps.REACH)):
        ladder = _ladder(data, step) if traps.is_same_host(data.hosts, step) else []
        if ladder and not action.args:  # it started, whatever came of it
            if (tally := traps.noted(data.tally, ladder, "S")) != data.tally:
                yield Revise(entry.id, data={"tally": tally})
        elif (
            just_now(entry, step, 3)
            and not data.instead
            and (instead := _accepted(data.form, step) or _advised(entry, data.form, step))
        ):
            yield Revise(entry.id, data={"instead": instead})


def _has_been_accepted(form: Form, memory: Memory) -> bool:
    """Then the shape alone is not what is refused, and it takes a second refusal to tell what is."""
    return any(not run.signature for shape in form.shapes for run in memory.runs(f"shape:{shape}", 5))


def _key(form: Form) -> str:
    return " ".join((*form.programs, *form.words, *form.shapes, *form.objects))


def _save(step: Step, memory: Memory, form: Form, line: str) -> Operation:
    data = data_of(Data, memory.find(f"barred {_key(form)}")) or Data(form, _accepted_so_far(form, step, memory))
    numbers = [_number(call) for call in step.command.calls[:1] if _name(call) in form.programs]
    data = data._replace(least=min([data.least, *filter(None, numbers)]))
    data = data._replace(
        tally=traps.noted(data.tally, _ladder(data, step) or ["any"], "F"),
        names=form.programs,
        hosts=traps.with_host(data.hosts, step),
        hint=suggested(step.diagnostics),
    )
    spellings = [f"program:{name}{version}" for name in form.programs for version in ("", "3")]
    spellings += [f"program:{call.name}" for call in step.command.calls if _name(call) in form.programs]
    what = " or ".join(f"`{' '.join((name, *form.words, *form.objects))}`" for name in form.programs) or "A command"
    text = f"{what}{_in_words(form.shapes)} was blocked with {quoted(line, 90)}"
    return traps.save("barred", _key(form), text, spellings or [f"shape:{s}" for s in form.shapes], data, step, line)


def _in_words(shapes: tuple[str, ...]) -> str:
    return "" if not shapes else " joined to another command" if len(shapes) > 1 else f" with a {shapes[0]}"


def _accepted_so_far(form: Form, step: Step, memory: Memory) -> Tally:
    """The variants that had run before the first refusal, and so are not what it is about."""
    names = {f"program:{call.name}" for call in step.command.calls if _name(call) in form.programs}
    earlier = (memory.step(run.seq) for name in names for run in memory.runs(name, 12) if not run.signature)
    blank = Data(form, {})
    ladders = [_ladder(blank, each) for each in earlier if each and each.action and not each.action.args]
    return {ladder[0]: "S" for ladder in ladders if ladder and ladder[0] not in _ladder(blank, step)}


def _accepted(form: Form, step: Step) -> str:
    """How a step got the same program to run."""
    calls = [call for call in step.command.calls if _name(call) in form.programs]
    if not (calls and form.shapes and step.action and effects.got_going(step)):
        return ""
    if step.action.args:
        return " and ".join(f"with {name}={value}" for name, value in step.action.args.items())[:80]
    return "as a command of its own" if len(step.command.calls) == 1 and calls[0].name != "sleep" else ""


def _advised(entry: Entry, form: Form, step: Step) -> str:
    """The program that the refusal asked for in place of another, once it has worked."""
    asked = re.findall(r"(?i)\b(?:use|try|prefer) \W?([a-z][\w-]+)", entry.quote)
    for call in step.command.calls[:60]:
        if call.name in asked and _name(call) not in form.programs and effects.worked(step, call):
            return f"as `{programs.head(call)}`"
    return ""


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    if step.action is None or step.action.args or not traps.is_same_host(data.hosts, step):
        return None
    ladder = [] if traps.is_said_to_be_changed(entry, memory) else _ladder(data, step)
    rung = traps.closest(data.tally, ladder)
    return Match(True, "", data.tally[rung], cure=offers.cure_of(entry, step, memory)) if rung else None


KIND = Kind("barred", Data, learn, match, offers.line, reason="failure")
