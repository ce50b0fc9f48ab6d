"""The lines around every tab: tabs and totals, warnings, panel breadth, and keys."""

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from alias_tui.curation.health import NEAR_FLOOR
from alias_tui.text import counted, moved
from alias_tui.tui.dialogs import key_hint
from alias_tui.tui.figures import UNKNOWN, trend
from alias_tui.tui.spans import Line, Span, apart, flowed, width_of, wrapped
from alias_tui.tui.state.studio import Studio
from alias_tui.tui.tabs import TAB_NAMES
from alias_tui.tui.widgets.entry import Entry

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp


def header_lines(app: "AliasApp", width: int) -> list[Line]:
    for pad, gap, in_full in ((" ", " · ", True), ("", " · ", True), ("", " ", False)):
        tabs = [Span(" " * (not pad))]
        for name in TAB_NAMES:
            tone = "reverse bold key" if name == app.tab_name else "dim"
            go = functools.partial(app.open_tab, name)
            tabs += [Span(pad, tone, go), Span(name[0], f"{tone} underline", go)]
            tabs += [Span(name[1:] + pad, tone, go), Span(" " * (not pad))]
        totals = flowed(([span] for span in _totals(app.studio, in_full)), 999, gap)[0]
        if width_of(tabs) + width_of(totals) < width:
            break
    return [apart(tabs, totals, width - 1)]


def _totals(studio: Studio, in_full: bool) -> Iterator[Span]:
    saved, scores = studio.saved, studio.scores
    if (lane := studio.curves.model.lane) != "en":
        yield Span(lane, "key bold")
    yield Span(counted(len(studio.workspace.ways), "way"))
    if saved and scores:
        source = f" ({scores.curve.source})" * (in_full and scores.curve.source != "fitted")
        bar = moved(saved.bar if in_full else scores.bar, scores.bar, ".3f")
        yield Span(f"bar {bar}{source}", "warn" * (saved.bar != scores.bar))
        auc = scores.fit.auc
        tone = "" if auc is None or auc >= NEAR_FLOOR else "bad" if scores.fit.refusal else "warn"
        yield Span(f"AUC {'n/a' if auc is None else format(auc, '.3f')}", tone)
    else:
        yield from (Span(f"bar {UNKNOWN}", "dim"), Span(f"AUC {UNKNOWN}", "dim"))
    if unsaved := len(studio.draft.edits):
        yield Span(f"{unsaved} unsaved" if in_full or lane == "en" else f"●{unsaved}", "warn bold")


def banner_lines(studio: Studio, width: int) -> list[Line]:
    """What the author must know before trusting anything else on screen."""
    lines: list[Line] = []
    if studio.failure:
        lines += wrapped(f"No new scores (R tries again). {studio.failure}", width, "bad", 4)
    if clashes := studio.draft.clashes(studio.workspace):
        ways = ", ".join(clash.way for clash in clashes)
        text = f"Press ! to settle: changed on disk under a staged edit: {ways}"
        lines += wrapped(text, width, "bad bold", 2)
    for problem in studio.workspace.problems:
        if problem.kind == "unreadable":
            lines += wrapped(
                f"Not used: {studio.workspace.layout.describe(problem)}", width, "bad", 2
            )
    if (scores := studio.scores or studio.saved) and (notes := scores.curves.notes(scores.fit)):
        lines += wrapped(" ".join(notes), width, "warn", 3)
    return lines


def breadth_lines(studio: Studio, open_bucket: Callable[[str], object], width: int) -> list[Line]:
    panel, saved, scores = studio.workspace.panel, studio.saved, studio.scores
    if not panel.buckets:
        return [[Span(" No panel yet: in Try, type a prompt and press enter, then p.", "dim")]]
    before, after = (side.breadths() if side else {} for side in (saved, scores))
    pieces = []
    for name in panel.buckets:
        click = functools.partial(open_bucket, name)
        figure = Span(UNKNOWN if panel.buckets[name] else "n/a", "dim", click)
        if name in after and after[name].counts:
            old, new, rule = before[name], after[name], panel.expectations.rule(name)
            arrow = "▼" if new.mean < old.mean else "▲" if new.mean > old.mean else ""
            is_over = [limit is not None and new.max > limit for limit in (rule.max, rule.usual)]
            mark, tone = (
                (" ✗", "bad bold") if is_over[0] else (" !", "warn") if is_over[1] else ("", "")
            )
            means = moved(f"{round(old.mean, 1):g}", f"{round(new.mean, 1):g}")
            figure = Span(means + arrow + mark, tone or trend(old.mean, new.mean), click)
        pieces.append([Span(f"{name} ", "dim", click), figure])
    roomy = flowed([[Span("mean breadth", "dim italic")], *pieces], width - 1, "   ")
    lines = roomy if len(roomy) == 1 else flowed(pieces, width - 1, "  ")
    return [[Span(" "), *line] for line in lines]


def footer_lines(app: "AliasApp", width: int) -> list[Line]:
    if app.message:
        return [
            [Span(" "), *line] for line in wrapped(app.message[0], width - 2, app.message[1], 5)
        ]
    right: Line = [Span(f"{app.studio.status} ", "warn")] if app.studio.status else []
    hints: dict[str, Line] = {}
    for active in app.screen_stack[0].active_bindings.values():
        binding = active.binding
        key = app.get_key_display(binding)
        is_typed = isinstance(app.focused, Entry) and len(key) == 1 and key.isascii()
        is_idle = binding.action == "save" and not app.studio.draft.edits
        if binding.show and active.enabled and not is_typed and not is_idle:
            press = functools.partial(app.simulate_key, binding.key)
            hint = key_hint(key, binding.description, press)
            hints.setdefault(binding.action, [Span(" "), *hint, Span(" ")])
    always = ("undo", "save", "help") if app.studio.draft.edits else ("help",)
    right = [*right, *(span for action in always for span in hints.pop(action, ()))]
    left: list[Span] = []
    for hint in hints.values():
        if width_of(left) + width_of(hint) + width_of(right) < width:
            left += hint
    return [apart(left, right, width)]
