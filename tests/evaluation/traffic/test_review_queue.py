from alias_tui.model import limits
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from tests.evaluation.traffic.made import BRANCHING, DEPLOY, TESTING, replay_of, unlike_texts
from tests.projects import applied

BRANCHES = unlike_texts(30, "git branch")
RELEASES = unlike_texts(6, "deploy release")
QUIET = unlike_texts(200)


def texts_of(cards):
    return [card.review.turn.text for card in cards]


def answered(project, cards):
    reviews = [card.review.with_the_rest_wrong() for card in cards]
    return applied(project, project.store_reviews(reviews))


def test_the_busiest_way_comes_first_and_then_gives_way_to_those_not_yet_judged(project, tmp_path):
    replay = replay_of(project, tmp_path, QUIET + RELEASES + BRANCHES)
    taught = [card for card in project.next_reviews(replay, 9) if card.reason == "teaches"]
    ways = [card.fires[0].way for card in taught]
    assert ways[0] == BRANCHING and 0 < ways.count(DEPLOY) < ways.count(BRANCHING)


def test_a_card_shows_what_fires_and_the_ways_that_nearly_do(project, tmp_path):
    (card,) = project.next_reviews(replay_of(project, tmp_path, ["$ kubectl git branch"]), 5)
    assert [(ruling.way, ruling.rule) for ruling in card.fires] == [
        (BRANCHING, "alias"),
        (DEPLOY, 'commands: "kubectl"'),
    ]
    assert [reading.way for reading in card.candidates] == [TESTING]
    assert (card.review.conversation, card.review.uuid) == ("talk", "talk-0")


def test_a_third_is_drawn_at_random_even_in_queues_of_one(project, tmp_path):
    replay = replay_of(project, tmp_path, QUIET + BRANCHES)
    whole = project.next_reviews(replay, 6)
    assert [card.review.is_random for card in whole] == [False, False, True] * 2
    assert texts_of(project.next_reviews(replay, 6)) == texts_of(whole)
    for _ in range(6):
        project = answered(project, project.next_reviews(replay, 1))
    assert [review.is_random for review in project.workspace.reviews] == [False, False, True] * 2


def test_near_repeats_are_never_offered_and_never_hide_the_turns_behind_them(project, tmp_path):
    stem = "git branch checkout naming " * 3
    replay = replay_of(project, tmp_path, [f"{stem} n{n}" for n in range(100)] + RELEASES[:2])
    first, *others = project.next_reviews(replay, 10)
    assert sorted(texts_of(others)) == RELEASES[:2]
    assert texts_of(answered(project, [first]).next_reviews(replay, 1))[0] in RELEASES


def test_turns_that_were_passed_over_are_not_offered_again(project, tmp_path):
    replay = replay_of(project, tmp_path, BRANCHES)
    skipped = {card.review.turn for card in project.next_reviews(replay, 10)}
    rest = project.next_reviews(replay, 100, skipped)
    assert sorted(texts_of(rest) + [turn.text for turn in skipped]) == sorted(BRANCHES)


def test_a_turn_too_long_to_store_is_not_offered(project, tmp_path, monkeypatch):
    replay = replay_of(project, tmp_path, ["git branch", "git branch " * 9])
    monkeypatch.setattr(limits, "REVIEW_CHARACTERS", 50)
    assert texts_of(project.next_reviews(replay, 5)) == ["git branch"]


def test_unjudged_fires_take_at_most_half_of_a_queue_while_there_are_fresh_turns(project, tmp_path):
    stale = [Review(Turn(text), wrong=()) for text in RELEASES]
    project = applied(project, project.store_reviews(stale))
    replay = replay_of(project, tmp_path, [f"git branch x{n} y{n}" for n in range(3)])
    for count, unjudged in ((4, 2), (8, 5)):
        reasons = [card.reason for card in project.next_reviews(replay, count)]
        assert (len(reasons), reasons.count("unjudged")) == (count, unjudged)


def test_estimates_are_made_from_the_random_reviews_alone(project):
    assert "wrong fires n/a" in str(project.traffic_estimate())
    reviews = [
        Review(Turn(text), wanted=(BRANCHING,) if number < 5 else (), is_random=number < 20)
        for number, text in enumerate(BRANCHES)
    ]
    estimate = applied(project, project.store_reviews(reviews)).traffic_estimate()
    assert (estimate.reviews, str(estimate.wrong)) == (20, "75% (53% to 89%, n 20)")
    assert (estimate.wanted_firing.share, estimate.wanted_firing.n) == (1, 5)


def test_of_a_group_that_was_judged_for_one_way_only_one_turn_is_offered_again(project, tmp_path):
    stem = "git branch deploy release " * 3
    replay = replay_of(project, tmp_path, [f"{stem} n{n}" for n in range(20)])
    project = applied(project, project.judge_fires(BRANCHING, replay.index.logged, "wrong"))
    [card] = project.next_reviews(replay, 10)
    assert (card.review.wrong, card.review.undecided) == ((BRANCHING,), (DEPLOY,))
    assert answered(project, [card]).next_reviews(replay, 10) == []
