"""Use cases for real traffic: replaying conversations, and reviewing what fired in them."""

import functools
import json
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from alias_tui.authoring.effects import GroupBlame
from alias_tui.authoring.secrets import secret_kinds
from alias_tui.errors import UserError
from alias_tui.evaluation.flips import Shift
from alias_tui.evaluation.outcome import StartingPoint
from alias_tui.evaluation.traffic.comparison import ComparedGroup, ReplayComparison
from alias_tui.evaluation.traffic.estimates import TrafficEstimate, estimate_traffic
from alias_tui.evaluation.traffic.groups import FireGroup, group_fires, missed_group
from alias_tui.evaluation.traffic.replay import Progress, Replay, TrafficIndex
from alias_tui.evaluation.traffic.review_queue import (
    ReviewCard,
    blank_review,
    cards_for,
    next_cards,
    with_wrong_fires_noted,
)
from alias_tui.model import limits
from alias_tui.model.edits import SetReviews
from alias_tui.model.review import Judgement, LoggedTurn, Review, Traffic
from alias_tui.model.turn import Turn
from alias_tui.project.change import Change
from alias_tui.project.gating import GatingUseCases
from alias_tui.project.inputs import read_input
from alias_tui.project.looking import LookingUseCases
from alias_tui.project.review_answers import FindReview, parse_answers, queue_row, review_id
from alias_tui.storage.formats.replayed import TranscriptSource, read_replayed, write_replayed
from alias_tui.storage.formats.reviews import review_row
from alias_tui.storage.places import forget_private_data, private_data
from alias_tui.storage.transcripts import (
    find_transcripts,
    has_transcripts,
    read_traffic,
    transcripts_folder,
)
from alias_tui.text import counted, listed

__all__ = [
    "ReviewingUseCases",
    "SharingProposal",
    "TranscriptSource",
    "WordDrop",
    "forget_private_data",
    "private_data",
    "queue_row",
    "review_id",
    "review_row",
    "traffic_notes",
]


class SharingProposal(Struct, frozen=True):
    change: Change
    shared: list[Review]
    withheld: list[tuple[Review, list[str]]]  # Each comes with the kinds of secret found in it.


class WordDrop(Struct, frozen=True):
    """What dropping one word would do to the replayed turns, and to the reviews and probes."""

    traffic: ReplayComparison
    shift: Shift


class ReviewingUseCases(GatingUseCases, LookingUseCases):
    @property
    def has_transcripts(self) -> bool:
        """Whether the project seems to have transcripts. None is opened to find that out."""
        return has_transcripts(self.layout.project)

    def last_replayed(self) -> TranscriptSource | None:
        """Give the transcripts that were last replayed in this workspace, if any were."""
        return read_replayed(self.layout)

    def read_traffic(self, source: TranscriptSource) -> TrafficIndex:
        """Read transcripts, and remember where from, so that reviews can go on with the same."""
        paths = [Path(path).expanduser() for path in source.paths]
        files = find_transcripts(paths, self.layout.project, all_projects=source.all_projects)
        if not files:
            folder = transcripts_folder(self.layout.project)
            where = listed(paths, 3) or str(folder.parent if source.all_projects else folder)
            wider = "" if source.all_projects else ", or pass --all-projects"
            advice = f"Name a transcript or a folder of them{wider}."
            raise UserError(f"There are no transcripts in {where}. {advice}")
        traffic = read_traffic(files)
        if not traffic.conversations:
            causes = [f"{rows.path}: {rows.reason}" for rows in traffic.skipped]
            raise UserError(f"No transcript could be read. {listed(causes, 3, '; ')}.")
        absolute = replace(source, paths=tuple(str(path.absolute()) for path in paths))
        write_replayed(self.layout, absolute)
        return TrafficIndex(traffic)

    def replay(self, traffic: TrafficIndex, progress: Progress | None = None) -> Replay:
        """Replay turns on the draft. A front end that follows edits wants `replay_saved`."""
        return Replay.of(self.scores_without_evidence, traffic, progress)

    def replay_against(
        self, traffic: TrafficIndex, revision: str, progress: Progress | None = None
    ) -> tuple[Replay, Replay, list[str]]:
        """Replay turns on a git revision and on the draft, and give any warnings about the former.

        A way that has moved since the revision has today's id in both replays.
        """
        outcome, warnings = self.outcome_against(revision)
        after = Replay.of(outcome.after, traffic, progress)
        return Replay.of(outcome.before, traffic, progress), after, warnings

    def replay_saved(
        self,
        traffic: TrafficIndex,
        progress: Progress | None = None,
        show_partial: Callable[[Replay], None] | None = None,
    ) -> Replay:
        """Replay turns on the saved files, in a form that `replay_draft` can quickly follow."""
        scores = self.saved.scores
        return Replay.of(scores, traffic, progress, will_follow=True, show_partial=show_partial)

    def replay_draft(
        self, earlier: Replay | ReplayComparison, progress: Progress | None = None
    ) -> ReplayComparison:
        """Replay the same turns on the saved files and on the draft, reusing what still holds."""
        if isinstance(earlier, Replay):
            earlier = ReplayComparison(earlier, earlier)
        saved = earlier.before.following(self.saved.scores, progress)
        # Following is quickest from the likest replay, and a move or a split changes the ways.
        nearest = earlier.after if self.draft.operations else saved
        return ReplayComparison(
            saved, nearest.following(self.scores, progress), self.staged.renamed
        )

    def word_drop(
        self, replay: Replay, way: str, word_index: int, progress: Progress | None = None
    ) -> WordDrop:
        """Say what dropping a word from the whole alias would do, with any move of the bar."""
        now = replay.following(self.scores, progress)
        without = self.scores.with_aliases(
            {way: self.edit_of(way).toggled_everywhere(word_index).alias}
        )
        shift = StartingPoint(self.scores).outcome(without).changes.total
        return WordDrop(ReplayComparison(now, now.following(without, progress)), shift)

    def fire_groups(self, replay: Replay, way: str) -> list[FireGroup]:
        """Group a way's fires in a replay by similarity, with a regex's fires apart."""
        return group_fires(self.scores, way, *replay.turns_firing(way))

    def compared_groups(self, comparison: ReplayComparison, way: str) -> list[ComparedGroup]:
        """Group a way's fires on the saved files, and say what the draft does to each group."""
        return comparison.groups_of(way)

    def wanted_misses(self, way: str) -> ComparedGroup | None:
        """Give the reviewed turns that want a way and do not fire it, as a group with no fires."""
        group = missed_group(self.scores, way)
        return ComparedGroup(group, Counter(), is_new=True) if group else None

    def group_blames(
        self, way: str, groups: Sequence[ComparedGroup]
    ) -> dict[ComparedGroup, list[GroupBlame]]:
        """Name the words most to blame for each group that the drafted alias still fires on."""
        semantic = [group for group in groups if group.firing and not group.group.regex_hit]
        turns = [[turn for turn, _ in group.firing.most_common()] for group in semantic]
        return dict(zip(semantic, self._blame_groups(way, turns), strict=True))

    def traffic_estimate(self) -> TrafficEstimate:
        return estimate_traffic(self.scores)

    def next_reviews(
        self, replay: Replay | None, count: int, passed_over: Collection[Turn] = ()
    ) -> list[ReviewCard]:
        """Give the turns that are most worth a review, with a random share among them."""
        current = replay.following(self.scores) if replay else None
        return next_cards(self.scores, current, count, passed_over)

    def review_cards(self, turns: Sequence[LoggedTurn]) -> list[ReviewCard]:
        """Give a card for each of these turns, with what its review says so far, if it has one."""
        reviews = [self.workspace.review_of.get(row.turn) or blank_review(row) for row in turns]
        return cards_for(self.scores, reviews, ["chosen"] * len(reviews))

    def refreshed_card(self, card: ReviewCard) -> ReviewCard:
        """Give a card again, with what fires on its turn after the latest edits."""
        return cards_for(self.scores, [card.review], [card.reason])[0]

    def judge_fires(self, way: str, turns: Sequence[LoggedTurn], judgement: Judgement) -> Change:
        """Judge one way on several turns. The other ways that fire on them stay as they were."""
        cards = self.review_cards(turns)
        return self.store_reviews([card.review.with_judgement(way, judgement) for card in cards])

    def store_reviews(self, reviews: Sequence[Review]) -> Change:
        """Store reviews in place of their turns' earlier ones, privately unless shared before."""
        saved = self.saved.workspace
        shared = {review.turn: review for review in saved.reviews if review.is_shared}
        stored = [
            replace(self._with_saved_ids(review), is_shared=_stays_shared(review, shared))
            for review in reviews
        ]
        unknown = sorted(
            {way for review in stored for way in review.named_ways} - saved.every_way.keys()
        )
        note = f"No way is called {listed(unknown, 5)}; the reviews are kept as they are."
        name = f"review {counted(len(stored), 'turn')}"
        return self._direct_change(name, [SetReviews(tuple(stored))], [note] if unknown else [])

    def import_reviews(
        self, path: Path, progress: Progress | None = None
    ) -> tuple[Change, list[Review]]:
        """Store the reviews in a file. If any row cannot be read, none is stored.

        A row lists the ways that are `wanted` and `acceptable` on a turn, and so rejects any other
        that fires today. Those are noted under `wrong`, unless the row has that key itself, so that
        a way which starts to fire later can be offered as not yet judged.
        """
        text, name = read_input(path)
        reviews, problems = parse_answers(text, name, self._review_finder())
        if problems:
            raise UserError(f"Nothing was stored. {listed(problems, 5, '; ')}.")
        if not reviews:
            raise UserError(f'{name} holds no review. Each line is {{"text": "…", "wanted": […]}}.')
        reviews = with_wrong_fires_noted(self.scores_without_evidence, reviews, progress)
        return self.store_reviews(reviews), reviews

    def review_named(self, id_start: str) -> Review:
        """Find a stored review by the start of its id."""
        matching = [
            r for turn, r in self.workspace.review_of.items() if turn.digest.startswith(id_start)
        ]
        if len(matching) != 1 or not id_start:
            count = counted(len(matching), "review")
            raise UserError(f'"{id_start}" names {count}. `alias-tui review --list` shows the ids.')
        return matching[0]

    def reviews_about(self, name: str) -> list[Review]:
        """List the reviews that judge a way, or on whose turn it was seen to fire."""
        reviews = self.workspace.reviews
        is_named = any(name in review.named_ways for review in reviews)
        way = name if is_named else self.workspace.any_way(name).id
        return [
            review
            for review in reviews
            if way in (*review.named_ways, *(review.wrong or ()), *review.undecided)
        ]

    def rejudged(self, review: Review, names: Mapping[Judgement, Sequence[str]]) -> Review:
        """Give a review with new judgements of some ways, each named by its id or the end of it."""
        judged: dict[str, Judgement] = {}
        for judgement, way_names in names.items():
            for name in way_names:
                # A review may name a way that has since gone, and that name must stay within reach.
                way = name if name in review.named_ways else self.workspace.any_way(name).id
                if judged.setdefault(way, judgement) != judgement:
                    raise UserError(f"{way} cannot be both {judged[way]} and {judgement}.")
        for way, judgement in judged.items():
            review = review.with_judgement(way, judgement)
        return review

    def remove_reviews(self, reviews: Sequence[Review]) -> Change:
        edit = SetReviews(removed=tuple(review.turn for review in reviews))
        return self._direct_change(f"remove {counted(len(reviews), 'review')}", [edit])

    def share_reviews(self, reviews: Sequence[Review] | None = None) -> SharingProposal:
        """Propose moving private reviews into the repository, except any that may hold a secret."""
        if self.layout.reviews_override:
            raise UserError("Only stored reviews can be shared. Store that file with --from first.")
        shared, withheld = [], []
        for review in self.saved.workspace.reviews if reviews is None else reviews:
            if not review.is_shared:
                kinds = _secret_kinds_in(review)
                if kinds:
                    withheld.append((review, kinds))
                else:
                    shared.append(replace(review, is_shared=True))
        change = self._direct_change(
            f"share {counted(len(shared), 'review')}", [SetReviews(tuple(shared))]
        )
        return SharingProposal(change, shared, withheld)

    def _review_finder(self) -> FindReview:
        """Find reviews by their ids, and read transcripts only for an id that none stored has."""
        stored = {review_id(review): review for review in self.workspace.reviews}

        @functools.cache
        def replayed() -> dict[str, Review]:
            source = self.last_replayed()
            logged = self.read_traffic(source).logged if source else []
            return {review_id(review): review for review in map(blank_review, reversed(logged))}

        return lambda id_: stored.get(id_) or replayed().get(id_)

    def _with_saved_ids(self, review: Review) -> Review:
        """Name ways as they are on disk. A fire of a way that is only drafted is left unjudged."""
        drafted = (
            {way for way in self.workspace.every_way if not self.saved_id(way)}
            if self.draft.operations
            else set()
        )
        wrong = review.wrong and tuple(way for way in review.wrong if way not in drafted)
        undecided = tuple(way for way in review.undecided if way not in drafted)
        return replace(review, wrong=wrong, undecided=undecided).with_ids(self._as_saved)


def traffic_notes(traffic: Traffic) -> list[str]:
    """Say what was left out of some transcripts, and why. Damage is named file by file."""
    notes = []
    if traffic.is_past_limit:
        notes.append(
            f"There are over {limits.REPLAYED_TURNS:,} turns, so only the newest are replayed."
        )
    never_scored = Counter[str]()
    for rows in traffic.skipped:
        if rows.is_fault:
            place = f"{rows.path}:{rows.first_line}" if rows.first_line else str(rows.path)
            count = f" ({rows.count:,} rows)" if rows.count > 1 else ""
            notes.append(f"{place}: {rows.reason}{count}.")
        else:
            never_scored[rows.reason] += rows.count
    if never_scored:
        counts = "; ".join(f"{reason} ({count:,})" for reason, count in never_scored.items())
        notes.append(f"Left out: {counts}.")
    return notes


def _stays_shared(review: Review, shared: Mapping[Turn, Review]) -> bool:
    """Say whether a review replaces a shared one, and brings no secret to the repository."""
    earlier = shared.get(review.turn)
    return earlier is not None and (review.extra == earlier.extra or not _secret_kinds_in(review))


def _secret_kinds_in(review: Review) -> list[str]:
    turn = review.turn
    extra = json.dumps(dict(review.extra), ensure_ascii=False, indent=0)
    return secret_kinds("\n".join((turn.text, turn.context, turn.description, extra)))
