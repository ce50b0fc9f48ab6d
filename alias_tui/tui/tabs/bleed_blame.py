"""The lines under Bleed's prompts, which name the words that cause a whole row of the queue."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from textual.content import Content

from alias_tui.evaluation.overlap import AliasPair
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.tui.content import DIM, LABEL, WARN, bold, flowed, line
from alias_tui.tui.figures import UNKNOWN, blamed_word, blamed_words
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.workers import in_thread, pause_in_typing, work


class BlameLines(TextLines):
    def __init__(self) -> None:
        super().__init__()
        self._subject: Hashable = None

    def blame(self, project: Project, way: str, turns: Sequence[Turn]) -> None:
        """Name the words of a way that raise it most on some turns."""
        subject = project, way, *turns
        self._follow(
            subject, "to blame:", lambda: map(blamed_word, project.blame_turns(way, turns))
        )

    def show_pull(self, project: Project, pair: AliasPair) -> None:
        """Name the words that pull two aliases together."""

        def words() -> list[Content]:
            pulling = dict.fromkeys(pull.word for pull in project.pulling_words(pair))
            return [line((word, bold(WARN))) for word in pulling]

        self._follow((project, pair), "pulled together by:", words)

    def clear(self) -> None:
        self.workers.cancel_node(self)
        self._subject = None
        self.show(Content())

    def _follow(self, subject: Hashable, lead: str, find: Callable[[], Iterable[Content]]) -> None:
        if subject != self._subject:
            self._subject = subject
            self.show(line((f"{lead} ", LABEL), (UNKNOWN, DIM)))
            self._find_words(lead, find)

    @work(exclusive=True)
    async def _find_words(self, lead: str, find: Callable[[], Iterable[Content]]) -> None:
        await pause_in_typing()  # No word is scored for a row that the cursor only passes over.
        first, *rest = list(await in_thread(find)) or [blamed_words([])]
        self.show(lambda width, _: flowed([line((f"{lead} ", LABEL), first), *rest], " · ", width))
