"""Where the bundled providers, manual and tasks are: beside the package in a checkout, else in `coachtui-data`."""

import os


def _folder(name: str) -> str:
    root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    installed = os.path.join(root, "coachtui-data", name)
    return installed if os.path.isdir(installed) else os.path.join(root, name)


def providers_folder() -> str:
    return _folder("providers")


def provider_manual() -> str:
    return os.path.join(_folder("docs"), "providers.md")


def tasks_folder() -> str:
    return _folder("sessions")
