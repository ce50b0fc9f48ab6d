"""Reading candidate aliases."""

import json
from pathlib import Path

from alias_tui.model.way import Alias
from alias_tui.storage.formats.candidates import parse_candidates


def test_a_missing_field_stays_as_it_is_and_each_bad_line_is_named():
    rows = [
        ["a list"],
        {"vocabulary": " x\n y ", "note": "mine"},
        {"descripton": "a typo"},
        {"description": " "},
        {"vocabulary": ["a", "list"]},
        {},
    ]
    base = Alias("two  spaces", "v")
    candidates, problems = parse_candidates("\n".join(map(json.dumps, rows)), Path("c"), base)
    assert candidates == {2: Alias("two  spaces", "x y"), 6: base}
    assert [problem.line for problem in problems] == [1, 3, 4, 5]
    assert '"vocabulary"' in problems[-1].message
