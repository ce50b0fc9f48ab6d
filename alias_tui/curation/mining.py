"""Choosing the (prompt, way) pairs that are most worth a label."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from alias_tui.files.decisions import Skipped, prompt_digest
from alias_tui.files.engine import SeenPrompt
from alias_tui.files.workspace import check_size
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores

Origin = Literal["neighbour", "panel", "real", "own"]

NEAR_DUPLICATE = 0.9
_REACH = 0.1  # How far under the bar a pair may be and still teach the fit something.
_WAYS_FOR_A_REAL_PROMPT = 3
_WAY_FATIGUE, _PROMPT_FATIGUE = 0.08, 0.05  # Off a pair's priority for each earlier card.
_REAL_FIRST = 1.0
_TIPPED_BY = 10


@dataclass(frozen=True)
class Candidate:
    prompt: str
    way: str
    source: str
    cosine: float
    origin: Origin
    own_cosine: float | None = None  # Against the way that it is an intent of.

    @property
    def likely_intent(self) -> bool:
        """It outscores its own way, so it may well be a true 1."""
        return self.own_cosine is not None and self.cosine > self.own_cosine

    @property
    def skip(self) -> Skipped:
        return Skipped(self.way, prompt_digest(self.prompt))


def mine(scores: Scores, limit: int, seen: Sequence[SeenPrompt] = ()) -> list[Candidate]:
    """Highest cosine first, but spread over ways and prompts. Prompts from real use lead."""
    skipped = {found for found in scores.workspace.decisions if isinstance(found, Skipped)}
    pool = [*_real(scores, seen), *_known(scores, limit, Counter(skip.way for skip in skipped))]
    asked: dict[str, list[str]] = {}
    for prompt, way in scores.workspace.labels:
        asked.setdefault(way, []).append(prompt)
    for candidate in pool if skipped else ():
        if candidate.skip in skipped:
            asked.setdefault(candidate.way, []).append(candidate.prompt)
    ways: Counter[str] = Counter()
    prompts: Counter[str] = Counter()

    def priority(found: Candidate) -> float:
        lead = _REAL_FIRST if found.origin == "real" else 0
        fatigue = _WAY_FATIGUE * ways[found.way] + _PROMPT_FATIGUE * prompts[found.prompt]
        return found.cosine + lead - fatigue

    heap = [(-priority(candidate), place) for place, candidate in enumerate(pool)]
    heapq.heapify(heap)
    chosen: list[Candidate] = []
    while heap and len(chosen) < limit:
        was, place = heapq.heappop(heap)
        candidate = pool[place]
        if -was > priority(candidate):  # Priorities only fall, so a stale one can wait its turn.
            heapq.heappush(heap, (-priority(candidate), place))
        elif not _repeats(scores, candidate.prompt, asked.setdefault(candidate.way, [])):
            chosen.append(candidate)
            asked[candidate.way].append(candidate.prompt)
            ways[candidate.way] += 1
            prompts[candidate.prompt] += 1
    return chosen


def own_intents(scores: Scores, way: str, *, new_negatives: int = 0) -> list[Candidate]:
    """The way's intents from outside the fit, if negatives dominate its calibration probes."""
    labels = [scores.index.fitted[place].label for place, _ in scores.index.fitted_of.get(way, ())]
    intents, negatives = labels.count(1), labels.count(0) + new_negatives
    # Cards are spread over ways, so the whole fit tips long before any one way has two negatives.
    has_fit_tipped = scores.fit.negatives + new_negatives >= scores.fit.intents + _TIPPED_BY
    if negatives < (intents + 1 if has_fit_tipped else 2 * intents + 2):
        return []
    column = scores.columns[way]
    found = []
    # In the files' order: taking the highest first would flatter the fit.
    for row in column.rows(Role.INTENT).tolist():
        probe = scores.workspace.labels[scores.index.prompts[row], way]
        source = f"{probe.path.name}:{probe.line}"
        candidate = Candidate(probe.prompt, way, source, float(column.cosines[row]), "own")
        if not probe.fitted and candidate.skip not in scores.workspace.decisions:
            found.append(candidate)
    return found


def _known(scores: Scores, limit: int, skips: Counter[str]) -> Iterator[Candidate]:
    """Each way's nearest unlabelled prompts: the intents of its neighbours, and the panel."""
    index = scores.index
    depth = max(20, 4 * limit // max(1, len(scores.columns)))
    for way, column in scores.columns.items():
        rows = np.flatnonzero(column.cosines >= scores.bar - _REACH)
        rows = rows[np.isin(column.roles[rows], (Role.STRAY, Role.QUIET, Role.PANEL))]
        for row in rows[np.argsort(-column.cosines[rows])[: depth + skips[way]]].tolist():
            owners = index.owners.get(row, ())
            if owners and column.role(row) is Role.PANEL:
                continue  # A panel prompt that is also an intent of this way's kin.
            own = max((float(scores.columns[o].cosines[row]) for o in owners), default=None)
            origin: Origin = "neighbour" if owners else "panel"
            cosine = float(column.cosines[row])
            yield Candidate(index.prompts[row], way, index.source(row), cosine, origin, own)


def _real(scores: Scores, seen: Sequence[SeenPrompt]) -> Iterator[Candidate]:
    """Each prompt against the way that it fired, its nearest way, and others near the bar."""
    if not seen or not scores.columns:
        return
    check_size(len(scores.columns), len(seen))
    ways = list(scores.columns)
    matrix = scores.cosines_across(scores.vectors.embed([found.prompt for found in seen]))
    for found, cosines in zip(seen, matrix.T, strict=True):
        nearest, *others = np.argsort(-cosines)[:_WAYS_FOR_A_REAL_PROMPT].tolist()
        positions = {nearest, *(at for at in others if cosines[at] >= scores.bar - _REACH / 2)}
        if found.way in scores.index.position:
            positions.add(scores.index.position[found.way])
        for at in sorted(positions):
            yield Candidate(found.prompt, ways[at], found.source, float(cosines[at]), "real")


def _repeats(scores: Scores, prompt: str, earlier: list[str]) -> bool:
    vectors = scores.vectors.embed([prompt, *earlier])
    return bool((vectors[1:] @ vectors[0] > NEAR_DUPLICATE).any())
