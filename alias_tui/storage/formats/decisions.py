"""Reading and writing the author's decisions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import msgspec

from alias_tui.model.decision import (
    NEGATIVES_SOURCE,
    AcceptedPair,
    AcceptedRemoval,
    Decision,
    RefusedSuggestion,
    SkippedCandidate,
)
from alias_tui.model.probe import Probe
from alias_tui.model.turn import StoredTurn, Turn
from alias_tui.storage.files.json_text import Row, json_line, parse_versioned, validated

VERSION = 2

# Rounding in float32 can put the cosine of two equal vectors just past 1.
_Cosine = Annotated[float, msgspec.Meta(ge=-1.001, le=1.001)]


class _TurnWithCosine(StoredTurn, kw_only=True):
    cosine: _Cosine


class _Accepted(msgspec.Struct, tag_field="kind", tag="accepted", forbid_unknown_fields=True):
    source: str
    target: str
    reason: str
    cosines: list[_TurnWithCosine]
    confirmed: list[StoredTurn] = []


class _AcceptedInVersion1(
    msgspec.Struct, tag_field="kind", tag="accepted", forbid_unknown_fields=True
):
    source: str
    target: str
    reason: str
    cosines: dict[str, _Cosine]
    confirmed: list[str] = []


class _Version1(msgspec.Struct):
    decisions: list[_AcceptedInVersion1 | RefusedSuggestion | SkippedCandidate]


class _Version2(msgspec.Struct):
    decisions: list[_Accepted | RefusedSuggestion | SkippedCandidate | AcceptedRemoval]


def parse_decisions(text: str, path: Path, probes: Iterable[Probe] = ()) -> tuple[Decision, ...]:
    """Read the decisions. `probes` tell which turns the bare texts of version 1 stood for."""
    if not text.strip():
        return ()
    document = parse_versioned(text, path, VERSION)
    lead = "a decision cannot be read"
    if document["version"] == VERSION:
        rows = validated(document, _Version2, text, path, lead).decisions
        return tuple(_accepted_pair(row) if isinstance(row, _Accepted) else row for row in rows)
    turns_by_label: defaultdict[tuple[str, int], set[Turn]] = defaultdict(set)
    for probe in probes:
        turns_by_label[probe.way, probe.label].add(probe.turn)
    return tuple(
        _migrated(row, turns_by_label) if isinstance(row, _AcceptedInVersion1) else row
        for row in validated(document, _Version1, text, path, lead).decisions
    )


def decisions_text(decisions: Iterable[Decision]) -> str:
    """Write one decision a line, sorted, so that diffs are small and merges rarely clash."""
    rows = ",".join(f"\n  {json_line(_stored_row(decision))}" for decision in in_order(decisions))
    return f'{{"version": {VERSION}, "decisions": [{rows}\n]}}\n'


def in_order(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    return tuple(sorted(decisions, key=lambda decision: decision.key))


def decision_json(decision: Decision) -> Row:
    """Give a decision as the commands print it, with each turn as one text."""
    row: Row = {"kind": decision.kind, **msgspec.structs.asdict(decision)}
    if isinstance(decision, AcceptedPair):
        row["cosines"] = {str(turn): cosine for turn, cosine in decision.cosines.items()}
        row["confirmed"] = list(map(str, decision.confirmed))
    return row


def _stored_row(decision: Decision) -> Row:
    row = decision_json(decision)
    if isinstance(decision, AcceptedPair):
        cosines = decision.cosines.items()
        row["cosines"] = [{**turn.as_probe_row(), "cosine": cosine} for turn, cosine in cosines]
        row["confirmed"] = [turn.as_probe_row() for turn in decision.confirmed]
    return row


def _accepted_pair(stored: _Accepted) -> AcceptedPair:
    cosines = {row.turn: row.cosine for row in stored.cosines}
    confirmed = tuple(row.turn for row in stored.confirmed)
    return AcceptedPair(stored.source, stored.target, stored.reason, cosines, confirmed)


def _migrated(
    stored: _AcceptedInVersion1, turns_by_label: Mapping[tuple[str, int], set[Turn]]
) -> AcceptedPair:
    """Take each text as a bare prompt, unless it can only have meant one prompt with a reply."""
    is_of_negatives = stored.source == NEGATIVES_SOURCE
    source_turns = turns_by_label[(stored.target, 0) if is_of_negatives else (stored.source, 1)]
    with_replies: defaultdict[Turn, list[Turn]] = defaultdict(list)
    for turn in source_turns:
        if turn.context and not turn.is_command:
            with_replies[Turn(turn.text)].append(turn)

    def meant_turn(text: str) -> Turn:
        bare = Turn(text)
        is_ambiguous = bare in source_turns or len(with_replies[bare]) != 1
        return bare if is_ambiguous else with_replies[bare][0]

    cosines = {meant_turn(text): cosine for text, cosine in stored.cosines.items()}
    confirmed = tuple(map(meant_turn, stored.confirmed))
    return AcceptedPair(stored.source, stored.target, stored.reason, cosines, confirmed)
