"""Reading, replacing and deleting a file in a host's settings, with care for what else is there."""

import os
import stat
from contextlib import suppress

from coachtui.errors import CoachError

_SIZE_LIMIT = 4_000_000


def read(path: str) -> str:
    """Empty where there is none."""
    if not os.path.exists(path):
        return ""
    if not os.path.isfile(path) or os.path.getsize(path) > _SIZE_LIMIT:
        raise refusal(path, "it is not a file of a settings file's size")
    with open(path, encoding="utf-8-sig", newline="") as file:
        try:
            return file.read()
        except UnicodeError:
            raise refusal(path, "it is not UTF-8") from None


def write(path: str, text: str, encoding: str = "utf-8", mode: int = 0o600) -> None:
    """All or nothing. A link stays a link. `mode` is for a new file."""
    real = os.path.realpath(path)
    os.makedirs(os.path.dirname(real), exist_ok=True)
    mode = stat.S_IMODE(os.stat(real).st_mode) if os.path.exists(real) else mode
    draft = f"{real}.{os.getpid()}.part"
    try:
        with open(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600), "wb") as file:
            file.write(text.encode(encoding, "backslashreplace"))
            file.flush()
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        os.replace(draft, real)
    except OSError as error:
        if os.path.exists(draft):
            os.remove(draft)
        raise CoachError(f"cannot write {path}: {error.strerror}; it is unchanged") from error


def delete(path: str, usual_place: str) -> None:
    """With those folders of its usual place, such as `.github/hooks/`, that are then empty."""
    os.remove(os.path.realpath(path))
    with suppress(OSError):  # at the first that has more in it, or is a link
        for name in reversed(usual_place.split("/")[:-1]):
            path = os.path.dirname(path)
            if os.path.basename(path) == name:
                os.rmdir(path)


def refusal(path: str, why: str) -> CoachError:
    return CoachError(f"{path} was left as it is: {why}")
