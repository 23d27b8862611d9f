"""Secrets that are given to a program: by a short option, by position, or on its standard input.

The text may be prose, a script or a log, so commands are found by their words and not parsed.
"""

import re
from collections.abc import Collection, Iterator

from coachtui.memory.secrets import Span
from coachtui.memory.secrets.values import FAINT, LIKELY, MAYBE, is_reference, is_secret

# The options that take a password, and the programs that have them. `+` joins a program to its subcommand.
_OPTIONS = {
    "-p": """mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat sshpass twine cqlsh cypher-shell
        beeline rabbitmqadmin useradd usermod couchbase-cli steghide docker+login podman+login buildah+login
        skopeo+login nerdctl+login oras+login crane+login registry+login az+login oc+login cf+login poetry+publish
        uv+publish flit+publish security+unlock-keychain security+create-keychain""",
    "-P": "sqlcmd bcp osql isql tsql zip unzip mosquitto_pub mosquitto_sub ipmitool ssh-keygen security+import",
    "-N": "ssh-keygen",
    "-a": "redis-cli valkey-cli keydb-cli redis-benchmark",
    "-w": """ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd security+add-generic-password
        security+add-internet-password""",
    "-s": "ldappasswd slappasswd",
    "-k": "openssl nuget+push security+set-key-partition-list",
    "-t": "influx doctl+auth uv+publish codecov",
    "-b": "secret+set",
    "--body": "secret+set",
    "--value": "secret+set secrets+set",
    "--pass": "redis-cli valkey-cli",
}
_JOINED_P = "mysql mysqldump mysqladmin mysqlimport mysqlcheck mariadb mariadb-dump mariadb-admin 7z 7za 7zz rar unrar"
"""For these, `-p word` asks for the password and only `-pword` gives it."""
# Programs that take `user:password`, or the same with another mark.
_LOGINS = {
    "-u": "curl lftp",
    "--user": "curl smbclient etcdctl",
    "--proxy-user": "curl",
    "-U": "curl smbclient rpcclient",
    "-a": "http https xh",
    "--auth": "http https xh",
    "--creds": "skopeo podman buildah",
}
_WORD = (
    r"""'([^'\n]{1,400}+)'|\\"([^"\\\n]{1,400}+)\\"|"([^"\n]{1,400}+)"|((?:[^\s'"`;&|<>()\\]|\\[^\snt"]){1,4000}+)"""
)
_LOGIN = r"""[\w.@$\\/-]{0,99}+[:%,](?!//)"""
# Programs that take a password by its position.
_POSITIONS = {
    "pass": (
        (
            "htpasswd ",
            r"htpasswd(?= -[a-zA-Z]{0,4}b)(?: -\w{1,5}(?: \d{1,2})?){1,4}"
            r"(?: [^\s;&|>]{1,200}(?= [^\s;&|>])){1,2} ",
        ),
        ("wpa_passphrase ", r"""wpa_passphrase (?:"[^"\n]{1,99}"|\S{1,99}) """),
        (" pass:", r"-pass(?:in|out|word)? pass:"),
    ),
    "rabbitmqctl ": (("", r"rabbitmqctl (?:add_user|change_password) \S{1,99} "),),
    "sqlplus ": (("", r"sqlplus (?:-\w{1,9} )?\w{1,99}/"),),
}
_WRITER = (
    rf"(?:echo|printf|yes)(?: -[ne]{{1,2}})*+((?: {{1,9}}+(?:{_WORD})){{1,6}}+)"
    r"\s{0,9}+(?:\\\n\s{0,99}+)?\|(?!\|)"
)
_READER_WORDS = ("pass", "token", "key", "secret", "su", "kinit", "cryptsetup", "login", "env add")
_READER = (
    r"--[\w-]{0,30}(?:pass|token|key|secret)[\w-]{0,30}(?:-stdin|[ =](?:-(?!\S)|0\b|/dev/stdin))"
    r"|--with-[\w-]{0,9}(?:token|key)"
    r"|\bsudo(?: -[a-zA-Z]{1,9}| -[upg] \S{1,40}){0,9} (?:-[a-zA-Z]{0,9}S|--stdin)|-pass(?:in|out)? stdin"
    r"|^\s*(?:sudo )?(?:\S{0,99}/)?(?:\w{0,9}passwd|kinit|cryptsetup|su|pass insert)\b"
    r"|^\s*(?!\w{0,2}grep|rg|ag|sed|awk|jq|tee|xargs)(?:[\w./-]{1,99} ){1,3}"
    r"(?:login|(?:secrets?|keyring) (?:set|put|create|versions add)|env add)(?!\S)"
)
_OPTION = (
    r" -(?:-(?:body|value|pass|user|proxy-user|auth|creds|cookie)(?=[ =])|[a-zA-Z]{1,4}(u)(?= )|([pPNawsktbuU]))(?! -)"
)
_OTHERS = {"ssh", "scp", "sftp", "rsync", "git", "mkdir", "journalctl", "systemctl", "--name"}
"""With these, a program's name may be a folder's or a container's, and the option another program's."""
_REACH = 400

SIGNS = (" -", "|", "<", " login ", *_POSITIONS)


def given_to_programs(text: str, signs: Collection[str]) -> Iterator[Span]:
    """`signs` are those of SIGNS that occur in the text."""
    if " -" in signs:
        for option in re.finditer(_OPTION, text):
            yield from _by_option(text, option)
    for sign in signs:
        for second, lead in _POSITIONS.get(sign, ()):
            for found in re.finditer(lead, text) if second in text else ():
                yield from _literal(text, found.end())
    if "|" in signs and ("echo " in text or "printf " in text or "yes " in text):
        yield from _piped(text)
    if " login " in signs:  # `cargo login …`, or a sentence
        for found in re.finditer(" login ", text):
            yield from (span for span in _literal(text, found.end()) if is_secret(text[slice(*span)], FAINT))
    if "<" in signs and ("<<" in text or "<(" in text):
        yield from _redirected(text)


def _by_option(text: str, found: re.Match[str]) -> Iterator[Span]:
    option = f"-{found[found.lastindex]}" if found.lastindex else found[0].strip()
    is_apart = text.startswith((" ", "="), found.end())
    start = found.end() + is_apart
    command = _words(_command_before(text, found.start()))
    words = set(command)
    if _runs(words, _LOGINS.get(option, "")):
        yield from _after_user(text, start)
    elif option in ("-b", "--cookie") and _runs(words, "curl"):
        yield from ((left, right) for left, right in _literal(text, start) if re.search("=[^$<{%]", text[left:right]))
    elif _runs(words, _OPTIONS.get(option, "")):
        is_sure = _OTHERS.isdisjoint(words) or command[-1] == "sshpass"
        for span in _literal(text, start) if is_apart or option.lower() == "-p" else ():
            if is_sure or is_secret(text[slice(*span)], LIKELY):
                yield span
    elif option == "-p" and _runs(words, _JOINED_P):
        yield from () if is_apart else _literal(text, start)
    elif option.lower() == "-p" and is_apart:
        yield from _beside_user(text, start, words)


def _command_before(text: str, end: int) -> str:
    before = text[max(0, end - _REACH) : end].replace("\\\n", " ")
    return before[max(map(before.rfind, "\n|;&")) + 1 :]


def _words(command: str) -> list[str]:
    """Without quotes, and without a program's folder."""
    for mark in ('"', "'", "`", "=", "(", "bin/", "./"):
        command = command.replace(mark, " ")
    return command.split()


def _runs(words: set[str], programs: str) -> bool:
    return any(words.issuperset(program.split("+")) for program in programs.split())


def _literal(text: str, start: int) -> Iterator[Span]:
    word = re.compile(_WORD).match(text, start)
    value = word[word.lastindex or 0] if word else ""
    if word and not is_reference(value) and not re.fullmatch(r"-.*|[%*].*|[\d.]++:[\d:.]++(?:/\w++)?", value):
        yield word.span(word.lastindex or 0)


def _after_user(text: str, start: int) -> Iterator[Span]:
    login = re.compile(rf"""\\?(["']?){_LOGIN}""").match(text, start)
    if login and login[1] and (end := text.find(login[1], login.end(), login.end() + _REACH)) > 0:
        if not is_reference(secret := text[login.end() : end].rstrip("\\")):
            yield login.end(), login.end() + len(secret)
    elif login:
        yield from _literal(text, login.end())


def _beside_user(text: str, start: int, words: set[str]) -> Iterator[Span]:
    """For any other program, `-p` is a password if a user is named and the value looks like one."""
    for left, right in _literal(text, start):
        if is_secret(text[left:right], MAYBE if {"git", "mkdir", "cargo"} & words else LIKELY):
            rest = re.split(r"[\n|;&]", text[right : right + _REACH], maxsplit=1)[0].split()
            if not {"-u", "-U", "--user", "--username", "login"}.isdisjoint({*words, *rest}):
                yield left, right


def _piped(text: str) -> Iterator[Span]:
    for found in re.finditer(_WRITER, text):
        if _reads_secret(text[found.end() : found.end() + _REACH].replace("\\\n", " ").lstrip().partition("\n")[0]):
            for word in re.compile(_WORD).finditer(text, *found.span(1)):
                yield from _input(text, word.start())


def _redirected(text: str) -> Iterator[Span]:
    """Here-strings, here-documents and `<(echo …)`."""
    for found in re.finditer(r"""<(?:<< ?(?:\$(?='))?|\(echo (?:-n )?|<-? ?["']?(\w{1,30}+))""", text):
        rest = text[found.start() : found.start() + _REACH].partition("\n")[0]
        if not _reads_secret(f"{_command_before(text, found.start())} {rest}"):
            continue
        if not found[1]:
            yield from _input(text, found.end())
            continue
        start = found.start() + len(rest) + 1
        body, closed, _ = text[start : start + 4000].partition(f"\n{found[1]}")
        if closed and not is_reference(body.strip()):
            yield start, start + len(body)


def _reads_secret(line: str) -> bool:
    """True if a command of the line's first pipeline takes a secret from its input."""
    pipeline = line.partition(";")[0].partition("&&")[0].partition("||")[0]
    is_likely = any(word in pipeline for word in _READER_WORDS)
    return is_likely and any(re.search(_READER, command) for command in pipeline.split("|"))


def _input(text: str, start: int) -> Iterator[Span]:
    """An answer to a question, or `user:$PASSWORD`, is no secret."""
    for left, right in _literal(text, start):
        if not re.fullmatch(r"(?i)y|n|yes|no|[\w.-]{1,99}:\$.*", text[left:right]):
            yield left, right
