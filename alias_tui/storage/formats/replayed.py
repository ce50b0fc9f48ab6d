"""The private record of which transcripts were last replayed in a workspace."""

import json
from dataclasses import dataclass
from pathlib import Path

from alias_tui.model.layout import Layout
from alias_tui.storage import places
from alias_tui.storage.files.json_text import parse_versioned, validated
from alias_tui.storage.files.reading import read_text
from alias_tui.storage.files.writing import locked, replace_file

VERSION = 1


@dataclass(frozen=True)
class TranscriptSource:
    """Where transcripts are read from. With no paths, they are those of the project."""

    paths: tuple[str, ...] = ()
    all_projects: bool = False


def read_replayed(layout: Layout) -> TranscriptSource | None:
    path = _record_path(layout)
    if not path.exists():
        return None
    text = read_text(path)
    document = parse_versioned(text, path, VERSION)
    return validated(document, TranscriptSource, text, path, "is not a record of a replay")


def write_replayed(layout: Layout, source: TranscriptSource) -> None:
    path = _record_path(layout)
    places.make_private_dir(path.parent)
    with locked([path.parent]):
        replace_file(
            path, json.dumps({"version": VERSION, **vars(source)}).encode(), is_private=True
        )


def _record_path(layout: Layout) -> Path:
    return layout.private_reviews.with_name("replayed.json")
