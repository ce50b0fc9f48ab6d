"""The line under Bleed's prompts, which names the words that cause a whole row of the queue."""

import asyncio
from collections.abc import Callable, Hashable, Sequence

from textual.content import Content

from alias_tui.evaluation.overlap import AliasPair
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.tui.content import DIM, LABEL, WARN, bold, joined, line
from alias_tui.tui.figures import UNKNOWN
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.workers import in_thread, work

# No word is scored for a row that the cursor only passes over.
_PAUSE_SECONDS = 0.15


class BlameLine(TextView):
    DEFAULT_CSS = "BlameLine { padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self) -> None:
        super().__init__()
        self._subject: Hashable = None

    def blame(self, project: Project, way: str, turns: Sequence[Turn]) -> None:
        """Name the words of a way that raise it most on some turns."""

        def words() -> list[Content]:
            return [
                line(
                    (each.word, bold(WARN)),
                    (f" {each.raises_by:+.2f}", DIM),
                    (f" stops {each.stopped_share:.0%}" if each.stopped_share else "", DIM),
                )
                for each in project.blame_turns(way, turns)
            ]

        self._follow((project, way, *turns), "to blame: ", words)

    def show_pull(self, project: Project, pair: AliasPair) -> None:
        """Name the words that pull two aliases together."""

        def words() -> list[Content]:
            pulling = dict.fromkeys(pull.word for pull in project.pulling_words(pair))
            return [line((word, bold(WARN))) for word in pulling]

        self._follow((project, pair), "pulled together by: ", words)

    def clear(self) -> None:
        self.workers.cancel_node(self)
        self._subject = None
        self.show(Content())

    def _follow(self, subject: Hashable, lead: str, find: Callable[[], list[Content]]) -> None:
        if subject != self._subject:
            self._subject = subject
            self.show(line((lead, LABEL), (UNKNOWN, DIM)))
            self._find_words(lead, find)

    @work(exclusive=True)
    async def _find_words(self, lead: str, find: Callable[[], list[Content]]) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        words = await in_thread(find)
        self.show(line((lead, LABEL), joined(" · ", words or [("no single word", DIM)])))
