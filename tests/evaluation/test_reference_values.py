"""The published figures for the real workspace, on the real models."""

import pytest
from pytest import approx

from alias_tui.model.turn import Turn
from tests.files import ADR, IMPLEMENT, INTENTS, PROBES, rows_of, write_rows
from tests.projects import real_project

CURVE = (14.098, -4.581)
BREADTHS = {
    96: [[0] * 5, [0, 1, 0, 2, 0], [9, 8, 11, 0, 2], [11], [3, 0, 2, 0]],
    134: [[0] * 5, [0, 1, 0, 0, 0], [8, 7, 10, 0, 0], [10], [1, 0, 1, 0]],
}


@pytest.fixture(params=["onnx", pytest.param("torch", marks=pytest.mark.torch)])
def either_encoder(request, monkeypatch):
    """The cache's key names the back end, so neither encoder reads the other's vectors."""
    monkeypatch.setenv("ALIAS_TUI_ENCODER", request.param)


def keep_only_the_first_probes(root, count):
    write_rows(root / PROBES, rows_of(root / PROBES)[:count])
    (root / INTENTS).unlink()


def breadths(scores):
    return [list(breadth.counts) for breadth in scores.breadths().values()]


@pytest.mark.parametrize(
    ("count", "a", "b", "auc", "bar"),
    [(96, 26.80, -7.925, 0.955, 0.2957), (134, 14.10, -4.581, 0.920, 0.3249)],
)
def test_the_fit_and_the_panel_under_single(real, single, either_encoder, count, a, b, auc, bar):
    keep_only_the_first_probes(real, count)
    scores = real_project(real).scores
    assert (scores.fit.a, scores.fit.b, scores.fit.n) == approx((a, b, count), abs=0.05)
    assert (scores.fit.auc, scores.bar) == approx((auc, bar), abs=0.001)
    assert len(scores.competitors) == 104 and breadths(scores) == BREADTHS[count]


def test_the_cosines_of_the_adr_prompt(real, single, either_encoder):
    top = real_project(real).try_turn(Turn(ADR)).rulings[:3]
    expected = {
        "documentation/adr": 0.7331,
        IMPLEMENT: 0.5918,
        "softwaredev/architecture/design/prototype": 0.5662,
    }
    assert {ruling.way: ruling.reading.score for ruling in top} == approx(expected, abs=0.001)


def test_the_fires_of_the_probes_and_the_intents_under_single(real, single):
    scores = real_project(real).scores
    labels = scores.probes.table.fitted_labels[scores.fitted_cosines >= scores.bar].tolist()
    assert (labels.count(True), labels.count(False)) == (56, 9)
    (real / PROBES).unlink()
    totals = real_project(real, calibration=(scores.curve.a, scores.curve.b)).scores.totals
    assert (totals.firing, totals.intents, totals.strays) == (305, 624, 808)


@pytest.mark.torch
@pytest.mark.parametrize(
    ("count", "a", "b", "auc"), [(96, 17.25, -5.950, 0.939), (134, 15.83, -5.837, 0.932)]
)
def test_the_fit_of_the_multilingual_lane(real, single, count, a, b, auc):
    keep_only_the_first_probes(real, count)
    fit = real_project(real, lane="multi").scores.fit
    assert (fit.a, fit.b) == approx((a, b), abs=0.05) and fit.auc == approx(auc, abs=0.001)


def test_the_panel_and_the_totals_under_chunked(real):
    scores = real_project(real).scores
    assert breadths(scores) == [[0] * 5, [0, 1, 0, 1, 0], [8, 5, 10, 0, 0], [9], [1, 0, 1, 0]]
    assert len(scores.competitors) == 103 and list(scores.ineligible) == ["meta/project-health"]
    assert (scores.totals.firing, scores.totals.intents, scores.totals.bleed) == (367, 684, 886)


def test_the_fires_of_the_intents_under_chunked(real):
    (real / PROBES).unlink()
    (real / "panel/fire-panel.json").unlink()
    project = real_project(real, calibration=CURVE)
    totals, fires = project.scores.totals, project.scores.probes.matches.fires
    assert (totals.firing, totals.intents, totals.strays, fires.total()) == (313, 618, 751, 1183)
    assert project.firing_after_reply() < totals.firing * 0.6


def test_the_totals_of_the_sample(sample):
    scores = real_project(sample).scores
    assert (scores.totals.firing, scores.totals.intents, scores.totals.bleed) == (188, 273, 65)
    assert scores.bar == approx(0.316, abs=0.001)
