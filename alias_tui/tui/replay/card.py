"""A card shows one turn with what fires on it, and takes the author's judgement of each fire."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from alias_tui.evaluation.traffic.review_queue import ReviewCard
from alias_tui.model.review import Judgement, Review
from alias_tui.model.turn import Turn
from alias_tui.text import shortened
from alias_tui.tui.content import DIM, KEY, LABEL, Part, bold, fitted, fitted_id, hanging, line
from alias_tui.tui.dialogs import Dialog
from alias_tui.tui.replay.dialogs import TextDialog, WayPicker, turn_fields
from alias_tui.tui.replay.rows import MARKS
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.widgets.virtual_list import Heading, VirtualList
from alias_tui.tui.workers import work

_HEIGHT_FOR_MORE_TEXT = 36
_MOST_ID_WIDTH = 36


@dataclass(eq=False)
class MarkedCard:
    """A card with the marks that the author has made on it, which are not yet stored."""

    card: ReviewCard
    marks: list[tuple[str, Judgement]] = field(default_factory=list)

    @property
    def review(self) -> Review:
        review = self.card.review
        for way, judgement in self.marks:
            review = review.with_judgement(way, judgement)
        return review


class _WayRow(NamedTuple):
    way: str
    fires: bool
    rule: str = ""  # This is empty for a fire by the alias alone.
    chunk: str = ""


class CardView(Widget):
    DEFAULT_CSS = "CardView { height: 1fr; #card-turn { margin-bottom: 1; } }"
    BINDINGS: ClassVar[list[BindingType]] = [
        action("1", "mark('wanted')", "wanted", "Mark the way as wanted here, and go on"),
        action("2", "mark('acceptable')", "acceptable", "Mark it as acceptable, and go on"),
        action("0", "mark('wrong')", "wrong", "Mark it as wrong, and go on"),
        action("enter,space", "finish", "rest wrong", "Mark the other fires as wrong, and store"),
        action("w", "add_way", "add way", "Add a way that should have fired"),
        action("u", "unmark", None, "Take back the last mark"),
        action("z", "read", None, "Read the whole turn, with what came before it"),
    ]

    @dataclass
    class Finished(Message):
        marked: MarkedCard
        review: Review

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.marked: MarkedCard | None = None
        self._text = TextLines("card-turn")
        self._ways = VirtualList(self._draw_way, key=lambda row: row.way)
        self._id_width = 0

    def compose(self) -> ComposeResult:
        yield from (self._text, self._ways)

    @property
    def current_way(self) -> str | None:
        return self._ways.current and self._ways.current.way

    def show(self, marked: MarkedCard | None, empty: str = "") -> None:
        earlier, self.marked = self.marked, marked
        is_new = marked is not earlier
        items = _rows_of(marked) if marked else []
        ways = [row.way for row in items if isinstance(row, _WayRow)]
        self._id_width = min(_MOST_ID_WIDTH, max(map(len, ways), default=0))
        self._ways.fill(items, empty, reset=is_new)
        if is_new and marked and marked.review.undecided:
            self._ways.select(marked.review.undecided[0])
        self._text.show(self._draw_turn)
        if (earlier is None) != (marked is None):  # Refreshing the bindings rebuilds the footer.
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave `u` to the app once there is no mark, so that it undoes the last stored review."""
        return self.marked is not None and (action != "unmark" or bool(self.marked.marks))

    def action_mark(self, judgement: Judgement) -> None:
        marked, row = self.marked, self._ways.current
        if marked is None or row is None:
            return
        before = list(marked.marks)
        if row.fires or judgement != "wrong" or row.way in marked.review.named_ways:
            marked.marks.append((row.way, judgement))
        review = marked.review
        # A way that is added to the fires leaves the card open, as it may not be the only one.
        if not review.undecided and (row.fires or judgement == "wrong"):
            marked.marks = before  # An undo of the stored review brings the card back as it was.
            self.post_message(self.Finished(marked, review))
            return
        self.show(marked)
        if review.undecided:
            self._ways.select(review.undecided[0])

    def action_finish(self) -> None:
        if self.marked:
            self.post_message(self.Finished(self.marked, self.marked.review.with_the_rest_wrong()))

    def action_unmark(self) -> None:
        if self.marked:
            way, _ = self.marked.marks.pop()
            self.show(self.marked)
            self._ways.select(way)

    @work(group="add way")
    async def action_add_way(self) -> None:
        marked = self.marked
        if marked is None:
            return
        nearest = [reading.way for reading in marked.card.candidates]
        way = await self._session.ask(WayPicker(self._session.state.workspace, nearest))
        if way:
            marked.marks.append((way, "wanted"))
            self.show(self.marked)
            self._ways.select(next(iter(marked.review.undecided), way))

    def action_read(self) -> None:
        if self.marked:
            fields = turn_fields(self.marked.card.review.turn)
            self.app.push_screen(TextDialog("The whole turn", fields))

    def _draw_turn(self, width: int, height: int) -> list[Part]:
        is_roomy = self.app.size.height >= _HEIGHT_FOR_MORE_TEXT
        return _turn_text(self.marked.card.review.turn, width, is_roomy) if self.marked else []

    def _draw_way(self, row: _WayRow, width: int, may_wrap: bool) -> list[Content]:
        assert self.marked is not None
        review = self.marked.review
        is_marked = row.fires or row.way in review.named_ways
        judgement = review.judgement_of(row.way)
        mark, style = MARKS[judgement] if is_marked else (" ", "")
        way = self._session.state.workspace.every_way.get(row.way)
        id_width = min(self._id_width, width * 2 // 5)
        lead = line(
            (f"{mark} ", bold(style)),
            (fitted_id(row.way, id_width), style if is_marked and judgement else ""),
            "  ",
            (f"{shortened(row.rule, 30)}  " if row.rule else "", KEY),
        )
        description = way.alias.description if way else "No way has this id."
        drawn = [line(lead, (fitted(description, width - lead.cell_length), DIM))]
        is_whole_turn = row.chunk.casefold() == review.turn.text.strip().casefold()
        if row.chunk and not is_whole_turn and row == self._ways.current:
            drawn.append(line(("    on ", LABEL), (fitted(f"“{row.chunk}”", width - 7), DIM)))
        return drawn


class CardDialog(Dialog[Review]):
    """This dialog reviews one chosen turn, or changes its stored review."""

    DEFAULT_CSS = "CardDialog CardView { height: 70vh; }"

    def __init__(self, session: Session, card: ReviewCard) -> None:
        keys = {"1": "wanted", "2": "acceptable", "0": "wrong", "w": "add", "enter": "rest wrong"}
        super().__init__("Review this turn", keys)
        self._card_view, self._marked = CardView(session), MarkedCard(card)

    def body(self) -> Iterable[Widget]:
        return [self._card_view]

    def on_mount(self) -> None:
        self._card_view.show(self._marked)

    @on(CardView.Finished)
    def _answer(self, message: CardView.Finished) -> None:
        message.stop()
        self.dismiss(message.review)


def _rows_of(marked: MarkedCard) -> list[_WayRow | Heading]:
    card = marked.card
    fires = [
        _WayRow(
            ruling.way,
            True,
            "" if ruling.rule == "alias" else ruling.rule,
            (ruling.reading.chunk or "") if ruling.reading and ruling.fires else "",
        )
        for ruling in card.fires
    ]
    fired = {row.way for row in fires}
    others = dict.fromkeys(
        (*(reading.way for reading in card.candidates), *marked.review.named_ways)
    )
    silent = [_WayRow(way, False) for way in others if way not in fired]
    if not fires:
        return [Heading("Nothing fires. Mark any way that should, and press enter."), *silent]
    return [Heading("These fire"), *fires, Heading("These do not fire"), *silent]


def _turn_text(turn: Turn, width: int, is_roomy: bool) -> list[Part]:
    """Show the end of what came before a turn, and then the start of the turn itself."""
    context_lines, text_lines = (5, 10) if is_roomy else (2, 3)
    rows: list[Part] = []
    if turn.context:
        lead = line(("after ", LABEL))
        # Wrapping wastes the end of each line, so a little less is taken than would fit.
        room = max(1, (width - lead.cell_length - 8) * context_lines)
        context = " ".join(turn.context[-2 * room :].split())
        ending = context if len(context) <= room else f"…{context[-room:]}"
        rows += hanging(lead, ending, width, context_lines, DIM)
    sign = line(("$ " if turn.is_command else "> ", bold(KEY)))
    rows += hanging(sign, turn.text, width, text_lines, "bold")
    if turn.description:
        rows += hanging(line(("# ", DIM)), turn.description, width, 1, DIM)
    return rows
