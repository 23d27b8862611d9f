"""Files and folders as people name them: by path, by glob, or by kind."""

import re

from coachtui.english.clauses import ends_a_name, read_list, starts
from coachtui.english.sentences import SPAN, unmask
from coachtui.steps.paths import EVERYTHING, TEST_FILES, name_of

PLAIN_PATH = r"[\w./~*@+-]*[\w/*]"

_FILES = r"(?: (?:files?|code|folders?|director(?:y|ies)|dirs?))?"
_KINDS = {
    TEST_FILES: r"(?:unit |integration |failing )?(?:tests?(?: (?:cases?|suites?))?|specs)",
    "@ci": r"(?:ci(?:/cd)?|github actions?)(?: (?:config\w*|workflows?|pipelines?|setup))?|workflows",
    "@config": r"(?:project |build )?config(?:uration)?s?",
    "@lock": r"lock[ -]?files?",
    "@migrations": r"(?:database |db )?migrations?",
    "@docs": r"docs|documentation",
    "@generated": r"(?:auto-?)?generated",
    "@vendored": r"vendor(?:ed)?|third[ -]party",
    "@snapshots": r"(?:test )?snapshots?|golden",
    "@fixtures": r"(?:test )?fixtures?|test data",
}
_DETERMINER = r"(?:(?:any|all|of|the|my|our|your|existing|old|current|provided|given|applied|original|either) )*"
_INSIDE = (
    r"(?:anything|everything|nothing|(?:\w+ )?(?:files?|code|stuff|contents?|sources?|tests))"
    r"(?: (?:that is|that's|that are|that lives?|located))? (?:in|under|inside|within|below|beneath|from|of|matching) "
)
_NO_FILE = (
    r"(?:[\w-]+ ){1,3}(?:scripts|files|settings|code), |(?:the|any) (?:[\w-]+ ){0,2}?[\w-]+(?:,| or|, or) (?=the |any "
    r"|\S*[./`])"
)
_FOLDER = r" (?:folders?|director(?:y|ies)|dirs?|tree|package|module|submodule)\b"
_GLOSSED = (
    r"(?:[\w-]+ ){0,2}(?:(?:file|spec|schema|config|script|manifest|template|module)s? \((?P<bracketed>[^ ()]+)\)"
    rf"|(?:headers|scripts|configs?|templates|assets|manifests|modules|schemas|data) (?:in|under) "
    rf"(?P<inside>{SPAN}|{PLAIN_PATH}))"
)
_BARE_NAMES = r"Makefile|Dockerfile|Jenkinsfile|Gemfile|Procfile|Justfile|Vagrantfile|LICENSE|CODEOWNERS|node_modules"
_DOCUMENTS = {"readme": "README*", "changelog": "CHANGELOG*", "license": "LICENSE*", "makefile": "Makefile"}
_LANGUAGES = {"yaml": "*.y*ml", "markdown": "*.md", "python": "*.py", "terraform": "*.tf", "protobuf": "*.proto"}
_LANGUAGES |= {name: f"*.{name}" for name in ("json", "sql", "csv", "toml", "xml", "css", "html", "proto")}
_EXTENSIONS = """
    avro bash bib bin c cc cfg cmake conf cpp cs css csv dart dat db diff dot enc env erb ex exs gif go gql gradle
    graphql gz h hcl hpp html ics ini ipynb jar java jpeg jpg js json jsonl jsx kt lock log lua md mjs mod ndjson nix
    npy out parquet patch pdf pem php pkl plist png pq prisma properties proto ps1 pt py pyi r rb rs rst scss sh snap
    sql sqlite sum svg swift tar tex tf tfstate tfvars toml ts tsv tsx txt vue wav xlsx xml yaml yml zip
"""


def as_path(word: str) -> str:
    """The path that a word or a masked span spells; empty when it is something else."""
    path = unmask(word[1:-1]) if re.fullmatch(SPAN, word) else word
    path = path.removeprefix("@")  # how a host's prompt marks a file
    if not re.fullmatch(PLAIN_PATH, path) or "//" in path or not re.search(r"\w", path):
        return ""
    name = path.rpartition("/")[2]
    typed = "." in name and (name.startswith((".", "*.")) or name.rpartition(".")[2].lower() in _EXTENSIONS.split())
    if path.lower() in ("and/or", "ci/cd", "i/o", "n/a", "node.js", "next.js", "vue.js", "read/write"):
        return ""
    return path.removeprefix("./") if typed or "/" in path or re.fullmatch(_BARE_NAMES, path) else ""


def read_path(text: str) -> tuple[str, str]:
    word = starts(f"{SPAN}|{PLAIN_PATH}", text)
    path = as_path(word[0]) if word else ""
    if word and not path and starts(r" file\b", text[word.end() :]):
        name = unmask(word[0]).strip("`\"'")
        path = name if re.fullmatch(r"[\w-]+\.[\w.]+", name) else ""
    return (path, text[word.end() :]) if word and path else ("", text)


def read_places(text: str) -> tuple[list[str], str]:
    """The patterns for the files listed at the start of the text, and the rest."""
    return read_list(text, _read_listed)


def _read_listed(text: str) -> tuple[list[str], str]:
    """Also reads examples in brackets, and steps over an item that is no file: "the public API or the docs"."""
    places, rest = read_place(text)
    if not places and (other := starts(_NO_FILE, text)):
        places, rest = read_place(text[other.end() :])
    kind = starts(r"" if places else r"(?:[\w-]+ ){0,2}(?:files?|settings|configs?|code|scripts)", rest)
    examples = starts(r" \((?:e\.g\.,? |i\.e\.,? |like |such as )?([^()]*)\)", rest[kind.end() :]) if kind else None
    if kind and examples and all(place.startswith("@") for place in places):
        named = [path for word in re.split(r",? (?:or |and )?", examples[1]) if (path := as_path(word))]
        if named:
            return places + named, examples.string[examples.end() :]
    return places, rest


def read_place(text: str) -> tuple[list[str], str]:
    body = _after(_DETERMINER, text)
    inside = starts(_INSIDE, body)
    if inside:
        body = _after(_DETERMINER, body[inside.end() :])
    labelled = starts(r"(?:file|folder|directory|dir) ", body)
    if labelled:
        body = body[labelled.end() :]
    path, rest = read_path(body)
    if path:
        pattern = f"*{path}" if re.fullmatch(r"\.\w+", path) and starts(" files", rest) and path != ".env" else path
        return [pattern], _after(f"{_FOLDER}| files?\\b", rest)
    if word := starts(rf"{SPAN}|[\w-]+", body):
        name, rest = unmask(word[0]).strip("`\"'“”‘’"), body[word.end() :]
        folder = starts(_FOLDER, rest)
        spelled_out = (
            inside and ends_a_name(rest) and (word[0] != name or name in ("src", "lib", "dist", "build", "app"))
        )
        is_name = re.fullmatch(r"[\w-]+", name) and name.lower() not in ("this", "that", "other", "same", "any", "test")
        if is_name and (folder or spelled_out or (labelled and word[0] != name)):
            return [f"{name}/"], rest[folder.end() :] if folder else rest
        if name.lower() in _LANGUAGES and (files := starts(r" files\b", rest)):
            return [_LANGUAGES[name.lower()]], rest[files.end() :]
        if name.lower() in _DOCUMENTS:
            return [_DOCUMENTS[name.lower()]], _after(r" file\b", rest)
        if word[0] != name and name in ("tests", "docs", "migrations", "vendor", "src", "dist", "build"):
            return [f"{name}/"], rest
    for kind, words in _KINDS.items():
        if named := starts(rf"(?:{words}){_FILES}\b", body):
            return _narrowed(kind, body[named.end() :])
    if glossed := starts(_GLOSSED, body):
        path = as_path(glossed["bracketed"] or glossed["inside"])
        # "The signature in api.py" is only a part of that file.
        if path and (glossed["bracketed"] or "." not in name_of(path)):
            return [path], body[glossed.end() :]
    if ending := starts(r"files (?:ending|that end) (?:in|with) (\S+)", body):
        return [f"*{as_path(ending[1])}"] if as_path(ending[1]) else [], body[ending.end() :]
    if others := starts(
        r"(?:anything(?: else)?|(?:any )?(?:other )?files?)(?= (?:outside|except|other than|besides))", text
    ):
        return [EVERYTHING], text[others.end() :]
    if everything := starts(r"(?:any|every)thing\b(?! else)|any (?:source )?(?:files?|code)\b|(?:the )?code\b", text):
        return [EVERYTHING], text[everything.end() :]
    return [], text


def _narrowed(kind: str, rest: str) -> tuple[list[str], str]:
    """In "the generated files in api/gen", the path is what counts."""
    where = starts(r" (?:in|under|inside) (?:the )?", rest)
    path, after = read_path(rest[where.end() :]) if where else ("", rest)
    return ([path], _after(_FOLDER, after)) if path else ([kind], rest)


def _after(pattern: str, text: str) -> str:
    found = starts(pattern, text)
    return text[found.end() :] if found else text
