"""Suggested edits for one way, streaming in, to take or refuse one by one."""

import itertools
from collections.abc import Sequence

from textual.containers import Horizontal

from alias_tui.curation.suggest.advice import Adviser, Suggestion, description_culprit, taken
from alias_tui.curation.suggest.search import MAX_STEPS, Embed
from alias_tui.curation.suggest.targeted import remedy
from alias_tui.errors import UserError
from alias_tui.files.decisions import Refused
from alias_tui.scoring.encoder import Floats
from alias_tui.scoring.scores import Scores
from alias_tui.tui.spans import Line, Span, fitted, wrapped
from alias_tui.tui.state.jobs import Job
from alias_tui.tui.state.records import Records
from alias_tui.tui.widgets.canvas import Lines
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.rows import Rows


class Suggestions(Pane):
    HELP = (
        "Vocabulary edits, each measured on top of those above it. Taking one stages it; a "
        "refusal is remembered. The fixes and costs are on prompts that the search may have seen, "
        "so they flatter it: the estimate at the foot is from prompts that it did not use."
    )

    def __init__(self, records: Records) -> None:
        super().__init__(id="suggestions")
        self.records = records
        self.studio = records.studio
        self.way: str | None = None
        self.rows = Rows(self._draw_suggestion, key=lambda found: found.step, moved=self._redraw)
        self._details = Lines(self._detail_lines, "details")
        self._foot = Lines(lambda width: wrapped(self._message, width, "", 3), grow=3)
        self._goal: tuple[str, bool] | None = None  # A prompt, and whether it should fire.
        self._found: list[Suggestion] = []
        self._message = ""
        self._searched: object = None
        self._taken = 0
        self._adviser: tuple[object, Adviser] | None = None
        self.compose_add_child(Horizontal(self.rows, self._details))
        self.compose_add_child(self._foot)

    def open(self, way: str, goal: tuple[str, bool] | None) -> None:
        self.way, self._goal, self._searched, self._taken = way, goal, None, 0

    def close(self) -> None:
        self.way = None
        self.studio.jobs.cancel("suggest")

    def show(self) -> None:
        """Searches again whenever the alias or the refusals are not those of the last search."""
        scores, way = self.studio.scores, self.way
        if scores and way and way in scores.aliases and self.studio.is_current:
            wanted = (way, scores.aliases[way], scores.workspace.decisions, scores.vectors)
            if wanted != self._searched:
                self._searched, self._found, self._message = wanted, [], "Searching…"
                self._search(scores, way)
        title = "suggestions"
        if self._goal:
            title = f'{"make fire" if self._goal[1] else "stop"}: "{self._goal[0]}"'
        self.set_titles(title)
        self._redraw()

    def take(self) -> None:
        way, found = self._chosen()
        self._taken += 1
        self._found = []
        name = f'{found.step.action} "{found.step.word}" in {way}'
        self.studio.stage(name, {way: taken(self.studio.wording(way), found.step)})

    def refuse(self) -> None:
        way, found = self._chosen()
        self.records.decide(Refused(way, found.step.action, found.step.word))
        self.studio.jobs.cancel("suggest")
        self._found, self._message = [], "Searching…"
        self._redraw()

    def _chosen(self) -> tuple[str, Suggestion]:
        if self.way is None or self.rows.current is None:
            raise UserError("No suggestion is selected.")
        return self.way, self.rows.current

    def _search(self, scores: Scores, way: str) -> None:
        goal, room = self._goal, max(0, MAX_STEPS - self._taken)

        def search(job: Job) -> str:
            if not self._adviser or self._adviser[0] is not scores.index:
                self._adviser = (scores.index, Adviser(scores))
            adviser, embed = self._adviser[1], _interruptible(scores, job)
            if goal:
                found = remedy(
                    scores, way, goal[0], fire=goal[1], lexicon=adviser.lexicon, embed=embed
                )
                for suggestion in found.suggestions:
                    job.send(self._arrived, suggestion)
                return found.message
            alias = scores.aliases[way]
            for suggestion in itertools.islice(adviser.suggest(scores, way, embed), room):
                job.send(self._arrived, suggestion)
                alias = suggestion.alias
            message = "No vocabulary edit helps." if room else f"That was {MAX_STEPS} edits."
            if alias != scores.aliases[way]:
                estimate = adviser.holdout.estimate(scores, way, scores.aliases[way], alias)
                message = f"All of these, on prompts the search did not use: {estimate}."
            return f"{message} {description_culprit(scores, way) or ''}"

        self.rows.fill([], reset=True)
        self.studio.embedding("suggest", search, self._finished)

    def _arrived(self, suggestion: Suggestion) -> None:
        self._found.append(suggestion)
        self._redraw()
        self.studio.host.show_frame()

    def _finished(self, message: str) -> None:
        self._message = message
        self._redraw()

    def _redraw(self) -> None:
        self.rows.fill(self._found)
        self._details.redraw()
        self._foot.redraw()

    def _draw_suggestion(self, found: Suggestion, width: int) -> list[Line]:
        sign, tone = ("+", "good") if found.step.action == "add" else ("−", "bad")
        counts = f" fixes {len(found.fixes)}, costs {len(found.costs)}"
        word = fitted(f"{sign} {found.step.word}", width - len(counts))
        return [[Span(word, f"{tone} bold"), Span(counts, "dim")]]

    def _detail_lines(self, width: int) -> list[Line]:
        if (found := self.rows.current) is None:
            return []
        # Unheaded, each prompt would seem to belong to the suggestion on its own line.
        heading = fitted(f'If you {found.step.action} "{found.step.word}":', width)
        flips = [
            [
                Span(*(("fixes ", "good") if flip.is_fix else ("costs ", "bad"))),
                Span(f"{flip.kind} ", "dim"),
                Span(fitted(flip.prompt, width - 7 - len(flip.kind))),
            ]
            for flip in (*found.costs, *found.fixes)
        ]
        no_flips = wrapped("No prompt crosses the bar; it widens the margins.", width, "dim")
        return [[Span(heading, "bold")], *(flips or no_flips)]


def _interruptible(scores: Scores, job: Job) -> Embed:
    def embed(texts: Sequence[str]) -> Floats:
        for start in range(0, len(texts), 8):
            job.check()
            scores.vectors.embed(texts[start : start + 8])
        return scores.vectors.embed(texts)

    return embed
