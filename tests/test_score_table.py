"""The table's shortcuts give what the whole matrix would."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.matching.table import ScoreTable

TEXTS = 6


@given(
    ways=st.integers(1, 60),
    edited=st.integers(0, 20),
    levels=st.sampled_from([2, 10, 10_000]),  # Few levels make many ties.
    count=st.sampled_from([1, 3, 8, 20]),
    seed=st.integers(0, 1000),
)
def test_the_leaders_after_edits_are_those_of_a_full_sort(ways, edited, levels, count, seed):
    random = np.random.default_rng(seed)
    before, others = (random.integers(-1, levels, (2, ways, TEXTS)) / levels).astype(np.float32)
    replaced = {int(at): others[at] for at in random.permutation(ways)[:edited]}
    after = np.array([replaced.get(at, before[at]) for at in range(ways)])
    table = ScoreTable.of(before, np.ones(ways, bool)).with_ways(replaced)
    places = random.permutation(TEXTS)[:4]

    positions, scores = table.leaders(places, count)

    expected = np.argsort(-after.T[places], axis=1, kind="stable")[:, :count]
    assert positions.tolist() == expected.tolist()
    assert scores.tolist() == np.take_along_axis(after.T[places], expected, axis=1).tolist()
    assert table.at(positions[0], places[:, None].repeat(len(positions[0]), 1)).tolist() == (
        after.T[places][:, positions[0]].tolist()
    )
