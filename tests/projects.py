"""Helpers that open a project for a test, on the real model or on a fake one."""

from alias_tui.authoring.draft import Draft
from alias_tui.project import Project, ProjectOptions
from alias_tui.project.state import EncoderHost
from tests.encoders import FakeEncoder, kept_encoder


def real_project(root, **options):
    """Open a workspace on the real model, which is loaded once for all the tests of a process."""
    host = EncoderHost(open_encoder=kept_encoder)
    return Project.open(ProjectOptions(root, **options), host, may_create_files=True)


def fake_project(root, bar=0.3, **options):
    """Open a workspace on a bag-of-words encoder, with a fixed bar unless `bar` is None."""
    calibration = None if bar is None else (10, -10 * bar)
    options = ProjectOptions(root, model="fake", calibration=calibration, **options)
    return Project.open(options, EncoderHost(open_encoder=FakeEncoder), may_create_files=True)


def applied(project, change):
    """Write a change, and give the project as it then is on disk, with no draft."""
    project.apply(change)
    return project.with_draft(Draft()).reloaded()
