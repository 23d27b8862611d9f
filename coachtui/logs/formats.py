"""Tell a log's format from its content, and hand it to its reader."""

from coachtui.events import Recording
from coachtui.logs import NotALog, claude_code, codex, mini_swe_agent, plain
from coachtui.logs.source import Source
from coachtui.logs.values import listed


def recordings(source: Source) -> list[Recording]:
    records = [r for value in source.values for r in (value if isinstance(value, list) else [value])]
    found = []
    for record in records:
        if isinstance(record, dict):
            if mini_swe_agent.recognises(record):
                found = [mini_swe_agent.read(listed(record.get("messages")) or records, record)]
            for reader in (claude_code, codex, plain):
                if reader.recognises(record):
                    found = [reader.read(records)]
            if found:
                break
    if not found or not found[0].events:
        raise NotALog(f"{source.name}: not an agent's log in a known format")
    return [found[0]._replace(warnings=source.warnings + found[0].warnings)]
