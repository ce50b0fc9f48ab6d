"""What the benchmarks share: a scratch workspace, the time of one encode, and a printed table."""

import contextlib
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import Model
from alias_tui.model.workspace import Workspace


@contextlib.contextmanager
def scratch_copy(source: Path) -> Iterator[Path]:
    """Copy a workspace, and give it its own cache and state, so that a run starts cold."""
    with tempfile.TemporaryDirectory(prefix="alias-tui-benchmark-") as folder:
        root = Path(folder, "workspace")
        for path in filter(Path.is_file, source.rglob("*")):
            copy = root / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        os.environ["ALIAS_TUI_CACHE"] = str(Path(folder, "cache"))
        os.environ["ALIAS_TUI_STATE"] = str(Path(folder, "state"))
        yield root


def encode_seconds(workspace: Workspace) -> float:
    """Give the median time that it takes to encode one of the workspace's aliases by itself."""
    encoder, times = load_encoder(Model.choose(), lambda status: None), []
    for way in workspace.ways.values():
        start = time.perf_counter()
        encoder.encode([way.alias.text])
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headers, box=None)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=140).print(table)
