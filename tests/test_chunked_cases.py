"""The worked cases and the published figures of the matcher chunked, with the real model."""

import json

import pytest
from pytest import approx

from alias_tui.evaluation.coverage import firing_with_reply
from alias_tui.storage.prompts import Prompt
from alias_tui.matching.sections import sections_of
from tests.support import INTENTS, PROBES, REAL, load, real_scores

CURVE = (14.098, -4.581)
CALIBRATION = "--calibration={},{}".format(*CURVE)


@pytest.fixture
def worked(real):
    return json.loads(REAL.with_name("matcher-cases.json").read_text())


def test_the_section_counts(real, worked):
    counts = {way.id: len(sections_of(way.body)) for way in load(real).ways.values()}
    assert counts == worked["section_counts"] and sum(counts.values()) == 428


def test_every_worked_case_through_score(real, cli, worked):
    (real / PROBES).unlink()
    assert len(worked["cases"]) == 34
    for case in worked["cases"]:
        reply = ["--reply", case["response"]] if "response" in case else []
        result = cli(real, "score", case["prompt"], *reply, CALIBRATION, "--json")
        check_case(result.json, case)
        assert ("most salient" in result.err) == bool(case.get("reduced")), case["shows"]


def check_case(found, case):
    ways = {way["id"]: way for way in found["ways"]}

    def those(test):
        return sorted(name for name, way in ways.items() if test(way))

    assert (found["surface"], found["chunks"]) == (case["surface"] or "", case["chunks"])
    assert those(lambda way: way["fires"]) == sorted(case["semantic_only"]), case["shows"]
    assert those(lambda way: way["injected"]) == sorted(row["id"] for row in case["fired"])
    assert those(lambda way: way["keyword"] == "vetoed") == sorted(case["keyword_vetoed"])
    for row in case["fired"]:
        way = ways[row["id"]]
        assert (way["keyword"] == "fires") == (row["channel"] == "keyword"), case["shows"]
        for key in {"score", "probability"} & row.keys():
            assert way[key] == approx(row[key], abs=0.001), case["shows"]
    admitted = those(lambda way: way["stage"] not in (None, "not-admitted"))
    assert admitted == sorted(row["id"] for row in case["admitted"]), case["shows"]
    for row in case["admitted"]:
        way = ways[row["id"]]
        assert (way["stage"], way["chunk"]) == (row["stage"], case["chunks"][row["peak_chunk"]])
        for key in ("peak", "share", "confirm"):
            assert way[key] == approx(row.get(key), abs=0.001), case["shows"]


def test_many_prompts_at_once_fire_as_each_does_alone(real, worked):
    scores = real_scores(real, CURVE)
    matches = scores.on(*(Prompt(c["prompt"], c.get("response", "")) for c in worked["cases"]))
    for place, case in enumerate(worked["cases"]):
        fired = [way for way in scores.aliases if matches.reading(way, place).fires]
        assert fired == sorted(case["semantic_only"]), case["shows"]


def test_the_panel(real, cli):
    panel = cli(real, "panel", "--json").json
    counts = [[row["count"] for row in rows] for rows in panel["results"].values()]
    assert counts == [[0] * 5, [0, 1, 0, 1, 0], [8, 5, 10, 0, 0], [9], [1, 0, 1, 0]]
    assert panel["total_ways"] == 103


def test_the_intents(real):
    (real / PROBES).unlink()
    (real / "panel/fire-panel.json").unlink()
    scores = real_scores(real, CURVE)
    total = scores.total()
    assert (total.firing, total.strays, scores.matches.fires.counts().sum()) == (313, 751, 1183)
    assert list(scores.ineligible) == ["meta/project-health"] and total.intents == 624 - 6
    assert sum(firing_with_reply(scores, scores.competitors).values()) < total.firing * 0.6


def test_explain_uses_the_figure_that_decided_and_its_chunk(real, cli):
    (real / INTENTS).unlink()
    prompt = "The checkout page takes nine seconds to load. Profile it and find the bottleneck."
    found = cli(real, "explain", "code/performance", "--prompt", prompt, "--json").json
    assert (found["stage"], found["chunk"]) == ("fired", "profile it and find the bottleneck.")
    assert found["score"] == approx(0.563, abs=0.001) and found["section"]
    assert found["cosine"] == approx(0.4011, abs=0.001)
    assert min(word["score_without"] for word in found["words"]) < found["score"] - 0.02
