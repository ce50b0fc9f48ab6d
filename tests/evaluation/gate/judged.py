"""Judging a changed workspace both against its baseline and against its last commit."""

from alias_tui.errors import UserError
from tests.projects import real_project


def failures_of(report):
    """Give the message of each failed check, by the check's name."""
    return {check.name: check.message for check in report.result.failures}


def check_named(report, name):
    return next(check for check in report.result.checks if check.name == name)


def record(root, **options):
    project = real_project(root, **options)
    report, change = project.record_baseline()
    assert failures_of(report) == {}
    project.apply(change)


class Judged:
    def __init__(self, root, **options):
        self.project = real_project(root, **options)
        self.report = self.project.gate("HEAD")
        self.outcome = self.report.outcome
        self.verdict = self.outcome.verdict
        self.by_revision = failures_of(self.report)
        try:
            self.by_baseline = failures_of(self.project.gate())
        except UserError as error:
            # Only other settings may keep the baseline from judging.
            assert "not comparable" in str(error)
            self.by_baseline = {"not comparable": str(error)}

    @property
    def passes_both(self):
        return not self.by_revision and not self.by_baseline

    def fails_both(self, check, saying=""):
        sides = self.by_revision, self.by_baseline
        return all(check in failures and saying in failures[check] for failures in sides)

    def __repr__(self):
        lines = [self.outcome.headline, *self.outcome.lines()]
        return f"{lines}, by revision {self.by_revision}, by baseline {self.by_baseline}"
