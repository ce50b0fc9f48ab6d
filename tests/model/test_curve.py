"""The curve turns a score into a probability, and a probability back into a bar."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.model.curve import Curve, is_rising_curve


def test_the_engines_published_curve_has_its_published_bar():
    curve = Curve(26.66, -7.81, "default")
    assert curve.probability(0.4) == pytest.approx(1 / (1 + math.exp(7.81 - 26.66 * 0.4)))
    assert str(curve) == "a = 26.66, b = -7.81, bar 0.293"


@settings(max_examples=40)
@given(st.floats(1, 100), st.floats(0.01, 0.99), st.floats(-1, 1))
def test_a_curve_slides_to_any_bar_at_any_fire_probability(a, fire_probability, bar):
    curve = Curve(a, -3, "given", fire_probability).with_bar(bar)
    assert (curve.a, curve.bar) == (a, pytest.approx(bar, abs=1e-9))
    assert curve.probability(bar) == pytest.approx(fire_probability)


def test_extreme_numbers_give_finite_results_or_are_no_curve():
    assert [Curve(1e9, 0, "given").probability(score) for score in (-1, 1)] == [0, 1]
    assert all(math.isfinite(Curve(10, -3, "given", extreme).bar) for extreme in (0, 1))
    for a, b in ((0, 1), (-1, 1), (math.nan, 1), (math.inf, 1), (1, math.nan), (1e-9, 1e9)):
        assert not is_rising_curve(a, b)
