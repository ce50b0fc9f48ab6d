"""Grouping a way's fires by similarity, so that 200 `git status` turns are one line."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.patterns import PatternHit, PatternSearch
from alias_tui.matching.shell import operative_texts
from alias_tui.model.turn import Turn
from alias_tui.text import shortened

GroupKind = Literal["commands", "prompts", "pattern"]
# Two clusters merge while their mean cosine distance is under these.
_COMMAND_DISTANCE = 0.6
_PROMPT_DISTANCE = 0.65
# Clustering takes square time, so past this many points the rest join their nearest.
_MOST_POINTS = 1000
_MOST_GROUPS_OF_A_KIND = 12
_EXAMPLES_IN_A_TITLE = 3


@dataclass(frozen=True, eq=False)
class FireGroup:
    kind: GroupKind
    title: str
    counts: Counter[Turn]  # This says how often each distinct turn fired the way.
    hit: PatternHit | None = None  # A group of a regex's fires has the text that matched.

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
    """Group the turns that fire a way, with the largest group first. A turn may be repeated."""
    counts = Counter(semantic)
    commands = [turn for turn in counts if turn.is_command]
    prompts = [turn for turn in counts if not turn.is_command]
    groups = [
        *_clustered("commands", commands, _command_points(commands), counts),
        *_clustered("prompts", prompts, _prompt_points(scores, way, prompts), counts),
        *_by_matched_text(scores, way, Counter(by_regex)),
    ]
    return sorted(groups, key=lambda group: -group.fires)


def command_names(command: str) -> list[str]:
    """List the programs that a command runs, each with its subcommand if it seems to have one."""
    names = []
    for part in operative_texts(command) or (command,):
        program, *arguments = part.split()[:2] or [""]
        if "=" not in program:
            has_subcommand = bool(arguments) and arguments[0].isalpha() and arguments[0].islower()
            names.append(f"{program} {arguments[0]}" if has_subcommand else program)
    return list(dict.fromkeys(names)) or [shortened(command, 20)]


def _command_points(commands: Sequence[Turn]) -> Floats:
    """Describe commands by what they run, as their arguments and the prose before them vary."""
    if not commands:
        return np.zeros((0, 0), np.float32)
    # scikit-learn takes a second to import, so it stays off the launch path.
    from sklearn.feature_extraction.text import TfidfVectorizer

    def features(turn: Turn) -> list[str]:
        names = command_names(turn.text)
        return [*names, *{name.partition(" ")[0] for name in names}]

    vectoriser = TfidfVectorizer(analyzer=features, max_features=_MOST_POINTS, dtype=np.float32)
    return np.asarray(vectoriser.fit_transform(commands).toarray())


def _prompt_points(scores: Scores, way: str, prompts: Sequence[Turn]) -> Floats:
    """Describe each prompt by the sentence that fired the way, which may be the reply's."""
    matches = scores.match(prompts, with_every_score=False)
    texts = [
        matches.reading(way, turn_index).chunk or matches.prepared.scored_texts[turn_index]
        for turn_index in range(len(prompts))
    ]
    return scores.embedder.embed(texts)


def _clustered(
    kind: GroupKind, turns: Sequence[Turn], points: Floats, counts: Counter[Turn]
) -> list[FireGroup]:
    if not turns:
        return []
    members: dict[int, Counter[Turn]] = {}
    distance = _COMMAND_DISTANCE if kind == "commands" else _PROMPT_DISTANCE
    for turn, label in zip(turns, _cluster_labels(points, distance), strict=True):
        members.setdefault(label, Counter())[turn] = counts[turn]
    clusters = sorted(members.values(), key=lambda cluster: -cluster.total())
    kept = [cluster for cluster in clusters[:_MOST_GROUPS_OF_A_KIND] if cluster.total() > 1]
    rest = clusters[len(kept) :]
    if len(rest) < 3:
        kept, rest = clusters, []
    groups = [FireGroup(kind, _title(kind, cluster), cluster) for cluster in kept]
    if rest:
        others = Counter({turn: count for cluster in rest for turn, count in cluster.items()})
        groups.append(FireGroup(kind, f"{'other' if kept else 'various'} {kind}", others))
    return groups


def _cluster_labels(points: Floats, distance: float) -> list[int]:
    from sklearn.cluster import AgglomerativeClustering

    sample = np.unique(points[:: -(-len(points) // _MOST_POINTS)], axis=0)
    if len(sample) < 2:
        return [0] * len(points)
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=distance
    )
    labels = clustering.fit_predict(np.maximum(1 - sample @ sample.T, 0))
    nearest = [
        (points[start : start + _MOST_POINTS] @ sample.T).argmax(axis=1)
        for start in range(0, len(points), _MOST_POINTS)
    ]
    return list(map(int, labels[np.concatenate(nearest)]))


def _title(kind: GroupKind, cluster: Counter[Turn]) -> str:
    if kind == "prompts":
        # Of the prompts that say something, the shortest is the quickest to take in.
        example = min(cluster, key=lambda turn: (len(turn.text) < 20, len(turn.text)))
        return f"> {shortened(example.text, 100)}"
    names = Counter[str]()
    for turn, count in cluster.items():
        names.update(dict.fromkeys(command_names(turn.text), count))
    leading = [shortened(name, 40) for name, _ in names.most_common(_EXAMPLES_IN_A_TITLE)]
    return f"$ {', '.join(leading)}{' …' if len(names) > len(leading) else ''}"


def _by_matched_text(scores: Scores, way: str, counts: Counter[Turn]) -> list[FireGroup]:
    members: dict[PatternHit, Counter[Turn]] = {}
    for turn, count in counts.items():
        hit = PatternSearch([turn], [True]).first_hit(scores.corpus.triggers(way))
        if hit:
            hit = PatternHit(hit.key, shortened(hit.words.lower(), 60))
            members.setdefault(hit, Counter())[turn] = count
    return [
        FireGroup("pattern", f'{hit.key}: matches "{hit.words}"', cluster, hit)
        for hit, cluster in members.items()
    ]
