"""A screen with a list of proposed aliases, and beside it what the selected one does."""

import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import ModalScreen

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.evaluation.flips import Flip
from alias_tui.model.way import FIELDS, Alias, Field
from alias_tui.tui.content import BAD, DIM, GOOD, LABEL, bold, hanging, joined, line, lines
from alias_tui.tui.figures import flip_change, flip_turn
from alias_tui.tui.session import Session
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import TextLines, WrappedText
from alias_tui.tui.widgets.virtual_list import Draw, Heading, VirtualList

Row = TypeVar("Row")
Answer = TypeVar("Answer")

_MOST_LINES_OF_A_TURN = 2


class ChoiceScreen(ModalScreen[Answer | None], Generic[Row, Answer]):
    DEFAULT_CSS = """
    ChoiceScreen { layout: vertical; }
    ChoiceScreen #summary, ChoiceScreen #remark { padding: 0 1; }
    ChoiceScreen #summary { max-height: 6; }
    ChoiceScreen #remark { max-height: 3; }
    ChoiceScreen #panes, ChoiceScreen .pane { height: 1fr; width: 1fr; }
    ChoiceScreen #effect-pane { height: 1.2fr; }
    ChoiceScreen #proposed-alias { max-height: 55%; padding: 0 1; }
    ChoiceScreen.-wide #panes { layout: horizontal; }
    ChoiceScreen.-wide #effect-pane { height: 1fr; }
    ChoiceScreen.-tall #summary { max-height: 9; }
    ChoiceScreen.-tall #proposed-alias { margin-bottom: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", show=False)]

    def __init__(self, session: Session, draw: Draw[Row], key: Callable[[Row], Hashable]) -> None:
        super().__init__()
        self.session = session
        self.summary = WrappedText("summary")
        self.remark = WrappedText("remark")
        self.keys = TextLines()
        self.list = VirtualList(draw, "choices", key=key)
        self.list_pane = Pane(self.list)
        self._alias = WrappedText("proposed-alias")
        self._flips = VirtualList(self._draw_flip, "flips", key=id)
        self._effect_pane = Pane(self._alias, self._flips, id="effect-pane")
        self._way = ""
        self._shown: Hashable = None

    def compose(self) -> ComposeResult:
        yield self.summary
        yield Container(self.list_pane, self._effect_pane, id="panes")
        yield from (self.remark, self.keys)

    def show_selected(self) -> None:
        """Show what the row under the cursor does, by calling `show_effect`."""
        raise NotImplementedError

    def show_effect(
        self,
        way: str,
        aliases: tuple[Alias, Alias] | None = None,
        flips: Sequence[Flip] = (),
        empty: str = "",
        subtitle: Content | str = "",
    ) -> None:
        """Show an alias before and after, with the turns that it fixes and costs."""
        is_new = self._shown != (way, aliases)
        self._way, self._shown = way, (way, aliases)
        self._effect_pane.set_titles(way, subtitle)
        self._alias.show(_alias_diff(*aliases) if aliases else Content())
        rows: list[Flip | Heading] = []
        for title, is_cost in (("costs", True), ("fixes", False)):
            group = [flip for flip in flips if flip.worth and flip.is_cost == is_cost]
            if group:
                rows += [Heading(f"{title} ({len(group):,})"), *sorted(group, key=_order)]
        self._flips.fill(rows, empty, reset=is_new)

    def show_error(self, error: Exception) -> None:
        self.remark.show(line((str(error), BAD)))

    @on(VirtualList.Moved, "#choices")
    def _follow_cursor(self) -> None:
        self.remark.show(Content())
        self.show_selected()

    def _draw_flip(self, flip: Flip, width: int, may_wrap: bool) -> list[Content]:
        text = flip_turn(flip)
        if flip.way != self._way:
            text = f"for {flip.way.rpartition('/')[2]}: {text}"
        most_lines = _MOST_LINES_OF_A_TURN if may_wrap else 1
        return hanging(line(flip_change(flip)), text, width, most_lines)


def _order(flip: Flip) -> tuple[bool, int, float, str]:
    """Put real turns first, and the highest scores. Scores that read alike go by their text."""
    return not flip.role.is_reviewed, flip.role, -round(flip.before, 3), flip.turn.text


def _alias_diff(before: Alias, after: Alias) -> Content:
    """Show both fields, a changed one first, so that a short pane hides only what stays."""
    edit = AliasEdit.of(before, after)
    fields = sorted(FIELDS, key=lambda field: before[field] == after[field])
    return lines(line((f"{field} ", LABEL), _field_diff(edit, field)) for field in fields)


def _field_diff(edit: AliasEdit, field: Field) -> Content:
    words = (word for word in edit.words if word.field == field)
    parts = []
    for (is_on, is_added), run in itertools.groupby(words, lambda w: (w.is_on, w.is_added)):
        texts = [word.text for word in run]
        if is_added:
            parts.append(line((f"+{' '.join(texts)}", f"underline {bold(GOOD)}")))
        else:
            parts += [line(text if is_on else (f"✗{text}", f"strike {BAD}")) for text in texts]
    return joined(" ", parts) if parts else line(("empty", DIM))
