"""Suggestions as they are found: for one way, for one prompt, or for every way."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from alias_tui.evaluation.scores import Scores
from alias_tui.authoring.suggest.advice import Advice, Adviser, Embed, Suggestion, together
from alias_tui.storage.prompts import Prompt
from alias_tui.embedding.encoder import Floats
from alias_tui.tui.session.jobs import Job
from alias_tui.tui.session.session import Session

_TEXTS_BETWEEN_CHECKS = 8


class AdviceList:
    def __init__(self, session: Session, changed: Callable[[], object]) -> None:
        self.found: dict[str, Advice] = {}
        self.ways: Sequence[str] = ()
        self.searched = 0
        self._session = session
        self._changed = changed
        self._adviser: tuple[object, Adviser] | None = None

    @property
    def is_searching(self) -> bool:
        return self._session.jobs.is_pending("suggest")

    def search(self, ways: Sequence[str], goal: tuple[Prompt, bool] | None = None) -> None:
        """`goal` is a prompt, and whether it should fire."""
        scores = self._session.needs_scores()
        self.found, self.ways, self.searched = {}, ways, 0

        def work(job: Job) -> list[Advice]:
            found = []
            if not self._adviser or self._adviser[0] is not scores.index:
                self._adviser = (scores.index, Adviser(scores))
            adviser, embed = self._adviser[1], _interruptible(scores, job)
            for way in ways:
                job.check()
                if goal:
                    advice = adviser.remedy(scores, way, goal[0], goal[1], embed)
                elif len(ways) > 1:
                    advice = adviser.advise(scores, way, embed)
                else:
                    advice = adviser.advise(
                        scores, way, embed, lambda its: job.send(self._grown, its)
                    )
                job.send(self._finished, advice)
                found.append(advice)
            return together(scores, found)[0] if len(ways) > 1 else found

        def done(found: list[Advice]) -> None:
            self.found = {advice.way: advice for advice in found}
            self._changed()

        self._session.embedding("suggest", work, done)

    def stop(self) -> None:
        self._session.jobs.cancel("suggest")
        self.found, self.ways = {}, ()

    def _grown(self, suggestion: Suggestion) -> None:
        so_far = self.found.get(way := self.ways[0]) or Advice(way)
        self.found[way] = replace(so_far, suggestions=(*so_far.suggestions, suggestion))
        self._changed()

    def _finished(self, advice: Advice) -> None:
        self.found[advice.way] = advice
        self.searched += 1
        self._changed()


def _interruptible(scores: Scores, job: Job) -> Embed:
    def embed(texts: Sequence[str]) -> Floats:
        for start in range(0, len(texts), _TEXTS_BETWEEN_CHECKS):
            job.check()
            scores.embedder.prepare(texts[start : start + _TEXTS_BETWEEN_CHECKS])
        return scores.embedder.embed(texts)

    return embed
