"""A Harbor environment without Docker: this machine's programs, read-only, around a few folders of the test's."""

import asyncio
import os
import shutil
import tempfile
from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult


class Bubblewrap(BaseEnvironment):
    @staticmethod
    def type():
        return "bubblewrap"

    def _validate_definition(self):
        pass

    async def start(self, force_build):
        self._root = Path(tempfile.mkdtemp(dir=Path.home()))
        for folder in ("tmp", "root", "logs/agent", "logs/verifier", "logs/artifacts"):
            (self._root / folder).mkdir(parents=True)

    async def stop(self, delete):
        await self.exec("tmux kill-server")

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        mounts = ["--bind", self._root, "/", "--bind", os.environ["WORK_FOLDER"], "/app", "--dev", "/dev"]
        for folder in ("/usr", "/bin", "/lib", "/lib64", "/etc", "/proc"):
            mounts += ["--ro-bind-try", folder, folder]
        # Files, not pipes: the tmux server would keep a pipe open.
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            process = await asyncio.create_subprocess_exec(
                *(os.environ["BWRAP"], *mounts, "--chdir", cwd or "/app", "bash", "-c", command),
                env={"PATH": "/usr/bin:/bin", "HOME": "/root", "LANG": "C.UTF-8", "TERM": "xterm", **(env or {})},
                stdout=out,
                stderr=err,
            )
            code = await asyncio.wait_for(process.wait(), timeout_sec)
            out.seek(0)
            err.seek(0)
            return ExecResult(stdout=out.read(), stderr=err.read(), return_code=code)

    def _inside(self, path):
        return self._root / str(path).lstrip("/")

    async def upload_file(self, source_path, target_path):
        shutil.copy(source_path, self._inside(target_path))

    async def upload_dir(self, source_dir, target_dir):
        shutil.copytree(source_dir, self._inside(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path, target_path):
        shutil.copy(self._inside(source_path), target_path)

    async def download_dir(self, source_dir, target_dir):
        shutil.copytree(self._inside(source_dir), target_dir, dirs_exist_ok=True)
