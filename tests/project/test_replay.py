import pytest
from msgspec.structs import astuple

from alias_tui.errors import UserError
from alias_tui.project.editing import WayRewrite
from alias_tui.project.reviewing import TranscriptSource, traffic_notes
from tests.evaluation.traffic.made import (
    BRANCHING,
    DEPLOY,
    TESTING,
    replay_of,
    traffic_in,
    unlike_texts,
    without_word,
    write_transcript,
    write_ways,
)
from tests.files import commit_all, replace_in, way_file, write
from tests.projects import applied, fake_project

MONDAY = ["$ git status", "$ git status", "checkout a branch", "$ kubectl get pods", "hello"]
TUESDAY = ["run the unit tests", "$ git status"]


@pytest.fixture
def root(tmp_path):
    return write_ways(tmp_path / "workspace")


@pytest.fixture
def talks(tmp_path):
    write_transcript(tmp_path / "talks", "monday", MONDAY, modified=1000)
    write_transcript(tmp_path / "talks", "tuesday", TUESDAY, modified=2000)
    return tmp_path / "talks"


def opened(root):
    return fake_project(root, bar=0.2)


def encoded_by(project):
    encoder = project.scorer.embedder.encoder
    return encoder.seen if encoder else []


def described(flips):
    return [(flip.logged.uuid, flip.way, flip.starts, flip.is_semantic) for flip in flips]


def test_a_replay_counts_each_ways_fires_by_lane_and_rule(root, talks):
    project = opened(root)
    replay = project.replay(traffic_in(project, talks))
    assert [astuple(way) for way in replay.by_way.values()] == [
        (BRANCHING, 1, 3, 0, 2),
        (TESTING, 1, 0, 0, 1),
        (DEPLOY, 0, 0, 1, 0),
    ]
    assert [astuple(row) for row in replay.conversations] == [
        ("monday", 2, 3, 1),
        ("tuesday", 1, 1, 2),
    ]
    assert replay.mean_reach == 1.5
    assert replay.fired_on(MONDAY.index("$ kubectl get pods")) == ([], [DEPLOY])


def test_a_conversation_with_no_turn_is_listed_and_leaves_the_mean_reach_alone(root, talks):
    write(talks / "idle.jsonl", '{"type": "user", "isMeta": true, "message": {"content": "x"}}\n')
    project = opened(root)
    replay = project.replay(traffic_in(project, talks))
    assert (len(replay.conversations), replay.mean_reach) == (3, 1.5)
    idle = project.replay(traffic_in(project, talks / "idle.jsonl"))
    assert (idle.mean_reach, project.next_reviews(idle, 5)) == (0, [])


def test_a_damaged_file_is_named_and_the_others_are_replayed(root, talks):
    write(talks / "notes.jsonl", "private words, and no JSON\n")
    traffic = traffic_in(opened(root), talks)
    (note,) = traffic_notes(traffic.traffic)
    assert len(traffic.logged) == len(MONDAY + TUESDAY)
    assert "notes.jsonl" in note and "private words" not in note


def test_a_project_with_no_transcripts_is_told_where_they_were_sought(root):
    project = opened(root)
    assert not project.has_transcripts and project.last_replayed() is None
    with pytest.raises(UserError, match=r"no transcripts in .*claude/projects/"):
        project.read_traffic(TranscriptSource())


def test_the_last_replay_is_remembered_from_any_folder(root, talks, monkeypatch):
    monkeypatch.chdir(talks.parent)
    traffic_in(opened(root), "talks")
    monkeypatch.chdir(root)
    project = opened(root)
    assert (
        project.replay(project.read_traffic(project.last_replayed())).by_way[BRANCHING].fires == 4
    )


def test_a_second_replay_embeds_nothing_and_a_grown_transcript_only_its_new_turns(root, talks):
    def encoded_by_a_replay():
        project = opened(root)
        project.replay(traffic_in(project, talks))
        return encoded_by(project)

    assert encoded_by_a_replay().count("git status") == 1
    assert encoded_by_a_replay() == []
    write_transcript(talks, "tuesday", [*TUESDAY, "$ git status", "$ make docs"])
    assert encoded_by_a_replay() == ["make docs"]


class Stop(Exception):
    pass


def test_a_cold_replay_goes_newest_first_with_progress_and_resumes_where_it_stopped(root, tmp_path):
    old, new = unlike_texts(300, "old"), unlike_texts(300, "new git branch")
    write_transcript(tmp_path / "talks", "a-new", new, modified=2000)
    write_transcript(tmp_path / "talks", "z-old", old, modified=1000)
    stopped, reports, partials = opened(root), [], []

    def stop_half_way(done, total):
        reports.append((done, total))
        if done >= total / 2:
            raise Stop

    with pytest.raises(Stop):
        stopped.replay_saved(
            traffic_in(stopped, tmp_path / "talks"), stop_half_way, partials.append
        )
    first_run = [text for text in encoded_by(stopped) if text in old + new]
    assert reports == sorted(reports) and reports[0] == (0, 600) and len(reports) > 4
    assert set(first_run[:256]) == set(new[-256:])
    assert [[row.turn.text for row in partial.index.logged] for partial in partials] == [
        new[-128:],
        new[-256:],
    ]
    assert partials[-1].by_way[BRANCHING].fires == len(partials[-1].turns_firing(BRANCHING)[0]) > 0

    resumed = opened(root)
    replay = resumed.replay(traffic_in(resumed, tmp_path / "talks"))
    assert sorted(first_run + encoded_by(resumed)) == sorted(old + new)
    assert [row.prompts for row in replay.conversations] == [300, 300]


def test_a_draft_says_which_turns_stop_and_start(root, talks):
    project = opened(root)
    saved = project.replay_saved(traffic_in(project, talks))
    project = without_word(project, BRANCHING, "git")
    project = project.with_draft(project.edit(DEPLOY, WayRewrite(add=["hello"])).draft)
    comparison = project.replay_draft(saved)
    assert described(comparison.flips) == [
        ("monday-0", BRANCHING, False, True),
        ("monday-1", BRANCHING, False, True),
        ("monday-4", DEPLOY, True, True),
        ("tuesday-1", BRANCHING, False, True),
    ]
    assert [side.fires for side in comparison.by_way[BRANCHING]] == [4, 1]
    assert project.replay_draft(comparison).before is saved


def test_a_drafted_regex_stops_its_fires_apart_from_the_semantic_ones(root, talks):
    project = opened(root)
    saved = project.replay_saved(traffic_in(project, talks))
    drafted = project.with_draft(project.edit(DEPLOY, WayRewrite(commands="^kubectl apply")).draft)
    comparison = drafted.replay_draft(saved)
    assert described(comparison.flips) == [("monday-3", DEPLOY, False, False)]
    assert project.replay_draft(comparison).flips == []


def test_a_drafted_move_flips_nothing(root, talks):
    project = opened(root)
    saved = project.replay_saved(traffic_in(project, talks))
    comparison = project.with_draft(project.move_way(BRANCHING, "vcs/b").draft).replay_draft(saved)
    assert comparison.flips == []
    assert [side.fires for side in comparison.by_way["vcs/b"]] == [4, 4]


@pytest.mark.parametrize("most_kept_turns", [0, 30_000])
def test_following_edits_gives_what_a_fresh_replay_gives(
    root, tmp_path, monkeypatch, most_kept_turns
):
    monkeypatch.setattr("alias_tui.evaluation.traffic.replay._MOST_KEPT_TURNS", most_kept_turns)
    texts = [
        f"{lane}{text}"
        for lane in ("", "$ ", "Deploy the release now. ")
        for text in unlike_texts(70, "git branch") + unlike_texts(30, "flaky pytest coverage")
    ]
    project = opened(root)
    comparison = project.replay_draft(replay_of(project, tmp_path, texts))
    for way, word in ((BRANCHING, "git"), (TESTING, "pytest"), (BRANCHING, "branch")):
        project = without_word(project, way, word)
        comparison = project.replay_draft(comparison)
        fresh = project.replay(comparison.after.index)
        assert fresh.flips_since(comparison.after) == []
    assert len(comparison.flips) > 100
    assert applied(project, project.save()).replay_draft(comparison).flips == []


def test_past_the_limit_on_kept_matches_an_edit_prepares_no_turn_again(root, talks, monkeypatch):
    monkeypatch.setattr("alias_tui.evaluation.traffic.replay._MOST_KEPT_TURNS", 0)
    project = opened(root)
    saved = project.replay_saved(traffic_in(project, talks))
    drafted = without_word(project, BRANCHING, "git").replay_draft(saved)
    assert drafted.flips and not saved.blocks
    assert drafted.after.prepared == saved.prepared != ()


def test_dropping_a_word_does_what_was_foretold(root, talks):
    project = opened(root)
    saved = project.replay_saved(traffic_in(project, talks))
    drop = project.word_drop(saved, BRANCHING, project.edit_of(BRANCHING).indices_of("git")[0])
    done = without_word(project, BRANCHING, "git").replay_draft(saved)
    assert drop.traffic.flips == done.flips != []


def test_a_revision_is_compared_under_todays_ids(root, talks):
    commit_all(root)
    project = opened(root)
    applied(project, project.move_way(TESTING, "code/checks"))
    replace_in(way_file(root, BRANCHING), "git branch", "branch")
    project = opened(root)
    before, after, warnings = project.replay_against(traffic_in(project, talks), "HEAD")
    flips = after.flips_since(before)
    assert [(flip.logged.turn.text, flip.starts) for flip in flips] == [("git status", False)] * 3
    assert (before.mean_reach, after.mean_reach, warnings) == (1.5, 1, [])
