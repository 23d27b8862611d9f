import contextlib
import copy
import json

from hypothesis import given, settings
from hypothesis import strategies as st
from support.log_samples import SAMPLES, as_lines, atif, atif_step, read, read_bytes

from coachtui.errors import CoachError
from coachtui.events import Action, Result
from coachtui.logs.export import to_atif, to_native

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
LOGS = [
    *SAMPLES.values(),
    [atif("terminus-2", atif_step("bash_command", [{"keystrokes": "ls\n"}], "root@a:/# ls\nx\nroot@a:/#"))],
    [{"trajectory": [{"action": "open a", "thought": "", "observation": "", "state": {}}], "history": []}],
    [to_atif(read(SAMPLES["plain"]))],
    [json.loads(line) for line in to_native(read(SAMPLES["plain"]))],
]
logs = st.sampled_from(range(len(LOGS))).map(LOGS.__getitem__)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8)
values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(st.text(max_size=3), scalars, max_size=2)


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def check(data):
    """The data is refused, or gives well-formed sessions that survive an export."""
    recordings = []
    with contextlib.suppress(CoachError):
        recordings = read_bytes(data)
    for recording in recordings:
        assert recording.events
        assert read_bytes("\n".join(to_native(recording)).encode()) == [recording._replace(warnings=())]
    return recordings


@seeded
@given(logs, st.data())
def test_any_field_may_be_wrong(records, data):
    records = copy.deepcopy(records)
    for _ in range(data.draw(st.integers(1, 3))):
        spots = list(places(records))
        container, key = spots[data.draw(st.integers(0, len(spots) - 1))]
        container[key] = data.draw(values)
    check(as_lines(records).encode())


@seeded
@given(logs, st.integers(0, 3000), st.integers(0, 3000), st.binary(max_size=4))
def test_any_bytes_may_be_lost(records, start, length, noise):
    data = as_lines(records).encode()
    start %= len(data)
    check(data[:start] + noise + data[start + length :])


@seeded
@given(st.sampled_from([name for name in SAMPLES if len(SAMPLES[name]) > 1]), st.lists(st.integers(0, 99), max_size=20))
def test_in_any_order_a_result_follows_its_own_action_once(name, picks):
    records = [SAMPLES[name][pick % len(SAMPLES[name])] for pick in picks]
    for recording in check(as_lines(records).encode()):
        proposed, answered = set(), set()
        for event in recording.events:
            if isinstance(event, Action):
                assert event.id not in proposed
                proposed.add(event.id)
            elif isinstance(event, Result):
                assert event.id in proposed - answered
                answered.add(event.id)


@seeded
@given(st.text(), st.text(), st.none() | st.integers(-255, 255))
def test_a_plain_command_comes_back_exactly(command, output, code):
    recording = read([{"type": "action", "tool": "shell", "command": command, "output": output, "exit_code": code}])
    action, result = recording.events
    assert (action.command, result.output, result.exit_code) == (command, output, code)
    assert read([to_atif(recording)]) == recording
