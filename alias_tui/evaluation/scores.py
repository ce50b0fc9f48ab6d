"""Scores are a workspace's matches, with the labels and the fit that give them meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from alias_tui.caching import Recent, cached_property
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.calibration import Fit, fit_probes
from alias_tui.evaluation.curve_choice import CurveChoice
from alias_tui.evaluation.evidence import DeferredEvidence, Evidence
from alias_tui.evaluation.roles import (
    ProbeTable,
    Role,
    RoleTable,
    after_reply_table,
    no_roles,
    review_table,
)
from alias_tui.evaluation.tally import Breadth, Tally, count_by_way
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.grid import Bools
from alias_tui.matching.matcher import Matcher
from alias_tui.matching.matches import Matches, changed_aliases
from alias_tui.matching.prepared import PreparedTurns
from alias_tui.matching.reading import Reading, Ruling
from alias_tui.matching.rules import ruling_on
from alias_tui.model.curve import Curve
from alias_tui.model.panel import Weights
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.model.workspace import Workspace

_INTENT_COLUMNS = slice(0, 3)  # These are a Tally's `intents`, `firing` and `first`.
_REMEMBERED_LONE_TURNS = 32


@dataclass(frozen=True)
class Scorer:
    """All that it takes to score a workspace."""

    embedder: Embedder
    curves: CurveChoice
    matcher: Matcher

    def with_curve(self, curve: Curve) -> Self:
        return replace(self, curves=replace(self.curves, fixed=curve))

    def score(self, workspace: Workspace, earlier: "Scores | None" = None) -> "Scores":
        """Score a workspace, reusing what `earlier` scores have in common with it.

        This blocks while anything is embedded.
        """
        scores = self._score(workspace, earlier, may_embed=True)
        assert scores is not None
        return scores

    def score_from_cache(
        self, workspace: Workspace, earlier: "Scores | None" = None
    ) -> "Scores | None":
        """Score a workspace if that needs no encoder, and give None otherwise."""
        return self._score(workspace, earlier, may_embed=False)

    def _score(
        self, workspace: Workspace, earlier: "Scores | None", *, may_embed: bool
    ) -> "Scores | None":
        corpus = Corpus(workspace, self.matcher, self.embedder)
        reusable: list[Matches] = []
        if earlier and _has_same_ways(earlier.corpus, corpus):
            corpus, reusable = earlier.corpus, [earlier.probes.matches, earlier.reviews.matches]
        probes = ProbeTable(workspace, corpus.index_of)
        reviews = review_table(workspace.reviews, corpus.index_of)

        def prepared(turns: Sequence[Turn], *, with_patterns: bool) -> PreparedTurns:
            for matches in reusable:
                if matches.turns == turns:
                    return matches.prepared
            return PreparedTurns(corpus, turns, with_patterns=with_patterns)

        # The probes are a tuple and the reviews a list, so neither is ever taken for the other.
        probe_turns = prepared(probes.turns, with_patterns=False)
        review_turns = prepared(reviews.turns, with_patterns=True)
        public_texts = [*corpus.texts, *(turn.text for turn in probes.turns), *probe_turns.texts]
        if not may_embed and not self.embedder.recall([*public_texts, *review_turns.texts]):
            return None
        # Everything is embedded at once, so that a cold start shows a single count.
        self.embedder.prepare(public_texts, shareable=True)

        curves = replace(
            self.curves,
            matcher_id=self.matcher.id,
            fire_probability=corpus.settings.semantic_fire_probability,
            is_for_project=workspace.layout.has_project_probes,
        )
        fitted_cosines = np.zeros(len(probes.fitted), np.float32)
        for way, rows in probes.fitted_rows_of.items():
            alias = workspace.ways[way].last_file.alias
            fitted_cosines[rows] = _fitted_cosines(self.embedder, probes, way, alias)
        fit = fit_probes(fitted_cosines, probes.fitted_labels)
        curve = curves.choose(fit)

        def matched(turns: PreparedTurns) -> Matches:
            for matches in reusable:
                if matches.prepared is turns:
                    return matches.with_aliases(corpus.aliases).with_curve(curve)
            return Matches.of(turns, curve)

        return Scores(
            workspace=workspace,
            scorer=replace(self, curves=curves),
            probes=Evidence(probes, matched(probe_turns)),
            reviews=Evidence(reviews, matched(review_turns), is_reviewed=True),
            fitted_cosines=fitted_cosines,
            fit=fit,
            _after_reply=_deferred_after_reply(corpus, probes, curve, earlier),
            _panel=DeferredEvidence(lambda: _score_panel(corpus, workspace, curve)),
        )


@dataclass(frozen=True, eq=False)
class Scores:
    """A method that is given a new turn or alias blocks until that is embedded."""

    workspace: Workspace  # Its aliases are the saved ones, and `aliases` holds any edits of them.
    scorer: Scorer
    probes: Evidence[ProbeTable]
    reviews: Evidence[RoleTable]
    fitted_cosines: Floats  # There is one for each of `probes.table.fitted`.
    fit: Fit
    _after_reply: DeferredEvidence
    _panel: DeferredEvidence

    @property
    def corpus(self) -> Corpus:
        return self.probes.matches.corpus

    @property
    def embedder(self) -> Embedder:
        return self.scorer.embedder

    @property
    def curves(self) -> CurveChoice:
        return self.scorer.curves

    @property
    def aliases(self) -> Mapping[str, Alias]:
        return self.probes.matches.aliases

    @cached_property
    def drafted_ways(self) -> list[str]:
        """The ways whose aliases differ from those in the workspace's files."""
        return list(changed_aliases(self.corpus.aliases, self.aliases))

    @property
    def ineligible(self) -> Mapping[str, str]:
        """The scored ways that never fire by their score, each with the reason."""
        return self.corpus.ineligible

    @property
    def competitors(self) -> list[str]:
        return [way for way in self.aliases if way not in self.ineligible]

    @property
    def curve(self) -> Curve:
        return self.probes.matches.curve

    @property
    def bar(self) -> float:
        return self.curve.bar

    @property
    def weights(self) -> Weights:
        return self.workspace.panel.expectations.weights

    @cached_property
    def after_reply(self) -> Evidence[RoleTable]:
        """The intents once more, each after a neutral reply. The first use may embed them."""
        return self._after_reply.following(self.aliases, self.curve)

    @cached_property
    def panel(self) -> Evidence[RoleTable]:
        """The panel's prompts, matched by every rule and not only semantically."""
        return self._panel.following(self.aliases, self.curve)

    @property
    def evidence(self) -> tuple[Evidence[RoleTable], ...]:
        """Every set of turns that counts towards `net`."""
        return self.reviews, self.probes, self.after_reply

    @property
    def is_complete(self) -> bool:
        """Whether the deferred evidence is ready, so that an outcome will not wait for it."""
        return self._after_reply.is_built and self._panel.is_built

    def with_aliases(self, aliases: Mapping[str, Alias], *, refit: bool = True) -> Self:
        """Score edited aliases. Without `refit` the curve stays, and `fit` is left behind."""
        edited = changed_aliases(self.aliases, aliases)
        if not edited:
            return self
        table, cosines, fit, curve = self.probes.table, self.fitted_cosines, self.fit, self.curve
        # Where files share an id, the fit takes the last file, and an edit goes to the first.
        refitted = [
            way
            for way in edited
            if refit and way in table.fitted_rows_of and not self.workspace.ways[way].twins
        ]
        if refitted:
            cosines = cosines.copy()
            for way in refitted:
                rows = table.fitted_rows_of[way]
                cosines[rows] = _fitted_cosines(self.embedder, table, way, edited[way])
            fit = fit_probes(cosines, table.fitted_labels)
            curve = self.curves.choose(fit)
        return replace(
            self,
            probes=self.probes.following(edited, curve),
            reviews=self.reviews.following(edited, curve),
            fitted_cosines=cosines,
            fit=fit,
        )

    def with_curve(self, curve: Curve) -> Self:
        if curve == self.curve:
            return self
        probes, reviews = self.probes.following({}, curve), self.reviews.following({}, curve)
        return replace(self, probes=probes, reviews=reviews)

    def notes(self) -> list[str]:
        """List what someone who reads these scores must know about them."""
        notes = self.curves.notes(self.fit)
        language = self.corpus.settings.language
        if language not in ("en", "auto"):
            notes.append(
                f"With language: {language} the engine also fires on its multilingual lane. "
                "These figures are of one lane alone."
            )
        return notes

    def tally(self, way: str) -> Tally:
        return Tally(*self.counts_by_way[self.corpus.index_of[way]].tolist())

    @cached_property
    def totals(self) -> Tally:
        """The whole workspace's tally, without the intents of ways that cannot fire here."""
        counts = self.counts_by_way
        sums = counts.sum(axis=0)
        sums[_INTENT_COLUMNS] = counts[self.corpus.competes, _INTENT_COLUMNS].sum(axis=0)
        return Tally(*sums.tolist())

    @cached_property
    def counts_by_way(self) -> NDArray[np.int64]:
        """A row for each way of the corpus, with a column for each field of a Tally."""
        return count_by_way(self.probes, self.reviews)

    def breadths(self) -> dict[str, Breadth]:
        return self._breadths

    def fires(self, way: str) -> Bools:
        """Say which turns of the probes and the panel fire a way."""
        return self.probes.matches.fires.of_way(self.corpus.index_of[way])

    def role(self, way: str, turn: Turn) -> Role:
        """Give a turn's role for a way. A label outranks a review, which outranks a suspicion."""
        role = self.probes.table.role(way, turn)
        if role not in (Role.INTENT, Role.NEGATIVE) and turn in self.workspace.review_of:
            return self.reviews.table.role(way, turn)
        return role

    def counted_role(self, way: str, turn: Turn) -> Role:
        """Give the role as `role` does, but also that of an intent after the neutral reply."""
        if self._is_after_reply(turn):
            return self.after_reply.table.role(way, turn)
        return self.role(way, turn)

    def counted_ruling(self, way: str, turn: Turn) -> Ruling | None:
        """Rule on a pair as the totals count it, or give None if that would need the encoder."""
        evidence = self.after_reply if self._is_after_reply(turn) else self.probes
        is_probe = turn in evidence.table.turn_index and not self.role(way, turn).is_reviewed
        if is_probe and way in self.aliases:
            # A probe tests the alias alone, so no regex is tried on it.
            return Ruling(way, evidence.matches.reading(way, evidence.table.turn_index[turn]))
        return self.ruling(way, turn) if self.is_ready(turn) else None

    def fired_by(self, turn: Turn) -> list[Reading]:
        """List the ways that a turn fires semantically, the highest first."""
        matches, turn_index = self.locate(turn)
        fired = self.corpus.ways_on(matches.fires, turn_index)
        readings = (matches.reading(way, turn_index) for way in fired)
        return sorted(readings, key=lambda reading: -reading.figure)

    def reading(self, way: str, turn: Turn) -> Reading:
        matches, turn_index = self.locate(turn)
        return matches.reading(way, turn_index)

    def ruling(self, way: str, turn: Turn) -> Ruling:
        matches, turn_index = self.locate(turn, with_patterns=True)
        return ruling_on(matches, way, turn_index)

    def locate(self, turn: Turn, *, with_patterns: bool = False) -> tuple[Matches, int]:
        """Give matches that hold any turn, and the turn's index in them."""
        for evidence in (self.reviews,) if with_patterns else (self.probes, self.reviews):
            if turn in evidence.table.turn_index:
                return evidence.matches, evidence.table.turn_index[turn]
        return self._lone_matches.get(turn, lambda: self.match([turn])), 0

    def is_ready(self, turn: Turn) -> bool:
        """Say whether a turn's readings can be had without waiting for the encoder."""
        if turn in self.probes.table.turn_index or turn in self.reviews.table.turn_index:
            return True
        return self.embedder.has(PreparedTurns(self.corpus, [turn]).texts)

    def match(
        self, turns: Sequence[Turn], *, urgent: bool = False, with_every_score: bool = True
    ) -> Matches:
        """Match any turns by every rule. An urgent call takes the encoder's next free moment."""
        prepared = PreparedTurns(self.corpus, turns, with_every_score=with_every_score)
        vectors = self.embedder.embed(prepared.texts, urgent=urgent)
        return Matches.of(prepared, self.curve, vectors).with_aliases(self.aliases)

    def cosines(self, turns: Sequence[Turn], way: str, alias: Alias | None = None) -> Floats:
        """Give the cosine of the alias alone to each whole prompt, or to a command's surface."""
        surface = self.scorer.matcher.surface
        texts = [surface(turn).text if turn.is_command else turn.text for turn in turns]
        return self.corpus.way_cosines(way, alias or self.aliases[way], self.embedder.embed(texts))

    def cosine(self, turn: Turn, way: str, alias: Alias | None = None) -> float:
        return float(self.cosines([turn], way, alias)[0])

    def _is_after_reply(self, turn: Turn) -> bool:
        """Say whether a turn is only there as an intent that was put after the neutral reply."""
        if not (turn.context and self.is_complete) or turn in self.probes.table.turn_index:
            return False
        return turn in self.after_reply.table.turn_index

    @cached_property
    def _breadths(self) -> dict[str, Breadth]:
        fires = self.probes.matches.fires
        return {
            name: Breadth(tuple(fires.at(slice(None), bucket).sum(axis=0).tolist()))
            for name, bucket in self.probes.table.buckets.items()
        }

    @cached_property
    def _lone_matches(self) -> Recent[Turn, Matches]:
        return Recent(_REMEMBERED_LONE_TURNS)


def _has_same_ways(one: Corpus, other: Corpus) -> bool:
    def identity(corpus: Corpus) -> tuple[object, ...]:
        ways = corpus.workspace.ways, corpus.workspace.unscored
        return corpus.matcher, corpus.embedder, corpus.settings, corpus.switched_off, ways

    return identity(one) == identity(other)


def _fitted_cosines(embedder: Embedder, table: ProbeTable, way: str, alias: Alias) -> Floats:
    texts = [alias.text, *(table.fitted[row].turn.text for row in table.fitted_rows_of[way])]
    vectors = embedder.embed(texts, shareable=True)
    return np.asarray(vectors[1:] @ vectors[0])


def _deferred_after_reply(
    corpus: Corpus, probes: ProbeTable, curve: Curve, earlier: Scores | None
) -> DeferredEvidence:
    """Reuse the earlier matches if the intents are the same, as they are after most writes."""
    if (
        earlier
        and earlier.corpus is corpus
        and earlier.is_complete
        and corpus.matcher.takes_replies
    ):
        table, matches = after_reply_table(probes), earlier.after_reply.matches
        if matches.turns == table.turns:
            return DeferredEvidence(lambda: Evidence(table, matches))
    return DeferredEvidence(lambda: _score_after_reply(corpus, probes, curve))


def _score_after_reply(corpus: Corpus, probes: ProbeTable, curve: Curve) -> Evidence[RoleTable]:
    table = no_roles((), corpus.index_of)
    if corpus.matcher.takes_replies:
        table = after_reply_table(probes)
    prepared = PreparedTurns(corpus, table.turns, with_patterns=False, with_every_score=False)
    vectors = corpus.embedder.embed(prepared.texts, shareable=True)
    return Evidence(table, Matches.of(prepared, curve, vectors))


def _score_panel(corpus: Corpus, workspace: Workspace, curve: Curve) -> Evidence[RoleTable]:
    table = no_roles(list(dict.fromkeys(workspace.panel.turns)), corpus.index_of)
    return Evidence(table, Matches.of(PreparedTurns(corpus, table.turns), curve))
