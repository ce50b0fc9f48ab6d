"""Saving, settling clashes, and quitting without loss."""

import difflib
from collections.abc import Callable, Iterator

from textual.content import Content

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.draft import Clash
from alias_tui.errors import UserError
from alias_tui.storage.alias import FIELDS
from alias_tui.storage.plans import linter_warnings
from alias_tui.storage.saving import Rewrite, SavePlan
from alias_tui.text import counted, listed
from alias_tui.tui.content import BAD, DIM, GOOD, WARN, Part, bold, line, lines
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.figures import outcome_text
from alias_tui.tui.flows.context import Context

_LINES_OF_A_FILE = 40


def review_and_save(context: Context, then: Callable[[], object] = lambda: None) -> None:
    session, state = context.session, context.session.state
    if state.staged.refused or state.draft.clashes(state.workspace):
        settle_clashes(context)
        return
    if not (draft := session.draft):
        raise UserError("There are no unsaved edits.")
    what = counted(len(draft), "change" if draft.operations else "way")
    dialog, plans = ConfirmDialog(f"Save {what}?", ("Working out the outcome…", DIM)), []

    def describe() -> Content:
        plans.append(draft.plan(state.on_disk))
        lead = line(("No outcome: there are no scores yet.", WARN))
        if state.saved and (state.is_current or not (state.failure or state.status)):
            known = state.outcome if state.is_current else None
            lead = outcome_text(known or draft.outcome(state.saved))
        warnings = ((text, WARN) for text in linter_warnings(plans[0]))
        return lines([lead, *warnings, *_plan_lines(plans[0])])

    def saved() -> None:
        context.tell(f"Saved {what}.", GOOD)
        then()

    keys = {"enter": "save", "escape": "not now"}
    context.ask_when_ready(dialog, describe, keys, lambda _: session.save(plans[0], saved))


def settle_clashes(context: Context) -> None:
    session, state = context.session, context.session.state
    if refused := state.staged.refused:
        text = lines(f"{operation}: {why}" for operation, why in refused.items())
        keys = {"t": "drop them from the draft", "escape": "later"}
        context.ask(
            ConfirmDialog("These no longer apply to the files on disk", text, keys),
            lambda _: session.stage("drop what no longer applies", session.draft.without(*refused)),
        )
        return
    if not (clashes := state.draft.clashes(state.workspace)):
        raise UserError("No staged edit clashes with a file on disk.")
    clash = clashes[0]
    keys, choices = {"t": "drop my edit"}, dict[str, AliasEdit | None](t=None)
    if clash.theirs:
        keys = {"b": "keep both", "m": "keep mine", "t": "take theirs"}
        choices["b"] = clash.mine.merged_onto(clash.theirs)
        choices["m"] = AliasEdit.of(clash.theirs, clash.mine.alias)

    def settle(key: str) -> None:
        session.stage_edits(f"settle {clash.way}", {clash.way: choices[key]})
        if len(clashes) > 1:
            settle_clashes(context)

    title, text = f"{clash.way} changed on disk", lines(_clash_lines(clash))
    context.ask(ConfirmDialog(title, text, keys | {"escape": "later"}), settle)


def quit_safely(context: Context) -> None:
    if context.app.screen.id == "quitting":
        return

    def leave(key: str = "x") -> None:
        if key == "s":
            review_and_save(context, leave)
        else:
            context.session.close(keep_draft=key == "l")
            context.app.exit()

    if draft := context.session.draft:
        keys = {"s": "save", "l": "leave as a draft", "x": "discard", "escape": "stay"}
        unsaved = listed([*draft.operations, *draft.edits], 20)
        dialog = ConfirmDialog("Quit with unsaved edits?", f"Unsaved: {unsaved}", keys)
        dialog.id = "quitting"
        context.ask(dialog, leave)
    else:
        leave()


def _plan_lines(plan: SavePlan) -> Iterator[Part]:
    short = plan.layout.short
    for old, new in plan.moves:
        yield from ("", (f"{short(old)}/ → {short(new)}/", "bold"))
    for change in plan.rewrites:
        if change.before != change.after:
            name = short(change.path) + (" (new)" if change.before is None else "")
            yield from ("", (name, "bold"), *_diff(change))


def _diff(change: Rewrite) -> list[Part]:
    """The changed lines, with the words that differ picked out."""
    rows = [row.rstrip("\r") for row in change.diff("", context=0).split("\n")[2:]]
    old, new = ([row[1:] for row in rows if row.startswith(sign)] for sign in "-+")
    rest = max(0, len(old) - _LINES_OF_A_FILE) + max(0, len(new) - _LINES_OF_A_FILE)
    old, new = old[:_LINES_OF_A_FILE], new[:_LINES_OF_A_FILE]
    found: list[Part] = [*_marked("- ", old, new, BAD), *_marked("+ ", new, old, GOOD)]
    return [*found, (f"and {counted(rest, 'more line')}", DIM)] if rest else found


def _marked(sign: str, rows: list[str], others: list[str], style: str) -> Iterator[Content]:
    for number, row in enumerate(rows):
        words = row.split()
        # Line by line where they pair up, which is quick even for many rows of probes.
        theirs = others[number] if len(others) == len(rows) else " ".join(others[:4])
        blocks = difflib.SequenceMatcher(None, words, theirs.split()).get_matching_blocks()
        shared = {at for start, _, size in blocks for at in range(start, start + size)}
        marked = f"reverse {bold(style)}" if others else style
        parts = (line((word, style if at in shared else marked)) for at, word in enumerate(words))
        yield line((sign, bold(style)), Content(" ").join(parts))


def _clash_lines(clash: Clash) -> Iterator[Part]:
    mine, theirs = clash.mine, clash.theirs
    sides = [("Mine", mine.alias)]
    if theirs:
        sides += [("Theirs, on disk", theirs), ("Both", mine.merged_onto(theirs).alias)]
    else:
        yield "It is gone or broken. Mend the file, or drop the edit.", WARN
    fields = [field for field in FIELDS if any(a[field] != mine.base[field] for _, a in sides)]
    for name, alias in (("When the edit began", mine.base), *sides):
        yield name, "bold underline"
        for field in fields:
            yield from _marked(
                "  ", [f"{field}: {alias[field]}"], [f"{field}: {mine.base[field]}"], ""
            )
