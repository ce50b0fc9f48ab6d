"""How replayed turns, judgements and counts look, in every view of the Replay tab."""

from collections.abc import Iterable

from textual.content import Content

from alias_tui.evaluation.traffic.comparison import ReplayComparison
from alias_tui.evaluation.traffic.estimates import ShareEstimate, TrafficEstimate
from alias_tui.model.review import Judgement, Review
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import Workspace
from alias_tui.text import counted, moved
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, LABEL, WARN, bold, hanging, joined, line

MARKS: dict[Judgement | None, tuple[str, str]] = {
    "wanted": ("✓", GOOD),
    "acceptable": ("~", WARN),
    "wrong": ("✗", BAD),
    None: ("?", DIM),
}
_LINES_OF_A_WRAPPED_TURN = 3


def turn_lines(
    lead: Content, turn: Turn, width: int, may_wrap: bool, style: str = ""
) -> list[Content]:
    """Show a turn after `lead`, with `$` before a command and `>` before a prompt."""
    sign = ("$ ", DIM) if turn.is_command else ("> ", bold(KEY))
    most_lines = _LINES_OF_A_WRAPPED_TURN if may_wrap else 1
    return hanging(line(lead, sign), turn.text, width, most_lines, style)


def way_names(ways: Iterable[str]) -> dict[str, str]:
    """Name each way by the end of its id, or by the whole id where two end alike."""
    endings = {way: way.rpartition("/")[2] for way in ways}
    owners: dict[str, str] = {}
    shared = {name for way, name in endings.items() if owners.setdefault(name, way) != way}
    return {way: way if name in shared else name for way, name in endings.items()}


def repeats(count: int) -> tuple[str, str]:
    """Say how often a turn came, if that was more than once."""
    return (f"{count}×" if count > 1 else "").rjust(4), DIM


def count_cell(before: int, after: int, width: int = 0) -> tuple[str, str]:
    """Show a count of fires. It has no colour of gain or loss, as fewer is not always better."""
    text = moved(before, after, ",").rjust(width)
    return text, bold(KEY) if before != after else "" if after else DIM


def review_lines(lead: Content, review: Review, workspace: Workspace, width: int) -> list[Content]:
    """Show a reviewed turn, over the ways that it wants and accepts and a count of the others."""
    named: dict[Judgement, tuple[str, ...]] = {
        "wanted": review.wanted,
        "acceptable": review.acceptable,
    }
    parts = []
    for judgement, ways in named.items():
        mark, style = MARKS[judgement]
        for way in ways:
            if way in workspace.every_way:
                parts.append((f"{mark} {way.rpartition('/')[2]}", style))
            else:
                parts.append((f"{mark} {way} (no such way)", bold(BAD)))
    if review.wrong:
        parts.append((f"✗ {len(review.wrong)} wrong", BAD))
    if review.undecided:
        parts.append((f"? {len(review.undecided)} not judged", DIM))
    summary = joined("  ", parts or [("nothing should fire", DIM)])
    indent = " " * (lead.cell_length + 2)
    return [*turn_lines(lead, review.turn, width, False), line(indent, summary)]


def estimate_line(estimate: TrafficEstimate) -> Content:
    if not estimate.reviews:
        return line(("There is no estimate until a turn that was drawn at random is judged.", DIM))

    def figure(share: ShareEstimate | None) -> Content:
        if share is None:
            return line("n/a")
        spread = f" ({100 * share.low:.0f}–{share.high:.0%}, n {share.n:,})"
        return line(f"{share.share:.0%}", (spread, DIM))

    wrong, firing = figure(estimate.wrong), figure(estimate.wanted_firing)
    return line(("estimate  ", LABEL), "wrong ", wrong, " · wanted firing ", firing)


def reach_text(comparison: ReplayComparison) -> Content:
    text = moved(comparison.before.mean_reach, comparison.after.mean_reach, ".1f")
    return line((text, bold(KEY if "→" in text else "")))


def flips_text(comparison: ReplayComparison) -> Content:
    """Say how many fires on the replayed turns stop and start, and what becomes of the reach."""
    stopped, started = comparison.stopped, comparison.started
    if not stopped and not started:
        return line("no real fire starts or stops")
    stops = f"{counted(stopped, 'real fire')} {'stops' if stopped == 1 else 'stop'}"
    starts = f"{started:,} {'starts' if started == 1 else 'start'}"
    return line((stops, "bold"), f", {starts} · reach ", reach_text(comparison))
