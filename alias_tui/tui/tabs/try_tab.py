"""The Try tab: one prompt against every way."""

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from alias_tui.curation.effects import Blame, blame, most_to_blame, variants
from alias_tui.curation.labelling import checked_prompt
from alias_tui.curation.wording import Wording
from alias_tui.errors import UserError
from alias_tui.files.panel import add_to_panel
from alias_tui.files.reading import prompt_fault
from alias_tui.scoring.model import MAX_TOKENS
from alias_tui.scoring.rules import CHUNKING_NOTE, Outcome, has_several_sentences, try_prompt
from alias_tui.scoring.scores import Scores
from alias_tui.tui.dialogs import Ask, Pick
from alias_tui.tui.figures import UNKNOWN, blame_spans, close_mark, gauge
from alias_tui.tui.spans import Line, Span, fitted, fitted_id, wrapped
from alias_tui.tui.state.jobs import Job
from alias_tui.tui.tabs.tab import Tab, action
from alias_tui.tui.widgets.canvas import Lines
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp

_USUAL_BUCKETS = ("off_topic", "narrow", "adjacent", "broad", "session_meta")
_NEW_BUCKET = "another bucket…"
_TYPING_PAUSE = 0.15
_MOST_EXPLAINED = 20
_ROOM_FOR_GAUGE = 110


class TryTab(Tab):
    HELP = (
        "Every way, ranked for the prompt. fires is the raw fire that breadth counts. The engine's "
        "other rules are shown apart: boost (an ancestor fired, so p ≥ 0.40 is enough), keyword "
        "(pattern: matches, and p ≥ 0.15 or it is strict), vetoed (it matches, but p is too low) "
        "and near miss (p ≥ 0.45). Beside each word is what the cosine falls by without it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "results", "leave the box for the results, tabs and ? help"),
        Binding("down", "results", show=False),
        action("enter", "open", "open way", "Go to the way, with the prompt pinned"),
        action("slash,i", "type", "type", "Change the prompt"),
        action("0", "label(0)", "must not fire", "Label the prompt 0 for the way"),
        action("1", "label(1)", "must fire", "Label the prompt 1 for the way"),
        action("p", "add_to_panel", "to panel", "Add the prompt to a panel bucket"),
        action("w", "find_way", "find way", "Go to any way in the ranking, by its id"),
    ]

    def __init__(self, host: "AliasApp") -> None:
        super().__init__(host)
        self.entry = Entry("Type a prompt", "prompt", typed=self.show, entered=self.action_results)
        self.rows = Rows(self._draw, "ranking", key=lambda found: found.way, moved=self._moved)
        self._detail = Lines(self._detail_lines, "try-detail")
        self._pane = Pane(self.rows, self._detail, id="ranking-pane")
        self._ranked: tuple[Scores, str] | None = None
        self._blames: dict[str, list[Blame]] = {}

    def compose(self) -> ComposeResult:
        box = Pane(self.entry, id="prompt-box")
        box.set_titles("prompt")
        yield from (box, self._pane)

    def enter(self) -> None:
        self.screen.set_focus(self.entry)
        self._explain()

    def leave(self) -> None:
        self.studio.jobs.cancel("try blame")

    def current_way(self) -> str | None:
        return self.rows.current.way if self.rows.current else None

    def set_prompt(self, prompt: str) -> None:
        self.entry.value = prompt
        self.screen.set_focus(self.rows)

    def show(self) -> None:
        scores, prompt = self.studio.scores, self.entry.value.strip()
        fault = prompt_fault(prompt)
        if scores and not fault and scores.vectors.has([prompt]):
            self._rank(scores, prompt)
        elif scores and not fault and not self.studio.failure:
            self.studio.embedding(
                "try",
                lambda job: scores.vectors.embed([prompt], urgent=True),
                lambda _: self.show(),
            )
            if self._ranked is None or self.studio.status:  # No quick answer is on its way.
                self._clear(self.waiting)
        else:
            hint = f"Cannot be scored: {fault}." if prompt else "The ways are ranked as you type."
            self._clear(hint if fault else self.waiting)

    def _clear(self, why: str) -> None:
        self._ranked = None
        self.rows.fill([], why)
        self._detail.redraw()
        self._pane.set_titles("ways")

    def _rank(self, scores: Scores, prompt: str) -> None:
        if self._ranked != (scores, prompt):
            is_new = self._ranked is not None and self._ranked[1] != prompt
            self._ranked, self._blames = (scores, prompt), {}
            outcomes = try_prompt(scores, prompt)
            self.rows.fill(outcomes, reset=is_new)
            raw = sum(outcome.fires for outcome in outcomes)
            more = sum(outcome.injected for outcome in outcomes) - raw
            title = f"{raw} of {len(outcomes)} ways fire" + f", {more} more by other rules" * bool(
                more
            )
            self._pane.set_titles(title)
            self._explain()
        self.rows.redraw()
        self._detail.redraw()

    def _moved(self) -> None:
        self._detail.redraw()
        if self.current_way() not in self._blames:
            self._explain()

    def _explain(self) -> None:
        """Find the words behind the selected way's cosine, and then behind each fire."""
        if self._ranked is None:
            return
        scores, prompt = self._ranked
        fired = [row.way for row in self.rows.items if isinstance(row, Outcome) and row.fires]
        wanted = dict.fromkeys(filter(None, (self.current_way(), *fired[:_MOST_EXPLAINED])))
        ways = [way for way in wanted if way not in self._blames]

        def explain(job: Job) -> None:
            job.check(_TYPING_PAUSE)
            for way in ways:
                wording = Wording.of(scores.aliases[way])
                for alias in (aliases := variants(wording)):
                    job.check()
                    scores.vectors.embed([alias.text])
                job.send(self._explained, (way, blame(scores, way, wording, prompt, aliases)))

        self.studio.embedding("try blame", explain, None)

    def _explained(self, found: tuple[str, list[Blame]]) -> None:
        self._blames[found[0]] = found[1]
        self.rows.redraw()
        self._detail.redraw()

    def _draw(self, outcome: Outcome, width: int) -> list[Line]:
        assert self._ranked
        scores, prompt = self._ranked
        state, tone = _state(outcome)
        line = [
            Span(f"{state:10}", tone),
            Span(f"{outcome.cosine:6.3f}"),
            Span(close_mark(scores.curve, outcome.cosine), "warn bold"),
            Span(f" p {outcome.probability:.2f} ", "dim"),
        ]
        room = width - 25
        if width >= _ROOM_FOR_GAUGE:
            line += [*gauge(outcome.cosine, scores.bar, tone, 12), Span(" ")]
            room -= 14
        probe = scores.workspace.labels.get((prompt, outcome.way))
        label = f" [{probe.label}]" if probe else ""
        name = fitted_id(outcome.way, min(52, room * 3 // 5) - len(label))
        line += [Span(name, "bold" * outcome.injected), Span(f"{label} ", "key")]
        if outcome.fires and outcome.way in self._blames:
            worst = most_to_blame(self._blames[outcome.way], outcome.cosine, 3 if room > 80 else 1)
            line += blame_spans(worst, outcome.cosine)
        return [line]

    def _detail_lines(self, width: int) -> list[Line]:
        outcome = self.rows.current
        if outcome is None or self._ranked is None:
            return []
        scores, prompt = self._ranked
        blames = self._blames.get(outcome.way)
        words: Line = [Span(UNKNOWN, "dim")]
        if blames is not None:
            words = blame_spans(most_to_blame(blames, outcome.cosine, 5), outcome.cosine)
        notes = [
            *outcome.remarks(),
            *[f"the prompt's tail past {MAX_TOKENS} tokens is ignored"]
            * scores.vectors.is_cut(prompt),
            *[CHUNKING_NOTE] * has_several_sentences(prompt),
        ]
        return [
            [Span("─" * width, "dim")],
            [Span(" raised most by: ", "dim italic"), *words],
            *([Span(" "), *line] for line in wrapped("; ".join(notes), width - 2, "warn", 2)),
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.entry.has_focus if action == "results" else True

    def action_results(self) -> None:
        self.screen.set_focus(self.rows)

    def action_type(self) -> None:
        self.enter()
        self.entry.select_all()

    def action_open(self) -> None:
        prompt, way = self._chosen()
        self.host.go_to_way(way, prompt)

    def action_label(self, label: int) -> None:
        self.host.label(*self._chosen(), label)

    def action_find_way(self) -> None:
        def find(name: str) -> None:
            self.rows.select(self.studio.workspace.way(name).id)
            self.action_results()
            self._moved()

        self.host.ask(Ask("Find a way", "Its id, or the end of it."), find)

    def action_add_to_panel(self) -> None:
        prompt, workspace = checked_prompt(self.entry.value.strip()), self.studio.workspace

        def add(bucket: str) -> None:
            if bucket is _NEW_BUCKET:
                self.host.ask(Ask("Another bucket", "Its name."), add)
                return
            add_to_panel(workspace.layout.panel, bucket, prompt)
            self.studio.reload()
            self.host.tell(
                f"Added to {bucket}, in {workspace.layout.short(workspace.layout.panel)}.", "good"
            )

        buckets = [*dict.fromkeys((*workspace.panel.buckets, *_USUAL_BUCKETS)), _NEW_BUCKET]
        self.host.ask(
            Pick("Add to a bucket", buckets, lambda b, w: [[Span(fitted(b, w))]], "add"), add
        )

    def _chosen(self) -> tuple[str, str]:
        way, prompt = self.current_way(), self.entry.value.strip()
        if way is None or self._ranked is None or self._ranked[1] != prompt:
            raise UserError("Type a prompt first, and let it be scored.")
        return prompt, way


def _state(outcome: Outcome) -> tuple[str, str]:
    if outcome.fires:
        return "fires", "good bold"
    if outcome.boosted_by or outcome.keyword == "fires":
        return "boost" if outcome.boosted_by else "keyword", "key bold"
    if outcome.keyword or outcome.near_miss:
        return outcome.keyword or "near miss", "warn"
    return "", "dim"
