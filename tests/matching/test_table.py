"""The shortcuts of the score table and the packed grid give what a plain matrix would."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.matching.grid import ABSENT, Grid
from alias_tui.matching.table import ScoreTable

TEXTS = 6


@st.composite
def edited_tables(draw):
    """Draw a table with some rows replaced, its plain matrix, and which of its ways compete."""
    ways, edited = draw(st.integers(1, 60)), draw(st.integers(0, 20))
    levels = draw(st.sampled_from([2, 10, 10_000]))  # Few levels make many ties.
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    before, others = (random.integers(-1, levels, (2, ways, TEXTS)) / levels).astype(np.float32)
    replaced = {int(row): others[row] for row in random.permutation(ways)[:edited]}
    competes = random.random(ways) < 0.8
    matrix = np.array([replaced.get(row, before[row]) for row in range(ways)])
    return ScoreTable.of(before, competes).with_rows(replaced), matrix, competes


@given(edited_tables(), st.sampled_from([1, 3, 8, 20]))
def test_the_leaders_after_edits_are_those_of_a_full_sort(drawn, count):
    table, matrix, _ = drawn
    texts = np.array([4, 0, 3])
    ways, scores = table.leaders(texts, count)
    expected = np.argsort(-matrix.T[texts], axis=1, kind="stable")[:, :count]
    assert ways.tolist() == expected.tolist()
    assert scores.tolist() == np.take_along_axis(matrix.T[texts], expected, axis=1).tolist()
    looked_up = table.at(ways[0], texts[:, None].repeat(len(ways[0]), 1))
    assert looked_up.tolist() == matrix.T[texts][:, ways[0]].tolist()


@given(edited_tables(), st.floats(0, 1), st.lists(st.floats(-0.05, 0.05), max_size=12))
def test_a_bar_near_an_earlier_one_gives_what_a_plain_comparison_does(drawn, first, offsets):
    table, matrix, competes = drawn
    for bar in (first, *(first + offset for offset in offsets)):
        assert np.array_equal(unpacked(table.at_least(bar)), matrix >= bar)
    assert np.array_equal(table.highest, matrix[competes].max(axis=0, initial=-np.inf))


def unpacked(grid):
    return np.array([grid.of_way(row) for row in range(len(grid.bits))])


@given(st.integers(1, 5), st.sampled_from([1, 7, 63, 64, 65, 130]), st.integers(0, 1000))
def test_a_grid_behaves_as_a_matrix_of_booleans(ways, turns, seed):
    random = np.random.default_rng(seed)
    one, other = random.random((2, ways, turns)) < 0.3
    grid, other_grid = Grid.of(one), Grid.of(other)
    rows, columns = random.integers(ABSENT, ways, 4), random.integers(ABSENT, turns, 70)
    pairs = [
        (Grid.full(ways, turns) - grid, ~one),
        (grid & other_grid, one & other),
        (grid | other_grid, one | other),
        (grid ^ other_grid, one ^ other),
        (grid - other_grid, one & ~other),
        (grid.with_cells(*other_grid.cells()), one | other),
        (grid.with_rows({0: other[0]}), np.vstack([other[:1], one[1:]])),
        (grid.only_ways(other[:, 0]), one & other[:, :1]),
        (grid.only_turns(other[0]), one & other[0]),
        (grid.take_ways(rows), one[rows] & (rows != ABSENT)[:, None]),
        (grid.take_turns(columns), one[:, columns] & (columns != ABSENT)),
    ]
    for actual, expected in pairs:
        assert np.array_equal(unpacked(actual), expected)
        assert actual.total() == expected.sum()
        assert actual.counts().tolist() == expected.sum(axis=1).tolist()
    assert np.array_equal(grid.cells(), one.nonzero())
    assert np.array_equal(grid.of_turn(turns - 1), one[:, -1])
    assert np.array_equal(grid.filled_turns(), one.any(axis=0))
