"""Reading the panel and the gate's limits, and adding to the panel."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import FileError, UserError
from alias_tui.model.edits import AddToPanel
from alias_tui.model.panel import BucketRule, Expectations, Weights
from alias_tui.model.turn import Turn
from alias_tui.storage.engine.panel import parse_panel, with_prompts
from tests.files import write_way
from tests.storage.support import characters, load, save

PATH = Path("panel.json")
prompts = st.text(characters, min_size=1, max_size=12).filter(str.strip)


def expectations(**keys):
    return parse_panel(json.dumps({"buckets": {}, "alias_tui": keys}), PATH).expectations


@settings(max_examples=40)
@given(
    st.dictionaries(prompts, st.lists(prompts, max_size=3), max_size=3),
    st.sampled_from([None, 2, "\t"]),
    st.booleans(),
    st.lists(prompts, min_size=1, max_size=2),
    st.data(),
)
def test_adding_to_the_panel_only_inserts(buckets, indent, is_from_windows, added, data):
    document = {"_comment": '"buckets": {', "buckets": buckets, "after": {"buckets": []}}
    before = json.dumps(document, indent=indent, ensure_ascii=False)
    before = "\ufeff" + before.replace("\n", "\r\n") if is_from_windows else before
    bucket = data.draw(st.sampled_from([*buckets, "new"]))
    after = with_prompts(before, {bucket: added}, PATH)
    expected = buckets | {bucket: buckets.get(bucket, []) + added}
    assert json.loads(after.encode()) == document | {"buckets": expected}
    characters = iter(after)
    assert all(character in characters for character in before)


def test_the_panel_is_made_and_gains_only_the_prompts_that_it_lacks(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    save(tmp_path, AddToPanel("x", (Turn("p"), Turn("P"))), AddToPanel("y", (Turn("p"),)))
    assert not save(tmp_path, AddToPanel("x", (Turn("P "),)))
    save(tmp_path, AddToPanel("x", (Turn("p"), Turn("q"))))
    assert load(tmp_path).panel.buckets == {"x": (Turn("p"), Turn("q")), "y": (Turn("p"),)}
    with pytest.raises(UserError, match="no reply"):
        save(tmp_path, AddToPanel("x", (Turn("p", "A reply."),)))


def test_the_released_limits_are_read():
    read = expectations(
        version=1,
        mean_rise=1,
        max_rise=4,
        recall_drop=0.1,
        way_recall_drop=0.5,
        buckets={"off_topic": {"max": 1, "usual": None}, "narrow": {"usual": None}},
    )
    assert read.rule("off_topic") == BucketRule(max=1, usual=None, mean_rise=1, max_rise=4)
    assert read.rule("narrow").usual is None
    assert (read.recall_drop, read.way_recall_drop) == (0.1, 0.5)


def test_every_limit_of_the_model_and_the_weights_can_be_set():
    names = Expectations.__struct_fields__
    limits = {name: 7 for name in names if name.endswith(("_drop", "_rise", "_count"))}
    assert expectations(**limits, weights={"wanted": 2, "stray": 0}) == Expectations(
        **limits, weights=Weights(wanted=2, wrong=1, stray=0)
    )
    assert expectations() == Expectations()


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ('{"buckets": {\n"a": ["p",]}}', 2, "a comma after the last item"),
        ('{"buckets": {\n"a": [],\n"b": [3]}}', 3, 'bucket "b"'),
        ('{"buckets": {"a": [],\n"a": []}}', 2, "repeated"),
        ('{"buckets": {},\n"alias_tui": {"mean_raise": 1}}', 2, "mean_raise"),
        ('{"buckets": {},\n"alias_tui": {"version": 2, "new": 1}}', 2, "version 1"),
        ('{"buckets": {}, "alias_tui": {\n\n"bleed_rise": -1}}', 3, "bleed_rise"),
        ('{"buckets": {}, "alias_tui": {\n"bleed_rise": NaN}}', 2, "bleed_rise"),
        ('{"buckets": {}, "alias_tui": {\n"bleed_rise": Infinity}}', 2, "bleed_rise"),
        ('{"buckets": {}, "alias_tui": {\n"bleed_rise": true}}', 2, "bleed_rise"),
        ('{"buckets": {}, "alias_tui": {\n"weights": {"wanted": 0}}}', 2, "above 0"),
        ('{"buckets": {}, "alias_tui": {\n"buckets": {"a": {"most": 0}}}}', 2, "most"),
        ("[]", 1, "object"),
    ],
)
def test_a_bad_panel_names_its_line(content, line, cause):
    with pytest.raises(FileError, match=cause) as raised:
        parse_panel(content, PATH)
    assert raised.value.line == line
