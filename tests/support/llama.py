"""A private llama.cpp server, from what tests/live/install-models.sh leaves under .live/."""

import os
import re
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
LIVE = ROOT / ".live"
SMOLLM2 = LIVE / "smollm2.gguf"


@contextmanager
def llama_server(model=SMOLLM2):
    """Serves a GGUF file on a free loopback port, on one thread and without sampling. Yields its base URL."""
    command = ["nice", "-n", "4", LIVE / "llama/bin/llama-server", "-m", model, "--host", "127.0.0.1", "--port", "0"]
    command += ["-c", "8192", "-np", "1", "-t", "1", "--temp", "0"]
    command += ["--jinja", "--chat-template-file", ROOT / "tests/live/tools.jinja"]
    environment = {"PATH": os.defpath, "HOME": str(LIVE)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment, text=True, errors="replace", **pipes) as server:
        reader = threading.Thread(target=server.stdout.read)
        try:
            log = ""
            while not (listening := re.search(r"server is listening on (http://\S+)", log)):
                line = server.stdout.readline()
                assert line, f"llama-server ended; did tests/live/install-models.sh run?\n{log[-2000:]}"
                log += line
            reader.start()
            yield f"{listening[1]}/v1"
        finally:
            server.kill()
            if reader.is_alive():
                reader.join()
