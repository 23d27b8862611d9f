"""What tools have returned about an id, in the bank: kind `record`."""

from coachtui.lessons.tool_records import Conflict, ToolRecord, conflict, record_in
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, SaveKnowledge
from coachtui.steps.step import Step
from coachtui.text import one_line


def learn_record(step: Step) -> list[Operation]:
    record = record_in(step)
    if record is None:
        return []
    fields = ", ".join(f"{name}={value}" for name, value in record.fields.items())
    text, data = one_line(f"{record.tool} gave for {record.id}: {fields}", 300), {"record": record._asdict()}
    return [SaveKnowledge("record", f"record {record.id}", text, (f"id:{record.id}",), data, "session")]


def contradiction(entry: Entry, step: Step, memory: Memory) -> Conflict | None:
    """Where a tool call goes by the user's claim against a `record` entry."""
    return conflict(ToolRecord(**entry.data["record"]), step, memory)
