"""How one turn's trial reads in Try: its chunks, each way's row, and why a way was settled so."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content

from alias_tui.authoring.effects import Blame
from alias_tui.matching.reading import Reading, Ruling
from alias_tui.model.probe import Probe
from alias_tui.project.trying import TriedTurn
from alias_tui.tui.content import (
    DIM,
    GOOD,
    KEY,
    LABEL,
    WARN,
    Part,
    bold,
    fitted,
    fitted_id,
    line,
    lines,
    wrapped,
)
from alias_tui.tui.figures import blamed_words, close_mark

_ROOMY_WIDTH = 120
_STATE_WIDTH = 14
_STAGES = {
    "not-admitted": ("lost at admission", "other ways take the chunks"),
    "capped": ("lost at the cap", "too many ways have a higher peak"),
    "not-confirmed": ("lost at confirmation", "its body does not match the chunk"),
}


@dataclass(frozen=True)
class Explanation:
    """The slower part of what Try says about one way."""

    blames: list[Blame]  # These are the words that raise the way's figure most.
    after_reply: Reading | None = None  # Only a bare prompt is also tried after a neutral reply.


def ranked(trial: TriedTurn) -> list[Ruling]:
    """Put the injected ways first, and then any whose keyword is vetoed, however low they score."""
    return sorted(trial.rulings, key=lambda r: (not (r.is_injected or r.regex_hit), *r.sort_key))


def ranking_title(trial: TriedTurn) -> str:
    fired = sum(ruling.fires for ruling in trial.rulings)
    by_other_rules = sum(ruling.is_injected for ruling in trial.rulings) - fired
    title = f"{fired} of {len(trial.scores.competitors)} ways fire"
    return f"{title}, {by_other_rules} more by other rules" if by_other_rules else title


def chunk_lines(trial: TriedTurn, width: int) -> list[Part]:
    """Say what the engine leaves out of a turn, and show each chunk with the ways that lead it."""
    parts: list[Part] = [(row, WARN) for note in trial.notes for row in wrapped(note, width, 2)]
    if trial.surface.is_skipped:
        parts.append(("The engine does not scan the harness's own messages.", WARN))
    leader_count, chunk_width = 3 if width > _ROOMY_WIDTH else 2, width * 9 // 20
    way_width = (width - chunk_width - 3) // leader_count - 6
    chunks = zip(trial.surface.chunks or (), trial.chunk_leaders, strict=False)
    for number, (chunk, leaders) in enumerate(chunks, 1):
        named = (
            line((f" {cosine:.2f} ", KEY), (fitted_id(way, way_width), DIM))
            for way, cosine in leaders[:leader_count]
        )
        parts.append(line((f"{number:<3}", DIM), fitted(chunk, chunk_width), *named))
    return parts


def ruling_row(
    ruling: Ruling, probe: Probe | None, blames: Sequence[Blame], width: int, longest_id: int
) -> Content:
    state, style = _state(ruling)
    figures = line(" " * 15)
    if ruling.reading:
        reading = ruling.reading
        kind = "peak" if reading.stage else f"p {reading.probability:.2f}"
        figures = line(f"{reading.figure:6.3f}", close_mark(reading), (f" {kind:7}", DIM))
    label = f" [{probe.label}]" if probe else ""
    name_width = min(longest_id + 4, (width - _STATE_WIDTH - figures.cell_length) * 3 // 5)
    causes: list[Part] = []
    if ruling.regex_hit:
        causes.append((f'{ruling.regex_hit.key}: "{ruling.regex_hit.words}"  ', KEY))
    if ruling.boosted_by:
        causes.append((f"from {ruling.boosted_by}  ", KEY))
    if ruling.fires and blames:
        causes.append(blamed_words(blames[: 3 if width > _ROOMY_WIDTH else 1]))
    name = fitted_id(ruling.way, name_width - len(label)), "bold" if ruling.is_injected else ""
    row = line((f"{state:{_STATE_WIDTH}}", style), figures, name, (f"{label} ", KEY), *causes)
    return row.truncate(width, ellipsis=True)


def ruling_details(ruling: Ruling, explanation: Explanation | None) -> Content:
    """Say why a way does or does not fire. The explanation is None until it has been found."""
    reading = ruling.reading
    if reading is None:
        parts = [line("It has no alias, so only its pattern or its commands can fire it.")]
    else:
        blames = blamed_words(explanation.blames if explanation else None)
        parts = [_semantic_test(reading), line(("raised most by: ", LABEL), blames)]
    if ruling.remarks():
        parts.insert(0, line(("other rules: ", LABEL), ("; ".join(ruling.remarks()), WARN)))
    if explanation and explanation.after_reply:
        after_reply = _semantic_test(explanation.after_reply)
        parts.append(line(("after a neutral reply, ", LABEL), after_reply))
    if reading and reading.stage:
        parts.append(line(("peak chunk: ", LABEL), reading.chunk or ""))
    if reading and reading.section:
        parts.append(line(("body section: ", LABEL), reading.section))
    return lines(parts)


def _semantic_test(reading: Reading) -> Content:
    result = "its alias fires" if reading.fires else "its alias does not fire"
    result, meaning = _STAGES.get(reading.stage or "", (result, ""))
    # The hurdle that was missed comes first, so that a cut line still has it.
    hurdles = sorted(reading.hurdles, key=lambda hurdle: hurdle.margin >= 0)
    reason = reading.excluded_because or ", ".join(map(str, hurdles))
    return line(
        (f"{result}: ", bold(GOOD if reading.fires else "")),
        reason,
        ", a close call" if reading.is_close else "",
        (f" ({meaning})" if meaning else "", DIM),
    )


def _state(ruling: Ruling) -> tuple[str, str]:
    reading = ruling.reading
    if ruling.fires:
        return "fires", bold(GOOD)
    if ruling.keyword == "fires":
        return "keyword fires", bold(KEY)
    if ruling.boosted_by:
        return "parent boost", bold(KEY)
    if ruling.keyword:
        return "vetoed", WARN
    if reading and reading.excluded_because:
        return "takes no part", DIM
    if reading and reading.stage:
        return reading.state, DIM if reading.stage == "not-admitted" else WARN
    return "near miss" if ruling.is_near_miss else "", WARN
