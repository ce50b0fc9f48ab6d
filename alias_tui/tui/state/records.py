"""Labels and decisions: written at once, and undone through the same history as edits."""

from alias_tui.curation.history import Deed
from alias_tui.curation.labelling import label_pair
from alias_tui.curation.mining import Candidate
from alias_tui.files.decisions import Decision, decide, undecide
from alias_tui.files.labels import Receipt, undo_label
from alias_tui.tui.state.studio import Studio


class Records:
    def __init__(self, studio: Studio) -> None:
        self.studio = studio
        # The pairs answered in this app, known before the files are read again. None is undone.
        self.answers: dict[tuple[str, str], int | str | None] = {}
        self.as_evidence = False

    def label(self, prompt: str, way: str, label: int, *, evidence: bool | None = None) -> None:
        is_evidence = self.as_evidence if evidence is None else evidence
        earlier = self.answers.get((prompt, way))
        receipts: list[Receipt] = []

        def do() -> None:
            workspace = self.studio.workspace
            receipts.append(label_pair(workspace, prompt, way, label, evidence=is_evidence))
            self._answer(prompt, way, label)

        def undo() -> None:
            undo_label(receipts[-1])
            self._answer(prompt, way, earlier)

        self.studio.history.perform(Deed(f'label "{prompt}" {label} for {way}', do, undo))

    def skip(self, candidate: Candidate) -> None:
        path = self.studio.workspace.layout.decisions

        def do() -> None:
            decide(path, candidate.skip)
            self._answer(candidate.prompt, candidate.way, "skip")

        def undo() -> None:
            undecide(path, candidate.skip)
            self._answer(candidate.prompt, candidate.way, None)

        self.studio.history.perform(Deed(f'skip "{candidate.prompt}"', do, undo))

    def decide(self, decision: Decision) -> None:
        decisions = self.studio.workspace.decisions
        earlier = next((found for found in decisions if found.key == decision.key), None)
        self._replace(f"{decision.key[0]} {decision}", earlier, decision)

    def withdraw(self, decision: Decision) -> None:
        self._replace(f"withdraw {decision}", decision, None)

    def _replace(self, name: str, old: Decision | None, new: Decision | None) -> None:
        path = self.studio.workspace.layout.decisions

        def write(gone: Decision | None, kept: Decision | None) -> None:
            if kept:
                decide(path, kept)
            elif gone:
                undecide(path, gone)
            self.studio.reload()

        self.studio.history.perform(Deed(name, lambda: write(old, new), lambda: write(new, old)))

    def _answer(self, prompt: str, way: str, answer: int | str | None) -> None:
        self.answers[prompt, way] = answer
        self.studio.reload()
        self.studio.host.show()
