"""The app: the frame around the tabs, and the keys that work in all of them."""

import gc
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, cast

from textual.app import App, ComposeResult
from textual.binding import BindingType

from alias_tui.errors import UserError
from alias_tui.files.workspace import Workspace
from alias_tui.scoring.curve import Curves
from alias_tui.scoring.encoder_process import EncoderProcess
from alias_tui.scoring.vectors import OpenEncoder
from alias_tui.tui import frame
from alias_tui.tui.commands import ActionProvider
from alias_tui.tui.flows import browsing, recovery, saving
from alias_tui.tui.flows.help import show_help
from alias_tui.tui.shell import Shell
from alias_tui.tui.state.records import Records
from alias_tui.tui.state.studio import Studio
from alias_tui.tui.state.watcher import Watcher
from alias_tui.tui.tabs import TAB_NAMES, tab_class
from alias_tui.tui.tabs.tab import Tab, action
from alias_tui.tui.tabs.ways_tab import WaysTab
from alias_tui.tui.widgets.canvas import Lines

if TYPE_CHECKING:
    from alias_tui.tui.tabs.try_tab import TryTab

CurvesFor = Callable[[str], Curves]

_WIDTHS = [(0, "-narrow"), (130, "-wide")]
_HEIGHTS = [(0, "-short"), (34, "-tall")]


class AliasApp(Shell):
    TITLE = "alias-tui"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "*"
    COMMANDS = App.COMMANDS | {ActionProvider}
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        action("u", "undo", "undo", "Undo the last edit, label or decision"),
        action("U,ctrl+r", "redo", None, "Redo"),
        action("ctrl+s,d", "save", "save", "Show the diff of the unsaved edits, and save them"),
        action("exclamation_mark", "settle", None, "Settle edits that clash with files on disk"),
        action("E", "open_editor", None, "Open the way in $EDITOR"),
        action("P", "panel", None, "Show the panel's prompts and the ways they fire"),
        action("D", "decisions", None, "List the decisions, and withdraw one"),
        action("F", "files", None, "Show the files in use, and their problems"),
        action("M", "lane", None, "Switch between the English and the multilingual lane"),
        action("R", "retry", None, "Reload the files, and try the model again"),
        *(
            action(f"{name[0]},f{number}", f"tab('{name}')", None, f"Go to {name}")
            for number, name in enumerate(TAB_NAMES, 1)
        ),
        action("right_square_bracket", "next_tab(1)", None, "Go to the next tab"),
        action("left_square_bracket", "next_tab(-1)", None, "Go to the previous tab"),
        action("q,ctrl+c", "quit", "quit", "Quit"),
        action("question_mark", "help", "help", "Explain the keys and terms of this pane"),
    ]

    def __init__(
        self,
        workspace: Workspace,
        curves: Curves,
        curves_for: CurvesFor,
        open_encoder: OpenEncoder = EncoderProcess,
    ) -> None:
        super().__init__()
        self.curves_for = curves_for
        self.studio = Studio(self, workspace, curves, open_encoder)
        self.records = Records(self.studio)
        self.tab_name = "Ways"
        self.tabs: dict[str, Tab] = {"Ways": WaysTab(self)}
        self._watcher = Watcher(
            lambda: self.studio.workspace,
            lambda: self.deliver(self.studio.reload),
            lambda why: self.deliver(lambda: self.tell(why, "warn")),
        )
        self._footer_shows: object = None
        self._frame = (
            Lines(lambda width: frame.header_lines(self, width), "header"),
            Lines(lambda width: frame.banner_lines(self.studio, width), "banner", grow=6),
            Lines(
                lambda w: frame.breadth_lines(self.studio, self.action_panel, w), "breadth", grow=3
            ),
            Lines(lambda width: frame.footer_lines(self, width), "footer", grow=5),
        )

    @property
    def tab(self) -> Tab:
        return self.tabs[self.tab_name]

    def compose(self) -> ComposeResult:
        yield from (*self._frame[:2], self.tab, *self._frame[2:])

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._frame[-1].redraw())
        self.show()
        self.call_after_refresh(self._begin)

    def _begin(self) -> None:
        self.studio.start()
        self._watcher.start()
        self.attempt(lambda: recovery.offer_drafts(self))

    def on_unmount(self) -> None:
        self._watcher.stop()
        self.studio.stop()

    def show(self) -> None:
        if self.tab.is_mounted:
            self.tab.show()
        self.show_frame()

    def show_frame(self) -> None:
        *others, footer = self._frame
        for lines in others:
            lines.redraw()
        # Working out the keys on offer is slow, and they change by their own signal.
        shown = (self.message, self.studio.status, bool(self.studio.draft.edits))
        if shown != self._footer_shows:
            self._footer_shows = shown
            footer.redraw()

    async def action_tab(self, name: str) -> None:
        self.tab.leave()
        with self.batch_update():
            self.tab.display = False
            self.tab_name = name
            if name not in self.tabs:
                self.tabs[name] = tab_class(name)(self)
                await self.screen_stack[0].mount(self.tab, before=self._frame[2])
            self.tab.display = True
            self.show()
            self.tab.enter()

    async def action_next_tab(self, step: int) -> None:
        await self.action_tab(TAB_NAMES[(TAB_NAMES.index(self.tab_name) + step) % len(TAB_NAMES)])

    def open_tab(self, name: str, then: Callable[[], object] = lambda: None) -> None:
        async def opened() -> None:
            await self.action_tab(name)
            self.attempt(then)

        self.call_next(opened)

    def go_to_way(self, way: str, prompt: str | None = None) -> None:
        if way not in self.studio.workspace.ways:
            raise UserError(f"{way} is not a scored way.")
        self.open_tab("Ways", lambda: cast(WaysTab, self.tab).go_to(way, prompt))

    def try_prompt(self, prompt: str) -> None:
        self.open_tab("Try", lambda: cast("TryTab", self.tab).set_prompt(prompt))

    def label(self, prompt: str, way: str, label: int) -> None:
        self.records.label(prompt, way, label)
        kept = " as evidence" * self.records.as_evidence
        self.tell(f"Labelled {label} for {way}{kept}, and saved. u undoes it.", "good")

    def action_undo(self) -> None:
        deed = self.studio.history.undo()
        self.tell(f"Undid: {deed.name}" if deed else "Nothing to undo.")

    def action_redo(self) -> None:
        deed = self.studio.history.redo()
        self.tell(f"Redid: {deed.name}" if deed else "Nothing to redo.")

    def action_save(self) -> None:
        saving.review_and_save(self)

    def action_settle(self) -> None:
        saving.settle_clashes(self)

    async def action_quit(self) -> None:
        saving.quit_safely(self)

    def action_open_editor(self) -> None:
        browsing.open_in_editor(self)

    def action_panel(self, bucket: str | None = None) -> None:
        browsing.show_panel(self, bucket)

    def action_decisions(self) -> None:
        browsing.show_decisions(self)

    def action_files(self) -> None:
        browsing.show_files(self)

    def action_lane(self) -> None:
        browsing.switch_lane(self)

    def action_retry(self) -> None:
        self.studio.start()
        self.studio.rescore()

    def action_help(self) -> None:
        show_help(self)


def run_app(workspace: Workspace, curves: Curves, curves_for: CurvesFor) -> int:
    # A busy worker gives the interpreter back to the screen within this time.
    sys.setswitchinterval(0.0005)
    app = AliasApp(workspace, curves, curves_for)
    # What exists now lives as long as the app; collections that skip it never stall a key.
    gc.freeze()
    app.run()
    return 2 if app.return_code else 0
