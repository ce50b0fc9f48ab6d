"""The ranked queue of bleed pairs."""

from collections.abc import Callable
from dataclasses import dataclass

from alias_tui.curation.bleed import STANDINGS, Pair, bleed_queue
from alias_tui.scoring.scores import Scores
from alias_tui.text import counted, moved
from alias_tui.tui.spans import Line, Span, fitted_id
from alias_tui.tui.state.jobs import Job
from alias_tui.tui.state.studio import AFTER_THE_PAINT, Studio
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.rows import Heading, Rows

_TONES = {"confirmed": "bad bold", "suspected": "warn", "panel": "key"}
_HEADINGS = {
    "confirmed": "Confirmed",
    "suspected": "Suspected",
    "panel": "Unlabelled panel prompts",
}

Key = tuple[str, str]


@dataclass(frozen=True)
class _Queue:
    rows: list[Pair | Heading]
    before: dict[Key, Pair]
    after: dict[Key, Pair]


class BleedQueue(Rows[Pair]):
    HELP = (
        "Each row is a count of prompts, their source, and the way that they fire. Confirmed "
        "bleed comes first. A pair that the draft mends stays, at 0, until you save."
    )

    def __init__(self, studio: Studio, moved: Callable[[], object]) -> None:
        super().__init__(self._draw_pair, "queue", key=lambda pair: pair.key, moved=moved)
        self.pane = Pane(self, id="queue-pane").set_titles("pairs")
        self.studio = studio
        self._queue = _Queue([], {}, {})
        self._built_for: Scores | None = None

    def show(self, waiting: str) -> None:
        saved, scores = self.studio.saved, self.studio.scores
        if saved is None or (scores is None and not self.items):
            self._built_for = None
            self.fill([], waiting)
        elif scores and scores is not self._built_for:
            self._built_for = scores
            self.studio.jobs.start("bleed", lambda job: _build(saved, scores, job), self._built)

    def _built(self, queue: _Queue) -> None:
        self._queue = queue
        self.fill(queue.rows, "Nothing bleeds. With no probes or panel, nothing can: see Try.")
        self.pane.set_titles(counted(len(queue.after), "pair"))
        self.studio.host.show()

    def _draw_pair(self, pair: Pair, width: int) -> list[Line]:
        sides = (self._queue.before.get(pair.key), self._queue.after.get(pair.key))
        before, after = (len(side.crossings) if side else 0 for side in sides)
        count = moved(before, after) + "!" * bool(pair.worse_than)
        room = (width - 9) // 2
        return [
            [
                Span(f"{count:>5} ", _TONES[pair.standing] if after else "good"),
                Span(fitted_id(pair.source, room), "dim"),
                Span(" → ", "dim"),
                Span(fitted_id(pair.target, room)),
            ]
        ]


def _build(saved: Scores, scores: Scores, job: Job) -> _Queue:
    """Ranked as saved, so that rows keep their places under an edit."""
    job.check(AFTER_THE_PAINT)
    before = after = {pair.key: pair for pair in bleed_queue(saved)}
    if scores is not saved:
        job.check()
        after = {pair.key: pair for pair in bleed_queue(scores)}
    pairs = sorted((after | before).values(), key=lambda pair: pair.rank)
    rows: list[Pair | Heading] = []
    for standing in STANDINGS:
        if listed := [pair for pair in pairs if pair.standing == standing]:
            rows += [Heading(f"{_HEADINGS[standing]} ({len(listed)})"), *listed]
    return _Queue(rows, before, after)
