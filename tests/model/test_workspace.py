"""Finding a way by the name that a user types, and counting problems that repeat."""

from pathlib import Path

import pytest

from alias_tui.errors import UserError
from alias_tui.model.problem import Problem, without_repeats
from alias_tui.model.way import ancestors, are_kin
from tests.files import way_file, write, write_way
from tests.storage.support import load


@pytest.fixture
def workspace(tmp_path):
    for way in ("code/errors", "code/tests", "ops/tests", "ops/logs", "logs"):
        write_way(tmp_path, way, "a", "b")
    write(way_file(tmp_path, "ops/errors"), "---\npattern: x\n---\n")
    write(way_file(tmp_path, "ops/bad"), "---\na: b: c\n---\n")
    return load(tmp_path)


def test_a_whole_id_wins_and_otherwise_the_only_one_with_that_ending(workspace):
    names = ("logs", "ops/logs/", "errors")
    assert [workspace.way(name).id for name in names] == ["logs", "ops/logs", "code/errors"]
    assert workspace.any_way("errors").id == "code/errors"
    assert workspace.any_way("ops/errors").id == "ops/errors"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tests", "Did you mean code/tests or ops/tests"),
        ("code/erors", "Did you mean code/errors"),
        ("zzz", "`alias-tui list` shows the ids"),
        ("bad", r"ops/bad is broken: .*bad\.md:2: an unquoted"),
        ("ops/errors", "ops/errors is unscored: .*no description or vocabulary"),
    ],
)
def test_a_name_that_is_no_one_scored_way_is_refused_with_the_cause(workspace, name, message):
    with pytest.raises(UserError, match=message):
        workspace.way(name)


def test_kin_are_ancestors_and_descendants_by_whole_names():
    assert ancestors("a/b/c") == ["a", "a/b"]
    assert [are_kin("a/b", way) for way in ("a", "a/b/c", "a/b", "a/bc", "a/c")] == [1, 1, 0, 0, 0]


def test_problems_with_one_message_become_the_first_with_a_count():
    problems = [Problem(Path(name), 2, text) for name, text in ("ax", "by", "cx")]
    assert list(map(str, without_repeats(problems))) == [
        "a:2: x (2 times in all, of which this is the first)",
        "b:2: y",
    ]
