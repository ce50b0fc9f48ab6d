"""Which turns are listed for a way, in which order, and the counts that sum them up."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from textual.content import Content

from alias_tui.evaluation.evidence import Evidence
from alias_tui.evaluation.flips import signed
from alias_tui.evaluation.intents import ENOUGH_INTENTS
from alias_tui.evaluation.roles import Role, RoleTable
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools
from alias_tui.model.turn import Turn
from alias_tui.tui.content import line
from alias_tui.tui.figures import shift_text, tally_figures
from alias_tui.tui.state import Pairing, State
from alias_tui.tui.widgets.virtual_list import Heading

Row = Pairing | Heading

# Each kind of turn is a role, and whether the turn fires. Faults lead, and what is sound follows.
_REAL_TURNS = ((Role.MISFIRE, True), (Role.WANTED, False), (Role.WANTED, True))
_PROBES = (
    (Role.NEGATIVE, True),
    (Role.QUIET, True),
    (Role.INTENT, False),
    (Role.STRAY, True),
    (Role.PANEL, True),
    (Role.INTENT, True),
    (Role.NEGATIVE, False),
)
_AFTER_A_REPLY = ((Role.INTENT_AFTER_REPLY, False),)


def way_rows(state: State, way: str) -> list[Row]:
    """List what the draft flips, then the real turns, the probes, and what a reply loses."""
    scores = state.latest_scores
    if scores is None or way not in scores.corpus.index_of:
        return []
    # Turns go by their saved figures where they have any, so that an edit does not shuffle them.
    saved = state.saved_scores
    ranking = saved if saved and saved.workspace is scores.workspace else scores
    sections = [*_flips(state, way)]
    sections.append(
        ("reviewed real turns", _of_kinds(scores.reviews, ranking.reviews, way, _REAL_TURNS))
    )
    sections.append(("probes", _of_kinds(scores.probes, ranking.probes, way, _PROBES)))
    if _has_after_reply(state, scores, way):
        stages = state.project.stages_after_reply(way).items()
        lost = [f"{count} {stage.replace('-', ' ')}" for stage, count in stages if stage != "fired"]
        turns = _of_kinds(scores.after_reply, ranking.after_reply, way, _AFTER_A_REPLY)
        sections.append((f"intents lost after a reply: {', '.join(lost)}", turns))
    rows: list[Row] = []
    listed: set[Pairing] = set()
    for title, pairs in sections:
        unlisted = [pair for pair in dict.fromkeys(pairs) if pair not in listed]
        listed.update(unlisted)
        if unlisted:
            # The probes need no heading when they come first, as the pane's title counts them.
            rows += unlisted if title == "probes" and not rows else [Heading(title), *unlisted]
    return rows


def way_counts(state: State, way: str) -> list[Content]:
    """Give a way's own figures, under the names that the header gives to the workspace's."""
    scores, new = state.scores, state.tally(way)
    if scores is None or new is None:
        return []
    parts = [figure.text("/") for figure in tally_figures(state.saved_tally(way) or new, new)]
    if way in scores.aliases and new.intents < ENOUGH_INTENTS:
        parts.append(line("untested"))
    if new.intents and _has_after_reply(state, scores, way):
        parts.append(line(f"after a reply {state.project.firing_after_reply(way)}/{new.intents}"))
    return parts


def _has_after_reply(state: State, scores: Scores, way: str) -> bool:
    is_ready = state.is_scored and scores.is_complete
    return is_ready and way in scores.aliases and scores.scorer.matcher.takes_replies


def _flips(state: State, way: str) -> Iterator[tuple[str, Iterable[Pairing]]]:
    if state.outcome is None:
        return
    changes, scores = state.outcome.changes, state.outcome.after
    reviews, probes, after_reply = ((each.table, _fires(each, way)) for each in scores.evidence)

    def rank(flip: tuple[Turn, str, Role]) -> tuple[bool, bool, bool]:
        """Put harm first, or many cured misfires would hide the loss of one wanted fire."""
        turn, _, role = flip
        other = after_reply if role is Role.INTENT_AFTER_REPLY else probes
        table, fires = reviews if role.is_reviewed else other
        is_firing = bool(turn in table.turn_index and fires[table.turn_index[turn]])
        is_loss = role.should_fire and not is_firing
        return not is_loss, is_firing == role.should_fire, not role.is_reviewed

    own = sorted(changes.pairs(way), key=rank)
    shift = changes.shift(way)
    title = (
        f"this way's net {signed(shift.net)}: {shift_text(shift, bool(scores.workspace.reviews))}"
    )
    yield title if shift else "not counted", (Pairing(turn, way) for turn, _, _ in own)
    if way in state.project.draft.alias_edits:
        rivals = changes.pairs(None, "rival")
        yield "on rivals, by competition", (Pairing(turn, rival) for turn, rival, _ in rivals)


def _fires(evidence: Evidence[RoleTable], way: str) -> Bools:
    return evidence.counted_fires(evidence.matches).of_way(evidence.table.way_index[way])


def _of_kinds(
    evidence: Evidence[RoleTable],
    ranking: Evidence[RoleTable],
    way: str,
    kinds: Sequence[tuple[Role, bool]],
) -> Iterator[Pairing]:
    """List some kinds of turn, each kind by its figures in `ranking`, the highest first."""
    table = evidence.table
    if not table.turns:
        return
    way_index = table.way_index[way]
    fires, figures = _fires(evidence, way), ranking.matches.figures(way)
    for role, is_firing in kinds:
        indices = np.flatnonzero((table.roles[way_index] == role.value) & (fires == is_firing))
        for turn_index in indices[np.argsort(-figures[indices], kind="stable")].tolist():
            yield Pairing(table.turns[turn_index], way)
