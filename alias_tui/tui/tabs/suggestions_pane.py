"""Suggested edits, streaming in, to take, change or refuse. For all ways it is a review queue."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content

from alias_tui.authoring.suggest.advice import Advice, Step, Suggestion, refusal, taken
from alias_tui.errors import UserError
from alias_tui.storage.prompts import Prompt
from alias_tui.text import counted
from alias_tui.tui.content import (
    BAD,
    DIM,
    GOOD,
    Part,
    bold,
    fitted,
    fitted_id,
    line,
    lines,
    set_titles,
)
from alias_tui.tui.dialogs.form import FormDialog, required
from alias_tui.tui.figures import VERDICT_STYLES, flip_style, verdict
from alias_tui.tui.flows.context import Context
from alias_tui.tui.session.advice_list import AdviceList
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import VirtualList


class _Row(NamedTuple):
    advice: Advice
    suggestion: Suggestion | None  # None for the row of the whole set.


class SuggestionsPane(Vertical):
    HELP = (
        "Each edit is measured on top of those above it. y takes it into the draft, or on a way's "
        "row the whole set; e changes it first; n refuses it for good. Fixes and costs are on "
        "prompts that the search may have seen, so they flatter it: the estimate is from prompts "
        "that it did not use."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "take", "take"),
        Binding("e", "change", "change"),
        Binding("n", "refuse", "refuse"),
    ]

    def __init__(
        self,
        context: Context,
        ways: Sequence[str],
        goal: tuple[Prompt, bool] | None,
        moved_to: Callable[[str], object],
    ) -> None:
        super().__init__(classes="pane")
        self._flows, self._session = context, context.session
        self._ways, self._goal, self._moved_to = ways, goal, moved_to
        self._advice = AdviceList(context.session, self._arrived)
        self._list = VirtualList(self._draw, key=lambda row: (row[0].way, row[1] and row[1].step))
        self._details, self._foot = TextView("details"), TextView("estimate", grows=True)
        self._changed: dict[tuple[str, Step], Step] = {}

    def compose(self) -> ComposeResult:
        yield from (Horizontal(self._list, self._details), self._foot)

    def begin(self) -> None:
        self.screen.set_focus(self._list)
        self._advice.search(self._ways, self._goal)

    def close(self) -> None:
        self._advice.stop()
        self.display = False
        self.remove()

    def is_about(self, way: str | None) -> bool:
        return len(self._ways) > 1 or way in self._ways

    def show(self) -> None:
        advice, is_queue = self._advice, len(self._ways) > 1
        empty = "Searching…" if advice.is_searching else "Nothing to suggest."
        self._list.fill(list(self._rows()), empty, reset=not self._list.has_been_moved)
        row = self._list.current
        self._details.show(lines(self._detail(row)) if row else Content())
        about = row.advice if row else None if is_queue else next(iter(advice.found.values()), None)
        self._foot.show(_foot(about) if about else Content())
        title = "review queue, best gain first" if is_queue else "suggestions"
        if self._goal:
            title = f'{"make fire" if self._goal[1] else "stop"}: "{self._goal[0]}"'
        progress = (
            f"Searching… {advice.searched} of {len(self._ways)}" if is_queue else "Searching…"
        )
        set_titles(self, title, progress if advice.is_searching else "")

    def on_virtual_list_moved(self, event: VirtualList.Moved) -> None:
        event.stop()
        self._arrived()

    def action_take(self) -> None:
        advice, chosen = self._chosen()
        self._take(
            advice.way, [found.step for found in self._open(advice) if chosen in (None, found)]
        )

    def action_change(self) -> None:
        advice, chosen = self._chosen()
        if chosen is None or chosen.step.action != "add":
            raise UserError("Select a phrase to add; that is what can be changed.")

        def take(text: str) -> None:
            step = self._changed[advice.way, chosen.step] = replace(
                chosen.step, text=" ".join(text.split())
            )
            self._take(advice.way, [step])

        hint = f"From: {chosen.source}" if chosen.source else ""
        self._flows.ask(FormDialog("Add this", hint, {"": chosen.step.text}, required), take)

    def action_refuse(self) -> None:
        advice, chosen = self._chosen()
        steps = [found.step for found in self._open(advice) if chosen in (None, found)]
        refusals = [refusal(advice.way, step) for step in steps]
        self._list.has_been_moved = True
        self._flows.labeller.decide(f"refuse {counted(len(steps), 'suggestion')}", refusals)

    def _arrived(self) -> None:
        self.show()
        if row := self._list.current:
            self._moved_to(row.advice.way)

    def _take(self, way: str, steps: Sequence[Step]) -> None:
        if (edit := self._session.state.edit_of(way)) is None:
            raise UserError(f"{way} is no longer a way.")
        for step in steps:
            edit = taken(edit, step)
        self._list.has_been_moved = True
        name = str(steps[0]) if len(steps) == 1 else f"take {counted(len(steps), 'suggestion')}"
        self._session.stage_edits(f"{name} in {way}", {way: edit})
        self._arrived()

    def _chosen(self) -> _Row:
        if self._list.current is None:
            raise UserError("No suggestion is selected.")
        return self._list.current

    def _open(self, advice: Advice) -> list[Suggestion]:
        """Those not yet taken or refused. An undo so brings one back."""
        state, way = self._session.state, advice.way
        if (edit := state.edit_of(way)) is None:
            return []
        return [
            found
            for found in advice.suggestions
            if taken(edit, self._changed.get((way, found.step), found.step)).alias != edit.alias
            and refusal(way, found.step) not in state.workspace.decisions
        ]

    def _rows(self) -> Iterator[_Row]:
        for advice in sorted(self._advice.found.values(), key=lambda its: -its.gain):
            if found := self._open(advice):
                yield from (_Row(advice, its) for its in (None, *found))

    def _draw(self, row: _Row, width: int, may_wrap: bool) -> list[Content]:
        advice, found = row
        if found is None:
            word = advice.outcome.verdict if advice.outcome else ""
            name = advice.way if len(self._ways) > 1 else "all of these"
            return [
                line(
                    (fitted_id(name, width - len(word) - 1), "bold"),
                    " ",
                    (word, VERDICT_STYLES.get(word, "")),
                )
            ]
        sign, style = ("+", GOOD) if found.step.action == "add" else ("−", BAD)
        counts = f" fixes {len(found.fixes)}, costs {len(found.costs)}"
        return [
            line(
                (fitted(f" {sign} {found.step.text}", width - len(counts)), bold(style)),
                (counts, DIM),
            )
        ]

    def _detail(self, row: _Row) -> Iterator[Part]:
        advice, found = row
        if found is None:
            yield from advice.outcome.lines() if advice.outcome else ()
            return
        yield f"If you {found.step}:", "bold"
        if found.source:
            yield line(("from ", DIM), (found.source, "italic"))
        for flip in (*found.costs, *found.fixes):
            yield line(
                ("fixes " if flip.is_fix else "costs ", flip_style(flip)),
                (f"{flip.noun} ", DIM),
                str(flip.prompt),
            )
        if not (found.fixes or found.costs):
            yield "Nothing starts or stops firing; it widens the margins.", DIM


def _foot(advice: Advice) -> Content:
    found: list[Part] = []
    if advice.outcome:
        found.append(line(verdict(advice.outcome), f" with all: {advice.outcome.totals}"))
    if advice.estimate:
        found.append(f"On prompts that the search did not use, {advice.estimate}.")
    return lines([*found, *filter(None, [advice.message])])
