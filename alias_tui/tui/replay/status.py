"""The lines under the Replay tab: how far the replay has come, and the reach."""

from collections.abc import Sequence

from textual.content import Content

from alias_tui.evaluation.traffic.comparison import ReplayComparison
from alias_tui.text import counted
from alias_tui.tui.content import BAD, DIM, KEY, WARN, Part, key_hints, line, progress_bar
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.rows import reach_text
from alias_tui.tui.state import State

_BAR_CELLS = 16
_BLOCKS = "▁▂▃▄▅▆▇█"
_CONVERSATIONS_IN_THE_SPARKLINE = 16


def status_lines(feed: ReplayFeed, state: State, width: int) -> list[Part]:
    rows = [_progress_line(feed, state)]
    if feed.comparison:
        rows.append(_reach_line(feed.comparison, feed.first_reach, width))
    return list(filter(None, rows))


def _progress_line(feed: ReplayFeed, state: State) -> Part:
    if feed.progress:
        done, total = feed.progress
        return line(
            progress_bar(done, total, _BAR_CELLS),
            (f" {done:,} of {total:,} distinct turns, the newest first  ", WARN),
            key_hints({"p": "stops"}),
        )
    if feed.is_loading:
        is_waiting = feed.traffic is not None and not state.is_scored
        return state.waiting_text if is_waiting else "Reading the transcripts…", WARN
    if feed.is_stopped:
        extent = "These figures may leave turns out. " if feed.comparison else ""
        return line((f"The replay was stopped. {extent}", WARN), key_hints({"p": "goes on"}))
    if feed.failure and feed.comparison:
        return line(("The transcripts cannot be read again. ", BAD), key_hints({"o": "says why"}))
    if feed.traffic and feed.traffic.is_past_limit:
        return line(("Only the newest turns are replayed. ", WARN), key_hints({"o": "says why"}))
    if feed.traffic and any(rows.is_fault for rows in feed.traffic.skipped):
        return line(("Some rows could not be read. ", WARN), key_hints({"o": "says which"}))
    return ""


def _reach_line(comparison: ReplayComparison, first_reach: float | None, width: int) -> Content:
    """Show the newest conversations' reaches, the mean of all, and what else has room."""
    replay = comparison.after
    logged = zip(replay.index.traffic.conversations, replay.conversations, strict=True)
    oldest_first = sorted(logged, key=lambda pair: pair[0].modified)
    reaches = [row.reach for conversation, row in oldest_first if conversation.turns]
    widest = max(row.reach for row in (*comparison.before.conversations, *replay.conversations))
    text = line(
        ("reach ", DIM),
        (_sparkline(reaches[-_CONVERSATIONS_IN_THE_SPARKLINE:], widest), KEY),
        " ",
        reach_text(comparison),
        f" of {len(replay.scores.competitors):,} ways a conversation",
    )
    extras = [
        f"{counted(len(replay.index.logged), 'turn')} in {counted(len(reaches), 'conversation')}"
    ]
    if first_reach is not None and f"{first_reach:.1f}" != f"{comparison.before.mean_reach:.1f}":
        extras.insert(0, f"{first_reach:.1f} when first replayed")
    for extra in extras:
        longer = line(text, (f" · {extra}", DIM))
        text = longer if longer.cell_length <= width else text
    return text


def _sparkline(values: Sequence[int], highest: int) -> str:
    """Draw a block for each value. The stock `Sparkline` is a widget, which no line can hold."""
    return "".join(_BLOCKS[round(value / max(1, highest) * (len(_BLOCKS) - 1))] for value in values)
