"""Choosing the (prompt, way) pairs that are most worth a label."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from alias_tui.evaluation.scores import Scores
from alias_tui.storage.decisions import Skipped, prompt_digest
from alias_tui.storage.prompt_lists import ListedPrompt
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.workspace import check_size
from alias_tui.evaluation.roles import Role

Origin = Literal["neighbour", "panel", "real", "own"]

NEAR_DUPLICATE = 0.9
_REACH = 0.1  # How far under the bar a pair may be and still teach the fit something.
_WAYS_FOR_A_REAL_PROMPT = 3
_WAY_FATIGUE, _PROMPT_FATIGUE = 0.08, 0.05  # Off a pair's priority for each earlier card.
_REAL_FIRST = 1.0
_TIPPED_BY = 10


@dataclass(frozen=True)
class Candidate:
    prompt: Prompt
    way: str
    source: str
    figure: float
    origin: Origin

    @property
    def skip(self) -> Skipped:
        return Skipped(self.way, prompt_digest(str(self.prompt)))


def mine(scores: Scores, limit: int, seen: Sequence[ListedPrompt] = ()) -> list[Candidate]:
    """Highest first, but spread over ways and prompts. Prompts from real use lead."""
    skipped = {found for found in scores.workspace.decisions if isinstance(found, Skipped)}
    pool = [*_real(scores, seen), *_known(scores, limit, Counter(skip.way for skip in skipped))]
    asked: dict[str, list[Prompt]] = {}
    for prompt, way in scores.workspace.labels:
        asked.setdefault(way, []).append(prompt)
    for candidate in pool if skipped else ():
        if candidate.skip in skipped:
            asked.setdefault(candidate.way, []).append(candidate.prompt)
    ways: Counter[str] = Counter()
    prompts: Counter[Prompt] = Counter()

    def priority(found: Candidate) -> float:
        lead = _REAL_FIRST if found.origin == "real" else 0
        fatigue = _WAY_FATIGUE * ways[found.way] + _PROMPT_FATIGUE * prompts[found.prompt]
        return found.figure + lead - fatigue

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


def own_intents(scores: Scores, way: str) -> list[Candidate]:
    """The way's intents from outside the fit, if negatives dominate its calibration probes."""
    labels = [scores.index.fitted[number].label for number in scores.index.fitted_of.get(way, ())]
    intents, negatives = labels.count(1), labels.count(0)
    # Cards are spread over ways, so the whole fit tips long before any one way has two negatives.
    has_fit_tipped = scores.fit.negatives >= scores.fit.intents + _TIPPED_BY
    if negatives < (intents + 1 if has_fit_tipped else 2 * intents + 2):
        return []
    figures, found = scores.matches.figures(way), []
    # In the files' order: taking the highest first would flatter the fit.
    for place in scores.rows(way, Role.INTENT).tolist():
        probe = scores.workspace.labels[scores.index.prompts[place], way]
        source = f"{probe.path.name}:{probe.line}"
        candidate = Candidate(probe.prompt, way, source, float(figures[place]), "own")
        if not (probe.fitted or probe.prompt.reply or candidate.skip in scores.workspace.decisions):
            found.append(candidate)
    return found


def _known(scores: Scores, limit: int, skips: Counter[str]) -> Iterator[Candidate]:
    """Each way's nearest unlabelled prompts: the intents of its neighbours, and the panel."""
    index = scores.index
    depth = max(20, 4 * limit // max(1, len(scores.aliases)))
    for way in scores.competitors:
        figures, roles = scores.matches.figures(way), index.roles[index.position[way]]
        places = np.flatnonzero(scores.matches.reaches(way, _REACH))
        places = places[np.isin(roles[places], (Role.STRAY, Role.QUIET, Role.PANEL))]
        for place in places[np.argsort(-figures[places])[: depth + skips[way]]].tolist():
            is_owned = place in index.owners
            if is_owned and roles[place] == Role.PANEL.value:
                continue  # A panel prompt that is also an intent of this way's kin.
            origin: Origin = "neighbour" if is_owned else "panel"
            source, figure = index.source(place), float(figures[place])
            yield Candidate(index.prompts[place], way, source, figure, origin)


def _real(scores: Scores, seen: Sequence[ListedPrompt]) -> Iterator[Candidate]:
    """Each prompt against the way that it fired, its nearest way, and others that nearly fire."""
    if not seen or not (ways := scores.competitors):
        return
    check_size(len(ways), len(seen))
    matches = scores.on(*(found.prompt for found in seen))
    figures = np.array([matches.figures(way) for way in ways])
    reaches = np.array([matches.reaches(way, _REACH / 2) for way in ways])
    for place, found in enumerate(seen):
        nearest, *others = np.argsort(-figures[:, place])[:_WAYS_FOR_A_REAL_PROMPT].tolist()
        chosen = {nearest, *(at for at in others if reaches[at, place])}
        if found.way and found.way in scores.aliases and found.way not in scores.ineligible:
            chosen.add(ways.index(found.way))
        for at in sorted(chosen):
            yield Candidate(found.prompt, ways[at], found.source, float(figures[at, place]), "real")


def _repeats(scores: Scores, prompt: Prompt, earlier: list[Prompt]) -> bool:
    vectors = scores.embedder.embed([its.text for its in (prompt, *earlier)])
    return bool((vectors[1:] @ vectors[0] > NEAR_DUPLICATE).any())
