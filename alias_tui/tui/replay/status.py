"""The lines under the Replay tab: how far the replay has come, and the reach."""

from textual.content import Content

from alias_tui.tui.content import BAD, DIM, KEY, WARN, Part, key_hints, line, lines
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.rows import reach_line
from alias_tui.tui.state import State

_BAR_CELLS = 16


def status_lines(feed: ReplayFeed, state: State, width: int) -> Content:
    rows = [_progress_line(feed, state)]
    if feed.comparison:
        rows.append(reach_line(feed.comparison, feed.first_reach, width))
    return lines(filter(None, rows))


def _progress_line(feed: ReplayFeed, state: State) -> Part:
    if feed.progress:
        done, total = feed.progress
        filled = _BAR_CELLS * done // max(1, total)
        return line(
            ("━" * filled, KEY),
            ("─" * (_BAR_CELLS - filled), DIM),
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
        return line(
            ("The transcripts could not be read again. ", BAD), key_hints({"o": "says why"})
        )
    if feed.traffic and feed.traffic.is_past_limit:
        return line(("Only the newest turns are replayed. ", WARN), key_hints({"o": "says why"}))
    if feed.traffic and any(rows.is_fault for rows in feed.traffic.skipped):
        return line(("Some rows could not be read. ", WARN), key_hints({"o": "says which"}))
    return ""
