"""A memory coach for terminal agents.

These names are public, and keep working in later releases:

- `coachtui.Session`, to coach an agent of your own (docs/api.md), and `coachtui.__version__`;
- those in `coachtui.provider.__all__`, to write a provider (docs/providers.md);
- `coachtui.hosts.mini.CoachedEnvironment` and `CoachedAgent`, and `coachtui.hosts.terminus.CoachedTerminus`, as
  classes to name to mini-swe-agent and Harbor (docs/hosts.md).

Every other module and name is private, with or without an underscore, and may change in any release.
"""

TYPE_CHECKING = False  # every hook imports this module, so it imports nothing, not even `typing`
if TYPE_CHECKING:
    from coachtui.hosts.api import Session

__version__ = "0.2.0"
__all__ = ["Session"]


def __getattr__(name: str) -> object:
    if name != "Session":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from coachtui.hosts.api import Session

    return Session
