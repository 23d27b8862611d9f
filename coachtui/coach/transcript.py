"""A session as one line of JSON data for each message, action, compaction and finish."""

from collections.abc import Iterable, Mapping
from typing import Any

from coachtui.events import SHELL, Action, Finish, Instructions, Result, UserMessage, type_of
from coachtui.memory.journal import Journalled
from coachtui.text import one_line


def transcript(records: Iterable[Journalled]) -> list[dict[str, Any]]:
    """An action's line carries its result too, and so the reminders of both."""
    lines: dict[int, dict[str, Any]] = {}
    for record in records:
        event, decision = record.event, record.decision
        if isinstance(event, Instructions) or (isinstance(event, Result) and record.number not in lines):
            continue
        line = lines.setdefault(
            record.number, {"session": record.session, "step": record.number, "type": type_of(event)}
        )
        reminders = line.setdefault("reminders", [])
        if isinstance(event, Action):
            line.update(tool=event.tool, command=event.command, exit_code=None)
            if event.paths:
                line["path"] = event.paths[0]
        elif isinstance(event, Result):
            line["exit_code"] = event.exit_code
        elif isinstance(event, UserMessage | Finish):
            line["text"] = event.text
        if decision.reminder and not any(said["when"] == decision.reminder.when for said in reminders):
            reminders.append(decision.reminder._asdict())
        if decision.brief:
            line["brief"] = decision.brief._asdict()
        if decision.review:
            line["review"] = "; ".join(filter(None, (line.get("review"), decision.review)))
        if decision.fault:
            line["fault"] = decision.fault
        elif decision.silence and not isinstance(event, Result):
            line["silence"] = decision.silence
    return list(lines.values())


def as_text(line: Mapping[str, Any]) -> str:
    if line["type"] != "action":
        what = f"{line['type']}: {line['text']}" if line.get("text") else line["type"]
    elif line["tool"] == SHELL:
        what = f"$ {line['command']}"
    else:
        what = f"{line['tool']} {line.get('path', '')}"
    ending = f"  [exit {line['exit_code']}]" if line.get("exit_code") else ""
    said = [f"\n      {'HELD' if r['when'] == 'before' else 'SAID'} {r['text']}" for r in line["reminders"]]
    if "brief" in line:
        said.append("\n      TOLD " + line["brief"]["text"].replace("\n", "\n           "))
    return f"{line['step']:>4}  {one_line(what, 100)}{ending}{''.join(said)}"
