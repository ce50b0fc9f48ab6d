"""A review gives each way one judgement at most."""

from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.model.edits import MoveWay
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn

TURN = Turn("p")
judgements = st.tuples(st.sampled_from("abc"), st.sampled_from(["wanted", "acceptable", "wrong"]))


@settings(max_examples=40)
@given(st.sampled_from([None, ()]), st.lists(judgements))
def test_the_last_judgement_of_a_way_is_its_only_one(wrong, given_in_order):
    review = Review(TURN, wrong=wrong, undecided=("a",))
    for way, judgement in given_in_order:
        review = review.with_judgement(way, judgement)
    latest = dict(given_in_order)
    assert {way: review.judgement_of(way) for way in latest} == latest
    named = [*review.named_ways, *(review.wrong or ()), *review.undecided]
    assert len(named) == len(set(named))


def test_a_fire_that_the_author_never_saw_is_undecided_until_it_is_called_wrong():
    assert Review(TURN).judgement_of("new") == "wrong"
    review = Review(TURN, ("a",)).with_unmarked_wrong(["a", "b"]).with_fires(["a", "b", "new"])
    assert (review.wrong, review.undecided, review.judgement_of("new")) == (("b",), ("new",), None)
    assert review.with_the_rest_wrong() == Review(TURN, ("a",), wrong=("b", "new"))


def test_a_move_renames_a_way_and_its_children_but_not_a_longer_name():
    review = Review(TURN, ("a", "z"), ("a/b",), ("ab",), ("a/c",))
    moved = review.with_ids(MoveWay("a", "z").renamed)
    assert moved == Review(TURN, ("z",), ("z/b",), ("ab",), ("z/c",))
