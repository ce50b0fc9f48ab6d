"""Each form of frontmatter is read as the engine's table says, and saved byte for byte."""

import json
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.errors import FileError
from alias_tui.storage.alias import Alias
from alias_tui.storage.frontmatter import parse_frontmatter
from alias_tui.storage.saving import SavePlan, rewrite, save
from alias_tui.storage.splice import with_alias
from tests.support import changed_files, contents, load, write, write_way

PATH = Path("way.md")

plain_words = st.lists(
    st.sampled_from([".env", "what's", "third-party", "café", "日本語", "c#", "a:b", "😀", "x"]),
    min_size=2,
    max_size=6,
)
any_text = st.text(st.characters(exclude_categories=["Cs"]), max_size=30) | st.sampled_from(
    [
        "true",
        "12",
        "null",
        "~",
        "a: b",
        "a #b",
        "[x",
        "- a",
        "2024-13-45",
        "'",
        '"',
        "\\",
        "=",
        "<<",
    ]
)
FORMS = {
    "plain": lambda words: " " + " ".join(words),
    "spaced": lambda words: "   " + "  ".join(words) + "  ",
    "single": lambda words: " '" + " ".join(words).replace("'", "''") + "'",
    "double": lambda words: " " + json.dumps(" ".join(words), ensure_ascii=False),
    "comment": lambda words: " " + " ".join(words) + " # kept",
    "flow list": lambda words: " [" + ", ".join(f'"{word}"' for word in words) + "] # kept",
    "block list": lambda words: "".join(f'\n  - "{word}" # kept' for word in words),
    "folded": lambda words: " >- # kept\n  " + "\n  ".join(words) + "\n",
    "literal": lambda words: " |\n  " + " ".join(words),
    "next line": lambda words: "\n  " + " ".join(words),
    "continued": lambda words: " " + "\n  ".join(words),
}
ONE_LINE = ("plain", "spaced", "single", "double", "comment")


@st.composite
def way_files(draw):
    """A file's text, the words of its fields, and the text before and after the vocabulary."""
    description, vocabulary = draw(plain_words), draw(plain_words)
    forms = [draw(st.sampled_from(list(FORMS))) for _ in range(2)]
    others = [
        f"description:{FORMS[forms[0]](description)}\n",
        "pattern: \\b(adr|x\\.y)\\b\n",
        "# a comment\n\n",
        'requires:   ["Read",  "Bash(cat:*)"]\n',
    ]
    others = draw(st.permutations(others))
    cut = draw(st.integers(0, len(others)))
    opening = draw(st.sampled_from(["---\n", "\ufeff---\n", "---  \n", "\n---\n"]))
    head = opening + "".join(others[:cut]) + "vocabulary:"
    tail = (
        "\n"
        + "".join(others[cut:])
        + "---\n# Bödy\n---\nvocabulary: no"
        + draw(st.sampled_from(["", "\n"]))
    )
    end = draw(st.sampled_from(["\n", "\r\n"]))
    head, value, tail = (
        part.replace("\n", end) for part in (head, FORMS[forms[1]](vocabulary), tail)
    )
    return head + value + tail, description, vocabulary, head, tail, forms


@given(way_files())
def test_every_form_reads_as_its_words(case):
    text, description, vocabulary, *_, forms = case
    front = parse_frontmatter(text, PATH)
    assert front.alias.description.split() == description
    assert front.alias.vocabulary.split() == vocabulary
    is_engines_form = text.startswith(("---\n", "---\r\n")) and all(f in ONE_LINE for f in forms)
    assert any(problem.kind == "misread" for problem in front.problems) != is_engines_form


@given(way_files(), st.data())
def test_off_and_on_again_changes_no_byte(case, data):
    text = case[0]
    edit = AliasEdit.of(parse_frontmatter(text, PATH).alias)
    index = data.draw(st.integers(0, len(edit.words) - 1))
    assert with_alias(text, edit.toggled(index).toggled(index).alias, PATH) == text


@given(way_files(), any_text)
def test_an_edit_changes_only_its_value(case, new):
    text, _, _, head, tail, forms = case
    alias = Alias(parse_frontmatter(text, PATH).alias.description, new)
    saved = with_alias(text, alias, PATH)
    assert saved.startswith(head) and saved.endswith(tail)
    assert saved.count("# kept") == text.count("# kept")
    if forms[1] in ONE_LINE:
        assert saved.count("\n") == text.count("\n")
    # Read back by another parser than ours.
    source = parse_frontmatter(saved, PATH).source
    assert YAML(typ="safe", pure=True).load(source)["vocabulary"] == new


@given(st.text(st.sampled_from(list("-:#[]{}&*!|>'\"\n\r\t ?,a")) | st.characters(codec="utf-8")))
@example("? [a]\n: b\n")
@example("description:\nvocabulary:\n")
@example("--- a\n...\nb")
def test_any_frontmatter_is_read_or_refused_with_a_line(noise):
    text = f"---\ndescription: d\nvocabulary: {noise}\n---\n"
    try:
        front = parse_frontmatter(text, PATH)
    except FileError as error:
        assert 1 <= error.line <= text.count("\n")
    else:
        assert "description" in front.values


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [
        ("a b", "a", "a"),
        ("'a b'", "it's", "'it''s'"),
        ('"a b"', 'say "a"', r'"say \"a\""'),
        ("a b", "a: b", '"a: b"'),
        ("a b", "a #b", '"a #b"'),
        ("a b", "true", '"true"'),
        ("a b", "", '""'),
        ("'a b'", "", '""'),
        ("", "a", "a"),
    ],
)
def test_quotes_stay_and_come_only_when_needed(old, new, written):
    text = "---\ndescription: d\nvocabulary:{}\n---\n"
    saved = with_alias(text.format(f" {old}".rstrip()), Alias("d", new), PATH)
    assert saved == text.format(f" {written}")


def test_an_unquoted_hash_cuts_the_value_and_warns():
    front = parse_frontmatter("---\ndescription: d\nvocabulary: a #b c\n---\n", PATH)
    assert front.alias.vocabulary == "a"
    assert [(p.line, p.kind) for p in front.problems] == [(3, "warning")]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b"---\ndescription: a: b\nvocabulary: c\n---\n", 2, 'unquoted ": "'),
        (b"---\ndescription: a\nvocabulary: b\nvocabulary: c\n---\n", 4, "repeated"),
        (b"---\ndescription: a\nvocabulary: b\n", 1, "no closing"),
        (b"---\ndescription: a\nvocabulary: caf\xe9\n---\n", 3, "not UTF-8"),
        (b"---\rdescription: a\rvocabulary: b\r---\r", 1, "bare CR"),
        (b"---\ndescription: a\nvocabulary: \x1b[31m\n---\n", 3, "U+001B"),
        (b"---\ndescription: a\nvocabulary: {b: c}\n---\n", 3, "nested"),
        (b"---\na: " + b"[" * 5000 + b"\n---\n", 2, "limit of 20"),
        (b"---\na: &a [x]\nb: [" + b"*a, " * 51 + b"]\n---\n", 3, "limit of 50"),
        (b"---\na: " + b"x" * 70_000 + b"\n---\n", 1, "limit of 65,536"),
        (b"x" * 1_100_000, 1, "limit of 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_way_is_listed_and_the_others_load(tmp_path, content, line, cause):
    path = write(tmp_path / "ways/bad/bad.md", content)
    write_way(tmp_path, "good", "a", "b")
    workspace = load(tmp_path)
    assert list(workspace.ways) == ["good"]
    (problem,) = workspace.problems
    assert (problem.path, problem.line, problem.kind) == (path, line, "broken")
    assert cause in problem.message


def test_an_edit_that_would_break_an_anchor_is_refused():
    with pytest.raises(FileError, match="would break"):
        with_alias("---\ndescription: &d a\nvocabulary: *d\n---\n", Alias("b", "a"), PATH)


def test_every_real_way_survives_a_toggle_and_takes_a_one_line_edit(real):
    before, workspace = contents(real), load(real)
    ways, layout = workspace.ways.values(), workspace.layout
    assert len(ways) == 104
    for way in ways:
        edit = AliasEdit.of(way.alias)
        for index in range(len(edit.words)):
            save(SavePlan(layout, [rewrite(way, edit.toggled(index).toggled(index).alias)]))
    assert changed_files(real, before) == []
    for number, way in enumerate(ways):
        edited = AliasEdit.of(way.alias).toggled(number % len(way.alias.text.split())).alias
        save(SavePlan(layout, [rewrite(way, edited)]))
        old, new = way.text.encode().split(b"\n"), way.path.read_bytes().split(b"\n")
        assert sum(one != other for one, other in zip(old, new, strict=True)) == 1
        assert parse_frontmatter(way.path.read_bytes().decode(), way.path).alias == edited
