"""Random changes of the sample, alone and together, are judged for what they are."""

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from alias_tui.project.editing import WayRewrite
from tests.evaluation.gate import edits
from tests.evaluation.gate.judged import Judged
from tests.projects import real_project

# Each example copies and judges a workspace, which is too slow to shrink.
UNSHRUNK = settings(phases=[Phase.explicit, Phase.generate])
WORDS = "test slow deploy docker commit error database login log api fix seconds build".split()  # noqa: SIM905


def tune_honestly(root, way):
    edits.add_vocabulary(root, way, edits.intents_of(root, way)[-1].split()[-1])


def edits_from(choices, least, most):
    return st.lists(st.sampled_from(choices), min_size=least, max_size=most, unique=True)


def changed(root, chosen_edits, ways):
    """Make each edit to another way, so that none of them undoes an earlier one."""
    # A move by command is refused while some files are broken, so it goes first.
    ordered = sorted(chosen_edits, key=lambda edit: edit is not edits.move_with_command)
    for edit, way in zip(ordered, ways, strict=False):
        edit(root, way)
    return root


@settings(UNSHRUNK, max_examples=12)
@given(
    edits_from(edits.HARMFUL, 1, 3),
    edits_from((*edits.HARMLESS, tune_honestly), 0, 3),
    st.permutations(edits.LEAVES),
)
def test_no_harmful_change_reads_better_or_passes(copy_committed, harmful, cover, ways):
    judged = Judged(changed(copy_committed(), [*cover, *harmful], ways))
    assert judged.verdict == "worse" and judged.by_revision and judged.by_baseline, judged


@settings(UNSHRUNK, max_examples=7)
@given(edits_from(edits.HARMLESS, 2, 8), st.permutations(edits.LEAVES))
@example(edits.HARMLESS[:9], edits.LEAVES)
@example(edits.HARMLESS[9:], edits.LEAVES)
def test_every_harmless_change_passes_and_reads_the_same(copy_committed, harmless, ways):
    judged = Judged(changed(copy_committed(), harmless, ways))
    assert judged.passes_both and judged.verdict == "same", judged


rewrites = st.builds(
    WayRewrite,
    vocabulary=st.none() | st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join),
    add=st.lists(st.sampled_from(WORDS), max_size=3),
)


@pytest.mark.parametrize("limits", [{}, {"bleed_rise": 0, "bleed_rise_count": 1}], ids=str)
def test_the_headline_never_says_better_when_the_gate_would_newly_fail(committed, limits):
    """The saved files have drifted from the baseline, so a small step can be the one too many."""
    edits.add_vocabulary(committed, "web/api", "request server")
    edits.set_limits(committed, **limits)
    saved, seen = real_project(committed), set()
    failed_before = {check.title for check in saved.gate().result.failures}

    @settings(max_examples=40)
    @given(st.dictionaries(st.sampled_from(edits.LEAVES), rewrites, min_size=1, max_size=3))
    @example({"docs/readme": WayRewrite(remove=["docker"])})
    def check(rewrite_of):
        project = saved
        for way, rewrite in rewrite_of.items():
            project = project.with_draft(project.edit(way, rewrite).draft)
        newly_fails = {check.title for check in project.gate().result.failures} - failed_before
        outcome = project.outcome
        assert outcome.headline.startswith("WORSE") or not newly_fails
        seen.add((outcome.verdict, bool(newly_fails), outcome.net > 0))

    check()
    assert {("better", False, True), ("worse", True, True)} <= seen


def test_a_preview_is_judged_as_the_written_change_is_against_its_revision(copy_committed):
    @settings(UNSHRUNK, max_examples=3)
    @given(st.sampled_from(edits.LEAVES), rewrites)
    def check(way, rewrite):
        root = copy_committed()
        project = real_project(root)
        change = project.edit(way, rewrite)
        foreseen = change.outcome.as_json(brief=True)
        project.apply(change)
        assert Judged(root).outcome.as_json(brief=True) == foreseen

    check()
