"""The Label tab: one mined pair at a time, answered with one key."""

from collections import Counter
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.content import Content

from alias_tui.evaluation.health import floor_advice
from alias_tui.authoring.labelling import REBUILD_NOTE
from alias_tui.evaluation.mining import Candidate
from alias_tui.evaluation.outcome import Outcome
from alias_tui.errors import UserError
from alias_tui.storage.places import engine_log
from alias_tui.storage.probes import Probe
from alias_tui.storage.problems import Problem
from alias_tui.storage.prompt_lists import ListedPrompt, read_prompt_list
from alias_tui.storage.workspace import Workspace
from alias_tui.text import counted, moved
from alias_tui.tui.content import (
    BAD,
    DIM,
    GOOD,
    KEY,
    WARN,
    Part,
    bold,
    fitted,
    fitted_id,
    line,
    lines,
    set_titles,
    wrapped,
)
from alias_tui.tui.dialogs.form import FormDialog, required
from alias_tui.tui.flows import labelling
from alias_tui.tui.flows.context import Context
from alias_tui.tui.session.label_queue import LabelQueue
from alias_tui.tui.snapshot import Pairing
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.card import card_text
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import VirtualList

_NO_CARDS = (
    "No unlabelled prompt is near the bar. Press i to add real prompts, or write some in Try."
)
_ROOMY = 17


class LabelTab(BaseTab):
    HELP = (
        "Should the prompt fire the way? 0 says no and 1 says yes; the label is on disk before the "
        "next card shows. A skip is not a 0, and the pair is not asked again. A label is kept as "
        "evidence: it counts for misses and bleed, and moves nothing else. e moves labels into the "
        f"fit, which moves the bar for every way, after showing the outcome. {REBUILD_NOTE}"
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        action("0", "label(0)", "no", "Label the pair 0: it must not fire"),
        action("1", "label(1)", "yes", "Label the pair 1: it must fire"),
        action("s,space", "skip", "skip", "Skip the pair; among the earlier labels, mark one"),
        action("e", "fit", "fit", "Move the selected, marked or new labels into the fit, or out"),
        action("tab", "other_pane", "earlier", "Go between the card and the earlier labels"),
        action("x", "unlabel", None, "Take the selected earlier label away"),
        action("i", "import", "import", "Add real prompts from the engine's log or a file"),
        action("enter", "open", None, "Go to the way, with the prompt pinned"),
    ]

    def __init__(self, context: Context, id: str) -> None:
        super().__init__(context, id)
        self._queue = LabelQueue(self.session, context.labeller)
        self._card: Candidate | None = None
        self._view, self._effect = TextView(), TextView("label-effect", grows=True)
        self._view.can_focus = True
        self._earlier = VirtualList(self._draw_probe, key=_pair_of)
        self._card_pane = Vertical(self._view, id="card", classes="pane")
        self._earlier_pane = Vertical(self._earlier, id="earlier", classes="pane")
        self._marked: set[Pairing] = set()
        self._listed: Workspace | None = None

    def compose(self) -> ComposeResult:
        yield from (Container(self._card_pane, self._earlier_pane, id="cards"), self._effect)

    def enter(self) -> None:
        self.screen.set_focus(self._view)
        self._queue.reconsider()
        self.show()

    def current_way(self) -> str | None:
        chosen = self._selected or self._card
        return chosen.way if chosen else None

    @property
    def _selected(self) -> Probe | None:
        return self._earlier.current if self._earlier.has_focus else None

    def show(self) -> None:
        self._queue.refill()
        state, left = self.state, self._queue.open_cards
        self._card = card = left[0] if left and state.scores else None
        given = Counter(self.context.labeller.answers.values())
        progress = f"{given[0]} no · {given[1]} yes · {given['skip']} skipped · {len(left)} to go"
        set_titles(self._card_pane, "to evidence", progress)
        if card:
            reading = state.readings(Pairing(card.prompt, card.way))[1]
            self._view.show(
                card_text(state, card, reading, is_roomy=self.size.height >= _ROOMY + 10)
            )
        else:
            why = (
                state.waiting
                if not state.scores
                else "Mining…"
                if self._queue.is_mining
                else _NO_CARDS
            )
            self._view.show(line((why, DIM)))
        self._effect.show(self._effect_text())
        if self._listed is not state.on_disk:
            self._listed = state.on_disk
            self._list_labels(state.on_disk)

    def on_resize(self) -> None:
        self.show()

    def _list_labels(self, workspace: Workspace) -> None:
        ours = (workspace.layout.probes, workspace.layout.evidence_target)
        turn = {pair: number for number, pair in enumerate(self.context.labeller.answers, 1)}
        probes = [probe for probe in workspace.labels.values() if probe.path in ours]
        probes.sort(key=lambda probe: (turn.get(_pair_of(probe), 0), not probe.fitted, probe.line))
        self._earlier.fill(probes[::-1], "None yet.", reset=not self._earlier.has_focus)
        set_titles(self._earlier_pane, counted(len(probes), "earlier label"))

    def _effect_text(self) -> Content:
        first, saved = self.state.first, self.state.saved
        if first is None or saved is None:
            return Content()
        bar = f"bar {moved(first.bar, saved.bar, '.3f')}"
        found: list[Part] = [
            line(("since launch: ", DIM), f"{Outcome(first, saved).totals}, {bar}")
        ]
        return lines([*found, *((advice, WARN) for advice in filter(None, [floor_advice(saved)]))])

    def _draw_probe(self, probe: Probe, width: int, may_wrap: bool) -> list[Content]:
        room, mark = min(44, width // 3), "●" if _pair_of(probe) in self._marked else " "
        label = str(probe.label), bold(GOOD if probe.label else BAD)
        lead = line((mark, KEY), label, (" fit " if probe.fitted else "     ", DIM))
        first, *rest = wrapped(str(probe.prompt), width - room - 8, 3 if may_wrap else 1)
        way = fitted_id(probe.way, room), DIM
        return [
            line(lead, fitted(first, width - room - 7), way),
            *(line(" " * 7, row) for row in rest),
        ]

    def action_label(self, label: int) -> None:
        chosen = self._selected or self._needs_card()
        labelling.label(self.context, Pairing(chosen.prompt, chosen.way), label, is_quiet=True)

    def action_skip(self) -> None:
        if probe := self._selected:
            self._marked ^= {_pair_of(probe)}
            self._earlier.action_move(1)
        else:
            self.context.labeller.skip(self._needs_card())

    def action_fit(self) -> None:
        workspace, answers = self.state.on_disk, self.context.labeller.answers
        pairs = self._marked or ([_pair_of(self._selected)] if self._selected else answers)
        probes = (
            workspace.labels.get((workspace.spelling_of(prompt), way)) for prompt, way in pairs
        )
        labelling.move_across_fit(self.context, list(filter(None, probes)))
        self._marked = set()
        self._earlier.refresh()

    def action_unlabel(self) -> None:
        if (probe := self._selected) is None:
            raise UserError("Press tab, and select an earlier label.")
        labelling.unlabel(self.context, probe)

    def action_other_pane(self) -> None:
        self.screen.set_focus(self._view if self._earlier.has_focus else self._earlier)

    def action_open(self) -> None:
        chosen = self._selected or self._needs_card()
        self.context.open_way(chosen.way, chosen.prompt)

    def action_import(self) -> None:
        def read(name: str) -> None:
            path = Path(name).expanduser() if name.startswith("~/") else Path(name)
            self.session.jobs.start("import", lambda job: read_prompt_list(path), self._imported)

        hint = (
            "The engine's events.jsonl, a text file with one prompt a line, or CSV or JSON. The "
            "log holds private text: only the prompts that you label are written to the workspace."
        )
        self.context.ask(
            FormDialog("Add real prompts", hint, {"": str(engine_log())}, required), read
        )

    def _imported(self, found: tuple[list[ListedPrompt], list[Problem]]) -> None:
        prompts, problems = found
        self._queue.add_real(self.session.needs_scores(), prompts)
        faults = (
            f" {counted(len(problems), 'warning')}, the first: {problems[0]}" if problems else ""
        )
        self.context.tell(
            f"Read {counted(len(prompts), 'prompt')}.{faults}", WARN if faults else GOOD
        )
        self.show()

    def _needs_card(self) -> Candidate:
        if self._card is None:
            raise UserError("There is no card to answer.")
        return self._card


def _pair_of(probe: Probe) -> Pairing:
    return Pairing(probe.prompt, probe.way)
