"""Where the bundled providers and tasks are: beside the package in a checkout, in `coachtui-data` once installed."""

import os


def _folder(name: str) -> str:
    root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    installed = os.path.join(root, "coachtui-data", name)
    return installed if os.path.isdir(installed) else os.path.join(root, name)


def providers_folder() -> str:
    return _folder("providers")


def tasks_folder() -> str:
    return _folder("sessions")
