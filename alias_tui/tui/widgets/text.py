"""Text that is brought up to date at every key, and is repainted only if it has changed."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widgets import Static

from alias_tui.tui.content import Part, line
from alias_tui.tui.widgets.pane import LineView

DrawLines = Callable[[int, int], Sequence[Part]]  # This is given the width and the height.


class TextLines(LineView):
    """Lines that are cut at the right edge. They take the height that they need."""

    DEFAULT_CSS = "TextLines { height: auto; padding: 0 1; }"

    _text: Content | DrawLines = Content()

    def show(self, text: Content | DrawLines) -> None:
        """Show a text, or whatever a function draws for the widget's size."""
        self._text = text
        self.redraw()

    def draw(self, width: int, height: int) -> Sequence[Content]:
        if isinstance(self._text, Content):
            return self._text.split(allow_blank=True) if self._text else []
        return [line(part) for part in self._text(width, height)]


class WrappedText(Static):
    """A text that wraps. It is hidden while empty, and laid out only if its height changes."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, text: Part = "") -> None:
        self._shown = line(text)
        super().__init__(self._shown, id=id)
        self.auto_links = False
        self.display = bool(self._shown)

    def show(self, text: Part) -> None:
        content = line(text)
        if content.is_same(self._shown):
            return
        self._shown, self.display = content, bool(content)
        width, height = self.size
        is_resized = not width or content.get_height(self.styles.get_rules(), width) != height
        self.update(content, layout=is_resized)
