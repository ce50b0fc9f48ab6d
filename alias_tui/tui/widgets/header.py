"""The lines around every tab: the verdict and totals, warnings, and the panel's breadth."""

from collections.abc import Iterator

from textual.content import Content

from alias_tui.evaluation.health import NEAR_FLOOR
from alias_tui.text import counted, listed, moved
from alias_tui.tui.content import BAD, DIM, KEY, WARN, Part, apart, bold, clickable, line, lines
from alias_tui.tui.figures import UNKNOWN, trend, verdict
from alias_tui.tui.snapshot import Snapshot

_DOT = Content(" · ")


def engine_line(state: Snapshot) -> Content:
    """How many ways there are, and which engine scores them."""
    lane = state.scorer.curves.model.lane
    names = [state.scorer.matcher.id, *([] if lane == "en" else [lane])]
    matcher = clickable(line((" ".join(names), KEY)), "app.matcher")
    return _DOT.join([line(counted(len(state.workspace.ways), "way")), matcher])


def totals_line(state: Snapshot, width: int) -> Content:
    """The answer to whether the draft is better. It opens the account."""
    unsaved = [line((f"{len(state.draft)} unsaved", bold(WARN)))] if state.draft else []
    if (outcome := state.outcome) is None:
        waiting = line((state.status, WARN) if state.status else (f"totals {UNKNOWN}", DIM))
        return _DOT.join([waiting, *unsaved])
    old, new = outcome.before.total(), outcome.after.total()
    firing = f"{moved(old.firing, new.firing)} of {new.intents}" if new.intents else "n/a"
    parts = [
        line("firing ", (firing, bold(trend(new.firing, old.firing)))),
        line("bleed ", (moved(old.bleed, new.bleed), bold(trend(old.bleed, new.bleed)))),
        *unsaved,
    ]
    lead = line(verdict(outcome), " ") if state.draft else line()
    totals = clickable(line(lead, _DOT.join(parts)), "app.account")
    rest = list(_curve_parts(state))
    while rest and totals.cell_length + _DOT.join(rest).cell_length + 2 > width:
        rest.pop()
    return apart(totals, _DOT.join(rest), width)


def _curve_parts(state: Snapshot) -> Iterator[Content]:
    if state.status:
        yield line((state.status, WARN))
    if state.draft and state.outcome and state.outcome.is_too_small:
        yield line(("too small to trust", DIM))
    if state.draft:
        yield clickable(line(("A", bold(KEY)), " why"), "app.account")
    if not (state.saved and (scores := state.scores)):
        return
    source = "" if scores.curve.source == "fitted" else f" ({scores.curve.source})"
    bar = moved(state.saved.bar, scores.bar, ".3f")
    yield line((f"bar {bar}{source}", WARN if "→" in bar else DIM))
    if (auc := scores.fit.auc) is not None:
        yield line(
            (f"AUC {auc:.3f}", DIM if auc >= NEAR_FLOOR else BAD if scores.fit.refusal else WARN)
        )


def banner_text(state: Snapshot) -> Content:
    """What the author must know before trusting anything else on screen."""
    found: list[Part] = []
    if state.failure:
        found.append((f"No new scores (R tries again). {state.failure}", BAD))
    clashes = [clash.way for clash in state.draft.clashes(state.workspace)]
    if stale := [*clashes, *map(str, state.staged.refused)]:
        found.append(
            (
                f"Press ! to settle: changed on disk under a staged edit: {listed(stale, 2)}",
                bold(BAD),
            )
        )
    lost = [problem for problem in state.on_disk.problems if problem.kind in ("unreadable", "lost")]
    if lost:
        more = f" F shows all {len(lost)}." if len(lost) > 1 else ""
        found.append((f"Not used: {state.on_disk.layout.describe(lost[0])}.{more}", BAD))
    if (scores := state.scores or state.saved) and (notes := scores.notes()):
        found.append((" ".join(notes), WARN))
    return lines(found)


def breadth_line(state: Snapshot, width: int) -> Content:
    panel = state.workspace.panel
    if not panel.buckets:
        return clickable(line(("No panel yet: P offers a starter one.", DIM)), "app.panel")
    before, after = (side.breadths() if side else {} for side in (state.saved, state.scores))
    pieces = []
    for number, name in enumerate(panel.buckets):
        figure = (UNKNOWN if panel.buckets[name] else "n/a", DIM)
        if name in after and after[name].counts:
            old, new, rule = before[name], after[name], panel.expectations.rule(name)
            arrow = "▼" if new.mean < old.mean else "▲" if new.mean > old.mean else ""
            fails, is_wide = (
                most is not None and new.max > most for most in (rule.max, rule.usual)
            )
            mark, style = (" ✗", bold(BAD)) if fails else (" !", WARN) if is_wide else ("", "")
            means = moved(f"{round(old.mean, 1):g}", f"{round(new.mean, 1):g}")
            figure = (means + arrow + mark, style or trend(old.mean, new.mean))
        pieces.append(clickable(line((f"{name} ", DIM), figure), f"app.panel({number})"))
    roomy = Content("   ").join([line(("mean breadth", f"italic {DIM}")), *pieces])
    return roomy if roomy.cell_length <= width else Content("  ").join(pieces)
