"""One undo history for staged edits, labels and decisions alike."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Deed:
    name: str
    do: Callable[[], object]
    undo: Callable[[], object]
    is_staged: bool = False  # In the draft, as against written at once.


class History:
    """A deed that raises stays where it was, so that it can be tried again."""

    def __init__(self) -> None:
        self._done: list[Deed] = []
        self._undone: list[Deed] = []

    def perform(self, deed: Deed) -> None:
        deed.do()
        self._done.append(deed)
        self._undone.clear()

    def undo(self) -> Deed | None:
        if not self._done:
            return None
        self._done[-1].undo()
        self._undone.append(self._done.pop())
        return self._undone[-1]

    def redo(self) -> Deed | None:
        if not self._undone:
            return None
        self._undone[-1].do()
        self._done.append(self._undone.pop())
        return self._done[-1]

    def forget_staged(self) -> None:
        self._done = [deed for deed in self._done if not deed.is_staged]
        self._undone = [deed for deed in self._undone if not deed.is_staged]
