"""This check fails if the engine would refuse the calibration, or if a change has lost the fit."""

from collections.abc import Iterator

from alias_tui.evaluation.calibration import AUC_FLOOR
from alias_tui.evaluation.curve_choice import PROJECT_FIT_NOTE
from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.health import class_overlaps
from alias_tui.evaluation.scores import Scores
from alias_tui.text import counted

_LIMIT = f"AUC ≥ {AUC_FLOOR:.2f}, a > 0"


def check_calibration(scores: Scores, earlier: Alignment | None) -> Check:
    fit = scores.fit
    if earlier and earlier.earlier_scores and fit.is_too_small and not scores.curves.is_for_project:
        former_fit = earlier.earlier_scores.fit
        if not former_fit.is_too_small:
            message = (
                f"The fit had {counted(former_fit.n, 'probe')} and now has {fit.n}, which are too "
                "few to say where the engine's bar will be."
            )
            return Check("calibration", "fail", f"n {former_fit.n}→{fit.n}", _LIMIT, message)
    if not fit.n:
        return Check("calibration", "skip", "n/a", _LIMIT, "There are no calibration probes.")
    if scores.curves.is_for_project:
        return Check("calibration", "skip", "n/a", _LIMIT, PROJECT_FIT_NOTE)

    def findings() -> Iterator[Finding]:
        for overlap in class_overlaps(scores):
            text = f"{overlap.way}: {overlap.inverted} of {overlap.pairs} pairs out of order"
            yield Finding(text, overlap.way)

    message = fit.warning or scores.curves.reason_to_ignore(fit) or "The fit is accepted."
    if not (fit.intents and fit.negatives):
        message += " Label both kinds with `label --fit`, or keep these rows as evidence."
    auc = "n/a" if fit.auc is None else f"{fit.auc:.3f}"
    slope = "n/a" if fit.a is None else f"{fit.a:.2f}"
    figure = f"AUC {auc}, a {slope}, n {fit.n}"
    return Check("calibration", status_of(fit.refusal), figure, _LIMIT, message, findings)
