"""The published figures for the real workspace under the matcher single, with the real models."""

import numpy as np
import pytest
from pytest import approx

from alias_tui.embedding.model import Model
from tests.support import (
    ADR,
    IMPLEMENT,
    INTENTS,
    PROBES,
    kept_encoder,
    load,
    real_scores,
    rows_of,
    write_probes,
)

BREADTHS = {
    96: [[0] * 5, [0, 1, 0, 2, 0], [9, 8, 11, 0, 2], [11], [3, 0, 2, 0]],
    134: [[0] * 5, [0, 1, 0, 0, 0], [8, 7, 10, 0, 0], [10], [1, 0, 1, 0]],
}


def keep_probes(root, count):
    rows = rows_of(root / PROBES)[:count]
    write_probes(root / PROBES, [(row["prompt"], row["way"], row["label"]) for row in rows])


@pytest.fixture(params=["onnx", "torch"])
def either_encoder(request, monkeypatch):
    """The cache's key has the back end, so neither reads the other's vectors."""
    monkeypatch.setenv("ALIAS_TUI_ENCODER", request.param)


@pytest.mark.parametrize(
    ("count", "a", "b", "auc", "bar"),
    [(96, 26.80, -7.925, 0.955, 0.2957), (134, 14.10, -4.581, 0.920, 0.3249)],
)
def test_the_fit_and_the_panel(real, cli, single, either_encoder, count, a, b, auc, bar):
    keep_probes(real, count)
    (real / INTENTS).unlink()
    fit = cli(real, "calibrate", "--json").json
    assert (fit["a"], fit["b"], fit["n"]) == approx((a, b, count), abs=0.05)
    assert (fit["auc"], fit["bar"]) == approx((auc, bar), abs=0.001)
    panel = cli(real, "panel", "--json").json
    assert panel["total_ways"] == 104
    assert [[row["count"] for row in rows] for rows in panel["results"].values()] == BREADTHS[count]


def test_the_adr_prompt(real, cli, single, either_encoder):
    (real / INTENTS).unlink()
    ways = cli(real, "score", ADR, "--json").json["ways"][:3]
    assert {way["id"]: way["cosine"] for way in ways} == approx(
        {
            "documentation/adr": 0.7331,
            IMPLEMENT: 0.5918,
            "softwaredev/architecture/design/prototype": 0.5662,
        },
        abs=0.001,
    )
    words = cli(real, "explain", IMPLEMENT, "--prompt", ADR, "--json").json["words"]
    for field, word, cosine in (
        ("description", "Post-ADR", 0.3196),
        ("vocabulary", "build", 0.5687),
    ):
        best = min((w for w in words if w["field"] == field), key=lambda w: w["cosine_without"])
        assert (best["word"], best["cosine_without"]) == (word, approx(cosine, abs=0.001))


def test_fires_of_the_probes_and_intents(real):
    scores = real_scores(real, matcher="single")
    fired = [
        probe.label
        for probe, cosine in zip(scores.index.fitted, scores.fitted_cosines, strict=True)
        if cosine >= scores.bar
    ]
    assert (fired.count(1), fired.count(0)) == (56, 9)
    (real / PROBES).unlink()
    total = real_scores(real, (scores.curve.a, scores.curve.b), "single").total()
    assert (total.firing, total.intents, total.strays) == (305, 624, 808)


@pytest.mark.parametrize(
    ("count", "a", "b", "auc"), [(96, 17.25, -5.950, 0.939), (134, 15.83, -5.837, 0.932)]
)
def test_the_multilingual_lane(real, cli, single, count, a, b, auc):
    keep_probes(real, count)
    (real / INTENTS).unlink()
    lanes = cli(real, "calibrate", "--lane", "both", "--json").json["lanes"]
    assert (lanes["multi"]["a"], lanes["multi"]["b"]) == approx((a, b), abs=0.05)
    assert lanes["multi"]["auc"] == approx(auc, abs=0.001)
    assert lanes["en"]["a"] != approx(a, abs=1)


def test_the_encoders_agree_and_read_512_tokens(sample, monkeypatch):
    texts = [way.alias.text for way in load(sample).ways.values()]
    texts += [
        "word " * 400 + "banana " * 100,
        "word " * 400,
        "word " * 600,
        "word " * 700,
        "",
        "日本語 😀",
    ]
    encoded = {}
    for kind in ("onnx", "torch"):
        monkeypatch.setenv("ALIAS_TUI_ENCODER", kind)
        encoder = kept_encoder(Model.choose(), lambda status: None)
        assert kind in type(encoder).__name__.lower()
        encoded[kind] = encoder.encode(texts)
    assert np.abs(encoded["onnx"].vectors - encoded["torch"].vectors).max() < 1e-5
    assert encoded["onnx"].tokens == encoded["torch"].tokens
    with_tail, without_tail, cut, cut_later = encoded["onnx"].vectors[-6:-2]
    assert with_tail @ without_tail < 0.99 and cut @ cut_later == approx(1, abs=1e-5)
    assert [tokens > 512 for tokens in encoded["onnx"].tokens[-6:-2]] == [False, False, True, True]
