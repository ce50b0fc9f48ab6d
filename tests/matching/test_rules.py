"""The engine's rules besides the alias: parent boost, keywords, near misses and commands."""

import math

import pytest

from alias_tui.matching.regexes import matched_words, regex_fault
from alias_tui.model.turn import Turn
from tests.files import REFIRE, way_file, write, write_settings, write_way
from tests.projects import fake_project

TWO_CHUNKS = "bake some bread today. then git commit it."


def rulings_on(project, turn):
    turn = Turn(turn) if isinstance(turn, str) else turn
    return {ruling.way: ruling for ruling in project.try_turn(turn).rulings}


def ruling_at(root, way, turn, probability, matcher="chunked"):
    """Rule on a way, with the bar placed so that the way has this probability on the turn."""
    score = rulings_on(fake_project(root, matcher=matcher), turn)[way].reading.score
    bar = score - math.log(probability / (1 - probability)) / 10
    return rulings_on(fake_project(root, bar, matcher=matcher), turn)[way]


@pytest.fixture(params=["chunked", "single"])
def matcher(request):
    return request.param


@pytest.mark.parametrize(("probability", "parent"), [(0.39, None), (0.41, "git"), (0.51, None)])
def test_a_fired_ancestor_lowers_the_bar_but_not_the_raw_fire(
    tmp_path, matcher, probability, parent
):
    write_way(tmp_path, "git", "git", "git")
    write_way(tmp_path, "git/deep/child", "git and much else", "besides this")
    ruling = ruling_at(tmp_path, "git/deep/child", "git", probability, matcher)
    assert (ruling.boosted_by, ruling.fires) == (parent, probability > 0.5)
    assert ruling.is_injected == (probability > 0.4)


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
def test_a_keyword_outside_fences_and_urls_fires_at_its_floor_and_a_strict_one_always(
    tmp_path, matcher, prompt, probability, strict, keyword
):
    write_way(tmp_path, "w", "a", "b", f"pattern: \\badr\\b\npattern_strict: {strict}\n")
    ruling = ruling_at(tmp_path, "w", prompt, probability, matcher)
    assert (ruling.keyword, ruling.fires) == (keyword, False)


def test_a_quoted_pattern_keeps_its_quotes_as_in_the_engine(tmp_path):
    write_way(tmp_path, "w", "a", "b", 'pattern: "adr"\n')
    assert ruling_at(tmp_path, "w", "an adr", 0.3).keyword is None


@pytest.mark.parametrize(("probability", "near"), [(0.44, False), (0.46, True), (0.51, False)])
def test_a_near_miss_is_within_the_margin_under_the_bar(tmp_path, probability, near):
    write_way(tmp_path, "w", "a", "b")
    assert ruling_at(tmp_path, "w", "a", probability).is_near_miss == near


def test_slow_and_invalid_patterns_harm_nothing(tmp_path):
    write_way(tmp_path, "slow", "a", "b", "pattern: (a+)+$\n")
    write_way(tmp_path, "invalid", "a", "b", "pattern: a(b\n")
    trial = fake_project(tmp_path).try_turn(Turn("a" * 5000 + "!"))
    assert [ruling.keyword for ruling in trial.rulings] == [None, None]
    assert any("invalid.md: invalid pattern" in note for note in trial.notes)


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
    assert (regex_fault(pattern), matched_words(pattern, text)) == (None, words)


@pytest.mark.parametrize("pattern", [r"a(?=b)", r"(a)\1", r"a{2,1}", r"(\w{999}){999}"])
def test_what_rust_refuses_never_matches(pattern):
    assert regex_fault(pattern) and matched_words(pattern, "aab") is None


def test_an_unscored_way_skips_the_floor_and_boosts_its_children(tmp_path):
    write(way_file(tmp_path, "git"), f"---\npattern: git\n{REFIRE}---\n")
    write_way(tmp_path, "git/child", "git and much else", "besides this")
    assert ruling_at(tmp_path, "git/child", "git", 0.41).boosted_by == "git"
    assert rulings_on(fake_project(tmp_path), "git")["git"].is_injected
    assert "git" not in rulings_on(fake_project(tmp_path), "svn")


def test_a_way_that_the_engine_leaves_unscored_fires_only_by_keyword(tmp_path):
    write_way(tmp_path, "w", "bread", "flour", "pattern: oven\nredisclose: 25\n")
    project = fake_project(tmp_path)
    assert not rulings_on(project, "bread flour")["w"].is_injected
    assert rulings_on(project, "oven")["w"].is_injected


def test_a_parent_fired_by_keyword_boosts_but_not_on_several_chunks(tmp_path):
    write_way(tmp_path, "git", "a", "b", "pattern: git\npattern_strict: true\n")
    write_way(tmp_path, "git/child", "git and much else", "besides this")
    assert ruling_at(tmp_path, "git/child", "git", 0.45).boosted_by == "git"
    assert not ruling_at(tmp_path, "git/child", TWO_CHUNKS, 0.45).is_injected


def test_a_keyword_fires_past_share_cap_and_confirm(tmp_path):
    write_way(tmp_path, "w", "a", "b", "pattern: commit\n")
    ruling = ruling_at(tmp_path, "w", TWO_CHUNKS, 0.16)
    assert (ruling.keyword, ruling.fires, ruling.reading.stage) == ("fires", False, "not-confirmed")
    assert ruling_at(tmp_path, "w", TWO_CHUNKS, 0.14).keyword == "vetoed"


def test_a_pattern_is_never_searched_in_the_reply_and_is_tried_again_without_it(tmp_path):
    write_way(tmp_path, "w", "git", "commit", "pattern: commit\n")
    project, reply = fake_project(tmp_path, bar=0.8), " ".join(f"word{n}" for n in range(40))
    assert rulings_on(project, Turn("git it", "commit"))["w"].keyword is None
    drowned = rulings_on(project, Turn("git commit", reply))["w"]
    assert drowned.reading.probability < 0.15 and drowned.keyword == "fires"


@pytest.mark.parametrize("extra", ["scope: subagent\n", "when:\n  file_exists: Cargo.toml\n"])
def test_an_ineligible_way_fires_by_no_rule(tmp_path, extra):
    write_way(tmp_path, "git", "git", "git", f"pattern: git\npattern_strict: true\n{extra}")
    write(way_file(tmp_path, "bare"), f"---\npattern: git\n{extra}---\n")
    assert not any(
        ruling.is_injected for ruling in rulings_on(fake_project(tmp_path), "git").values()
    )


def test_the_messages_of_the_harness_fire_nothing(tmp_path):
    write_way(tmp_path, "git", "git", "git", "pattern: git\npattern_strict: true\n")
    write(way_file(tmp_path, "bare"), "---\npattern: git\n---\n")
    ruling = rulings_on(fake_project(tmp_path, bar=-1), "  <System-Reminder> git git git")
    assert [ruling.is_injected for ruling in ruling.values()] == [False]


def test_both_patterns_of_twin_files_count(tmp_path):
    twin = write_way(tmp_path, "w", "a", "b", "pattern: one\npattern_strict: true\n")
    write(twin.with_name("z.md"), twin.read_text().replace("one", "two"))
    project = fake_project(tmp_path)
    assert [rulings_on(project, word)["w"].regex_hit.words for word in ("one", "two")] == [
        "one",
        "two",
    ]


@pytest.mark.parametrize(
    ("setting", "way", "probability", "fact"),
    [
        ("semantic_fire_probability: 0.3", "git/child", 0.31, "fires"),
        ("keyword_floor_probability: 0.05", "keyword", 0.06, "is_injected"),
        ("parent_threshold_multiplier: 0.7", "git/child", 0.36, "is_injected"),
        (
            "parent_threshold_multiplier: 0\nparent_boost_floor: 0.2",
            "git/child",
            0.21,
            "is_injected",
        ),
        ("near_miss_margin: 0.2", "keyword", 0.31, "is_near_miss"),
    ],
)
def test_each_threshold_is_a_setting_that_single_ignores(tmp_path, setting, way, probability, fact):
    write_way(tmp_path, "git", "git", "git")
    write_way(tmp_path, "git/child", "git and much else", "besides this")
    write_way(tmp_path, "keyword", "a", "b", "pattern: git\n")
    assert not getattr(ruling_at(tmp_path, way, "git", probability), fact)
    write_settings(tmp_path, setting)
    assert getattr(ruling_at(tmp_path, way, "git", probability), fact)
    assert not getattr(ruling_at(tmp_path, way, "git", probability - 0.02), fact)
    assert not getattr(ruling_at(tmp_path, way, "git", probability, "single"), fact)


def command(text, context="", description=""):
    return Turn(text, context, "command", description)


@pytest.mark.parametrize(
    ("turn", "hit"),
    [
        (command("git push && GH pr create"), ("commands", "GH pr")),
        (command("sudo -u ci gh pr list"), ("commands", "gh pr")),
        (command('echo "gh pr"'), None),
        (command("ls", description="Open the Release"), ("pattern", "Release")),
        (command("release", context="Now the release."), None),
        (Turn("gh pr create"), None),
    ],
    ids=str,
)
def test_commands_is_tried_on_the_command_and_pattern_on_its_description_with_no_floor(
    tmp_path, matcher, turn, hit
):
    write_way(tmp_path, "w", "a", "b", "pattern: release\ncommands: ^gh pr\n")
    ruling = ruling_at(tmp_path, "w", turn, 0.01, matcher)
    assert (ruling.regex_hit and (ruling.regex_hit.key, ruling.regex_hit.words)) == hit
    assert ruling.is_injected == bool(hit)


def test_a_command_is_scored_whole_with_no_body_and_no_competition(tmp_path):
    for number in range(10):
        write_way(tmp_path, f"w{number}", "git", "commit", body="Knead the dough and let it rise.")
    project, turn = fake_project(tmp_path), command("git commit", "Bake some bread. Then rest it.")
    for way, ruling in rulings_on(project, turn).items():
        assert ruling.fires and ruling.reading.stage is None
        assert ruling.reading.score == pytest.approx(project.scores.cosine(turn, way))


def test_a_way_with_a_trigger_takes_no_part_in_a_commands_semantic_test(tmp_path):
    write_way(tmp_path, "w", "git", "push", "trigger: session-start\ncommands: ^svn\n")
    project = fake_project(tmp_path)
    assert rulings_on(project, "git push")["w"].fires
    ruling = rulings_on(project, command("git push"))["w"]
    assert not ruling.is_injected and "trigger:" in ruling.summary
    assert rulings_on(project, command("svn up"))["w"].is_injected


def test_a_parent_that_a_command_fires_boosts_its_child(tmp_path):
    write_way(tmp_path, "git", "a", "b", "commands: ^git\n")
    write_way(tmp_path, "git/child", "git and much else", "besides this")
    assert ruling_at(tmp_path, "git/child", command("git"), 0.41).boosted_by == "git"
    assert not ruling_at(tmp_path, "git/child", command("git"), 0.39).is_injected
