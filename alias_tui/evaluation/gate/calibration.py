"""The engine would accept the calibration."""

from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.health import overlaps
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.calibration import AUC_FLOOR

_LIMIT = f"AUC ≥ {AUC_FLOOR:.2f}, a > 0"


def check_calibration(scores: Scores) -> Check:
    fit = scores.fit
    if not fit.n:
        return Check("calibration", None, "skip", "n/a", _LIMIT, "There are no calibration probes.")
    if scores.curves.for_project and (reason := scores.curves.distrust(fit)):
        return Check("calibration", None, "skip", "n/a", _LIMIT, reason)
    auc = "n/a" if fit.auc is None else f"{fit.auc:.3f}"
    slope = "n/a" if fit.a is None else f"{fit.a:.2f}"
    findings = tuple(
        Finding(f"{found.way}: {found.inverted} of {found.pairs} pairs out of order", found.way)
        for found in overlaps(scores)
    )
    message = fit.warning or scores.curves.distrust(fit) or "The fit is accepted."
    if not (fit.intents and fit.negatives):
        message += " Label both kinds, or keep these out of the fit with `label --as-evidence`."
    figure = f"AUC {auc}, a {slope}, n {fit.n}"
    return Check("calibration", None, status_of(fit.refusal), figure, _LIMIT, message, findings)
