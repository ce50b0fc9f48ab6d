"""Help for the pane in focus. Textual's `HelpPanel` has a third of 80 columns to read in."""

from collections.abc import Iterable, Iterator
from typing import Any

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode

from alias_tui.tui.content import KEY, Part, bold, line, lines, wrapped
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.flows.context import Context

_MOVING = (
    ("↑↓ j k", "Move in a list; also page up, page down, home and end"),
    ("←→ h l", "Move among the words"),
    ("tab", "Go to the next pane"),
    ("^p", "Open the command palette, which has every action and the themes"),
)
_TERMS = (
    ("alias", "A way's description and vocabulary, embedded as one text"),
    ("verdict", "Better if more intents fire or less bleeds, and neither is worse"),
    ("bar", "The score at which a way fires. One for all ways; only a refit moves it"),
    ("intent", "A prompt labelled 1: it must fire its way. If it does not, it is a miss"),
    ("negative", "A prompt labelled 0: it must not fire the way"),
    ("bleed", "A fire that should not be. Confirmed by a 0 or a bucket that expects no fires"),
    ("stray", "Suspected bleed: an intent of another way that is not kin"),
    ("kin", "A way's ancestors and descendants, which are expected to fire together"),
    ("rival", "Another way. On a prompt of several sentences, ways compete"),
    ("close call", "≈, within 0.02 of a threshold: the engine may decide it the other way"),
    ("breadth", "How many ways a panel prompt fires. ! is more than usual, ✗ fails the gate"),
    ("AUC", "How well cosines tell intents from negatives. Under 0.70 the fit is refused"),
    ("evidence", "Labels that count for misses and bleed, but stay out of the fit"),
)
_NAME_WIDTH, _DIALOG_WIDTH, _DIALOG_MARGINS = 12, 110, 10


def actions_of(owner: type[DOMNode]) -> list[Binding]:
    return [found for found in owner.BINDINGS if isinstance(found, Binding) and found.tooltip]


def keys_of(app: App[Any], binding: Binding) -> str:
    return " ".join(app.get_key_display(Binding(key, "")) for key in binding.key.split(","))


def show_help(context: Context, name: str, tab: DOMNode) -> None:
    app = context.app
    nodes = (app.focused or tab).ancestors_with_self
    paragraphs = [text for node in nodes if (text := getattr(node, "HELP", None))]
    own, shared = (
        [(keys_of(app, binding), binding.tooltip) for binding in actions_of(type(owner))]
        for owner in (tab, app)
    )
    width = min(_DIALOG_WIDTH, app.size.width) - _DIALOG_MARGINS - _NAME_WIDTH
    text = [
        *_section(f"Keys in {name}", own, width),
        *(part for paragraph in paragraphs for part in (paragraph, "")),
        *_section("Keys everywhere", (*_MOVING, *shared), width),
        *_section("Terms", _TERMS, width),
    ]
    context.ask(ConfirmDialog(f"Help: {name}", lines(text[:-1])))


def _section(title: str, entries: Iterable[tuple[str, str]], width: int) -> Iterator[Part]:
    yield title, "bold underline"
    for name, text in entries:
        for number, row in enumerate(wrapped(text, width, 9)):
            yield line((f"{'' if number else name:{_NAME_WIDTH}}", bold(KEY)), row)
    yield ""
