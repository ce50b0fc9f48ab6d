"""Where a project's files are, and which engine it is scored for."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ProjectOptions:
    """Each field is the flag of the same name, which docs/commands.md describes."""

    root: Path = Path()
    ways: tuple[Path, ...] = ()
    installed: bool = False
    probes: Path | None = None
    evidence: tuple[Path, ...] = ()
    panel: Path | None = None
    reviews: Path | None = None
    cache_dir: Path | None = None
    matcher: str | None = None
    model: str | None = None
    lane: str | None = None
    calibration: tuple[float, float] | None = None
    manifest: Path | None = None
