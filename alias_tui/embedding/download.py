"""This fetches a model's missing and damaged files with the hub's client.

Importing that client takes a quarter of a second, so this module is imported only when needed.
"""

import hashlib
import math
import os
import time
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from huggingface_hub import HfApi, close_session, constants, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils.tqdm import tqdm

from alias_tui.embedding.encoder import EncoderError, Report, first_line
from alias_tui.embedding.weights import (
    ONNX_FILES,
    TORCH_WEIGHTS,
    ModelFiles,
    hub_caches,
    repositories_named,
    repository_folder,
)

# Silence from the start means that there is no network. A hub that has answered is worth a wait.
_SECONDS_TO_ANSWER = 10.0
_SECONDS_OF_SILENCE = 60.0
_MAX_SECONDS = 86_400
_CHUNK_BYTES = 16 * 1024
_BYTES_PER_REPORT = 10**7  # Each report is a line in the log of a CI job.
_OTHER_FORMATS = ("onnx", "openvino", "coreml")
_TORCH_SETTINGS = (".json", ".txt", ".model", ".spm", ".codes", ".jinja", ".tiktoken")


class DownloadError(Exception):
    """The message is the cause alone, to be put into a sentence by the caller."""


def download(weights: ModelFiles, short_name: str, report: Report) -> None:
    """Download the missing or damaged files of a model. A failed download is a DownloadError."""
    # Xet, the hub's own transfer protocol, has timeouts that cannot be set here. And with the
    # client's chunks of 10 MB, a slow line would look like a dead one.
    constants.HF_HUB_DISABLE_XET = True
    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK_BYTES
    watch = _Watch(short_name, report)
    report(f"downloading {short_name}: connecting")
    try:
        hooks = get_session().event_hooks
        hooks["request"].append(watch.before_request)
        hooks["response"].append(watch.after_response)
        _download_files(weights, watch)
    except Exception as error:  # The client and its HTTP library share no narrower class.
        raise DownloadError(watch.silence() or first_line(error)) from error
    finally:
        close_session()


class _Watch:
    """This reports a download's progress, and ends it when the hub has been silent too long.

    Left alone, the client sends some requests with no timeout, and retries others for minutes.
    """

    def __init__(self, short_name: str, report: Report) -> None:
        self._short_name = short_name
        self._report = report
        self._seconds_allowed = _chosen_seconds() or _SECONDS_TO_ANSWER
        self._heard_at = time.monotonic()
        self._last_request = ""
        self._bytes = 0

    def before_request(self, request: Any) -> None:
        description = f"{request.method} {request.url}"
        # The same request again is a retry, which does not restart the wait.
        if description != self._last_request:
            self._last_request = description
            self._heard_at = time.monotonic()
        elif self.silence():
            raise DownloadError(self.silence())
        phases = ("connect", "read", "write", "pool")
        request.extensions["timeout"] = dict.fromkeys(phases, self._seconds_allowed)

    def after_response(self, response: object) -> None:
        self._heard_at = time.monotonic()
        self._seconds_allowed = _chosen_seconds() or _SECONDS_OF_SILENCE

    def after_bytes(self, count: int) -> None:
        self._heard_at = time.monotonic()
        reports_before = self._bytes // _BYTES_PER_REPORT
        self._bytes += count
        if self._bytes // _BYTES_PER_REPORT > reports_before:
            self._report(f"downloading {self._short_name}: {self._bytes // 10**6} MB so far")

    def silence(self) -> str | None:
        """Give the cause for ending the download, if the hub has been silent too long."""
        if time.monotonic() - self._heard_at < self._seconds_allowed:
            return None
        seconds = f"{self._seconds_allowed:g}"
        return f"the hub sent nothing for {seconds} s; ALIAS_TUI_HUB_TIMEOUT sets that wait"

    def progress_bar(self) -> type[tqdm]:
        """Give the class of a bar that draws nothing, through which the client reports bytes."""
        after_bytes = self.after_bytes

        class SilentBar(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(disable=True)  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                after_bytes(int(n or 0))

        return SilentBar


def _download_files(weights: ModelFiles, watch: _Watch) -> None:
    assert weights.repository
    # The hub's client keeps a model in CACHE/REPOSITORY/snapshots/REVISION.
    hub_cache = weights.folder.parents[2] if weights.folder else hub_caches()[0]
    revision = weights.folder.name if weights.folder else "main"
    hub = HfApi()
    repository, listed_files = _list_files(hub, weights.repository, revision)
    for file_name in ONNX_FILES if weights.backend == "onnx" else _torch_files(listed_files):
        wanted = hub.get_hf_file_metadata(url=hf_hub_url(repository, file_name, revision=revision))
        # The client trusts any file in its cache, so a damaged one must be asked for by force.
        for force in (False, True):
            fetched = hub.hf_hub_download(
                repository,
                file_name,
                revision=revision,
                cache_dir=hub_cache,
                force_download=force,
                tqdm_class=watch.progress_bar(),
            )
            if _is_intact(Path(fetched), wanted.etag or "", wanted.size):
                break
            Path(fetched).unlink()
        else:
            raise DownloadError(f"{file_name} arrived damaged")
        blobs = repository_folder(hub_cache, repository) / "blobs"
        for interrupted_part in blobs.glob(f"{wanted.etag}*.incomplete"):
            interrupted_part.unlink(missing_ok=True)


def _list_files(hub: HfApi, name: str, revision: str) -> tuple[str, list[str]]:
    """Give the repository that a name means, and its files. With no network, this fails at once."""
    repositories = repositories_named(name)
    statuses = []
    for repository in repositories:
        try:
            files = hub.model_info(repository, revision=revision).siblings or []
            return repository, [file.rfilename for file in files]
        except HfHubHTTPError as error:
            statuses.append(error.response.status_code)
    raise DownloadError(f"the hub answered {statuses[0]} for {repositories[0]}")


def _torch_files(names: Iterable[str]) -> list[str]:
    """List what sentence-transformers reads, with the weights last and in one format only."""
    paths = [path for path in map(PurePosixPath, names) if path.parts[0] not in _OTHER_FORMATS]
    safe_pattern, pickled_pattern = TORCH_WEIGHTS
    weights = [path for path in paths if path.match(safe_pattern)]
    safe_folders = {path.parent for path in weights}
    weights += [
        path for path in paths if path.match(pickled_pattern) and path.parent not in safe_folders
    ]
    if not weights:
        raise DownloadError("it has no weights for PyTorch")
    # The weights at the top mark the model as present, so those of its modules come before them.
    weights.sort(key=lambda path: -len(path.parts))
    settings = [path for path in paths if path.suffix in _TORCH_SETTINGS]
    return [str(path) for path in settings + weights]


def _is_intact(path: Path, etag: str, wanted_size: int | None) -> bool:
    """Check a file by the hub's tag, which is a large file's SHA-256 or a small one's git id."""
    size = path.stat().st_size
    if len(etag) == 64:
        digest = hashlib.sha256()
    elif len(etag) == 40:
        digest = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    else:
        return wanted_size in (size, None)  # A mirror may have tags of its own.
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == etag


def _chosen_seconds() -> float | None:
    """Give the wait that the user has set, if any."""
    setting = os.environ.get("ALIAS_TUI_HUB_TIMEOUT")
    if not setting:
        return None
    try:
        seconds = float(setting)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _MAX_SECONDS:
        raise EncoderError(
            f"ALIAS_TUI_HUB_TIMEOUT must be seconds, above 0 and up to {_MAX_SECONDS}, "
            f"not {setting!r}."
        )
    return seconds
