"""A stand-in for the Hugging Face hub on loopback, and the layout of the hub's cache."""

import contextlib
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from huggingface_hub import constants

from alias_tui.embedding.weights import PINNED, repository_folder

OTHER, OTHER_REVISION = "someone/other", "a" * 40
ONNX_WEIGHTS = "onnx/model.onnx"
HUB_CACHE_VARIABLES = ("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME")
CACHE_VARIABLES = ("SENTENCE_TRANSFORMERS_HOME", *HUB_CACHE_VARIABLES)


class Hub(ThreadingHTTPServer):
    """This serves folders as models. Replace `send` to change how the ONNX weights go out."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Answer)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        self.requests = []
        self.is_silent = False
        self.send = lambda stream, content: stream.write(content)
        self.ended = threading.Event()

    def add(self, repository, revision, folder, listed_only=()):
        """Serve a folder. A request for a file that is only listed fails."""
        paths = filter(Path.is_file, folder.rglob("*"))
        files = {path.relative_to(folder).as_posix(): path for path in paths}
        self.repositories[repository] = (revision, files | dict.fromkeys(listed_only))

    def use(self, monkeypatch, url=None):
        """Point new processes at this hub, and the client here, which has read its settings."""
        url = url or self.url
        monkeypatch.setenv("HF_ENDPOINT", url)
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)

    def process_request(self, request, address):
        self.requests.append("a connection")
        super().process_request(request, address)

    def fetched(self):
        """List the files whose content was asked for."""
        gets = [line for line in self.requests if line.startswith("GET") and "/resolve/" in line]
        return [line.split("/resolve/")[1].partition("/")[2] for line in gets]


class Answer(BaseHTTPRequestHandler):
    """This answers /api/models/OWNER/NAME/… and /OWNER/NAME/resolve/REVISION/FILE."""

    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append(f"{self.command} {path}")
        if hub.is_silent:
            hub.ended.wait()
            return
        parts = path.removeprefix("/api/models").split("/")[1:]
        repository, file_name = "/".join(parts[:2]), "/".join(parts[4:])
        if repository not in hub.repositories:
            self.send_error(404)
            return
        revision, files = hub.repositories[repository]
        siblings = [{"rfilename": name} for name in files]
        listing = json.dumps({"id": repository, "sha": revision, "siblings": siblings})
        content = files[file_name].read_bytes() if file_name else listing.encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{etag(content)}"')
        self.send_header("X-Repo-Commit", revision)
        self.end_headers()
        with contextlib.suppress(OSError):
            if self.command == "GET" and file_name == ONNX_WEIGHTS:
                hub.send(self.wfile, content)
            elif self.command == "GET":
                self.wfile.write(content)

    do_HEAD = do_GET

    def log_message(self, *_):
        """The server's `requests` is the log."""


def etag(content):
    """Give a large file's SHA-256, or a small file's git id, as the hub does."""
    if len(content) > 10**6:
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def snapshot(models, repository, revision=None):
    return repository_folder(models, repository) / "snapshots" / (revision or PINNED[repository])


def pretend_downloaded(models, repository, revision):
    folder = snapshot(models, repository, revision)
    (folder.parent.parent / "refs").mkdir(parents=True, exist_ok=True)
    (folder.parent.parent / "refs/main").write_text(revision)
    folder.mkdir(parents=True)
    (folder / "model.safetensors").touch()
    return folder
