"""Parent boost, keywords and near misses."""

import math

import pytest

from alias_tui.storage.prompts import Prompt
from alias_tui.matching.patterns import matched_words, pattern_fault
from alias_tui.matching.rules import rulings
from tests.support import REFIRE, fake_scores, way_file, write, write_settings, write_way

TWO_CHUNKS = "bake some bread today. then git commit it."


def ruled(scores, prompt, reply=""):
    return {found.way: found for found in rulings(scores.on(Prompt(prompt, reply)))}


def outcome(root, way, prompt, probability, matcher="chunked"):
    """With the bar placed so that `way` has this probability for `prompt`."""
    score = fake_scores(root, matcher=matcher).reading(way, Prompt(prompt)).score
    bar = score - math.log(probability / (1 - probability)) / 10
    return ruled(fake_scores(root, bar, matcher), prompt)[way]


@pytest.fixture(params=["chunked", "single"])
def matcher(request):
    return request.param


@pytest.mark.parametrize(("probability", "parent"), [(0.39, None), (0.41, "git"), (0.51, None)])
def test_a_fired_ancestor_lowers_the_bar_but_not_the_raw_fire(
    tmp_path, matcher, probability, parent
):
    write_way(tmp_path, "git", "git", "git")
    write_way(tmp_path, "git/deep/child", "git and much else", "besides this")
    found = outcome(tmp_path, "git/deep/child", "git", probability, matcher)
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
        ("see ```\nadr, never closed", 0.3, False, "fires"),
        ("see ~~~\nadr\n~~~ here", 0.3, False, "fires"),
        ("see ```\nadr\n``` here", 0.01, '"TRUE"', "fires"),
        ("see https://example.com/adr here", 0.01, "'true'", "fires"),
        ("an ADR please", 0.14, "yes", "vetoed"),
    ],
)
def test_keywords(tmp_path, matcher, prompt, probability, strict, keyword):
    write_way(tmp_path, "w", "a", "b", f"pattern: \\badr\\b\npattern_strict: {strict}\n")
    found = outcome(tmp_path, "w", prompt, probability, matcher)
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
    ("pattern", "text", "words"),
    [
        (r"\bcafé\b", "au café noir", "café"),
        (r"\bcaf\b", "au café noir", None),
        (r"\<word", "a wordy one", "wordy"),
        (r"\<word", "a sword", None),
        (r"word\>", "a wordy one", None),
        (r"(?x) git \s+ push  # a comment", "then git  push it", "git  push"),
        (r"ÉCOLE|\p{Greek}+", "une école", "école"),
        (r"[[:digit:]&&[^5]]x", "5x 6x", "6x"),
        (r"(?-i)ADR", "an adr", None),
        (r"^fix", "please\nfix", None),
    ],
)
def test_patterns_match_as_in_rust(pattern, text, words):
    assert (pattern_fault(pattern), matched_words(pattern, text)) == (None, words)


@pytest.mark.parametrize("pattern", [r"a(?=b)", r"(a)\1", r"a{2,1}", r"(\w{999}){999}"])
def test_what_rust_refuses_never_matches(pattern):
    assert pattern_fault(pattern) and matched_words(pattern, "aab") is None


def test_an_unscored_way_skips_the_floor_and_boosts_its_children(tmp_path):
    write(way_file(tmp_path, "git"), f"---\npattern: git\n{REFIRE}---\n")
    write_way(tmp_path, "git/child", "git and much else", "besides this")
    assert outcome(tmp_path, "git/child", "git", 0.41).boosted_by == "git"
    assert ruled(fake_scores(tmp_path), "git")["git"].injected
    assert "git" not in ruled(fake_scores(tmp_path), "svn")


def test_a_way_that_the_engine_leaves_unscored_fires_only_by_keyword(tmp_path):
    write_way(tmp_path, "w", "bread", "flour", "pattern: oven\nredisclose: 25\n")
    scores = fake_scores(tmp_path)
    assert not ruled(scores, "bread flour")["w"].injected
    assert ruled(scores, "oven")["w"].injected


def test_a_parent_fired_by_keyword_boosts_but_not_on_several_chunks(tmp_path):
    write_way(tmp_path, "git", "a", "b", "pattern: git\npattern_strict: true\n")
    write_way(tmp_path, "git/child", "git and much else", "besides this")
    assert outcome(tmp_path, "git/child", "git", 0.45).boosted_by == "git"
    assert not outcome(tmp_path, "git/child", TWO_CHUNKS, 0.45).injected


def test_a_keyword_fires_past_share_cap_and_confirm(tmp_path):
    write_way(tmp_path, "w", "a", "b", "pattern: commit\n")
    found = outcome(tmp_path, "w", TWO_CHUNKS, 0.16)
    assert (found.keyword, found.fires, found.reading.stage) == ("fires", False, "not-confirmed")
    assert outcome(tmp_path, "w", TWO_CHUNKS, 0.14).keyword == "vetoed"


def test_a_pattern_is_never_searched_in_the_reply_and_is_tried_again_without_it(tmp_path):
    write_way(tmp_path, "w", "git", "commit", "pattern: commit\n")
    scores, reply = fake_scores(tmp_path, bar=0.8), " ".join(f"word{n}" for n in range(40))
    assert ruled(scores, "git it", "commit")["w"].keyword is None
    drowned = ruled(scores, "git commit", reply)["w"]
    assert drowned.reading.probability < 0.15 and drowned.keyword == "fires"


@pytest.mark.parametrize("extra", ["scope: subagent\n", "when:\n  file_exists: Cargo.toml\n"])
def test_an_ineligible_way_fires_by_no_rule(tmp_path, extra):
    write_way(tmp_path, "git", "git", "git", f"pattern: git\npattern_strict: true\n{extra}")
    write(way_file(tmp_path, "bare"), f"---\npattern: git\n{extra}---\n")
    assert not any(found.injected for found in ruled(fake_scores(tmp_path), "git").values())


def test_the_harnesss_own_messages_fire_nothing(tmp_path):
    write_way(tmp_path, "git", "git", "git", "pattern: git\npattern_strict: true\n")
    write(way_file(tmp_path, "bare"), "---\npattern: git\n---\n")
    found = ruled(fake_scores(tmp_path, bar=-1), "  <System-Reminder> git git git")
    assert [ruling.injected for ruling in found.values()] == [False]


def test_both_patterns_of_twin_files_count(tmp_path):
    twin = write_way(tmp_path, "w", "a", "b", "pattern: one\npattern_strict: true\n")
    write(twin.with_name("z.md"), twin.read_text().replace("one", "two"))
    scores = fake_scores(tmp_path)
    assert [ruled(scores, word)["w"].matched for word in ("one", "two")] == ["one", "two"]


@pytest.mark.parametrize(
    ("setting", "way", "probability", "fact"),
    [
        ("semantic_fire_probability: 0.3", "git/child", 0.31, "fires"),
        ("keyword_floor_probability: 0.05", "keyword", 0.06, "injected"),
        ("parent_threshold_multiplier: 0.7", "git/child", 0.36, "injected"),
        ("parent_threshold_multiplier: 0\nparent_boost_floor: 0.2", "git/child", 0.21, "injected"),
        ("near_miss_margin: 0.2", "keyword", 0.31, "near_miss"),
    ],
)
def test_each_threshold_is_a_setting_that_single_ignores(tmp_path, setting, way, probability, fact):
    write_way(tmp_path, "git", "git", "git")
    write_way(tmp_path, "git/child", "git and much else", "besides this")
    write_way(tmp_path, "keyword", "a", "b", "pattern: git\n")
    assert not getattr(outcome(tmp_path, way, "git", probability), fact)
    write_settings(tmp_path, setting)
    assert getattr(outcome(tmp_path, way, "git", probability), fact)
    assert not getattr(outcome(tmp_path, way, "git", probability - 0.02), fact)
    assert not getattr(outcome(tmp_path, way, "git", probability, "single"), fact)
