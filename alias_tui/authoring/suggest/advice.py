"""Suggestions for a way, with what they would do to the whole workspace."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from alias_tui.evaluation.coverage import ENOUGH_INTENTS
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.authoring.suggest.candidates import Candidate
from alias_tui.authoring.suggest.estimate import Estimate, is_held
from alias_tui.authoring.suggest.search import Search
from alias_tui.authoring.suggest.search_input import Background, Embed
from alias_tui.authoring.suggest.steps import Step, refusal, taken
from alias_tui.authoring.suggest.suggestion import EditSet, Suggestion, is_harmful
from alias_tui.authoring.suggest.targeted import remedy
from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import Prompt
from alias_tui.matching.reading import CLOSE_CALL
from alias_tui.text import counted

__all__ = ["Advice", "Adviser", "Embed", "Step", "Suggestion", "refusal", "taken", "together"]


@dataclass(frozen=True)
class Advice:
    way: str
    suggestions: tuple[Suggestion, ...] = ()
    outcome: Outcome | None = None  # This and the estimate are None without suggestions.
    estimate: Estimate | None = None
    message: str | None = None

    @property
    def gain(self) -> float:
        """The prompts fixed less those cost, at today's bar, with a stray as a quarter."""
        return float(sum(found.worth for found in self.suggestions))


class Adviser:
    """Keeps what the searches of all ways share, so that one adviser should serve them all.

    `embed` does all bulk encoding, and may raise to cancel. It must fill the scores' embedder.
    """

    def __init__(self, scores: Scores) -> None:
        self._background = Background(scores)

    def advise(
        self,
        scores: Scores,
        way: str,
        embed: Embed | None = None,
        found: Callable[[Suggestion], None] | None = None,
    ) -> Advice:
        """`found` is given each suggestion at once. None is ever taken back."""
        if reason := _barred_because(scores, way) or _too_few_intents(scores, way):
            return Advice(way, message=reason)
        embed = embed or scores.embedder.embed
        search = Search(self._background_of(scores).input_for(scores, way, embed), embed)
        offered = EditSet(scores, way)
        # An edit can move the bar for the worse and a later one make up for it, so edits wait until
        # their set is harmless. If it never is, each edit must be harmless as it comes.
        for is_cautious in (False, True):
            for edits in _growing_sets(offered, search, is_cautious):
                if not is_harmful(edits.outcome):
                    for suggestion in edits.suggestions[len(offered.suggestions) :]:
                        if found:
                            found(suggestion)
                    offered = edits
            if offered.suggestions:
                return self._advice(offered, None)
        return Advice(way, message="No edit that reads well helps.")

    def remedy(
        self, scores: Scores, way: str, prompt: Prompt, fire: bool, embed: Embed | None = None
    ) -> Advice:
        """The fewest edits that make `prompt` fire the way, or that stop it."""
        if reason := _barred_because(scores, way):
            return Advice(way, message=reason)
        embed = embed or scores.embedder.embed
        given = self._background_of(scores).input_for(scores, way, embed)
        return self._advice(*remedy(scores, given, prompt, fire, embed))

    def _background_of(self, scores: Scores) -> Background:
        if scores.index is not self._background.index:  # Its labels or its ways have changed.
            self._background = Background(scores)
        return self._background

    def _advice(self, edits: EditSet, message: str | None) -> Advice:
        if not edits.suggestions:
            return Advice(edits.way, message=message)
        estimate = self._background.holdout.estimate(edits.scores, edits.way, edits.alias)
        return Advice(edits.way, edits.suggestions, edits.outcome, estimate, message)


def together(scores: Scores, advice: Iterable[Advice]) -> tuple[list[Advice], Outcome]:
    """The advice, best gain first, and the outcome of taking all of it.

    Each set was judged alone, but all share one bar and may compete for prompts. If the whole is
    harmful, each set that would make it so is withdrawn.
    """
    ranked = sorted(advice, key=lambda found: (not found.suggestions, -found.gain))
    outcome = Outcome(scores, scores.with_aliases(_aliases(ranked)))
    if not is_harmful(outcome):
        return ranked, outcome
    kept, withdrawn, outcome = [], [], Outcome(scores, scores)
    for found in ranked:
        with_it = Outcome(scores, outcome.after.with_aliases(_aliases([found])))
        if is_harmful(with_it):
            message = "Beside those of the other ways, its edits would make the workspace worse."
            withdrawn.append(Advice(found.way, message=message))
        else:
            kept.append(found)
            outcome = with_it
    return kept + withdrawn, outcome


def _aliases(advice: Iterable[Advice]) -> dict[str, Alias]:
    return {found.way: found.suggestions[-1].alias for found in advice if found.suggestions}


def _barred_because(scores: Scores, way: str) -> str | None:
    workspace = scores.workspace
    if reason := workspace.layout.read_only_because(workspace.ways[way].path):
        return f"This way cannot be edited: {reason}."
    if reason := scores.ineligible.get(way):
        return f"This way never fires here: {reason}."
    return None


def _too_few_intents(scores: Scores, way: str) -> str | None:
    if (count := scores.tally(way).intents) >= ENOUGH_INTENTS:
        return None
    return (
        f"Too few intents to judge an edit by: it has {count}, and needs {ENOUGH_INTENTS}. "
        f"Add {counted(ENOUGH_INTENTS - count, 'prompt')} that should fire it, in a user's words: "
        f'alias-tui label {way} 1 "PROMPT" --as-evidence'
    )


def _growing_sets(edits: EditSet, search: Search, is_cautious: bool) -> Iterator[EditSet]:
    def accepts(candidate: Candidate) -> bool:
        nonlocal edits
        longer = edits.with_step(candidate.step, candidate.source)
        if not _earns_its_place(longer, candidate) or (is_cautious and is_harmful(longer.outcome)):
            return False
        edits = longer
        return True

    return (edits for _ in search.steps(accepts))


def _earns_its_place(edits: EditSet, candidate: Candidate) -> bool:
    """Any prompt can rule the last edit out, but a held-back one cannot speak for it."""
    last = edits.suggestions[-1]
    shown = max(0, sum(not is_held(flip.prompt) for flip in last.fixes) - len(last.costs))
    # Bleed that the author labelled settles any doubt, unless any nudge would have stopped it.
    is_settled = any(f.role.is_confirmed and f.before - f.after >= CLOSE_CALL for f in last.fixes)
    return (
        last.worth >= 0
        and (shown >= candidate.doubt.fixes or is_settled)
        and not any(flip.role.is_confirmed for flip in last.costs)
        and edits.edits_are_sound
    )
