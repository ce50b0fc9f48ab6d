"""A workspace in which an earlier release stored all that it could opens whole.

Each release was run on `released/workspace`, and its folder holds the files that it wrote there.
"""

import shutil

import pytest

from alias_tui.authoring.draft import Draft
from alias_tui.model.decision import AcceptedPair
from alias_tui.model.turn import Turn
from alias_tui.project.editing import WayRewrite
from alias_tui.storage.formats.drafts import read_draft
from tests.projects import applied, real_project
from tests.storage.support import RELEASED

MATCHERS = {"first": "single", "second": "chunked"}
# This is what each release itself reported once it had written its files.
BAR = 0.32459
OPEN_PAIRS = {"first": [], "second": [("delivery/branches", "delivery/commits")]}
SKIPPED = {
    "first": (Turn("amend my commit"), "delivery/commits"),
    "second": (
        Turn("Git branches and merging", "branch merge rebase checkout"),
        "delivery/branches",
    ),
}


@pytest.fixture(params=MATCHERS)
def release(request):
    return request.param


@pytest.fixture
def project(release, tmp_path):
    for folder in ("workspace", release):
        shutil.copytree(RELEASED / folder, tmp_path, dirs_exist_ok=True)
    return real_project(tmp_path, matcher=MATCHERS[release])


def open_pairs(project):
    return [pair.key for pair in project.bleed_pairs() if pair.kind != "panel"]


def test_every_decision_still_holds(project, release):
    assert not project.problems and project.scores.bar == pytest.approx(BAR, abs=1e-4)
    decisions = project.workspace.decisions
    assert [decision.kind for decision in decisions] == [*["accepted"] * 3, "refused", "skipped"]
    assert open_pairs(project) == OPEN_PAIRS[release]
    for decision in decisions:
        if isinstance(decision, AcceptedPair):
            assert decision.cosines.keys() <= set(project.workspace.turns)

    def is_offered(project):
        return SKIPPED[release] in [(pair.turn, pair.way) for pair in project.mine(50)]

    assert not is_offered(project) and is_offered(applied(project, project.withdraw(decisions[-1])))


def test_the_baseline_passes_what_it_recorded_and_fails_a_ruined_alias(project):
    assert project.workspace.panel.expectations.recall_drop == 0.1
    assert project.gate().result.passed
    ruin = project.edit("commits", WayRewrite("Growing roses", "soil compost"))
    assert not applied(project, ruin).gate().result.passed


def test_the_draft_is_saved_and_the_baseline_and_decisions_follow_it(project, release):
    stored = read_draft(RELEASED / release / "draft.json")
    restored = project.with_draft(Draft.restored(stored))
    saved = applied(restored, restored.save())
    assert saved.workspace.ways["code/testing"].alias.vocabulary.endswith(" extra")
    assert len(saved.workspace.decisions) == 5 and not saved.problems
    if release == "second":
        assert saved.intents_of("crafts/knitting") == [Turn("delete the merged branch")]
        assert "moved/way" in saved.saved.baseline.baseline.ways
        assert saved.workspace.decisions[0].target == "delivery/commits"
        assert saved.workspace.decisions[1].target == "moved/way"
