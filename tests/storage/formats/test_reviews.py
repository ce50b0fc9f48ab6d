"""Reading and writing the rows of reviews, and the record of the last replay."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import FileError
from alias_tui.model.review import Review
from alias_tui.storage.files.json_text import json_line
from alias_tui.storage.formats.replayed import TranscriptSource, read_replayed, write_replayed
from alias_tui.storage.formats.reviews import FIRST_LINE, parse_reviews, review_row
from alias_tui.storage.locating import find_layout
from tests.files import write
from tests.storage.support import mode_of, texts, turns

PATH = Path("reviews.jsonl")
ids = st.lists(texts, max_size=2).map(tuple)
reviews = st.builds(
    Review,
    turns,
    wanted=ids,
    acceptable=ids,
    wrong=st.none() | ids,
    undecided=ids,
    conversation=texts,
    uuid=texts,
    is_random=st.booleans(),
    extra=st.dictionaries(st.sampled_from(["note", "by"]), texts),
)


@settings(max_examples=50)
@given(st.lists(reviews, max_size=3), st.sampled_from(["", FIRST_LINE, "\ufeff# mine\n\n"]))
def test_any_reviews_read_back(written, opening):
    text = opening + "".join(json_line(review_row(review)) + "\r\n" for review in written)
    read, problems = parse_reviews(text, PATH)
    assert (repr(read), problems) == (repr(written), [])


def parsed(**keys):
    (review,), _ = parse_reviews(json.dumps({"text": "t", "wanted": ["a"], **keys}), PATH)
    return review


def test_a_row_from_the_queue_records_its_unmarked_fires_as_wrong():
    review = parsed(
        id="1f",
        why="random",
        turn="t…",
        after="",
        acceptable=["b"],
        fires=["a", "b", "c"],
        candidates=["d"],
    )
    assert [review.judgement_of(way) for way in "abcd"] == ["wanted", "acceptable", "wrong", None]
    assert review_row(review) == {
        "lane": "prompt",
        "text": "t",
        "wanted": ["a"],
        "acceptable": ["b"],
        "wrong": ["c"],
    }


def test_a_queued_rows_own_marks_stand():
    review = parsed(wrong=["a", "old"], undecided=["b"], fires=["a", "b", "c"])
    assert (review.wrong, review.undecided) == (("old", "c"), ("b",))


def test_a_row_that_lists_no_fires_rejects_every_other_way():
    assert parsed().judgement_of("any") == "wrong"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"text": "SECRET"}', '"wanted"'),
        ('{"text": "SECRET", "wanted": "a"}', 'expected "array"'),
        ('{"text": "t", "wanted": [], "lane": "SECRET"}', '"lane"'),
        ('{"text": " ", "wanted": [], "context": "SECRET"}', "empty"),
        ('{"text": "SECRET\\ud800", "wanted": []}', "not valid Unicode"),
        ('{"text": "SECRET", "wanted": [', "not JSON"),
    ],
)
def test_a_bad_row_is_named_without_its_text_and_the_others_are_read(row, cause):
    read, (problem,) = parse_reviews(f'{row}\n{{"text": "good", "wanted": []}}', PATH)
    assert (len(read), problem.line, problem.kind) == (1, 1, "lost")
    assert cause in problem.message and "SECRET" not in problem.message


def test_reviews_of_a_later_release_are_refused():
    with pytest.raises(FileError, match="version 2, but this alias-tui reads up to version 1"):
        parse_reviews(FIRST_LINE.replace("1", "2"), PATH)


def test_the_last_replay_is_remembered_privately_and_a_later_version_is_refused(tmp_path):
    layout, source = find_layout(tmp_path), TranscriptSource(("/a/b.jsonl",), all_projects=True)
    assert read_replayed(layout) is None
    write_replayed(layout, source)
    (path,) = layout.private_reviews.parent.glob("*.json")
    assert (read_replayed(layout), mode_of(path), mode_of(path.parent)) == (source, 0o600, 0o700)
    write(path, '{"version": 2}')
    with pytest.raises(FileError, match="reads up to version 1"):
        read_replayed(layout)
