"""A failure with its cure as an entry. The model only points at two steps: every word of the entry is the log's."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from coachtui.coach.review import tools, trial
from coachtui.coach.review.evidence import flat, turn_at
from coachtui.coach.review.orders import URL
from coachtui.coach.review.window import Turn, Window, relative
from coachtui.events import SHELL
from coachtui.exact import triggers
from coachtui.exact.judge import Breach
from coachtui.exact.rule import Exact
from coachtui.lessons import workaround
from coachtui.lessons.kind import encode, shared
from coachtui.lessons.workaround import ground_at, has_worked
from coachtui.memory.bank import Refused
from coachtui.memory.entry import SaveProcedure
from coachtui.memory.store import Store
from coachtui.provider import Step
from coachtui.shell.parse import parse
from coachtui.steps import checks
from coachtui.steps.quoting import is_evasion, quoted
from coachtui.text import digest, one_line

_LONGEST = 120
_SHELLS = ("sh", "bash", "zsh")


def cure(store: Store, window: Window, arguments: Mapping[str, Any]) -> SaveProcedure:
    failed_turn, cured_turn = turn_at(window, arguments["failed_step"]), turn_at(window, arguments["step"])
    steps = {past.seq: past for past in trial.finished(store, window.step.session, window.step)}
    failed, cured = steps.get(failed_turn.seq), steps.get(cured_turn.seq)
    if failed is None or failed.failure is None:
        raise Refused(f"step {failed_turn.number} did not fail")
    if cured is None or cured.seq <= failed.seq or not has_worked(cured):
        raise Refused(f"step {cured_turn.number} is not a later step that worked")
    command = _command(window, failed_turn, cured_turn, arguments["quote"])
    rule, found = _narrowed(store, arguments["exact"], failed)
    for past in steps.values():
        if has_worked(past) and trial.held(store, rule, past, ground_at(past)):
            raise Refused(f"`exact` would also hold step {past.number}, which worked")
    ended = _rerun(store, rule, cured, list(steps.values())) if rule.needs else _same_job(found, command, failed, cured)
    line, signature = failed.failure
    key = f"workaround {digest(repr(rule._replace(says='')))}"
    # After an edit, that may have been the cure.
    is_borne_out = not any(past.command.changes for past in steps.values() if failed.seq < past.seq < ended.seq)
    instead = f"{'after' if rule.needs else 'as'} `{command}`"
    if cured.scene.cwd != failed.scene.cwd:
        instead += f" in `{one_line(relative(cured.scene.cwd, window.root), 60)}`"
    _refuse_if_known(store, failed, cured, key, instead)
    return SaveProcedure(
        workaround.KIND.name,
        key,
        f"`{relative(found.what, window.root)}` failed with {quoted(relative(line, window.root), 90)}",
        (f"error:{signature}", *triggers.of_rule(rule)),
        encode(workaround.Data(rule.as_data(), signature, instead, (found.call.name,) if found.call else ())),
        arguments["lasts"] if is_borne_out else "session",
        quote=line,
    )


def _command(window: Window, failed: Turn, cured: Turn, quote: str) -> str:
    """The agent's own words for the cure, if they may be passed on."""
    command = relative(flat(quote), window.root).removeprefix("$ ")
    if not 2 < len(command) <= _LONGEST or "`" in command or command not in flat(cured.deed):
        raise Refused(
            f"its quote must be the command of step {cured.number}, or a part, of {_LONGEST} characters at most"
        )
    if command in flat(failed.output):
        raise Refused("the failure's own output names that cure, and will again")
    calls, said = parse(command, "", {}).calls, " ".join(turn.words for turn in window.messages)
    is_foreign = any(url not in said + failed.deed for url in re.findall(URL, command))
    if is_foreign or any(call.fed_by and call.name in _SHELLS for call in calls):
        raise Refused("it names an address that the user did not give, or runs what a pipe brings")
    if any(is_evasion(word) and word.startswith("--") and word not in failed.deed for word in command.split()):
        raise Refused("it skips a safeguard, which is no cure")
    whole = {call.program for call in parse(cured.deed[2:], "", {}).calls}
    if cured.deed.startswith("$ ") and not {call.program for call in calls} <= whole:
        raise Refused(f"step {cured.number} did not run what it quotes")
    return command


def _narrowed(store: Store, keys: Mapping[str, Any], failed: Step) -> tuple[Exact, Breach]:
    """With only the triggers that the failed step itself bears out."""
    if unknown := [key for key, value in keys.items() if value and key not in tools.CURE_KEYS]:
        raise Refused(f"a cure takes no `{one_line(unknown[0], 20)}`")
    rule, ground = trial.checked(keys, "a cure"), ground_at(failed)
    run = [each for each in rule.run if trial.held(store, rule._replace(run=(each,), tool=()), failed, ground)]
    tool = [each for each in rule.tool if trial.held(store, rule._replace(run=(), tool=(each,)), failed, ground)]
    if any(re.search(r"[*?]", pattern.split()[0]) for pattern in (*run, *tool)) or SHELL in tool:
        raise Refused("`exact` must name the program or the tool that failed")
    rule = rule._replace(run=tuple(run), tool=tuple(tool))
    if (found := trial.held(store, rule, failed, ground)) is None:
        raise Refused(f"`exact` would not have held step {failed.number}")
    return rule, found


def _rerun(store: Store, rule: Exact, cured: Step, steps: Sequence[Step]) -> Step:
    """The step that shows a missing preparation to have been the cause."""
    if not trial.held(store, Exact("", run=rule.needs), cured, ground_at(cured)):
        raise Refused(f"step {cured.number} ran nothing that `needs` names")
    bare = rule._replace(needs=(), changed=())
    for past in sorted(steps, key=lambda past: past.seq):
        if past.seq >= cured.seq and has_worked(past) and trial.held(store, bare, past, ground_at(past)):
            return past
    raise Refused("no step shows that what failed worked afterwards")


def _same_job(found: Breach, command: str, failed: Step, cured: Step) -> Step:
    """The cure's step, unless it has nothing in common with what failed."""
    before, after = (set(re.findall(r"[a-z]{3,}", text.lower())) for text in (found.what, command))
    are_tests = all(any(map(checks.is_test_run, step.command.calls)) for step in (failed, cured))
    if are_tests or not found.call or any(one in other or other in one for one in before for other in after):
        return cured
    raise Refused(f"nothing shows that step {cured.number} did the job of step {failed.number}")


def _refuse_if_known(store: Store, failed: Step, cured: Step, key: str, instead: str) -> None:
    line = failed.failure.line if failed.failure else ""
    for entry in store.bank.entries(failed.session, retired=True):
        if entry.retired and entry.key == key and entry.seq >= cured.seq and shared(entry).instead == instead:
            raise Refused(f"it is known already, and {entry.id} has ended")
        if not entry.retired and (entry.key == key or (entry.quote == line and shared(entry).instead)):
            raise Refused(f"{entry.id} has this failure already; retire that first if its cure is false")
