"""The app is the frame around the tabs, with the keys that work in all of them."""

import gc
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual import events, on
from textual.actions import ActionParseResult
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.command import Provider
from textual.dom import DOMNode
from textual.lazy import Lazy
from textual.screen import Screen
from textual.widgets import Footer

from alias_tui.embedding.encoder import EncoderError, Report
from alias_tui.errors import UserError
from alias_tui.project import ProjectOptions
from alias_tui.project.state import EncoderHost
from alias_tui.tui import flows, header
from alias_tui.tui.content import BAD, WARN
from alias_tui.tui.messages import AskForLabels, OpenWay, RunAction, Tell, TryTurn, WorkRefused
from alias_tui.tui.ordered_keys import OrderedKeysApp
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import TABS, BaseTab, action, tab_class
from alias_tui.tui.widgets.text import TextLines, WrappedText
from alias_tui.tui.workers import in_thread, work

_WIDTHS = [(0, "-narrow"), (130, "-wide")]
_HEIGHTS = [(0, "-short"), (34, "-tall")]
# With Python's own threshold of 700, a full collection stalls about one key in twenty.
_NEW_OBJECTS_BEFORE_COLLECTING = 20_000


def _action_provider() -> type[Provider]:
    from alias_tui.tui.palette import ActionProvider  # A launch does not need it.

    return ActionProvider


class AliasApp(OrderedKeysApp):
    TITLE = "alias-tui"
    CSS_PATH = "app.tcss"
    COMMANDS = App.COMMANDS | {_action_provider}
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        action("ctrl+s,d", "save", "save", "Show the draft's outcome and diff, and save it"),
        action("A", "account", None, "Show what the edits, the rivals and the refit each did"),
        action("H", "hold_bar", None, "Hold the bar where it was before the draft"),
        action("S", "tune_all", None, "Suggest edits for all ways, the best gain first"),
        action("V", "compare", None, "Compare candidate aliases for the way"),
        action("u", "undo", None, "Undo the last edit, label, review, decision or save"),
        action("U,ctrl+r", "redo", None, "Redo"),
        action("exclamation_mark", "settle", None, "Settle edits that clash with files on disk"),
        action("v", "view_way", None, "Read the way's patterns and body, and edit them"),
        action("E", "open_editor", None, "Open the way in $EDITOR"),
        action("N", "new_way", None, "Add a new way"),
        action("P", "panel", None, "Show the panel's prompts and their ways, or start a panel"),
        action("D", "decisions", None, "List the decisions, and withdraw one"),
        action("F", "files", None, "Show the files in use, and their problems"),
        action("X", "matcher", None, "Switch between the chunked and the single matcher"),
        action("M", "lane", None, "Switch between the English and the multilingual lane"),
        action("R", "retry", None, "Reload the files, and try the model again"),
        *(
            action(keys, f"tab('{name}')", None, f"Go to {name}")
            for name, (keys, _) in TABS.items()
        ),
        action("right_square_bracket", "next_tab(1)", None, "Go to the next tab"),
        action("left_square_bracket", "next_tab(-1)", None, "Go to the previous tab"),
        action("q", "quit", None, "Quit; ctrl+c does so from a text box too"),
        Binding("ctrl+c", "quit", show=False, priority=True),
        action("question_mark", "help", "help", "Explain the keys and terms of this pane"),
    ]

    def __init__(
        self,
        options: ProjectOptions,
        transcripts: Sequence[Path] | None = None,
        host_encoder: Callable[[Report], EncoderHost] = EncoderHost.in_own_process,
    ) -> None:
        # Textual would answer NO_COLOR with shades of grey, background and all.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        if self.no_color:
            self.theme = "ansi-dark"
        self.session = Session(options, transcripts, host_encoder)
        self.tab = tab_class(self._first_tab_name())(self.session)
        self._header = TextLines("header")
        self._banner = WrappedText("banner")
        self._breadth = TextLines("breadth")
        self._breadth.set_class(self.tab.id == "Replay", "-optional")
        self._message = WrappedText("message")

    def get_default_screen(self) -> Screen[None]:
        """Give the screen its breakpoints now, as Textual would add them after the first paint."""
        sides = zip((_WIDTHS, _HEIGHTS), self.size, strict=True)
        names = (max(point for point in points if point[0] <= size)[1] for points, size in sides)
        return Screen(id="_default", classes=" ".join(names))

    def compose(self) -> ComposeResult:
        yield from (self.session, self._header, self._banner, self.tab, self._breadth)
        yield Lazy(Footer(compact=True, show_command_palette=False))
        yield self._message

    def on_mount(self) -> None:
        self.session.changed.subscribe(self, lambda _: self._show_frame())
        self.watch(self.session, "status", self._show_frame, init=False)
        self.watch(self.session, "traffic_line", self._show_frame, init=False)
        self._show_frame()
        self.tab.show()
        self.tab.enter()
        self.call_after_refresh(self._begin)

    @on(events.MouseDown)
    def before_input(self) -> None:
        self._message.show("")

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Run an action, which may refuse by raising UserError."""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except UserError as error:
            self.session.tell(str(error), BAD)
            return True

    @on(Tell)
    def _show_message(self, message: Tell) -> None:
        self._message.show((message.text, message.style))

    @on(WorkRefused)
    def _show_refusal(self, message: WorkRefused) -> None:
        if isinstance(message.error, EncoderError):
            self.session.fail(message.error)
        else:
            self.session.tell(str(message.error), BAD)

    @on(OpenWay)
    async def _open_way(self, message: OpenWay) -> None:
        if message.way in self.session.state.workspace.every_way:
            (await self._open_tab("Ways")).go_to(message.way, message.turn, message.word)
        else:
            self.session.tell(f"No way is called {message.way}.", BAD)

    @on(TryTurn)
    async def _try_turn(self, message: TryTurn) -> None:
        (await self._open_tab("Try")).go_to(message.turn)

    @on(AskForLabels)
    async def _ask_for_labels(self, message: AskForLabels) -> None:
        (await self._open_tab("Label")).ask_first(message.candidates)

    @on(RunAction)
    async def _run_palette_action(self, message: RunAction) -> None:
        if message.tab and message.tab != self.tab.id:
            await self._open_tab(message.tab)
        if not await self.run_action(message.action, self.tab if message.tab else self):
            self.session.tell("That does not apply here just now.", WARN)

    async def action_tab(self, name: str) -> None:
        if not self.screen.is_modal:  # A text box has the keys of two tabs, in a dialog too.
            await self._open_tab(name)

    async def action_next_tab(self, step: int) -> None:
        names = list(TABS)
        await self._open_tab(names[(names.index(self.tab.id or "") + step) % len(names)])

    def action_undo(self) -> None:
        self.tab.finish_typing()
        self.session.undo()

    def action_redo(self) -> None:
        self.tab.finish_typing()
        self.session.redo()

    @work()
    async def action_save(self) -> None:
        self.tab.finish_typing()
        await flows.saving.save(self.session)

    async def action_quit(self) -> None:
        self.tab.finish_typing()
        if self.screen.id != "quitting":
            flows.saving.quit_safely(self.session)

    @work(group="hold the bar", exclusive=True)
    async def action_hold_bar(self) -> None:
        await flows.saving.hold_bar(self.session)

    @work()
    async def action_settle(self) -> None:
        await flows.saving.settle_clashes(self.session)

    def action_account(self) -> None:
        flows.account.show_account(self.session)

    def action_tune_all(self) -> None:
        from alias_tui.tui.tuning.opening import tune_all  # A launch does not need it.

        tune_all(self.session)

    def action_compare(self) -> None:
        from alias_tui.tui.tuning.opening import compare_candidates  # A launch does not need it.

        compare_candidates(self.session, self.tab.required_way())

    def action_view_way(self) -> None:
        flows.way_file.view_way(self.session, self.tab.required_way())

    def action_open_editor(self) -> None:
        flows.way_file.open_in_editor(self.session, self.tab.current_file())

    def action_new_way(self) -> None:
        flows.restructuring.new_way(self.session)

    def action_panel(self, bucket: int | None = None) -> None:
        flows.panel.show_panel(self.session, bucket)

    def action_decisions(self) -> None:
        flows.browsing.show_decisions(self.session)

    def action_files(self) -> None:
        flows.browsing.show_files(self.session)

    def action_matcher(self) -> None:
        flows.browsing.switch_matcher(self.session)

    def action_lane(self) -> None:
        flows.browsing.switch_lane(self.session)

    def action_retry(self) -> None:
        self.session.retry()

    def action_help(self) -> None:
        flows.help.show_help(self, self.tab)

    def _first_tab_name(self) -> str:
        """With no probes there is nothing to show in Ways, so real conversations come first."""
        workspace = self.session.project.workspace
        lacks_probes = workspace.ways and not workspace.probes
        return "Replay" if lacks_probes or self.session.transcripts is not None else "Ways"

    def _begin(self) -> None:
        # The command turns the collector off for the launch. What exists now lives as long as the
        # app, and collections that skip it stall no key.
        if not gc.isenabled():
            gc.freeze()
            gc.set_threshold(_NEW_OBJECTS_BEFORE_COLLECTING)
            gc.enable()
        self.session.start()
        self._recover()
        self.run_worker(self.handle_keys(), "keys", "keys")

    @work()
    async def _recover(self) -> None:
        if self.session.project.recovery_notes:
            self.session.tell(" ".join(self.session.project.recovery_notes), WARN)
        paths = await in_thread(self.session.keeper.store.left_behind, holds_keys=True)
        if paths:
            flows.saving.offer_drafts(self.session, paths)

    def _show_frame(self) -> None:
        session = self.session
        self._header.show(lambda width, _: header.header_lines(session, self.tab.id, width))
        self._banner.show(header.banner_text(session.state))
        self._breadth.show(lambda width, _: header.breadth_lines(session.state, width))

    async def _open_tab(self, name: str) -> Any:
        """Open a tab and give it. Its class is not named here, because it is imported lazily."""
        earlier, screen = self.tab, self.screen_stack[0]
        earlier.leave()
        with self.batch_update():
            if not screen.query_children(f"#{name}"):
                await screen.mount(tab_class(name)(self.session), after=earlier)
            self.tab = screen.get_child_by_id(name, BaseTab)
            earlier.display, self.tab.display = False, True
            self._breadth.set_class(name == "Replay", "-optional")
            self.tab.show()
            self.tab.enter()
            self._show_frame()
        return self.tab


def run_app(options: ProjectOptions, transcripts: Sequence[Path] | None = None) -> int:
    """Run the app and give the exit code. A workspace that cannot be opened raises UserError.

    `transcripts` is None if none were asked for, and empty for the project's own.
    """
    app = AliasApp(options, transcripts)
    app.run()
    return 2 if app.return_code else 0
