"""Each form of frontmatter is read as the engine reads it, and edited byte for byte."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from alias_tui.errors import FileError
from alias_tui.model.edits import SetAlias
from alias_tui.model.way import Alias
from alias_tui.storage.engine.frontmatter import parse_frontmatter
from alias_tui.storage.engine.splice import with_alias, with_body, with_pattern
from tests.files import changed_files, contents, write, write_way
from tests.storage.support import characters, load, save

PATH = Path("way.md")

plain_words = st.lists(
    st.sampled_from([".env", "what's", "third-party", "café", "日本語", "c#", "a:b", "😀", "x"]),
    min_size=2,
    max_size=6,
)
YAML_LOOKALIKES = ["true", "12", "null", "~", "a: b", "a #b", "[x", "- a", "2024-13-45", "=", "<<"]
any_text = st.text(characters, max_size=30) | st.sampled_from([*YAML_LOOKALIKES, "'", '"', "\\"])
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
PATTERN = r"\b(adr|x\.y)\b"


@st.composite
def way_files(draw):
    """Draw a file's text, its fields' words, the text around its vocabulary, and both forms."""
    description, vocabulary = draw(plain_words), draw(plain_words)
    forms = [draw(st.sampled_from(list(FORMS))) for _ in range(2)]
    others = [
        f"description:{FORMS[forms[0]](description)}\n",
        f"pattern: {PATTERN}\n",
        "# a comment\n\n",
        'requires:   ["Read",  "Bash(cat:*)"]\n',
    ]
    others = draw(st.permutations(others))
    cut = draw(st.integers(0, len(others)))
    opening = draw(st.sampled_from(["---\n", "\ufeff---\n", "---  \n", "\n---\n"]))
    head = opening + "".join(others[:cut]) + "vocabulary:"
    body = "# Bödy\n---\nvocabulary: no\npattern: no" + draw(st.sampled_from(["", "\n"]))
    tail = "\n" + "".join(others[cut:]) + "---\n" + body
    end = draw(st.sampled_from(["\n", "\r\n"]))
    parts = (head, FORMS[forms[1]](vocabulary), tail)
    head, value, tail = (part.replace("\n", end) for part in parts)
    return head + value + tail, description, vocabulary, head, tail, forms


@settings(max_examples=40)
@given(way_files())
def test_every_form_reads_as_its_words_and_its_own_alias_changes_no_byte(case):
    text, description, vocabulary, *_, forms = case
    front = parse_frontmatter(text, PATH)
    assert front.alias.description.split() == description
    assert front.alias.vocabulary.split() == vocabulary
    is_engines_form = text.startswith(("---\n", "---\r\n")) and all(f in ONE_LINE for f in forms)
    assert any(problem.kind == "misread" for problem in front.problems) != is_engines_form
    assert with_alias(text, front.alias, PATH) == text


@settings(max_examples=40)
@given(way_files(), any_text)
def test_an_edit_changes_only_its_value(case, new):
    text, _, _, head, tail, forms = case
    alias = Alias(parse_frontmatter(text, PATH).alias.description, new)
    saved = with_alias(text, alias, PATH)
    assert saved.startswith(head) and saved.endswith(tail)
    assert saved.count("# kept") == text.count("# kept")
    if forms[1] in ONE_LINE:
        assert saved.count("\n") == text.count("\n")
    front = parse_frontmatter(saved, PATH)
    another_parser = YAML(typ="safe", pure=True)
    assert another_parser.load(saved[front.start : front.end])["vocabulary"] == new


@settings(max_examples=40)
@given(way_files(), st.sampled_from([r"^gh\ |^gh$", "a #b", "it's", r"(?:[ab]):\sx", '"quoted"']))
def test_a_regex_is_written_raw_and_the_body_is_replaced_alone(case, regex):
    text = case[0]
    assert with_pattern(text, "pattern", regex, PATH) == text.replace(PATTERN, regex)
    added = with_pattern(text, "commands", regex, PATH)
    assert parse_frontmatter(added, PATH).raw_line("commands") == regex
    assert with_pattern(added, "commands", "", PATH) == text
    body, end = parse_frontmatter(text, PATH).body, "\r\n" if "\r\n" in text else "\n"
    assert with_body(text, "A\nB\n", PATH) == text.removesuffix(body) + f"A{end}B{end}"
    assert with_body(text, body.replace("\r\n", "\n"), PATH) == text


@pytest.mark.parametrize(
    ("regex", "cause"),
    [
        ("[ab]c", "break the YAML"),
        ("fix: it", "break the YAML"),
        ("*star", "break the YAML"),
        ("a\ndescription: b", "one line"),
        ("git ", r"\\x20"),
    ],
)
def test_a_regex_that_the_engine_would_not_get_whole_is_refused(regex, cause):
    with pytest.raises(FileError, match=cause):
        with_pattern("---\ndescription: d\nvocabulary: v\n---\n", "pattern", regex, PATH)


def test_a_pattern_on_several_lines_is_replaced_whole():
    text = "---\npattern: |\n  a\n  b\nrefire: 1\n---\n"
    assert with_pattern(text, "pattern", "c", PATH) == "---\npattern: c\nrefire: 1\n---\n"
    assert with_pattern(text, "pattern", "", PATH) == "---\nrefire: 1\n---\n"


def test_a_body_can_follow_a_fence_that_ends_the_file():
    assert with_body("---\r\na: b\r\n---", "Body.\n", PATH) == "---\r\na: b\r\n---\r\nBody.\r\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("keywords: [a]\r\n", "keywords: [a]\r\ndescription: d\r\nvocabulary: v\r\n"),
        ("description: 'old' # why\r\n", "description: 'd' # why\r\nvocabulary: v\r\n"),
        ("vocabulary: {a: b}\r\n", "vocabulary: v\r\ndescription: d\r\n"),
        ("", "description: d\r\nvocabulary: v\r\n"),
    ],
)
def test_a_way_with_no_alias_gains_the_fields_that_it_lacks(before, after):
    text = "---\r\n{}---\r\nBody."
    assert with_alias(text.format(before), Alias("d", "v"), PATH) == text.format(after)


@settings(max_examples=40)
@given(st.text(st.sampled_from(list("-:#[]{}&*!|>'\"\n\r\t ?,a")) | characters))
@example("? [a]\n: b\n")
@example("description:\nvocabulary:\n")
@example("--- a\n...\nb")
@example("[a: b]")
def test_any_frontmatter_is_read_or_refused_with_a_line(noise):
    text = f"---\ndescription: d\nvocabulary: {noise}\n---\n"
    try:
        front = parse_frontmatter(text, PATH)
    except FileError as error:
        assert 1 <= error.line <= text.count("\n")
    else:
        assert "description" in front.members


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
    assert [(problem.line, problem.kind) for problem in front.problems] == [(3, "warning")]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b"---\ndescription: a: b\nvocabulary: c\n---\n", 2, 'unquoted ": "'),
        (b"---\ndescription: a\nvocabulary: b\nvocabulary: c\n---\n", 4, "repeated"),
        (b"---\ndescription: a\nvocabulary: b\n", 1, "no closing"),
        (b"---\ndescription: a\nvocabulary: caf\xe9\n---\n", 3, "not UTF-8"),
        (b"---\rdescription: a\rvocabulary: b\r---\r", 1, "bare CR"),
        (b"---\ndescription: a\nvocabulary: \x1b[31m\n---\n", 3, "U+001B"),
        (b"---\nwhen:\n\tproject: a\n---\n", 3, "a tab; indent with spaces"),
        (b"---\ndescription: `a` b\n---\n", 2, 'starts with "`"'),
        (b"---\ndescription: a\nvocabulary: {b: c}\n---\n", 3, "nested"),
        (b"---\na: &a [x]\ndescription: a\nvocabulary: *a\n---\n", 4, "nested"),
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


def test_every_real_way_keeps_its_bytes_and_takes_a_one_line_edit(real):
    before, ways = contents(real), load(real).ways.values()
    assert len(ways) == 104
    assert not save(real, *(SetAlias(way.id, way.alias) for way in ways))
    assert changed_files(real, before) == []
    aliases = {way.id: replace(way.alias, vocabulary=f"{way.alias.vocabulary} x") for way in ways}
    save(real, *(SetAlias(way, alias) for way, alias in aliases.items()))
    for way in ways:
        old, new = way.text.encode().split(b"\n"), way.path.read_bytes().split(b"\n")
        assert sum(one != other for one, other in zip(old, new, strict=True)) == 1
    assert {way.id: way.alias for way in load(real).ways.values()} == aliases


def test_a_no_break_space_after_a_key_is_named_on_its_own_line():
    with pytest.raises(FileError, match=":3: a no-break space"):
        parse_frontmatter("---\ndescription: a\nvocabulary:\xa0b\nrefire: 0.15\n---\n", PATH)
