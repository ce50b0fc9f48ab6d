"""Use cases that try turns on the ways: one turn on all ways or on one, or the whole panel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import Struct

from alias_tui.authoring.effects import Blame, TurnEffects, blame_words, turn_effects
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.errors import UserError
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.reading import Ruling
from alias_tui.matching.rules import rulings
from alias_tui.matching.surface import Surface
from alias_tui.model.edits import AddToPanel
from alias_tui.model.turn import Turn
from alias_tui.project.change import Change
from alias_tui.project.state import ProjectState

# The starter panel is for a workspace that has none. Next to nothing should fire on it.
_STARTER_PANEL = {
    "off_topic": (
        "how long should I boil an egg",
        "what is the tallest mountain in South America",
        "my cat keeps scratching the sofa",
        "who painted the girl with a pearl earring",
        "why do leaves turn red in autumn",
        "which wine goes with grilled salmon",
        "how far away is the moon",
        "what are good stretches for a stiff neck",
    ),
    "session_meta": (
        "thanks, that looks good",
        "yes, go ahead",
        "hold on a second",
        "sorry, I meant the other one",
        "say that again more briefly",
        "good morning",
    ),
}
STARTER_BUCKETS = {name: tuple(map(Turn, texts)) for name, texts in _STARTER_PANEL.items()}
_LEADERS_SHOWN = 3


class TriedTurn(Struct, frozen=True):
    """All that the engine would do with one turn."""

    turn: Turn
    scores: Scores
    surface: Surface
    rulings: list[Ruling]  # The highest score comes first, and the unscored ways come last.
    chunk_leaders: list[list[tuple[str, float]]]  # This is empty unless ways compete for the turn.
    notes: list[str]

    def top(self, count: int | None) -> list[Ruling]:
        """Give the highest rulings, and any lower way that a keyword or a parent injects."""
        return [
            ruling
            for rank, ruling in enumerate(self.rulings)
            if count is None or rank < count or ruling.keyword == "fires" or ruling.boosted_by
        ]


class TryingUseCases(ProjectState):
    def try_turn(self, turn: Turn) -> TriedTurn:
        scores = self.scores_without_evidence
        matches = scores.match([turn], urgent=True)
        surface, ruled = matches.prepared.surfaces[0], rulings(matches)
        notes = []
        if turn.context and not turn.is_command and not scores.scorer.matcher.takes_replies:
            notes.append(f"The matcher {scores.scorer.matcher.id} takes no reply.")
        if surface.is_reduced:
            notes.append("The text is long, so the engine keeps only its most salient part.")
        if scores.embedder.is_cut(surface.text):
            notes.append(f"The prompt is past {MAX_TOKENS} tokens, and its tail is ignored.")
        for ruling in ruled:
            path = scores.workspace.every_way[ruling.way].path
            notes += [f"{path}: {fault}; it never matches." for fault in ruling.pattern_faults]
        return TriedTurn(
            turn, scores, surface, ruled, matches.chunk_leaders(0, _LEADERS_SHOWN), notes
        )

    def ruling(self, way: str, turn: Turn) -> Ruling:
        """Say whether a way fires on a turn, and by which rule."""
        return self.scores.ruling(way, turn)

    def blame(self, way: str, turn: Turn) -> list[Blame]:
        """Give what each word of a way's alias adds to its figure on a turn."""
        return blame_words(self.scores, way, self.edit_of(way), turn)

    def turn_effects(self, way: str, turn: Turn) -> TurnEffects:
        """Say what toggling each word of a way's alias would do to one turn."""
        return turn_effects(self.scores, way, self.edit_of(way), turn)

    def score_panel(self, adhoc: Sequence[Turn] = (), *, with_starter: bool = False) -> Scores:
        """Score the panel alone. Given prompts replace it, unless an option named its file."""
        panel = self.workspace.panel
        buckets = dict(panel.buckets) if self.options.panel or not adhoc else {}
        if adhoc:
            buckets["adhoc"] = (*buckets.get("adhoc", ()), *adhoc)
        if with_starter:
            for name, turns in STARTER_BUCKETS.items():
                buckets[name] = tuple(dict.fromkeys((*buckets.get(name, ()), *turns)))
        if not buckets:
            raise UserError(
                f'There is no panel. Write {self.layout.panel} as {{"buckets": {{"off_topic": '
                '["a prompt"]}}, or pass --starter, --panel FILE or --prompt P.'
            )
        workspace = replace(
            self.workspace.without_evidence(), panel=replace(panel, buckets=buckets)
        )
        return self.scorer.score(workspace).with_aliases(self.draft.aliases(self.workspace))

    def add_to_panel(self, buckets: Mapping[str, Sequence[Turn]]) -> Change:
        """Add prompts to buckets. STARTER_BUCKETS makes a panel for a workspace that has none."""
        if not all(turn.is_bare_prompt for turns in buckets.values() for turn in turns):
            raise UserError("The panel holds only prompts with no reply. Label this turn instead.")
        edits = [AddToPanel(name, tuple(turns)) for name, turns in buckets.items()]
        return self._direct_change(f"add to {' and '.join(buckets)}", edits)
