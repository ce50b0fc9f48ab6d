"""Reading probes in each of their forms."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.model.turn import Turn
from alias_tui.storage.engine.probes import parse_probes
from alias_tui.storage.engine.tables import parse_probe_table
from tests.files import PROBES, way_file, write, write_golden, write_probes, write_rows, write_way
from tests.storage.support import characters, load, messages_by_line

TABLE = "prompt\texpected_way\tkind\trole\tmust_not\n"
texts = st.text(characters, min_size=1, max_size=12).filter(str.strip)
turns = st.builds(Turn, texts, st.just("") | texts) | st.builds(
    Turn, texts, st.just("") | texts, st.just("command"), st.just("") | texts
)


@pytest.fixture
def root(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    return tmp_path


@pytest.fixture
def checkout(tmp_path):
    for way in ("apple", "pear", "plum"):
        write_way(tmp_path / "hooks", way, "fruit", way)
    return tmp_path


@settings(max_examples=40)
@given(st.lists(st.tuples(turns, st.sampled_from([0, 1]))), st.sampled_from(["\n", "\r\n"]))
def test_any_turns_are_read_as_written_and_only_bare_prompts_are_fitted(rows, end):
    written = ({**turn.as_probe_row(), "way": "w", "label": label} for turn, label in rows)
    text = end.join(json.dumps(row, ensure_ascii=False) for row in written)
    read = parse_probes(text, Path("p.jsonl"), is_calibration=True)
    assert [(probe.turn.as_probe_row(), probe.label, probe.is_fitted) for probe in read.probes] == [
        (turn.as_probe_row(), label, turn.is_bare_prompt) for turn, label in rows
    ]
    warned = [problem.line for problem in read.problems if "move it to evidence" in problem.message]
    assert warned == [probe.line for probe in read.probes if not probe.is_fitted]


def test_loose_labels_are_read_as_meant_and_bad_rows_are_named(root):
    labels = ["true", '"1"', "1.0", "2", "[1]"]
    rows = [f'{{"prompt": "p{n}", "way": "w", "label": {label}}}' for n, label in enumerate(labels)]
    rows += [
        '{"prompt": "p0", "way": "w", "label": 0}',
        '{"prompt": "p", "way": "unknown", "label": 0}',
        '{"prompt": "\\ud800", "way": "w", "label": 0}',
        "[" * 100_000,
        '{"prompt": "p", "way": "w", "label": 0, "lane": "tool"}',
    ]
    write(root / PROBES, "\n".join(rows))
    workspace = load(root)
    assert [probe.label for probe in workspace.probes] == [1, 1, 1, 0, 0]
    said = messages_by_line(workspace.problems)
    assert sorted(said) == list(range(1, 11))
    assert "engine drops" in said[1] and "contradicts" in said[6] and "unknown way" in said[7]
    assert [problem.line for problem in workspace.problems if problem.kind == "lost"] == [
        5,
        8,
        9,
        10,
    ]


def test_only_calibration_probes_are_fitted_and_they_come_last(root):
    write(write_golden(root, "w"), '{"kind": "direct", "prompt": "g", "way": "x"}\n')
    write_probes(root / PROBES, [("c", "w", 1)])
    write_probes(root / "probes/more.jsonl", [("e", "w", 0)])
    workspace = load(root)
    assert [(probe.turn.text, probe.is_fitted) for probe in workspace.probes] == [
        ("g", False),
        ("e", False),
        ("c", True),
    ]
    assert 'refuses the key "way"' in workspace.problems[0].message


def test_spellings_of_one_prompt_contradict_and_a_repeat_is_reported(root):
    rows = [("Deploy it", "w", 1), ("deploy  it", "w", 0), ("ship", "w", 1), ("Ship", "w", 1)]
    write_probes(root / PROBES, rows)
    workspace = load(root)
    said = messages_by_line(workspace.problems)
    assert sorted(said) == [2, 4] and "contradicts" in said[2] and "counts twice" in said[4]
    assert len(workspace.turns) == 2 and sum(probe.is_fitted for probe in workspace.probes) == 4


def test_an_authors_own_description_key_leaves_a_prompt_bare(root):
    write_rows(
        root / PROBES, [{"prompt": "p", "way": "w", "label": 1, "context": 3, "description": "x"}]
    )
    assert [(probe.turn, probe.is_fitted) for probe in load(root).probes] == [(Turn("p"), True)]


def test_a_byte_order_mark_is_read_past_and_warned_of(root):
    write(root / PROBES, '\ufeff{"prompt": "p", "way": "w", "label": 1}\r\n')
    workspace = load(root)
    assert len(workspace.probes) == 1 and "engine loses this row" in workspace.problems[0].message


@pytest.mark.parametrize(
    ("row", "headlines", "warning"),
    [
        ('{"kind": "direct", "prompt": "ls -l", "surface": "tool"}', ["$ ls -l"], None),
        ('{"kind": "situational", "prompt": "p", "surface": "prompt"}', ["p"], None),
        ('{"prompt": "p"}', ["p"], '"kind"'),
        ('{"kind": "direct", "prompt": "p", "surface": "file"}', ["p"], '"surface"'),
        ('{"kind": "direct", "prompt": "p\\tq"}', ["p\tq"], "a tab or a newline"),
        ("# a comment", [], "a comment"),
        ('{"kind": "direct"}', [], "not used"),
    ],
)
def test_golden_rows(root, row, headlines, warning):
    write(write_golden(root, "w"), f"\n{row}\n")
    workspace = load(root)
    assert [probe.turn.headline for probe in workspace.probes] == headlines
    assert [(problem.line, warning in problem.message) for problem in workspace.problems] == (
        [(2, True)] if warning else []
    )


def test_golden_none_holds_prompts_and_commands_that_must_fire_nothing(root):
    write_rows(
        root / "ways/golden-none.jsonl", [{"prompt": "p"}, {"prompt": "ls", "surface": "tool"}]
    )
    assert load(root).silent == (Turn("p"), Turn("ls", lane="command"))


def test_orphans_name_the_way_that_they_were_probably_meant_for(root):
    write_way(root, "code/logging", "a", "b")
    write(way_file(root, "unscored"), "---\nfiles: x\n---\n")
    write_probes(root / PROBES, [("p", "ops/logging", 1), ("q", "unscored", 1), ("r", "zzz", 1)])
    workspace = load(root)
    assert [(orphans.likely_way, orphans.has_moved) for orphans in workspace.orphans] == [
        ("code/logging", True),
        (None, False),
        (None, False),
    ]
    said = messages_by_line(workspace.problems)
    assert "alias-tui move ops/logging code/logging --write" in said[1] and "not scored" in said[2]


def test_a_checkouts_tables_are_read_and_must_not_is_no_negative(checkout):
    rows = '"fruit"\tapple\tdirect\tx\tpear, gone\nls\tapple\tdirect-tool\t\t\nplum\tnone\tx\n'
    write(checkout / "tests/probes/tree.tsv", TABLE + rows)
    workspace = load(checkout)
    assert [
        (probe.turn.headline, probe.label, probe.must_not_outrank) for probe in workspace.probes
    ] == [
        ('"fruit"', 1, ("pear", "gone")),
        ("$ ls", 1, ()),
    ]
    assert (workspace.silent, workspace.problems) == ((Turn("plum"),), ())


TWO_COLUMNS = '"a" pie\tapple\n#12 is ripe\tpear\nknit\tnone\n'


@pytest.mark.parametrize(
    "table",
    [
        TWO_COLUMNS,
        "prompt\texpected_way\n" + TWO_COLUMNS,
        "# a comment\nPROMPT\tExpected Way\n\n\t\n" + TWO_COLUMNS,
        "My probes\t\n\nPrompt\tWay\n" + TWO_COLUMNS.replace('"a" pie', '"""a"" pie"'),
        "prompt\tway\n" + TWO_COLUMNS,
        "\ufeff" + TWO_COLUMNS.replace("\n", "\t\r\n"),
        '"prompt"\t"expected"\n"""a"" pie"\t"apple"\n"#12 is ripe"\t"pear"\n"knit"\t"None"',
        'way\tprompt\napple\t"a" pie\npear\t#12 is ripe\nnone\tknit\n',
    ],
)
def test_a_table_of_two_columns_is_read_however_it_is_saved(checkout, table):
    write(checkout / "tests/probes/two.tsv", table)
    workspace = load(checkout)
    assert [(probe.turn.text, probe.way, probe.label) for probe in workspace.probes] == [
        ('"a" pie', "apple", 1),
        ("#12 is ripe", "pear", 1),
    ]
    assert (workspace.silent, workspace.problems) == ((Turn("knit"),), ())


@pytest.mark.parametrize("flag", [None, "evidence", "probes"])
def test_a_table_is_evidence_wherever_it_is(root, flag):
    path = write(root / ("probes/mine.TSV" if flag is None else "mine.tsv"), "A title\np\tw\n")
    chosen = {None: {}, "evidence": {"evidence": [path]}, "probes": {"probes": path}}[flag]
    workspace = load(root, **chosen)
    assert [(probe.turn.text, probe.is_fitted) for probe in workspace.probes] == [("p", False)]
    assert messages_by_line(workspace.problems) == {1: "names no way, so it is taken as a title"}


def test_a_tables_label_column_is_honoured(root):
    write(root / "probes/mine.tsv", "prompt\tway\tlabel\np\tw\t0\nq\tw\t1\n")
    assert [probe.label for probe in load(root).probes] == [0, 1]


@pytest.mark.parametrize(
    ("content", "line", "kind", "cause"),
    [
        ("prompt,expected_way,kind\n", 1, "unreadable", "tabs"),
        ("\nprompt\tnote\np\tx\n", 2, "unreadable", "expected_way"),
        (TABLE + "\nonly a prompt\n", 3, "lost", "tabs"),
        ("p\tapple\t0\n", 1, "lost", "header"),
    ],
)
def test_a_bad_table_names_its_line(checkout, content, line, kind, cause):
    write(checkout / "tests/probes/tree.tsv", content)
    (problem,) = load(checkout).problems
    assert (problem.line, problem.kind) == (line, kind) and cause in problem.message


@pytest.mark.parametrize(
    ("row", "text", "rivals"),
    [
        ('"quoted"\tw\tdirect\tleaf\tx,y', '"quoted"', ("x", "y")),
        ('"say ""hi"""\tw\tdirect\tleaf\t', 'say "hi"', ()),
        ('"one, two"\tw\tdirect\tleaf\t"x,y"', "one, two", ("x", "y")),
    ],
)
def test_a_generated_table_keeps_its_quotes_unless_a_spreadsheet_added_them(row, text, rivals):
    table = f"prompt\texpected_way\tkind\trole\tmust_not\n{row}\n"
    (probe,) = parse_probe_table(table, Path("t.tsv")).probes
    assert (probe.turn.text, probe.must_not_outrank) == (text, rivals)


def test_a_loose_label_in_evidence_is_not_warned_of_since_the_engine_never_reads_it():
    rows = parse_probes('{"prompt": "p", "way": "w", "label": true}', Path("evidence.jsonl"))
    assert rows.probes[0].label == 1 and not rows.problems
