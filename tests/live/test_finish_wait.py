"""Real clients beside a scripted coach model that takes longer than a hook's usual time-out."""

import sys
from pathlib import Path

import pytest
from support.hooks import configure
from support.host_clients import HOOKED_CLIENTS

pytestmark = pytest.mark.live

REMARK = "Only the English page has changed."
SLOW_MODEL = f"""
import json, re, sys, time
prompt = sys.stdin.read()
if "## Conversation" in prompt:
    step = int(re.findall(r"step (\\d+), the user", prompt)[-1])
    arguments = dict(kind="requirement", step=step, quote="French readers")
    print("<tool_call>" + json.dumps(dict(name="save_knowledge", arguments=arguments)) + "</tool_call>")
elif "may remind it" in prompt:
    time.sleep(7)
    print(json.dumps(dict(speak=True, reminder={REMARK!r}, cites=re.findall(r"(k\\d+) .*French", prompt))))
else:
    print("nothing")
"""


@pytest.mark.parametrize("kind", HOOKED_CLIENTS)
def test_a_finish_waits_for_its_review_and_is_held_once(kind, project):
    model = Path.home() / "model.py"
    model.write_text(SLOW_MODEL)
    configure(f'coach_model = "command:{sys.executable} {model}"\nfinish_wait = 60')
    client = kind(project)
    task = "Update the help page. French readers count on it too."
    requests = client.session(task, client.shell("ls"), *client.finish(), *client.finish())
    assert [REMARK in request.text for request in requests] == [False, False, True]
