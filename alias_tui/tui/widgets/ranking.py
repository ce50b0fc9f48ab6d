"""How one prompt's ranking reads: its chunks, each way's row, and why a way was settled so."""

from collections.abc import Sequence

from textual.content import Content

from alias_tui.authoring.effects import Blame
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.probes import Probe
from alias_tui.matching.matches import Matches
from alias_tui.matching.rules import Ruling
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.tui.content import DIM, GOOD, KEY, WARN, Part, bold, fitted, fitted_id, line, lines
from alias_tui.tui.figures import close_mark, raised_by

_LABEL = f"italic {DIM}"


def ranking_title(scores: Scores, found: Sequence[Ruling]) -> str:
    fired = sum(ruling.fires for ruling in found)
    more = sum(ruling.injected for ruling in found) - fired
    title = f"{fired} of {len(scores.competitors)} ways fire"
    return f"{title}, {more} more by other rules" if more else title


def chunks_text(scores: Scores, matches: Matches, width: int) -> Content:
    """Each chunk with the ways that lead on it, and what the engine leaves out."""
    prompt = matches.prompts[0]
    surface = matches.matcher.surface(prompt)
    notes = {
        "The engine does not scan the harness's own messages.": surface.is_skipped,
        "The text is long, so the engine keeps only its most salient part.": surface.is_reduced,
        f"The prompt's tail past {MAX_TOKENS} tokens is ignored.": scores.embedder.is_cut(
            surface.text
        ),
        f"The matcher {matches.matcher.id} takes no reply.": prompt.reply
        and surface.chunks is None,
    }
    found: list[Part] = [(note, WARN) for note, applies in notes.items() if applies]
    count, room = (3 if width > 120 else 2), width * 9 // 20
    leaders = zip(surface.chunks or (), matches.leaders(0, count), strict=False)
    for number, (chunk, ways) in enumerate(leaders, 1):
        each = (width - room - 4) // count - 6
        named = (
            line((f" {cosine:.2f} ", KEY), (fitted_id(way, each), DIM)) for way, cosine in ways
        )
        found.append(line((f"{number:<3}", DIM), fitted(chunk, room), *named))
    return lines(found)


def ruling_row(
    ruling: Ruling, probe: Probe | None, worst: list[Blame] | None, width: int
) -> Content:
    state, style = _state(ruling)
    figures = line(" " * 15)
    if reading := ruling.reading:
        beside = f"p {reading.probability:.2f}" if reading.stage is None else "peak  "
        figures = line(f"{reading.figure:6.3f}", close_mark(reading), (f" {beside} ", DIM))
    label = f" [{probe.label}]" if probe else ""
    name = fitted_id(ruling.way, min(56, (width - 28) * 2 // 3) - len(label))
    words = raised_by(worst) if ruling.fires and worst else ""
    return line(
        (f"{state:13}", style),
        figures,
        (name, "bold" if ruling.injected else ""),
        (f"{label} ", KEY),
        words,
    )


def detail_text(ruling: Ruling, worst: list[Blame] | None) -> Content:
    remarks = line(("; ".join(ruling.remarks()), WARN))
    if (reading := ruling.reading) is None:
        return lines(["It has no alias, so only its pattern can fire it.", remarks])
    found = [
        line(
            (f"{reading.state}: ", bold(GOOD) if reading.fires else "bold"),
            reading.reason,
            "  ",
            remarks,
        ),
        line(("raised most by: ", _LABEL), raised_by(worst)),
    ]
    if reading.stage:
        found.append(line(("peak chunk: ", _LABEL), reading.chunk or ""))
    if reading.section:
        found.append(line(("body section: ", _LABEL), reading.section))
    return lines(found)


def _state(ruling: Ruling) -> tuple[str, str]:
    if ruling.fires:
        return "fires", bold(GOOD)
    if ruling.injected:
        return "boost" if ruling.boosted_by else "keyword", bold(KEY)
    if ruling.keyword:
        return ruling.keyword, WARN
    if (reading := ruling.reading) and reading.excluded_because:
        return "never fires", DIM
    if reading and reading.stage:
        return reading.state, DIM if reading.stage == "not-admitted" else WARN
    return "near miss" if ruling.near_miss else "", WARN
