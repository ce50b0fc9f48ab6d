"""Labels and decisions: written at once, and undone through the same history as edits."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypeVar

from alias_tui.authoring.labelling import label_notes
from alias_tui.evaluation.mining import Candidate
from alias_tui.errors import UserError
from alias_tui.storage.decisions import Decision, decide, with_ids
from alias_tui.storage.labels import LabelChange, Receipt, undo_labels, write_labels
from alias_tui.text import counted
from alias_tui.tui.session.history import UndoableAction
from alias_tui.tui.session.session import Session
from alias_tui.tui.snapshot import Pairing

T = TypeVar("T")
Answer = int | Literal["skip"] | None  # None is an answer that was taken back.


class Labeller:
    def __init__(self, session: Session) -> None:
        self._session = session
        # The pairs answered in this app, latest last. They are known before the files are reread.
        self.answers: dict[Pairing, Answer] = {}

    def saved_id(self, way: str) -> str:
        """What is written at once must name a way as it is on disk."""
        if (former := self._session.state.saved_id(way)) is None:
            raise UserError(f"{way} is only in the draft. Save it first, with ctrl+s.")
        return former

    def label(
        self,
        name: str,
        changes: Sequence[LabelChange],
        done: Callable[[list[str]], object],
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        """`done` is given what the author should know of the engine's own rows."""
        workspace = self._session.state.on_disk
        answers = {Pairing(c.prompt, c.way): c.label if c.target else None for c in changes}

        def undo(receipts: list[Receipt]) -> str | None:
            later = counted(len(overtaken := undo_labels(receipts)), "pair")
            return f"Not undone for {later} labelled again since." if overtaken else None

        def written(receipts: list[Receipt]) -> None:
            done(list(label_notes(workspace, receipts)))

        self._perform(name, lambda: write_labels(changes), undo, answers, written, failed)

    def skip(self, card: Candidate) -> None:
        pair = Pairing(card.prompt, self.saved_id(card.way))
        self.decide(f'skip "{card.prompt}"', [card.skip], answers={pair: "skip"})

    def decide(
        self,
        name: str,
        decisions: Sequence[Decision] = (),
        withdrawn: Sequence[Decision] = (),
        done: Callable[[], object] = lambda: None,
        answers: dict[Pairing, Answer] | None = None,
    ) -> None:
        workspace = self._session.state.on_disk

        def on_disk(way: str) -> str:
            return self.saved_id(way) if way in self._session.state.workspace.ways else way

        new, gone = ([with_ids(its, on_disk) for its in side] for side in (decisions, withdrawn))
        keys, path = {its.key for its in (*new, *gone)}, workspace.layout.decisions
        earlier = [its for its in workspace.decisions if its.key in keys]
        self._perform(
            name,
            lambda: decide(path, *new, withdrawn=gone),
            lambda _: decide(path, *earlier, withdrawn=new),
            answers or {},
            lambda _: done(),
        )

    def _perform(
        self,
        name: str,
        write: Callable[[], T],
        take_back: Callable[[T], str | None],
        answers: Mapping[Pairing, Answer],
        done: Callable[[T], object],
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        """`take_back` returns why it left something as it was, if it did."""
        session, results = self._session, list[T]()  # Only the writer's thread uses the list.
        earlier = {pair: self.answers.get(pair) for pair in answers}

        def do_it() -> T:
            results.append(result := write())
            return result

        def did(result: T) -> None:
            self._answer(answers)
            done(result)

        def not_done(error: Exception) -> None:
            session.history.forget(lambda found: found is action)
            session.job_failed(error)
            failed()

        def undo_it() -> str | None:
            warning = take_back(results[-1]) if results else None
            results.clear()
            return warning

        def undid(warning: str | None) -> None:
            self._answer(earlier)
            if warning:
                raise UserError(warning)

        def not_undone(error: Exception) -> None:
            session.history.undo_failed(action)
            session.job_failed(error)

        action = UndoableAction(
            name,
            lambda: session.jobs.write(do_it, did, not_done),
            lambda: session.jobs.write(undo_it, undid, not_undone),
        )
        session.history.perform(action)

    def _answer(self, answers: Mapping[Pairing, Answer]) -> None:
        self.answers = {p: its for p, its in self.answers.items() if p not in answers}
        self.answers.update(answers)
        self._session.reload()
        self._session.jobs.hold_keys_for("load")  # The next key may act on this label.
        self._session.publish()
