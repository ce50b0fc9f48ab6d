"""Help for the pane in focus. Textual's `HelpPanel` would have a third of 80 columns for it."""

from collections.abc import Iterable, Iterator
from typing import Any

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode

from alias_tui.tui.content import KEY, Part, bold, hanging, line, lines
from alias_tui.tui.dialogs import ConfirmDialog

_MOVING = (
    ("↑↓ j k", "Move in a list; also page up, page down, home and end"),
    ("←→ h l", "Move among the words"),
    ("tab", "Go to the next pane"),
    ("^p", "Open the command palette, which has every action and the themes"),
)
_TERMS = (
    ("alias", "A way's description and vocabulary, embedded as one text"),
    ("turn", "A prompt or a shell command, with the text that comes before it"),
    ("review", "Your word on a real turn: which ways are wanted, acceptable or wrong"),
    ("misfire", "A fire on a real turn that your review neither wants nor accepts"),
    ("wanted", "How many of the ways that your reviews want do fire"),
    ("intent", "A prompt labelled 1, which must fire its way. If it does not, it is a miss"),
    ("firing", "How many intents fire: 2/6 means that 2 of 6 do"),
    ("negative", "A prompt labelled 0, which must not fire the way"),
    ("bleed", "A wrong fire on a probe: on a negative, in a silent bucket, or a stray"),
    ("stray", "Suspected bleed: a fire on the intent of another way that is not kin"),
    ("net", "By default +3 for each needed fire, −1 for each wrong one, −0.25 for each stray"),
    ("verdict", "Better or worse by net, and a trade-off if the gain could be chance"),
    ("bar", "The score at which a way fires. All ways share it, and only a refit moves it"),
    ("refit", "What an edit does by moving the bar. H holds the bar still"),
    ("stage", "Where a prompt of several sentences is lost: not admitted, capped, not confirmed"),
    ("kin", "A way's ancestors and descendants, which are expected to fire together"),
    ("rival", "Another way. On a prompt of several sentences, ways compete"),
    ("close call", "≈ is so near a threshold that the engine may decide it the other way"),
    ("breadth", "How many ways a panel prompt fires. ! is more than usual, and ✗ fails the gate"),
    ("AUC", "How well cosines tell intents from negatives. Under 0.70 the fit is refused"),
    ("evidence", "Labels that count for misses and bleed, but stay out of the fit"),
)
_NAME_WIDTH = 12
_DIALOG_WIDTH = 110
_DIALOG_MARGINS = 10
_MOST_LINES = 9


def actions_of(owner: type[DOMNode]) -> list[Binding]:
    """List the bindings that have an explanation."""
    bindings = (binding for binding in owner.BINDINGS if isinstance(binding, Binding))
    return [binding for binding in bindings if binding.tooltip]


def keys_of(app: App[Any], binding: Binding) -> str:
    return " ".join(app.get_key_display(Binding(key, "")) for key in binding.key.split(","))


def show_help(app: App[Any], tab: DOMNode) -> None:
    nodes = (app.focused or tab).ancestors_with_self
    paragraphs = filter(None, (getattr(node, "HELP", None) for node in nodes))
    width = min(_DIALOG_WIDTH, app.size.width) - _DIALOG_MARGINS

    def explained(owners: Iterable[DOMNode]) -> list[tuple[str, str]]:
        bindings = (binding for owner in owners for binding in actions_of(type(owner)))
        return [(keys_of(app, binding), binding.tooltip) for binding in bindings]

    within_tab = [node for node in nodes if tab in node.ancestors_with_self]
    text = [
        *_section(f"Keys in {tab.id}", explained(within_tab), width),
        *(part for paragraph in paragraphs for part in (paragraph, "")),
        *_section("Keys everywhere", (*_MOVING, *explained([app])), width),
        *_section("Terms", _TERMS, width),
    ]
    app.push_screen(ConfirmDialog(f"Help: {tab.id}", lines(text[:-1])))


def _section(title: str, entries: Iterable[tuple[str, str]], width: int) -> Iterator[Part]:
    yield title, "bold underline"
    for name, text in entries:
        lead = line((f"{name:{_NAME_WIDTH - 1}} ", bold(KEY)))
        yield from hanging(lead, text, width, _MOST_LINES)
    yield ""
