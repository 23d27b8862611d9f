"""Kind `preference`: a person's lasting words that no tool call can be checked against. The brief tells them."""

from coachtui.lessons.kind import Kind, Shared
from coachtui.memory.entry import Entry


def line(entry: Entry, data: Shared) -> str:
    return f'The user said: "{entry.text}"'


KIND = Kind("preference", line=line)
