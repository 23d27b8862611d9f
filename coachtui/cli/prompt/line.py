"""Reading one command line, with the coach's hint below it."""

import asyncio
import os
import re
import textwrap
from collections.abc import Sequence

from prompt_toolkit import PromptSession
from prompt_toolkit.application import in_terminal
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input.typeahead import store_typeahead
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import DynamicLexer, PygmentsLexer
from prompt_toolkit.styles import Style
from pygments.lexers.shell import BashLexer

from coachtui.cli.prompt import slash
from coachtui.cli.prompt.bash import Bash
from coachtui.cli.prompt.completion import ShellCompleter
from coachtui.cli.prompt.history import earlier_commands
from coachtui.cli.prompt.preview import Previewer
from coachtui.coach.live import LiveCoach
from coachtui.coach.switch import why_off
from coachtui.events import SHELL, Action
from coachtui.memory.redaction import REDACTED
from coachtui.text import one_line

# The terminal's own colours, so that light and dark themes both work.
STYLE = Style.from_dict(
    {
        "folder": "ansicyan bold",
        "failed": "ansired",
        "quiet": "ansibrightblack",
        "hold": "ansiyellow bold",
        "said": "ansiyellow",
        "related": "ansibrightblack",
        "bottom-toolbar": "noreverse",
        "pygments.keyword": "ansimagenta",
        "pygments.name.builtin": "ansiblue",
        "pygments.name.variable": "ansicyan",
        "pygments.literal.string": "ansigreen",
        "pygments.comment": "ansibrightblack",
    }
)
_LABELS = {"hold": "Enter will hold this", "said": "Enter runs it", "related": "Remembered"}
_TOOLBAR_LINES = 3
_ONLY_PRINT = r"[!^]\S*:p\b"


def is_coached(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(" ") and not slash.name_in(line)


class LineReader:
    def __init__(self, bash: Bash, coach: LiveCoach, signalled: Sequence[int] = ()) -> None:
        """`signalled` comes to hold an exit status once a signal has told the shell to leave."""
        self._signalled = signalled
        self._bash = bash
        self._coach = coach
        self._idle = ""
        earlier = earlier_commands(coach.store)
        self._commands = list(earlier)
        bash.remember(earlier)
        keys = KeyBindings()
        keys.add("enter", filter=has_focus(DEFAULT_BUFFER))(self._enter)
        lexer = PygmentsLexer(BashLexer)
        self._session: PromptSession[str] = PromptSession(
            self._prompt,
            history=InMemoryHistory(earlier),
            auto_suggest=AutoSuggestFromHistory(),
            completer=ShellCompleter(lambda: bash.standing),
            complete_in_thread=True,
            complete_while_typing=False,
            lexer=DynamicLexer(lambda: None if slash.name_in(self._session.default_buffer.text) else lexer),
            multiline=True,
            prompt_continuation=lambda width, *_: [("class:quiet", "> ".rjust(width))],
            key_bindings=keys,
            bottom_toolbar=self._toolbar,
            style=STYLE,
            include_default_pygments_style=False,
            reserve_space_for_menu=4,
        )
        self._previewer = Previewer(coach, self._session.app.invalidate)
        self._session.default_buffer.on_text_changed += self._changed

    def read(self, start: str = "") -> str:
        """Raises EOFError for Ctrl+D and KeyboardInterrupt for Ctrl+C."""
        off = why_off(self._coach.project)
        self._idle = f"The coach is off: {off}" if off else "coachtui  /help  /list  /add  Ctrl+D leaves"
        try:
            # The library's own handler asks for Enter, which nobody presses once a signal has told us to leave.
            line = self._session.prompt(default=start, pre_run=self._begin, set_exception_handler=False)
        finally:
            self._previewer.look_at(None)
        if is_coached(line) and [line] != self._commands[-1:]:
            self._commands.append(line)
            self._bash.remember([line])
        return line

    def type_ahead(self, text: str) -> None:
        Vt100Parser(lambda key: store_typeahead(self._session.input, [key])).feed_and_flush(text)

    def close(self) -> None:
        self._previewer.close()

    def _begin(self) -> None:
        self._changed(self._session.default_buffer)
        self._session.app.create_background_task(self._show_background_output())
        self._session.app.create_background_task(self._leave_if_signalled())

    async def _leave_if_signalled(self) -> None:
        """A signal's exception is now and then lost inside the event loop."""
        while not self._signalled:
            await asyncio.sleep(0.5)
        raise SystemExit(self._signalled[0])

    async def _show_background_output(self) -> None:
        """Above the prompt. A job whose output nobody read would block."""
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        while self._bash.alive:
            ready.clear()
            loop.add_reader(self._bash.master, ready.set)
            try:
                await ready.wait()
            finally:
                loop.remove_reader(self._bash.master)
            async with in_terminal():
                if not self._bash.show_output().endswith(b"\n"):
                    print()

    def _changed(self, buffer: Buffer) -> None:
        action = Action("preview", SHELL, buffer.text.rstrip(), cwd=self._bash.standing.cwd)
        self._previewer.look_at(action if is_coached(buffer.text) else None)

    def _enter(self, event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif slash.name_in(buffer.text):
            buffer.validate_and_handle()
        elif self._bash.is_unfinished(buffer.text):
            buffer.cursor_position = len(buffer.text)
            buffer.insert_text("\n")
        else:
            # On the line itself, so that the person and the coach both see what runs.
            typed, line = buffer.text, self._bash.expanded(buffer.text, self._commands)
            buffer.document = Document(line)
            if line == typed or not (REDACTED in line or re.search(_ONLY_PRINT, typed)):
                buffer.validate_and_handle()

    def _prompt(self) -> StyleAndTextTuples:
        standing = self._bash.standing
        folder = "~" if standing.cwd == os.path.expanduser("~") else os.path.basename(standing.cwd) or "/"
        environment = one_line(os.path.basename(standing.environment), 20)
        return [
            ("class:quiet", f"({environment}) " if environment else ""),
            ("class:folder", one_line(folder, 30)),
            ("class:failed", f" [{standing.status}]" if standing.status else ""),
            ("", " $ "),
        ]

    def _toolbar(self) -> StyleAndTextTuples:
        hint = self._previewer.hint
        if hint is None:
            return [("class:quiet", self._idle)]
        label = f"{_LABELS[hint.weight]} ({', '.join(hint.cites)}):"
        width = max(self._session.output.get_size().columns - 1, 20)
        lines = textwrap.wrap(f"{label} {one_line(hint.text, 400)}", width, max_lines=_TOOLBAR_LINES, placeholder=" …")
        text = "\n".join(lines)
        return [(f"class:{hint.weight}", text[: len(label)]), ("", text[len(label) :])]
