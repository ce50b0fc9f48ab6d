"""The worked cases of both lanes, on the real workspace and the real model."""

import json

import pytest
from pytest import approx

from alias_tui.matching.sections import sections_of
from alias_tui.model.turn import Turn
from tests.files import PROBES, SHARED
from tests.projects import real_project

CURVE = (14.098, -4.581)


@pytest.fixture
def project(real):
    (real / PROBES).unlink()
    return real_project(real, calibration=CURVE)


@pytest.fixture
def worked(real):
    return json.loads((SHARED / "matcher-cases.json").read_text())


def turn_of(case):
    return Turn(case["prompt"], case.get("response", ""))


def test_each_way_has_the_number_of_sections_that_the_engine_finds(project, worked):
    counts = {way.id: len(sections_of(way.body)) for way in project.workspace.ways.values()}
    assert counts == worked["section_counts"] and sum(counts.values()) == 428


def test_every_worked_prompt_gives_its_surface_fires_and_stages(project, worked):
    assert len(worked["cases"]) == 34
    for case in worked["cases"]:
        check_prompt(project.try_turn(turn_of(case)), case)


def check_prompt(trial, case):
    rulings, shows = {ruling.way: ruling for ruling in trial.rulings}, case["shows"]

    def ways_that(test):
        return sorted(way for way, ruling in rulings.items() if ruling.reading and test(ruling))

    assert trial.surface.text == (case["surface"] or ""), shows
    assert list(trial.surface.chunks) == case["chunks"], shows
    assert trial.surface.is_reduced == bool(case.get("reduced")), shows
    assert ways_that(lambda ruling: ruling.fires) == sorted(case["semantic_only"]), shows
    assert ways_that(lambda ruling: ruling.is_injected) == sorted(r["id"] for r in case["fired"])
    assert ways_that(lambda ruling: ruling.keyword == "vetoed") == sorted(case["keyword_vetoed"])
    for row in case["fired"]:
        ruling = rulings[row["id"]]
        assert (ruling.keyword == "fires") == (row["channel"] == "keyword"), shows
        for key in {"score", "probability"} & row.keys():
            assert getattr(ruling.reading, key) == approx(row[key], abs=0.001), shows
    admitted = ways_that(lambda ruling: ruling.reading.stage not in (None, "not-admitted"))
    assert admitted == sorted(row["id"] for row in case["admitted"]), shows
    for row in case["admitted"]:
        reading = rulings[row["id"]].reading
        assert (reading.stage, reading.chunk) == (row["stage"], case["chunks"][row["peak_chunk"]])
        for key in ("peak", "share", "confirm"):
            assert getattr(reading, key) == approx(row.get(key), abs=0.001), shows


def test_every_worked_command_gives_its_surface_and_fires(project, conversations):
    worked = json.loads((conversations / "cases.json").read_text())
    assert tuple(worked["calibration"]) == CURVE and len(worked["cases"]) >= 7
    for case in worked["cases"]:
        turn = Turn(case["text"], case["context"], "command", case["description"])
        trial = project.try_turn(turn)
        fires = {ruling.way: ruling.reading.score for ruling in trial.rulings if ruling.fires}
        assert trial.surface.text == case["surface"]
        assert fires == approx(case["fires"], abs=0.001), case["text"]


@pytest.mark.parametrize("with_every_score", [True, False])
def test_many_prompts_at_once_fire_as_each_does_alone(project, worked, with_every_score):
    scores, turns = project.scores_without_evidence, list(map(turn_of, worked["cases"]))
    matches = scores.match(turns, with_every_score=with_every_score)

    def ways_in(grid, column):
        return sorted(scores.corpus.ways[row] for row in grid.of_turn(column).nonzero()[0])

    for column, case in enumerate(worked["cases"]):
        assert ways_in(matches.fires, column) == sorted(case["semantic_only"]), case["shows"]
        injected = [way for way in ways_in(matches.injected, column) if way in scores.aliases]
        assert injected == sorted(row["id"] for row in case["fired"]), case["shows"]


def test_a_ruling_gives_the_figure_that_decided_and_its_chunk(project):
    way = "softwaredev/code/performance"
    turn = Turn("The checkout page takes nine seconds to load. Profile it and find the bottleneck.")
    reading = project.ruling(way, turn).reading
    assert (reading.stage, reading.chunk) == ("fired", "profile it and find the bottleneck.")
    assert reading.figure == approx(0.563, abs=0.001) and reading.section
    assert project.scores.cosine(turn, way) == approx(0.4011, abs=0.001)
