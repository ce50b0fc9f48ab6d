"""The view of the stored reviews, in which they are changed, removed and shared."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.project.reviewing import SharingProposal, review_id, review_row
from alias_tui.text import counted, listed
from alias_tui.tui.content import DIM, KEY, WARN, Part, bold, line, lines
from alias_tui.tui.replay.dialogs import Field, TextDialog
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.rows import estimate_line, review_lines
from alias_tui.tui.replay.view import ReplayView
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, work


class StoredView(ReplayView):
    NEEDS_REPLAY = False
    FILTERS = "the turns, the ways that they name, and the words private and shared"
    HELP = (
        "A review is private until you share it: it is kept outside the repository, where only "
        "you can read it. Sharing moves it into the repository, so that others and the gate in CI "
        "count it too. You see all of its text first, and one that may hold a secret is withheld."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        action("x,delete", "remove", "remove", "Remove the review"),
        action("s", "share_one", "share", "Share the review, by moving it into the repository"),
        action("a", "share_listed", "share all", "Share all the reviews that are listed"),
    ]

    def __init__(self, session: Session, feed: ReplayFeed) -> None:
        super().__init__(session, feed)
        self._reviews = VirtualList(self._draw_review, key=lambda review: review.turn)
        self._estimate = TextLines()
        self._pane = Pane(self._reviews, self._estimate)
        self._listed: list[Review] = []

    def compose(self) -> ComposeResult:
        yield self._pane

    def current_turn(self) -> Turn | None:
        return self._reviews.current.turn if self._reviews.current else None

    def show(self) -> None:
        reviews = self.state.workspace.review_of.values()
        self._listed = [
            review
            for review in reversed(reviews)
            if self.passes_filter(
                review.turn.headline, _where_kept(review), *review.named_ways, *(review.wrong or ())
            )
        ]
        self._reviews.fill(
            self._listed,
            self.empty_text("There are no reviews yet. Press r to judge some real turns."),
            reset=not self._reviews.has_been_moved,
        )
        shared = sum(review.is_shared for review in reviews)
        counts = f"{len(reviews) - shared:,} private · {shared:,} shared"
        layout = self.state.workspace.layout
        if layout.reviews_override:
            counts = f"{len(reviews):,} in {layout.short(layout.reviews_override)}"
        title = f"{len(self._listed):,} of the reviews" if self.filter_text else "Reviews"
        self._pane.set_titles(f"{title}, the latest first", counts)
        if self.state.is_scored:
            estimate = self.state.project.traffic_estimate()
            self._estimate.show(estimate_line(estimate) if reviews else line())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._reviews.current is not None

    @work(group="remove")
    async def action_remove(self) -> None:
        review = self._reviews.current
        if review:
            self._reviews.has_been_moved = True
            change = self.session.project.remove_reviews([review])
            await self.session.apply(change, "Removed the review.")

    def action_share_one(self) -> None:
        self._share(list(filter(None, [self._reviews.current])))

    def action_share_listed(self) -> None:
        self._share(self._listed)

    @work(group="share", exclusive=True)
    async def _share(self, chosen: Sequence[Review]) -> None:
        project, turns = self.session.project, {review.turn for review in chosen}
        # A drafted move renames ways in the listed reviews, and what is shared names saved ways.
        reviews = [review for review in project.saved.workspace.reviews if review.turn in turns]
        self.session.tell("Looking for secrets…", DIM)
        proposal = await in_thread(lambda: project.share_reviews(reviews), holds_keys=True)
        self.session.tell("")
        if not proposal.shared:
            raise UserError(_withheld_text(proposal) or "That is shared already.")
        path = project.layout.short(project.layout.shared_reviews)
        lead: list[Part] = [
            (f"Anyone who can read the repository will see all of this, in {path}.", bold(WARN)),
            *filter(None, [_withheld_text(proposal)]),
        ]
        count = counted(len(proposal.shared), "review")
        fields = [field for review in proposal.shared for field in _shared_fields(review)]
        dialog = TextDialog(f"Share {count}?", fields, {"y": f"share {count}"}, lines(lead))
        if await self.session.ask(dialog):
            await self.session.apply(proposal.change, f"Moved {count} into {path}.")

    def _draw_review(self, review: Review, width: int, may_wrap: bool) -> list[Content]:
        workspace = self.state.workspace
        lead = line((f"{_where_kept(review):8}", KEY if review.is_shared else DIM))
        # Who can read a file that was named with --reviews is not known.
        is_stored = workspace.layout.reviews_override is None
        return review_lines(lead if is_stored else line(), review, workspace, width)


def _where_kept(review: Review) -> str:
    return "shared" if review.is_shared else "private"


def _withheld_text(proposal: SharingProposal) -> str:
    if not proposal.withheld:
        return ""
    reasons = [f"{review_id(review)} ({', '.join(kinds)})" for review, kinds in proposal.withheld]
    count = counted(len(reasons), "review")
    return f"Withheld, as there may be a secret in {count}: {listed(reasons, 3)}."


def _shared_fields(review: Review) -> list[Field]:
    """Give every key of a review as it will be written, and then a blank line."""
    fields = [
        (key, ", ".join(map(str, value)) if isinstance(value, list) else str(value))
        for key, value in review_row(review).items()
        if value
    ]
    return [*fields, ("", "")]
