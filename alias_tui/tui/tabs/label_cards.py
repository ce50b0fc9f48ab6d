"""The cards of the Label tab: which are still to be asked, the answers, and how both look."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content

from alias_tui.evaluation.mining import LabelCandidate
from alias_tui.model.decision import SkippedCandidate
from alias_tui.model.probe import Probe
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.text import shortened
from alias_tui.tui.content import (
    BAD,
    DIM,
    GOOD,
    KEY,
    LABEL,
    WARN,
    Part,
    bold,
    hanging,
    hanging_with_way,
    key_hints,
    line,
    wrapped,
)
from alias_tui.tui.state import Pairing, State

_ORIGINS = {"neighbour": "an intent of", "panel": "a prompt of", "real": "a real prompt, from"}
_ANSWERS = {"0": "no", "1": "yes", "s": "skip", "v": "read the way"}
_NAME_WIDTH = 12
_ROOMY_HEIGHT = 18
_LONGEST_GIST = 400


@dataclass(frozen=True)
class Answer:
    """A saved label, or with no probe, a skipped pair."""

    turn: Turn
    way: str  # This is the id that the draft gives the way, and the probe has the saved id.
    probe: Probe | None = None


class LabelQueue:
    """Cards are mined a round at a time, so that none changes while it is being read.

    Whether a card is answered is read from the project each time. An undo, another app or a
    command therefore opens or closes it without the queue being told.
    """

    def __init__(self) -> None:
        self.being_written: set[Pairing] = set()
        self.urgent: set[Pairing] = (
            set()
        )  # These pairs were put first, to bring a bar within reach.
        self._cards: dict[Pairing, LabelCandidate] = {}
        self._answered: dict[Pairing, None] = {}  # This is a set in the order of answering.

    def put_first(self, candidates: Sequence[LabelCandidate]) -> None:
        self.urgent = set(_by_pair(candidates))
        self._cards = _by_pair(candidates) | self._cards

    def start_round(self, candidates: Sequence[LabelCandidate]) -> None:
        """Replace the cards that were never answered. The others stay, for an undo to reopen."""
        kept = {*self.urgent, *self._answered}
        self._cards = {pair: card for pair, card in self._cards.items() if pair in kept}
        self._cards |= _by_pair(candidates)

    def note_answer(self, pair: Pairing) -> None:
        if pair in self._cards:
            self._answered.setdefault(pair)

    def open_cards(self, project: Project) -> list[LabelCandidate]:
        workspace, skips = project.workspace, _skips(project)
        return [
            card
            for pair, card in self._cards.items()
            if card.way in workspace.ways
            and project.saved_id(card.way)
            and pair not in self.being_written
            and pair not in workspace.labels
            and card.skip not in skips
        ]

    def own_answers(self, project: Project) -> list[Answer]:
        """List the answers that were given to this queue and still stand, the newest first."""
        labels, skips, answers = project.saved.workspace.labels, _skips(project), []
        for turn, way in reversed(self._answered):
            probe = labels.get((turn, project.saved_id(way) or way))
            if probe or self._cards[Pairing(turn, way)].skip in skips:
                answers.append(Answer(turn, way, probe))
        return answers

    def every_answer(self, project: Project) -> list[Answer]:
        """List this queue's answers, and then the other labels in the files that take them."""
        answers = {pair_of(answer): answer for answer in self.own_answers(project)}
        paths = project.layout.probes, project.layout.evidence_target
        probes = [probe for probe in project.saved.workspace.labels.values() if probe.path in paths]
        for probe in sorted(probes, key=lambda probe: (probe.is_fitted, -probe.line)):
            way = project.staged.renamed.get(probe.way, probe.way)
            answers.setdefault(Pairing(probe.turn, way), Answer(probe.turn, way, probe))
        return list(answers.values())


def pair_of(card: LabelCandidate | Answer) -> Pairing:
    return Pairing(card.turn, card.way)


def _by_pair(candidates: Sequence[LabelCandidate]) -> dict[Pairing, LabelCandidate]:
    return {pair_of(candidate): candidate for candidate in candidates}


def _skips(project: Project) -> set[SkippedCandidate]:
    decisions = project.workspace.decisions
    return {decision for decision in decisions if isinstance(decision, SkippedCandidate)}


def card_text(state: State, card: LabelCandidate, width: int, height: int) -> list[Part]:
    """Lead with the question. Of the way's body, only its opening is shown, and only with room."""
    is_roomy = height >= _ROOMY_HEIGHT
    alias = state.project.edit_of(card.way).alias
    prompt = wrapped(f"“{card.turn}”", width - 2, 8 if is_roomy else 3)
    facts = {
        "way": (alias.description, 4 if is_roomy else 2, ""),
        "vocabulary": (alias.vocabulary, 3 if is_roomy else 1, DIM),
        "body": (_gist(state.workspace.ways[card.way].last_file.body) if is_roomy else "", 3, DIM),
        "origin": (f"{_ORIGINS[card.origin]} {card.source}", 1, DIM),
        "today": (_how_it_scores(state, card), 2, DIM),
    }
    parts: list[Part] = [
        line("Should this fire ", (card.way, bold(KEY)), "?"),
        "",
        *((f"  {row}", bold(WARN)) for row in prompt),
        "",
        key_hints(_ANSWERS),
        *([""] if height > 12 else []),
    ]
    for name, (text, most_lines, style) in facts.items():
        if text:
            parts += hanging(line((f"{name:{_NAME_WIDTH}}", LABEL)), text, width, most_lines, style)
    return parts


def answer_row(answer: Answer, width: int, may_wrap: bool, *, is_marked: bool) -> list[Content]:
    probe, word = answer.probe, ("skip ", DIM)
    if probe:
        word = ("1 yes", bold(GOOD)) if probe.label else ("0 no ", bold(BAD))
    where = " fit " if probe and probe.is_fitted else "     "
    lead = line(("●" if is_marked else " ", KEY), word, (where, DIM))
    return hanging_with_way(lead, str(answer.turn), answer.way, width, 3 if may_wrap else 1)


def _gist(body: str) -> str:
    """Give the opening of a way's guidance, without its headings, comments and emphasis."""
    rows = (row.lstrip(" >-") for row in body[: 10 * _LONGEST_GIST].splitlines())
    prose = " ".join(row for row in rows if not row.startswith(("#", "<!--", "|")))
    return shortened(re.sub("[*`]", "", prose), _LONGEST_GIST)


def _how_it_scores(state: State, card: LabelCandidate) -> str:
    if not (state.scores and state.scores.is_ready(card.turn)):
        return f"score {card.figure:.3f}"
    reading = state.scores.reading(card.way, card.turn)
    return f"{reading.state}: {reading.reason}{', a close call' if reading.is_close else ''}"
