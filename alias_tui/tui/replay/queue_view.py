"""The view that offers one real turn after another for review."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from alias_tui.evaluation.traffic.replay import Replay
from alias_tui.evaluation.traffic.review_queue import CardReason
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.text import counted
from alias_tui.tui.content import line
from alias_tui.tui.replay.card import CardView, MarkedCard
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.rows import estimate_line, review_lines
from alias_tui.tui.replay.view import ReplayView
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import work

_CARDS_A_ROUND = 9
_FEWEST_IN_HAND = 4  # The next round is fetched while these are judged, so that no key waits.
_ENOUGH_TO_TUNE = 20
_ANSWERS_TITLE = "Your answers, the latest first"
_TITLES: dict[CardReason, str] = {
    "teaches": "A turn that teaches much",
    "random": "A turn drawn at random",
    "unjudged": "A reviewed turn, with fires that you have not judged",
    "chosen": "A chosen turn",
}


@dataclass(eq=False)
class _Question:
    """Whether a card is answered is read from the stored reviews, so an undo opens it again."""

    marked: MarkedCard
    stored_before: Review | None
    is_being_written: bool = False
    is_skipped: bool = False

    @property
    def turn(self) -> Turn:
        return self.marked.card.review.turn


class QueueView(ReplayView):
    HELP = (
        "Say of each fire whether the way is wanted on this turn, acceptable or wrong. The review "
        "is stored privately when its last fire is marked, and then no other way should fire "
        "there. Most fires are wrong, so mark the right ones and press enter. One turn in three is "
        "drawn at random, and the estimates are made from those alone. Press S to tune from them."
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    QueueView {
        layout: horizontal;
        #card-pane { width: 3fr; }
        #answers { width: 2fr; }
    }
    .-narrow QueueView #answers { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        action("n", "skip", "skip", "Skip this turn, which then counts neither way"),
        action("u", "unskip", None, "Go back to the turn that was skipped"),
    ]

    def __init__(self, session: Session, feed: ReplayFeed) -> None:
        super().__init__(session, feed)
        self._card = CardView(session)
        self._estimate = TextLines()
        self._card_pane = Pane(self._card, self._estimate, id="card-pane")
        self._answers = VirtualList(
            self._draw_answer, "answers", key=lambda review: review.turn, title=_ANSWERS_TITLE
        )
        self._questions: list[_Question] = []
        self._replay: Replay | None = None  # The open cards were made for this replay.
        self._fetching: Literal["ahead", "awaited"] | None = None
        self._is_exhausted = False

    def compose(self) -> ComposeResult:
        yield from (self._card_pane, self._answers)

    def current_way(self) -> str | None:
        return None if self._answers.has_focus else self._card.current_way

    def current_turn(self) -> Turn | None:
        if self._answers.has_focus:
            return self._answers.current.turn if self._answers.current else None
        return self._card.marked.card.review.turn if self._card.marked else None

    def clear(self) -> None:
        super().clear()
        self._questions, self._replay = [], None
        self._card.show(None)

    def show(self) -> None:
        comparison = self.feed.comparison
        if comparison and self.feed.is_current:
            if comparison.after is not self._replay:
                self._start_again(comparison.after)
            self._keep_cards_in_hand(comparison.after)
        question = next(iter(self._open_questions()), None)
        empty = "Choosing the turns that teach most…"
        if self._is_exhausted:
            empty = "Every turn is reviewed or skipped, or nearly repeats one that is."
        self._card.show(question.marked if question else None, empty)

        reviews = self.session.project.workspace.review_of
        answers = [
            reviews[asked.turn]
            for asked in reversed(self._questions)
            if asked.turn in reviews and self._is_answered(asked)
        ]
        hint = "Your answers are listed here. Press tab and then enter to change one."
        self._answers.fill(answers, hint, reset=not self._answers.has_focus)
        progress = f"{len(answers):,} judged now · {counted(len(reviews), 'review')} stored"
        if len(answers) >= _ENOUGH_TO_TUNE:
            progress += " · S tunes the aliases from them"
        title = _TITLES[question.marked.card.reason] if question else "Review"
        self._card_pane.set_titles(title, progress)
        if self.state.is_scored:
            self._estimate.show(estimate_line(self.state.project.traffic_estimate()))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "unskip":
            last = self._last_closed()
            return last is not None and last.is_skipped
        return self._card.marked is not None and not self._answers.has_focus

    def action_skip(self) -> None:
        self._open_questions()[0].is_skipped = True
        self.show()

    def action_unskip(self) -> None:
        last = self._last_closed()
        if last:
            last.is_skipped = False
            self.show()

    @on(CardView.Finished)
    def _store(self, message: CardView.Finished) -> None:
        question = next(asked for asked in self._questions if asked.marked is message.marked)
        question.is_being_written = True
        self._write(question, message.review)
        self.show()

    @work(group="store")
    async def _write(self, question: _Question, review: Review) -> None:
        is_written = False
        try:
            change = self.session.project.store_reviews([review])
            is_written = bool(await self.session.apply(change))
        finally:
            question.is_being_written = False
            # The answer may change nothing that is stored, as where only a drafted way fired.
            question.is_skipped = is_written and not self._is_answered(question)
            self.show()

    def _keep_cards_in_hand(self, replay: Replay) -> None:
        """Fetch ahead. If the cards run out first, fetch again in a way that holds the keys."""
        in_hand = len(self._open_questions())
        if self._is_exhausted or in_hand >= _FEWEST_IN_HAND:
            return
        if self._fetching is None or (self._fetching == "ahead" and not in_hand):
            self._fetching = "ahead" if in_hand else "awaited"
            self._fetch(replay)

    @work(group="fetch", exclusive=True)
    async def _fetch(self, replay: Replay) -> None:
        project = self.feed.project
        asked_turns = {asked.turn for asked in self._questions}
        cards = await self.feed.compute(
            lambda: project.next_reviews(replay, _CARDS_A_ROUND, asked_turns),
            holds_keys=self._fetching == "awaited",
        )
        reviews = project.workspace.review_of
        self._questions += [
            _Question(MarkedCard(card), reviews.get(card.review.turn)) for card in cards
        ]
        self._fetching, self._is_exhausted = None, not cards
        self.show()

    @work(group="refresh", exclusive=True)
    async def _refresh(self, marked: MarkedCard) -> None:
        project = self.feed.project
        marked.card = await self.feed.compute(
            lambda: project.refreshed_card(marked.card), holds_keys=True
        )
        self.show()

    def _start_again(self, replay: Replay) -> None:
        """Drop the cards that were made for other aliases or turns, but keep the one on screen."""
        unanswered = self._open_questions()
        self._questions = [asked for asked in self._questions if asked not in unanswered[1:]]
        self._replay, self._fetching, self._is_exhausted = replay, None, False
        if unanswered:
            self._refresh(unanswered[0].marked)

    def _is_answered(self, question: _Question) -> bool:
        stored = self.session.project.workspace.review_of.get(question.turn)
        return stored != question.stored_before

    def _is_open(self, question: _Question) -> bool:
        return not (question.is_skipped or question.is_being_written or self._is_answered(question))

    def _open_questions(self) -> list[_Question]:
        return list(filter(self._is_open, self._questions))

    def _last_closed(self) -> _Question | None:
        closed = (asked for asked in reversed(self._questions) if not self._is_open(asked))
        return next(closed, None)

    def _draw_answer(self, review: Review, width: int, may_wrap: bool) -> list[Content]:
        return review_lines(line(), review, self.state.workspace, width)
