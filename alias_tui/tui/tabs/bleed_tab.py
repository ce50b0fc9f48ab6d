"""The Bleed tab: a queue of groups and pairs, and the two aliases of the pair in hand."""

from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input

from alias_tui.authoring.alias_edit import bare
from alias_tui.evaluation.bleed import Group, Pair, bleed_queue, find_pair, strays_of
from alias_tui.authoring.effects import most_to_blame
from alias_tui.evaluation.overlap import AliasPair, Pull, closest_pairs, pulling_words
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.text import counted
from alias_tui.tui import figures
from alias_tui.tui.content import DIM, GOOD, WARN, bold, line, set_titles
from alias_tui.tui.dialogs.form import FormDialog, required
from alias_tui.tui.flows import labelling, restructuring
from alias_tui.tui.flows.context import Context
from alias_tui.tui.session.analyser import Analyser
from alias_tui.tui.session.jobs import AFTER_THE_PAINT, Job
from alias_tui.tui.snapshot import Pairing
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.tabs.word_tab import WORD_ACTIONS, WordTab
from alias_tui.tui.widgets.alias_view import AliasView
from alias_tui.tui.widgets.bleed_list import VIEWS, BleedList, BleedQueue
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.prompt_list import PromptList
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import Heading

_PROMPTS_BLAMED, _NEAREST_PAIRS = 10, 50
_WORD_ACTION_NAMES = ("word", "toggle_word", "toggle_everywhere", "blame", "move_word")
_NEEDS_INTENTS = (
    "These aliases are close, but no intent of one fires the other. To add some: i in Ways."
)


class BleedTab(WordTab):
    HELP = (
        "A pair is directed: the intents of the source fire the target. Mend it by toggling the "
        "words to blame, moving a word to the other way, or labelling or reassigning a prompt; or "
        "accept it as intended. An accepted pair comes back if a new prompt crosses, a cosine "
        "rises by more than 0.02, or a prompt of it is confirmed."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *WORD_ACTIONS,
        action("enter", "open", "open", "Open the group or pair, or go to the way with the prompt"),
        action("escape", "back", "queue", "Go back to the queue, or clear the filter"),
        action("a", "accept", "accept", "Accept the pair or group as intended, with a reason"),
        action("asterisk", "label_all", "label all", "Label every prompt of the pair or group"),
        action("t", "reassign", None, "Reassign the prompt, or from the queue the whole pair"),
        action("m", "move_word", None, "Move the word to the other way's vocabulary"),
        action(
            "o", "view", "group", "Show the queue by target, by domain, as pairs or by nearness"
        ),
        action("slash", "filter", None, "Filter the queue"),
        action("n", "next_pair", None, "Go on to the next pair"),
    ]

    def __init__(self, context: Context, id: str) -> None:
        super().__init__(context, id)
        self._list = BleedList()
        self._source, self._target = AliasView("source"), AliasView("target")
        views, self.alias = (self._source, self._target), self._target
        self.analysers = {
            view: Analyser(self.session, f"words {view.id}", self.show) for view in views
        }
        self.prompts = PromptList(self.state, "crossings")
        self._effects = {view: TextView(f"{view.id}-effect") for view in views}
        self._panes = {view: Vertical(view, self._effects[view], classes="pane") for view in views}
        self._blame, self._filter = TextView("blame"), Entry("words, from:WAY, to:WAY", "filter")
        self._filter.display = False
        self._queue_pane = Vertical(self._filter, self._list, id="queue-pane", classes="pane")
        self._prompt_pane = Vertical(self.prompts, self._blame, id="prompt-pane", classes="pane")
        self._built_for: object = None
        self._listed: tuple[object, ...] = (None,)
        self._pulls: dict[AliasPair, list[Pull] | None] = {}
        self._is_view_chosen = False

    def compose(self) -> ComposeResult:
        yield from (
            self._queue_pane,
            Horizontal(*self._panes.values(), id="aliases"),
            self._prompt_pane,
        )

    def enter(self) -> None:
        self.remove_class("-open")
        self.screen.set_focus(self._list)

    def current_way(self) -> str | None:
        return self.alias.way

    def show(self) -> None:
        self._rebuild()
        entry, state = self._list.current, self.state
        self._show_crossings()
        source, target, note = self._ways()
        self._source.can_focus = source is not None
        self._panes[self._source].display = source is not None or bool(note)
        self.alias = self.alias if source else self._target
        self.show_alias(self._source, source, note)
        self.show_alias(self._target, target)
        for view, pane in self._panes.items():
            self._effects[view].show(self.effect() if view is self.alias else Content())
            name = "" if isinstance(entry, AliasPair) else f"{view.id}: "
            room = max(20, pane.size.width - len(name) - 4)
            way = view.way or ""
            counts = figures.counts(state.saved_tally(way), state.tally(way)) if way else ""
            set_titles(
                pane, name + (way if len(way) <= room else "/".join(way.split("/")[-2:])), counts
            )
        self._blame.show(
            self._pull_line(entry) if isinstance(entry, AliasPair) else self._blame_line()
        )
        set_titles(self._queue_pane, VIEWS[self._list.view], self._list.summary)

    def _rebuild(self) -> None:
        base, scores = self.state.base, self.state.scores
        if scores and not self._is_view_chosen:
            self._list.view = "target" if scores.total().intents else "overlap"
        if base is None or (scores is None and not self._list.items):
            self._built_for = None
            self._list.fill([], self.state.waiting)
        elif scores and self._built_for != (wanted := (scores, self._list.view == "overlap")):
            is_first, self._built_for = not self._list.items, wanted
            self.session.jobs.start(
                "bleed", lambda job: _build(base, *wanted, job), self._built, holds_keys=is_first
            )

    def _built(self, queue: BleedQueue) -> None:
        self._list.queue, self._pulls = queue, {}
        self._relist()

    def _relist(self, *, reset: bool = False) -> None:
        is_overlap = self._list.view == "overlap"
        empty = (
            "There are no two ways that are not kin."
            if is_overlap
            else "Nothing bleeds. o shows the nearest aliases."
        )
        self._list.relist(empty, reset=reset)
        self.show()

    def _ways(self) -> tuple[str | None, str | None, str]:
        """The source and the target, and what to say where the source is no way."""
        entry, pair, known = self._list.current, self.prompts.current, self.state.workspace.ways
        source, target, note = None, None, ""
        if isinstance(entry, AliasPair):
            source, target = entry.ways
        elif isinstance(entry, Pair):
            source, target = entry.source if entry.between_ways else None, entry.target
            note = "" if source else f"These prompts come from {entry.source}."
        elif pair:
            target = pair.way
        return source if source in known else None, target if target in known else None, note

    def _show_crossings(self) -> None:
        entry, state = self._list.current, self.state
        self.prompts.state = state
        name = (
            entry.key
            if isinstance(entry, Pair)
            else entry.name
            if isinstance(entry, Group)
            else entry
        )
        if self._listed == (listed := (name, state.base, state.scores, id(self._list.queue))):
            return
        is_other, self._listed = self._listed[0] != name, listed
        rows: list[Pairing | Heading] = []
        if isinstance(entry, Group):
            crossings = [(its, pair.target) for pair in entry.pairs for its in pair.crossings]
            crossings.sort(key=lambda found: -found[0].figure)
            rows += dict.fromkeys(
                Pairing(its.prompt, way) for its, way in crossings if way in state.workspace.ways
            )
        for source, target in _directions(entry):
            pairs = (find_pair(side, source, target) for side in (state.base, state.scores) if side)
            prompts = dict.fromkeys(c.prompt for its in pairs if its for c in its.crossings)
            if prompts or isinstance(entry, Pair):
                rows.append(Heading(f"{source} → {target}{'' if prompts else ': none'}"))
            rows += [Pairing(prompt, target) for prompt in prompts]
        self.prompts.names_sources = isinstance(entry, Group)  # Or else the headings do.
        self.prompts.way = (
            "every way" if isinstance(entry, Group) and self._list.view == "domain" else None
        )
        self.prompts.fill(
            rows, _NEEDS_INTENTS if isinstance(entry, AliasPair) else "", reset=is_other
        )
        earlier = entry.worse_than if isinstance(entry, Pair) else None
        set_titles(
            self._prompt_pane,
            "crossing prompts",
            f"worse than when accepted: {earlier.reason}" if earlier else "",
        )

    def _blame_line(self) -> Content:
        """The words that raise the prompts of the selected direction most, on average."""
        if (chosen := self.prompts.current) is None:
            return Content()
        pairs = [
            its for its in self.prompts.items if isinstance(its, Pairing) and its.way == chosen.way
        ]
        each, worst = [self.blames(pair) or [] for pair in pairs[:_PROMPTS_BLAMED]], None
        if all(each):
            means = (
                replace(of[0], raises_by=sum(b.raises_by for b in of) / len(of))
                for of in zip(*each, strict=True)
            )
            worst = most_to_blame(list(means), 4)
        return line((" to blame: ", f"italic {DIM}"), figures.raised_by(worst))

    def _pull_line(self, pair: AliasPair) -> Content:
        def found(pulls: list[Pull]) -> None:
            self._pulls[pair] = pulls
            self.show()

        if (
            pair not in self._pulls
            and (scores := self.state.scores)
            and set(pair.ways) <= scores.aliases.keys()
        ):
            self._pulls = {
                its: pulls for its, pulls in self._pulls.items() if pulls is not None
            } | {pair: None}
            self.session.embedding("pull", lambda job: pulling_words(scores, pair), found)
        pulls = self._pulls.get(pair)
        words = (
            figures.UNKNOWN if pulls is None else "  ".join(dict.fromkeys(p.word for p in pulls))
        )
        return line(
            (" pulled together by: ", f"italic {DIM}"), (words or "no single word", bold(WARN))
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _WORD_ACTION_NAMES:
            # On a narrow screen the aliases are hidden until the pair is opened.
            return self.has_class("-open") or self.screen.has_class("-wide")
        return self.has_class("-open") or self._filter.display if action == "back" else True

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, AliasView):
            self.alias = event.widget
            self.show()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list.filter_text = event.value
        self._relist(reset=True)

    def on_input_submitted(self) -> None:
        self.enter()

    def action_filter(self) -> None:
        self.enter()
        self._filter.display = True
        self.screen.set_focus(self._filter)

    def action_view(self) -> None:
        views = list(VIEWS)
        self._list.view, self._is_view_chosen = (
            views[(views.index(self._list.view) + 1) % len(views)],
            True,
        )
        self.enter()
        self._relist(reset=True)

    def action_open(self) -> None:
        if (entry := self._list.current) is None:
            raise UserError("No pair is selected.")
        if not self._list.has_focus:
            pair = self.prompts.current
            self.context.open_way(*((pair.way, pair.prompt) if pair else (self.needs_way(), None)))
        elif isinstance(entry, Group):
            self._list.opened ^= {entry.name}
            self._relist()
        else:
            self.add_class("-open")
            self.screen.set_focus(self.prompts)

    def action_back(self) -> None:
        if not self.has_class("-open"):
            self._filter.value, self._filter.display = "", False
        self.enter()

    def action_next_pair(self) -> None:
        self._list.action_move(1)

    def action_move_word(self) -> None:
        here, word = self.alias, self.alias.word
        there = self._source if here is self._target else self._target
        if not (word and here.way and here.edit and there.way and there.edit):
            raise UserError("There is no other way to move a word to.")
        if not word.on:
            raise UserError(f'"{word.text}" is switched off.')
        # Prose brings its commas and capitals, which have no place in a vocabulary.
        text = word.text if word.field == "vocabulary" else bare(word.text)
        edits = {here.way: here.edit.toggled(here.cursor), there.way: there.edit.with_word(text)}
        self.session.stage_edits(f'move "{text}" from {here.way} to {there.way}', edits)

    def action_accept(self) -> None:
        name, pairs = self._chosen()
        what = counted(len(pairs), "pair")

        def accept(reason: str) -> None:
            told = f"Accepted {what}. u undoes it, and D lists the decisions."
            decisions = [pair.accepted(reason) for pair in pairs]
            self.context.labeller.decide(
                f"accept {name}", decisions, done=lambda: self.context.tell(told, GOOD)
            )

        hint = f"Why is {name} intended? The reason is kept in the workspace."
        self.context.ask(FormDialog(f"Accept {what} as intended", hint, {"": ""}, required), accept)

    def action_label_all(self) -> None:
        name, pairs = self._chosen()
        labelling.label_many(self.context, name, strays_of(pairs))

    def action_reassign(self) -> None:
        if not self._list.has_focus:
            super().action_reassign()
            return
        pair = self._chosen()[1][0]
        if not (isinstance(self._list.current, Pair) and pair.between_ways):
            raise UserError("Select a pair of two ways, or one prompt.")
        restructuring.reassign(
            self.context, [its.prompt for its in pair.crossings], pair.source, pair.target
        )

    def _chosen(self) -> tuple[str, list[Pair]]:
        entry, scores = self._list.current, self.session.needs_scores()
        if not isinstance(entry, Pair | Group):
            raise UserError("No pair is selected.")
        listed = entry.pairs if isinstance(entry, Group) else (entry,)
        keys = {pair.key for pair in listed}
        targets = dict.fromkeys(pair.target for pair in listed if pair.target in scores.aliases)
        if not (pairs := [pair for pair in bleed_queue(scores, targets) if pair.key in keys]):
            raise UserError("Nothing of this bleeds any more.")
        return f"the bleed of {entry.name}" if isinstance(entry, Group) else " → ".join(
            entry.key
        ), pairs


def _directions(entry: object) -> list[tuple[str, str]]:
    if isinstance(entry, AliasPair):
        return [entry.ways, entry.ways[::-1]]
    if isinstance(entry, Pair):
        return [entry.key, entry.key[::-1]] if entry.between_ways else [entry.key]
    return []


def _build(base: Scores, scores: Scores, is_overlap: bool, job: Job) -> BleedQueue:
    job.check(AFTER_THE_PAINT)
    if is_overlap:
        return BleedQueue(nearest=closest_pairs(scores, _NEAREST_PAIRS))
    before = after = {pair.key: pair for pair in bleed_queue(base)}
    if scores is not base:
        job.check()
        after = {pair.key: pair for pair in bleed_queue(scores)}
    return BleedQueue(before, after)
