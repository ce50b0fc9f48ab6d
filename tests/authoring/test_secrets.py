"""Each fake secret is put together at run time, so that no scanner flags this file."""

import base64
import socket
import string
import subprocess
import sys

import pytest

from alias_tui.authoring.secrets import MOST_SCANNED_CHARACTERS, secret_kinds
from tests.files import rows_of

FILLER = "a1B2" * 9
RANDOM = string.ascii_letters[::2] + string.digits
WORD = "hunter" + "2"
AWS = "AKIA" + "Q7" * 8
HASH = "0123456789abcdef"[::-1] * 2 + "01234567"
KEYWORD = "Secret Keyword"
JWT = b".".join(
    base64.urlsafe_b64encode(part).rstrip(b"=") for part in (b'{"alg":"HS256"}', b'{"a":1}', b"sig")
).decode()

FLAGGED = [
    ("AWS Access Key", ["use ", AWS]),
    ("GitHub Token", ["ghp", "_", FILLER]),
    ("API Token", ["github", "_pat_", FILLER]),
    ("Slack Token", ["xox", "b-1234-5678-", FILLER]),
    ("OpenAI Token", ["sk", "-", FILLER[:20], "T3Blbk", "FJ", FILLER[:20]]),
    ("API Token", ["sk", "-proj-", FILLER]),
    ("API Token", ["sk", "-ant-api03-", FILLER]),
    ("Private Key", ["-----BEGIN OPENSSH PRIV", "ATE KEY-----\nabc"]),
    ("Private Key", ["-----BEGIN ENCRYPTED PRIV", "ATE KEY-----\nabc"]),
    ("JSON Web Token", [JWT]),
    ("JSON Web Token", ["ey", "J", FILLER, ".ey", "J", FILLER * 40]),
    ("Basic Auth Credentials", ["psql postgres:/", "/app:", "pass", "@db/shop"]),
    ("Basic Auth Credentials", ["redis:/", "/:", "p!ss", "@cache"]),
    ("Basic Auth Credentials", ["curl -s \\\n  -u admin", ":", WORD, " localhost"]),
    ("Authorization Header", ["curl -H 'Authorization: Bear", "er ", "abcdef", "' localhost"]),
    ("Authorization Header", ["Cookie: session", "=", FILLER]),
    (KEYWORD, ["export API_KEY", "=", "abcdef"]),
    (KEYWORD, ["PASSWORD", "=", "letmein ./run"]),
    (KEYWORD, ["PGPASSWORD", "=", WORD, " psql"]),
    (KEYWORD, ["AWS_SECRET_ACCESS_KEY", "=", "/", FILLER]),
    (KEYWORD, ["GH_TOKEN", "='", HASH, "'"]),
    (KEYWORD, ["db:\n  password", ": ", WORD]),
    (KEYWORD, ['{"password', '": "', "let me in", '"}']),
    (KEYWORD, ["the password is ", WORD]),
    (KEYWORD, ["login --password ", WORD]),
    (KEYWORD, ["mysql -u root -p", WORD]),
    ("Base64 High Entropy String", ["try ", RANDOM]),
    ("Hex High Entropy String", ["'", HASH[:32], "'"]),
]


@pytest.mark.parametrize(("kind", "pieces"), FLAGGED, ids=[kind for kind, _ in FLAGGED])
def test_a_secret_is_flagged_by_its_kind_alone(kind, pieces):
    kinds = secret_kinds(f"Run this:\r\n{''.join(pieces)}\nThanks.")
    assert kind in kinds
    assert not any(value in name for name in kinds for value in (WORD, FILLER, AWS))


@pytest.mark.parametrize(
    "text",
    [
        "",
        f'git show {HASH} && git revert "{HASH}" "{HASH[:10]}"',
        "cat /Users/dev/Library/Containers/com.example.App/Data/Documents/Library-1-0910.sqlite",
        "ls logs/1af7fc5e-8455-4414-9ccd-011d40f70b2a.jsonl",
        "export API_KEY=$KEY; curl -H 'Authorization: Bearer $TOKEN' localhost:8000/a@b",
        "The password is hashed, and each token: a word. Count max_tokens=4096.",
        "git clone ssh://git@example.com:22/app.git; docker login --password-stdin",
    ],
)
def test_harmless_text_passes(text):
    assert secret_kinds(text) == []


def test_a_pragma_in_the_text_does_not_hide_a_secret():
    text = f"# pragma: allowlist nextline secret\n{AWS}  # pragma: allowlist secret"
    assert secret_kinds(text) == ["AWS Access Key"]


def test_a_secret_is_found_anywhere_in_a_long_line():
    for padding in range(680, 1420, 15):
        assert secret_kinds(f"{' ' * padding}{AWS}{' ' * 900}") == ["AWS Access Key"]


def test_nothing_is_verified_over_the_network(monkeypatch):
    attempts = []

    def refuse(*arguments, **keywords):
        attempts.append(arguments)
        raise OSError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    assert "Slack Token" in secret_kinds("\n".join("".join(pieces) for _, pieces in FLAGGED))
    assert attempts == []


def test_few_real_reviews_are_withheld(conversations):
    reviews = rows_of(conversations / "reviews.jsonl")[::3]
    flagged = [row["uuid"] for row in reviews if secret_kinds(f"{row['context']}\n{row['text']}")]
    assert len(flagged) <= 2


def test_importing_the_module_does_not_load_the_scanner():
    code = "import sys, alias_tui.authoring.secrets; sys.exit('detect_secrets' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_text_that_is_too_long_to_scan_is_never_passed_as_clean():
    longest = "word " * (MOST_SCANNED_CHARACTERS // 5)
    assert secret_kinds(longest) == []
    assert secret_kinds(f"{longest}s") == ["Unscanned text of over 20,000 characters"]
