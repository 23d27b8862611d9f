"""Finds the files that one host loads, by its conventions. Every hook does this, so it walks no tree."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from coachtui.events import Instructions
from coachtui.instructions import document
from coachtui.instructions.conventions import Choice, Conventions, RulesFolder, Setting
from coachtui.instructions.settings import names_in
from coachtui.places import is_within, main_checkout

_DEPENDENCY_FOLDERS = (
    "node_modules bower_components jspm_packages .yarn .pnpm-store vendor vendored _vendor third_party third-party "
    "3rdparty site-packages dist-packages .venv venv .tox .nox __pypackages__ Pods Carthage _deps .cargo .gradle "
    ".bundle .terraform .dart_tool .build .git"
)
_DEPENDENCIES = frozenset(_DEPENDENCY_FOLDERS.split())
# A host also imports code and data, which give no orders.
_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", "rules")


def is_dependency(path_from_root: str) -> bool:
    return not _DEPENDENCIES.isdisjoint(path_from_root.split(os.sep))


class _Reach(NamedTuple):
    """What a file hands on to those that it imports."""

    folder: str = ""
    globs: tuple[str, ...] = ()
    users_own: bool = False
    """It did not come with the project, so it may lead anywhere."""
    depth: int = 0


_USER_WIDE = _Reach(users_own=True)


class Search:
    def __init__(self, conventions: Conventions, root: str) -> None:
        self.files: list[Instructions] = []
        self.passed_over: dict[str, str] = {}
        self._root = os.path.realpath(root)
        self._home = conventions.home.path() if conventions.home else ""
        self._host = self._as_configured(conventions)
        self._excluded = [name for names in self._setting(conventions.excluded_by) for name in names]
        self._seen: set[str] = set()

    def everything(self, start: str, visited: Sequence[str]) -> "Search":
        host = self._host
        self._in_folder(self._home, host.user_files, host.user_rules, _USER_WIDE)
        for folder in self._above() if host.above else ():
            self._in_folder(folder, host.files, host.rules, _USER_WIDE)
        folders = (folder for end in (start, *(visited if host.below else ())) for folder in self._down_to(end))
        for folder in dict.fromkeys(folders):
            self.in_project(folder)
        users, projects = self._setting(host.added_by)
        self._matching(users, _USER_WIDE)
        self._matching(projects, _Reach())
        return self

    def in_project(self, folder: str) -> None:
        self._in_folder(folder, self._host.files, self._host.rules, _Reach(self._from_root(folder)))

    def may_find_among(self, names: Sequence[str]) -> bool:
        """Whether a folder with these names in it is worth a look."""
        sought = [name for choice in self._host.files for name in choice] + [rules.folder for rules in self._host.rules]
        return any(name.partition("/")[0] in names for name in sought)

    def _setting(self, setting: Setting | None) -> tuple[list[str], list[str]]:
        """The user's names and the project's."""
        if setting is None:
            return [], []
        users, projects = (
            [name for file in files for name in names_in(os.path.join(folder, file), setting.key)]
            for folder, files in ((self._home, setting.user_files), (self._root, setting.project_files))
        )
        return users, projects

    def _as_configured(self, host: Conventions) -> Conventions:
        users, projects = self._setting(host.also_named_by)
        if names := projects or users:
            # A project's settings must not pick just any file out of the user's home.
            at_home = [name for name in names if os.sep not in name and name.endswith(_PROSE)]
            host = host._replace(files=(*host.files, *zip(names)), user_files=(*host.user_files, *zip(at_home)))
        users, projects = self._setting(host.fallbacks_by)
        return host._replace(files=(*host.files[:-1], (*host.files[-1], *(projects or users))))

    def _above(self) -> list[str]:
        """From the top down. A worktree inside the main checkout has its own copies of that one's files."""
        parts, main = self._root.split(os.sep), main_checkout(self._root)
        folders = (os.sep.join(parts[:depth]) or os.sep for depth in range(1, len(parts)))
        return [folder for folder in folders if not (main and is_within(folder, main))]

    def _down_to(self, end: str) -> list[str]:
        end = os.path.realpath(os.path.join(self._root, end))
        folders = [self._root]
        for name in self._from_root(end).split(os.sep) if is_within(end, self._root) else ():
            folder = os.path.join(folders[-1], name)
            if not name or name in _DEPENDENCIES or main_checkout(folder):
                break
            folders.append(folder)
        return folders

    def _in_folder(self, folder: str, files: Sequence[Choice], rules: Sequence[RulesFolder], reach: _Reach) -> None:
        for choice in files:
            paths = (os.path.join(folder, os.path.expanduser(name)) for name in choice)
            if path := next((path for path in paths if os.path.isfile(path) and os.path.getsize(path)), None):
                self._load(path, reach)
        for kind in rules:
            for path in _files_under(os.path.join(folder, kind.folder), kind.suffix):
                self._load(path, reach, kind)

    def _matching(self, globs: Sequence[str], reach: _Reach) -> None:
        for pattern in globs:
            import glob

            for path in sorted(glob.glob(os.path.expanduser(pattern), root_dir=self._root, recursive=True)):
                self._load(os.path.join(self._root, path), reach)

    def _load(self, path: str, reach: _Reach, kind: RulesFolder | None = None) -> None:
        path, real = os.path.normpath(path), os.path.realpath(path)
        if real in self._seen or not os.path.isfile(real) or self._is_excluded(path):
            return
        name = self._from_root(path) if is_within(path, self._root) else path
        if not (read := self._read(name, real, reach)):
            return
        if kind:
            always = kind.always_key and read.values(kind.always_key) == ["true"]
            globs = [] if always else read.values(kind.globs_key)
            if kind.always_key and not (always or globs):
                return
            reach = reach._replace(globs=document.as_path_patterns(globs))
        self._seen.add(real)
        self.files.append(Instructions(name, read.text, folder=reach.folder, globs=reach.globs))
        for target in read.imports if reach.depth < self._host.import_depth else ():
            if "\0" not in target and (target.endswith(_PROSE) or _is_bare_document(target)):
                imported = os.path.join(os.path.dirname(real), os.path.expanduser(target))
                self._load(imported, reach._replace(depth=reach.depth + 1))

    def _read(self, name: str, real: str, reach: _Reach) -> document.Document | None:
        inside = is_within(real, self._root)
        if inside and is_dependency(self._from_root(real)):
            return None
        # A link or an import in a cloned repository must not bring in the user's other files.
        personal = self._home and is_within(real, os.path.realpath(self._home)) and real.endswith(".md")
        try:
            if not (inside or reach.users_own or personal):
                self.passed_over[name] = "the project leads to it, but it lies outside the project"
            elif os.path.getsize(real) > document.MAX_BYTES:
                self.passed_over[name] = f"it has more than {document.MAX_BYTES:,} bytes"
            else:
                return document.read(real)
        except OSError as error:
            self.passed_over[name] = f"it cannot be read ({error.strerror})"
        return None

    def _is_excluded(self, path: str) -> bool:
        if not self._excluded:
            return False
        from fnmatch import fnmatchcase

        return any(fnmatchcase(path, pattern) for pattern in self._excluded)

    def _from_root(self, path: str) -> str:
        return path[len(self._root) :].lstrip(os.sep)


def _is_bare_document(path: str) -> bool:
    """Such as README or CONTRIBUTING."""
    name = os.path.basename(path)
    return name.isalpha() and name.isupper()


def _files_under(top: str, suffix: str) -> list[str]:
    """Teams share rules by linking a folder, so links are followed, each once."""
    found, seen = [], set()
    for folder, folders, names in os.walk(top, followlinks=True):
        seen.add(os.path.realpath(folder))
        folders[:] = sorted(name for name in folders if os.path.realpath(os.path.join(folder, name)) not in seen)
        found += [os.path.join(folder, name) for name in sorted(names) if name.endswith(suffix)]
    return found
