"""Help for the pane in focus: what it shows, its keys, and the terms."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from alias_tui.tui.commands import actions_of, keys_of
from alias_tui.tui.dialogs import Sheet
from alias_tui.tui.spans import Line, Span, fitted, wrapped

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp

_MOVING = (
    ("↑↓ j k", "Move in a list; also page up, page down, home and end"),
    ("←→ h l", "Move among the words"),
    ("tab", "Go to the next pane"),
    ("^p", "Open the command palette, which has every action and the themes"),
)
_TERMS = (
    ("alias", "A way's description and vocabulary, embedded as one text"),
    ("bar", "The cosine at which a way fires. One for all ways; only a refit moves it"),
    ("intent", "A prompt labelled 1: it must fire its way. If it does not, it is a miss"),
    ("negative", "A prompt labelled 0: it must not fire the way"),
    ("bleed", "A fire that should not be. Confirmed by a 0 or a bucket that expects no fires"),
    ("stray", "Suspected bleed: an intent of another way that is not kin"),
    ("kin", "A way's ancestors and descendants, which are expected to fire together"),
    ("close call", "≈, within 0.02 of the bar: the engine may decide it the other way"),
    ("breadth", "How many ways a panel prompt fires. ! is more than usual, ✗ fails the gate"),
    ("AUC", "How well cosines tell intents from negatives. Under 0.70 the fit is refused"),
    ("evidence", "Labels that count for misses and bleed, but stay out of the fit"),
)
_NAME_WIDTH = 12


def show_help(app: "AliasApp") -> None:
    nodes = (app.focused or app.tab).ancestors_with_self
    paragraphs = [text for node in nodes if (text := getattr(node, "HELP", None))]
    own, shared = (
        [(keys_of(app, binding), binding.tooltip) for binding in actions_of(type(owner))]
        for owner in (app.tab, app)
    )

    def lines(width: int) -> list[Line]:
        return [
            *(line for text in paragraphs for line in (*wrapped(text, width), [])),
            *_section(f"Keys in {app.tab_name}", own, width),
            *_section("Terms", _TERMS, width),
            *_section("Keys everywhere", (*_MOVING, *shared), width),
        ]

    app.ask(Sheet(f"Help: {app.tab_name}", lines))


def _section(title: str, entries: Iterable[tuple[str, str]], width: int) -> list[Line]:
    lines: list[Line] = [[Span(title, "bold underline")]]
    for name, text in entries:
        for number, line in enumerate(wrapped(text, width - _NAME_WIDTH)):
            lines.append([Span(fitted("" if number else name, _NAME_WIDTH), "key bold"), *line])
    return [*lines, []]
