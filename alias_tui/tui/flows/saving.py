"""Saving, settling clashes, and quitting without loss."""

import difflib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from alias_tui.curation.draft import Clash
from alias_tui.curation.wording import Wording
from alias_tui.errors import UserError
from alias_tui.files.alias import FIELDS
from alias_tui.files.saving import Rewrite
from alias_tui.text import counted
from alias_tui.tui.dialogs import Sheet
from alias_tui.tui.spans import Line, Span, fitted, flowed, wrapped

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp


def review_and_save(app: "AliasApp", then: Callable[[], object] = lambda: None) -> None:
    studio = app.studio
    app.tab.leave()
    if studio.draft.clashes(studio.workspace):
        settle_clashes(app)
        return
    rewrites, short = studio.draft.rewrites(studio.workspace), studio.workspace.layout.short
    if not rewrites:
        raise UserError("There are no unsaved edits.")

    def lines(width: int) -> list[Line]:
        diffs = (_diff(change, short(change.path), width) for change in rewrites)
        return [line for diff in diffs for line in diff][:-1]

    def save(_: str) -> None:
        try:
            studio.save(rewrites)
        except UserError as error:
            studio.reload()
            raise UserError(f"Not saved, and the edits are still staged. {error}") from error
        app.tell(f"Saved {counted(len(rewrites), 'way')}.", "good")
        then()

    title = f"Save {counted(len(rewrites), 'way')}?"
    app.ask(Sheet(title, lines, {"enter": "save", "escape": "not now"}), save)


def settle_clashes(app: "AliasApp") -> None:
    studio = app.studio
    clashes = studio.draft.clashes(studio.workspace)
    if not clashes:
        raise UserError("No staged edit clashes with a file on disk.")
    clash = clashes[0]
    keys, choices = {"t": "drop my edit"}, dict[str, Wording | None](t=None)
    if clash.theirs:
        keys = {"b": "keep both", "m": "keep mine", "t": "take theirs"}
        choices["b"] = clash.mine.merged_onto(clash.theirs)
        choices["m"] = Wording.of(clash.theirs, clash.mine.alias)

    def settle(key: str) -> None:
        studio.stage(f"settle {clash.way}", {clash.way: choices[key]})
        if len(clashes) > 1:
            settle_clashes(app)

    title = f"{clash.way} changed on disk"
    app.ask(
        Sheet(title, lambda w: list(_clash_lines(clash, w)), keys | {"escape": "later"}), settle
    )


def quit_safely(app: "AliasApp") -> None:
    if app.screen.id == "quitting":
        return
    app.tab.leave()

    def leave(key: str = "x") -> None:
        if key == "s":
            review_and_save(app, leave)
        else:
            app.studio.close(keep_draft=key == "l")
            app.is_leaving = True
            app.exit()

    if ways := list(app.studio.draft.edits):
        keys = {"s": "save", "l": "leave as a draft", "x": "discard", "escape": "stay"}
        sheet = Sheet("Quit with unsaved edits?", f"Unsaved: {', '.join(ways)}", keys)
        sheet.id = "quitting"
        app.ask(sheet, leave)
    else:
        leave()


def _diff(change: Rewrite, name: str, width: int) -> Iterator[Line]:
    """The changed lines, wrapped, with the words that differ picked out."""
    yield from wrapped(name, width, "bold")
    lines = [line.rstrip("\r") for line in change.diff(name, context=0).split("\n")[2:]]
    old, new = ([line[1:] for line in lines if line.startswith(sign)] for sign in "-+")
    yield from _marked("- ", old, new, "bad", width)
    yield from _marked("+ ", new, old, "good", width)
    yield []


def _marked(
    sign: str, lines: list[str], others: list[str], tone: str, width: int
) -> Iterator[Line]:
    words = " ".join(lines).split()
    matcher = difflib.SequenceMatcher(None, words, " ".join(others).split(), autojunk=False)
    shared = {
        at for start, _, size in matcher.get_matching_blocks() for at in range(start, start + size)
    }
    pieces = (
        [Span(fitted(word, width - 2).rstrip(), tone + " reverse bold" * (at not in shared))]
        for at, word in enumerate(words)
    )
    for line in lines:
        own = [next(pieces) for _ in line.split()]
        for number, part in enumerate(flowed(own, width - 2)):
            yield [Span("  " if number else sign, f"{tone} bold"), *part]


def _clash_lines(clash: Clash, width: int) -> Iterator[Line]:
    mine, theirs = clash.mine, clash.theirs
    sides = [("Mine", mine.alias)]
    if theirs:
        sides += [("Theirs, on disk", theirs), ("Both", mine.merged_onto(theirs).alias)]
    else:
        yield from wrapped("It is gone or broken. Mend the file, or drop the edit.", width, "warn")
    fields = [field for field in FIELDS if any(a[field] != mine.base[field] for _, a in sides)]
    for name, alias in (("When the edit began", mine.base), *sides):
        yield [Span(name, "bold underline")]
        for field in fields:
            yield from _marked(
                "  ", [f"{field}: {alias[field]}"], [f"{field}: {mine.base[field]}"], "", width
            )
