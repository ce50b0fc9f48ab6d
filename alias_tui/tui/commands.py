"""The command palette's entries: every action of the app and of every tab."""

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, cast

from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.dom import DOMNode

from alias_tui.tui.tabs import TAB_NAMES, tab_class

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp


def actions_of(owner: type[DOMNode]) -> list[Binding]:
    return [found for found in owner.BINDINGS if isinstance(found, Binding) and found.tooltip]


def keys_of(app: "AliasApp", binding: Binding) -> str:
    return " ".join(app.get_key_display(Binding(key, "")) for key in binding.key.split(","))


class ActionProvider(Provider):
    async def discover(self) -> Hits:
        for title, keys, run in self._entries():
            yield DiscoveryHit(title, run, help=keys)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, keys, run in self._entries():
            if score := matcher.match(title):
                yield Hit(score, matcher.highlight(title), run, help=keys)

    def _entries(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        app = cast("AliasApp", self.app)

        async def run(tab: str | None, action: str) -> None:
            if tab and tab != app.tab_name:
                await app.action_tab(tab)
            if not await app.run_action(action, app.tab if tab else app):
                app.tell("That does not apply here just now.", "warn")

        for tab in (app.tab_name, None, *(name for name in TAB_NAMES if name != app.tab_name)):
            for binding in actions_of(tab_class(tab) if tab else type(app)):
                title = f"{tab}: {binding.tooltip}" if tab else binding.tooltip
                # The palette reads its help as markup, and [ is one of our keys.
                keys = keys_of(app, binding).replace("[", "\\[")
                yield title, f"key: {keys}", functools.partial(run, tab, binding.action)
