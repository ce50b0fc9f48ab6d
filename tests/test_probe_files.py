"""Reading probes in each of their forms, and reading and adding to the panel."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.evaluation.bleed import bleed_queue
from alias_tui.errors import FileError
from alias_tui.storage.panel import add_to_panel, read_panel
from alias_tui.storage.probes import read_probes
from tests.support import (
    PROBES,
    fake_scores,
    load,
    write,
    write_golden,
    write_probes,
    write_rows,
    write_way,
)

prompts = st.text(st.characters(codec="utf-8"), min_size=1, max_size=12).filter(str.strip)
TABLE = "prompt\texpected_way\tkind\trole\tmust_not\n"


def test_loose_labels_are_read_as_meant_and_bad_rows_are_named(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    labels = ["true", '"1"', "1.0", "2", "[1]"]
    rows = [f'{{"prompt": "p{n}", "way": "w", "label": {label}}}' for n, label in enumerate(labels)]
    rows += [
        '{"prompt": "p0", "way": "w", "label": 0}',
        '{"prompt": "p", "way": "unknown", "label": 0}',
        '{"prompt": "\\ud800", "way": "w", "label": 0}',
        "[" * 100_000,
    ]
    write(tmp_path / PROBES, "\n".join(rows))
    workspace = load(tmp_path)
    assert [probe.label for probe in workspace.probes] == [1, 1, 1, 0, 0]
    said = {problem.line: problem.message for problem in workspace.problems}
    assert sorted(said) == list(range(1, 10))
    assert "engine drops" in said[1] and "contradicts" in said[6] and "unknown way" in said[7]


def test_only_calibration_probes_are_fitted(tmp_path):
    path = write_way(tmp_path, "w", "a", "b")
    write(path.with_suffix(".golden.jsonl"), '{"kind": "direct", "prompt": "g", "way": "x"}\n')
    write_probes(tmp_path / PROBES, [("c", "w", 1)])
    write_probes(tmp_path / "probes/more.jsonl", [("e", "w", 0)])
    workspace = load(tmp_path)
    assert [p.prompt.text for p in workspace.probes] == ["g", "e", "c"]
    assert [p.fitted for p in workspace.probes] == [False, False, True]
    assert 'refuses the key "way"' in workspace.problems[0].message


@given(
    st.dictionaries(prompts, st.lists(prompts, max_size=3), max_size=3),
    st.sampled_from([None, 2, "\t"]),
    st.booleans(),
    prompts,
    st.data(),
)
def test_adding_to_the_panel_only_inserts(tmp_path, buckets, indent, windows, prompt, data):
    document = {"_comment": '"buckets": {', "buckets": buckets, "after": {"buckets": []}}
    before = json.dumps(document, indent=indent, ensure_ascii=False)
    before = "\ufeff" + before.replace("\n", "\r\n") if windows else before
    path = write(tmp_path / "panel.json", before)
    bucket = data.draw(st.sampled_from([*buckets, "new"]))
    add_to_panel(path, {bucket: [prompt]})
    assert prompt in read_panel(path).buckets[bucket]
    after = iter(path.read_bytes().decode())
    assert all(character in after for character in before)
    assert json.loads(path.read_bytes())["after"] == document["after"]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ('{"buckets": {\n"a": ["p",]}}', 2, "not JSON"),
        ('{"buckets": {\n"a": [],\n"b": [3]}}', 3, 'bucket "b"'),
        ('{"buckets": {"a": [],\n"a": []}}', 2, "repeated"),
        ('{"buckets": {},\n"alias_tui": {"mean_raise": 1}}', 2, "mean_raise"),
        ('{"buckets": {},\n"alias_tui": {"version": 2}}', 2, "version 1"),
        ("[]", 1, "object"),
    ],
)
def test_a_bad_panel_names_its_line(tmp_path, content, line, cause):
    with pytest.raises(FileError, match=cause) as raised:
        read_panel(write(tmp_path / "panel.json", content))
    assert raised.value.line == line


def test_spellings_of_one_prompt_contradict_and_a_repeat_is_reported(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    rows = [("Deploy it", "w", 1), ("deploy  it", "w", 0), ("ship", "w", 1), ("Ship", "w", 1)]
    write_probes(tmp_path / PROBES, rows)
    workspace = load(tmp_path)
    said = {problem.line: problem.message for problem in workspace.problems}
    assert sorted(said) == [2, 4] and "contradicts" in said[2] and "counts twice" in said[4]
    assert len(workspace.prompts) == 2 and sum(probe.fitted for probe in workspace.probes) == 4


def test_a_row_with_a_reply_is_another_prompt_and_is_never_fitted(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    row = {"prompt": "p", "way": "w", "label": 1}
    write_rows(tmp_path / PROBES, [row, row | {"label": 0, "reply": "Done."}])
    workspace = load(tmp_path)
    assert [(p.prompt.reply, p.fitted) for p in workspace.probes] == [("", True), ("Done.", False)]
    assert [(p.line, "move it to evidence" in p.message) for p in workspace.problems] == [(2, True)]


def test_a_byte_order_mark_is_read_past_and_warned_of(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    write(tmp_path / PROBES, '\ufeff{"prompt": "p", "way": "w", "label": 1}\r\n')
    workspace = load(tmp_path)
    assert len(workspace.probes) == 1 and "engine loses this row" in workspace.problems[0].message


@pytest.mark.parametrize(
    ("row", "prompts", "warning"),
    [
        ('{"kind": "direct", "prompt": "ls -l", "surface": "tool"}', [], None),
        ('{"kind": "situational", "prompt": "p", "surface": "prompt"}', ["p"], None),
        ('{"prompt": "p"}', ["p"], '"kind"'),
        ('{"kind": "direct", "prompt": "p\\tq"}', ["p\tq"], "a tab or a newline"),
        ("# a comment", [], "a comment"),
        ('{"kind": "direct"}', [], "not used"),
    ],
)
def test_golden_rows(tmp_path, row, prompts, warning):
    write_way(tmp_path, "w", "a", "b")
    write(write_golden(tmp_path, "w"), f"\n{row}\n")
    workspace = load(tmp_path)
    assert [probe.prompt.text for probe in workspace.probes] == prompts
    assert [(p.line, warning in p.message) for p in workspace.problems] == (
        [(2, True)] if warning else []
    )


def test_a_golden_none_prompt_is_confirmed_bleed_wherever_it_fires(tmp_path):
    write_way(tmp_path, "w", "bread", "flour")
    write_rows(tmp_path / "ways/golden-none.jsonl", [{"prompt": "bread"}, {"prompt": "git"}])
    (pair,) = bleed_queue(fake_scores(tmp_path))
    assert (pair.source, pair.standing, len(pair.crossings)) == ("golden:none", "confirmed", 1)


@pytest.fixture
def checkout(tmp_path):
    for way in ("apple", "pear", "plum"):
        write_way(tmp_path / "hooks", way, "fruit", way)
    return tmp_path


def test_a_checkouts_tables_are_read_and_must_not_is_no_negative(checkout):
    rows = (
        'fruit "apple"\tapple\tdirect\tx\tpear, gone\nls\tapple\tdirect-tool\t\t\nplum\tnone\tx\n'
    )
    write(checkout / "tests/probes/tree.tsv", TABLE + rows)
    scores = fake_scores(checkout)
    assert [prompt.text for prompt in scores.workspace.prompts] == ["plum", 'fruit "apple"']
    assert {pair.key for pair in bleed_queue(scores)} == {
        ("golden:none", "plum"),
        ("apple", "plum"),
    }
    assert (scores.total().firing, scores.workspace.problems) == (1, ())


def test_a_checkouts_tables_are_never_written(checkout, cli):
    table = write(checkout / "tests/probes/tree.tsv", TABLE + "fruit\tapple\tdirect\t\t\n")
    before = table.read_bytes()
    assert "never written" in cli(checkout, "unlabel", "apple", "fruit").err
    assert "never written" in cli(checkout, "reassign", "apple", "pear", "fruit", "--write").err
    assert cli(checkout, "label", "apple", 0, "fruit", "--as-evidence", "--json").code == 0
    assert cli(checkout, "move", "apple", "quince", "--write").code == 0
    assert table.read_bytes() == before and cli(checkout, "gate").code == 0


@pytest.mark.parametrize(
    ("content", "line", "kind"),
    [("prompt,expected_way,kind\n", 1, "unreadable"), (TABLE + "\nonly a prompt\n", 3, "lost")],
)
def test_a_bad_table_names_its_line(checkout, content, line, kind):
    write(checkout / "tests/probes/tree.tsv", content)
    (problem,) = load(checkout).problems
    assert (problem.line, problem.kind) == (line, kind) and "tabs" in problem.message


@given(st.lists(st.tuples(prompts, st.sampled_from([0, 1]))), st.sampled_from(["\n", "\r\n"]))
def test_any_prompts_are_read_as_written(tmp_path, rows, end):
    lines = (json.dumps({"prompt": p, "way": "w", "label": n}, ensure_ascii=False) for p, n in rows)
    found = read_probes(write(tmp_path / "probes.jsonl", end.join(lines)))
    assert [(probe.prompt.text, probe.label) for probe in found.probes] == rows
