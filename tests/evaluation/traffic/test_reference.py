"""Replay on the real model. benchmarks/replay.py checks all nine conversations and the reviews."""

from tests.evaluation.traffic.made import traffic_in
from tests.projects import real_project


def test_the_reach_of_real_conversations_is_the_references(real, conversations):
    project = real_project(real, calibration=(14.098, -4.581))
    paths = [conversations / "bookminder" / f"day-{day}.jsonl" for day in ("06", "17")]
    replay = project.replay(traffic_in(project, *paths))
    assert [conversation.reach for conversation in replay.conversations] == [57, 29]
