"""Fetching a model's missing and damaged files from the hub.

The hub's client retries for minutes, has requests with no timeout at all, and cannot be cancelled.
So it runs in a process of its own, `download_process`, which ends when nothing more arrives.
"""

import contextlib
import math
import os

from alias_tui.embedding import hub_cache
from alias_tui.embedding.child import Child
from alias_tui.embedding.encoder import EncoderError, Report
from alias_tui.embedding.weights import Weights

# Silence from the start means no network. Once the hub has answered, it is worth waiting for.
_SECONDS_TO_ANSWER = 10.0
_SECONDS_OF_SILENCE = 60.0
_LONGEST_WAIT = 86_400


class DownloadError(Exception):
    """The message is the cause alone."""


def download(weights: Weights, name: str, report: Report) -> None:
    assert weights.repository
    root = weights.folder.parents[2] if weights.folder else hub_cache.roots()[0]
    revision = weights.folder.name if weights.folder else "main"
    to_answer, of_silence = _waits()
    report(f"downloading {name}: connecting")
    child = Child(
        "alias_tui.embedding.download_process",
        *map(str, (root, weights.repository, revision, weights.backend, to_answer, of_silence)),
        # Xet writes to the disk so seldom that a slow line would look like a dead one.
        HF_HUB_DISABLE_XET="1",
        HF_HUB_DISABLE_TELEMETRY="1",
        # Longer than our own wait, which alone decides when to give up.
        HF_HUB_ETAG_TIMEOUT=str(math.ceil(of_silence) + 1),
        HF_HUB_DOWNLOAD_TIMEOUT=str(math.ceil(of_silence) + 1),
    )
    try:
        for size in child.output:
            if int(size):
                report(f"downloading {name}: {int(size) / 1e6:.0f} MB so far")
        if child.process.wait():
            raise DownloadError(child.cause_of_death())
    finally:
        child.stop()


def _waits() -> tuple[float, float]:
    given = os.environ.get("ALIAS_TUI_HUB_TIMEOUT")
    if not given:
        return _SECONDS_TO_ANSWER, _SECONDS_OF_SILENCE
    with contextlib.suppress(ValueError):
        if 0 < float(given) <= _LONGEST_WAIT:
            return float(given), float(given)
    raise EncoderError(
        f"ALIAS_TUI_HUB_TIMEOUT must be seconds, above 0 and up to {_LONGEST_WAIT}, not {given!r}."
    )
