"""Labelling. The bar moves only on purpose: any change of the fit shows its outcome first."""

from collections.abc import Callable, Sequence

from textual.content import Content

from alias_tui.authoring.bar_choice import BarProposal, propose_bar
from alias_tui.authoring.labelling import (
    REBUILD_NOTE,
    fit_after,
    labelled,
    labelling,
    moving,
    refit_outcome,
    unlabelling,
)
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.storage.labels import LabelChange
from alias_tui.storage.probes import Probe
from alias_tui.storage.prompts import Prompt
from alias_tui.text import counted, moved
from alias_tui.tui.content import DIM, GOOD, WARN, Part, lines
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.dialogs.form import FormDialog
from alias_tui.tui.dialogs.prompts import PromptsDialog
from alias_tui.tui.figures import outcome_text
from alias_tui.tui.flows.context import Context
from alias_tui.tui.snapshot import Pairing

_ROWS_SHOWN = 40


def label(context: Context, pair: Pairing, value: int, *, is_quiet: bool = False) -> None:
    """As evidence, unless the pair is in the fit already."""
    workspace, way = context.session.state.on_disk, context.labeller.saved_id(pair.way)
    probe = workspace.labels.get((workspace.spelling_of(pair.prompt), way))
    is_fitted = probe is not None and probe.fitted
    if probe and probe.label == value:
        raise UserError(f"It is labelled {value} for {way} already.")
    changes = labelling(workspace, [(pair.prompt, way)], value, evidence=not is_fitted)
    name = f'label "{pair.prompt}" {value} for {way}'
    if is_fitted:
        _refit(context, f"Relabel a row of the fit as {value}?", name, changes)
    else:
        told = "" if is_quiet else f"Labelled {value} for {way} as evidence, and saved."
        _write(context, name, changes, told)


def unlabel(context: Context, probe: Probe) -> None:
    changes = [unlabelling(context.session.state.on_disk, probe.prompt, probe.way)]
    name = f'unlabel "{probe.prompt}" for {probe.way}'
    if probe.fitted:
        _refit(context, "Take this label away, and so out of the fit?", name, changes)
    else:
        _write(context, name, changes, "Took the label away.")


def label_many(context: Context, title: str, pairs: Sequence[tuple[Prompt, str]]) -> None:
    saved, workspace = _saved(context), context.session.state.on_disk
    if not (on_disk := [(prompt, context.labeller.saved_id(way)) for prompt, way in pairs]):
        raise UserError("Every prompt here is confirmed already.")
    choices = {key: labelling(workspace, on_disk, int(key), evidence=True) for key in "01"}
    what = counted(len(choices["0"]), "prompt")

    def describe() -> Content:
        after = (saved.of(labelled(workspace, changes)) for changes in choices.values())
        counts = (
            f"With {key}: {Outcome(saved, its).totals}"
            for key, its in zip("01", after, strict=True)
        )
        rows = _capped([f"{change.way}: {change.prompt}" for change in choices["0"]])
        return lines([*counts, "They are kept as evidence, so the bar stays.", "", *rows])

    def write(key: str) -> None:
        _write(context, f"label {what} {key}", choices[key], f"Labelled {what} {key}.")

    dialog = ConfirmDialog(f"Label {what} of {title}?", ("Counting…", DIM))
    context.ask_when_ready(dialog, describe, {"0": "none may fire", "1": "all must fire"}, write)


def add_intents(context: Context, way: str, text: str = "") -> None:
    former = context.labeller.saved_id(way)

    def add(prompts: list[Prompt]) -> None:
        workspace, what = context.session.state.on_disk, counted(len(prompts), "intent")
        labels = (workspace.labels.get((workspace.spelling_of(p), former)) for p in prompts)
        fitted = {probe.prompt.folded for probe in labels if probe and probe.fitted}
        pairs = [(prompt, former) for prompt in prompts if prompt.folded not in fitted]
        left = f" {len(fitted)} in the fit already, and left as they are." if fitted else ""
        _write(
            context,
            f"add {what} for {way}",
            labelling(workspace, pairs, 1, evidence=True),
            f"Added {what}, as evidence.{left}",
            lambda: add_intents(context, way, "\n".join(prompt.text for prompt in prompts)),
        )

    hint = "Prompts that must fire it, as someone would type them. Vary them: avoid its own words."
    context.ask(PromptsDialog(f"Intents of {way}", hint, text), add)


def move_across_fit(context: Context, probes: Sequence[Probe]) -> None:
    """All go into the fit; or if all are in it, out."""
    if _saved(context).curves.for_project:
        raise UserError("A project's own probes never move the curve, as in the engine.")
    if not (probes := [probe for probe in probes if not probe.prompt.reply]):
        raise UserError("There is no label to move. One with a reply never enters the fit.")
    entering = [probe for probe in probes if not probe.fitted]
    what = f"{counted(len(entering or probes), 'label')} {'into' if entering else 'out of'} the fit"
    changes = moving(context.session.state.on_disk, entering or probes)
    _refit(context, f"Move {what}?", f"move {what}", changes)


def choose_bar(context: Context) -> None:
    scores, proposals = _saved(context), list[BarProposal]()

    def read(text: str) -> float:
        try:
            if -1 <= float(text) <= 1:
                return float(text)
        except ValueError:
            pass
        raise UserError("Give a cosine from -1 to 1, as in 0.35.")

    def describe(wanted: float) -> Content:
        proposals.append(found := propose_bar(scores, wanted))
        rows = [
            f"{'out ' if p.fitted else 'in  '}{p.label} {p.way}: {p.prompt}" for p in found.moved
        ]
        summary = found.summary, "" if found.is_reached else WARN
        return lines([outcome_text(found.outcome), "", summary, "", *_capped(rows)])

    def apply(_: str) -> None:
        if not (found := proposals[0]).moved:
            raise UserError("There is no row to move.")
        changes = moving(scores.workspace, found.moved)
        _write(
            context, f"set the bar to {found.bar:.3f}", changes, f"Moved the rows. {REBUILD_NOTE}"
        )

    def propose(wanted: float) -> None:
        dialog = ConfirmDialog(f"A bar of {wanted:.3f}", ("Choosing the rows…", DIM))
        context.ask_when_ready(dialog, lambda: describe(wanted), {"enter": "move the rows"}, apply)

    hint = (
        "A higher bar bleeds less and misses more. It is reached by choosing which labels to fit."
    )
    context.ask(FormDialog("Choose the bar", hint, {"": f"{scores.bar:.3f}"}, read), propose)


def _refit(context: Context, title: str, name: str, changes: list[LabelChange]) -> None:
    saved = _saved(context)

    def describe() -> Content:
        fit = fit_after(saved, changes)
        outcome = refit_outcome(saved, fit)
        aucs = ("n/a" if its.auc is None else f"{its.auc:.3f}" for its in (saved.fit, fit))
        bar = moved(saved.bar, outcome.after.bar, ".3f")
        figures = f"bar {bar}, AUC {moved(*aucs)}, n {moved(saved.fit.n, fit.n)}"
        notes = ((note, WARN) for note in saved.curves.notes(fit))
        return lines([outcome_text(outcome), figures, *notes, (REBUILD_NOTE, DIM)])

    dialog = ConfirmDialog(title, ("Refitting…", DIM))
    keys = {"enter": "write it"}
    context.ask_when_ready(
        dialog, describe, keys, lambda _: _write(context, name, changes, "Refitted.")
    )


def _write(
    context: Context,
    name: str,
    changes: list[LabelChange],
    told: str,
    failed: Callable[[], object] = lambda: None,
) -> None:
    def done(notes: list[str]) -> None:
        if told or notes:
            context.tell(
                " ".join(filter(None, (told, *notes, "u undoes it."))), WARN if notes else GOOD
            )

    context.labeller.label(name, changes, done, failed)


def _saved(context: Context) -> Scores:
    """Labels are written at once, so their outcome is that of the saved aliases."""
    if (saved := context.session.state.saved) is None:
        raise UserError("That needs scores, which are not ready.")
    return saved


def _capped(rows: list[str]) -> list[Part]:
    rest = [f"and {len(rows) - _ROWS_SHOWN} more"] if len(rows) > _ROWS_SHOWN else []
    return [(row, DIM) for row in (*rows[:_ROWS_SHOWN], *rest)]
