"""Reading probes and the panel, and writing to them without touching the rest."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.curation.labelling import label_pair
from alias_tui.errors import FileError
from alias_tui.files.engine import read_seen_prompts
from alias_tui.files.labels import undo_label, write_label
from alias_tui.files.panel import add_to_panel, read_panel
from alias_tui.files.probes import read_probes
from tests.support import PROBES, load, rows_of, write, write_probes, write_way

prompts = st.text(st.characters(codec="utf-8"), min_size=1, max_size=12).filter(str.strip)
other_lines = st.sampled_from(
    ["", "# a comment", "  ", "not json", '{"way":"w",  "prompt":"é\u2028x","label":1,"by":[1]}']
)


@given(st.lists(other_lines), st.sampled_from(["\n", "\r\n"]), st.booleans(), prompts)
def test_a_label_leaves_other_lines_untouched_and_undoes_exactly(
    tmp_path, lines, end, mark, prompt
):
    before = "\ufeff" * mark + "".join(line + end for line in lines)
    path = write(tmp_path / "probes.jsonl", before)
    first = write_label(prompt, "way", 0, path, [])
    second = write_label(prompt, "way", 1, path, [])
    assert path.read_bytes().startswith(before.encode())
    assert [(p.prompt, p.label) for p in read_probes(path)[0] if p.way == "way"] == [(prompt, 1)]
    undo_label(second)
    assert [p.label for p in read_probes(path)[0] if p.way == "way"] == [0]
    undo_label(first)
    assert path.read_bytes() == before.encode()


def test_a_relabel_keeps_its_place_and_extra_keys(tmp_path):
    rows = ['{"prompt": "p", "way": "w", "label": "1", "by": "x"}', "# last, with no line end"]
    path = write(tmp_path / "probes.jsonl", "\r\n".join(rows))
    write_label("p", "w", 0, path, [])
    write_label("q", "w", 1, path, [])
    assert path.read_bytes().decode().split("\r\n") == [
        '{"prompt": "p", "way": "w", "label": 0, "by": "x"}',
        rows[1],
        '{"prompt": "q", "way": "w", "label": 1}',
        "",
    ]


def test_a_label_moves_between_the_fit_and_evidence_and_ends_contradictions(tmp_path):
    path = write_way(tmp_path, "w", "a", "b")
    golden = write(path.with_suffix(".golden.jsonl"), '{"kind": "direct", "prompt": "p"}\n')
    label_pair(load(tmp_path), "p", "w", 1)
    assert rows_of(golden) == [{"kind": "direct", "prompt": "p"}]
    receipt = label_pair(load(tmp_path), "p", "w", 0, evidence=True)
    assert [(p.label, p.fitted) for p in load(tmp_path).probes] == [(0, False)]
    undo_label(receipt)
    assert [(p.label, p.fitted) for p in load(tmp_path).probes] == [(1, False), (1, True)]


def test_processes_labelling_at_once_lose_none(tmp_path):
    path = tmp_path / "probes.jsonl"
    script = (
        "import sys, pathlib; from alias_tui.files.labels import write_label\n"
        "path, name = pathlib.Path(sys.argv[1]), sys.argv[2]\n"
        "for n in range(25): write_label(f'{name} {n}', 'w', 0, path, [])"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len({row["prompt"] for row in rows_of(path)}) == 75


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
    assert [probe.label for probe in workspace.probes] == [1, 1, 1, 0]
    said = {problem.line: problem.message for problem in workspace.problems}
    assert sorted(said) == list(range(1, 10))
    assert "engine drops" in said[1] and "contradicts" in said[6] and "unknown way" in said[7]


def test_only_calibration_probes_are_fitted(tmp_path):
    path = write_way(tmp_path, "w", "a", "b")
    write(path.with_suffix(".golden.jsonl"), '{"kind": "direct", "prompt": "g", "way": "x"}\n')
    write_probes(tmp_path / PROBES, [("c", "w", 1)])
    write_probes(tmp_path / "probes/more.jsonl", [("e", "w", 0)])
    workspace = load(tmp_path)
    assert {p.prompt: p.fitted for p in workspace.probes} == {"g": False, "e": False, "c": True}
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
    add_to_panel(path, bucket, prompt)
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


def test_only_semantic_fires_come_from_the_log(tmp_path):
    fire = {"event": "way_fired", "trigger": "semantic:embedding", "way": "w", "surface": "yes"}
    rows = [
        fire,
        fire,
        fire | {"surface": "discarded", "discarded": "1"},
        fire | {"surface": "keyword", "trigger": "keyword"},
        fire | {"surface": "near", "event": "way_nearmiss"},
    ]
    path = write(tmp_path / "events.jsonl", "\n".join(map(json.dumps, rows)) + '\n{"event": "cut')
    seen, problems = read_seen_prompts(path)
    assert [(found.prompt, found.way) for found in seen] == [("yes", "w")]
    assert [problem.line for problem in problems] == [6]


def test_a_text_file_gives_one_prompt_a_line(tmp_path):
    path = write(tmp_path / "prompts.txt", "\ufeffcafé\r\n\r\n# not a comment\r\n")
    assert [found.prompt for found in read_seen_prompts(path)[0]] == ["café", "# not a comment"]
