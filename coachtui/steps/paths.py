"""What a file's name and place say of it."""

import re

_SCRATCH_NAME = r"(?:^|[_.-])(?:repro\w{0,8}|debug|scratch|tmp|temp)(?:[_.-]|$)|\.(?:bak|backup|orig|log|pyc)$"
_TEMPORARY = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/private/var/", "/dev/")
_CODE = "py pyi js jsx mjs cjs ts tsx vue svelte go rs java kt scala c h cc cpp hpp cs rb php swift dart ex exs lua zig"


def within(path: str, root: str) -> str:
    """The path relative to the root, where it lies under it."""
    return path.removeprefix(root.rstrip("/") + "/") if root else path


def name_of(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def is_temporary(path: str, root: str) -> bool:
    return within(path, root).startswith(_TEMPORARY) or "__pycache__" in path


def is_scratch(path: str) -> bool:
    """Whether the file's name says that it is meant to be thrown away."""
    return re.search(_SCRATCH_NAME, name_of(path)) is not None


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".txt", ".rst", ".adoc"))


def is_code(path: str) -> bool:
    return path.rpartition(".")[2] in _CODE.split()
