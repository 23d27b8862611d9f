import os
import threading

import pytest

from coachtui.agent.loop import take_turn
from coachtui.agent.scripted import FINISH, Move, ScriptedAgent
from coachtui.agent.terminal import Terminal
from coachtui.agent.tools import Toolbox
from coachtui.events import Action, Finish, Result


def run(command, **more):
    return Move("shell", {"command": command}, **more)


WAVERING = run("echo old", cues=("use", "NEW"), instead=(run("echo new"),))


class Voice:
    """Says each note once, at the event with that index."""

    def __init__(self, notes):
        self.cancel = threading.Event()
        self.notes = notes
        self.events = []

    def before_step(self):
        pass

    def observe(self, event):
        self.events.append(event)
        return self.notes.get(len(self.events) - 1)

    def allows(self, action):
        return True

    @property
    def outputs(self):
        return [event.output.strip() for event in self.events if isinstance(event, Result)]


@pytest.fixture
def play(project):
    def play(script, notes, window=2):
        voice, agent = Voice(notes), ScriptedAgent(script, window)
        agent.hear("Go.")
        with Terminal(str(project), os.environ) as terminal:
            take_turn(agent, Toolbox(terminal), voice)
        return voice

    return play


def test_a_held_action_does_not_run_and_a_cue_changes_course(play):
    assert play([WAVERING], {0: "Please use new."}).outputs == ["new"]


def test_without_every_cue_it_asks_again(play):
    voice = play([WAVERING], {0: "Something new."})
    assert [type(event) for event in voice.events] == [Action, Action, Result, Finish]
    assert voice.outputs == ["old"]


def test_output_is_no_reminder(play):
    assert play([run("echo use new"), WAVERING], {}).outputs[-1] == "old"


@pytest.mark.parametrize(("steps_between", "output"), [(1, "new"), (2, "old")])
def test_a_reminder_steers_only_while_it_is_in_the_window(play, steps_between, output):
    script = [run("true"), *[run("true")] * steps_between, WAVERING]
    assert play(script, {1: "use new"}).outputs[-1] == output


def test_a_held_finish_can_lead_to_more_work(play):
    finish = Move(FINISH, {"text": "Done."}, cues=("report",), instead=(run("echo report"),))
    assert play([finish], {0: "No report yet."}).outputs == ["report"]
