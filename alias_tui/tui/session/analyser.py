"""Working out what each word of the alias on screen does."""

from collections.abc import Callable

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.effects import Blame, Effect, blame, variant, word_effect
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.prompts import Prompt
from alias_tui.tui.session.jobs import AFTER_THE_PAINT, Job
from alias_tui.tui.session.session import Session
from alias_tui.tui.snapshot import WordAnalysis


class Analyser:
    def __init__(self, session: Session, slot: str, done: Callable[[], object]) -> None:
        self.slot = slot
        self.latest: WordAnalysis | None = None  # It may be of an earlier edit, or of another way.
        self._session = session
        self._done = done
        self._asked: tuple[Scores, str, AliasEdit] | None = None
        self._is_painted = False  # The scores are on screen, so an effect cannot delay them.

    def follow(self, way: str | None, cursor: int = 0) -> None:
        """Embeds each one-word variant, nearest the cursor first, to make a toggle a cache hit."""
        state = self._session.state
        scores, edit = state.scores, state.edit_of(way)
        if not (scores and way and edit and state.is_current and self._session.is_started):
            self._asked = None
            self._session.jobs.cancel(self.slot)
            return
        if self._asked == (scores, way, edit):
            return
        self._asked, self._is_painted = (scores, way, edit), False

        def analyse(job: Job) -> WordAnalysis:
            job.check(AFTER_THE_PAINT)
            places, effects = range(len(edit.words)), []
            for at in sorted(places, key=lambda at: abs(at - cursor)):
                job.check()
                scores.embedder.prepare([variant(edit, at).text])
                if at == cursor:
                    job.send(self._painted, None)
            for at in places:
                job.check()
                effects.append(word_effect(scores, way, edit, at))
            return WordAnalysis(scores, way, edit, effects)

        self._session.embedding(self.slot, analyse, self._analysed)

    @property
    def current(self) -> WordAnalysis | None:
        found = self.latest
        return found if found and (found.scores, found.way, found.edit) == self._asked else None

    def effect(self, index: int) -> Effect | None:
        """One word's does not wait for the others', if its variant is embedded."""
        if self._asked is None or index >= len(self._asked[2].words):
            return None
        if found := self.current:
            return found.effects[index]
        scores, way, edit = self._asked
        is_ready = self._is_painted and scores.embedder.has([variant(edit, index).text])
        return word_effect(scores, way, edit, index) if is_ready else None

    def blames(self, prompt: Prompt) -> list[Blame] | None:
        if not (found := self.current) or not found.scores.is_ready(prompt):
            return None
        if prompt not in found.blames:
            found.blames[prompt] = blame(found.scores, found.way, found.edit, prompt)
        return found.blames[prompt]

    def _painted(self, _: None) -> None:
        self._is_painted = True
        self._done()

    def _analysed(self, analysis: WordAnalysis) -> None:
        self.latest = analysis
        self._done()
