"""The process that `download` starts. It prints the bytes so far, and exits 1 with a cause."""

import contextlib
import hashlib
import os
import sys
import threading
import time
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NoReturn

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, model_info
from huggingface_hub.errors import HfHubHTTPError

from alias_tui.embedding import hub_cache
from alias_tui.embedding.child import first_line
from alias_tui.embedding.weights import ONNX_FILES, TORCH_WEIGHTS, repositories_named

_CHUNK_BYTES = 16 * 1024
_OTHER_FORMATS = ("onnx", "openvino", "coreml")
_TORCH_SETTINGS = (".json", ".txt", ".model", ".spm", ".codes", ".jinja", ".tiktoken")


class _Download:
    def __init__(self, root: Path, name: str, revision: str, backend: str) -> None:
        self._root = root
        self._repositories = repositories_named(name)
        self._revision = revision
        self._backend = backend
        self._answers = 0

    def run(self, to_answer: float, of_silence: float) -> NoReturn:
        # With the client's usual chunks of 10 MB, a slow line would look like a dead one.
        constants.DOWNLOAD_CHUNK_SIZE = _CHUNK_BYTES
        watch = (self._bytes_on_disk(), to_answer, of_silence)
        threading.Thread(target=self._watch, args=watch, daemon=True).start()
        try:
            repository, files = self._listing()
            for name in ONNX_FILES if self._backend == "onnx" else _torch_files(files):
                self._answers += 1
                self._fetch(repository, name)
        except Exception as error:  # The hub's client and its HTTP library share no narrower class.
            _exit(first_line(error))
        _exit()

    def _listing(self) -> tuple[str, list[str]]:
        """Unlike a file's request, this one fails at once when there is no network."""
        refusals = []
        for repository in self._repositories:
            try:
                files = model_info(repository, revision=self._revision).siblings or []
                return repository, [file.rfilename for file in files]
            except HfHubHTTPError as error:
                refusals.append(error.response.status_code)
        raise OSError(f"the hub answered {refusals[0]} for {self._repositories[0]}")

    def _fetch(self, repository: str, name: str) -> None:
        def fetch(*, again: bool) -> Path:
            return Path(
                hf_hub_download(
                    repository,
                    name,
                    revision=self._revision,
                    cache_dir=self._root,
                    force_download=again,
                )
            )

        # The client takes any file that it finds in its cache on trust.
        path = fetch(again=False)
        wanted = get_hf_file_metadata(hf_hub_url(repository, name, revision=self._revision))
        if not _is_intact(path, wanted.etag or "", wanted.size):
            path.unlink()
            if not _is_intact(path := fetch(again=True), wanted.etag or "", wanted.size):
                path.unlink()
                raise OSError(f"{name} arrived damaged")
        blobs = hub_cache.repository_folder(self._root, repository) / "blobs"
        for leftover in blobs.glob(f"{wanted.etag}*.incomplete"):
            leftover.unlink(missing_ok=True)

    def _watch(self, start: int, to_answer: float, of_silence: float) -> NoReturn:
        seen, since, most = (start, 0), time.monotonic(), 0
        while True:
            time.sleep(0.25)
            size = self._bytes_on_disk()
            if (size, self._answers) != seen:
                seen, since = (size, self._answers), time.monotonic()
            limit = of_silence if self._answers else to_answer
            if time.monotonic() - since > limit:
                _exit(f"the hub sent nothing for {limit:g} s; ALIAS_TUI_HUB_TIMEOUT sets that wait")
            most = max(most, size - start)
            try:
                print(most, flush=True)
            except OSError:
                _exit("whoever wanted the model has gone")

    def _bytes_on_disk(self) -> int:
        """Another process's download of the same files counts too, as we wait on its lock."""
        size = 0
        for repository in self._repositories:
            for blob in hub_cache.repository_folder(self._root, repository).glob("blobs/*"):
                with contextlib.suppress(OSError):  # A finished part is renamed under us.
                    size += blob.stat().st_size
        return size


def _torch_files(names: Iterable[str]) -> list[str]:
    """What sentence-transformers reads, weights last. A repository may hold them in ten formats."""
    paths = [path for path in map(PurePosixPath, names) if path.parts[0] not in _OTHER_FORMATS]
    safe, pickled = ([path for path in paths if path.match(kind)] for kind in TORCH_WEIGHTS)
    weights = safe + [path for path in pickled if all(path.parent != s.parent for s in safe)]
    if not weights:
        raise OSError("it has no weights for PyTorch")
    settings = [path for path in paths if path.suffix in _TORCH_SETTINGS]
    return [str(path) for path in settings + sorted(weights, key=lambda path: -len(path.parts))]


def _is_intact(path: Path, etag: str, size: int | None) -> bool:
    """The hub's tag is a large file's SHA-256 or a small one's git id. A mirror's may differ."""
    found = path.stat().st_size
    digests = {64: hashlib.sha256(), 40: hashlib.sha1(b"blob %d\0" % found, usedforsecurity=False)}
    if len(etag) not in digests:
        return size in (found, None)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digests[len(etag)]).hexdigest() == etag


def _exit(cause: str | None = None) -> NoReturn:
    """From either thread, without waiting for the other."""
    if cause:
        print(cause, file=sys.stderr, flush=True)
    os._exit(1 if cause else 0)


if __name__ == "__main__":
    _Download(Path(sys.argv[1]), *sys.argv[2:5]).run(*map(float, sys.argv[5:]))
