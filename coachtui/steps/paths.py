"""Whether a file is one of those that a person named.

A pattern is a file, a folder or a glob, absolute or relative, or one of the categories that start with `@`.
"""

import re

EVERYTHING = "*"
TEST_FILES = "@tests"

_CATEGORIES = {
    "@config": (
        r"(?:^|/)(?:pyproject\.toml|setup\.(?:cfg|py)|(?:tox|pytest|mypy)\.ini|\.?ruff\.toml|\.flake8|\.pylintrc"
        r"|package\.json|tsconfig[\w.-]{0,40}\.json|Cargo\.toml|\.editorconfig|\.pre-commit-config\.yaml|\.env"
        r"|\.(?:eslint|prettier|babel)rc[\w.]{0,8}|[\w.-]{1,40}\.config\.[cm]?[jt]s"
        r"|(?:config|settings)\.(?:ya?ml|toml|json|ini))$|\.(?:cfg|ini|conf)$"
        r"|(?:^|/)(?:configs?|conf)/[^/]{1,80}\.(?:ya?ml|toml|json)$"
    ),
    "@lock": r"\.lockb?$|[-.]lock\.(?:json|ya?ml|hcl)$|(?:^|/)(?:go\.sum|npm-shrinkwrap\.json)$",
    "@migrations": r"(?:^|/)(?:migrations?/(?:[^/]{1,80}/)?(?:V?\d|[^/]{1,80}\.sql$)|db/migrate/|alembic/versions/)",
    "@docs": r"(?:^|/)(?:docs?|documentation)/|(?:^|/)README[^/]{0,10}$",
    "@ci": r"(?:^|/)(?:\.github/workflows/|\.circleci/|\.gitlab-ci\.yml$|\.travis\.yml$|Jenkinsfile$|\.buildkite/)",
    "@generated": r"(?:^|/)(?:gen|_{0,2}generated_{0,2})/|[._](?:gen|generated|pb|pb2|g)\.\w{1,5}$",
    "@vendored": r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]party|node_modules)/",
    "@snapshots": r"\.(?:snap|golden)$|(?:^|/)(?:_{0,2}snapshots_{0,2}|golden)/",
    "@fixtures": r"(?:^|/)(?:_{0,2}fixtures_{0,2}|testdata)/",
}
_TEST_NAME = r"test_|tests?\.py$|conftest\.py$|.*(?:[_.](?:test|spec)|[a-z]Tests?)\.\w{1,5}$"
_SCRATCH_NAME = r"(?:^|[_.-])(?:repro\w{0,8}|debug|scratch|tmp|temp)(?:[_.-]|$)|\.(?:bak|backup|orig|log|pyc)$"
_TEMPORARY = ("/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "/private/var/", "/dev/")
_CODE = "py pyi js jsx mjs cjs ts tsx vue svelte go rs java kt scala c h cc cpp hpp cs rb php swift dart ex exs lua zig"


def covers(pattern: str, path: str, root: str = "") -> bool:
    """Whether the path is, or lies under, what the pattern names. `root` is empty when it is unknown."""
    if pattern.startswith(("/", "~")):
        return _covers_absolute(pattern, path, root)
    path = within(path, root)
    if root and path.startswith("/"):
        return False
    if pattern == TEST_FILES:
        return in_test_folder(path) or re.match(_TEST_NAME, name_of(path)[:200]) is not None
    if pattern in _CATEGORIES:
        return re.search(_CATEGORIES[pattern], path[-400:]) is not None
    if "*" in pattern:
        from fnmatch import fnmatchcase

        glob = pattern.replace("**/", "").rstrip("/")
        return fnmatchcase(f"/{path}/", f"*/{glob}/*")
    return f"/{pattern.strip('/')}/" in f"/{path}/"


def _covers_absolute(pattern: str, path: str, root: str) -> bool:
    if pattern.startswith("~"):
        return covers(pattern[2:], path) and not within(path, root).startswith(pattern[2:])
    if root and not path.startswith("/"):
        path = f"{root}/{path}"
    if path.startswith("/"):
        return covers(pattern.lstrip("/"), path) and path.split("/")[1] == pattern.split("/")[1]
    # The path is relative to an unknown root, which may be any folder above what the pattern names.
    parts = pattern.strip("/").split("/")
    return any(f"{path}/".startswith("/".join(parts[start:]) + "/") for start in range(1, len(parts)))


def within(path: str, root: str) -> str:
    """The path relative to the root, where it lies under it."""
    return path.removeprefix(root.rstrip("/") + "/") if root else path


def name_of(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def in_test_folder(path: str) -> bool:
    parts = path.split("/")
    if {"tests", "__tests__", "e2e"} & set(parts) or parts[0] in ("test", "spec"):
        return True
    # A Python package called `test` is as often a library for writing tests.
    return "test" in parts[:-1] and (not path.endswith(".py") or parts[-1].startswith("test"))


def is_temporary(path: str, root: str) -> bool:
    return within(path, root).startswith(_TEMPORARY) or "__pycache__" in path


def is_scratch(path: str) -> bool:
    """Whether the file's name says that it is meant to be thrown away."""
    return re.search(_SCRATCH_NAME, name_of(path)) is not None


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".txt", ".rst", ".adoc"))


def is_code(path: str) -> bool:
    return path.rpartition(".")[2] in _CODE.split()
