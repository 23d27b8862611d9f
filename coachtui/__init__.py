"""A memory coach for terminal agents. `Session` is the whole Python API; `docs/api.md` is its manual."""

TYPE_CHECKING = False  # every hook imports this module, so it imports nothing, not even `typing`
if TYPE_CHECKING:
    from coachtui.hosts.api import Session

__version__ = "0.1.0"
__all__ = ["Session"]


def __getattr__(name: str) -> object:
    if name != "Session":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from coachtui.hosts.api import Session

    return Session
