"""Sessions as plain logs, and the report on them."""

from support.commands import coachtui, shell, user, write_log

REJECTED = shell("tidy --fast a.css", "tidy: unknown option --fast", 2)
CURED = shell("tidy a.css", "3 files tidied")


def logs_of(*sessions):
    """Each begins with a task of its own."""
    return [write_log(f"{n}.jsonl", user(f"Task {n}."), *lines) for n, lines in enumerate(sessions, 1)]


def report(*arguments):
    (data,) = coachtui("report", "--json", *arguments).records
    return data


def report_on(*sessions):
    return report(*logs_of(*sessions))


def drafted(data):
    return [draft["line"] for draft in data["drafts"]]


def edit(path):
    return {"type": "action", "tool": "edit", "path": path, "output": "ok", "exit_code": 0}


def finish(text="Done."):
    return {"type": "finish", "text": text}
