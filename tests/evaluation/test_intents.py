"""Intents by other measures: the engine's own test, the stage after a reply, and close calls."""

from collections import Counter

import pytest

from alias_tui.embedding.model import Model
from alias_tui.evaluation.roles import NEUTRAL_REPLY
from alias_tui.model.turn import Turn
from tests.files import INTENTS, write, write_probes, write_way
from tests.projects import fake_project, real_project

HEADER = "prompt\texpected_way\tkind\trole\tmust_not\n"


@pytest.mark.parametrize(
    ("row", "failure"),
    [
        ("bake bread\tbread\tdirect\tx\t", None),
        ("knit a scarf\tbread\tdirect\tx\t", "its way does not fire"),
        ("an oven\tbread\tdirect\tx\t", None),
        ("bake bread\tbread\tdirect\tx\tcake", None),
        ("bake cake\tbread\tdirect\tx\t", None),
        ("bake cake\tbread\tdirect\tx\tgone,cake", "cake outranks its way"),
        ("knead --hard\tbread\tdirect-tool\tx\t", None),
        ("knead --hard\tbread\tdirect\tx\t", "its way does not fire"),
        ("knit a scarf\tnone\tdirect\tx\t", None),
        ("an oven\tnone\tdirect\tx\t", "it fires bread"),
    ],
)
def test_a_generated_row_passes_if_its_way_fires_by_any_rule_and_is_not_outranked(
    tmp_path, row, failure
):
    regexes = "pattern: oven\npattern_strict: true\ncommands: ^knead\n"
    write_way(tmp_path, "bread", "bake", "bread", regexes)
    write_way(tmp_path, "cake", "bake", "cake")
    write(tmp_path / "probes/generated.tsv", f"{HEADER}{row}\n")
    assert [row.failure for row in fake_project(tmp_path).engine_test()] == [failure]


def test_a_way_that_must_not_outrank_may_fire_without_being_bleed(tmp_path):
    for way in ("bread", "cake", "pie"):
        write_way(tmp_path, way, "bake", way)
    write(tmp_path / "probes/generated.tsv", f"{HEADER}bake bread\tbread\tdirect\tx\tcake\n")
    assert [pair.target for pair in fake_project(tmp_path).bleed_pairs()] == ["pie"]


def test_the_stages_after_a_reply_are_those_of_trying_each_intent_with_that_reply(sample):
    project, every_stage = real_project(sample), Counter()
    for way in ("code/testing", "code/errors", "delivery/ci", "team/estimates"):
        turns = [Turn(turn.text, NEUTRAL_REPLY) for turn in project.intents_of(way)]
        stages = Counter(project.ruling(way, turn).reading.stage for turn in turns)
        assert project.stages_after_reply(way) == stages
        assert project.firing_after_reply(way) == stages["fired"]
        every_stage += stages
    assert every_stage.keys() >= {"fired", "not-admitted", "not-confirmed"}


def test_an_intent_that_is_lost_after_a_reply_says_at_which_stage_and_by_how_much(tmp_path):
    write_way(tmp_path, "w", "bake", "bread", body="Knit one row and purl the next row.")
    write_probes(tmp_path / INTENTS, [("bake some bread .", "w", 1)])
    reading = fake_project(tmp_path).scores.after_reply.matches.reading("w", 0)
    assert reading.state == "not confirmed" and reading.reason.endswith("confirm 0.177 < 0.350")


@pytest.mark.parametrize(
    ("is_gguf", "margin", "is_close"),
    [(False, 0.019, True), (False, 0.021, False), (True, 0.004, True), (True, 0.006, False)],
)
@pytest.mark.parametrize("side", [1, -1])
def test_close_calls_narrow_with_the_engines_own_weights(
    tmp_path, monkeypatch, is_gguf, margin, is_close, side
):
    write_way(tmp_path, "w", "bake", "bread")
    close_call = Model(str(tmp_path / "minilm.gguf") if is_gguf else "any").close_call
    monkeypatch.setattr(Model, "close_call", close_call)
    score = fake_project(tmp_path).ruling("w", Turn("bake it")).reading.score
    reading = fake_project(tmp_path, score + side * margin).ruling("w", Turn("bake it")).reading
    assert reading.is_close == is_close
