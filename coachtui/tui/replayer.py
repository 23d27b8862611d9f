"""Replays recordings into a scratch store while a screen already reads it."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from coachtui import events
from coachtui.errors import CoachError
from coachtui.events import Recording, SessionInfo
from coachtui.memory.store import Store
from coachtui.text import one_line

Recordings = Callable[[], Iterable[Recording]]
"""Called in another thread, so it may take its time."""


class ProviderCode(NamedTuple):
    name: str
    path: str
    source: str

    @classmethod
    def from_file(cls, name: str, path: str) -> "ProviderCode":
        with open(path, encoding="utf-8", errors="replace") as file:
            return cls(name, path, file.read())


class Replayer(ABC):
    """Fills a store in a private folder, which `close` deletes."""

    def __init__(self, recordings: Recordings) -> None:
        self.recordings = recordings
        self.done = False
        self.trouble = ""
        self._folder = tempfile.TemporaryDirectory(prefix="coachtui-", ignore_cleanup_errors=True)
        self.store_path = os.path.join(self._folder.name, "memory.db")
        Store.open(self.store_path).close()

    @abstractmethod
    def start(self) -> None: ...

    def close(self) -> None:
        self._folder.cleanup()


class ThreadReplayer(Replayer):
    """For a coach with models, which cannot be handed to another process, and mostly waits for them anyway."""

    def __init__(self, recordings: Recordings, play: Callable[[Store, Recording], Iterable[object]]) -> None:
        super().__init__(recordings)
        self._play = play
        self._closed = False

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        try:
            with Store.open(self.store_path) as store:
                for _ in (step for recording in self.recordings() for step in self._play(store, recording)):
                    if self._closed:
                        break
        except Exception as error:
            self.trouble = str(error)
        self.done = True

    def close(self) -> None:
        self._closed = True
        super().close()


class ProcessReplayer(Replayer):
    """In a thread, the coach would compete with the screen for the interpreter."""

    def __init__(self, recordings: Recordings, provider: ProviderCode) -> None:
        super().__init__(recordings)
        self._provider = provider
        self._process: subprocess.Popen[str] | None = None

    def start(self) -> None:
        # -P: nothing is imported from the user's folder.
        command = [sys.executable, "-P", "-m", __name__, self.store_path]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        threading.Thread(target=self._feed, args=(self._process,), daemon=True).start()

    def _feed(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stderr
        try:
            with suppress(BrokenPipeError), process.stdin as pipe:
                print(json.dumps(self._provider), file=pipe)
                for recording in self.recordings():
                    print(json.dumps(recording.info), file=pipe)
                    pipe.writelines(json.dumps(events.encode(event)) + "\n" for event in recording.events)
        except Exception as error:
            self.trouble = str(error)
        with process.stderr:
            complaint = process.stderr.read().strip().rpartition("\n")[2]
        if process.wait():
            self.trouble = one_line(complaint, 300) or f"the replay ended with status {process.returncode}"
        self.done = True

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        super().close()


def _serve(store_path: str) -> None:
    """Standard input has the provider, then each session as a list followed by its events as objects."""
    from coachtui import config
    from coachtui.coach import loading
    from coachtui.coach.loop import Coach
    from coachtui.coach.replay import REPLAY_SECONDS, briefed, unused_id

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a provider prints must not fill a pipe that is read only at the end.
    sys.stderr = sys.stdout
    code = ProviderCode(*json.loads(sys.stdin.readline()))
    provider = loading.from_source(code.source, code.path)
    take = briefed if config.load().brief else Coach.record
    with Store.open(store_path) as store:
        store.expendable()
        for data in map(json.loads, sys.stdin):
            if isinstance(data, list):
                info = SessionInfo(*data)
                coach = Coach(store, info._replace(id=unused_id(store, info.id)), provider, seconds=REPLAY_SECONDS)
            else:
                take(coach, events.decode(data))


if __name__ == "__main__":
    try:
        _serve(sys.argv[1])
    except Exception as failure:
        sys.stderr = sys.__stderr__
        sys.exit(str(failure) if isinstance(failure, CoachError) else f"{type(failure).__name__}: {failure}")
