"""Harbor's Terminus-2, coached. Needs the `harbor` extra, whose version is pinned: the methods overridden are private.

Only the agent's class name and its options `memory` and `shadow` are public.
"""

import asyncio
from typing import Any

from harbor.agents.terminus_2.terminus_2 import Terminus2, Terminus2Options

from coachtui.hosts.api import Session
from coachtui.hosts.screen import Screen

__all__ = ["CoachedTerminus"]


class CoachedOptions(Terminus2Options):
    memory: str | None = None
    """A project folder whose memory all trials share. Without it, each trial starts with none."""
    shadow: bool = False


class CoachedTerminus(Terminus2):
    """The coach works in threads, since Harbor runs all its trials on one event loop."""

    options_model = CoachedOptions
    _pending_completion: bool

    @staticmethod
    def name() -> str:
        return "terminus-2-coached"

    async def _run_agent_loop(self, initial_prompt: str, chat: Any, original_instruction: str = "") -> None:
        memory = self.options.memory
        with Session(
            folder=memory or self.logs_dir,
            # Beside the agent's logs, not among them: those are mounted in the container.
            state=None if memory else self.logs_dir.parent / "coachtui",
            id=self._session_id,
            host="terminus-2",
            one_shell=True,
            remote=True,
            shadow=self.options.shadow,
        ) as self._coach:
            self._screen = Screen(self._coach)
            self._finish_held = False
            await asyncio.to_thread(self._coach.user, original_instruction)
            await super()._run_agent_loop(await self._briefed(initial_prompt), chat, original_instruction)

    async def _handle_llm_interaction(self, *arguments: Any, **options: Any) -> Any:
        answer = await super()._handle_llm_interaction(*arguments, **options)
        _, self._says_complete, _, self._analysis, *_ = answer
        return answer

    async def _summarize(self, *arguments: Any, **options: Any) -> Any:
        handoff, references = await super()._summarize(*arguments, **options)
        await asyncio.to_thread(self._coach.compact)
        return await self._briefed(handoff), references

    async def _briefed(self, prompt: str) -> str:
        """The brief goes first, since a prompt ends with the terminal's screen."""
        brief = await asyncio.to_thread(self._coach.brief)
        return f"{brief}\n\n{prompt}" if brief else prompt

    async def _execute_commands(self, commands: list[Any], session: Any) -> tuple[bool, str]:
        batch = [command.keystrokes for command in commands]
        allowed, holds = await asyncio.to_thread(self._screen.propose, batch, self._analysis)
        timed_out, screen = await super()._execute_commands(commands[:allowed], session)
        notes = await asyncio.to_thread(self._screen.see, screen) + holds
        if holds:
            self._pending_completion = False  # or the run could end without the agent having read the hold
        elif self._says_complete and (self._finish_held or not self._pending_completion):
            # Terminus asks for a completion to be confirmed, so holding the first one costs no turn.
            held = await asyncio.to_thread(self._coach.finish, self._analysis)
            self._finish_held = held is not None
            notes += [held] if held else []
        return timed_out, "\n\n".join([screen, *notes])
