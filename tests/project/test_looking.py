"""Opening a project, looking at its ways and words, and trying turns on it."""

import pytest

from alias_tui.authoring.held_back import is_held_back
from alias_tui.errors import UserError
from alias_tui.model.turn import Turn
from alias_tui.model.way import are_kin
from alias_tui.project import Project, ProjectOptions
from alias_tui.project.editing import WayRewrite
from alias_tui.project.reading import list_ways, read_workspace
from alias_tui.project.trying import STARTER_BUCKETS
from tests.files import (
    ADR,
    DEBUG_LOGGING,
    ERRORS,
    IMPLEMENT,
    commit_all,
    contents,
    write,
    write_panel,
    write_way,
)
from tests.projects import applied, fake_project, real_project

FIVE_WAYS = {
    "commits": ("Writing git commit messages", "amend squash", "squash my commits"),
    "branches": ("Working with git branches", "merge rebase", "rebase this branch"),
    "tests": ("Writing unit tests", "pytest fixture mock", "add a unit test"),
    "docker": ("Building Docker images", "dockerfile container", "shrink the docker image"),
    "sql": ("Tuning slow SQL queries", "index explain join", "this sql query is slow"),
}


def test_an_empty_project_reaches_a_recorded_gate_that_catches_a_ruined_alias(tmp_path):
    (tmp_path / ".claude/ways").mkdir(parents=True)
    project = Project.open(ProjectOptions(tmp_path), may_be_empty=True)
    for way, (description, vocabulary, _) in FIVE_WAYS.items():
        project = applied(project, project.new_way(way, description, vocabulary))
    project = real_project(tmp_path)
    closest = project.closest_aliases(3)[0]
    assert closest.ways == ("branches", "commits")
    assert "git" in [pull.word for pull in project.pulling_words(closest)]
    assert project.untested_ways() == sorted(FIVE_WAYS)

    project = applied(project, project.add_to_panel(STARTER_BUCKETS))
    for way, (*_, intent) in FIVE_WAYS.items():
        turns = [Turn(intent), Turn(f"please {intent}"), Turn(f"{intent} now")]
        project = applied(project, project.label(way, turns, 1))
    assert (project.untested_ways(), project.scores.totals.firing) == ([], 15)
    project = applied(project, project.record_baseline()[1])
    assert project.gate().result.passed
    project = applied(project, project.edit("sql", WayRewrite("Notes", "")))
    assert "way_recall" in [check.name for check in project.gate().result.failures]


def test_a_folder_with_no_ways_or_a_missing_file_is_refused_with_what_to_do(tmp_path, sample):
    (tmp_path / "empty").mkdir()
    with pytest.raises(UserError, match=r"There are no ways in .*alias-tui demo"):
        Project.open(ProjectOptions(tmp_path / "empty"))
    with pytest.raises(UserError, match=r"nowhere.jsonl.*no such file"):
        Project.open(ProjectOptions(sample, reviews=tmp_path / "nowhere.jsonl"))


def test_a_listing_names_an_invalid_regex_with_its_line_and_needs_no_model(tmp_path):
    write_way(tmp_path, "w", "Logging", "debug", "pattern: (oops\n")
    listing = list_ways(read_workspace(ProjectOptions(tmp_path, model="no-such-model"))[0])
    assert [way.id for way in listing.ways] == ["w"]
    assert [(p.line, "never matches" in p.message) for p in listing.problems] == [(4, True)]


def test_the_ways_tallies_add_up_and_the_worst_comes_first(sample):
    project = real_project(sample)
    tallies = [project.scores.tally(way) for way in project.worst_ways()]
    assert sum(tally.bleed for tally in tallies) == project.scores.totals.bleed
    shortfalls = [tally.shortfall(project.scores.weights) for tally in tallies]
    assert shortfalls == sorted(shortfalls, reverse=True) and shortfalls[0] > shortfalls[-1]


def test_the_stages_after_a_reply_account_for_every_intent(sample):
    project = real_project(sample)
    stages = project.stages_after_reply(ERRORS)
    assert sum(stages.values()) == project.scores.tally(ERRORS).intents
    assert stages["fired"] == project.firing_after_reply(ERRORS)
    assert project.stages_after_reply()["fired"] == project.firing_after_reply()
    assert 0 < project.firing_after_reply() < project.scores.totals.firing


def test_a_ways_evidence_matches_its_tally_and_a_brief_holds_some_back(sample):
    project = real_project(sample)
    held_back_count = 0
    for way in project.worst_ways()[:5]:
        tally, whole = project.scores.tally(way), project.evidence_for(way)
        assert (len(whole.misses), len(whole.bleed), whole.held_back) == (
            tally.misses,
            tally.bleed,
            0,
        )
        brief = project.evidence_for(way, hold_back=True)
        shown = [*brief.firing, *brief.misses, *brief.bleed]
        assert not any(is_held_back(row.reading.turn) for row in shown)
        assert len(brief.misses) + len(brief.bleed) + brief.held_back == tally.misses + tally.bleed
        held_back_count += brief.held_back
    assert held_back_count > 0


def test_each_words_effect_is_the_outcome_of_toggling_it_at_the_same_bar(sample):
    project = real_project(sample)
    curve = project.scores.curve
    fixed = real_project(sample, calibration=(curve.a, curve.b))
    effects = project.word_effects(ERRORS)
    for word_index, (_, effect) in enumerate(effects):
        outcome = fixed.toggle_word(ERRORS, word_index).outcome
        assert effect.net == -outcome.net
        assert (effect.summary == "flips nothing") == (outcome.verdict == "same")
    assert {word.text: e.verdict for word, e in effects}["logging"] == "causing bleed"


def test_the_word_effects_of_a_brief_give_away_nothing_about_the_turns_held_back(sample):
    project, way = real_project(sample), "docs/readme"
    curve = project.scores.curve
    fixed = real_project(sample, calibration=(curve.a, curve.b))
    shifts = [effect.shift for _, effect in project.word_effects(way, hold_back=True)]
    assert shifts != [effect.shift for _, effect in project.word_effects(way)]
    for word_index, shift in enumerate(shifts):
        changes = fixed.toggle_word(way, word_index).outcome.changes
        assert shift == changes.shift_on(lambda turn: not is_held_back(turn))


def test_blame_finds_the_word_of_the_reference_example(real, single):
    blames = real_project(real).blame(IMPLEMENT, Turn(ADR))
    worst = max(blames, key=lambda blame: blame.raises_by)
    assert worst.word.text == "Post-ADR"
    assert worst.reading_without.figure == pytest.approx(0.3196, abs=0.001)


def test_the_closest_aliases_come_first_and_are_never_kin(sample):
    pairs = real_project(sample).closest_aliases(8)
    assert [pair.cosine for pair in pairs] == sorted((p.cosine for p in pairs), reverse=True)
    assert len(pairs) == 8 and not any(are_kin(*pair.ways) for pair in pairs)


def test_a_trial_follows_the_draft(sample):
    project, turn = real_project(sample), Turn(DEBUG_LOGGING)
    edited = project.with_draft(project.edit(ERRORS, WayRewrite(remove=["logging"])).draft)
    fired = [{r.way for r in each.try_turn(turn).rulings if r.fires} for each in (project, edited)]
    assert fired[0] - fired[1] == {ERRORS} and "ops/logging" in fired[1]


def test_the_top_of_a_trial_never_hides_a_way_that_its_keyword_injects(tmp_path):
    write_way(tmp_path, "bread", "bake bread", "oven")
    write_way(tmp_path, "strict", "swim", "pool", "pattern: bread\npattern_strict: true\n")
    write_way(tmp_path, "unrelated", "run", "road bake")
    top = fake_project(tmp_path).try_turn(Turn("bake bread")).top(1)
    assert [(r.way, r.rule) for r in top] == [("bread", "alias"), ("strict", 'pattern: "bread"')]


def test_the_starter_panel_only_adds_to_a_panel(tmp_path):
    write_way(tmp_path, "w", "Logging", "debug")
    with pytest.raises(UserError, match="There is no panel"):
        fake_project(tmp_path).score_panel()
    write_panel(tmp_path, {"off_topic": ["mine"], "narrow": ["p"]})
    project = fake_project(tmp_path)
    project = applied(project, project.add_to_panel(STARTER_BUCKETS))
    assert not project.add_to_panel(STARTER_BUCKETS).plan
    texts = {
        name: [t.text for t in turns] for name, turns in project.workspace.panel.buckets.items()
    }
    starters = [turn.text for turn in STARTER_BUCKETS["off_topic"]]
    assert texts["off_topic"] == ["mine", *starters] and texts["narrow"] == ["p"]
    assert list(project.score_panel([Turn("debug")]).breadths()) == ["adhoc"]


def test_a_revision_gives_the_outcome_that_the_edit_foresaw(sample):
    commit_all(sample)
    project = real_project(sample)
    change = project.edit(ERRORS, WayRewrite(remove=["logging"]))
    outcome, warnings = applied(project, change).outcome_against("HEAD")
    assert (outcome.headline, warnings) == (change.outcome.headline, [])


def test_a_word_that_left_the_pattern_for_the_vocabulary_and_helps_nothing_is_bloat(sample):
    path = sample / "ways/code/errors/errors.md"
    original = path.read_text()
    write(path, original.replace("scope:", "pattern: \\bdebug\\b\nscope:"))
    commit_all(sample)
    write(path, original.replace("wrap logging", "logging wrap debug"))
    before = contents(sample)
    (way_change,) = real_project(sample).gate("HEAD").way_changes
    assert [(w.word, w.is_added, w.is_bloat) for w in way_change.words] == [("debug", True, True)]
    assert contents(sample) == before


def test_the_word_that_several_turns_share_is_blamed_for_them(tmp_path):
    write_way(tmp_path, "tea", "Brew tea", "kettle water")
    turns = [Turn("water the plants"), Turn("drink more water")]
    (blame,) = fake_project(tmp_path, bar=0.2).blame_turns("tea", turns)
    assert (blame.word, blame.stopped_share) == ("water", 1)


def test_a_repeated_word_is_blamed_for_a_turn_by_all_its_occurrences(tmp_path):
    write_way(tmp_path, "tea", "Brew tea", "tea kettle")
    effects = fake_project(tmp_path).turn_effects("tea", Turn("green tea"))
    assert effects.now.fires and effects.toggled[1].fires
    assert not effects.toggled_everywhere[1].fires
    [blame] = effects.blames
    assert (blame.word_index, blame.reading_without) == (2, effects.toggled_everywhere[2])
