"""A stand-in for the hub on loopback, and what the tests of the model share."""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from alias_tui.embedding import hub_cache
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import Model
from alias_tui.embedding.weights import PINNED
from tests.support import CHECKOUT

OTHER, OTHER_REVISION = "someone/other", "a" * 40
ONNX_WEIGHTS = "onnx/model.onnx"
PLACES = ("SENTENCE_TRANSFORMERS_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME")


def quiet(status):
    """A report that nobody reads."""


class Hub(ThreadingHTTPServer):
    """Serves the real files. `send` decides how the ONNX weights' bytes go out."""

    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), Answer)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = repositories
        self.requests = []
        self.is_silent = False
        self.send = lambda stream, content: stream.write(content)
        self.ended = threading.Event()

    def process_request(self, request, address):
        self.requests.append("a connection")
        super().process_request(request, address)

    def fetched(self):
        gets = [line for line in self.requests if line.startswith("GET") and "/resolve/" in line]
        return [line.split("/resolve/")[1].partition("/")[2] for line in gets]


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append(f"{self.command} {path}")
        if hub.is_silent:
            hub.ended.wait()
            return
        owner, name, _, *rest = f"{path.removeprefix('/api/models')}///".split("/")[1:]
        if f"{owner}/{name}" not in hub.repositories:
            self.send_error(404)
            return
        revision, files = hub.repositories[f"{owner}/{name}"]
        file = "/".join(filter(None, rest[1:]))
        listing = {"id": name, "sha": revision, "siblings": [{"rfilename": f} for f in files]}
        content = files[file].read_bytes() if file else json.dumps(listing).encode()
        is_large = len(content) > 10**6
        tag = hashlib.sha256() if is_large else hashlib.sha1(b"blob %d\0" % len(content))
        tag.update(content)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{tag.hexdigest()}"')
        self.send_header("X-Repo-Commit", revision)
        self.end_headers()
        with contextlib.suppress(OSError):
            if self.command == "GET" and file == ONNX_WEIGHTS:
                hub.send(self.wfile, content)
            elif self.command == "GET":
                self.wfile.write(content)

    do_HEAD = do_GET

    def log_message(self, *_):
        """The server's `requests` is the log."""


def embed(name=None):
    return load_encoder(Model.choose(name), quiet).encode(["turn on debug logging"]).vectors


def python(*arguments, **environment):
    # What an earlier load set in this process must not do the new one's work for it.
    inherited = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=CHECKOUT,
        env=inherited | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def snapshot(models, repository, revision=None):
    folder = hub_cache.repository_folder(models, repository)
    return folder / "snapshots" / (revision or PINNED[repository])


def pretend_downloaded(models, repository, revision):
    folder = snapshot(models, repository, revision)
    (folder.parent.parent / "refs").mkdir(parents=True, exist_ok=True)
    (folder.parent.parent / "refs/main").write_text(revision)
    folder.mkdir(parents=True)
    (folder / "model.safetensors").touch()
    return folder
