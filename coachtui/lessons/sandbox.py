"""Kind `sandbox`: something that the agent's commands may not touch, whichever program reaches for it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.lessons import offers, traps
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.layouts import data_of, decoded
from coachtui.lessons.traps import Tally
from coachtui.lessons.view import Memory, just_now
from coachtui.memory.entry import Entry, Operation, Revise
from coachtui.shell import needs, programs
from coachtui.shell.command import Call
from coachtui.steps import checks, effects, entities, paths
from coachtui.steps.quoting import quoted
from coachtui.steps.step import Step
from coachtui.text import one_line

GIT, NETWORK, PORTS = ".git", "the network", "local ports"
"""Any other guarded thing is a folder or a socket."""

_ANY = "any"
_PATH = r"(?<![\w:/])(?:~|/[\w.@+-]+)(?:/[\w.@+-]+)*"
_KEPT_IN = r"(?:/(?:Users|home)/[^/]+|/root|~)/(?:Library/[^/]+/|\.(?:cache|config|local)/|go/)?[^/]+|(?:/[^/]+){1,2}"
_MOVES_FILES = r"(?i)cache|home|dir|path|store|prefix"
_NO_REFUSAL = r"(?i)\bwarn|assert|\b(?:expected|want)\b|here.document"
_NO_RIGHTS = ("background", "run_in_background", "is_background")


class Data(NamedTuple):
    guarded: str
    tally: Tally
    names: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    instead: str = ""
    settings: tuple[str, ...] = ()
    """The variables and options that did not help."""
    head: str = ""
    """Of the call that was last refused."""
    doubted: bool = False
    """It may have been a dropped connection."""


def learn(step: Step, memory: Memory, denied: Sequence[str], offline: Sequence[str]) -> Iterator[Operation]:
    refused = _refusals(step, memory, denied, offline)
    for guarded, line in refused.items():
        yield from _save(step, memory, guarded, line)
    for entry, data in decoded(Data, memory.at_hand("sandbox", entities.particular(step.entities), traps.REACH)):
        if data.guarded not in refused and traps.is_same_host(data.hosts, step) and effects.got_going(step):
            yield from _follow(entry, data, step, memory)


def _refusals(step: Step, memory: Memory, denied: Sequence[str], offline: Sequence[str]) -> dict[str, str]:
    """What a failure shows to be guarded, each with its line."""
    call = (effects.blamed_call(step) or next(iter(step.command.calls), None)) if step.failure else None
    if call is None or call.remote or checks.verdict(step) == "green":
        return {}
    lines = [line for line in traps.lines_saying(step, denied) if not re.search(_NO_REFUSAL, line)]
    found = {guarded: line for line in reversed(lines) if (guarded := _guarded(line, call, step))}
    # Other programs fail so for a mistyped host, unless there is a sandbox.
    fetches = any(map(needs.network, step.command.calls[:60])) or effects.installs_something(step)
    if fetches or (not programs.shows_text(call) and _is_boxed_in(memory)):
        for line in traps.lines_saying(step, offline)[:1]:
            found[NETWORK] = line
    return found


def _is_boxed_in(memory: Memory) -> bool:
    known = decoded(Data, memory.entries("sandbox"))
    return any(data.guarded in (GIT, PORTS) or "sandbox" in data.instead.lower() for _, data in known)


def _guarded(line: str, call: Call, step: Step) -> str:
    if re.search(r"(?<![\w.])\.git/", line):
        return GIT
    if sockets := [path for path in re.findall(_PATH, line.replace("unix://", " ")) if path.endswith(".sock")]:
        return _from_home(sockets[0]) if call.name in sockets[0] else ""  # only its own client always needs it
    # Without a sandbox too, much is denied. Then another kind looks for the program at fault, and its cure.
    is_ordinary = re.search(r"(?i)permission denied|EACCES", line) is not None
    if re.search(r"\b(?:listen|bind)\b", line) or ("/" not in line and "bind(" in step.diagnostics):
        return "" if is_ordinary else PORTS
    if re.search(r"\b(?:connect|dial)\b", line):
        return "" if is_ordinary else NETWORK
    outside = [path for path in re.findall(_PATH, line) if paths.within(f"{path}/", step.scene.root)[:1] in ("/", "~")]
    if not outside:
        return GIT if needs.git_folder(call) and not is_ordinary and "/" not in line else ""
    folder = re.match(_KEPT_IN, outside[-1])
    if folder is None or (is_ordinary and not re.search(r"/\.|Caches", folder[0])) or call.entry in outside:
        return ""
    is_only_read = programs.only_looks(call) and " " not in programs.head(call) and not step.command.changes
    return "" if is_only_read else _from_home(folder[0])


def _is_path(guarded: str) -> bool:
    return guarded.startswith(("/", "~"))


def _from_home(path: str) -> str:
    return re.sub(r"^(?:/(?:Users|home)/[^/]+|/root)(?=/)", "~", path)


def _writes_under(folder: str, step: Step, call: Call) -> bool:
    named = call.args if call.tool in effects.FILE_HANDLING else ()
    written = (*named, *(change.path for change in step.command.changes))
    return any(f"{_from_home(path)}/".startswith(f"{folder}/") for path in written)


def _ladder(guarded: str, call: Call, step: Step) -> list[str]:
    """The kinds of call that this one counts for, the narrowest first."""
    head = f"run:{programs.head(call)}"
    if guarded == GIT:
        return [head, _ANY] if needs.git_folder(call) else [] if call.name == "git" else [head]
    if guarded == NETWORK and (needs.network(call) or call.name in ("curl", "wget")):
        return [head, _ANY] if needs.network(call) else []
    if _is_path(guarded) and _writes_under(guarded, step, call):
        return [_ANY]
    if call.source or call.tool in effects.FILE_HANDLING or {"--help", "--version"} & set(call.args):
        return []  # what these do is different each time
    ladder = [entities.exactly(call), head]
    always_needs_it = guarded.endswith(".sock") or call.wrapper or not programs.only_looks(call)
    return (
        [*ladder, f"program:{call.name}"] if _is_path(guarded) and always_needs_it and needs.own_store(call) else ladder
    )


def _culprit(guarded: str, step: Step) -> Call | None:
    calls = [call for call in step.command.calls[:60] if not programs.is_builtin(call.tool) or step.command.changes]
    plain = [call for call in calls if _ANY in _ladder(guarded, call, step)]
    owners = [call for call in calls if _is_path(guarded) and call.name in re.split(r"[/.-]", guarded)]
    return next(iter(plain or owners), effects.blamed_call(step))


def _ways_round(data: Data, step: Step, call: Call) -> list[str]:
    """What a call has that no refused one had, and that may get it through."""
    args = step.action.args if step.action else {}
    ways = [f"with {name}={one_line(str(value), 40)}" for name, value in args.items() if name not in _NO_RIGHTS]
    ways += [f"under `{name}`" for name in call.wrappers if name in ("sudo", "doas")]
    if _is_path(data.guarded):
        moved = [name for name in call.env if re.search(_MOVES_FILES, name) and name != "PATH"]
        ways += [f"with {name}={one_line(_portable(call.env[name], step), 60)}" for name in moved]
        ways += [f"with `{arg}`" for arg in call.args[:24] if arg.startswith("--") and re.search(_MOVES_FILES, arg)]
    return [way for way in ways if way not in data.settings]


def _portable(folder: str, step: Step) -> str:
    """It must hold in another worktree, and stay absolute: Go, for one, takes no relative cache."""
    inside = paths.within(folder, step.scene.root)
    return folder if inside == folder else f"$PWD/{inside}"


def _save(step: Step, memory: Memory, guarded: str, line: str) -> Iterator[Operation]:
    call = _culprit(guarded, step)
    ladder = _ladder(guarded, call, step) if call else []
    old = memory.find(f"sandbox {guarded}")
    old = old if old and not old.retired else None
    data = data_of(Data, old) or Data(guarded, {}, doubted=guarded == NETWORK)
    has_rights = step.action is not None and not set(step.action.args) <= set(_NO_RIGHTS)
    if call is None or not ladder or has_rights:
        return
    head = f"run:{programs.head(call)}"
    is_new_sighting = old is not None and (old.session != step.session or head not in data.tally)
    unseen = [rung for rung in ladder if rung.startswith(("call:", "run:")) and rung not in data.tally]
    tally = {**{rung: letters for rung in unseen if (letters := _so_far(rung, data, memory))}, **data.tally}
    data = data._replace(
        tally=traps.noted(tally, ladder, "F"),
        names=tuple(dict.fromkeys((call.name, *data.names)))[:8],
        hosts=traps.with_host(data.hosts, step),
        settings=(*data.settings, *_ways_round(data, step, call))[-12:],
        doubted=data.doubted and not (is_new_sighting or _is_boxed_in(memory)),
        head=programs.head(call),
    )
    users = {GIT: ["git"], NETWORK: needs.NETWORK_PROGRAMS.split()}.get(guarded, [])
    about = [f"program:{name}" for name in (*data.names, *users)]
    about += [entities.CHANGE, "program:mkdir"] if ladder == [_ANY] else ["install:pip"] * (guarded == NETWORK)
    thing = guarded if guarded in (NETWORK, PORTS) else f"`{guarded}`"
    cause = line if len(line) <= 80 else ": ".join(line.split(": ")[-2:])
    text = f"The sandbox or system kept `{data.head}` from {thing} with {quoted(cause, 80)}"
    yield traps.save("sandbox", guarded, text, about, data, step, line)


def _so_far(rung: str, data: Data, memory: Memory) -> str:
    """How often such calls worked, with no more rights, before they were first refused."""
    steps = (memory.step(run.seq) for run in memory.runs(rung, 6) if not run.signature)
    calls = ((step, call) for step in steps if step for call in step.command.calls)
    trials = ((step, call) for step, call in calls if rung in _ladder(data.guarded, call, step))
    return "S" * len({step.seq for step, call in trials if not _ways_round(data, step, call)})


def _trials(data: Data, step: Step) -> Iterator[tuple[Call, list[str]]]:
    for call in step.command.calls[:60]:
        ladder = _ladder(data.guarded, call, step)
        if not (call.conditional or call.remote) and traps.closest(data.tally, ladder):
            yield call, ladder


def _follow(entry: Entry, data: Data, step: Step, memory: Memory) -> Iterator[Operation]:
    for call, ladder in _trials(data, step):
        if not effects.worked(step, call):
            continue
        if not (ways := _ways_round(data, step, call)):
            is_over = data.guarded == NETWORK and not data.instead and _ANY in ladder
            rungs = [rung for rung in ladder if rung in data.tally or not rung.startswith("call:")]
            tally, against = traps.noted(data.tally, rungs, "S"), "F" in data.tally.get(rungs[0], "")
            if is_over or tally != data.tally:
                yield Revise(entry.id, data={"tally": tally}, against=against, retired="it worked" if is_over else None)
        elif just_now(entry, step, traps.REACH) and programs.head(call) == data.head:
            yield Revise(entry.id, data={"instead": " and ".join(ways[:2]), "doubted": False})
        return


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    if data.doubted or not traps.is_same_host(data.hosts, step) or traps.is_said_to_be_changed(entry, memory):
        return None
    for call, ladder in _trials(data, step):
        rung = traps.closest(data.tally, ladder)
        is_known = rung.startswith(("call:", "run:"))
        if call.guarded or _ways_round(data, step, call) or "F" not in data.tally[rung]:
            continue
        if data.guarded == PORTS and just_now(entry, step, traps.REACH) and not rung.startswith("call:"):
            continue  # it is trying tests that need none
        # An agent that has just learnt to ask for more rights, and does not, may know that this command has them.
        knows_better = entry.session == step.session and bool(data.instead) and entry.support < 2
        if is_known or ladder == [_ANY] or not (knows_better or _so_far(f"run:{programs.head(call)}", data, memory)):
            return Match(is_known, programs.head(call), data.tally[rung], cure=offers.cure_of(entry, step, memory))
    return None


KIND = Kind("sandbox", Data, learn, match, offers.line, reason="failure")
