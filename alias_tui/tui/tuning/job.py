"""What the queue searches for: the edits of some ways, or those that fix one turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from alias_tui.authoring.tuning.suggestion import WayTuning
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.project.tuning import TakenTunings
from alias_tui.tui.workers import stop_if_cancelled


@dataclass
class TuningJob:
    """Every method blocks, so it is called in a thread."""

    title: str
    ways: Sequence[str]

    def search(self, project: Project, ways: Sequence[str]) -> Iterator[WayTuning]:
        return project.tune(ways, stop_if_cancelled)

    def take(self, project: Project, tunings: Sequence[WayTuning]) -> TakenTunings:
        return project.take_tunings(tunings)


@dataclass
class FixingJob(TuningJob):
    turn: Turn
    is_private: bool
    should_fire: bool | None = None  # The first search sets this to the opposite of today's fire.

    def search(self, project: Project, ways: Sequence[str]) -> Iterator[WayTuning]:
        (way,) = ways
        if self.should_fire is None:
            self.should_fire = not project.scores.reading(way, self.turn).fires
        yield project.fix_turn(
            way,
            self.turn,
            should_fire=self.should_fire,
            is_private=self.is_private,
            checkpoint=stop_if_cancelled,
        )

    def take(self, project: Project, tunings: Sequence[WayTuning]) -> TakenTunings:
        return project.take_fix(*tunings)
