"""The candidates of the Label tab, and which of them comes next."""

from collections.abc import Sequence

from alias_tui.evaluation.mining import Candidate, mine
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.storage.prompt_lists import ListedPrompt
from alias_tui.tui.session.jobs import Job
from alias_tui.tui.session.labeller import Labeller
from alias_tui.tui.session.session import Session
from alias_tui.tui.snapshot import Pairing

_ROUND = 100


class LabelQueue:
    """Mined a round at a time, so that the card never changes while it is being read."""

    def __init__(self, session: Session, labeller: Labeller) -> None:
        self._session = session
        self._labeller = labeller
        self._cards: list[Candidate] = []
        self._seen: list[ListedPrompt] = []
        self._mined_from: Scores | None = None

    @property
    def is_mining(self) -> bool:
        return self._session.jobs.is_pending("mine")

    @property
    def open_cards(self) -> list[Candidate]:
        return [card for card in self._cards if self._is_open(card)]

    def refill(self) -> None:
        scores = self._session.state.scores
        if scores and scores is not self._mined_from and not self.is_mining and not self.open_cards:
            self._mine(scores)

    def reconsider(self) -> None:
        """Mine again if the aliases, the lane or the matcher are not those that were mined."""
        scores, mined = self._session.state.scores, self._mined_from
        if scores and mined and (scores.aliases, scores.scorer) != (mined.aliases, mined.scorer):
            self._mine(scores)

    def add_real(self, scores: Scores, prompts: Sequence[ListedPrompt]) -> None:
        self._seen += prompts
        self._mine(scores)

    def _mine(self, scores: Scores) -> None:
        seen = tuple(self._seen)
        # Answered cards stay, so that an undo can bring one back.
        self._cards = [card for card in self._cards if not self._is_open(card)]
        self._mined_from = scores

        def work(job: Job) -> list[Candidate]:
            try:
                return mine(scores, _ROUND, seen)
            except UserError:
                job.send(lambda _: self._seen.clear(), None)
                raise

        def mined(cards: list[Candidate]) -> None:
            held = {(card.prompt, card.way) for card in self._cards}
            self._cards += [card for card in cards if (card.prompt, card.way) not in held]
            self._session.publish()

        self._session.jobs.start("mine", work, mined, holds_keys=True)

    def _is_open(self, card: Candidate) -> bool:
        state, answers = self._session.state, self._labeller.answers
        if card.way not in state.workspace.ways or not (way := state.saved_id(card.way)):
            return False
        if (pair := Pairing(card.prompt, way)) in answers:
            return answers[pair] is None
        return pair not in state.on_disk.labels  # Another open app may have labelled it.
