"""The scores of a git revision, for the commands that take --against."""

from alias_tui.cli.output import note
from alias_tui.evaluation.revision import revision_warnings, score_revision
from alias_tui.evaluation.scores import Scores


def scores_at(now: Scores, revision: str) -> Scores:
    then = score_revision(now, revision)
    for text in revision_warnings(then, revision):
        note(f"warning: {text}")
    return then
