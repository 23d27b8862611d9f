"""One value from a host's own settings, which are JSON, JSON with comments, or TOML."""

import json
import os
from collections.abc import Iterator

from coachtui.instructions.conventions import Setting
from coachtui.jsonc import as_plain_json


def value_in(path: str, key: str) -> object:
    """`key` has dots between the levels. None where the file or the key is missing, or the file cannot be read."""
    levels = key.split(".")
    if not os.path.isfile(path):
        return None
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
        # Most settings lack the key, and every hook asks.
        value = _parsed(path, text) if levels[-1] in text else None
    except (OSError, ValueError, RecursionError):
        return None
    for level in levels:
        value = value.get(level) if isinstance(value, dict) else None
    return value


def values_of(setting: Setting, home: str, root: str) -> Iterator[tuple[str, object]]:
    """Each file that has the setting, with its value there. A later one overrides an earlier."""
    for folder, files in ((home, setting.user_files), (root, setting.project_files)):
        for path in (os.path.join(folder, file) for file in files):
            if (value := value_in(path, setting.key)) is not None:
                yield path, value


def names_in(path: str, key: str) -> list[str]:
    value = value_in(path, key)
    names = value if isinstance(value, list) else [value]
    return [name for name in names if name and isinstance(name, str) and "\0" not in name]


def _parsed(path: str, text: str) -> object:
    if path.endswith(".toml"):
        import tomllib

        return tomllib.loads(text)
    return json.loads(as_plain_json(text))
