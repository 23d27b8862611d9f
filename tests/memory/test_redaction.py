import json
import string

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from support.secret_forms import FAINT, FORMS, ORDINARY

from coachtui.memory.redaction import redact, redact_data

FAKE = "q7Zp" + "4Lm9" * 8
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
PLACES = [
    "export SERVICE_TOKEN=@@ && run",
    "STRIPE_KEY='@@'",
    "PGPASSWORD=@@ psql",
    'db_password = "@@"',
    "aws_secret_access_key = @@",
    "  password: @@\n  user: a",
    '{"apiKey": "@@", "n": 1}',
    '"{\\"client_secret\\": \\"@@\\"}"',
    'os.environ["API_KEY"] = "@@"',
    'api_key: str = "@@"',
    "login --password @@ --user a",
    "login --api-key=@@",
    "GET /a?access_token=@@&page=2",
    "//registry.example.com/:_authToken=@@",
    "postgres://app:@@" + "@db/app",
    "https://@@" + "@example.com/a.git",
    "curl -H 'Authorization: Bearer @@' x",
    "authorization: Basic @@",
    "X-Api-Key: @@",
    "GET /blob?a=1&sig=@@",
    "hooks.slack.com/services/@@",
    "https://discord.com/api/webhooks/123/@@",
    "<password>@@</password>",
    "aws configure set aws_secret_access_key @@",
    "curl -s -u me:@@ x",
    "mysql -u root -p@@ app",
    "the token is @@, use it",
    "My password is '@@'.",
]


@pytest.mark.parametrize("place", PLACES)
def test_a_secret_goes_and_its_surroundings_stay(place):
    assert redact(place.replace("@@", FAKE, 1)) == place.replace("@@", "[redacted]", 1)


@pytest.mark.parametrize("place", ["DB_PASS=@@", "--password @@", "password=@@", "password: @@", "ftp://a:@@" + "@h"])
@pytest.mark.parametrize("password", ["letmein", "hunter2", "p@ss!w0rd", "mysecret42"])
def test_a_weak_password_is_a_secret_too(place, password):
    assert redact(place.replace("@@", password, 1)) == place.replace("@@", "[redacted]", 1)


@pytest.mark.parametrize(
    "token",
    [
        *(prefix + FAKE for prefix in ("sk-ant-", "ghp_", "github_pat_", "glpat-", "xoxb-", "hf_", "AIza", "sk_live_")),
        "AKIA" + "Q7ZP" * 4,
        f"eyJ{FAKE}.eyJ{FAKE}.{FAKE}",
    ],
    ids=lambda token: token[:4],
)
def test_vendor_tokens(token):
    assert redact(f"got {token} back\\n{token}") == "got [redacted] back\\n[redacted]"


@pytest.mark.parametrize(("name", "value"), [("DB_PASSWORD", "Tr0(3)x"), ("token", "qwerty" + "246810")])
def test_values_that_resemble_code(name, value):
    assert redact(f"{name}={value}") == f"{name}=[redacted]"


def test_cookies():
    assert redact(f"Cookie: a=1; sid={FAKE}\nHost: h") == "Cookie: [redacted]\nHost: h"


@pytest.mark.parametrize(
    "key",
    [
        f"{BEGIN}\n{FAKE}\n{FAKE}\nab==\n{END}",
        f"{BEGIN}\\n{FAKE}\\n{END}",
        f"{BEGIN}\n{FAKE}\n{FAKE[:7]}",
        f"{BEGIN}\n     2\t{FAKE}\n     3\t{FAKE}",
        f"{FAKE}\n{FAKE}\n{END}",
    ],
    ids=["whole", "escaped", "no end", "numbered", "no start"],
)
def test_private_keys_even_when_cut_off(key):
    assert redact(f"the file:\n{key}\n(that was it)") == "the file:\n[redacted]\n(that was it)"


@pytest.mark.parametrize(
    "text",
    [
        "token = lexer.next()",
        "connect(password=None, api_key=api_key, secret=self.secret, token=tok)",
        "password = raw\npassword: str\nif password == other:",
        "key=value; sort --key=2; max_tokens=100; MAX_TOKENS=100",
        "API_TOKEN=$API_TOKEN; SECRET=$(cat f); echo ${API_KEY:-unset}",
        'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" x',
        "API_KEY = os.environ['API_KEY']",
        "SECRET_KEY = 'test-key'",
        "token = 'identifier'; primary_key=True; {'key': 'user_id'}",
        "commit " + "3f9a1c" * 6 + "\nPWD=/home/a\n--- PASS: TestLogin2 (0.01s)",
        "git@example.com:a/b.git http://localhost:8000/a@b",
        "docker login --password-stdin; PASSWORD_FILE=/run/a; --token TOKEN",
        "error: invalid token: unexpected end of input",
        "the token is expired and the password is wrong",
        "task-runner-with-a-long-name-2 mysql -P 3306",
        f"grep '{BEGIN}' *.pem",
    ],
)
def test_ordinary_code_is_left_alone(text):
    assert redact(text) == text


def test_nested_data():
    data = {"password": "x", "max_tokens": 4096, "key": "id", "a": [{"Cookie": "b"}, ("--token", "c", f"ghp_{FAKE}")]}
    assert redact_data(data) == {
        "password": "[redacted]",
        "max_tokens": 4096,
        "key": "id",
        "a": [{"Cookie": "[redacted]"}, ("--token", "[redacted]", "[redacted]")],
    }


def test_data_too_deep_to_search_is_dropped():
    data = [f"ghp_{FAKE}"]
    for _ in range(5000):
        data = [data]
    assert FAKE not in json.dumps(redact_data(data))


PIECES = [
    *"=:'\"\\ \n@&,)İ",
    FAKE,
    BEGIN,
    END,
    "password",
    "API_KEY",
    "--token ",
    "x://a:",
    "ghp_",
    "Cookie: ",
    "curl -u ",
    *("name: ", "value: ", "|", "\x1b[0m", "echo ", "sudo -S", "mongosh -p ", "<<<", "<", ">", "  ", "[", "hunter2"),
]


@seed(1)
@settings(max_examples=1000, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    once = redact(text)
    assert redact(once) == once


@seed(2)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(PLACES + FORMS), st.text(string.ascii_letters + string.digits, min_size=16, max_size=60), st.text()
)
def test_no_surrounding_text_lets_a_secret_through(place, random, noise):
    secret = "a1b2" + random
    assert secret not in redact(f"{noise}\n{place.replace('@@', secret, 1)}\n{noise}")


def test_a_long_value_goes_whole():
    assert redact(f"API_KEY={FAKE * 500} next") == "API_KEY=[redacted] next"


def test_secrets_that_are_glued_together():
    assert redact(f"ghp_{FAKE}--token abc") == "[redacted]--token [redacted]"


@pytest.mark.parametrize("secret", [FAKE, "Tr0ub4dor!", "hunter2"])
def test_each_kind_of_place_loses_its_secret_and_nothing_else(secret):
    wrong = [form for form in FORMS if redact(form.replace("@@", secret)) != form.replace("@@", "[redacted]")]
    assert wrong == []


@pytest.mark.parametrize("form", FAINT)
def test_a_faint_sign_is_enough_for_a_generated_value(form):
    assert redact(form.replace("@@", FAKE)) == form.replace("@@", "[redacted]")
    assert "verbose" in redact(form.replace("@@", "verbose"))


def test_a_secret_in_two_colours_goes_whole():
    assert redact(f"API_TOKEN={FAKE[:9]}\x1b[31m{FAKE[9:]}\x1b[0m ok") == "API_TOKEN=[redacted]\x1b[0m ok"


def test_every_line_of_a_block_goes():
    assert redact(f"secret: |\n  {FAKE}\n  and more\nuser: ann") == "secret: |\n  [redacted]\nuser: ann"


def test_pairs_in_structured_data():
    def data(secret):
        return {
            "env": [{"value": secret, "name": "DB_PASSWORD"}, {"name": "LEVEL", "value": "debug2"}],
            "headers": [["X-Api-Key", secret], ["Accept", "json5x"]],
            "apiKeyBackup": secret,
            "password": {"value": secret, "hint": "a pet"},
            "argv": ["mongosh", "-u", "ann", "-p", secret],
        }

    assert redact_data(data("hunter2")) == data("[redacted]")


def test_texts_that_only_look_like_those_places_are_left_alone():
    assert [redact(text) for text in ORDINARY if redact(text) != text] == []
