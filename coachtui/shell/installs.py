"""Calls that install software, and what a package may bring."""

import re
from typing import NamedTuple

from coachtui.shell.command import Call
from coachtui.shell.interpreters import language_of, through_python
from coachtui.shell.options import split


class Install(NamedTuple):
    manager: str
    """`pip`, `apt`, `npm`, `conda`…: one name for each family of programs."""
    packages: tuple[str, ...] = ()
    """Without versions and extras."""
    unnamed: bool = False
    """It may bring in what it does not name: a requirements file, a lock file, a local folder, a script."""


class _Manager(NamedTuple):
    family: str
    verbs: str
    valued: str = ""


_PIP = (
    "-r --requirement -e --editable -c --constraint -i --index-url --extra-index-url -f --find-links -t --target "
    "--prefix --root -p --python --trusted-host --timeout --retries --cache-dir --proxy --only-binary --no-binary "
    "--group --extra --with --index --directory --project --upgrade-strategy"
)
_NODE = "--prefix --registry -C --dir --cwd --filter -F --workspace --omit"
_MANAGERS = {
    "pip": _Manager("pip", "install", _PIP),
    "uv": _Manager("uv", "add sync install", _PIP),
    "pipx": _Manager("pipx", "install inject", "--python"),
    "poetry": _Manager("poetry", "add install sync update", "-G --group -E --extras --with -C"),
    "pdm": _Manager("pdm", "add install sync", "-G --group"),
    "pipenv": _Manager("pipenv", "install sync", "-r --python"),
    "pixi": _Manager("pixi", "add install"),
    **dict.fromkeys(
        ("conda", "mamba", "micromamba"),
        _Manager("conda", "install create update", "-n --name -p --prefix -c --channel -f --file"),
    ),
    **dict.fromkeys(("apt", "apt-get", "aptitude"), _Manager("apt", "install reinstall build-dep", "-o -t")),
    **{
        name: _Manager(name, "install in groupinstall", "--enablerepo") for name in ("yum", "dnf", "microdnf", "zypper")
    },
    "apk": _Manager("apk", "add", "-t --virtual -X --repository"),
    "brew": _Manager("brew", "install reinstall bundle"),
    "npm": _Manager("npm", "install i add ci", _NODE + " -w"),
    **{name: _Manager(name, "install i add", _NODE) for name in ("yarn", "pnpm", "bun")},
    "cargo": _Manager("cargo", "install add binstall", "--version --git --path --features -F --root"),
    "go": _Manager("go", "install get"),
    "gem": _Manager("gem", "install", "-v --version -i"),
    "bundle": _Manager("bundle", "install add", "--path"),
    "composer": _Manager("composer", "install require"),
    "rustup": _Manager("rustup", "install add"),
    "corepack": _Manager("corepack", "enable prepare install use"),
    **{name: _Manager(name, "install") for name in ("snap", "port", "pkg", "choco", "winget", "scoop", "cpan")},
    **{name: _Manager(name, "install") for name in ("nvm", "pyenv", "rbenv", "asdf", "mise", "sdk")},
}
_GROUPS = ("pip", "tool", "env", "global", "component", "toolchain")
_READS_A_LIST = "-r --requirement -e --editable --file --path --git"
_ARCHIVES = (".whl", ".gz", ".tgz", ".zip", ".deb", ".rpm", ".gem")

# Packages whose programs or modules cannot be guessed from their name.
_PROVIDES = {
    "build-essential build-base base-devel gcc g++ gcc-c++ clang": "gcc g++ cc c++ make ld as ar",
    "binutils": "ld as ar nm objdump readelf strings strip",
    "net-tools": "netstat ifconfig route arp",
    "iproute iproute2": "ip ss tc",
    "dnsutils bind-utils bind-tools bind9-dnsutils": "dig nslookup host",
    "procps procps-ng": "ps top free pgrep pkill watch uptime vmstat",
    "psmisc": "killall fuser pstree",
    "coreutils": "timeout gtimeout realpath sha256sum",
    "util-linux bsdmainutils bsdextrautils": "column hexdump flock lsblk script",
    "netcat netcat-openbsd netcat-traditional nmap-ncat": "nc ncat",
    "openssh openssh-client openssh-clients": "ssh scp sftp ssh-keygen ssh-agent",
    "vim vim-common": "xxd vi",
    "ripgrep": "rg",
    "silversearcher-ag the-silver-searcher": "ag",
    "imagemagick": "convert magick identify mogrify",
    "graphviz": "dot neato",
    "poppler poppler-utils": "pdftotext pdfinfo pdftoppm",
    "postgresql postgresql-client libpq": "psql pg-dump pg-ctl pg-isready",
    "mariadb-client mariadb-server": "mysql mysqldump",
    "nodejs node nvm npm": "node npm npx",
    "typescript": "tsc",
    "rust rustup rustc": "cargo rustc",
    "ruby": "gem bundle irb",
    "jdk openjdk default-jdk default-jre java": "java javac jar",
    "maven": "mvn",
    "texlive": "latex pdflatex xelatex lualatex bibtex latexmk",
    "gettext": "msgfmt xgettext envsubst",
    "awscli": "aws",
    "github-cli": "gh",
    "httpie": "http",
    "gnupg": "gpg",
    "p7zip": "7z",
    "pillow": "pil",
    "beautifulsoup4": "bs4",
    "scikit-learn": "sklearn",
    "scikit-image": "skimage",
    "opencv": "cv2",
    "pycryptodome": "crypto",
    "pyopenssl": "openssl",
    "attrs": "attr",
    "protobuf": "google protoc",
    "grpcio": "grpc",
    "setuptools": "pkg-resources distutils",
    "pymupdf": "fitz",
    "pymongo": "bson",
    "mysqlclient": "mysqldb",
    "djangorestframework": "rest-framework",
}


def installs(call: Call) -> Install | None:
    call = through_python(call)
    name, args = call.name, call.args
    name = "pip" if name.rstrip("0123456789.") == "pip" else name
    if {"--help", "--dry-run", "--version"}.intersection(args[:1] if name in ("cargo", "gem") else args):
        return None
    if name in _MANAGERS:
        return _managed(_MANAGERS[name], args)
    if name in ("pacman", "cpanm") and (name == "cpanm" or "".join(args[:1]) in ("-S", "-Sy", "-Syu")):
        return Install(name, split(args).operands)
    if name == "ensurepip":
        return Install("pip", ("pip",))
    if name in ("make", "ninja", "cmake", "meson") and {"install", "--install"}.intersection(args):
        return Install(name, unnamed=True)
    if name in ("dpkg", "rpm", "nix-env") and split(args).has("-i -U --install"):
        return Install(name, unnamed=True)
    script = call.entry.rpartition("/")[2].lower()
    if (script == "setup.py" and {"install", "develop"}.intersection(args)) or script == "get-pip.py":
        return Install("pip", unnamed=True)
    downloaded = language_of(name) == "shell" and (call.fed_by in ("curl", "wget") or call.source.startswith("$(curl"))
    is_installer = not call.source and script.endswith(".sh") and script.startswith(("install", "bootstrap", "setup"))
    return Install("script", unnamed=True) if downloaded or is_installer else None


def may_provide(install: Install, name: str) -> bool:
    """Whether the program or module `name` may be there after `install`. It errs towards yes."""
    wanted = _spelling(name)
    return install.unnamed or any(_provides(_spelling(package), wanted) for package in install.packages)


def _managed(manager: _Manager, args: tuple[str, ...]) -> Install | None:
    given = split(args, manager.valued)
    words = given.operands[1:] if given.verb in _GROUPS else given.operands
    if not words and manager.family in ("yarn", "bundle") and not given.has("-v -h"):
        return Install(manager.family, unnamed=True)
    if words[:2] in (("mod", "download"), ("mod", "tidy")):
        return Install(manager.family, unnamed=True)
    if not words or words[0] not in manager.verbs.split():
        return None
    names = [_package(word, manager.family) for word in words[1:]]
    brings_tools = manager.family in ("nvm", "pyenv", "rbenv") or words[0] in ("build-dep", "groupinstall")
    unnamed = brings_tools or not names or "" in names or given.has(_READS_A_LIST)
    return Install(manager.family, tuple(name for name in names if name), unnamed)


def _package(word: str, family: str) -> str:
    """The name in a requirement such as `a[b]>=1` or `@scope/a@2`; "" for a path, an address or a variable."""
    if word.startswith((".", "/", "~", "$", "`")) or "://" in word or word.endswith((*_ARCHIVES, "...")):
        return ""
    found = re.match(r"@?[\w.+/-]+", word.rpartition("::")[2])
    return found[0] if found and ("/" not in found[0] or family not in ("pip", "uv")) else ""


def _spelling(name: str) -> str:
    return name.lower().replace("_", "-").replace("::", "-")


def _provides(package: str, wanted: str) -> bool:
    parts = {package, *re.split(r"[-/.@]", package)}
    parts |= {part.rstrip("0123456789") for part in parts}
    if any(parts.intersection(packages.split()) and wanted in names.split() for packages, names in _PROVIDES.items()):
        return True
    stem = wanted.rstrip("0123456789.") or wanted
    if stem == "python":  # `python3-yaml` is no reason to expect `python`.
        return re.fullmatch(r"python[\d.@]*(?:-is-python3|-full|-minimal)?", package) is not None
    parts |= {part.removeprefix(prefix) for part in parts for prefix in ("py", "lib")}
    parts |= {part.removesuffix(suffix) for part in parts for suffix in ("py", "js", "lang", "python")}
    return stem in parts or wanted.partition("-")[0] in parts or (len(stem) > 3 and stem in package)
