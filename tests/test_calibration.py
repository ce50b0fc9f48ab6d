"""The fit, its refusals, and which curve is used."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from alias_tui.evaluation.calibration import fit_probes
from tests.support import DEBUG_LOGGING, PROBES, label, rows_of, write, write_probes

cosines = st.integers(-20, 90).map(lambda hundredths: hundredths / 100)


@given(st.lists(cosines, min_size=2, max_size=40), st.lists(cosines, min_size=2, max_size=40))
def test_the_fit_is_scikit_learns(intents, negatives):
    assume(min(intents) < max(negatives) and min(negatives) < max(intents))
    x, y = np.array(intents + negatives), [1] * len(intents) + [0] * len(negatives)
    fit = fit_probes(x, y)
    theirs = LogisticRegression(C=1e14, tol=1e-12, max_iter=10_000).fit(x[:, None], y)
    assert (fit.a, fit.b) == approx((theirs.coef_[0, 0], theirs.intercept_[0]), rel=1e-3, abs=1e-3)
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
def test_refusals(x, y, refusal):
    fit = fit_probes(x, y)
    assert refusal in fit.refusal and not fit.separable


def test_separable_probes_show_no_slope(sample, cli):
    way = "ops/logging"
    write_probes(sample / PROBES, [("add structured logging", way, 1), ("bake a cake", way, 0)])
    result = cli(sample, "calibrate", "--json")
    assert (result.code, result.json["a"], result.json["separable"]) == (0, None, True)
    assert "separable" in result.err and 0 < result.json["bar"] < 0.6


def test_a_refused_fit_fails_calibrate_but_not_scoring(sample, cli):
    write_probes(sample / PROBES, [("bake a cake", "ops/logging", 0)])
    refused = cli(sample, "calibrate", "--json")
    assert (refused.code, refused.json["accepted"]) == (2, False)
    scored = cli(sample, "score", DEBUG_LOGGING, "--json")
    assert scored.json["calibration"]["source"] == "default" and "refused" in scored.err


def test_which_curve_is_used(sample, cli):
    def curve(*flags):
        result = cli(sample, "score", DEBUG_LOGGING, "--json", *flags)
        return result.json["calibration"]["a"], result.err

    manifest = Path(os.environ["XDG_CACHE_HOME"], "agent-ways/user/embed-manifest.json")
    write(manifest, json.dumps({"calibration": {"en": {"a": 30, "b": -6, "auc": 0.9, "n": 9}}}))
    assert curve()[0] == approx(cli(sample, "calibrate", "--json").json["a"], abs=1e-3)
    assert "deployed curve (a = 30.00" in cli(sample, "calibrate").err
    assert curve("--manifest", manifest)[0] == 30
    assert curve("--manifest", manifest, "--calibration=9,-3")[0] == 9
    (sample / PROBES).unlink()
    assert curve()[0] == 30
    manifest.unlink()
    a, said = curve()
    assert a == 26.66 and "default curve" in said


def test_hard_negatives_flatten_the_slope_and_raise_the_bar(real, cli, single):
    (real / "probes/intents.jsonl").unlink()
    fits = [cli(real, "calibrate", "--json").json]
    for count in (10, 30):
        for found in cli(real, "mine", "--limit", count, "--json").json["candidates"]:
            label(real, found["way"], 0, found["prompt"])
        result = cli(real, "calibrate", "--json")
        fits.append(result.json)
    assert len(rows_of(real / PROBES)) == 174
    assert fits[0]["a"] > fits[1]["a"] > fits[2]["a"]
    assert fits[0]["bar"] + 0.03 < fits[1]["bar"] < fits[2]["bar"] - 0.03
    assert fits[2]["auc"] < 0.8 and "The cure is a tighter alias" in result.err
