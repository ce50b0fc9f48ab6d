"""The command palette's entries, which are every action of the app and of every tab."""

import functools
from collections.abc import Callable, Iterator

from textual.command import DiscoveryHit, Hit, Hits, Provider

from alias_tui.tui.flows.help import actions_of, keys_of
from alias_tui.tui.messages import RunAction
from alias_tui.tui.tabs.tab import TABS, tab_class


class ActionProvider(Provider):
    async def discover(self) -> Hits:
        for title, keys, run in self._entries():
            yield DiscoveryHit(title, run, help=keys)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, keys, run in self._entries():
            score = matcher.match(title)
            if score:
                yield Hit(score, matcher.highlight(title), run, help=keys)

    def _entries(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        """List the open tab's actions, then the app's, and then those of the other tabs."""
        nodes = self.focused.ancestors_with_self if self.focused else ()
        open_tabs = [node.id for node in nodes if node.id in TABS]
        for tab in dict.fromkeys((*open_tabs, None, *TABS)):
            for binding in actions_of(tab_class(tab) if tab else type(self.app)):
                title = f"{tab}: {binding.tooltip}" if tab else binding.tooltip
                # The palette reads its help as markup, and [ is one of our keys.
                keys = keys_of(self.app, binding).replace("[", "\\[")
                run = functools.partial(self.app.post_message, RunAction(tab, binding.action))
                yield title, f"key: {keys}", run
