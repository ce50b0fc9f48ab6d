"""Grouping a way's fires by similarity, so that 200 `git status` turns are one line."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import review_faults
from alias_tui.evaluation.traffic.replay import match_in_blocks
from alias_tui.matching.patterns import PatternHit, PatternSearch
from alias_tui.matching.shell import operative_texts
from alias_tui.model.turn import Turn
from alias_tui.text import shortened

GroupKind = Literal["commands", "prompts", "pattern", "missed"]
# Two clusters merge while their mean cosine distance is under these.
_COMMAND_DISTANCE = 0.6
_PROMPT_DISTANCE = 0.65
# Clustering takes square time, so past this many points the rest join their nearest.
_MOST_POINTS = 1000
_MOST_FEATURES = 300
_UNLIKE_ANY = -1  # This labels a point that is near none of those that were clustered.
_MOST_GROUPS_OF_A_KIND = 12
_EXAMPLES_IN_A_TITLE = 3
_LEAST_SHARE_IN_A_TITLE = 0.2  # A title names a command that this share of the group's turns run.


class FireGroup(Struct, frozen=True, eq=False):
    kind: GroupKind
    title: str
    counts: Counter[Turn]  # This says how often each distinct turn fired the way.
    regex_hit: PatternHit | None = None  # A group of a regex's fires has the text that matched.
    is_remainder: bool = False  # The group holds the turns that are like too few others.

    @property
    def fires(self) -> int:
        return self.counts.total()

    @property
    def turns(self) -> list[Turn]:
        """The distinct turns, with the most frequent first."""
        return [turn for turn, _ in self.counts.most_common()]


def group_fires(
    scores: Scores, way: str, semantic: Sequence[Turn], by_regex: Sequence[Turn] = ()
) -> list[FireGroup]:
    """Group the turns that fire a way, with the largest group first and the remainders last.

    A turn may be repeated.
    """
    counts = Counter(semantic)
    groups = [
        *_command_groups([turn for turn in counts if turn.is_command], counts),
        *_prompt_groups(scores, way, [turn for turn in counts if not turn.is_command], counts),
        *_by_matched_text(scores, way, Counter(by_regex)),
    ]
    return sorted(groups, key=lambda group: (group.is_remainder, -group.fires))


def missed_group(scores: Scores, way: str) -> FireGroup | None:
    """Gather the reviewed turns that want a way and do not fire it, if there are any."""
    *_, missed = review_faults(scores.reviews)
    counts = Counter(scores.reviews.table.turns_in(missed, way))
    return FireGroup("missed", "wanted, but does not fire", counts) if counts else None


def command_names(command: str) -> list[str]:
    """List the programs that a command runs, each with its subcommand if it seems to have one."""
    names = []
    for part in operative_texts(command) or (command,):
        program, *arguments = part.split()[:2] or [""]
        if "=" not in program and any(map(str.isalnum, program)):
            has_subcommand = bool(arguments) and arguments[0].isalpha() and arguments[0].islower()
            names.append(f"{program} {arguments[0]}" if has_subcommand else program)
    return list(dict.fromkeys(names)) or [shortened(command, 20)]


def _command_groups(commands: Sequence[Turn], counts: Counter[Turn]) -> list[FireGroup]:
    """Group commands by what they run, as their arguments and the prose before them vary."""
    if not commands:
        return []
    # scikit-learn takes a second to import, so it stays off the launch path.
    from sklearn.feature_extraction.text import TfidfVectorizer

    names_of = {turn: command_names(turn.text) for turn in commands}

    def features(turn: Turn) -> list[str]:
        return [*names_of[turn], *{name.partition(" ")[0] for name in names_of[turn]}]

    def title(cluster: Counter[Turn]) -> str:
        names = Counter[str]()
        for turn, count in cluster.items():
            names.update(dict.fromkeys(names_of[turn], count))
        least = min(_LEAST_SHARE_IN_A_TITLE * cluster.total(), max(names.values()))
        leading = names.most_common(_EXAMPLES_IN_A_TITLE)
        shown = [shortened(name, 40) for name, count in leading if count >= least]
        return f"$ {', '.join(shown)}{' …' if len(names) > len(shown) else ''}"

    vectoriser = TfidfVectorizer(analyzer=features, max_features=_MOST_FEATURES, dtype=np.float32)
    points = vectoriser.fit_transform(commands).toarray()
    return _clustered(
        "commands", commands, _cluster_labels(points, _COMMAND_DISTANCE), counts, title
    )


def _prompt_groups(
    scores: Scores, way: str, prompts: Sequence[Turn], counts: Counter[Turn]
) -> list[FireGroup]:
    """Group prompts by the sentence that fired the way, which may be one of the reply's."""
    if not prompts:
        return []
    sentences = _firing_sentences(scores, way, prompts)
    points = scores.embedder.embed_to_disk_only(sentences)
    index_of = {turn: index for index, turn in enumerate(prompts)}

    def title(cluster: Counter[Turn]) -> str:
        indices = [index_of[turn] for turn in cluster]
        typical = indices[int((points[indices] @ points[indices].mean(axis=0)).argmax())]
        sentence = sentences[typical]
        is_own = (
            _letters(sentence) in _letters(prompts[typical].text) or not prompts[typical].context
        )
        return f"{'>' if is_own else '> reply:'} {shortened(sentence, 100)}"

    return _clustered("prompts", prompts, _cluster_labels(points, _PROMPT_DISTANCE), counts, title)


def _firing_sentences(scores: Scores, way: str, prompts: Sequence[Turn]) -> list[str]:
    """Give the part of each prompt or its reply on which a way scores highest."""
    sentences = []
    for matches in match_in_blocks(scores, prompts):
        for turn_index, whole in enumerate(matches.prepared.scored_texts):
            sentences.append(matches.reading(way, turn_index).chunk or whole)
    return sentences


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _clustered(
    kind: GroupKind,
    turns: Sequence[Turn],
    labels: Sequence[int],
    counts: Counter[Turn],
    title: Callable[[Counter[Turn]], str],
) -> list[FireGroup]:
    members: dict[int, Counter[Turn]] = {}
    for turn, label in zip(turns, labels, strict=True):
        members.setdefault(label, Counter())[turn] = counts[turn]
    unlike = [members.pop(_UNLIKE_ANY)] if _UNLIKE_ANY in members else []
    clusters = sorted(members.values(), key=lambda cluster: -cluster.total())
    kept = [cluster for cluster in clusters[:_MOST_GROUPS_OF_A_KIND] if cluster.total() > 1]
    if len(clusters) - len(kept) < 3:
        kept = clusters
    groups = [FireGroup(kind, title(cluster), cluster) for cluster in kept]
    rest = [*clusters[len(kept) :], *unlike]
    if rest:
        others = Counter({turn: count for cluster in rest for turn, count in cluster.items()})
        name = f"{'other' if kept else 'various'} {kind}"
        groups.append(FireGroup(kind, name, others, is_remainder=True))
    return groups


def _cluster_labels(points: Floats, distance: float) -> list[int]:
    from sklearn.cluster import AgglomerativeClustering

    sample = np.unique(points, axis=0)
    sample = sample[:: -(-len(sample) // _MOST_POINTS)]
    labels = np.zeros(1, int)
    if len(sample) > 1:
        clustering = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=distance
        )
        labels = clustering.fit_predict(np.maximum(1 - sample @ sample.T, 0))
    point_labels: list[int] = []
    for start in range(0, len(points), _MOST_POINTS):
        cosines = points[start : start + _MOST_POINTS] @ sample.T
        is_near = 1 - cosines.max(axis=1) < distance
        point_labels += np.where(is_near, labels[cosines.argmax(axis=1)], _UNLIKE_ANY).tolist()
    return point_labels


def _by_matched_text(scores: Scores, way: str, counts: Counter[Turn]) -> list[FireGroup]:
    members: dict[PatternHit, Counter[Turn]] = {}
    for turn, count in counts.items():
        hit = PatternSearch([turn]).first_hit(scores.corpus.triggers(way))
        if hit:
            hit = PatternHit(hit.key, shortened(hit.words.lower(), 60))
            members.setdefault(hit, Counter())[turn] = count
    return [
        FireGroup("pattern", f'{hit.key}: matches "{hit.words}"', cluster, hit)
        for hit, cluster in members.items()
    ]
