"""The view that offers transcripts to replay, and says what was left out of them."""

from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.message import Message

from alias_tui.project import Project
from alias_tui.project.reviewing import TranscriptSource, traffic_notes
from alias_tui.text import listed
from alias_tui.tui.content import BAD, DIM, WARN, Part, hanging, line, lines
from alias_tui.tui.forms import FormDialog, required
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.view import ReplayView
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import WrappedText
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, work

_INVITATION = (
    "Replay your Claude Code conversations to see which ways really fire, and on what. "
    "Nothing is read until you choose. Their text stays on this machine, outside the "
    "repository, where only you can read it."
)
_NAME_WIDTH = 18


@dataclass(frozen=True)
class _Choice:
    name: str
    remark: str
    source: TranscriptSource | None  # None asks for a path.


class SourceView(ReplayView):
    NEEDS_REPLAY = False
    HELP = (
        "Transcripts are read only when you choose some here. The first replay embeds every turn, "
        "the newest first, and can be stopped and resumed. A later one embeds only new turns."
    )
    DEFAULT_CSS = """
    SourceView {
        #invitation { padding: 0 1; margin-bottom: 1; max-width: 100; }
        VirtualList { height: 5; }
        VerticalScroll { height: 1fr; padding: 0 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "choose", "replay", "Read these transcripts, and replay them"),
    ]

    @dataclass
    class Chosen(Message):
        source: TranscriptSource

    def __init__(self, session: Session, feed: ReplayFeed) -> None:
        super().__init__(session, feed)
        self._choices = VirtualList(_draw_choice, key=lambda choice: choice.name)
        self._notes = WrappedText()

    def compose(self) -> ComposeResult:
        notes = VerticalScroll(self._notes, can_focus=False)
        yield Pane(
            WrappedText("invitation", _INVITATION), self._choices, notes, title="Transcripts"
        )

    def clear(self) -> None:
        """Keep the choices, which hold no turns."""

    def enter(self) -> None:
        super().enter()
        self._offer_choices()

    def show(self) -> None:
        feed = self.feed
        notes: list[Part] = []
        if feed.failure:
            # The command's flags have a choice each in the list above.
            notes.append((feed.failure.replace("pass --all-projects", "choose all projects"), BAD))
        if feed.traffic:
            notes += [
                (note, DIM if note.startswith("Left out") else WARN)
                for note in traffic_notes(feed.traffic)
            ]
        self._notes.show(lines(notes))

    @work(group="choose")
    async def action_choose(self) -> None:
        choice = self._choices.current
        if choice is None:
            return
        # A path that could not be read is offered again, to be corrected.
        failed_paths = self.feed.source.paths if self.feed.source and self.feed.failure else ()
        source = choice.source or await self.session.ask(
            FormDialog(
                "Replay a transcript, or a folder of them",
                "Type its path. A folder is searched for .jsonl files.",
                {"": next(iter(failed_paths), "")},
                lambda path: TranscriptSource((required(path),)),
            )
        )
        if source:
            self.post_message(self.Chosen(source))

    @work(group="choices", exclusive=True)
    async def _offer_choices(self) -> None:
        project = self.session.project
        self._choices.fill(await in_thread(lambda: _choices_for(project), holds_keys=True))


def _choices_for(project: Project) -> list[_Choice]:
    """List the choices with the likeliest first. No transcript is opened for this."""
    has_own, last = project.has_transcripts, project.last_replayed()
    own_remark = "the conversations that were held in this folder"
    own = _Choice("this project", own_remark if has_own else "none found", TranscriptSource())
    others = [
        _Choice("a path…", "a transcript, or a folder of them", None),
        _Choice("all projects", "every conversation of yours", TranscriptSource(all_projects=True)),
    ]
    choices = [own, *others] if has_own else [*others, own]
    if last and last.paths:
        return [_Choice("the same as last", listed(last.paths, 3), last), *choices]
    return sorted(choices, key=lambda choice: last is None or choice.source != last)


def _draw_choice(choice: _Choice, width: int, may_wrap: bool) -> list[Content]:
    return hanging(line((choice.name.ljust(_NAME_WIDTH), "bold")), choice.remark, width, 1, DIM)
