"""Writing labels, taking them back, and leaving every other line untouched."""

import io
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.cli.main import main
from alias_tui.authoring.labelling import fit_after, labelling, moving
from alias_tui.errors import FileError
from alias_tui.storage import limits, writing
from alias_tui.storage.labels import LabelChange, undo_labels, write_labels
from alias_tui.storage.probes import read_probes
from alias_tui.storage.prompts import Prompt
from tests.support import (
    COMMAND,
    ERRORS,
    EVIDENCE,
    INTENTS,
    PROBES,
    changed_files,
    contents,
    fake_scores,
    label,
    load,
    rows_of,
    write,
    write_golden,
    write_probes,
    write_way,
)

prompts = st.text(st.characters(codec="utf-8"), min_size=1, max_size=12).filter(str.strip)
other_lines = st.sampled_from(
    ["", "# a comment", "  ", "not json", '{"way":"w",  "prompt":"é\u2028x","label":1,"by":[1]}']
)


def put(prompt, way, value, path):
    return write_labels([LabelChange(Prompt(prompt), way, (), path, value)])


@pytest.fixture
def root(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    return tmp_path


@given(
    st.lists(other_lines), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]), prompts
)
def test_a_label_leaves_other_lines_untouched_and_undoes_exactly(
    tmp_path, lines, end, mark, prompt
):
    def rows():
        return [(p.prompt.text, p.label) for p in read_probes(path).probes if p.way == "way"]

    before = mark + "".join(line + end for line in lines)
    path = write(tmp_path / "probes.jsonl", before)
    first = put(prompt, "way", 0, path)
    second = put(prompt, "way", 1, path)
    assert path.read_bytes().startswith(before.encode()) and rows() == [(prompt, 1)]
    undo_labels(second)
    assert rows() == [(prompt, 0)]
    undo_labels(first)
    assert path.read_bytes() == before.encode()


some_prompts = st.lists(st.sampled_from(["p", "P ", "q", "r", "s", "new"]), min_size=1, max_size=4)


@given(st.lists(st.tuples(some_prompts, st.sampled_from([0, 1]), st.booleans()), max_size=4))
def test_groups_of_labels_count_as_given_and_undo_exactly(root, groups):
    write_golden(root, "w", direct=["p", "q"], situational=["r"])
    write_probes(root / PROBES, [("s", "w", 0), ("p", "w", 1), ("t", "w", 0), ("S", "w", 1)])
    write_probes(root / INTENTS, [("q", "w", 1), ("t", "w", 1), ("r", "w", 0)])
    write_probes(root / EVIDENCE, [("p", "w", 0), ("u", "w", 1)])
    states, receipts = [], []
    for texts, value, evidence in groups:
        states.append(contents(root))
        changes = labelling(load(root), [(Prompt(t), "w") for t in texts], value, evidence=evidence)
        foreseen = fit_after(fake_scores(root), changes)
        receipts.append(write_labels(changes))
        scores = fake_scores(root)
        assert (scores.fit.intents, scores.fit.negatives) == (foreseen.intents, foreseen.negatives)
        for text in texts:
            probe = scores.workspace.labels[scores.workspace.spelling_of(Prompt(text)), "w"]
            assert (probe.label, probe.fitted) == (value, not evidence)
    while receipts:
        assert undo_labels(receipts.pop()) == []
        assert contents(root) == states.pop()


def test_a_relabel_keeps_its_place_and_extra_keys(tmp_path):
    rows = ['{"prompt": "p", "way": "w", "label": "1", "by": "x"}', "# last, with no line end"]
    path = write(tmp_path / "probes.jsonl", "\r\n".join(rows))
    put("p", "w", 0, path)
    put("q", "w", 1, path)
    assert path.read_bytes().decode().split("\r\n") == [
        '{"prompt": "p", "way": "w", "label": 0, "by": "x"}',
        rows[1],
        '{"prompt": "q", "way": "w", "label": 1}',
        "",
    ]


def test_a_label_moves_between_the_fit_and_evidence_and_ends_contradictions(root):
    def rows():
        return [(p.label, p.fitted) for p in load(root).probes if p.prompt.text == "p"]

    golden = write_golden(root, "w", direct=["p", "another"])
    label(root, "w", 1, "p")
    assert rows_of(golden)[0] == {"kind": "direct", "prompt": "p"}
    receipts = label(root, "w", 0, "p", evidence=True)
    assert rows() == [(0, False)]
    undo_labels(receipts)
    assert rows() == [(1, False), (1, True)]


def test_a_golden_row_is_never_taken_out_in_silence_and_the_last_of_a_kind_stays(root, cli):
    golden = write_golden(root, "w", direct=["p", "q"], situational=["r"])
    assert "was taken out" in cli(root, "label", "w", 0, "p", "--json").err
    assert "linter needs" in cli(root, "label", "w", 0, "q", "--as-evidence", "--json").err
    assert "it still counts" in cli(root, "unlabel", "w", "r", "--json").err
    assert [row["prompt"] for row in rows_of(golden)] == ["q", "r"]
    assert load(root).labels[Prompt("q"), "w"].label == 0


def test_moving_into_the_fit_copies_a_golden_row_and_moves_any_other(root):
    golden = write_golden(root, "w", direct=["g"])
    write(root / INTENTS, '{"prompt": "i", "way": "w", "label": 1, "by": "x"}\n')
    write_labels(moving(workspace := load(root), workspace.probes))
    assert [(row["prompt"], row.get("by")) for row in rows_of(root / PROBES)] == [
        ("g", None),
        ("i", "x"),
    ]
    assert (len(rows_of(golden)), rows_of(root / INTENTS)) == (1, [])
    write_labels(moving(workspace := load(root), workspace.labels.values()))
    assert rows_of(root / PROBES) == [] and len(load(root).labels) == 2


@pytest.mark.parametrize("later", [[1, "p", "--as-evidence"], [0, "P"], [1, "p"]])
def test_an_undo_leaves_a_later_label_of_the_pair_alone(root, cli, later):
    receipts = label(root, "w", 0, "p", "q", evidence=True)
    row = cli(root, "label", "w", *later, "--json").json
    assert [change.prompt.text for change in undo_labels(receipts)] == ["p"]
    assert [(p.prompt.text, p.label) for p in load(root).probes] == [(row["prompt"], row["label"])]


def test_a_label_with_a_reply_is_evidence(root, cli):
    cli(root, "label", "w", 1, "p", "--json")
    row = cli(root, "label", "w", 0, "p", "--reply", "Done.", "--json").json
    assert rows_of(root / EVIDENCE) == [row] and row["reply"] == "Done."
    assert len(rows_of(root / PROBES)) == 1
    assert len(cli(root, "unlabel", "w", "p", "--reply", "done.", "--json").json["removed"]) == 1
    assert (rows_of(root / EVIDENCE), len(rows_of(root / PROBES))) == ([], 1)


def test_unlabel_takes_every_spelling_out_of_every_file(root, cli):
    write_probes(root / PROBES, [("Deploy it", "w", 1), ("stays", "w", 1), ("deploy it", "x", 1)])
    write_probes(root / INTENTS, [("deploy  it", "w", 0)])
    assert len(cli(root, "unlabel", "w", "DEPLOY IT", "--json").json["removed"]) == 2
    assert [row["prompt"] for row in rows_of(root / PROBES)] == ["stays", "deploy it"]
    again = cli(root, "unlabel", "w", "deploy it", "--json")
    assert (again.code, again.json["removed"]) == (0, []) and "has no label" in again.err


def test_unlabel_puts_the_bar_back_and_both_tell_the_refits_outcome(sample, cli):
    before, prompt = contents(sample), "wrap the exception and rethrow it with context"
    for arguments in (["label", ERRORS, 0, prompt], ["unlabel", ERRORS, prompt]):
        out = cli(sample, *arguments).out
        assert "The refit, bar" in out and "TRADE-OFF" in out
    assert changed_files(sample, before) == []
    assert "The bar stays" in cli(sample, "label", ERRORS, 0, prompt, "--as-evidence").out


@pytest.mark.parametrize("words", [["p"], ["-x and y"], ["--", "-x"]], ids=str)
def test_the_prompt_may_follow_a_flag(root, words):
    assert main(["label", "w", "1", "--root", str(root), "--json", *words]) == 0
    assert rows_of(root / PROBES)[0]["prompt"] == words[-1]


def test_a_label_is_saved_even_if_its_effect_cannot_be_shown(root, cli):
    result = cli(root, "label", "w", 1, "p", "--model", root)
    assert result.code == 0 and "is saved" in result.err and len(rows_of(root / PROBES)) == 1


def test_a_writer_that_never_lets_go_is_named(root, monkeypatch):
    monkeypatch.setattr(writing, "LOCK_WAIT_SECONDS", 0)
    with writing.locked([root]), pytest.raises(FileError, match="another alias-tui"):
        put("p", "w", 1, root / "probes.jsonl")


def test_label_from_a_file_or_stdin(root, cli, monkeypatch):
    listed = write(root / "list.csv", 'id,prompt\n1,"one, two"\n2,three\n3,Three\n')
    rows = cli(root, "label", "w", 1, "--from", listed, "--json").json["rows"]
    assert rows == rows_of(root / PROBES) and [r["prompt"] for r in rows] == ["one, two", "three"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"four\r\n\nfive\n")))
    cli(root, "label", "w", 0, "--from", "-", "--as-evidence", "--json")
    assert [row["prompt"] for row in rows_of(root / EVIDENCE)] == ["four", "five"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["label", "w", 1],
        ["label", "w", 1, "p", "--from", "{root}/list.txt"],
        ["label", "w", 1, "--from", "{root}/empty.txt"],
        ["label", "w", 1, "p", "--matcher", "none"],
        ["label", "w", 1, "p", "--manifest", "{root}/empty.txt"],
        ["unlabel", "w", "old", "--matcher", "none"],
    ],
    ids=str,
)
def test_a_refused_label_writes_nothing(root, cli, arguments):
    write(root / "list.txt", "p\n")
    write(root / "empty.txt", "\n")
    write_probes(root / PROBES, [("old", "w", 1)])
    before = contents(root)
    assert cli(root, *(str(word).format(root=root) for word in arguments)).code == 2
    assert changed_files(root, before) == []


@pytest.mark.parametrize("distinct", [limits.PROMPTS, 10], ids=["prompts", "rows"])
def test_no_label_takes_a_file_past_the_limit(root, cli, distinct):
    rows = [(f"p{n % distinct}", "w", 1) for n in range(limits.PROMPTS)]
    before = write_probes(root / PROBES, rows).read_bytes()
    result = cli(root, "label", "w", 1, "one more", "--json")
    assert result.code == 2 and "50,000" in result.err.splitlines()[-1]
    assert (root / PROBES).read_bytes() == before
    assert cli(root, "label", "w", 0, "p1", "--json").code == 0


def test_processes_labelling_at_once_lose_none(tmp_path):
    path = tmp_path / "probes.jsonl"
    script = (
        "import sys, pathlib; from alias_tui.storage.labels import *\n"
        "path, name = pathlib.Path(sys.argv[1]), sys.argv[2]\n"
        "for n in range(25): write_labels([LabelChange(Prompt(f'{name} {n}'), 'w', (), path)])"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len({row["prompt"] for row in rows_of(path)}) == 75


def test_24_commands_with_their_own_state_folders_lose_no_label(root):
    writers = [
        subprocess.Popen(
            [*COMMAND, "label", "w", "1", f"prompt {n}", "--json"],
            cwd=root,
            env=os.environ | {"ALIAS_TUI_STATE": str(root / f"state-{n}")},
            stdout=subprocess.DEVNULL,
        )
        for n in range(24)
    ]
    assert [writer.wait() for writer in writers] == [0] * 24
    assert len({row["prompt"] for row in rows_of(root / PROBES)}) == 24
