"""The files that well-known programs change."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from coachtui.shell import git
from coachtui.shell.command import Call, Change
from coachtui.shell.diffs import patch_changes
from coachtui.shell.interpreters import invocation
from coachtui.shell.options import Arguments, split
from coachtui.shell.paths import join
from coachtui.shell.wrappers import found_by

Read = Callable[[str], str | None]
How = Literal["write", "append", "edit", "delete", "restore"]

# Programs that change every operand, with the options that take a value.
_EACH_OPERAND: dict[str, tuple[How, str]] = {
    "rm": ("delete", ""),
    "rmdir": ("delete", ""),
    "unlink": ("delete", ""),
    "shred": ("delete", "-n -s"),
    "truncate": ("edit", "-s -r --size --reference"),
}
_PYTHON_CHANGES = ("open(", ".write_", "unlink(", "shutil.", "os.re", "os.rmdir")
_COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++", "gfortran", "rustc", "go", "nvcc", "ld", "as", "ghc")
_OUTPUT_OPTIONS = {
    **dict.fromkeys((*_COMPILERS, "pandoc", "sort"), "-o --output"),
    "curl": "-o --output",
    "wget": "-O --output-document",
    "openssl": "-out",
}


def changes_of(call: Call, read: Read) -> list[Change]:
    """`read` gives the text of a file that the agent wrote."""
    name, args = call.tool, call.args
    if name in _EACH_OPERAND:
        how, valued = _EACH_OPERAND[name]
        return _each(call.cwd, split(args, valued).operands, how)
    if name == "touch":
        return _each(call.cwd, split(args, "-d -r -t --date --reference").operands, "append", "")
    if name == "tee":
        given = split(args)
        return _each(call.cwd, given.operands, "append" if given.has("-a --append") else "write", call.stdin or None)
    if name in ("cp", "mv", "ln", "install", "rsync", "scp"):
        valued = "-e -i -P --exclude --include" if name == "scp" else "-S -m --mode --exclude --include"
        valued += {"rsync": " -e", "install": " -t -o -g"}.get(name, " -t --target-directory")
        return _transfer(name, split(args, valued), call.cwd, read)
    if name in ("sed", "gsed"):
        return _substituted(call, sed_targets(args))
    if name == "dd":
        return _each(call.cwd, [arg[3:] for arg in args if arg.startswith("of=")], "write")
    if name == "find" and "-delete" in args:
        return _each(call.cwd, [found_by(args)], "delete")
    if name in ("patch", "apply_patch", "applypatch"):
        return _patch(call, read)
    if name == "git":
        return _git(call, read)
    if name in _OUTPUT_OPTIONS:
        return _outputs(call)
    return _interpreted(call)


def sed_targets(args: tuple[str, ...]) -> tuple[str, ...]:
    given = split([arg for arg in args if arg], "-e -f -l --expression --file", glued="-i")
    if not given.has("-i --in-place"):
        return ()
    return given.operands if given.has("-e -f --expression --file") else given.operands[1:]


def _substituted(call: Call, paths: Sequence[str]) -> list[Change]:
    """An edit in place, with the text that its `s/old/new/`, or sed's `a` and `i`, bring."""
    script = "\n".join(arg for arg in call.args if arg not in paths and not arg.startswith("-"))[:4000]
    pairs = re.findall(r"\bs([/|#,@!])((?:\\.|(?!\1)[^\\\n])*+)\1((?:\\.|(?!\1)[^\\\n])*+)\1", script) if paths else []
    inserted = re.findall(r"(?m)^(?:\d+|\$|/[^/\n]*/) ?[aic](?:\\\n?| )(.+)", script) if paths else []

    def plain(texts: Iterable[str]) -> str:
        return re.sub(r"\\(\W)", r"\1", "\n".join(texts).replace("\\n", "\n"))

    added, removed = plain([*(new for _, _, new in pairs), *inserted]), plain(old for _, old, _ in pairs)
    return [change._replace(added=added or None, removed=removed) for change in _each(call.cwd, paths, "edit")]


def _each(cwd: str, paths: Iterable[str], how: How, content: str | None = None) -> list[Change]:
    return [Change(join(cwd, path), how, content) for path in paths if path not in ("", "-", "{}")]


def _outputs(call: Call) -> list[Change]:
    names = _OUTPUT_OPTIONS[call.name]
    # Compilers have long options with one dash (`-fopenmp`), which are no clusters.
    args = call.args
    if call.name in _COMPILERS:
        args = tuple(arg for arg in args if arg.startswith("-o") or not arg.startswith("-"))
    given = split(args, names + " -X -H -d -u -w -A -t -k")
    return _each(call.cwd, given.values(names), "write")


def _transfer(name: str, given: Arguments, cwd: str, read: Read) -> list[Change]:
    folder = "" if name == "rsync" else given.value("-t --target-directory")
    sources, target = (given.operands, folder) if folder else (given.operands[:-1], "".join(given.operands[-1:]))
    if (name == "install" and given.has("-d")) or (name in ("rsync", "scp") and ":" in target):
        return []
    into_folder = folder or len(sources) > 1 or target.endswith(("/", "/.", "..")) or target in (".", "~", "/tmp")
    changes = []
    for source in sources:
        path = posixpath.join(target, posixpath.basename(source.rstrip("/"))) if into_folder else target
        content = read(join(cwd, source)) if name != "ln" else None
        changes += _each(cwd, [source] if name == "mv" else [], "delete") + _each(cwd, [path], "write", content)
    return changes


def _patch(call: Call, read: Read) -> list[Change]:
    if call.name != "patch":
        return patch_changes(call.stdin or "".join(call.args[:1]), call.cwd)
    given = split(call.args, "-p -i -d -o -F -r --strip --input --directory")
    cwd = join(call.cwd, given.value("-d --directory"))
    if given.has("--dry-run"):
        return []
    if given.operands:
        return _each(cwd, given.operands[:1], "edit")
    file, strip = given.value("-i --input"), given.value("-p --strip")
    text = read(join(cwd, file)) if file else call.stdin
    return patch_changes(text or "", cwd, int(strip) if strip.isdecimal() and len(strip) < 3 else None)


def _git(call: Call, read: Read) -> list[Change]:
    verb, args, cwd = git.subcommand(call)
    given = split(args, "-s --source -b -B -p" if verb != "rm" else "")
    if verb == "mv":
        return _transfer(verb, given, cwd, read)
    if verb == "rm" and not given.has("--cached -n --dry-run"):
        return _each(cwd, given.operands, "delete")
    if verb == "restore" and (given.has("-W --worktree") or not given.has("-S --staged")):
        return _each(cwd, given.operands, "restore")
    if verb == "checkout":
        return _each(cwd, git.checked_out_paths(args), "restore")
    if verb == "apply" and (given.has("--apply") or not given.has("--check --stat --numstat --summary --cached")):
        texts = [call.stdin if file == "-" else read(join(cwd, file)) for file in given.operands or ("-",)]
        return [change for text in texts for change in patch_changes(text or "", cwd)]
    return []


def _interpreted(call: Call) -> list[Change]:
    run = invocation(call)
    if run and run.language in ("perl", "ruby") and run.arguments.has("-i"):
        return _substituted(call, run.rest)
    if run and run.language == "python" and any(sign in call.source for sign in _PYTHON_CHANGES):
        from coachtui.shell import python_source

        return python_source.changes(call.source, call.cwd)
    if run and run.language == "node" and "fs" in call.source:
        from coachtui.shell import node_source

        return node_source.changes(call.source, call.cwd)
    return []
