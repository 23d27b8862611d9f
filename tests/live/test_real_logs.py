"""The logs that the real clients write, read back. The model is scripted."""

import pytest
from support.host_clients import ClaudeCode, Copilot, Opencode, Pi
from support.log_samples import outline

from coachtui import logs

pytestmark = pytest.mark.live
TASK = 'Build the "café" site.'


def logged(client):
    (path,) = client.home.glob(client.logs)
    (recording,) = logs.read(str(path))
    assert (recording.info.host, recording.info.cwd, recording.warnings) == (client.name, str(client.project), ())
    return outline(recording)


@pytest.mark.parametrize("kind", [Copilot, Opencode, Pi])
def test_a_session_reads_as_it_happened(kind, project):
    client = kind(project, attach=False)
    failing, missing = "echo no; exit 3", project / "gone.txt"
    client.session(TASK, client.shell(failing), client.shell("true"), client.read(missing), *client.finish())
    briefs = logged(client)
    assert briefs[:6] == [
        ("user", TASK),
        ("shell", failing),
        ("ran", 3, "no"),
        ("shell", "true"),
        ("ran", 0, ""),
        ("read", str(missing)),
    ]
    assert (briefs[6][:2], briefs[7:]) == (("ran", 1), [("finish", "All done.")])


def test_claude_codes_monitor_gets_its_code(project):
    client = ClaudeCode(project, attach=False)
    client.allowed = "Bash,Monitor"
    monitor = [["Monitor", {"command": "echo no; exit 2", "description": "Deploy", "timeout_ms": 60_000}]]
    client.session(TASK, monitor, client.shell("sleep 3"), *client.finish() * 3)
    briefs = logged(client)
    assert [brief for brief in briefs if brief[0] == "user"] == [("user", TASK)]
    assert ("shell", "echo no; exit 2") in briefs and ("ran", 2, "no") in briefs
