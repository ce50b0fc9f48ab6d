"""The queue of suggested edits, which fills while the search runs."""

import asyncio
from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from alias_tui.authoring.tuning.suggestion import Rewording, Suggestion, WayTuning
from alias_tui.errors import UserError
from alias_tui.model.way import Alias
from alias_tui.project import Change, Project
from alias_tui.text import counted
from alias_tui.tui.content import DIM, GOOD, KEY, key_hints, line, lines, progress_bar
from alias_tui.tui.figures import outcome_summary, shift_text
from alias_tui.tui.forms import FormDialog, required
from alias_tui.tui.session import Session
from alias_tui.tui.tuning.choice_screen import ChoiceScreen
from alias_tui.tui.tuning.job import FixingJob, TuningJob
from alias_tui.tui.tuning.queue_rows import QueueRow, draw_row, rows_of
from alias_tui.tui.workers import in_thread, stop_if_cancelled, work

_BAR_CELLS = 20
_NO_FLIPS = "Nothing starts or stops firing, but turns near the bar move to its safe side."


class QueueScreen(ChoiceScreen[QueueRow, None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "take_all", show=False),
        Binding("y,enter", "take", show=False),
        Binding("n", "refuse", show=False),
        Binding("e", "change", show=False),
        Binding("u", "undo", show=False),
    ]

    def __init__(self, session: Session, job: TuningJob) -> None:
        super().__init__(session, draw_row, lambda row: row.key)
        self._job = job
        # A tuning is kept under what it was made for, so that an undo brings it back.
        self._tunings: dict[Hashable, WayTuning] = {}
        self._left_out: set[str] = set()
        self._unsafe: set[str] = set()
        self._has_searched = asyncio.Event()
        self._progress = _progress_line("Tuning", 0, len(job.ways))
        self._verdict = self._estimate = Content()

    def on_mount(self) -> None:
        self.session.changed.subscribe(self, lambda _: self._follow_choices())
        self._show()
        self._search_all()

    def show_selected(self) -> None:
        row = self.list.current
        self.keys.show(key_hints(self._hints(row)))
        if row is None:
            self.show_effect("")
            return
        tuning, part = row.tuning, row.part
        has_reviews = bool(self.session.project.workspace.reviews)
        if isinstance(part, Suggestion):
            subtitle = shift_text(part.shift, has_reviews)
            self.show_effect(tuning.way, (part.before, part.after), part.flips, _NO_FLIPS, subtitle)
        elif isinstance(part, Rewording):
            alias = self._alias_of(tuning)
            advice = (
                f'Without "{part.word}", {part.shift}. No cut takes it out and leaves a sentence, '
                "so press e and reword the description."
            )
            self.show_effect(tuning.way, (alias, alias), (), advice)
        else:
            aliases = self.session.project.edit_of(tuning.way).alias, self._alias_of(tuning)
            self.show_effect(tuning.way, aliases, tuning.flips, tuning.message)

    @work(group="take", exclusive=True)
    async def action_take_all(self) -> None:
        if not self._has_searched.is_set():
            self.remark.show(line(("All will be taken when the search ends; esc cancels.", KEY)))
            await self._has_searched.wait()
        change = await self._change_taking(self._offered())
        if change:
            self.dismiss()
            self.session.stage_and_tell(change)

    @work(group="take", exclusive=True)
    async def action_take(self) -> None:
        row, project = self.list.current, self.session.project
        if row is None:
            return
        part = row.part
        if isinstance(part, Suggestion) and len(row.tuning.suggestions) > 1:
            try:
                change = await in_thread(lambda: project.take_suggestion(part), holds_keys=True)
            except UserError as error:
                self.show_error(error)
                return
            self._stage(change, closes=False)
            self._search_again(part.way)
        elif isinstance(part, Rewording) or not row.tuning.suggestions:
            self.action_change()
        elif whole := await self._change_taking([row.tuning]):
            self._stage(whole)

    @work(group="refuse")
    async def action_refuse(self) -> None:
        row = self.list.current
        if row and isinstance(row.part, Suggestion):
            change = self.session.project.refuse_suggestion(row.part)
            if await self.session.apply(change):
                self.remark.show(line("Refused for good. u undoes that, and D lists decisions."))
                self._search_again(row.tuning.way)
            else:
                self.dismiss()  # The session shows the cause, under this screen.
        elif row and row.part is None and len(self._job.ways) > 1:
            self._left_out ^= {row.tuning.way}
            self._follow_choices()

    @work(group="change", exclusive=True)
    async def action_change(self) -> None:
        row, project = self.list.current, self.session.project
        if row is None:
            return
        way, alias = row.tuning.way, self._alias_of(row.tuning)
        hint = "Change the tuned alias before you take it."
        if isinstance(row.part, Rewording):
            hint = f'Reword the description without "{row.part.word}". The other edits come along.'

        def read(description: str, vocabulary: str) -> Change:
            return project.take_candidate(way, Alias.tidied(required(description), vocabulary))

        form = FormDialog(
            way, hint, vars(alias), read, preview=lambda change: outcome_summary(change.outcome)
        )
        change = await self.session.ask(form)
        if change:
            self._stage(change)

    def action_undo(self) -> None:
        self.remark.show(Content())
        self.session.undo()

    @work(group="search")
    async def _search_all(self) -> None:
        project, ways = self.session.project, self._job.ways
        try:
            await self._search(project, ways)
            self._has_searched.set()
            self._progress = Content()
            self._follow_choices()
            if self._offered() and not isinstance(self._job, FixingJob):
                await self._cross_validate(project)
        except UserError as error:
            self.show_error(error)

    @work(group="search")
    async def _search_again(self, way: str) -> None:
        try:
            await self._search(self.session.project, [way])
        except UserError as error:
            self.show_error(error)
        self._follow_choices()

    async def _search(self, project: Project, ways: Sequence[str]) -> None:
        tunings = self._job.search(project, ways)
        for done in range(1, len(ways) + 1):
            tuning = await in_thread(lambda: next(tunings))
            self._tunings[project.basis_of_tuning(tuning.way)] = tuning
            if ways is self._job.ways:
                self._progress = _progress_line("Tuning", done, len(ways))
            self._show()

    async def _cross_validate(self, project: Project) -> None:
        def show_progress(done: int, total: int) -> None:
            self._estimate = _progress_line("Estimating the gain on unseen turns", done, total)
            self._show_summary()

        def report(done: int, total: int) -> None:
            self.call_later(show_progress, done, total)

        estimate = await in_thread(
            lambda: project.cross_validate(self._job.ways, report, stop_if_cancelled).estimate()
        )

        def show_estimate() -> None:
            self._estimate = line(estimate.figures, " ", (estimate.advice, DIM))
            self._show_summary()

        self.call_later(show_estimate)  # This comes after any progress that is still queued.

    def _follow_choices(self) -> None:
        self._show()
        if self._has_searched.is_set():
            self._judge_all()

    @work(group="judge", exclusive=True)
    async def _judge_all(self) -> None:
        """Work out what taking everything would do, and which ways it would leave out."""
        project, offered = self.session.project, self._offered()

        def judge() -> tuple[Content, set[str]]:
            taken = self._job.take(project, offered)
            unsafe = {tuning.way for tuning in taken.tunings if not tuning.suggestions}
            return line(
                ("With all: ", DIM), outcome_summary(taken.change.outcome).split("\n")[0]
            ), unsafe

        self._verdict, self._unsafe = await in_thread(judge) if offered else (Content(), set())
        self._show()

    async def _change_taking(self, tunings: Sequence[WayTuning]) -> Change | None:
        project = self.session.project
        if not tunings:
            self.remark.show(line("There is no edit to take."))
            return None
        taken = await in_thread(lambda: self._job.take(project, tunings), holds_keys=True)
        if not any(tuning.suggestions for tuning in taken.tunings):
            self.remark.show(line("With the draft as it is now, that would do harm."))
            return None
        return taken.change

    def _stage(self, change: Change, *, closes: bool = True) -> None:
        if closes and len(self._job.ways) == 1:
            self.dismiss()
            self.session.stage_and_tell(change)
        else:
            self.session.stage(change)
            self.remark.show(line((f"Staged: {change.name}. u undoes it.", GOOD)))

    def _current(self) -> list[WayTuning]:
        """List the tunings that fit the draft as it is now, the greatest gain first."""
        project = self.session.project
        ways = (way for way in self._job.ways if way in project.workspace.ways)
        tunings = filter(None, (self._tunings.get(project.basis_of_tuning(way)) for way in ways))
        return sorted(tunings, key=lambda tuning: -tuning.net)

    def _offered(self) -> list[WayTuning]:
        return [t for t in self._current() if t.suggestions and t.way not in self._left_out]

    def _alias_of(self, tuning: WayTuning) -> Alias:
        return (
            tuning.alias if tuning.suggestions else self.session.project.edit_of(tuning.way).alias
        )

    def _show(self) -> None:
        tunings, left_out = self._current(), self._left_out | self._unsafe
        useful = [tuning for tuning in tunings if tuning.suggestions or tuning.rewordings]
        rows = [row for t in useful for row in rows_of(t, is_left_out=t.way in left_out)]
        empty = "Searching…"
        if self._has_searched.is_set():
            messages = dict.fromkeys(tuning.message for tuning in tunings)
            empty = " ".join(messages) if len(messages) == 1 else "No edit is left to take."
        self.list.fill(rows, empty, reset=not self.list.has_been_moved)
        edits = sum(len(tuning.suggestions) for tuning in useful)
        count = f"{counted(edits, 'edit')} of {counted(len(useful), 'way')}" if useful else ""
        self.list_pane.set_titles(self._job.title, count)
        self._show_summary()
        self.show_selected()

    def _show_summary(self) -> None:
        fix = [t.message for t in self._current() if t.suggestions or t.rewordings]
        messages = map(line, fix) if isinstance(self._job, FixingJob) else ()
        parts = (self._progress, self._verdict, *messages, self._estimate)
        self.summary.show(lines(filter(None, parts)))

    def _hints(self, row: QueueRow | None) -> dict[str, str]:
        if row is None:
            return {"u": "undo", "escape": "close"}
        if isinstance(row.part, Rewording) or not row.tuning.suggestions:
            keys = {"e": "reword"}
        elif row.part:
            keys = {"y": "take edit", "n": "refuse", "e": "change"}
        elif len(self._job.ways) == 1:
            keys = {"e": "change"}
        else:
            is_skipped = row.tuning.way in self._left_out
            keys = {"y": "take way", "n": "put back" if is_skipped else "leave out", "e": "change"}
        return {"a": "take all", **keys, "tab": "turns", "u": "undo", "escape": "close"}


def _progress_line(doing: str, done: int, total: int) -> Content:
    if total == 1:
        return line((f"{doing}…", DIM))
    return line(f"{doing} ", progress_bar(done, total, _BAR_CELLS), f" {done:,} of {total:,}")
