import pytest

from alias_tui.evaluation.traffic.groups import command_names
from tests.evaluation.traffic.made import (
    BRANCHING,
    DEPLOY,
    TESTING,
    replay_of,
    traffic_in,
    unlike_texts,
)
from tests.files import write_rows
from tests.storage.transcripts.rows import prose, user


def lines(project, replay, way):
    return [(group.fires, group.title) for group in project.fire_groups(replay, way)]


def test_two_hundred_git_status_turns_are_one_line(project, tmp_path):
    statuses = [f"$ git status branch file{number % 50}" for number in range(200)]
    texts = [*statuses, *["$ git checkout main"] * 3, "checkout a branch", "Checkout a  branch"]
    assert lines(project, replay_of(project, tmp_path, texts), BRANCHING) == [
        (200, "$ git status"),
        (3, "$ git checkout"),
        (2, "> checkout a branch"),
    ]


def test_a_group_names_the_word_to_blame_and_the_share_that_would_stop(project, tmp_path):
    replay = replay_of(project, tmp_path, ["$ git status", "$ git status -s", "$ checkout x"])
    blamed = project.blamed(BRANCHING, project.fire_groups(replay, BRANCHING))
    assert [(row.blames[0].word, row.blames[0].stopped_share) for row in blamed] == [
        ("git", 1),
        ("checkout", 1),
    ]
    assert project.edit_of(BRANCHING).words[blamed[0].blames[0].word_index].text == "git"


def test_keyword_fires_are_grouped_by_the_text_that_matched(project, tmp_path):
    texts = ["$ kubectl get pods", "$ cd app && KUBECTL apply", "$ echo kubectl"]
    replay = replay_of(project, tmp_path, texts)
    assert lines(project, replay, DEPLOY) == [(2, 'commands: matches "kubectl"')]
    assert lines(project, replay, TESTING) == lines(project, replay, "no/such/way") == []


def test_a_fire_that_the_reply_caused_says_so(project, tmp_path):
    rows = [user("hi"), prose("I made the git branch checkout."), user("Thank you very much.")]
    replay = project.replay(traffic_in(project, write_rows(tmp_path / "talk.jsonl", rows)))
    ((_, title),) = lines(project, replay, BRANCHING)
    assert title.startswith("> reply: ") and "git branch checkout" in title


def test_very_many_unlike_fires_are_a_few_lines_that_lose_no_turn(project, tmp_path):
    texts = [f"$ tool{number} git branch" for number in range(1200)] + ["$ git log branch"] * 5
    texts += unlike_texts(40, "branch")
    groups = project.fire_groups(replay_of(project, tmp_path, texts), BRANCHING)
    assert sum(group.fires for group in groups) == len(texts)
    assert (groups[0].title, groups[0].fires) == ("$ git log", 5)
    assert len(groups) < 30 and groups[-1].is_remainder


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("cd app && git add . && git commit -m 'x y'", ["git add", "git commit"]),
        ("FOO=1 pytest -q | tail", ["pytest"]),
        ("echo hello", ["echo hello"]),
        ("…", ["…"]),
    ],
)
def test_a_command_is_named_by_what_it_runs(command, names):
    assert command_names(command) == names
