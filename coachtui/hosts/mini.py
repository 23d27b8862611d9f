"""mini-swe-agent, coached. Needs the `mini` extra.

The two class names and the `shadow` setting are public. Their other members are private, or mini-swe-agent's own.
"""

import os
from typing import Any

from minisweagent.agents.interactive import InteractiveAgent
from minisweagent.environments.local import LocalEnvironment
from minisweagent.exceptions import Submitted

from coachtui.hosts.api import Session

__all__ = ["CoachedAgent", "CoachedEnvironment"]


class CoachedEnvironment(LocalEnvironment):
    """For `--environment-class`. It sees commands and their results, and not the task."""

    def __init__(self, *, shadow: bool = False, **settings: Any) -> None:
        super().__init__(**settings)
        self.coach = Session(folder=self.config.cwd or os.getcwd(), host="mini-swe-agent", shadow=shadow)

    def execute(self, action: dict[str, Any], cwd: str = "", **options: Any) -> dict[str, Any]:
        if held := self.coach.before(str(action.get("command", "")), cwd=cwd):
            return _in_place_of_a_result(held)
        try:
            answer: dict[str, Any] = super().execute(action, cwd, **options)
        except Submitted:
            self.coach.after("", 0)
            if held := self.coach.finish():
                return _in_place_of_a_result(held)
            raise
        if answer.get("extra", {}).get("exception_type") == "TimeoutExpired":
            note = self.coach.after(answer["output"], outcome="timeout")
        else:
            note = self.coach.after(answer["output"], answer["returncode"])
        return {**answer, "output": f"{answer['output']}\n\n{note}"} if note else answer

    def serialize(self) -> dict[str, Any]:
        """With the session's id, by which a trajectory is known to have been seen already."""
        data: dict[str, Any] = super().serialize()
        data["info"]["session_id"] = self.coach.id
        return data


class CoachedAgent(InteractiveAgent):
    """For `--agent-class`, beside the environment. It passes on the person's words, and adds the brief."""

    def run(self, task: str = "", **variables: Any) -> Any:
        self._pass_on(task)
        brief = self.env.coach.brief() if isinstance(self.env, CoachedEnvironment) else None
        return super().run(f"{task}\n\n{brief}" if brief else task, **variables)

    def add_messages(self, *messages: dict[str, Any]) -> Any:
        for message in messages:
            if message.get("extra", {}).get("interrupt_type") in ("UserInterruption", "UserNewTask", "UserRejection"):
                self._pass_on(str(message.get("content", "")).partition(": ")[2])
        return super().add_messages(*messages)

    def _pass_on(self, words: str) -> None:
        if words and isinstance(self.env, CoachedEnvironment):
            self.env.coach.user(words)


def _in_place_of_a_result(text: str) -> dict[str, Any]:
    # mini-swe-agent's own code for a command that did not run.
    return {"output": text, "returncode": -1, "exception_info": ""}
