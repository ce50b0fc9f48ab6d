"""A pane of text that is brought up to date at every key."""

from textual.content import Content
from textual.widgets import Static


class TextView(Static):
    """This `Static` is repainted only if its text differs, and laid out only if its height does.

    It is one line high unless CSS says otherwise. One that `grows` is hidden while it is empty.
    """

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, *, grows: bool = False) -> None:
        super().__init__(id=id, markup=False, classes="-grows -empty" if grows else "")
        self.auto_links = False
        self._grows = grows
        self._shown = Content()

    def show(self, content: Content) -> None:
        if content.is_same(self._shown):
            return
        self._shown = content
        self.set_class(self._grows and not content, "-empty")
        width, height = self.size
        is_resized = self._grows and (
            not width or content.get_height(self.styles.get_rules(), width) != height
        )
        self.update(content, layout=is_resized)
