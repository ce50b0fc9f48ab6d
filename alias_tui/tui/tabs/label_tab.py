"""The Label tab: one mined pair at a time, answered with one key."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from alias_tui.curation.changes import bar_move
from alias_tui.curation.health import floor_advice
from alias_tui.curation.labelling import REBUILD_NOTE
from alias_tui.curation.mining import Candidate
from alias_tui.errors import UserError
from alias_tui.files.engine import SeenPrompt, read_seen_prompts
from alias_tui.files.places import engine_log
from alias_tui.files.probes import Probe
from alias_tui.files.problems import Problem
from alias_tui.files.workspace import Workspace
from alias_tui.scoring.scores import Scores
from alias_tui.text import counted, moved
from alias_tui.tui.dialogs import Ask
from alias_tui.tui.spans import Line, Span, fitted, fitted_id, wrapped
from alias_tui.tui.state.deck import Deck
from alias_tui.tui.tabs.tab import Tab, action
from alias_tui.tui.widgets.canvas import Lines
from alias_tui.tui.widgets.card import card_lines
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp

_NO_CARDS = (
    "No unlabelled prompt is near the bar. Press i to add real prompts, or write some in Try."
)


class LabelTab(Tab):
    HELP = (
        "Should the prompt fire the way? 0 says no and 1 says yes; the label is on disk before the "
        "next card shows. A skip is not a 0, and the pair is not asked again. Negatives have a "
        "price: each raises the bar for every way, so the card says what either answer would do. "
        f"Evidence counts for misses and bleed, but stays out of the fit. {REBUILD_NOTE} "
        "Tab goes to the earlier labels, where 0, 1 and e change the selected one."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        action("0", "label(0)", "no", "Label the pair 0: it must not fire"),
        action("1", "label(1)", "yes", "Label the pair 1: it must fire"),
        action("s,space", "skip", "skip", "Skip the pair, and do not ask again"),
        action("e", "evidence", "evidence", "Keep labels as evidence, outside the fit, or stop"),
        action("tab", "other_pane", "earlier", "Go between the card and the earlier labels"),
        action("i", "import", "import", "Add real prompts from the engine's log or a text file"),
        action("enter", "open", "open way", "Go to the way, with the prompt pinned"),
    ]

    def __init__(self, host: "AliasApp") -> None:
        super().__init__(host)
        self.records = host.records
        self.deck = Deck(host.records)
        self.card: Candidate | None = None
        self._card = Lines(self._card_lines)
        self._card.can_focus = True
        self._effect = Lines(self._effect_lines, "label-effect", grow=5)
        self.earlier = Rows(self._draw_probe, key=lambda probe: (probe.prompt, probe.way))
        self._card_pane = Pane(self._card, id="card")
        self._earlier_pane = Pane(self.earlier, id="earlier")
        self._before_label: Scores | None = None
        self._listed: Workspace | None = None

    def compose(self) -> ComposeResult:
        yield Container(self._card_pane, self._earlier_pane, id="cards")
        yield self._effect

    def enter(self) -> None:
        self.screen.set_focus(self._card)
        self.deck.reconsider()
        self.show()

    def current_way(self) -> str | None:
        chosen = self.earlier.current if self.earlier.has_focus else self.card
        return chosen.way if chosen else None

    def show(self) -> None:
        self.deck.refill()
        left = self.deck.open_cards
        self.card = left[0] if left and self.studio.scores else None
        given = Counter(self.records.answers.values())
        progress = f"{given[0]} no · {given[1]} yes · {given['skip']} skipped · {len(left)} to go"
        self._card_pane.set_titles(
            "to evidence" if self.records.as_evidence else "to the fit", progress
        )
        self._card.redraw()
        self._effect.redraw()
        if self._listed is not (workspace := self.studio.workspace):
            self._listed = workspace
            self._list_labels(workspace)

    def _list_labels(self, workspace: Workspace) -> None:
        ours = (workspace.layout.probes, workspace.layout.evidence_target)
        turn = {pair: number for number, pair in enumerate(self.records.answers, 1)}
        probes = [probe for probe in workspace.labels.values() if probe.path in ours]
        probes.sort(key=lambda probe: (turn.get((probe.prompt, probe.way), 0), probe.line))
        self.earlier.fill(probes[::-1], "None yet.", reset=not self.earlier.has_focus)
        self._earlier_pane.set_titles(counted(len(probes), "earlier label"))

    def _card_lines(self, width: int) -> list[Line]:
        scores, card = self.studio.scores, self.card
        if scores and card and card.way in scores.aliases:
            height, as_evidence = self._card.size.height, self.records.as_evidence
            return card_lines(scores, card, width, height, as_evidence=as_evidence)
        why = self.waiting if not scores else "Mining…" if self.deck.is_mining else _NO_CARDS
        return wrapped(why, width, "dim")

    def _effect_lines(self, width: int) -> list[Line]:
        before, scores = self._before_label, self.studio.scores
        if scores is None:
            return [[]]
        lines: list[Line] = [[Span(" Each label's effect on all ways shows here.", "dim")]]
        if before and before.vectors is scores.vectors:
            lines = [_effect("last", before, scores)]
            if first := self.studio.first:  # Each step is small; it is their sum that surprises.
                lines.append(_effect("all", first, scores))
        advice = wrapped(floor_advice(scores) or "", width - 2, "warn", 3)
        return [*lines, *([Span(" "), *part] for part in advice)]

    def _draw_probe(self, probe: Probe, width: int) -> list[Line]:
        room = min(36, width // 3)
        return [
            [
                Span(f"{probe.label}", "good bold" if probe.label else "bad bold"),
                Span("  " if probe.fitted else "e ", "dim"),
                Span(fitted(probe.prompt, width - room - 4) + " "),
                Span(fitted_id(probe.way, room), "dim"),
            ]
        ]

    def action_label(self, label: int) -> None:
        scores = self.studio.scores
        if self.earlier.has_focus and (probe := self.earlier.current):
            self._before_label = scores
            self.records.label(probe.prompt, probe.way, label, evidence=not probe.fitted)
            return
        card, is_own = self._needs_card(), self._needs_card().origin == "own"
        self._before_label = scores
        self.records.label(card.prompt, card.way, label, evidence=False if is_own else None)
        if scores and label == 0 and not is_own and not self.records.as_evidence:
            self.deck.offer_own_intent(scores, card)
            self.show()

    def action_skip(self) -> None:
        self.records.skip(self._needs_card())

    def action_evidence(self) -> None:
        if self.earlier.has_focus and (probe := self.earlier.current):
            self._before_label = self.studio.scores
            self.records.label(probe.prompt, probe.way, probe.label, evidence=probe.fitted)
        else:
            self.records.as_evidence = not self.records.as_evidence
            self.show()

    def action_other_pane(self) -> None:
        self.screen.set_focus(self._card if self.earlier.has_focus else self.earlier)

    def action_open(self) -> None:
        chosen = (self.earlier.has_focus and self.earlier.current) or self._needs_card()
        self.host.go_to_way(chosen.way, chosen.prompt)

    def action_import(self) -> None:
        def read(name: str) -> None:
            path = Path(name).expanduser()
            self.studio.jobs.start("import", lambda job: read_seen_prompts(path), self._imported)

        hint = (
            "The engine's events.jsonl, or a text file with one prompt a line. The log holds "
            "private text: only the prompts that you label are written to the workspace."
        )
        self.host.ask(Ask("Add real prompts", hint, str(engine_log())), read)

    def _imported(self, found: tuple[list[SeenPrompt], list[Problem]]) -> None:
        prompts, problems = found
        self.deck.add_real(self.needs_scores(), prompts)
        faults = (
            f" {counted(len(problems), 'warning')}, the first: {problems[0]}" if problems else ""
        )
        self.host.tell(
            f"Read {counted(len(prompts), 'prompt')}.{faults}", "warn" if faults else "good"
        )
        self.show()

    def _needs_card(self) -> Candidate:
        if self.card is None:
            raise UserError("There is no card to answer.")
        return self.card


def _effect(name: str, before: Scores, after: Scores) -> Line:
    move = bar_move(before.bar, after)
    aucs = ("n/a" if side.fit.auc is None else f"{side.fit.auc:.3f}" for side in (before, after))
    figures = f"bar {moved(before.bar, after.bar, '.3f')}, AUC {moved(*aucs)}"
    return [Span(f" {name:5}", "dim"), Span(figures + (f"; {move.consequences}" if move else ""))]
