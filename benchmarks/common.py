"""What the benchmarks share: a scratch copy of the workspace, and the time of one encode."""

import contextlib
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from alias_tui.storage.workspace import Workspace
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import Model


@contextlib.contextmanager
def scratch_copy(source: Path) -> Iterator[Path]:
    """With a cache and drafts of its own, so that a run starts cold and leaves nothing."""
    with tempfile.TemporaryDirectory(prefix="alias-tui-benchmark-") as folder:
        root = Path(folder, "workspace")
        for path in filter(Path.is_file, source.rglob("*")):
            (copy := root / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        os.environ["ALIAS_TUI_CACHE"] = str(Path(folder, "cache"))
        os.environ["ALIAS_TUI_STATE"] = str(Path(folder, "state"))
        yield root


def encode_seconds(workspace: Workspace) -> float:
    """The median time to encode one of the workspace's aliases by itself."""
    encoder, times = load_encoder(Model.choose(), lambda status: None), []
    for way in workspace.ways.values():
        start = time.perf_counter()
        encoder.encode([way.alias.text])
        times.append(time.perf_counter() - start)
    return statistics.median(times)
