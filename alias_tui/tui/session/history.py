"""Undo and redo, of staged edits and of labels and decisions alike."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class UndoableAction:
    name: str
    do: Callable[[], None]
    undo: Callable[[], None]
    is_staged: bool = False  # It changes only the draft, so a save ends its undoing.


class History:
    def __init__(self) -> None:
        self._done: list[UndoableAction] = []
        self._undone: list[UndoableAction] = []

    def perform(self, action: UndoableAction) -> None:
        self._done.append(action)
        self._undone.clear()
        action.do()

    def undo(self) -> UndoableAction | None:
        if not self._done:
            return None
        self._undone.append(action := self._done.pop())
        action.undo()
        return action

    def redo(self) -> UndoableAction | None:
        if not self._undone:
            return None
        self._done.append(action := self._undone.pop())
        action.do()
        return action

    def forget(self, chosen: Callable[[UndoableAction], bool]) -> None:
        for stack in (self._done, self._undone):
            stack[:] = [action for action in stack if not chosen(action)]

    def undo_failed(self, action: UndoableAction) -> None:
        """So that it can be tried again."""
        if action in self._undone:
            self._undone.remove(action)
            self._done.append(action)
