"""The app: the frame around the tabs, and the keys that work in all of them."""

import gc
import os
from collections.abc import Callable, Mapping
from typing import ClassVar

from textual.actions import ActionParseResult
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.command import Provider
from textual.containers import Horizontal
from textual.content import Content
from textual.dom import DOMNode
from textual.lazy import Lazy
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Footer, Tabs
from textual.widgets import Tab as TabTitle

from alias_tui.errors import UserError
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.matches import Matcher
from alias_tui.evaluation.curve import Curves
from alias_tui.embedding.embedder import OpenEncoder
from alias_tui.embedding.encoder_process import EncoderProcess
from alias_tui.tui import flows
from alias_tui.tui.content import BAD, WARN, line
from alias_tui.tui.flows.context import Context
from alias_tui.tui.messages import Delivery, OpenWay, RunAction, Tell, TryPrompt
from alias_tui.tui.ordered_keys import OrderedKeysApp
from alias_tui.tui.session.labeller import Labeller
from alias_tui.tui.session.session import Listener, Session
from alias_tui.tui.session.watcher import Watcher
from alias_tui.tui.snapshot import Snapshot
from alias_tui.tui.tabs.registry import TAB_NAMES, tab_class
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.header import banner_text, breadth_line, engine_line, totals_line
from alias_tui.tui.widgets.text_view import TextView

CurvesFor = Callable[[str], Curves]
_WIDTHS = [(0, "-narrow"), (130, "-wide")]
_HEIGHTS = [(0, "-short"), (34, "-tall")]


def _action_provider() -> type[Provider]:
    from alias_tui.tui.tabs.commands import ActionProvider  # Not needed at launch.

    return ActionProvider


class AliasApp(OrderedKeysApp):
    TITLE = "alias-tui"
    CSS_PATH = "app.tcss"
    COMMANDS = App.COMMANDS | {_action_provider}
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        action(
            "ctrl+s,d", "save", "save", "Show the outcome and the diff of the draft, and save it"
        ),
        action("A", "account", None, "Show what the edits, the rivals and the refit each did"),
        action("u", "undo", None, "Undo the last edit, label or decision"),
        action("U,ctrl+r", "redo", None, "Redo"),
        action("exclamation_mark", "settle", None, "Settle edits that clash with files on disk"),
        action("v", "view_way", None, "Show the way's body and pattern"),
        action("E", "open_editor", None, "Open the way in $EDITOR"),
        action("N", "new_way", None, "Add a new way"),
        action("P", "panel", None, "Show the panel's prompts and their ways, or start a panel"),
        action("D", "decisions", None, "List the decisions, and withdraw one"),
        action("F", "files", None, "Show the files in use, and their problems"),
        action("X", "matcher", None, "Switch between the chunked and the single matcher"),
        action("M", "lane", None, "Switch between the English and the multilingual lane"),
        action("R", "retry", None, "Reload the files, and try the model again"),
        *(
            action(f"{name[0]},f{number}", f"tab('{name}')", None, f"Go to {name}")
            for number, name in enumerate(TAB_NAMES, 1)
        ),
        action("right_square_bracket", "next_tab(1)", None, "Go to the next tab"),
        action("left_square_bracket", "next_tab(-1)", None, "Go to the previous tab"),
        action("q", "quit", None, "Quit; ctrl+c does so from a text box too"),
        Binding("ctrl+c", "quit", show=False, priority=True),
        action("question_mark", "help", "help", "Explain the keys and terms of this pane"),
    ]

    def __init__(
        self,
        workspace: Workspace,
        curves: Curves,
        curves_for: CurvesFor,
        matcher: Matcher | None = None,
        open_encoder: OpenEncoder = EncoderProcess,
    ) -> None:
        # Textual would answer NO_COLOR with shades of grey, background and all.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        if self.no_color:
            self.theme = "ansi-dark"
        self._curves_for = curves_for
        listener = Listener(
            deliver=lambda call: self.post_message(Delivery(call)),
            changed=self._show,
            status_changed=self._show_frame,
            failed=lambda text: self.post_message(Tell(text, BAD)),
        )
        self.session = Session(listener, workspace, curves, matcher, open_encoder)
        self.context = Context(self, self.session, Labeller(self.session))
        self.tab = tab_class(TAB_NAMES[0])(self.context, TAB_NAMES[0])
        self._switcher = ContentSwitcher(self.tab, initial=TAB_NAMES[0])
        titles = (
            TabTitle(Content(name).stylize("underline", 0, 1), id=name.lower())
            for name in TAB_NAMES
        )
        self._titles = Tabs(*titles)
        self._titles.can_focus = False
        self._engine, self._totals = TextView("engine"), TextView("totals")
        self._banner, self._breadth = (
            TextView("banner", grows=True),
            TextView("breadth", grows=True),
        )
        self._message = TextView("message", grows=True)
        self._watcher = Watcher(
            lambda: self.session.state.on_disk,
            lambda: self.post_message(Delivery(self.session.reload)),
            lambda why: self.post_message(Tell(why, WARN)),
        )

    def get_default_screen(self) -> Screen[None]:
        """With its breakpoints, which Textual would add only after a first paint without them."""
        sides = zip((_WIDTHS, _HEIGHTS), self.size, strict=True)
        names = (max(point for point in points if point[0] <= size)[1] for points, size in sides)
        return Screen(id="_default", classes=" ".join(names))

    def compose(self) -> ComposeResult:
        yield from (Horizontal(self._titles, self._engine, id="header"), self._totals, self._banner)
        yield from (
            self._switcher,
            self._breadth,
            Lazy(Footer(compact=True, show_command_palette=False)),
        )
        yield self._message

    def on_mount(self) -> None:
        self._show(self.session.state)
        self.tab.enter()
        self.context.attempt(self._offer_drafts)
        self.call_after_refresh(self._begin)

    def _offer_drafts(self) -> None:
        if left := self.session.keeper.store.left_behind():
            flows.recovery.offer_drafts(self.context, left)

    def _begin(self) -> None:
        # What exists now lives as long as the app, and collections that skip it stall no key.
        if not gc.isenabled():
            gc.freeze()
            gc.enable()
        self.session.start()
        self._watcher.start()
        self.run_worker(self.handle_keys(), "keys")

    def on_unmount(self) -> None:
        self._watcher.stop()
        self.context.attempt(lambda: self.session.close(keep_draft=True))
        self.session.stop()

    def on_resize(self) -> None:
        self.call_next(lambda: self._show_frame(self.session.state))

    def _show(self, state: Snapshot) -> None:
        if self.tab.is_mounted:
            self.tab.show()
        self._show_frame(state)

    def _show_frame(self, state: Snapshot) -> None:
        self._engine.show(engine_line(state))
        self._totals.show(totals_line(state, self.size.width - 2))
        self._banner.show(banner_text(state))
        self._breadth.show(breadth_line(state, self.size.width - 2))

    async def before_input(self) -> None:
        if await self.session.jobs.holds_ended():
            await self.flush_messages()
        self._message.show(Content())

    def on_mouse_down(self) -> None:
        self._message.show(Content())

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Any action may refuse by raising UserError."""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except UserError as error:
            self.context.tell(str(error), BAD)
            return True

    def on_delivery(self, delivery: Delivery) -> None:
        if not self.session.is_closed:
            self.context.attempt(delivery.call)

    def on_tell(self, message: Tell) -> None:
        self._message.show(line((message.text, message.style)))

    async def on_open_way(self, message: OpenWay) -> None:
        if message.way not in self.session.state.workspace.ways:
            self.context.tell(f"{message.way} is not a scored way.", BAD)
            return
        await self.action_tab("Ways")
        self.tab.go_to(message.way, message.prompt)

    async def on_try_prompt(self, message: TryPrompt) -> None:
        await self.action_tab("Try")
        self.tab.go_to(None, message.prompt)

    async def on_run_action(self, message: RunAction) -> None:
        if message.tab and message.tab != self.tab.id:
            await self.action_tab(message.tab)
        if not await self.run_action(message.action, self.tab if message.tab else self):
            self.context.tell("That does not apply here just now.", WARN)

    async def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if event.tab.id == self._titles.active != (self.tab.id or "").lower():
            await self.action_tab(event.tab.label_text)

    async def action_tab(self, name: str) -> None:
        self.tab.leave()
        with self.batch_update():
            if not self._switcher.query_children(f"#{name}"):
                await self._switcher.add_content(tab_class(name)(self.context, name))
            self.tab = self._switcher.get_child_by_id(name, BaseTab)
            self._switcher.current, self._titles.active = name, name.lower()
            self.tab.show()
            self.tab.enter()

    async def action_next_tab(self, step: int) -> None:
        await self.action_tab(TAB_NAMES[(TAB_NAMES.index(self.tab.id) + step) % len(TAB_NAMES)])

    def action_undo(self) -> None:
        self.tab.finish_typing()
        undone = self.session.history.undo()
        self.context.tell(f"Undid: {undone.name}" if undone else "Nothing to undo.")

    def action_redo(self) -> None:
        self.tab.finish_typing()
        redone = self.session.history.redo()
        self.context.tell(f"Redid: {redone.name}" if redone else "Nothing to redo.")

    def action_save(self) -> None:
        self.tab.finish_typing()
        flows.saving.review_and_save(self.context)

    def action_settle(self) -> None:
        flows.saving.settle_clashes(self.context)

    async def action_quit(self) -> None:
        self.tab.finish_typing()
        flows.saving.quit_safely(self.context)

    def action_account(self) -> None:
        flows.account.show_account(self.context)

    def action_view_way(self) -> None:
        flows.browsing.show_way(self.context, self.tab.current_way())

    def action_open_editor(self) -> None:
        flows.browsing.open_in_editor(self.context, self.tab.current_file())

    def action_new_way(self) -> None:
        flows.restructuring.new_way(self.context)

    def action_panel(self, bucket: int | None = None) -> None:
        flows.panel.show_panel(self.context, bucket)

    def action_decisions(self) -> None:
        flows.browsing.show_decisions(self.context)

    def action_files(self) -> None:
        flows.browsing.show_files(self.context)

    def action_matcher(self) -> None:
        flows.browsing.switch_matcher(self.context)

    def action_lane(self) -> None:
        flows.browsing.switch_lane(self.context, self._curves_for)

    def action_retry(self) -> None:
        self.session.start()

    def action_help(self) -> None:
        flows.help.show_help(self.context, self.tab.id or "", self.tab)


def run_app(
    workspace: Workspace, curves: Curves, curves_for: CurvesFor, matcher: Matcher | None
) -> int:
    app = AliasApp(workspace, curves, curves_for, matcher)
    app.run()
    return 2 if app.return_code else 0
