"""Input at or past a limit is refused with the limit, and within a cap on memory."""

import gzip
import subprocess
import sys

import pytest

from alias_tui.storage.limits import DATA_FILE_BYTES, MIB
from tests.support import BASELINE, COMMAND, PROBES, write, write_way

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

CAP_KIB = 700 * 1024
LABEL_FROM = ("label", "w", "1", "--json", "--from")


def filled(unit, opening=b"", closing=b""):
    return opening + unit * ((DATA_FILE_BYTES - 100) // len(unit)) + closing


def capped(root, *arguments):
    call = ["sh", "-c", f'ulimit -v {CAP_KIB}; exec "$@"', "sh", *COMMAND, *arguments]
    done = subprocess.run(call, cwd=root, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr[-500:]
    return done


@pytest.mark.parametrize(
    ("name", "content", "arguments"),
    [
        (PROBES, lambda: filled(b"\n"), ["list"]),
        (PROBES, lambda: filled(b"\r"), ["list"]),
        (PROBES, lambda: filled(b"{}" * 80 + b"\n"), ["list"]),
        (PROBES, lambda: filled(b"{},", b'{"a": [', b"{}]}"), ["list"]),
        (PROBES, lambda: b" " * (DATA_FILE_BYTES + 1), ["list"]),
        (PROBES, lambda: filled(b"ab ", b'{"way": "w", "prompt": "', b'"}'), ["list"]),
        (
            "panel/fire-panel.json",
            lambda: filled(b'"ab",', b'{"buckets":{"a":[', b'"a"]}}'),
            ["list"],
        ),
        ("probes/decisions.json", lambda: filled(b"[],", b'{"decisions":[', b"[]]}"), ["list"]),
        (BASELINE, lambda: filled(b"[[]],", b'{"ways":[', b"[]]}"), ["move", "w", "x"]),
        ("ways/w/w.golden.jsonl", lambda: filled(b"#\n"), ["list"]),
        (".claude/ways.yaml", lambda: b"a: " + b"[" * 500_000, ["list"]),
        ("list.txt", lambda: filled(b"\n"), [*LABEL_FROM, "list.txt"]),
        ("list.csv", lambda: filled(b",", b"prompt\n"), [*LABEL_FROM, "list.csv"]),
        ("list.json", lambda: filled(b"{},", b"[", b"{}]"), [*LABEL_FROM, "list.json"]),
        ("log.gz", lambda: gzip.compress(bytes(64 * MIB), 1) * 16, [*LABEL_FROM, "log.gz"]),
        ("c.jsonl", lambda: filled(b"{}" * 80 + b"\n"), ["compare", "w", "c.jsonl"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_is_refused_with_the_limit(tmp_path, name, content, arguments):
    write_way(tmp_path, "w", "a", "b")
    path = write(tmp_path / name, content())
    done = capped(tmp_path, *arguments)
    path.unlink()  # pytest keeps its folders.
    said = done.stdout + done.stderr
    assert path.name in said and "limit" in said
