"""Reading and replaying transcripts, for the commands `replay` and `review`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from alias_tui.cli.output import ProgressLine, note_all
from alias_tui.errors import UserError
from alias_tui.evaluation.traffic.replay import TrafficIndex
from alias_tui.project import Project
from alias_tui.project.reviewing import TranscriptSource, traffic_notes


def named_source(arguments: Namespace) -> TranscriptSource:
    if arguments.paths and arguments.all_projects:
        raise UserError("Give either PATHs or --all-projects.")
    return TranscriptSource(tuple(arguments.paths), arguments.all_projects)


def read_traffic(project: Project, source: TranscriptSource) -> TrafficIndex:
    """Read transcripts, and say what was skipped and why."""
    index = project.read_traffic(source)
    note_all(traffic_notes(index.traffic))
    return index


@contextmanager
def resumable_progress() -> Iterator[ProgressLine]:
    """Count the turns of a replay, and answer Ctrl-C with how to go on."""
    with ProgressLine("Replayed", "distinct turns, the newest first") as progress:
        try:
            yield progress
        except KeyboardInterrupt:
            extent = (
                f" after {progress.done:,} of {progress.total:,} turns" if progress.total else ""
            )
            raise UserError(
                f"The replay was stopped{extent}. What was embedded is kept, so the same command "
                "goes on from there."
            ) from None
