"""Writing labels and taking them back, which leaves every other line of a file as it was."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import FileError, LimitError, UserError
from alias_tui.model import limits
from alias_tui.model.edits import Label, MoveLabels, Reassign, RemoveLabels, SetLabels
from alias_tui.model.turn import Turn
from alias_tui.storage.edits import edited, revert
from tests.files import (
    EVIDENCE,
    INTENTS,
    PROBES,
    contents,
    rows_of,
    write,
    write_golden,
    write_probes,
    write_way,
)
from tests.storage.support import labels, load, save, turns


@pytest.fixture
def root(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    write_way(tmp_path, "x", "c", "d")
    return tmp_path


def labels_of(workspace):
    return {pair: (probe.label, probe.is_fitted) for pair, probe in workspace.labels.items()}


def prompts_in(path):
    return [row["prompt"] for row in rows_of(path)]


other_lines = st.sampled_from(
    ["", "# a comment", "  ", "not json", '{"way":"x",  "prompt":"é\u2028x","label":1,"by":[1]}']
)


@settings(max_examples=20)
@given(
    st.lists(other_lines), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]), turns
)
def test_a_label_leaves_other_lines_untouched_and_undoes_exactly(root, lines, end, mark, turn):
    before = (mark + "".join(line + end for line in lines)).encode()
    path = write(root / EVIDENCE, before)
    first, second = (save(root, SetLabels((Label(turn, "w", label),))) for label in (0, 1))
    assert path.read_bytes().startswith(before)
    assert [(repr(p.turn), p.label) for p in load(root).probes if p.way == "w"] == [(repr(turn), 1)]
    revert(second)
    assert load(root).labels[turn, "w"].label == 0
    revert(first)
    assert path.read_bytes() == before


some_prompts = st.lists(st.sampled_from(["p", "P ", "q", "r", "s", "new"]), min_size=1, max_size=4)


@settings(max_examples=20)
@given(st.lists(st.tuples(some_prompts, st.sampled_from([0, 1]), st.booleans()), max_size=4))
def test_groups_of_labels_count_as_given_and_as_previewed_and_undo_exactly(root, groups):
    write_golden(root, "w", direct=["p", "q"], situational=["r"])
    write_probes(root / PROBES, [("s", "w", 0), ("p", "w", 1), ("t", "w", 0), ("S", "w", 1)])
    write_probes(root / INTENTS, [("q", "w", 1), ("t", "w", 1), ("r", "w", 0)])
    write_probes(root / EVIDENCE, [("p", "w", 0), ("u", "w", 1)])
    saves = []
    for texts, label, fit in groups:
        edit = labels("w", label, *texts, fit=fit)
        previewed = labels_of(edited(load(root), [edit]))
        saves.append((contents(root), save(root, edit)))
        assert labels_of(load(root)) == previewed
        assert {previewed[Turn(text), "w"] for text in texts} == {(label, fit)}
    for before, saved in reversed(saves):
        revert(saved)
        assert contents(root) == before


def test_a_relabel_keeps_its_line_and_its_extra_keys(root):
    rows = ['{"prompt": "p", "way": "w", "label": "1", "by": "x"}', "# last, with no line end"]
    path = write(root / PROBES, "\r\n".join(rows))
    save(root, labels("w", 0, "p", fit=True), labels("w", 1, "q", fit=True))
    assert path.read_bytes().decode().split("\r\n") == [
        '{"prompt": "p", "way": "w", "label": 0, "by": "x"}',
        rows[1],
        '{"prompt": "q", "way": "w", "label": 1}',
        "",
    ]


def test_a_golden_row_is_never_taken_out_in_silence_and_the_last_of_a_kind_stays(root):
    golden = write_golden(root, "w", direct=["p", "q"], situational=["r"])
    assert save(root, labels("w", 1, "p")).notes == [] and len(rows_of(golden)) == 3
    assert "was taken out" in save(root, labels("w", 0, "p")).notes[0]
    assert "linter needs" in save(root, labels("w", 0, "q")).notes[0]
    assert "it still counts" in save(root, RemoveLabels(((Turn("r"), "w"),))).notes[0]
    assert prompts_in(golden) == ["q", "r"] and load(root).labels[Turn("q"), "w"].label == 0


def test_moving_into_the_fit_copies_a_golden_row_and_moves_any_other(root):
    def move(*, is_fitted):
        save(root, MoveLabels(tuple(Label(Turn(text), "w", 1, is_fitted) for text in "gi")))

    golden = write_golden(root, "w", direct=["g"])
    write(root / INTENTS, '{"prompt": "i", "way": "w", "label": 1, "by": "x"}\n')
    move(is_fitted=True)
    assert [row.get("by") for row in rows_of(root / PROBES)] == [None, "x"]
    assert (prompts_in(golden), prompts_in(root / INTENTS)) == (["g"], [])
    move(is_fitted=False)
    assert rows_of(root / PROBES) == [] and len(load(root).labels) == 2


def test_a_row_that_the_fit_overruled_does_not_count_once_the_fitted_one_is_evidence(root):
    write_probes(root / PROBES, [("p", "w", 0)])
    write_probes(root / INTENTS, [("p", "w", 1)])
    save(root, MoveLabels((Label(Turn("p"), "w", 0),)))
    assert labels_of(load(root)) == {(Turn("p"), "w"): (0, False)}


def test_an_undo_keeps_other_labels_made_since_and_is_refused_after_one_of_its_own_pair(root):
    saved = save(root, labels("w", 0, "p"))
    save(root, labels("w", 1, "q"))
    revert(saved)
    assert prompts_in(root / EVIDENCE) == ["q"]

    saved = save(root, labels("w", 0, "p", "r"))
    save(root, labels("w", 1, "P"))
    before = contents(root)
    with pytest.raises(UserError, match="changed since"):
        revert(saved)
    assert contents(root) == before


def test_unlabelling_takes_every_spelling_out_of_every_file_but_leaves_a_reply(root):
    write_probes(root / PROBES, [("Deploy it", "w", 1), ("stays", "w", 1), ("deploy it", "x", 1)])
    write_probes(root / INTENTS, [("deploy  it", "w", 0)])
    save(root, SetLabels((Label(Turn("deploy it", "Done."), "w", 1),)))
    removal = RemoveLabels(((Turn("DEPLOY IT"), "w"),))
    assert len(save(root, removal).removed_rows) == 2 and not save(root, removal)
    assert prompts_in(root / PROBES) == ["stays", "deploy it"]
    assert rows_of(root / EVIDENCE)[0]["reply"] == "Done."


def test_a_table_is_never_written_and_a_label_outranks_its_row(root):
    table = write(root / "probes/cases.tsv", "p\tw\n")
    assert "never written" in save(root, RemoveLabels(((Turn("p"), "w"),))).notes[0]
    with pytest.raises(FileError, match="never written"):
        save(root, Reassign("w", "x", (Turn("p"),)))
    save(root, labels("w", 0, "p"))
    assert table.read_text() == "p\tw\n" and load(root).labels[Turn("p"), "w"].label == 0


def test_a_reassigned_intent_changes_only_its_way_and_ends_the_targets_negative(root):
    row = '{ "label":1,"way" :  "w", "prompt": "p", "by": "w"}\r\n'
    write(root / INTENTS, row + json.dumps({"prompt": "P", "way": "x", "label": 0}))
    save(root, Reassign("w", "x", (Turn("p"),)))
    assert (root / INTENTS).read_bytes().decode() == row.replace('"w"', '"x"', 1)


def test_no_label_is_written_while_a_file_of_probes_cannot_be_read(root):
    write(root / INTENTS, "p".encode("utf-16"))
    with pytest.raises(FileError, match="UTF-16"):
        save(root, labels("w", 1, "p"))
    assert not (root / EVIDENCE).exists()


@pytest.mark.parametrize("prompts", ["pqr", "ppq"], ids=["prompts", "rows"])
def test_no_label_takes_a_file_past_the_limit(root, monkeypatch, prompts):
    monkeypatch.setattr(limits, "PROMPTS", 3)
    before = write_probes(root / EVIDENCE, [(text, "w", 1) for text in prompts]).read_bytes()
    with pytest.raises(LimitError, match="limit of 3"):
        save(root, labels("w", 1, "one more"))
    assert (root / EVIDENCE).read_bytes() == before
    assert save(root, labels("w", 0, "q"))
