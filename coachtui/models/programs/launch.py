"""Running a program in an empty folder, so that nothing of it outlives the call."""

import json
import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any, NamedTuple

from coachtui import processes
from coachtui.models.endpoint import is_context_full
from coachtui.models.errors import Cancelled, ContextFull, CutReply, ModelError, Rejected, TimedOut
from coachtui.text import decoded, inert

OUTPUT_LIMIT = 16_000_000


class Ended(NamedTuple):
    status: int
    output: str
    complaint: str
    """What it wrote to standard error."""

    def events(self) -> Iterator[dict[str, Any]]:
        """The output as JSON Lines. Clients and their wrappers print notices between them."""
        for line in self.output.split("\n"):
            if line.startswith("{"):
                with suppress(ValueError):
                    yield json.loads(line)

    def failure(self, reason: object = "") -> ModelError:
        """Without a reason from the program's own report, the line of its output that best gives one."""
        said = str(reason or _telling_line(self.complaint) or _telling_line(self.output))
        if is_context_full(said):
            return ContextFull(said)
        if reason:
            # Clients pass on the server's JSON, sometimes inside their own.
            messages = re.findall(r'"message\\?": ?\\?"([^"\\{][^"]{0,2000}?)\\?"\s{0,20}[,}]', said)
            return Rejected(messages[-1] if messages else said)
        ending = f"was ended by signal {-self.status}" if self.status < 0 else f"exited with status {self.status}"
        return Rejected(f"the program {ending}: {said}" if said else f"the program {ending} and gave no reason")


class Launcher(NamedTuple):
    scratch: Path
    """For the program's settings. It is removed after the call."""
    seconds: float
    cancel: threading.Event

    @property
    def folder(self) -> Path:
        """Where the program runs."""
        return self.scratch / "coachtui-model"

    def run(self, command: Sequence[str], prompt: str = "", variables: Mapping[str, str] | None = None) -> Ended:
        environment = {**os.environ, **(variables or {}), "COACHTUI_OFF": "1", "PWD": str(self.folder)}
        with ExitStack() as undo:
            # Files, since a pipe can fill up, and a child that is left behind keeps it open.
            given, output, complaint = (undo.enter_context(TemporaryFile(dir=self.scratch)) for _ in range(3))
            given.write(prompt.encode())
            given.seek(0)
            process = subprocess.Popen(
                command,
                stdin=given,
                stdout=output,
                stderr=complaint,
                cwd=self.folder,
                env=environment,
                start_new_session=True,
            )
            with _ending(process):
                status = self._wait(process, (output, complaint))
            return Ended(status, _text(output), _text(complaint))

    def _wait(self, process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]]) -> int:
        deadline = time.monotonic() + self.seconds
        while True:
            status = process.poll()
            if sum(os.fstat(file.fileno()).st_size for file in outputs) > OUTPUT_LIMIT:
                raise CutReply(f"the program printed more than {OUTPUT_LIMIT // 1_000_000} MB")
            if status is not None:
                return status
            if time.monotonic() > deadline:
                raise TimedOut(f"no answer within {self.seconds:g} seconds; `model_timeout` is a tenth of this limit")
            if self.cancel.wait(0.02):
                raise Cancelled("the call was interrupted")


@contextmanager
def launcher(seconds: float, cancel: threading.Event) -> Iterator[Launcher]:
    try:
        with TemporaryDirectory(prefix="coachtui-", ignore_cleanup_errors=True) as scratch:
            ready = Launcher(Path(scratch).resolve(), seconds, cancel)
            ready.folder.mkdir()
            yield ready
    except OSError as error:
        raise Rejected(f"could not be run: {error}") from None


def located(program: str) -> str:
    """A path that still leads to the program from another folder."""
    path = shutil.which(program)
    if path is None:
        raise Rejected(f"`{program}` {'is not an executable file' if os.sep in program else 'was not found on PATH'}")
    return os.path.abspath(path)


@contextmanager
def _ending(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """End all that the process started, on leaving. If we are killed first, a watcher sees its input close."""
    watcher = None
    try:
        watcher = subprocess.Popen(
            ["/bin/sh", "-c", f"read _; kill -s KILL -- -{process.pid}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        yield
    finally:
        processes.end([process.pid])
        process.poll()
        if watcher:
            watcher.kill()
            watcher.communicate()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return decoded(file.read(), "replace")


def _telling_line(output: str) -> str:
    """The last line that speaks of an error, or else the last. Indented ones belong to a stack trace or to help."""
    lines = [line for line in inert(output).split("\n") if line.strip()]
    errors = [line for line in lines if "error" in line.lower() and not line[0].isspace()]
    return (errors or lines or [""])[-1].strip()
