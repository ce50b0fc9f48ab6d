"""Parent boost, keywords and near misses."""

import math

import pytest

from alias_tui.scoring.rules import has_several_sentences, try_prompt
from tests.support import fake_scores, write_way


def outcome(root, way, prompt, probability):
    """With the bar placed so that `way` has this probability for `prompt`."""
    cosine = fake_scores(root).cosine(prompt, way)
    scores = fake_scores(root, bar=cosine - math.log(probability / (1 - probability)) / 10)
    return next(found for found in try_prompt(scores, prompt) if found.way == way)


@pytest.mark.parametrize(("probability", "parent"), [(0.39, None), (0.41, "git"), (0.51, None)])
def test_a_fired_ancestor_lowers_the_bar_but_not_the_raw_fire(tmp_path, probability, parent):
    write_way(tmp_path, "git", "git", "git")
    write_way(tmp_path, "git/deep/child", "git and much else", "besides this")
    found = outcome(tmp_path, "git/deep/child", "git", probability)
    assert (found.boosted_by, found.fires) == (parent, probability > 0.5)
    assert found.injected == (probability > 0.4)


@pytest.mark.parametrize(
    ("prompt", "probability", "strict", "keyword"),
    [
        ("an ADR please", 0.16, False, "fires"),
        ("an ADR please", 0.14, False, "vetoed"),
        ("an ADR please", 0.01, True, "fires"),
        ("see ```\nadr\n``` here", 0.3, False, None),
        ("see https://example.com/adr here", 0.3, False, None),
    ],
)
def test_keywords(tmp_path, prompt, probability, strict, keyword):
    write_way(tmp_path, "w", "a", "b", "pattern: \\badr\\b\n" + "pattern_strict: true\n" * strict)
    found = outcome(tmp_path, "w", prompt, probability)
    assert (found.keyword, found.fires) == (keyword, False)


def test_a_quoted_pattern_keeps_its_quotes_as_in_the_engine(tmp_path):
    write_way(tmp_path, "w", "a", "b", 'pattern: "adr"\n')
    assert outcome(tmp_path, "w", "an adr", 0.3).keyword is None


@pytest.mark.parametrize(("probability", "near"), [(0.44, False), (0.46, True), (0.51, False)])
def test_near_misses(tmp_path, probability, near):
    write_way(tmp_path, "w", "a", "b")
    assert outcome(tmp_path, "w", "a", probability).near_miss == near


def test_slow_and_invalid_patterns_harm_nothing(tmp_path, cli):
    write_way(tmp_path, "slow", "a", "b", "pattern: (a+)+$\n")
    write_way(tmp_path, "invalid", "a", "b", "pattern: a(b\n")
    result = cli(tmp_path, "score", "a" * 5000 + "!", "--json")
    assert [way["keyword"] for way in result.json["ways"]] == [None, None]
    assert "invalid.md: invalid pattern" in result.err


@pytest.mark.parametrize(
    ("prompt", "several"),
    [("Fix it. Then ship.", True), ("fix .env, e.g. in v1.2.", False), ("one\ntwo", True)],
)
def test_prompts_of_several_sentences_are_noticed(prompt, several):
    assert has_several_sentences(prompt) == several
