"""Prompts from outside the workspace: lists in the usual formats, and the engine's log."""

import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import FileError
from alias_tui.model.turn import Turn
from alias_tui.storage.engine.prompt_lists import parse_prompt_list, read_prompt_list
from tests.files import write, write_rows

FIRE = {"event": "way_fired", "trigger": "semantic:embedding", "way": "w", "surface": "yes"}


def texts_of(path):
    return [listed.turn.headline for listed in read_prompt_list(path)[0]]


def as_csv(texts, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([("n", "Prompt"), *enumerate(texts)])
    return out.getvalue()


WRITERS = {
    "a.json": lambda texts: json.dumps(texts, indent=1),
    "b.JSON": lambda texts: json.dumps([{"prompt": text} for text in texts]),
    "c.jsonl": lambda texts: "\r\n".join(json.dumps({"n": 1, "prompt": text}) for text in texts),
    "d.ndjson": lambda texts: "\n".join(json.dumps(text, ensure_ascii=False) for text in texts),
    "e.csv": as_csv,
    "f.csv": lambda texts: "sep=;\r\nA title;\r\n\r\n" + as_csv(texts, delimiter=";"),
    "g.tsv": lambda texts: as_csv(texts, delimiter="\t"),
    "h.tsv": lambda texts: as_csv(texts, delimiter="\t", quoting=csv.QUOTE_ALL),
}
prompts = st.text(st.sampled_from('ab ,;\t"\n#[]{é\u2028'), max_size=8).map(str.strip).filter(bool)


@settings(max_examples=40)
@given(
    st.lists(prompts, min_size=1, unique_by=Turn),
    st.sampled_from(list(WRITERS)),
    st.sampled_from(["", "\ufeff"]),
)
def test_each_format_gives_the_prompts_that_were_written(tmp_path, texts, name, mark):
    assert texts_of(write(tmp_path / name, mark + WRITERS[name](texts))) == texts


def test_the_engines_own_table_has_no_quoting_and_holds_commands(tmp_path):
    table = 'prompt\texpected_way\tkind\n"a" b\tw\tdirect\nls\tw\tdirect-tool\n'
    assert texts_of(write(tmp_path / "tree.tsv", table)) == ['"a" b', "$ ls"]


def test_a_text_file_gives_one_prompt_a_line(tmp_path):
    path = write(tmp_path / "prompts.txt", "\ufeff```text\ncafé\r\n\r\n# not a comment\r\n```")
    assert texts_of(path) == ["café", "# not a comment"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [('{"prompt": "p"}\n', "p"), ('[\n"p"]', "p"), ("[WIP] p\n", "[WIP] p"), ("{p}", "{p}")],
)
def test_json_on_stdin_is_never_taken_for_prompts(text, wanted):
    (listed,), problems = parse_prompt_list(text, Path("stdin"))
    assert (listed.turn.text, problems) == (wanted, [])


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("p.csv", "fix it\nship it\n", 1, 'a column "prompt"'),
        ("p.csv", 'prompt\n"never closed\n', 2, "not a table"),
        ("p.json", '{"buckets": {}}', 1, "a list of prompts"),
        ("p.json", '["a",\n]', 2, "a comma after the last item"),
        ("p.json", '```json\n["a"]\n```', 1, "a Markdown fence"),
        ("p.json", '["a",\n// why\n"b"]', 2, "a comment"),
        ("p.json", "\n", 2, "it is empty"),
        ("p.yaml", "- fix it\n", None, "is not read"),
        ("p.txt", "fix it".encode("utf-16"), 1, "not UTF-8"),
        ("p.txt", "fix it\nship it\0\n", 2, "a NUL character"),
        ("p.jsonl", '\n[\n"a"\n]', 2, "one JSON document on many lines"),
        ("p.jsonl.gz", "not packed", None, "cannot be unpacked"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, name, content, line, cause):
    with pytest.raises(FileError, match=cause) as raised:
        read_prompt_list(write(tmp_path / name, content))
    assert raised.value.line == line


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.json", '["good",\n\n{"text": "a"}]'),
        ("p.jsonl", '"good"\n# a comment\n{"prompt": 3}'),
        ("p.csv", "prompt\ngood\nnot, quoted\n"),
        ("p.csv", "prompt,label\ngood,1\nbad,2\n"),
        ("p.jsonl", '"good"\n\n{"prompt": "bad", "way": ["w"]}'),
        ("p.tsv", "prompt\treply\ngood\n\tonly a reply\n"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_read(tmp_path, name, content):
    (listed,), (problem,) = read_prompt_list(write(tmp_path / name, content))
    assert (listed.turn.text, problem.line, problem.kind) == ("good", 3, "lost")


def test_only_semantic_fires_of_prompts_come_from_the_log(tmp_path):
    rows = [
        FIRE,
        FIRE,
        FIRE | {"surface": "discarded", "discarded": "1"},
        FIRE | {"surface": "keyword", "trigger": "keyword"},
        FIRE | {"surface": "near", "event": "way_nearmiss"},
        FIRE | {"surface": "git push", "trigger": "semantic:bash:en"},
        {key: value for key, value in FIRE.items() if key != "surface"},
        FIRE | {"surface": "again", "event": "way_redisclosed"},
    ]
    path = write(tmp_path / "events.jsonl", "\n".join(map(json.dumps, rows)) + '\n{"event": "cut')
    seen, problems = read_prompt_list(path)
    assert [(listed.turn.text, listed.way) for listed in seen] == [("yes", "w"), ("again", "w")]
    assert {listed.label for listed in seen} == {None}
    assert [problem.line for problem in problems] == [9]


def test_the_log_comes_with_its_older_parts(tmp_path):
    older = gzip.compress(json.dumps(FIRE | {"surface": "older"}).encode())
    write(tmp_path / "events-2026-01-02.jsonl.gz", older)
    assert texts_of(tmp_path / "events.jsonl") == ["older"]
    assert texts_of(write_rows(tmp_path / "events.jsonl", [FIRE])) == ["older", "yes"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "Label;Way;Prompt\n0;w;p\nTRUE;;q\n;x;r\n1;w;P\n"),
        ("stdin", "prompt,way,label\np,w,0\nq,,1.00E+00\nr,x,\nP,w,1\n"),
        (
            "p.jsonl",
            '{"prompt": "p", "way": "w", "label": 0}\n{"prompt": "q", "label": true}\n'
            '{"prompt": "r", "way": "x"}\n{"prompt": "P", "expected_way": "w"}\n',
        ),
    ],
)
def test_a_lists_own_labels_and_ways_are_carried_even_if_they_conflict(name, text):
    rows, problems = parse_prompt_list(text, Path(name))
    assert [(row.turn.text, row.way, row.label) for row in rows] == [
        ("p", "w", 0),
        ("q", None, 1),
        ("r", "x", None),
        ("P", "w", 1),
    ]
    assert problems == []


def test_two_columns_with_no_header_are_prompts_and_expected_ways():
    rows, (problem,) = parse_prompt_list('A title\n"a" pie\tw\n', Path("p.tsv"))
    assert [(row.turn.text, row.way, row.label) for row in rows] == [('"a" pie', "w", 1)]
    assert (problem.line, problem.kind) == (1, "lost")


def test_an_expected_way_is_an_intent_and_none_is_a_negative():
    rows, _ = parse_prompt_list("prompt\texpected_way\np\tw\nq\tnone\n", Path("p.tsv"))
    assert [(row.way, row.label, row.source) for row in rows] == [
        ("w", 1, "p.tsv:2"),
        (None, 0, "p.tsv:3"),
    ]


def test_a_logged_fire_that_names_no_way_is_not_taken_for_a_negative():
    event = {"event": "way_fired", "trigger": "semantic:embedding", "surface": "fix it"}
    (listed,), _ = parse_prompt_list(json.dumps(event), Path("events.jsonl"))
    assert (listed.way, listed.label) == (None, None)
