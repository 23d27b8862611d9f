"""Tab completion: slash commands and entry ids, command names, git's subcommands, and paths."""

import os
import re
import subprocess
from collections.abc import Callable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from coachtui.cli.memory import entry_ids
from coachtui.cli.prompt import slash
from coachtui.cli.prompt.bash import Standing

_BREAKS = " \t\n;|&<>()=`"
_WRAPPERS = ("sudo", "env", "time", "xargs", "which", "command", "exec", "nohup", "then", "do", "else", "if", "while")
_BEFORE_A_GIT_COMMAND = rf"^(?:(?:{'|'.join(_WRAPPERS)}) )*git(?: -[Cc] \S+| --\S+| -[pP])*$"
_GIT_GROUPS = "list-mainporcelain,others,nohelpers,alias,list-complete,config"


class ShellCompleter(Completer):
    def __init__(self, standing: Callable[[], Standing]) -> None:
        self._standing = standing

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor
        word = _last_word(line)
        before = line[: len(line) - len(word)]
        if name := slash.name_in(before):
            if slash.COMMANDS[name].startswith("ID") and len(before.split()) == 1:
                yield from (Completion(entry, -len(word), display_meta=text) for entry, text in entry_ids(word))
            return
        if word.startswith("/") and not before:
            for name in slash.COMMANDS:
                if name.startswith(word[1:]):
                    yield Completion(f"/{name} ", -len(word), f"/{name}", slash.summary(name))
            if word == "/":
                return
        earlier = re.split(r"[;|&(`\n]", before)[-1].split()
        names_command = not earlier or earlier[-1] in _WRAPPERS
        if word and names_command and "/" not in word:
            yield from (Completion(f"{name} ", -len(word), name) for name in self._commands(word))
        elif re.search(_BEFORE_A_GIT_COMMAND, " ".join(earlier)) and not word.startswith("-"):
            yield from (Completion(f"{name} ", -len(word), name) for name in self._git_commands(word))
        else:
            yield from self._paths(word, only_folders=earlier[:1] == ["cd"])

    def _commands(self, start: str) -> list[str]:
        standing = self._standing()
        names = {name for name in standing.names if name.startswith(start) and not name.startswith("__coach")}
        for folder in standing.path.split(os.pathsep):
            found = _starting(os.path.join(standing.cwd, folder), start)
            names.update(_escaped(file.name) for file in found if os.access(file, os.X_OK) and not os.path.isdir(file))
        return sorted(names)

    def _git_commands(self, start: str) -> list[str]:
        """Those that git's own completion offers, the person's aliases included."""
        standing = self._standing()
        command, environment = ["git", f"--list-cmds={_GIT_GROUPS}"], {**os.environ, "PATH": standing.path}
        try:
            listed = subprocess.run(
                command, cwd=standing.cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=2
            )
        except (OSError, subprocess.TimeoutExpired):
            return []
        names = os.fsdecode(listed.stdout).split()
        return sorted({_escaped(name) for name in names if name.startswith(start) and name.isprintable()})

    def _paths(self, word: str, only_folders: bool) -> Iterator[Completion]:
        typed = word.rpartition("/")[2]
        folder, start = os.path.split(re.sub(r"\\(.)", r"\1", word))
        for file in _starting(os.path.join(self._standing().cwd, os.path.expanduser(folder)), start):
            ending = "/" if os.path.isdir(file) else " "
            if (start or not file.name.startswith(".")) and (ending == "/" or not only_folders):
                yield Completion(_escaped(file.name) + ending, -len(typed), file.name + ending.strip())


def _last_word(line: str) -> str:
    start = len(line)
    while start and (line[start - 1] not in _BREAKS or line[start - 2 : start - 1] == "\\"):
        start -= 1
    return line[start:]


def _escaped(name: str) -> str:
    return re.sub(r"[^\w.,:@%+=-]", r"\\\g<0>", name)


def _starting(folder: str, start: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as files:
            found = [file for file in files if file.name.startswith(start) and file.name.isprintable()]
    except OSError:
        return []
    return sorted(found, key=lambda file: file.name)
