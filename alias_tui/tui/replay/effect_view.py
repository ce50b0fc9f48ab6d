"""The view of the real turns that the draft starts and stops."""

from collections import Counter
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content

from alias_tui.evaluation.traffic.comparison import ReplayComparison
from alias_tui.model.turn import Turn
from alias_tui.text import counted
from alias_tui.tui.content import BAD, DIM, GOOD, bold, line
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.rows import flips_text, repeats, turn_lines
from alias_tui.tui.replay.view import ReplayView
from alias_tui.tui.session import Session
from alias_tui.tui.widgets.virtual_list import Heading, VirtualList


class _Flip(NamedTuple):
    way: str
    starts: bool
    is_semantic: bool
    turn: Turn


class EffectView(ReplayView):
    FILTERS = "the turns and the ways' ids"
    HELP = (
        "These are the replayed turns that start or stop firing a way if the draft is saved. Ways "
        "compete and the bar is refitted, so an edit of one way can move others. What your reviews "
        "count as a loss comes first: a wanted fire that stops, or a wrong one that starts."
    )

    def __init__(self, session: Session, feed: ReplayFeed) -> None:
        super().__init__(session, feed)
        self._flips = VirtualList(self._draw_flip, title="")
        self._counts = Counter[_Flip]()
        self._counted: ReplayComparison | None = None

    def compose(self) -> ComposeResult:
        yield self._flips

    def current_way(self) -> str | None:
        return self._flips.current and self._flips.current.way

    def current_turn(self) -> Turn | None:
        return self._flips.current and self._flips.current.turn

    def show(self) -> None:
        comparison = self.feed.comparison
        if comparison is None:
            return
        if comparison is not self._counted:
            self._counted = comparison
            self._counts = Counter(
                _Flip(flip.way, flip.starts, flip.is_semantic, flip.logged.turn)
                for flip in comparison.flips
            )
        sections: dict[tuple[str, bool, bool], list[_Flip]] = {}
        for flip, _ in self._counts.most_common():
            if self.passes_filter(flip.way, flip.turn.text):
                sections.setdefault((flip.way, flip.starts, flip.is_semantic), []).append(flip)

        def losses_and_size(flips: list[_Flip]) -> tuple[bool, int]:
            size = sum(self._counts[flip] for flip in flips)
            return any(self._gain(flip) < 0 for flip in flips), size

        items: list[_Flip | Heading] = []
        for flips in sorted(sections.values(), key=losses_and_size, reverse=True):
            first, size = flips[0], losses_and_size(flips)[1]
            verb = "starts" if first.starts else "stops"
            rule = "" if first.is_semantic else " by its regex"
            items.append(Heading(f"{first.way} {verb} firing{rule} on {counted(size, 'turn')}"))
            items += sorted(flips, key=lambda flip: self._gain(flip) >= 0)
        has_draft = bool(self.feed.project.draft)
        empty = "The draft starts and stops nothing on these turns."
        if not has_draft:
            empty = "There is no draft. Edit a way, and the real turns that change are listed here."
        self._flips.fill(items, self.empty_text(empty))
        self._flips.set_titles("The draft's effect", flips_text(comparison) if has_draft else "")

    def _gain(self, flip: _Flip) -> int:
        """Give 1 if a review makes a flip a gain, -1 if a loss, and otherwise 0."""
        review = self.state.workspace.review_of.get(flip.turn)
        if review is None or flip.way in (*review.acceptable, *review.undecided):
            return 0
        return 1 if (flip.way in review.wanted) == flip.starts else -1

    def _draw_flip(self, flip: _Flip, width: int, may_wrap: bool) -> list[Content]:
        review, count = self.state.workspace.review_of.get(flip.turn), self._counts[flip]
        judgement = (review.judgement_of(flip.way) or "not judged") if review else ""
        style = {1: GOOD, -1: bold(BAD), 0: DIM}[self._gain(flip)]
        lead = line(repeats(count), (f" {judgement:11}", style))
        return turn_lines(lead, flip.turn, width, may_wrap)
