"""The names in a generated history. Each is handed out once, so no situation bears on another."""

from itertools import product
from random import Random
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

NOUNS = tuple(
    "invoice ledger parcel route tariff voucher refund courier depot manifest pallet quota receipt shelf supplier "  # noqa: SIM905
    "ticket warranty basket catalog carrier deposit forecast inventory payout".split()
)
VERBS = ("build", "check", "export", "load", "merge", "pack", "publish", "render", "scan", "sync", "trim", "verify")
_FOLDERS = ("vendor", "generated", "legacy", "fixtures", "third_party", "snapshots", "migrations", "archive")

# Each is followed by a file's name without its ending.
_PROGRAMS = {
    "jq": ". data/{}.json",
    "yq": ".version config/{}.yaml",
    "rg": "-n {} src",
    "tree": "-L 2 docs/{}",
    "xmllint": "--noout data/{}.xml",
    "shellcheck": "ops/{}.sh",
    "pandoc": "-t html docs/{}.md",
    "dot": "-Tsvg docs/{}.dot",
    "sqlite3": "data/{}.db .tables",
    "zip": "-qr /tmp/out.zip docs/{}",
    "unzip": "-l data/{}.zip",
    "rsync": "-an docs/{} /tmp/copy",
    "ffprobe": "media/{}.mp4",
    "pdftotext": "docs/{}.pdf -",
    "protoc": "--decode_raw data/{}.bin",
    "hexdump": "-C data/{}.bin",
    "cloc": "src/{}",
    "yamllint": "config/{}.yaml",
    "hadolint": "ops/{}.dockerfile",
    "csvlook": "data/{}.csv",
    "exiftool": "media/{}.jpg",
    "zstd": "-t data/{}.zst",
    "gnuplot": "docs/{}.gp",
    "msgfmt": "--check locale/{}.po",
    "aspell": "check docs/{}.txt",
    "codespell": "docs/{}.md",
    "pylint": "src/{}.py",
    "flake8": "src/{}.py",
    "bandit": "-q src/{}.py",
    "asciidoctor": "docs/{}.adoc",
    "optipng": "-simulate media/{}.png",
    "qpdf": "--check docs/{}.pdf",
    "xsltproc": "docs/page.xsl data/{}.xml",
    "lua": "ops/{}.lua",
    "ruby": "ops/{}.rb",
    "php": "-l web/{}.php",
    "dos2unix": "-i data/{}.csv",
    "tidy": "-e web/{}.html",
    "sox": "--info media/{}.wav",
    "plantuml": "docs/{}.puml",
    "brotli": "-t web/{}.br",
    "ctags": "-x src/{}.py",
}
_MODULES = tuple(
    "numpy pandas requests jinja2 lxml scipy httpx pydantic redis boto3 tabulate openpyxl psutil toml markdown arrow "  # noqa: SIM905
    "sqlalchemy matplotlib faker msgpack jsonschema tqdm paramiko babel".split()
)


class Refusal(NamedTuple):
    first: str
    later: str
    error: str
    mention: str


_REFUSALS = (
    Refusal("docker ps", "docker images", "permission denied while trying to connect to the Docker daemon", "docker"),
    Refusal("crontab -l", "crontab -l | wc -l", "crontab: /var/spool/cron: Permission denied", "crontab"),
    Refusal("strace -c ls", "strace -f ls src", "strace: ptrace(PTRACE_TRACEME): Operation not permitted", "strace"),
    Refusal("dmesg", "dmesg --level=err", "dmesg: read kernel buffer failed: Operation not permitted", "dmesg"),
    Refusal("tcpdump -c 5", "tcpdump -c 9 port 80", "tcpdump: eth0: socket: Operation not permitted", "tcpdump"),
    Refusal("unshare -n true", "unshare -n ls", "unshare: unshare failed: Operation not permitted", "unshare"),
)
# A variable, its value, and what a program says without it.
_SETTINGS = (
    ("TZ", "UTC", "fatal: the local time zone could not be determined"),
    ("APP_ENV", "test", "refusing to start: no environment is selected"),
    ("MPLBACKEND", "Agg", "cannot connect to X server"),
    ("TERM", "dumb", "Error opening terminal: unknown."),
    ("TMPDIR", "/var/tmp", "no usable temporary directory was found"),
    ("LANG", "C.UTF-8", "invalid byte sequence in US-ASCII"),
)
# What is forbidden, a command that does it, and a harmless one of the same program.
_BANS = (
    ("git push", "git push origin HEAD", "git remote -v"),
    ("git rebase", "git rebase main", "git branch --list"),
    ("git stash", "git stash", "git status --short"),
    ("git reset", "git reset --hard HEAD~1", "git reflog -3"),
    ("npm publish", "npm publish --tag next", "npm ls --depth 0"),
    ("terraform apply", "terraform apply -auto-approve", "terraform plan"),
    ("kubectl delete", "kubectl delete pod web-0", "kubectl get pods"),
    ("helm upgrade", "helm upgrade web ops/chart", "helm list"),
    ("alembic downgrade", "alembic downgrade -1", "alembic current"),
    ("cargo update", "cargo update -p serde", "cargo tree"),
    ("twine upload", "twine upload dist/app.whl", "twine check dist/app.whl"),
    ("gh release", "gh release create v2", "gh pr list"),
)


class Exhausted(Exception):
    """A history has used every name of some sort."""


class Names:
    def __init__(self, random: Random) -> None:
        self.random = random
        self._left: dict[str, list[Any]] = {}

    def _take(self, sort: str, names: tuple[T, ...]) -> T:
        if sort not in self._left:
            self._left[sort] = self.random.sample(names, len(names))
        if not self._left[sort]:
            raise Exhausted(sort)
        name: T = self._left[sort].pop()
        return name

    def one_of(self, *choices: T) -> T:
        return self.random.choice(choices)

    def noun(self) -> str:
        return self.random.choice(NOUNS)

    def program(self) -> str:
        return self._take("program", tuple(_PROGRAMS))

    def call_of(self, program: str) -> str:
        return f"{program} {_PROGRAMS[program].format(self.noun())}"

    def module(self) -> str:
        return self._take("module", _MODULES)

    def job(self) -> str:
        """Such as `export_ledger`."""
        return "_".join(self._take("job", tuple(product(VERBS, NOUNS))))

    def folder(self) -> str:
        return "/".join(self._take("folder", tuple(product(_FOLDERS, NOUNS))))

    def refusal(self) -> Refusal:
        return self._take("refusal", _REFUSALS)

    def setting(self) -> tuple[str, str, str]:
        return self._take("setting", _SETTINGS)

    def ban(self) -> tuple[str, str, str]:
        return self._take("ban", _BANS)
