"""How scores, flips and verdicts look, wherever they are shown."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.effects import Blame, GroupBlame
from alias_tui.evaluation.flips import Flip, Shift
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import Tally
from alias_tui.matching.reading import Reading
from alias_tui.text import listed, moved
from alias_tui.tui.content import BAD, DIM, GOOD, WARN, bold, joined, line, lines

UNKNOWN = "…"
BY_PATTERN = "by pattern"
STATUS_WIDTH = 15
VERDICT_STYLES = {"better": GOOD, "worse": BAD, "trade-off": WARN, "same": ""}


def gain_style(gain: float) -> str:
    return GOOD if gain > 0 else BAD if gain < 0 else ""


def faults(before: int, after: int) -> tuple[str, str]:
    """Show a count that is better when lower, as "before→after" if it has moved."""
    return moved(before, after), gain_style(before - after)


def successes(before: int, after: int) -> tuple[str, str]:
    """Show a count that is better when higher, as "before→after" if it has moved."""
    return moved(before, after), gain_style(after - before)


class Figure(NamedTuple):
    """One of a tally's counts, before and after the draft."""

    name: str
    counts: tuple[str, str]  # This is the text, and a style if the count has moved.
    whole: int | None = None

    @property
    def has_moved(self) -> bool:
        return bool(self.counts[1])

    def text(self, before_whole: str) -> Content:
        """Show the figure, and any whole that it has after `before_whole`."""
        if self.whole == 0:
            return line(f"{self.name} n/a")
        whole = f"{before_whole}{self.whole}" if self.whole else ""
        return line(f"{self.name} ", (self.counts[0], bold(self.counts[1])), whole)


def tally_figures(before: Tally, after: Tally) -> list[Figure]:
    """Give a tally's counts under the names that the commands use. Reviews lead."""
    figures = []
    if before.has_reviews or after.has_reviews:
        figures.append(Figure("misfires", faults(before.misfires, after.misfires)))
        if before.pattern_misfires or after.pattern_misfires:
            by_pattern = faults(before.pattern_misfires, after.pattern_misfires)
            figures.append(Figure(BY_PATTERN, by_pattern))
        wanted = successes(before.wanted_firing, after.wanted_firing)
        figures.append(Figure("wanted", wanted, after.wanted))
    figures.append(Figure("firing", successes(before.firing, after.firing), after.intents))
    return [*figures, Figure("bleed", faults(before.bleed, after.bleed))]


def close_mark(reading: Reading) -> tuple[str, str]:
    return "≈" if reading.is_close else " ", bold(WARN)


def flip_style(flip: Flip) -> str:
    return gain_style(flip.worth) or WARN


def flip_change(flip: Flip) -> tuple[str, str]:
    """Say what starts or stops, in a column of fixed width."""
    change = f"{flip.noun.split()[0]} {'starts' if flip.starts else 'stops'}"
    return f"{change:{STATUS_WIDTH}}", flip_style(flip)


def flip_turn(flip: Flip) -> str:
    return f"after a reply: {flip.label}" if flip.noun.endswith("reply") else flip.label


def auc_text(scores: Scores) -> str:
    return "n/a" if scores.fit.auc is None else f"{scores.fit.auc:.3f}"


def shift_text(shift: Shift, has_reviews: bool) -> Content:
    """Say briefly how each of the header's figures would move. With reviews, they lead."""
    spares_wanted = shift.misfires_stop > shift.misfires_start and not shift.wanted_stop
    parts = [
        _starts_and_stops("misfires", shift.misfires_start, shift.misfires_stop, is_fault=True),
        _starts_and_stops("wanted", shift.wanted_start, shift.wanted_stop),
        line(("no wanted lost", GOOD) if has_reviews and spares_wanted else ""),
        _starts_and_stops("firing", shift.intents_start, shift.intents_stop),
        _starts_and_stops("bleed", shift.bleeds_start, shift.bleeds_stop, is_fault=True),
        _starts_and_stops("after a reply", shift.after_reply_start, shift.after_reply_stop),
    ]
    return joined(" · ", filter(None, parts)) if shift else line(("no total moves", DIM))


def _starts_and_stops(name: str, starts: int, stops: int, *, is_fault: bool = False) -> Content:
    worth = -1 if is_fault else 1
    counts = [(f" −{stops}", bold(gain_style(-worth)))] if stops else []
    counts += [(f" +{starts}", bold(gain_style(worth)))] if starts else []
    return line(name, *counts) if counts else line()


def verdict_badge(outcome: Outcome) -> Content:
    style = bold(VERDICT_STYLES[outcome.verdict])
    return line((f" {outcome.verdict.upper()} ", f"reverse {style}"))


def outcome_text(outcome: Outcome, *, with_causes: bool = True) -> Content:
    """Give the verdict with its whole explanation. This may wait, so call it in a thread."""
    left_out = [] if with_causes else outcome.cause_lines()
    return lines([_headline(outcome), *(text for text in outcome.lines() if text not in left_out)])


def outcome_summary(outcome: Outcome) -> Content:
    """Give the verdict with its causes, for a preview. This may wait, so call it in a thread."""
    failures = listed([check.title for check in outcome.new_failures], 3)
    gate = [(f"It newly fails the gate: {failures}.", BAD)] if failures else []
    return lines([_headline(outcome), *outcome.cause_lines(), *gate])


def _headline(outcome: Outcome) -> Content:
    totals = outcome.headline.partition(": ")[2]
    return line(verdict_badge(outcome), (f" {totals}", "bold"))


def blamed_word(blame: Blame | GroupBlame) -> Content:
    """Show a word with what it adds to a figure, and any share of a group that it alone fires."""
    word = blame.word if isinstance(blame, GroupBlame) else bare(blame.word.text)
    share = blame.stopped_share if isinstance(blame, GroupBlame) else 0
    figures = f" {blame.raises_by:+.2f}" + (f" stops {share:.0%}" if share else "")
    return line((word, bold(WARN)), (figures, DIM))


def blamed_words(blames: Sequence[Blame | GroupBlame] | None) -> Content:
    """Show the words to blame on one line. None means that they are not known yet."""
    if not blames:
        return line((UNKNOWN if blames is None else "no single word", DIM))
    return joined("  ", map(blamed_word, blames))
