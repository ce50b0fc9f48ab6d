"""A save changes the bytes of the edited values in a way's file, and nothing else."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import FileError, UserError
from alias_tui.model import limits
from alias_tui.model.edits import NewWay, SetAlias, SetBody, SetPattern
from alias_tui.model.way import Alias
from alias_tui.storage.edits import edited, revert
from tests.files import changed_files, contents, way_file, write, write_way
from tests.storage.support import load, save

LINES = (
    "description:  '{description}'   # A comment",
    'vocabulary: "{vocabulary}"',
    "pattern:   {pattern} ",
    "commands: {commands}",
    "when:\n    project: .",
    "# description: not this",
    "\nrefire: 0.15",
    "files: 'a  b'",
)
words = st.lists(st.text("aZ9é日😀.:#-", min_size=1, max_size=4), min_size=1, max_size=3)
regexes = st.text(r"a\ |^$.*()'", max_size=5).map("(a{})".format)
values = st.fixed_dictionaries(
    {
        "description": words.map(" ".join),
        "vocabulary": words.map(" ".join),
        "pattern": regexes,
        "commands": regexes,
        "body": st.lists(st.sampled_from(["\n", "---\n", "pattern: x", " é", "\u2028"])).map(
            lambda pieces: "# Title" + "".join(pieces)
        ),
    }
)


@settings(max_examples=30)
@given(
    st.permutations(LINES),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    values,
    values,
    st.sets(st.sampled_from(["description", "vocabulary", "pattern", "commands", "body"])),
)
def test_a_save_changes_only_the_edited_values_and_undoes_exactly(
    tmp_path, lines, end, mark, old, drawn, edited_keys
):
    def file_with(values):
        template = "\n".join((f"{mark}---", *lines, "---", "", "{body}"))
        return template.format(**values).replace("\n", end).encode()

    new = old | {key: drawn[key] for key in edited_keys}
    path = write(way_file(tmp_path, "w"), file_with(old))
    edits = (
        SetAlias("w", Alias(new["description"], new["vocabulary"])),
        SetPattern("w", "pattern", new["pattern"]),
        SetPattern("w", "commands", new["commands"]),
        SetBody("w", new["body"]),
    )
    previewed = edited(load(tmp_path), edits)
    saved = save(tmp_path, *edits)
    assert contents(tmp_path) == {"ways/w/w.md": file_with(new)}
    assert bool(saved) == (new != old) and load(tmp_path).ways == previewed.ways
    revert(saved)
    assert path.read_bytes() == file_with(old)


def test_of_files_that_share_an_id_each_edit_goes_to_the_one_that_counts(tmp_path):
    first = write_way(tmp_path, "w", "a", "b")
    write(first.with_name("z.md"), first.read_text().replace("refire", "pattern: x\nrefire"))
    for edit, name in (
        (SetAlias("w", Alias("a", "c")), "w.md"),
        (SetPattern("w", "pattern", "y"), "z.md"),
        (SetBody("w", "New."), "z.md"),
    ):
        before = contents(tmp_path)
        save(tmp_path, edit)
        assert changed_files(tmp_path, before) == [f"ways/w/{name}"]


@pytest.mark.parametrize(
    "conditions",
    [
        "scope: agent, subagent\nwhen:\n  project: ~/x  # mine\n  file_exists: a\nrefire: rare\n",
        "when: {file_exists: a}\nrefire: 0.3\n",
    ],
)
def test_a_way_that_is_split_off_takes_the_conditions_but_no_trigger(tmp_path, conditions):
    source = f"---\ndescription: a\nvocabulary: b\npattern: x\n{conditions}---\n"
    write(way_file(tmp_path, "w"), source.replace("\n", "\r\n"))
    save(tmp_path, NewWay("part", Alias("c: d", "e"), "Body.", split_from="w"))
    assert way_file(tmp_path, "part").read_bytes().decode() == (
        f'---\ndescription: "c: d"\nvocabulary: e\n{conditions}---\nBody.\n'
    )


def test_a_new_way_needs_a_description_and_overwrites_no_plain_file(tmp_path):
    write(way_file(tmp_path, "notes"), "# Notes\n")
    with pytest.raises(UserError, match="needs a description"):
        save(tmp_path, NewWay("w", Alias(" ", "b")))
    with pytest.raises(UserError, match="exists already"):
        save(tmp_path, NewWay("notes", Alias("a", "b")))


@pytest.mark.parametrize(
    ("body", "cause"),
    [("x" * limits.WAY_BYTES, "limit"), ("\ud800", "Unicode"), ("a\0", "NUL")],
    ids=range(3),
)
def test_a_body_that_could_not_be_read_again_is_refused(tmp_path, body, cause):
    write_way(tmp_path, "w", "a", "b")
    with pytest.raises(FileError, match=cause):
        save(tmp_path, SetBody("w", body))
