"""The fit, its refusals, and which curve is used."""

import json

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from alias_tui.evaluation.calibration import fit_probes
from alias_tui.storage import places
from tests.files import INTENTS, PROBES, rows_of, write, write_probes, write_rows, write_way
from tests.projects import fake_project, real_project

cosines = st.integers(-20, 90).map(lambda hundredths: hundredths / 100)


@settings(max_examples=50)
@given(st.lists(cosines, min_size=2, max_size=40), st.lists(cosines, min_size=2, max_size=40))
def test_the_fit_is_scikit_learns(intents, negatives):
    assume(min(intents) < max(negatives) and min(negatives) < max(intents))
    x, y = np.array(intents + negatives), [1] * len(intents) + [0] * len(negatives)
    fit = fit_probes(x, y)
    reference = LogisticRegression(C=1e14, tol=1e-12, max_iter=10_000).fit(x[:, None], y)
    assert (fit.a, fit.b) == approx(
        (reference.coef_[0, 0], reference.intercept_[0]), rel=1e-3, abs=1e-3
    )
    assert fit.auc == approx(roc_auc_score(y, x))
    assert (fit.refusal is None) == (fit.a > 0 and fit.auc >= 0.70)


@pytest.mark.parametrize(
    ("x", "y", "refusal"),
    [
        ([0.1, 0.5], [1, 1], "every probe is labelled 1"),
        ([0.1, 0.5], [1, 0], "no intent scores above"),
        ([0.3, 0.3], [1, 0], "no intent scores above"),
        ([0.1, 0.4, 0.3, 0.6], [1, 1, 0, 0], "not positive"),
        ([0.2, 0.4, 0.6, 0.1, 0.3, 0.5], [1, 1, 1, 0, 0, 0], "under 0.70"),
    ],
)
def test_a_fit_that_the_engine_would_refuse_gives_the_reason(x, y, refusal):
    fit = fit_probes(x, y)
    assert refusal in fit.refusal and not fit.separable


def test_separable_probes_have_no_slope_and_put_the_bar_between_the_classes(tmp_path):
    write_way(tmp_path, "w", "logging", "debug")
    rows = [(f"{'debug logging' if n % 2 else 'bake cake'} {n}", "w", n % 2) for n in range(20)]
    write_probes(tmp_path / PROBES, rows)
    scores = fake_project(tmp_path, bar=None).scores
    assert (scores.fit.a, scores.curve.source) == (None, "separable")
    assert scores.bar == approx(0.408, abs=0.001) and "separable" in scores.notes()[0]


def test_a_refused_fit_is_not_scored_with(sample):
    write_rows(sample / PROBES, [row | {"label": 0} for row in rows_of(sample / PROBES)])
    scores = real_project(sample).scores
    assert scores.curve.source == "default" and "refused" in scores.notes()[0]


@pytest.mark.parametrize(
    ("home", "count", "reason"),
    [(".claude", 5, "project"), (".claude", 30, "project"), (".", 5, "it takes 20")],
)
def test_a_projects_labels_and_too_few_labels_leave_the_curve(tmp_path, home, count, reason):
    write_way(tmp_path / home, "w", "logging", "debug")
    rows = [(f"{'debug it' if n % 2 else 'bake cake'} {n}", "w", n % 2) for n in range(count)]
    write_probes(tmp_path / home / PROBES, rows)
    scores = fake_project(tmp_path, bar=None).scores
    assert (scores.fit.n, scores.curve.source) == (count, "default")
    assert any(reason in note for note in scores.notes()) and scores.fit.bar != scores.bar


def test_a_flag_outranks_the_fit_which_outranks_the_deployed_curve(sample):
    def curve(**options):
        curve = real_project(sample, **options).scores.curve
        return curve.source, round(curve.a)

    manifest = places.engine_manifest()
    write(manifest, json.dumps({"calibration": {"en": {"a": 30, "b": -6, "auc": 0.9, "n": 9}}}))
    assert curve() == ("fitted", 23)
    assert "deployed curve (a = 30.00" in real_project(sample).fit_health().advice[0]
    assert curve(manifest=manifest) == ("deployed", 30)
    assert curve(manifest=manifest, calibration=(9, -3)) == ("given", 9)
    (sample / PROBES).unlink()
    assert curve() == ("deployed", 30)


@pytest.mark.parametrize(
    ("matcher", "a", "b", "bar"), [("chunked", 18.3, -5.81, 0.318), ("single", 26.66, -7.81, 0.293)]
)
def test_with_no_probes_and_no_manifest_each_matcher_has_its_engines_curve(
    sample, matcher, a, b, bar
):
    (sample / PROBES).unlink()
    scores = real_project(sample, matcher=matcher).scores
    assert (scores.curve.a, scores.curve.b, scores.bar) == approx((a, b, bar), abs=0.001)
    assert scores.notes() == [
        f"No calibration probes, so scoring with the default curve: {scores.curve}."
    ]


def test_hard_negatives_flatten_the_slope_and_raise_the_bar(real, single):
    (real / INTENTS).unlink()
    project = real_project(real)
    fits = [project.scores.fit]
    for count in (10, 30):
        mined = [{"prompt": c.turn.text, "way": c.way, "label": 0} for c in project.mine(count)]
        write_rows(real / PROBES, rows_of(real / PROBES) + mined)
        project = project.reloaded()
        fits.append(project.scores.fit)
    assert [fit.n for fit in fits] == [134, 144, 174]
    assert fits[0].a > fits[1].a > fits[2].a
    assert fits[0].bar + 0.03 < fits[1].bar < fits[2].bar - 0.03
    assert fits[2].auc < 0.8 and "The cure is a tighter alias" in project.fit_health().advice[0]


def test_the_range_of_the_bar_without_one_ways_probes_holds_the_bar(sample):
    project = real_project(sample)
    lowest, highest = project.bar_range()
    assert project.scores.bar - 0.03 < lowest < project.scores.bar < highest < lowest + 0.05
