"""The one way in which paths are normalised."""

import posixpath


def join(cwd: str, path: str) -> str:
    """`path` as seen from `cwd`. It stays relative when `cwd` is, and the starting folder itself is then "".

    A path that starts with `~` or with a variable of unknown value lies under no `cwd` that we know.
    """
    for home in ("$HOME", "${HOME}"):
        if path == home or path.startswith(home + "/"):
            path = "~" + path[len(home) :]
    if not path.startswith(("~", "$", "`")):
        path = posixpath.join(cwd, path)
    path = posixpath.normpath(path)
    if path.startswith("//"):
        return path[1:]
    return "" if path == "." else path
