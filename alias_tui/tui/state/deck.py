"""The cards of the Label tab, and which of them is on top."""

from alias_tui.curation.mining import Candidate, mine, own_intents
from alias_tui.errors import UserError
from alias_tui.files.engine import SeenPrompt
from alias_tui.scoring.scores import Scores
from alias_tui.tui.state.jobs import Job
from alias_tui.tui.state.records import Records

_ROUND = 100


class Deck:
    """Mined a round at a time, so that the card never changes while it is being read."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._studio = records.studio
        self.cards: list[Candidate] = []
        self.is_mining = False
        self._seen: list[SeenPrompt] = []
        self._mined_from: Scores | None = None

    @property
    def open_cards(self) -> list[Candidate]:
        return [card for card in self.cards if self._is_open(card)]

    def refill(self) -> None:
        scores = self._studio.scores
        if scores and scores is not self._mined_from and not self.is_mining and not self.open_cards:
            self._mine(scores)

    def reconsider(self) -> None:
        """Mine again if the aliases or the lane are no longer those that were mined."""
        scores, mined = self._studio.scores, self._mined_from
        if scores and mined and (scores.aliases, scores.vectors) != (mined.aliases, mined.vectors):
            self._mine(scores)

    def add_real(self, scores: Scores, prompts: list[SeenPrompt]) -> None:
        self._seen += prompts
        self._mine(scores)

    def offer_own_intent(self, scores: Scores, after: Candidate) -> None:
        """Follow a 0 that tips its way's labels with one of the way's own intents."""
        offered = {(card.prompt, card.way) for card in self.cards}
        own = own_intents(scores, after.way, new_negatives=1)
        if card := next((c for c in own if (c.prompt, c.way) not in offered), None):
            self.cards.insert(self.cards.index(after) + 1, card)

    def _mine(self, scores: Scores) -> None:
        seen = tuple(self._seen)
        # Answered cards stay, so that an undo can bring one back.
        self.cards = [card for card in self.cards if not self._is_open(card)]
        self._mined_from, self.is_mining = scores, True

        def mined(cards: list[Candidate]) -> None:
            held = {(card.prompt, card.way) for card in self.cards}
            self.cards += [card for card in cards if (card.prompt, card.way) not in held]
            self.is_mining = False
            self._studio.host.show()

        def failed() -> None:
            self._seen.clear()
            self._mined_from, self.is_mining = None, False

        def work(job: Job) -> list[Candidate]:
            try:
                return mine(scores, _ROUND, seen)
            except UserError:
                job.send(lambda _: failed(), None)
                raise

        self._studio.jobs.start("mine", work, mined)

    def _is_open(self, card: Candidate) -> bool:
        workspace, pair = self._studio.workspace, (card.prompt, card.way)
        if card.way not in workspace.ways:
            return False
        if pair in self._records.answers:
            return self._records.answers[pair] is None
        probe = workspace.labels.get(pair)  # Another open app may have labelled it.
        return probe is None or (card.origin == "own" and not probe.fitted)
