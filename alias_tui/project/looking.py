"""Use cases that look at a workspace or at one of its ways, and change nothing."""

from collections.abc import Sequence

from msgspec import Struct

from alias_tui.authoring.alias_edit import Word
from alias_tui.authoring.effects import (
    GroupBlame,
    Pull,
    WordEffect,
    blame_groups,
    embed_variants,
    pulling_words,
    variant,
    word_effect,
)
from alias_tui.authoring.held_back import is_held_back
from alias_tui.evaluation.bleed import BleedPair, bleed_queue
from alias_tui.evaluation.intents import (
    EngineTestRow,
    firing_after_reply,
    run_engine_test,
    stages_after_reply,
    untested_ways,
)
from alias_tui.evaluation.overlap import AliasPair, Rival, closest_pairs, rivals_of
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import review_faults
from alias_tui.evaluation.traffic.groups import FireGroup, group_fires
from alias_tui.matching.reading import Reading
from alias_tui.model.turn import Turn
from alias_tui.project.state import ProjectState


class ProbeReading(Struct, frozen=True):
    reading: Reading
    role: Role
    source: str


class BlamedGroup(Struct, frozen=True):
    group: FireGroup
    blames: list[GroupBlame]  # A group of a regex's fires has none.


class WayEvidence(Struct, frozen=True):
    """The turns that tell for and against one way's alias, each list with the highest first."""

    firing: list[ProbeReading]
    misses: list[ProbeReading]
    bleed: list[ProbeReading]
    misfires: list[BlamedGroup]
    wanted_misses: list[Reading]
    held_back: int  # This many further misses, bleeds and misfires are not shown.


class LookingUseCases(ProjectState):
    def worst_ways(self) -> list[str]:
        """List the ways that compete, by the `net` that mending each would gain."""
        scores = self.scores
        return sorted(
            scores.competitors, key=lambda way: -scores.tally(way).shortfall(scores.weights)
        )

    def untested_ways(self) -> list[str]:
        return untested_ways(self.scores)

    def firing_after_reply(self, way: str | None = None) -> int:
        """Count the intents, of one way or of all, that fire after a neutral reply."""
        return firing_after_reply(self.scores, way)

    def stages_after_reply(self, way: str | None = None) -> dict[str, int]:
        """Count the intents, of one way or of all, by the stage that a neutral reply leaves."""
        return stages_after_reply(self.scores, [way] if way else self.scores.competitors)

    def engine_test(
        self, scores: Scores | None = None, *, with_every_intent: bool = False
    ) -> list[EngineTestRow]:
        """Judge the golden rows, or all intents, by the pass rule of the engine's own test."""
        return run_engine_test(scores or self.scores, with_every_intent=with_every_intent)

    def evidence_for(self, way: str, *, hold_back: bool = False) -> WayEvidence:
        """Gather what a rewrite of a way needs. `hold_back` leaves a share out for `compare`."""
        scores = self.scores
        table, matches = scores.probes.table, scores.probes.matches
        foreign = table.indices(way, Role.NEGATIVE, Role.QUIET, Role.STRAY)
        indices = [
            *table.indices(way, Role.INTENT).tolist(),
            *foreign[scores.fires(way)[foreign]].tolist(),
        ]
        rows = [
            ProbeReading(matches.reading(way, i), table.role(way, table.turns[i]), table.source(i))
            for i in indices
        ]
        rows.sort(key=lambda row: -row.reading.figure)
        semantic, by_regex, wanted_misses = (
            scores.reviews.table.turns_in(grid, way) for grid in review_faults(scores.reviews)
        )
        fault_count = scores.tally(way).misses + scores.tally(way).bleed
        fault_count += len(semantic) + len(by_regex) + len(wanted_misses)
        if hold_back:
            rows = [row for row in rows if not is_held_back(row.reading.turn)]
            semantic, by_regex, wanted_misses = (
                [turn for turn in turns if not is_held_back(turn)]
                for turns in (semantic, by_regex, wanted_misses)
            )
        intents = [row for row in rows if row.role is Role.INTENT]
        misses = [row for row in intents if not row.reading.fires]
        bleed = [row for row in rows if row.role is not Role.INTENT]
        shown_count = len(misses) + len(bleed) + len(semantic) + len(by_regex) + len(wanted_misses)
        wanted_readings = (scores.reading(way, turn) for turn in wanted_misses)
        return WayEvidence(
            firing=[row for row in intents if row.reading.fires],
            misses=misses,
            bleed=bleed,
            misfires=self.blamed(way, group_fires(scores, way, semantic, by_regex)),
            wanted_misses=sorted(wanted_readings, key=lambda reading: -reading.figure),
            held_back=fault_count - shown_count,
        )

    def blamed(self, way: str, groups: list[FireGroup]) -> list[BlamedGroup]:
        """Name the words of a way's alias that are most to blame for each group of its fires."""
        semantic = [group for group in groups if not group.regex_hit]
        blames = self._blame_groups(way, [group.turns for group in semantic])
        blames_of = dict(zip(semantic, blames, strict=True))
        return [BlamedGroup(group, blames_of.get(group, [])) for group in groups]

    def blame_turns(self, way: str, turns: Sequence[Turn]) -> list[GroupBlame]:
        """Name the words of a way's alias that raise its figure most on some turns."""
        return self._blame_groups(way, [turns])[0]

    def embed_toggle(self, way: str, word_index: int) -> None:
        """Embed what toggling a word would give, so that the toggle itself waits for nothing."""
        edit = self.edit_of(way)
        aliases = [variant(edit, word_index), variant(edit, word_index, everywhere=True)]
        embed_variants(self.scores, aliases)

    def word_effect(self, way: str, word_index: int, *, everywhere: bool = False) -> WordEffect:
        return word_effect(self.scores, way, self.edit_of(way), word_index, everywhere=everywhere)

    def word_effects(
        self, way: str, *, everywhere: bool = False, hold_back: bool = False
    ) -> list[tuple[Word, WordEffect]]:
        """Give the effect of every word of a way's alias, in the alias's order."""
        edit = self.edit_of(way)
        indices = range(len(edit.words))
        embed_variants(self.scores, [variant(edit, i, everywhere=everywhere) for i in indices])
        options = {"everywhere": everywhere, "hold_back": hold_back}
        return [(edit.words[i], word_effect(self.scores, way, edit, i, **options)) for i in indices]

    def rivals(self, way: str) -> list[Rival]:
        return rivals_of(self.scores, way)

    def closest_aliases(self, limit: int) -> list[AliasPair]:
        """List the closest pairs of aliases that are not kin. This needs no probes."""
        return closest_pairs(self.scores_without_evidence, limit)

    def pulling_words(self, pair: AliasPair) -> list[Pull]:
        return pulling_words(self.scores_without_evidence, pair)

    def bleed_pairs(self, query: str = "", targets: list[str] | None = None) -> list[BleedPair]:
        """List the bleed pairs that pass a filter and have not been accepted, the worst first."""
        return [pair for pair in bleed_queue(self.scores, targets) if pair.passes(query)]

    def _blame_groups(self, way: str, groups: Sequence[Sequence[Turn]]) -> list[list[GroupBlame]]:
        return blame_groups(self.scores, way, self.edit_of(way), groups) if groups else []
